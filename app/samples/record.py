"""One snapshot of everything that has been drawn and answered in a sample."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from app.coding import rules
from app.db.bulk import by_column
from app.items.standing import withdrawn_numbers
from app.members.service import list_members
from app.models import DUE, Assignment, Member, Project, Role, Sample, SampleItem, Stratum
from app.once import once
from app.projects.codeframes import questions_of
from app.samples.responses import Responses, load_responses
from blindpair.schemas.projects import Question
from blindpair.stats.arrays import Ints, Mask, Objects, objects


@dataclass(frozen=True)
class Record:
    """Items are known by their position in the serving order."""

    sample: Sample
    questions: Mapping[str, Question]
    """Those that the sample asks, in its codeframe version."""
    strata: Sequence[Stratum]
    items: Sequence[int]
    """For each position, the item's number."""
    stratum: Sequence[int]
    weight: Sequence[float]
    """For each position, its weight among the items of its stratum."""
    needed: Sequence[int]
    """For each position, how many answers were planned."""
    blanks: Mapping[int, Sequence[str]]
    """For the positions that have any, the questions that they have no text for."""
    withdrawn: frozenset[int]
    """Positions that take no more answers. Those given still count, so that withdrawing cannot buy a pass."""
    responses: Responses
    """In the order stored, with those that were later revised and those of excluded coders."""
    excluded: frozenset[int]
    """The keys of the coders whose responses do not count."""
    open_places: Sequence[int]
    """The position of each assignment that nobody has filled or given up on."""
    members: Mapping[int, Member]

    @cached_property
    def history(self) -> Responses:
        """The responses of the coders who count."""
        return self.responses.where(~np.isin(self.responses.coder_pk, list(self.excluded)))

    @cached_property
    def current(self) -> Responses:
        return self.history.latest()

    def names(self, responses: Responses) -> Objects:
        """The id of each one's coder."""
        keys = sorted(self.members)
        return objects(self.members[pk].id for pk in keys)[np.searchsorted(keys, responses.coder_pk)]

    def count(self, which: Mask) -> Ints:
        """For each position, how many of its current responses are among these."""
        return np.bincount(self.current.position[which], minlength=len(self.items))

    @cached_property
    def reached(self) -> Mask:
        """For each position, whether anyone has responded."""
        return np.bincount(self.current.position, minlength=len(self.items)) > 0

    @cached_property
    def coders(self) -> frozenset[int]:
        """Those who have a link that works."""
        return frozenset(pk for pk, each in self.members.items() if each.role == Role.CODER and each.active)

    @cached_property
    def due(self) -> list[int]:
        """The position of each assignment that is still on offer to one of today's coders."""
        if self.sample.closed_at:
            return []
        skipped = self.current.on(self.current.position[self.current.skipped])
        passed_over = {
            p for p, each in skipped.items() if not rules.is_due(each, self.needed[p], self.coders)
        }
        return [p for p in self.open_places if p not in passed_over and p not in self.withdrawn]

    def finished(self, among: Ints) -> set[int]:
        """Those of these positions that someone has responded to, and that no coder can add to."""
        due = set(self.due)
        return {
            position
            for position, responses in self.current.on(among).items()
            if position not in due or self.coders <= {each.coder_pk for each in responses}
        }

    def unasked(self, question: str) -> set[int]:
        """The positions with no text for the question or, in an imported sample, no answer to it."""
        if self.sample.imported:
            return set(np.flatnonzero(self.count(self.current.asked(question)) == 0).tolist())
        return {position for position, questions in self.blanks.items() if question in questions}

    def unanswerable(self, question: str, responses: Responses) -> tuple[list[int], list[int]]:
        """The finished items that these responses only skip: as too hard, and as not an answer."""
        too_hard: list[int] = []
        not_an_answer: list[int] = []
        if len(skipped := responses.position[responses.skip(question)]):
            finished = self.finished(np.setdiff1d(skipped, responses.position[responses.answer(question)]))
            for position, given in sorted(responses.on(list(finished)).items()):
                (not_an_answer if rules.is_not_an_answer(question, given) else too_hard).append(position)
        return too_hard, not_an_answer


def load_record(tx: Session, project: Project, sample: Sample) -> Record:
    drawn = select(SampleItem.item, SampleItem.stratum, SampleItem.weight, SampleItem.coders)
    drawn = drawn.where(SampleItem.sample_pk == sample.pk, SampleItem.position < sample.size)
    items, stratum, weight, needed = by_column(tx, drawn.order_by(SampleItem.position))
    blanks = drawn.with_only_columns(SampleItem.position, SampleItem.unasked).where(
        SampleItem.unasked.is_not(None)
    )
    places = select(Assignment.position).where(
        Assignment.sample_pk == sample.pk, Assignment.position < sample.size
    )
    questions = questions_of(tx, project, sample.codeframe_version)
    members = {member.pk: member for member in list_members(tx, project)}
    withdrawn = withdrawn_numbers(tx, project)
    return Record(
        sample=sample,
        questions=questions.only(sample.questions),
        strata=tx.scalars(select(Stratum).filter_by(sample_pk=sample.pk).order_by(Stratum.number)).all(),
        items=items,
        stratum=stratum,
        weight=weight,
        needed=needed,
        blanks={position: each for position, each in tx.execute(blanks) if each},
        withdrawn=frozenset(np.flatnonzero(np.isin(items, withdrawn)).tolist() if withdrawn else ()),
        responses=load_responses(tx, sample),
        excluded=frozenset(pk for pk, member in members.items() if member.excluded is not None),
        open_places=by_column(tx, places.where(Assignment.state.in_(DUE)))[0],
        members=members,
    )


shared_record = once(load_record)
"""For a transaction that only reads, and comes back to a sample for each question."""
