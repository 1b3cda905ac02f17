"""Writing and removing a sample's rows in short transactions, so that no coder waits.

Rows at or past a sample's `size` are hidden from every reader. So they are written first, and one small
transaction then raises the size. Call all of this under the project's lock: whoever holds it may take any
hidden rows for the remains of a failure.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from more_itertools import chunked
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from app import progress
from app.changes.turns import change_project
from app.db.bulk import change_in_chunks, chunks, insert_in_chunks
from app.db.database import Database
from app.db.types import to_json
from app.models import Answer, Assignment, Project, Sample, SampleItem, Stratum
from app.models.draw import Reserve
from blindpair.errors import Unavailable

CHUNK_OBJECTS = 100
"""How many of the session's objects one transaction stores. Each costs far more than a row in bulk does."""


class DrawnItem(NamedTuple):
    """The fields are the columns of `SampleItem`."""

    position: int
    item: int
    stratum: int
    coders: int
    weight: float = 1
    unasked: list[str] | None = None


def add_hidden(db: Database, sample: Sample, strata: Sequence[Stratum], reserves: Iterable[Reserve]) -> None:
    with db.write() as tx:
        tx.add(sample)
    batches: list[Iterable[Sequence[Stratum | Reserve]]] = [
        chunked(strata, CHUNK_OBJECTS),
        chunks(reserves, lambda row: len(row.items) + len(row.weights or b""), CHUNK_OBJECTS),
    ]
    for rows in (rows for each in batches for rows in each):
        for row in rows:
            row.sample_pk = sample.pk
        with db.write() as tx:
            tx.add_all(rows)


def add_items(db: Database, sample: Sample, items: Sequence[DrawnItem]) -> None:
    each_item = progress.track(items, "Storing the sample's items", len(items))
    rows = ((sample.pk, *each[:-1], each.unasked and to_json(each.unasked)) for each in each_item)
    insert_in_chunks(db, SampleItem, ("sample_pk", *DrawnItem._fields), rows)


@contextmanager
def showing(
    db: Database, sample: Sample, items: Sequence[DrawnItem], actor: str
) -> Iterator[tuple[Session, Project, Sample]]:
    """The transaction that makes the items part of the sample."""
    doubled, answers = sum(each.coders > 1 for each in items), sum(each.coders for each in items)
    with db.write() as tx:
        project = change_project(tx, sample.project_pk, actor)
        stored = tx.get(Sample, sample.pk, with_for_update={"key_share": True})
        # A database restart frees the lock, and another server may then have cleared the hidden rows.
        if stored is None or stored.size != sample.size or not tx.get(SampleItem, (sample.pk, sample.size)):
            raise Unavailable("The draw was interrupted, and nothing of it was stored. Send it again.")
        stored.size += len(items)
        stored.double_coded += doubled
        stored.planned_answers += answers
        yield tx, project, stored


def remove_hidden(db: Database, project_pk: int) -> None:
    has_more = select(SampleItem).where(SampleItem.sample_pk == Sample.pk, SampleItem.position >= Sample.size)
    unfinished = (Sample.project_pk == project_pk) & ((Sample.size == 0) | has_more.exists())
    with db.read() as tx:
        found = tx.execute(select(Sample.pk, Sample.size).where(unfinished)).all()
    for pk, size in found:
        for table in (Answer, Assignment, SampleItem):
            own, hidden = delete(table).filter_by(sample_pk=pk), table.position >= size
            change_in_chunks(db, own, table.position, hidden, step="Removing a sample's rows")
        if size == 0:
            with db.write() as tx:
                tx.execute(delete(Sample).filter_by(pk=pk))
