"""Reading a project a chunk at a time, so that an export's memory does not grow with it."""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from operator import itemgetter
from typing import Any
from uuid import uuid4

from sqlalchemy import Select
from sqlalchemy.orm import Session

from app.db.bulk import CHUNK_ROWS
from app.models import Project

CACHED_VALUES = 4_096
"""Labels and answers repeat a few values many times, so each is worked out once and remembered."""

Chunk = list[tuple[Any, ...]]


@dataclass(frozen=True)
class Snapshot:
    tx: Session
    project: Project
    _cursors: ExitStack

    def chunks(self, query: Select[*tuple[Any, ...]], count: int) -> Iterator[Chunk]:
        """The rows for each of `ranges(count)`, from a query that is ordered by its first column.

        Values are as stored: bytes for a Utf8 column, and text for a Json one. One cursor serves every
        range, because PostgreSQL would scan a joined table whole for each query.
        """
        cursor = self._open(query)
        held: Chunk = []
        for numbers in ranges(count):
            while (not held or held[-1][0] < numbers.stop) and (more := cursor.fetchmany(CHUNK_ROWS)):
                held += more
            end = bisect_left(held, numbers.stop, key=itemgetter(0))
            chunk, held = held[:end], held[end:]
            yield chunk
        cursor.close()

    def _open(self, query: Select[*tuple[Any, ...]]) -> Any:
        """The driver's own cursor. SQLAlchemy's rows would add half to the time that reading takes."""
        connection = self.tx.connection()
        compiled = query.compile(connection)
        driver: Any = connection.connection
        if connection.dialect.name == "sqlite":
            cursor, values = driver.cursor(), [compiled.params[name] for name in compiled.positiontup or ()]
            return self._cursors.enter_context(closing(cursor)).execute(compiled.string, values)
        # Only a cursor that has a name leaves its rows in PostgreSQL until they are fetched.
        cursor = driver.cursor(f"export_{uuid4().hex}", binary=True)
        return self._cursors.enter_context(cursor).execute(compiled.string, compiled.params)


@contextmanager
def snapshot_of(tx: Session, project: Project) -> Iterator[Snapshot]:
    """A cursor that an export left half read would otherwise outlive its transaction."""
    if tx.connection().dialect.name == "postgresql":
        # The planner assumes that only a tenth of a cursor's rows will be read, and joins them one by one.
        tx.connection().exec_driver_sql("SET LOCAL cursor_tuple_fraction = 1")
    with ExitStack() as cursors:
        yield Snapshot(tx, project, cursors)


def ranges(count: int) -> list[range]:
    return [range(start, min(start + CHUNK_ROWS, count)) for start in range(0, count, CHUNK_ROWS)]
