"""Turning stored labels and answers into the values that the statistics take."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from pydantic_core import from_json
from sqlalchemy import Text, cast, func, select
from sqlalchemy.orm import Session

from app.db.bulk import by_column
from app.models import Label, Project, Run, Sample
from app.once import once_while_small
from app.projects.codeframes import mapping_between, questions_of
from app.runs.service import labels_of
from blindpair.kinds import kind_of
from blindpair.schemas.fields import Choice
from blindpair.schemas.projects import Question
from blindpair.stats.arrays import Floats, Ints, Mask
from blindpair.stats.study import INVALID, Value

NO_LABEL = -1


@dataclass(frozen=True)
class Labels:
    """A run's labels for one question. The arrays are indexed by item number."""

    values: list[Value]
    """The distinct labels."""
    index: Ints
    """Into `values`, or `NO_LABEL`."""
    confidence: Floats
    """NaN where absent."""
    batch: Ints
    """The one that brought it, or 0."""

    def __len__(self) -> int:
        return len(self.index)

    def came_after(self, sample: Sample) -> Mask:
        """Such a label could have been tuned to the sample's answers."""
        return self.batch > sample.batch

    def at_draw(self, sample: Sample) -> "Labels":
        if not (late := self.came_after(sample)).any():
            return self
        index, confidence = np.where(late, NO_LABEL, self.index), np.where(late, np.nan, self.confidence)
        return replace(self, index=index, confidence=confidence)

    def agree_with(self, other: "Labels") -> Mask:
        own = {value: index for index, value in enumerate(self.values)}
        # The last entry is the one that NO_LABEL picks.
        renumbered = np.array([*(own.get(value, NO_LABEL) for value in other.values), NO_LABEL])
        return np.asarray(renumbered[other.index] == self.index)


def to_value(choice: Choice) -> Value:
    return frozenset(choice) if isinstance(choice, list) else choice


def to_choice(value: Value, question: Question) -> Choice | None:
    """Back to the API's form, where an invalid label is null."""
    if value is INVALID:
        return None
    return question.in_order(value) if isinstance(value, frozenset) else value


def choice_reader(
    tx: Session, project: Project, question: str, stored_in: int, version: int
) -> Callable[[Choice], Value]:
    """Reads a choice made under one version of the codeframe as a value of the same or a later one."""
    if stored_in == version:
        return to_value
    mapping = mapping_between(tx, project, question, stored_in, version)
    kind = kind_of(questions_of(tx, project, version)[question])
    return lambda choice: to_value(kind.carry(choice, mapping))


def label_reader(
    tx: Session, project: Project, run: Run, question: str, version: int
) -> Callable[[str | None], Value]:
    """Reads a label's stored `value`. A run repeats a few values many times, so each is parsed once."""
    read = choice_reader(tx, project, question, run.codeframe_version, version)
    return cache(lambda stored: INVALID if stored is None else read(from_json(stored)))


@once_while_small
def read_labels(tx: Session, project: Project, run: Run, question: str, version: int) -> Labels:
    read = label_reader(tx, project, run, question, version)
    # A million rows fetched one by one take seconds; a list of numbers for each label does not.
    items = func.aggregate_strings(cast(Label.item, Text), " ")
    confidences = func.aggregate_strings(func.coalesce(cast(Label.confidence, Text), "nan"), " ")
    query = select(Label.value, Label.batch, func.count(), items, confidences)
    query = query.where(labels_of(project, run), Label.question == question)
    stored, batches, counts, listed, given = by_column(tx, query.group_by(Label.value, Label.batch))
    values: dict[Value, int] = {}
    places = [values.setdefault(read(each), len(values)) for each in stored]
    numbers, size = np.fromstring(" ".join(listed), np.intp, sep=" "), project.item_count
    index, confidence, batch = np.full(size, NO_LABEL), np.full(size, np.nan), np.zeros(size, np.intp)
    index[numbers], batch[numbers] = np.repeat(places, counts), np.repeat(batches, counts)
    confidence[numbers] = np.fromstring(" ".join(given), sep=" ")
    index.flags.writeable = confidence.flags.writeable = False
    return Labels(list(values), index, confidence, batch)
