"""Each item's final code: the adjudicated one, else the humans', else the machine's."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import fmean
from typing import NamedTuple

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.db.bulk import by_column
from app.findings.labels import LabelsInUse, RunReader
from app.items.columns import asked_of
from app.models import Adjudication, Answer, Label, Member, Project, Run, Sample, SampleItem
from app.projects.codeframes import questions_of
from app.runs.service import labels_of
from app.samples.labels import NO_LABEL
from app.samples.responses import Given, parse_once
from blindpair.schemas.projects import Question
from blindpair.stats.arrays import Ints
from blindpair.stats.study import INVALID, Value


class Decision(NamedTuple):
    value: Value | None = None
    source: str | None = None
    run: str | None = None
    note: str | None = None


@dataclass(frozen=True)
class Decided:
    """For one question."""

    decisions: list[Decision]
    index: Ints
    """By item number, its place in `decisions`."""
    runs: list[Run]
    """Those whose labels were read."""


class Answers(NamedTuple):
    """A sample's current answers, without those of excluded coders."""

    sample: Sample
    distinct: Sequence[Given]
    given: dict[tuple[int, int], int]
    """By item number and coder, a place in `distinct`."""


def load_answers(tx: Session, sample: Sample) -> Answers:
    query = select(SampleItem.item, Answer.coder_pk, Answer.given).join_from(SampleItem, Answer)
    excluded = select(Member.pk).where(Member.project_pk == sample.project_pk, Member.excluded.is_not(None))
    query = query.where(SampleItem.sample_pk == sample.pk, Answer.coder_pk.not_in(excluded))
    items, coders, stored = by_column(tx, query.order_by(Answer.pk))
    distinct, places = parse_once(stored)
    return Answers(sample, distinct, dict(zip(zip(items, coders, strict=True), places.tolist(), strict=True)))


def decide(reader: RunReader, question: Question, run: Run | None, answers: Sequence[Answers]) -> Decided:
    tx, project = reader.tx, reader.project
    labels = reader.in_use([run] if run else reader.runs)
    decisions, index = _of_machine(tx, project, question.id, labels, reader.samples)
    places = {decision: place for place, decision in enumerate(decisions)}

    def place_of(decision: Decision) -> int:
        if decision not in places:
            places[decision] = len(decisions)
            decisions.append(decision)
        return places[decision]

    index[~np.array(asked_of(tx, project, [question])[question.id], np.bool_)] = place_of(
        Decision(source="not asked")
    )
    for decided in (by_humans(reader, answers), dict(_adjudicated(reader, answers))):
        index[list(decided)] = list(map(place_of, decided.values()))
    runs = labels.runs_of(np.arange(project.item_count))
    return Decided(decisions, index.astype(np.min_scalar_type(len(decisions))), runs)


def _of_machine(
    tx: Session, project: Project, question: str, labels: LabelsInUse, samples: Sequence[Sample]
) -> tuple[list[Decision], Ints]:
    failed = np.zeros(project.item_count, dtype=np.bool_)
    if INVALID in labels.values:
        for at, run in enumerate(labels.runs):
            said_nothing = (Label.question == question) & Label.value.is_(None) & Label.raw.is_(None)
            items = np.array(
                tx.scalars(select(Label.item).where(labels_of(project, run), said_nothing)).all(), np.intp
            )
            failed[items[labels.run[items] == at]] = True
    # Before any run is sampled, there is no verdict for a label to be outside of.
    unchecked = ~labels.covered & any(sample.run for sample in samples)
    _, first, index = np.unique(
        labels.index * 4 + failed * 2 + unchecked, return_index=True, return_inverse=True
    )

    def decision(item: int) -> Decision:
        if labels.index[item] == NO_LABEL:
            return Decision()
        value, run = labels.values[labels.index[item]], labels.runs[labels.run[item]].id
        if value is INVALID:
            return Decision(None, "failed" if failed[item] else "invalid", run)
        return Decision(value, "unvalidated" if unchecked[item] else "machine", run)

    return list(map(decision, first.tolist())), index


def by_humans(reader: RunReader, answers: Sequence[Answers]) -> dict[int, Decision]:
    """By item number, from each coder's latest answer in any of the samples.

    Where the question was revised between two samples of an item, only the later one's answers are to it.
    """
    found: dict[int, dict[int, Value]] = {}
    revised: Question | None = None
    closed: set[int] = set()
    for sample, distinct, given in reversed(answers):
        if (carry := reader.carrier(sample.codeframe_version)) is None:
            continue
        asked = questions_of(reader.tx, reader.project, sample.codeframe_version)[reader.question]
        if asked != revised:
            revised, closed = asked, set(found)
        choices = (each.get(reader.question) for each in distinct)
        values = [INVALID if choice is None else carry(choice) for choice in choices]
        # Backwards, so that each coder's latest answer stands.
        for (item, coder), place in reversed(given.items()):
            if values[place] is not INVALID and item not in closed:
                found.setdefault(item, {}).setdefault(coder, values[place])
    settle = cache(_settle)
    return {item: settle(*reversed(by_coder.values())) for item, by_coder in found.items()}


def _settle(*values: Value) -> Decision:
    """Where coders disagree with no majority, the earliest of the commonest answers stands, and is marked."""
    if len(set(values)) == 1:
        return Decision(values[0], "human")
    if numbers := [value for value in values if isinstance(value, int | float)]:
        return Decision(fmean(numbers), "mean")
    [(value, votes)] = Counter(values).most_common(1)
    return Decision(value, "majority" if 2 * votes > len(values) else "disputed")


def _adjudicated(reader: RunReader, answers: Sequence[Answers]) -> Iterator[tuple[int, Decision]]:
    for sample, *_ in answers:
        if carry := reader.carrier(sample.codeframe_version):
            # With a join, SQLite would walk all the sample's items to find these few.
            its_item = select(SampleItem.item).filter_by(sample_pk=sample.pk, position=Adjudication.position)
            query = select(its_item.label("item"), Adjudication.value, Adjudication.note)
            asked = Adjudication.sample_pk == sample.pk, Adjudication.question == reader.question
            for item, choice, note in reader.tx.execute(query.where(*asked)):
                if (value := carry(choice)) is not INVALID:
                    yield item, Decision(value, "adjudicated", note=note)
