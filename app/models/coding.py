from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ForeignKey, Index, UniqueConstraint, exists
from sqlalchemy.orm import Mapped, mapped_column

from app.models.base import Base, Created, OfMember, OfProject, Pk, UserText, of_sample_item


class State(StrEnum):
    FREE = "free"
    """Never served."""
    HELD = "held"
    """Served. Once `held_until` has passed, as it has after a skip, another coder may take it."""
    ANSWERED = "answered"
    DROPPED = "dropped"
    """Skipped so often that it is no longer offered."""
    CLOSED = "closed"
    """Unanswered when its sample was closed."""


DUE = (State.FREE, State.HELD)
RELEASED = {"state": State.HELD, "coder_pk": None, "held_until": datetime(2000, 1, 1, tzinfo=UTC)}
"""The columns of an assignment that is on offer again."""


class Assignment(Base):
    """One human judgement that a sample needs. Rows are made at the draw."""

    __tablename__ = "assignments"
    __table_args__ = (
        of_sample_item(),
        UniqueConstraint("sample_pk", "position", "coder_pk"),
        Index(None, "project_pk", "state", "turn"),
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
    turn: Mapped[int]
    """Its place in the project's queue, from 1. Sorted by `pk`, a claim might walk every project's rows."""
    state: Mapped[str]
    coder_pk: Mapped[OfMember | None]
    held_until: Mapped[datetime | None]
    frozen: Mapped[bool]
    """A lead has opened the item for review, so its answers can no longer change."""


class Serving(Base):
    """A coder was shown this assignment, and may answer its item even after the hold has ended."""

    __tablename__ = "servings"
    __table_args__ = (Index(None, "sample_pk", "position"), of_sample_item())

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
    """What a coder gave for every question of one item. Rows are only added; the latest counts."""

    __tablename__ = "answers"
    __table_args__ = (
        of_sample_item(),
        Index(None, "sample_pk", "position", "coder_pk", "pk"),
        Index(None, "coder_pk", "pk"),
        Index(None, "coder_pk", "skipped", "sample_pk"),
    )

    pk: Mapped[Pk]
    sample_pk: Mapped[int]
    position: Mapped[int]
    coder_pk: Mapped[OfMember]
    assignment: Mapped[str]
    given: Mapped[dict[str, Any]]
    """By question: a code id, a list of them in codeframe order, or None for a skip."""
    skipped: Mapped[bool]
    """Every question was skipped."""
    note: Mapped[UserText | None]
    flagged: Mapped[bool]
    seconds: Mapped[float | None]
    at: Mapped[Created]


_later = Answer.__table__.alias("later")
IS_LATEST_ANSWER = ~exists().where(
    _later.c.sample_pk == Answer.sample_pk,
    _later.c.position == Answer.position,
    _later.c.coder_pk == Answer.coder_pk,
    _later.c.pk > Answer.pk,
)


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
