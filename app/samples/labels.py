"""Turning stored labels and answers into the values that the statistics take."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from pydantic_core import from_json
from sqlalchemy import Text, cast, func, select
from sqlalchemy.orm import Session

from app.models import Label, Project, Run
from app.projects.codeframes import mapping_between, questions_of
from app.runs.service import labels_of
from blindpair.kinds import kind_of
from blindpair.schemas.fields import Choice
from blindpair.schemas.projects import Question
from blindpair.stats.arrays import Floats, Ints, Mask
from blindpair.stats.study import INVALID, Value

NO_LABEL = -1
_MOST_KEPT = 500_000


@dataclass(frozen=True)
class Labels:
    """A run's labels for one question. The arrays are indexed by item number."""

    values: list[Value]
    """The distinct labels."""
    index: Ints
    """Into `values`, or `NO_LABEL`."""
    confidence: Floats
    """NaN where absent."""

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


def read_labels(
    tx: Session, project: Project, run: Run, question: str, version: int, *, by_batch: int | None = None
) -> Labels:
    """All of a run's labels, or those that it had by the end of a batch, such as that of a sample's draw.

    A transaction keeps the last few, since each of its samples may ask for them. So never change them.
    """
    kept: dict[object, Labels] = tx.info.setdefault(Labels, {})
    if (key := (run.pk, question, version, by_batch, project.batches_done, project.item_count)) not in kept:
        if len(kept) * project.item_count > _MOST_KEPT:
            kept.clear()
        kept[key] = _read_labels(tx, project, run, question, version, by_batch)
    return kept[key]


def _read_labels(
    tx: Session, project: Project, run: Run, question: str, version: int, by_batch: int | None
) -> Labels:
    read = label_reader(tx, project, run, question, version)
    # A million rows fetched one by one take seconds; a list of numbers for each label does not.
    items = func.aggregate_strings(cast(Label.item, Text), " ")
    confidences = func.aggregate_strings(func.coalesce(cast(Label.confidence, Text), "nan"), " ")
    query = select(Label.value, items, confidences).where(labels_of(project, run), Label.question == question)
    if by_batch is not None:
        query = query.where(Label.batch <= by_batch)
    values: dict[Value, int] = {}
    index, confidence = np.full(project.item_count, NO_LABEL), np.full(project.item_count, np.nan)
    for stored, listed, given in tx.connection().execute(query.group_by(Label.value)):
        numbers = np.fromstring(listed, dtype=np.intp, sep=" ")
        index[numbers] = values.setdefault(read(stored), len(values))
        confidence[numbers] = np.fromstring(given, sep=" ")
    index.flags.writeable = confidence.flags.writeable = False
    return Labels(list(values), index, confidence)
