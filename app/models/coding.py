from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ForeignKey, Index, UniqueConstraint, Update, exists, func, select, update
from sqlalchemy.orm import Mapped, mapped_column

from app.models.base import Base, Created, OfMember, OfProject, OfSample, Pk, UserText, of_sample_item
from app.models.samples import Sample


class State(StrEnum):
    FREE = "free"
    """Waiting for its turn in the serving order."""
    HELD = "held"
    """Served. Once `held_until` has passed, as it has after a skip, another coder may take it."""
    ANSWERED = "answered"
    DROPPED = "dropped"
    """Skipped so often that it is no longer offered."""
    CLOSED = "closed"
    """Unanswered when its item was opened for review."""


DUE = (State.FREE, State.HELD)
RELEASED = {"state": State.HELD, "coder_pk": None, "held_until": datetime(2000, 1, 1, tzinfo=UTC)}
"""The columns of an assignment that is on offer again."""


class Assignment(Base):
    """One human judgement that a sample needs: a place on an item. Rows are made at the draw.

    It is on offer only while its sample is open and its position is below the sample's size. So closing,
    reopening and showing a draw each change one row, however large the sample.
    """

    __tablename__ = "assignments"
    __table_args__ = (
        of_sample_item(),
        UniqueConstraint("sample_pk", "position", "coder_pk"),
        Index(None, "sample_pk", "state", "position"),
        Index(None, "project_pk"),
        Index(None, "coder_pk", "state", "sample_pk"),
    )

    pk: Mapped[Pk]
    id: Mapped[str]
    """Random: it tells a coder nothing about the draw."""
    project_pk: Mapped[OfProject]
    sample_pk: Mapped[int]
    position: Mapped[int]
    item: Mapped[int]
    """The item's number."""
    state: Mapped[str]
    coder_pk: Mapped[OfMember | None]
    held_until: Mapped[datetime | None]
    frozen: Mapped[bool]
    """A lead has opened the item for review, so an answer here can no longer change."""


def release_holds(member_pk: int) -> Update:
    """The statement that puts the items which a coder holds on offer again."""
    return update(Assignment).filter_by(coder_pk=member_pk, state=State.HELD).values(RELEASED)


class QueueCursor(Base):
    """How far a coder has got in a sample, so that no request has to go over what they have done."""

    __tablename__ = "queue_cursors"

    sample_pk: Mapped[OfSample] = mapped_column(primary_key=True)
    coder_pk: Mapped[OfMember] = mapped_column(primary_key=True)
    position: Mapped[int]
    """Where the search for their next item starts."""
    answered: Mapped[int] = mapped_column(server_default="0")
    skipped: Mapped[int] = mapped_column(server_default="0")
    """Each item counts in one of the two, by their latest answer to it."""


class Serving(Base):
    """A coder was shown this assignment, and may answer its item even after the hold has ended."""

    __tablename__ = "servings"
    __table_args__ = (Index(None, "sample_pk", "position"), Index(None, "coder_pk", "item"), of_sample_item())

    coder_pk: Mapped[OfMember] = mapped_column(primary_key=True)
    assignment: Mapped[str] = mapped_column(primary_key=True)
    sample_pk: Mapped[int]
    position: Mapped[int]
    item: Mapped[int]
    device: Mapped[str | None]
    """Where the latest answer came from, if it said."""
    sequence: Mapped[int | None]
    """Its place among that device's answers."""
    given_at: Mapped[datetime | None]
    """When it was given, which may be long before it arrived."""


class Answer(Base):
    """What a coder gave for every question of one item. Rows are only added; the latest counts.

    Each is added under its sample's row lock, so within a sample `pk` is the order in which they were stored.
    """

    __tablename__ = "answers"
    __table_args__ = (
        of_sample_item(),
        Index(None, "sample_pk", "position", "coder_pk", "pk"),
        Index(None, "sample_pk", "pk"),
        Index(None, "coder_pk", "pk"),
    )

    pk: Mapped[Pk]
    sample_pk: Mapped[int]
    position: Mapped[int]
    coder_pk: Mapped[OfMember]
    assignment: Mapped[str]
    """Blank for an imported answer, which fills none."""
    given: Mapped[dict[str, Any]]
    """By question asked: a code id, a list of them in codeframe order, a number, or None for a skip."""
    skipped: Mapped[bool]
    """Every question was skipped."""
    not_an_answer: Mapped[list[str]] = mapped_column(server_default="[]")
    """The skipped questions whose text held nothing to code. Any other skip was too hard."""
    swapped: Mapped[bool | None]
    """Whether the second of a pair stood on the left. None if no pair was shown, or not by us."""
    note: Mapped[UserText | None]
    flagged: Mapped[bool]
    seconds: Mapped[float | None]
    at: Mapped[Created]


_other = Answer.__table__.alias("other")
_SAME_CODER_AND_ITEM = (
    (_other.c.sample_pk == Answer.sample_pk)
    & (_other.c.position == Answer.position)
    & (_other.c.coder_pk == Answer.coder_pk)
)
IS_LATEST_ANSWER = ~exists().where(_SAME_CODER_AND_ITEM, _other.c.pk > Answer.pk)
ANSWER_VERSION = select(func.count()).where(_SAME_CODER_AND_ITEM).correlate(Answer).scalar_subquery()
"""For a query of latest answers: how many rows each one's coder has on its item."""
LAST_ANSWER = (
    select(func.coalesce(func.max(Answer.pk), 0))
    .where(Answer.sample_pk == Sample.pk)
    .correlate(Sample)
    .scalar_subquery()
)
"""For a query of samples: a number that rises with each answer."""


class PracticeItem(Base):
    __tablename__ = "practice_items"
    __table_args__ = (UniqueConstraint("project_pk", "item"),)

    pk: Mapped[Pk]
    project_pk: Mapped[OfProject]
    item: Mapped[int]
    """The item's number."""
    position: Mapped[int]
    codeframe_version: Mapped[int]
    expected: Mapped[dict[str, Any]]
    feedback: Mapped[UserText]


class PracticeAnswer(Base):
    __tablename__ = "practice_answers"

    practice_pk: Mapped[int] = mapped_column(
        ForeignKey("practice_items.pk", ondelete="CASCADE"), primary_key=True
    )
    coder_pk: Mapped[OfMember] = mapped_column(primary_key=True)
    given: Mapped[dict[str, Any]]
