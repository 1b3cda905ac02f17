"""A coder, and where they stand in each open sample."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, bindparam, exists, func, insert, select, update
from sqlalchemy.orm import aliased

from app.coding.places import HELD
from app.coding.schemas import Progress
from app.db.types import Key
from app.models.coding import Assignment, QueueCursor
from app.models.projects import Member, Role
from app.models.samples import Sample
from blindpair.errors import Unauthenticated


class Coder(NamedTuple):
    pk: int
    project_pk: int
    token_hash: str | None
    """Checked again with their standing, so that a revoked link stops working at once."""


class Standing(NamedTuple):
    """A coder's part in one open sample."""

    sample_pk: int
    size: int
    overlap: int
    planned_answers: int
    coders: int
    answered: int
    skipped: int
    cursor: int
    any_held: bool

    @property
    def may_offer(self) -> bool:
        """Leads leave finished samples open, and those need no search."""
        return self.cursor < self.size or self.any_held


_colleague = aliased(Member)
_CODERS = select(func.count(_colleague.token_hash)).where(
    _colleague.project_pk == bindparam("project"), _colleague.role == Role.CODER
)
_STANDINGS = (
    select(
        Sample.pk,
        Sample.size,
        Sample.overlap,
        Sample.planned_answers,
        _CODERS.scalar_subquery(),
        *(
            func.coalesce(each, 0)
            for each in (QueueCursor.answered, QueueCursor.skipped, QueueCursor.position)
        ),
        exists().where(Assignment.sample_pk == Sample.pk, HELD),
    )
    .outerjoin_from(Member, Sample, (Sample.project_pk == Member.project_pk) & Sample.closed_at.is_(None))
    .outerjoin(QueueCursor, (QueueCursor.sample_pk == Sample.pk) & (QueueCursor.coder_pk == Member.pk))
    .where(Member.pk == bindparam("coder"), Member.token_hash == bindparam("token"))
    .order_by(Sample.pk)
)
_LOCK = _STANDINGS.with_for_update(key_share=True, of=Member)
_ADVANCE = (
    update(QueueCursor)
    .filter_by(sample_pk=bindparam("sample"), coder_pk=bindparam("coder"))
    .values(
        position=func.coalesce(bindparam("cursor", type_=Key), QueueCursor.position),
        answered=QueueCursor.answered + bindparam("answers"),
        skipped=QueueCursor.skipped + bindparam("skips"),
    )
)


def lock_coder(db: Connection, coder: Coder) -> list[Standing]:
    """Make one coder's requests take turns. Returns their standing, which may be from before the wait."""
    return _standings(db, coder, _LOCK)


def standings(db: Connection, coder: Coder) -> list[Standing]:
    return _standings(db, coder, _STANDINGS)


def own_progress(db: Connection, coder: Coder) -> Progress:
    return progress_in(standings(db, coder))


def progress_in(samples: Sequence[Standing], answers: int = 0, skips: int = 0) -> Progress:
    """A count of what is left would fall by two after a double-coded item, so none is given."""
    return Progress(
        answered=sum(each.answered for each in samples) + answers,
        skipped=sum(each.skipped for each in samples) + skips,
        share=sum(min(math.ceil(each.planned_answers / each.coders), each.size) for each in samples),
        most=sum(each.size for each in samples),
    )


def advance(
    db: Connection,
    coder: Coder,
    sample_pk: int,
    *,
    cursor: int | None = None,
    answers: int = 0,
    skips: int = 0,
) -> None:
    """Move a locked coder's cursor, or add to their counts."""
    change = {"sample": sample_pk, "coder": coder.pk, "cursor": cursor, "answers": answers, "skips": skips}
    if not db.execute(_ADVANCE, change).rowcount:
        db.execute(insert(QueueCursor).values(sample_pk=sample_pk, coder_pk=coder.pk, position=0))
        db.execute(_ADVANCE, change)


def _standings(db: Connection, coder: Coder, query: Select[*tuple[Any, ...]]) -> list[Standing]:
    rows = db.execute(
        query, {"coder": coder.pk, "project": coder.project_pk, "token": coder.token_hash}
    ).all()
    if not rows:
        raise Unauthenticated("The link was revoked, or its project was deleted. Ask the lead for a new one.")
    return [Standing(*row) for row in rows if row.pk is not None]
