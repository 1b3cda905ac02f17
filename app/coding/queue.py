"""Handing a coder their next item.

Claiming fills an existing assignment row, so an item can never get more coders than were planned.
Statements are built once, at import, because this runs on every key press.
"""

import math
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, Select, bindparam, exists, func, insert, select, update

from app.coding.progress import own_progress
from app.coding.schemas import NextItem
from app.db.types import now
from app.errors import Unauthenticated
from app.items.context import visible_context
from app.models.coding import DUE, Answer, Assignment, Serving, State
from app.models.projects import Item, Member, Project
from app.models.samples import Sample

_LONGEST_WAIT_SECONDS = 15

_LOCK_CODER = (
    select(Member.queue_cursor).where(Member.pk == bindparam("coder")).with_for_update(key_share=True)
)
_CLAIMED = (Assignment.pk, Assignment.id, Assignment.sample_pk, Assignment.position, Assignment.item)
_NEW_TO_CODER = (Assignment.project_pk == bindparam("project")) & ~exists().where(
    Answer.sample_pk == Assignment.sample_pk,
    Answer.position == Assignment.position,
    Answer.coder_pk == bindparam("coder"),
)
LAPSED = (Assignment.state == State.HELD) & (Assignment.held_until <= bindparam("now"))


def _first(*conditions: ColumnElement[bool]) -> Select[*tuple[Any, ...]]:
    query = select(*_CLAIMED).where(*conditions).order_by(Assignment.pk).limit(1)
    return query.with_for_update(skip_locked=True)


_OWN = (
    select(*_CLAIMED)
    .where(Assignment.coder_pk == bindparam("coder"), Assignment.state == State.HELD)
    .with_for_update()
)
_FIRST_LAPSED = _first(_NEW_TO_CODER, LAPSED)
_FIRST_FREE = _first(_NEW_TO_CODER, Assignment.state == State.FREE, Assignment.pk > bindparam("after"))
_HOLD = (
    update(Assignment)
    .where(Assignment.pk == bindparam("claimed"))
    .values(state=State.HELD, coder_pk=bindparam("coder"), held_until=bindparam("until"))
)
_MOVE_CURSOR = update(Member).where(Member.pk == bindparam("coder")).values(queue_cursor=bindparam("claimed"))
_SERVED_BEFORE = select(Serving.assignment).where(
    Serving.coder_pk == bindparam("coder"), Serving.assignment == bindparam("assignment")
)
_SERVE = insert(Serving)
_CONTENT = (
    select(
        Item.text,
        Item.context,
        Item.meta,
        Project.hidden_context,
        Project.shown_meta,
        Sample.codeframe_version,
    )
    .join_from(Item, Project)
    .join(Sample, Sample.project_pk == Project.pk)
    .where(Sample.pk == bindparam("sample"), Item.number == bindparam("item"))
)
_HELD_BY_OTHERS = select(func.count(), func.min(Assignment.held_until)).where(
    _NEW_TO_CODER, Assignment.state.in_(DUE)
)


class Coder(NamedTuple):
    pk: int
    project_pk: int

    @property
    def keys(self) -> dict[str, int]:
        return {"coder": self.pk, "project": self.project_pk}


class NothingNow(NamedTuple):
    retry_after: int | None
    """Seconds to wait, if others hold items that may come free."""


def lock_coder(db: Connection, coder: Coder) -> int:
    """Make one coder's requests take turns. Returns their queue cursor."""
    cursor: int | None = db.scalar(_LOCK_CODER, coder.keys)
    if cursor is None:
        raise Unauthenticated("The project has been deleted.")
    return cursor


def next_item(db: Connection, coder: Coder, hold_seconds: float) -> NextItem | NothingNow:
    cursor, moment = lock_coder(db, coder), now()
    claimed = db.execute(_OWN, coder.keys).first() or _claim(db, coder, cursor, moment)
    if claimed is None:
        return _nothing_now(db, coder, moment)
    until = moment + timedelta(seconds=hold_seconds)
    db.execute(_HOLD, {"claimed": claimed.pk, "coder": coder.pk, "until": until})
    item = db.execute(_CONTENT, {"sample": claimed.sample_pk, "item": claimed.item}).one()
    return NextItem(
        assignment=claimed.id,
        text=item.text,
        context=visible_context(item, item.context, item.meta),
        codeframe=item.codeframe_version,
        progress=own_progress(db, coder.keys),
    )


def _claim(db: Connection, coder: Coder, cursor: int, moment: datetime) -> Row[*tuple[Any, ...]] | None:
    """Items that came back go first, so that a look never waits long for them."""
    if claimed := db.execute(_FIRST_LAPSED, {**coder.keys, "now": moment}).first():
        if db.scalar(_SERVED_BEFORE, {"coder": coder.pk, "assignment": claimed.id}):
            return claimed
    else:
        # The cursor spares passing over the second places of items that this coder has done. A claim
        # that was rolled back can leave a free one behind it, hence the second search.
        claimed = (
            db.execute(_FIRST_FREE, {**coder.keys, "after": cursor}).first()
            or db.execute(_FIRST_FREE, {**coder.keys, "after": 0}).first()
        )
        if claimed is None:
            return None
        db.execute(_MOVE_CURSOR, {"coder": coder.pk, "claimed": claimed.pk})
    place = {"sample_pk": claimed.sample_pk, "position": claimed.position, "item": claimed.item}
    db.execute(_SERVE, {"coder_pk": coder.pk, "assignment": claimed.id, **place})
    return claimed


def _nothing_now(db: Connection, coder: Coder, moment: datetime) -> NothingNow:
    held, first_lapse = db.execute(_HELD_BY_OTHERS, coder.keys).one()
    if not held:
        return NothingNow(None)
    seconds = math.ceil(((first_lapse or moment) - moment).total_seconds())
    # A skip frees an item long before its hold would end.
    return NothingNow(min(max(seconds, 1), _LONGEST_WAIT_SECONDS))
