"""The queue of disagreements. Adjudication feeds the final data set, and never the statistics."""

from dataclasses import dataclass

import numpy as np
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from app.audit import service as audit
from app.db.types import now
from app.items.service import numbers_of
from app.models.draw import SampleItem
from app.models.projects import Project
from app.models.review import Adjudication
from app.models.samples import Sample
from app.projects.codeframes import pick_question, questions_of
from app.review.opening import freeze, positions_due, read_page
from app.samples.labels import to_choice
from app.samples.record import Record
from app.samples.scoring import Scoring, load_scoring
from blindpair.errors import Conflict, Invalid
from blindpair.kinds import kind_of
from blindpair.schemas.fields import Choice
from blindpair.schemas.projects import Question
from blindpair.schemas.review import AdjudicationIn, Disagreement, Queue, QueueRequest, ReviewCounts
from blindpair.stats.arrays import Mask
from blindpair.stats.codebook import MISSING
from blindpair.stats.sample import CodedSample
from blindpair.wording import quoted

_TOLERANCE = 0.1
"""Numbers seldom match, so they disagree only if they are further apart than this share of their scale."""


@dataclass(frozen=True)
class _Disagreements:
    scoring: Scoring
    decided: dict[int, Adjudication]
    can_show: Mask
    """For each position, whether it has an answer or a decision, is not withdrawn, and has none due."""
    listed: Mask
    """Those of them that were decided, or on which the valid label and the answers are not all alike."""
    items_due: int

    def counts(self) -> ReviewCounts:
        adjudicated = self.listed[list(self.decided)].sum()
        return ReviewCounts(
            disagreements=self.listed.sum(), adjudicated=adjudicated, items_due=self.items_due
        )

    def options(self, position: int) -> list[Choice]:
        question, study = self.scoring.question, self.scoring.study
        given = set(study.answers.value[study.answers.item == position])
        if study.machine and (label := study.machine[position]) is not None:
            given.add(label)
        # An invalid label is no option: the one left beside it would be known as the coder's.
        choices = [choice for value in given if (choice := to_choice(value, question)) is not None]
        kind, order = kind_of(question), question.order
        return sorted(choices, key=lambda choice: ([order[code] for code in kind.codes_in(choice)], choice))


def count_disagreements(tx: Session, project: Project, record: Record, question: str | None) -> ReviewCounts:
    return _find(tx, project, record, question).counts()


def read_queue(tx: Session, project: Project, record: Record, wanted: QueueRequest) -> Queue:
    found = _find(tx, project, record, wanted.question)
    if wanted.item:
        _, position = _place_of(tx, project, record.sample, wanted.item)
        listed = [position] if found.can_show[position] else []
    else:
        positions = np.flatnonzero(found.listed).tolist()
        listed = [each for each in positions if (each in found.decided) == wanted.adjudicated]
    note = select(func.length(Adjudication.note)).filter_by(
        sample_pk=record.sample.pk, position=SampleItem.position, question=found.scoring.question.id
    )
    note_bytes = note.correlate(SampleItem).scalar_subquery()
    shown, next_cursor = read_page(tx, project, record, listed, wanted, [note_bytes])
    items = []
    for position, item in shown.items():
        decided = found.decided.get(position)
        items.append(
            Disagreement(
                **dict(item),
                options=found.options(position),
                adjudicated=decided.value if decided else None,
                note=decided.note if decided else None,
                adjudicated_by=decided.actor if decided else None,
            )
        )
    return Queue(
        **dict(found.counts()), question=found.scoring.question.id, items=items, next_cursor=next_cursor
    )


def adjudicate(tx: Session, project: Project, sample: Sample, wanted: AdjudicationIn) -> None:
    questions = questions_of(tx, project, sample.codeframe_version)
    question = pick_question(questions, wanted.question or sample.question)
    value = None if wanted.value is None else kind_of(question).check(wanted.value, "value")
    number, position = _place_of(tx, project, sample, wanted.item)
    key = {"sample_pk": sample.pk, "position": position, "question": question.id}
    stored = tx.get(Adjudication, key)
    before = (stored.value, stored.note) if stored else (None, None)
    keeps_note = wanted.note is None and value == before[0]
    note = None if value is None else before[1] if keeps_note else wanted.note or None
    if (value, note) == before:
        return
    if wanted.replaces:
        is_stale = (wanted.replaces.value, wanted.replaces.note or None) != before
    else:
        is_stale = stored is not None and stored.actor != tx.info["actor"]
    if is_stale:
        raise Conflict(_changed_meanwhile(question, stored), field="replaces")
    if not freeze(tx, project, sample, [number]):
        raise Conflict(
            f"An answer on the item {quoted([wanted.item])} is still due. Wait, or close the sample."
        )
    if value is None:
        tx.delete(stored)
    else:
        tx.merge(Adjudication(**key, value=value, note=note, actor=tx.info["actor"], at=now()))
    audit.record(tx, project, "adjudicated", sample=sample.id, item=wanted.item, question=question.id)


def _changed_meanwhile(question: Question, stored: Adjudication | None) -> str:
    if stored is None:
        return "The decision on this item was taken back meanwhile, so yours was not saved. Decide again."
    choice = quoted([kind_of(question).wording(stored.value) or "no code"])
    note = f", with the note {quoted([stored.note])}" if stored.note else ""
    return (
        f"{stored.actor} has already decided this item as {choice}{note}, so yours was not saved. "
        "Decide again if yours should replace it."
    )


def _place_of(tx: Session, project: Project, sample: Sample, item: str) -> tuple[int, int]:
    """An item's number, and its position in the sample."""
    number = numbers_of(tx, project, [item], project.item_count)[item]
    position = tx.scalar(select(SampleItem.position).filter_by(sample_pk=sample.pk, item=number))
    if position is None or position >= sample.size:
        raise Invalid(
            f"The item {quoted([item])} is not in this sample. Take one from its queue.", field="item"
        )
    return number, position


def _find(tx: Session, project: Project, record: Record, question: str | None) -> _Disagreements:
    scoring = load_scoring(tx, project, record, question)
    due = positions_due(tx, project, record)
    stored = select(Adjudication).filter_by(sample_pk=record.sample.pk, question=scoring.question.id)
    decided = {each.position: each for each in tx.scalars(stored)}
    can_show, listed = scoring.study.counts > 0, _disagree(scoring)
    can_show[list(decided)] = listed[list(decided)] = True
    can_show[list(due | record.withdrawn)] = False
    return _Disagreements(scoring, decided, can_show, listed & can_show, len(due))


def _disagree(scoring: Scoring) -> Mask:
    sample = CodedSample.of(scoring.study)
    codebook, labels = sample.codebook, sample.machine
    given = sample.humans.with_column(
        len(sample.coders), np.where(labels == codebook.invalid, MISSING, labels)
    )
    lowest, highest = np.full(given.items, np.inf), np.full(given.items, -np.inf)
    np.minimum.at(lowest, given.item, codebook.positions[given.value])
    np.maximum.at(highest, given.item, codebook.positions[given.value])
    if not codebook.measured:
        return highest > lowest
    low, high = scoring.question.bounds
    return np.asarray(((highest - lowest) / (high - low)).round(9) > _TOLERANCE)
