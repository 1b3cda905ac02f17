"""Paging by key: a cursor is the key of the last row already seen."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from sqlalchemy import Row, Select, bindparam, literal_column
from sqlalchemy.orm import InstrumentedAttribute, Session

from blindpair.errors import Invalid

T = TypeVar("T")

FIRST = -1
LAST = 2**63 - 1


def cursor_key(cursor: str | None, start: int) -> int:
    if not cursor:
        return start
    if not re.fullmatch(r"[0-9]{1,18}", cursor):
        raise Invalid("This is not a cursor. Pass the next_cursor of the page before.", field="cursor")
    return int(cursor)


def page(rows: Sequence[T], limit: int, key: Callable[[T], int | str]) -> tuple[Sequence[T], str | None]:
    """Cut `limit + 1` fetched rows to one page, with a cursor only if more follow."""
    return rows[:limit], str(key(rows[limit - 1])) if len(rows) > limit else None


def in_parts(
    tx: Session,
    query: Select[*tuple[Any, ...]],
    key: InstrumentedAttribute[int],
    rows: int,
    *,
    backwards: bool = False,
) -> Iterator[Sequence[Row[*tuple[Any, ...]]]]:
    """All of a query's rows in the order of `key`, which is its first column, and only so many at a time.

    PostgreSQL would plan a cursor for its own keys, and take a new project or run for one row.
    """
    query = query.order_by(key.desc() if backwards else key).limit(literal_column(str(rows)))
    rest = query.where(key < bindparam("last") if backwards else key > bindparam("last"))
    found = tx.connection().execute(query).all()
    while found:
        yield found
        found = tx.connection().execute(rest, {"last": found[-1][0]}).all() if len(found) == rows else []
