"""Inserting many rows at the driver's own speed."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy.orm import DeclarativeBase, Session

T = TypeVar("T")

CHUNK_ROWS = 2_000


def chunks(rows: Iterable[T], size: int = CHUNK_ROWS) -> Iterator[list[T]]:
    remaining = iter(rows)
    while chunk := list(islice(remaining, size)):
        yield chunk


def insert_rows(
    tx: Session, model: type[DeclarativeBase], columns: Sequence[str], rows: Iterable[tuple[Any, ...]]
) -> None:
    """Rows hold stored forms: bytes for a Utf8 column, JSON text for a Json one, and no times."""
    connection = tx.connection()
    target = f"{model.__tablename__} ({', '.join(columns)})"
    for chunk in chunks(rows):
        if connection.dialect.name == "sqlite":
            connection.exec_driver_sql(
                f"INSERT INTO {target} VALUES ({', '.join('?' * len(columns))})", chunk
            )
            continue
        cursor: Any = connection.connection.cursor()
        with cursor, cursor.copy(f"COPY {target} FROM STDIN") as copy:
            for row in chunk:
                copy.write_row(row)
