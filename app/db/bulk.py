"""Writing and looking up many rows at the driver's own speed."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from operator import itemgetter, length_hint
from typing import Any, TypeVar

from more_itertools import chunked, constrained_batches, flatten, sliced
from sqlalchemy import (
    JSON,
    ColumnElement,
    Delete,
    Row,
    Select,
    SQLColumnExpression,
    Table,
    UniqueConstraint,
    Update,
    cast,
    func,
    literal,
    select,
    true,
)
from sqlalchemy.orm import DeclarativeBase, InstrumentedAttribute, Session

from app import progress
from app.db.database import Database
from app.db.postgres import ADDED
from app.db.sqlite import Sqlite
from app.db.types import Json, Utf8, to_json
from blindpair import limits

T = TypeVar("T")

CHUNK_ROWS = 2_000
CHUNK_BYTES = 2 * limits.MEGABYTE
_INDEX_ENTRIES = 2_400
"""The most that one transaction adds to a table and its indexes together, or takes from them."""
_STATEMENT_ROWS = 50
_SEARCHED_ROWS = 20_000


def chunks(rows: Iterable[T], size: Callable[[T], int], most: int = CHUNK_ROWS) -> Iterator[tuple[T, ...]]:
    """Few enough rows for one short transaction, however long they are. `size` gives a row's bytes."""
    return constrained_batches(rows, CHUNK_BYTES, most, size, strict=False)


def insert_in_chunks(
    db: Database, into: type[DeclarativeBase], columns: Sequence[str], rows: Iterable[tuple[Any, ...]]
) -> None:
    """As `insert_rows`, in many short transactions, so that nobody waits."""
    most = _rows_in_a_write(into.metadata.tables[into.__tablename__])
    for chunk in chunks(rows, lambda row: sum(map(length_hint, row)), most):
        with db.write() as tx:
            insert_rows(tx, into, columns, chunk)


def change_in_chunks(
    db: Database,
    statement: Update | Delete,
    along: SQLColumnExpression[Any],
    *where: ColumnElement[bool],
    step: str,
) -> None:
    """Update or delete rows in many short transactions. They are searched for while nobody has to wait.

    An index must lead to them by the statement's own conditions and then by `along`. `where` picks the values
    of `along`, so it must hold for all the statement's rows that share one.
    """
    table, own = statement.table, true() if statement.whereclause is None else statement.whereclause
    size = sum(
        (func.coalesce(func.length(c), 0) for c in table.c if isinstance(c.type, Json | Utf8)), literal(0)
    )
    matching = select(along, size).where(own, *where).order_by(along).limit(_SEARCHED_ROWS)
    query, done = matching, 0
    while True:
        with db.lookup() as connection:
            found = connection.execute(query).all()
        for chunk in chunks(found, itemgetter(1), _rows_in_a_write(table)):
            progress.report(step, done)
            keys = [row[0] for row in chunk]
            if isinstance(db, Sqlite):
                # Given a range or any other way in, it would pass over other rows while it holds its lock.
                part = statement.where(along.in_(_listed(keys)))
            else:
                part = statement.where(*where, along.between(keys[0], keys[-1]))
            with db.write() as tx:
                done += tx.connection().execute(part).rowcount
        if len(found) < _SEARCHED_ROWS:
            return
        query = matching.where(along > found[-1][0])


def _rows_in_a_write(table: Any) -> int:
    unique = sum(isinstance(each, UniqueConstraint) for each in table.constraints)
    return min(_INDEX_ENTRIES // (1 + len(table.indexes) + unique), CHUNK_ROWS)


def _listed(keys: Iterable[int | str]) -> Select[Any]:
    return select(func.json_each(to_json(list(keys))).table_valued("value").c.value)


def insert_rows(
    tx: Session, into: type[DeclarativeBase] | Table, columns: Sequence[str], rows: Iterable[tuple[Any, ...]]
) -> None:
    """Rows hold stored forms: bytes for a Utf8 column, JSON text for a Json one, `time_text` for a time.

    Making the rows must run no query in this transaction.
    """
    connection = tx.connection()
    table = into.name if isinstance(into, Table) else into.__tablename__
    target = f"{table} ({', '.join(map(connection.dialect.identifier_preparer.quote, columns))})"
    if connection.dialect.name == "sqlite":
        # The driver keeps each statement with its last values, so there are only two lengths.
        listed, marks = list(rows), f"({','.join('?' * len(columns))})"
        cut = len(listed) - len(listed) % _STATEMENT_ROWS
        for each, part in ((_STATEMENT_ROWS, listed[:cut]), (1, listed[cut:])):
            if values := [tuple(flatten(group)) for group in chunked(part, each)]:
                connection.exec_driver_sql(f"INSERT INTO {target} VALUES {','.join([marks] * each)}", values)
        return
    cursor: Any = connection.connection.cursor()
    with cursor:
        with cursor.copy(f"COPY {target} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
        tx.info.setdefault(ADDED, Counter())[table] += cursor.rowcount


def by_column(tx: Session, query: Select[*tuple[Any, ...]]) -> list[list[Any]]:
    """Each column's cells in their stored forms, as for `insert_rows`, with no object made for a row."""
    cells: list[Any] = []
    width = len(query.selected_columns)
    with tx.connection().execute(query) as result:
        # Fetched all at once, the rows would take several times the cells' memory.
        while rows := result.cursor.fetchmany(CHUNK_ROWS):
            cells += flatten(rows)
    return [cells[column::width] for column in range(width)]


def by_bytes(
    tx: Session, query: Select[*tuple[Any, ...]], size: Any, keys: range
) -> Iterator[list[list[Any]]]:
    """As `by_column`, for these keys in the first column, in order, and in chunks of bounded bytes.

    `size` is an expression for a row's bytes.
    """
    key = query.selected_columns[0]
    part = query.where(key >= keys.start, key < keys.stop)
    total = tx.connection().scalar(part.with_only_columns(func.sum(size))) or 0
    pieces = min(int(total) // CHUNK_BYTES + 1, len(keys))
    if pieces > 1:
        for fewer in sliced(keys, -(-len(keys) // pieces)):
            yield from by_bytes(tx, query, size, fewer)
    elif (found := by_column(tx, part.order_by(key)))[0]:
        yield found


def rows_with(
    tx: Session,
    query: Select[*tuple[Any, ...]],
    column: InstrumentedAttribute[Any],
    keys: Collection[int | str],
) -> Sequence[Row[*tuple[Any, ...]]]:
    """The query's rows whose `column` is one of the keys. They travel as one parameter, unlike with IN."""
    if not keys:
        return []
    connection, keys = tx.connection(), list(dict.fromkeys(keys))
    if connection.dialect.name == "sqlite":
        return connection.execute(query.where(column.in_(_listed(keys)))).all()
    wanted = func.json_array_elements_text(cast(literal(to_json(keys)), JSON)).table_valued("value")
    # OFFSET forces one probe for each key. The planner takes a new run for one row, and would scan it all.
    found = query.where(column == cast(wanted.c.value, column.type)).correlate(wanted).offset(0).lateral()
    return connection.execute(select(found).select_from(wanted.join(found, true()))).all()
