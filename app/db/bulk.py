"""Inserting and looking up many rows at the driver's own speed."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from more_itertools import chunked
from sqlalchemy import JSON, Row, Select, cast, func, literal, select, true
from sqlalchemy.orm import DeclarativeBase, InstrumentedAttribute, Session

from app.db.types import to_json

CHUNK_ROWS = 2_000


def insert_rows(
    tx: Session, model: type[DeclarativeBase], columns: Sequence[str], rows: Iterable[tuple[Any, ...]]
) -> None:
    """Rows hold stored forms: bytes for a Utf8 column, JSON text for a Json one, and no times."""
    connection = tx.connection()
    target = f"{model.__tablename__} ({', '.join(columns)})"
    for chunk in chunked(rows, CHUNK_ROWS):
        if connection.dialect.name == "sqlite":
            connection.exec_driver_sql(
                f"INSERT INTO {target} VALUES ({', '.join('?' * len(columns))})", chunk
            )
            continue
        cursor: Any = connection.connection.cursor()
        with cursor, cursor.copy(f"COPY {target} FROM STDIN") as copy:
            for row in chunk:
                copy.write_row(row)


def rows_with(
    tx: Session,
    query: Select[*tuple[Any, ...]],
    column: InstrumentedAttribute[Any],
    keys: Collection[int | str],
) -> Sequence[Row[*tuple[Any, ...]]]:
    """The query's rows whose `column` is one of the keys. They travel as one parameter, unlike with IN."""
    if not keys:
        return []
    connection, listed = tx.connection(), literal(to_json(list(dict.fromkeys(keys))))
    if connection.dialect.name == "sqlite":
        wanted = func.json_each(listed).table_valued("value")
        return connection.execute(query.where(column.in_(select(wanted.c.value)))).all()
    wanted = func.json_array_elements_text(cast(listed, JSON)).table_valued("value")
    # OFFSET forces one probe for each key. The planner takes a new run for one row, and would scan it all.
    found = query.where(column == cast(wanted.c.value, column.type)).correlate(wanted).offset(0).lateral()
    return connection.execute(select(found).select_from(wanted.join(found, true()))).all()
