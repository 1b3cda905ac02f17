"""Reading a column's values for many items: for subsets, groups, clusters and predictors."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from more_itertools import chunked, flatten
from pydantic_core import from_json
from sqlalchemy import ColumnElement, Row, Select, Text, func, select, true, type_coerce
from sqlalchemy.orm import Session

from app.db.bulk import rows_with
from app.db.pages import in_parts
from app.db.types import to_json
from app.models.projects import Item, Project
from app.projects.service import check_columns
from blindpair.schemas.projects import Question

ROWS_HELD = 50
"""How many items are fetched at a time, since each may be very long."""
_COLUMN_ROWS = 500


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
    stored = select(Item.number, type_coerce(Item.context, Text), type_coerce(Item.meta, Text))
    for chunk in _chunks(tx, project, stored, numbers):
        items = merged(*list(zip(*chunk, strict=True))[1:])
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
    asked = {question.id: [True] * count for question in questions}
    if named := [question for question in questions if question.text is not None]:
        query = select(Item.number, *(has_text(question.text) for question in named))
        for place, row in enumerate(flatten(_chunks(tx, project, query, numbers))):
            for question, present in zip(named, row[1:], strict=True):
                asked[question.id][place] = bool(present)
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


def _chunks(
    tx: Session, project: Project, query: Select[*tuple[Any, ...]], numbers: Sequence[int] | None
) -> Iterator[Sequence[Row[*tuple[Any, ...]]]]:
    query = query.where(Item.project_pk == project.pk)
    if numbers is None:
        yield from in_parts(tx, query.where(Item.number < project.item_count), Item.number, _COLUMN_ROWS)
        return
    for chunk in chunked(map(int, numbers), _COLUMN_ROWS):
        found = {row[0]: row for row in rows_with(tx, query, Item.number, chunk)}
        yield [found[number] for number in chunk]
