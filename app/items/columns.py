"""Reading a column's values for many items: for subsets, groups, clusters and predictors."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from more_itertools import chunked, sliced
from pydantic_core import from_json
from sqlalchemy import ColumnElement, Text, func, literal, select, true, type_coerce
from sqlalchemy.orm import Session

from app.db.bulk import CHUNK_ROWS, by_bytes, chunks, rows_with
from app.db.types import to_json
from app.models.projects import Item, Project
from app.projects.service import check_columns
from blindpair.schemas.projects import Question

ROWS_HELD = 50
"""How many items are fetched at a time, since each may be very long."""


def read_columns(
    tx: Session,
    project: Project,
    names: Collection[str],
    numbers: Sequence[int] | None = None,
    *,
    field: str | None = None,
) -> dict[str, list[str | None]]:
    """For each column, shown or hidden, its cell as text for each of `numbers`. A blank is None.

    Without `numbers`, a list is indexed by item number, and so has places for withdrawn items.
    """
    check_columns(project, names, field)
    columns: dict[str, list[str | None]] = {name: [] for name in names}
    stored = [type_coerce(column, Text) for column in (Item.context, Item.meta)]
    for chunk in _chunks(tx, project, stored, func.length(Item.context) + func.length(Item.meta), numbers):
        items = merged(*chunk)
        for name, cells in columns.items():
            cells += [cell_text(item.get(name)) for item in items]
    return columns


def merged(*columns: Sequence[str]) -> list[dict[str, Any]]:
    """Each item's stored JSON objects as one, in which the first wins. A column is quickest parsed whole."""
    items: list[dict[str, Any]] = []
    for column in columns:
        parsed = from_json(f"[{','.join(column)}]")
        items = (
            [more | own if own else more for own, more in zip(items, parsed, strict=True)]
            if items
            else parsed
        )
    return items


def asked_of(
    tx: Session, project: Project, questions: Collection[Question], numbers: Sequence[int] | None = None
) -> dict[str, list[bool]]:
    """For each question, whether it is asked of each item. The lists are laid out as by `read_columns`."""
    count = project.item_count if numbers is None else len(numbers)
    asked = {question.id: [True] * count if question.text is None else [] for question in questions}
    if named := {question.id: has_text(question.text) for question in questions if question.text is not None}:
        for chunk in _chunks(tx, project, list(named.values()), literal(0), numbers):
            for question, present in zip(named, chunk, strict=True):
                asked[question] += map(bool, present)
    return asked


def has_text(name: str | None) -> ColumnElement[bool]:
    """The condition for the items of which a question about this text is asked."""
    if name is None:
        return true()
    # PostgreSQL's JSON functions refuse U+0000. A search is as sure, since a quote in a text is escaped.
    texts, key = type_coerce(Item.texts, Text), f'{to_json(name)}:"'
    return func.replace(func.replace(texts, "{" + key, ""), "," + key, "") != texts


def cell_text(cell: Any) -> str | None:
    """One spelling for a value, whether it came from a file or from JSON, where 2, 2.0 and "2" are alike."""
    if isinstance(cell, str):
        return cell.strip() or None
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return None if cell is None else to_json(cell)


def few_at_a_time(
    tx: Session, project: Project, numbers: Iterable[int], size: Any
) -> Iterator[Sequence[int]]:
    """The numbers, in order and in chunks of bounded bytes. `size` is an expression for an item's."""
    query = select(Item.number, size).where(Item.project_pk == project.pk)
    for many in chunked(map(int, numbers), CHUNK_ROWS):
        yield from chunks(many, dict(map(tuple, rows_with(tx, query, Item.number, many))).__getitem__)


def item_rows(tx: Session, project: Project, numbers: Sequence[int], *columns: Any) -> list[Sequence[Any]]:
    """These columns of each item, in the order of `numbers`."""
    query = select(Item.number, *columns).where(Item.project_pk == project.pk)
    found = {row[0]: row[1:] for row in rows_with(tx, query, Item.number, numbers)}
    return [found[number] for number in numbers]


def _chunks(
    tx: Session, project: Project, columns: Sequence[Any], size: Any, numbers: Sequence[int] | None
) -> Iterator[Sequence[Sequence[Any]]]:
    """Each column's cells, a bounded number of bytes at a time."""
    if numbers is None:
        query = select(Item.number, *columns).where(Item.project_pk == project.pk)
        for keys in sliced(range(project.item_count), CHUNK_ROWS):
            yield from (found[1:] for found in by_bytes(tx, query, size, keys))
    else:
        for few in few_at_a_time(tx, project, numbers, size):
            yield list(zip(*item_rows(tx, project, few, *columns), strict=True))
