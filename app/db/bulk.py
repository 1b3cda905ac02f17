"""Inserting many rows at the driver's own speed."""

from collections.abc import Iterable, Sequence
from typing import Any

from more_itertools import chunked
from sqlalchemy.orm import DeclarativeBase, Session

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
