"""PostgreSQL: plans that stay good as tables grow, and advisory locks."""

import sys
import time
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import URL, Connection, NullPool, create_engine, event, func, select, text
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.exc import InvalidatePoolError
from sqlalchemy.orm import Session
from sqlalchemy.pool import ConnectionPoolEntry

from app.db.database import Database

_SETTINGS = (
    # The statistics have never seen a new sample or run. A plan made for its key takes it for one row, and
    # may read all of it to check each foreign key.
    "plan_cache_mode = force_generic_plan",
    # A plan kept from when a table was small would go on scanning it whole.
    "enable_seqscan = off",
    # Taking a project to be small, a plan would fetch and sort all the rest of it for each page.
    "enable_bitmapscan = off",
    # One row's join would look cheapest as a merge, whenever its key lies past those in the statistics.
    "enable_mergejoin = off",
    # Taking a new sample for a few rows, a plan would hold them in memory and compare each with every other.
    "enable_material = off",
    # Where a scan cannot be avoided, its penalty would make the query seem worth compiling.
    "jit = off",
    # Such plans need only rough statistics, which are quicker to gather.
    "default_statistics_target = 10",
    # Otherwise an import's pages pile up in the kernel, and a coder's commit waits behind them all.
    "backend_flush_after = '256kB'",
)
_TRUSTED_SECONDS = 0.05
_ROWS_WORTH_ANALYSING = 1_000
_ROWS_KNOWN = text("SELECT reltuples FROM pg_class WHERE oid = CAST(:name AS regclass)")

ADDED = "added"
"""In a write's `info`, a Counter of the rows that it has added in bulk, by table."""


class Postgres(Database):
    def __init__(self, url: URL, connections: int, for_coders: bool) -> None:
        connect_args: dict[str, Any] = {"connect_timeout": 5, "client_encoding": "utf8"}
        if not for_coders:
            # A join that was planned while its tables were small may take quadratic time once they are not.
            # So only a statement that is sent for many rows at once is kept, which None would also forbid.
            connect_args["prepare_threshold"] = sys.maxsize
        super().__init__(url, pool_size=connections, max_overflow=0, connect_args=connect_args)
        event.listen(self.engine, "connect", self._configure)
        event.listen(self.engine, "checkout", self._check_if_idle)
        self._unanalysed: Counter[str] = Counter()
        # A lock's holder also needs a pooled connection, so locks must not take from that pool.
        self._unpooled = create_engine(
            url, poolclass=NullPool, isolation_level="AUTOCOMMIT", connect_args=connect_args
        )

    @staticmethod
    def _configure(connection: DBAPIConnection, _record: object) -> None:
        connection.cursor().execute("; ".join(f"SET {setting}" for setting in _SETTINGS))
        connection.commit()

    def _check_if_idle(
        self, connection: DBAPIConnection, record: ConnectionPoolEntry, _proxy: object
    ) -> None:
        """`pool_pre_ping` would add two round trips to every request, even on a connection just used."""
        last_used, record.info["used"] = record.info.get("used"), time.monotonic()
        if last_used and record.info["used"] - last_used > _TRUSTED_SECONDS:
            try:
                self.engine.dialect.do_ping(connection)
            except self.engine.dialect.loaded_dbapi.OperationalError as error:
                raise InvalidatePoolError from error

    def lookup(self) -> Connection:
        return self.engine.connect().execution_options(isolation_level="AUTOCOMMIT")

    @contextmanager
    def read(self) -> Iterator[Session]:
        with self._session() as tx:
            tx.connection(execution_options={"isolation_level": "REPEATABLE READ"})
            yield tx
            # A rollback would make psycopg forget its prepared statements.
            tx.commit()

    @contextmanager
    def write(self) -> Iterator[Session]:
        with self._session() as tx:
            yield tx
            tx.commit()
        for table, rows in tx.info.get(ADDED, {}).items():
            self._note_growth(table, rows)

    @contextmanager
    def write_plainly(self) -> Iterator[Connection]:
        with self.engine.begin() as connection:
            yield connection

    def _note_growth(self, table: str, rows: int) -> None:
        """Autovacuum may be a minute behind, and in a table that it last saw empty all indexes look alike."""
        self._unanalysed[table] += rows
        if (added := self._unanalysed[table]) >= _ROWS_WORTH_ANALYSING:
            with self.lookup() as connection:
                if added >= connection.scalar(_ROWS_KNOWN, {"name": table}):
                    self._unanalysed[table] = 0
                    connection.exec_driver_sql(f"ANALYZE {table}")

    def erase_deleted(self) -> None:
        with self._unpooled.connect() as connection:
            connection.exec_driver_sql("VACUUM items, item_ids, amendments, labels, answers")

    @contextmanager
    def _process_lock(self, name: str) -> Iterator[None]:
        with self._unpooled.connect() as connection:
            connection.execute(select(func.pg_advisory_lock(zlib.crc32(name.encode()))))
            yield
