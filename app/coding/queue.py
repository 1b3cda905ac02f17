"""Handing a coder their next item.

Claiming fills an existing assignment row, so an item can never get more coders than were planned.
Statements are built once, at import, because this runs on every key press.
"""

import math
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, Row, bindparam, exists, func, insert, select, update

from app.coding import offers, outlines, shown
from app.coding.coder import Coder, Standing, advance, lock_coder, progress_in, standings
from app.coding.places import FREE
from app.coding.schemas import NextItem, Progress
from app.db.database import Database
from app.db.types import now
from app.models.coding import DUE, Assignment, Serving, State
from app.models.projects import Item, Project
from app.models.samples import Sample

_LONGEST_WAIT_SECONDS = 15
_CURSOR_LAG = 16
"""Passing over this many items costs less than moving the cursor does."""

_SERVED_BEFORE = exists().where(Serving.coder_pk == bindparam("coder"), Serving.assignment == Assignment.id)
_PLACE = (
    select(
        Assignment.pk,
        Assignment.id,
        Assignment.state,
        _SERVED_BEFORE.label("served_before"),
        Assignment.sample_pk,
        Assignment.position,
        Assignment.item,
        Sample.questions.label("wanted"),
        shown.OF_SAMPLE,
        *shown.COLUMNS,
        Project.edition,
    )
    .join_from(Assignment, Sample, Sample.pk == Assignment.sample_pk)
    .join(Project, Project.pk == Assignment.project_pk)
    .join(Item, (Item.project_pk == Assignment.project_pk) & (Item.number == Assignment.item))
)
_CLAIM = {overlaps: _PLACE.where(Assignment.pk == offers.next_place(overlaps)) for overlaps in (False, True)}
_HOLD = (
    update(Assignment)
    .where(Assignment.pk == bindparam("claimed"))
    .values(state=State.HELD, coder_pk=bindparam("coder"), held_until=bindparam("until"))
)
_SERVE = insert(Serving)


def next_item(db: Connection, coder: Coder, hold_seconds: float) -> NextItem | None:
    """The item that the coder holds or, failing that, the first one on offer in the oldest open sample."""
    samples = lock_coder(db, coder)
    return serve(db, coder, samples, progress_in(samples), hold_seconds)


def serve(
    db: Connection, coder: Coder, samples: list[Standing], progress: Progress, hold_seconds: float
) -> NextItem | None:
    """As `next_item`, for a coder who is locked already."""
    claimed = next(filter(None, (_claim(db, coder, sample) for sample in samples if sample.may_offer)), None)
    if claimed is None:
        return None
    until = now() + timedelta(seconds=hold_seconds)
    db.execute(_HOLD, {"claimed": claimed.pk, "coder": coder.pk, "until": until})
    if not claimed.served_before:
        place = {"sample_pk": claimed.sample_pk, "position": claimed.position, "item": claimed.item}
        db.execute(_SERVE, {"coder_pk": coder.pk, "assignment": claimed.id, **place})
    item = shown.show(
        outlines.at_hand(db, coder.project_pk, claimed.codeframe), claimed, claimed.wanted, claimed.id
    )
    return NextItem(**dict(item), assignment=claimed.id, edition=claimed.edition, progress=progress)


def seconds_to_wait(db: Database, coder: Coder) -> int | None:
    """For a coder who got no item: when to ask again, or None if no item can come free for them."""
    with db.read() as tx:
        coming = {
            each.sample_pk: _still_to_come(tx.connection(), coder, each)
            for each in standings(tx.connection(), coder)
        }
    for sample_pk, (first_free, _) in coming.items():
        # A claim that was rolled back can leave a free place behind the cursor.
        if first_free is not None:
            with db.write() as tx:
                lock_coder(tx.connection(), coder)
                advance(tx.connection(), coder, sample_pk, cursor=first_free)
            return 1
    lapses = [first_lapse for _, first_lapse in coming.values() if first_lapse]
    if not lapses:
        return None
    seconds = math.ceil((min(lapses) - now()).total_seconds())
    # A skip frees an item long before its hold would end.
    return min(max(seconds, 1), _LONGEST_WAIT_SECONDS)


def _claim(db: Connection, coder: Coder, sample: Standing) -> Row[*tuple[Any, ...]] | None:
    claimed = db.execute(_CLAIM[sample.overlap > 0], {**_search(coder, sample), "now": now()}).first()
    if claimed is None and sample.cursor < sample.size:
        advance(db, coder, sample.sample_pk, cursor=sample.size)
    elif claimed and claimed.state == State.FREE and claimed.position - sample.cursor > _CURSOR_LAG:
        advance(db, coder, sample.sample_pk, cursor=claimed.position)
    return claimed


def _still_to_come(db: Connection, coder: Coder, sample: Standing) -> Row[int | None, datetime | None]:
    """The first position that is free for the coder, and the first moment when another's hold ends."""
    query = select(func.min(Assignment.position).filter(FREE), func.min(Assignment.held_until))
    due = query.where(Assignment.state.in_(DUE), offers.open_to_coder(sample.overlap > 0))
    return db.execute(due, _search(coder, sample)).one()


def _search(coder: Coder, sample: Standing) -> dict[str, int]:
    return {"coder": coder.pk, "sample": sample.sample_pk, "size": sample.size, "cursor": sample.cursor}
