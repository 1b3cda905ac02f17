"""Storing and listing items."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, NamedTuple

from more_itertools import chunked, flatten
from sqlalchemy import ColumnElement, delete, func, select
from sqlalchemy.orm import Session

from app import progress
from app.changes.batches import Batch
from app.db.bulk import CHUNK_ROWS, chunks, insert_rows, rows_with
from app.db.pages import FIRST, cursor_key
from app.db.types import to_json
from app.items.columns import ROWS_HELD
from app.items.context import note_columns, visible_context
from app.items.standing import items_of, not_withdrawn
from app.models.projects import Item, ItemId, ItemImport, Project, WithdrawnItem
from blindpair import limits
from blindpair.errors import Conflict, Invalid, NotFound
from blindpair.schemas.items import ImportOut, ItemOut, ItemPage, ItemsAdded
from blindpair.wording import quoted

_COLUMNS = ("project_pk", "number", "id", "text", "context", "meta", "texts")
_MOST_UNINDEXED = 100_000
"""The most ids that wait in memory to be sorted."""
_PAGE_CHARACTERS = 8 * limits.MEGABYTE

ITEM_BYTES = sum(map(func.length, (Item.texts, Item.context, Item.meta)), func.length(Item.text)).label(
    "size"
)
"""About how long an item's row is."""


class NewItem(NamedTuple):
    id: str
    text: str
    context: dict[str, Any]
    meta: dict[str, Any]
    texts: Mapping[str, str | None] = {}

    def without_blanks(self) -> "NewItem":
        if not self.texts:
            return self
        return self._replace(texts={name: text for name, text in self.texts.items() if text and text.strip()})

    def size(self) -> int:
        """Each row stores its columns' names too, and in a wide survey they are most of it."""
        return len(self.text) + len(to_json((self.texts, self.context, self.meta)))

    def repeats(self, stored: "NewItem") -> bool:
        """The lead may have added columns to the stored one since."""
        return self._replace(meta=stored.meta | self.meta) == stored


def _refuse_clashes(ids: list[str]) -> None:
    raise Conflict(
        f"The item id {quoted(dict.fromkeys(ids))} is already used with another text, context or "
        "meta. Give a changed item a new id. Nothing was stored."
    )


def add_items(
    batch: Batch,
    items: Iterable[NewItem],
    on_clash: Callable[[list[str]], None] = _refuse_clashes,
    *,
    source: str | None = None,
) -> ItemsAdded:
    """Store the items that are new. Ids that are taken by other content go to `on_clash`.

    `source` is the name of their file.
    """
    result = ItemsAdded()
    first = batch.item_count
    texts: dict[str, Any] = {}
    context: dict[str, Any] = {}
    meta: dict[str, Any] = {}
    unindexed: dict[str, int] = {}
    with batch.db.read() as tx:
        erased = _erased_ids(tx, batch.project)
    for chunk in chunks(progress.track(items, "Reading items"), NewItem.size):
        for item in chunk:
            texts.update(item.texts)
        new, clashes = _new_among(batch, [item.without_blanks() for item in chunk], unindexed)
        if clashes:
            on_clash(clashes)
        rows = []
        for number, item in enumerate(new, batch.item_count):
            context |= item.context
            meta |= item.meta
            unindexed[item.id] = number
            stored = (item.text.encode(), to_json(item.context), to_json(item.meta), to_json(item.texts))
            rows.append((batch.project.pk, number, item.id, *stored))
        if rows:
            with batch.write() as tx:
                insert_rows(tx, Item, _COLUMNS, rows)
        batch.item_count += len(new)
        result.added += len(new)
        result.were_erased += [item.id for item in new if item.id in erased]
        result.unchanged += len(chunk) - len(new) - len(clashes)
        if len(unindexed) >= _MOST_UNINDEXED:
            _index(batch, unindexed)
    _index(batch, unindexed)
    if result.added:
        note_columns(batch.project, texts=texts, context=context, meta=meta)

        def finish(tx: Session, project: Project) -> None:
            tx.add(
                ItemImport(
                    project_pk=project.pk, id=batch.number, first=first, items=result.added, source=source
                )
            )

        batch.last_steps.append(finish)
    return result


def _erased_ids(tx: Session, project: Project) -> set[str]:
    erased = select(WithdrawnItem.number).filter_by(project_pk=project.pk, erased=True)
    ids = select(Item.id).filter_by(project_pk=project.pk)
    return {item_id for (item_id,) in rows_with(tx, ids, Item.number, tx.scalars(erased).all())}


def _new_among(
    batch: Batch, chunk: list[NewItem], unindexed: dict[str, int]
) -> tuple[list[NewItem], list[str]]:
    """The items of one chunk that are not stored yet, each once, and the ids that clash."""
    numbers = [unindexed[item.id] for item in chunk if item.id in unindexed]
    with batch.db.read() as tx:
        if batch.item_count > len(unindexed):
            numbers += known_numbers(
                tx, batch.project, [item.id for item in chunk], batch.item_count
            ).values()
        query = select(Item.id, Item.text, Item.context, Item.meta, Item.texts).filter_by(
            project_pk=batch.project.pk
        )
        known = {row.id: NewItem(*row) for row in rows_with(tx, query, Item.number, numbers)}
    stored = len(known)
    clashes = [
        item.id
        for item in chunk
        if known.setdefault(item.id, item) is not item and not item.repeats(known[item.id])
    ]
    return list(known.values())[stored:], clashes


def _index(batch: Batch, unindexed: dict[str, int]) -> None:
    """In the order of a file, each chunk of random ids would rewrite pages all over the table."""
    for ids in chunked(sorted(unindexed), CHUNK_ROWS):
        rows = [(batch.project.pk, item_id, unindexed.pop(item_id)) for item_id in ids]
        with batch.write() as tx:
            if batch.project.withdrawn_count:
                # A withdrawn item gives up its id.
                tx.execute(delete(ItemId).filter_by(project_pk=batch.project.pk).where(ItemId.id.in_(ids)))
            insert_rows(tx, ItemId, ("project_pk", "id", "number"), rows)


def known_numbers(tx: Session, project: Project, ids: Collection[str], item_count: int) -> dict[str, int]:
    """The number of each id that is among the first `item_count` items, and not withdrawn."""
    query = select(ItemId.id, ItemId.number).where(
        ItemId.project_pk == project.pk, not_withdrawn(project, ItemId.number)
    )
    return {
        item_id: number for item_id, number in rows_with(tx, query, ItemId.id, ids) if number < item_count
    }


def numbers_of(tx: Session, project: Project, ids: Collection[str], item_count: int) -> dict[str, int]:
    """Each id's number. An unknown id is an error."""
    numbers = known_numbers(tx, project, ids, item_count)
    if unknown := [item_id for item_id in dict.fromkeys(ids) if item_id not in numbers]:
        withdrawn = " Leave out any that were withdrawn." if project.withdrawn_count else ""
        raise Invalid(
            f"The project has no item {quoted(unknown)}. Import the items first, or correct the ids."
            f"{withdrawn} Nothing was stored.",
            field="item",
        )
    return numbers


def items_by_number(tx: Session, project: Project, numbers: Iterable[int]) -> dict[int, Item]:
    query = select(Item).filter_by(project_pk=project.pk)
    return {
        item.number: item
        for chunk in chunked(numbers, CHUNK_ROWS)
        for item in tx.scalars(query.where(Item.number.in_(chunk)))
    }


def list_items(
    tx: Session,
    project: Project,
    limit: int,
    cursor: str | None,
    *,
    with_meta: bool,
    only: Iterable[ColumnElement[bool]] = (),
) -> ItemPage:
    """A page of long texts has fewer items than `limit`."""
    wanted = select(Item.number).where(items_of(project), Item.number > cursor_key(cursor, FIRST), *only)
    numbers = tx.connection().scalars(wanted.order_by(Item.number).limit(limit + 1)).all()
    query = select(Item.number, Item.id, Item.text, Item.texts, Item.context, Item.meta, ITEM_BYTES)
    query = query.where(Item.project_pk == project.pk)
    parts = (rows_with(tx, query, Item.number, few) for few in chunked(numbers, ROWS_HELD))
    items: list[ItemOut] = []
    last = characters = 0
    for number, item_id, text, texts, context, meta, size in flatten(map(sorted, parts)):
        if len(items) == limit or characters > _PAGE_CHARACTERS:
            return ItemPage(items=items, next_cursor=str(last))
        columns = (context, meta) if with_meta else (visible_context(project, context, meta), None)
        items.append(ItemOut(id=item_id, text=text, texts=texts, context=columns[0], meta=columns[1]))
        last, characters = number, characters + size
    return ItemPage(items=items, next_cursor=None)


def list_imports(tx: Session, project: Project) -> list[ImportOut]:
    own = (
        WithdrawnItem.project_pk == project.pk,
        WithdrawnItem.batch <= project.batches_done,
        WithdrawnItem.number.between(ItemImport.first, ItemImport.first + ItemImport.items - 1),
    )
    withdrawn = select(func.count()).where(*own)
    query = select(
        *ItemImport.__table__.c,
        withdrawn.scalar_subquery().label("withdrawn"),
        withdrawn.where(WithdrawnItem.erased).scalar_subquery().label("erased"),
    )
    rows = tx.execute(query.where(ItemImport.project_pk == project.pk).order_by(ItemImport.id))
    return [ImportOut.model_validate(row._asdict()) for row in rows]


def get_import(tx: Session, project: Project, import_id: int) -> ItemImport:
    if found := tx.get(ItemImport, (project.pk, import_id)):
        return found
    raise NotFound(f"The project has no import {import_id}. Take the number from its list of imports.")
