"""Explicit transactions and named locks, on SQLite or PostgreSQL."""

import gc
import os
import sqlite3
import sys
import threading
import time
import zlib
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, NullPool, create_engine, event, func, make_url, select, text
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.exc import ArgumentError, DBAPIError, InvalidatePoolError
from sqlalchemy.orm import Session
from sqlalchemy.pool import ConnectionPoolEntry

from blindpair.errors import Invalid

if sys.platform != "win32":
    import fcntl

_LOG_BYTES = 4 * 2**20
_LOG_PAGES_IN_A_TURN = 500
_NEARLY_COPIED_SECONDS = 0.1
_SQLITE_PRAGMAS = (
    "journal_mode = WAL",
    "synchronous = FULL",
    # On macOS a plain fsync leaves the data in the drive's cache.
    "fullfsync = ON",
    "foreign_keys = ON",
    "secure_delete = ON",
    "cache_size = -16384",
    # A statement of many rows keeps the pages that it changes, which would otherwise go to a file.
    "temp_store = MEMORY",
    # Left to itself, whoever commits next would copy the log while every other writer waits.
    "wal_autocheckpoint = 0",
    f"journal_size_limit = {_LOG_BYTES}",
)
_POSTGRES_SETTINGS = (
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
_SQLITE_BUSY_SECONDS = 60
_ERASE_TRIES = 50
_TRUSTED_SECONDS = 0.05
_ROWS_WORTH_ANALYSING = 1_000
_ROWS_KNOWN = text("SELECT reltuples FROM pg_class WHERE oid = CAST(:name AS regclass)")

ADDED = "added"
"""In a write's `info`, a Counter of the rows that it has added in bulk, by table."""


class Database(ABC):
    """`read` gives one snapshot. `write` commits on leaving the block, before any response is sent."""

    has_one_writer = False
    lookups_never_wait = False
    """If so, a lookup by key costs less than handing it to a thread would."""

    def __init__(self, url: URL, **engine_options: Any) -> None:
        self.url = url
        # The connection used last has the warmest cache.
        self.engine = create_engine(url, hide_parameters=True, pool_use_lifo=True, **engine_options)
        self._locks: dict[str, threading.Lock] = {}

    @property
    def location(self) -> str:
        """Where the data lives, without any password."""
        return self.url.set(query={}).render_as_string(hide_password=True)

    def lookup(self) -> Connection:
        """A connection outside any transaction, for single statements that read."""
        return self.engine.connect()

    @abstractmethod
    def read(self) -> AbstractContextManager[Session]: ...

    @abstractmethod
    def write(self) -> AbstractContextManager[Session]: ...

    @contextmanager
    def write_plainly(self) -> Iterator[Connection]:
        """As `write`, for statements that need no session."""
        with self.write() as tx:
            yield tx.connection()

    def write_if_idle(self) -> AbstractContextManager[Connection | None]:
        """A plain write that has nobody to wait for, or None."""
        return nullcontext()

    @abstractmethod
    def erase_deleted(self) -> None:
        """Clear the space that deleted rows took up."""

    @contextmanager
    def exclusive(self, name: str) -> Iterator[None]:
        """Hold a lock across transactions and processes. A process that dies lets go of it."""
        with self._locks.setdefault(name, threading.Lock()), self._process_lock(name):
            yield

    @abstractmethod
    def _process_lock(self, name: str) -> AbstractContextManager[object]: ...

    def _session(self) -> Session:
        return Session(self.engine, expire_on_commit=False)


class Sqlite(Database):
    lookups_never_wait = has_one_writer = True

    def __init__(self, url: URL, file: Path, for_coders: bool) -> None:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.touch(mode=0o600)
        super().__init__(url, pool_size=8, max_overflow=-1, connect_args={"timeout": _SQLITE_BUSY_SECONDS})
        self.file, self._for_coders = file, for_coders
        self._log = Path(f"{file}-wal")
        self._copying, self._nearly_copied_until = threading.Lock(), 0.0
        event.listen(self.engine, "connect", self._configure)

    @staticmethod
    def _configure(connection: sqlite3.Connection, _record: object) -> None:
        # The driver's implicit BEGIN comes only at the first write, too late to guard the reads before it.
        connection.isolation_level = None
        for pragma in _SQLITE_PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    @property
    def location(self) -> str:
        return str(self.file)

    @contextmanager
    def read(self) -> Iterator[Session]:
        with self._session() as tx:
            tx.connection().exec_driver_sql("BEGIN")
            yield tx

    @contextmanager
    def write(self) -> Iterator[Session]:
        with self._turn_to_write(), self._session() as tx:
            tx.connection().exec_driver_sql("BEGIN IMMEDIATE")
            yield tx
            tx.commit()
        self._keep_log_short()

    @contextmanager
    def write_if_idle(self) -> Iterator[Connection | None]:
        with self.engine.connect() as connection, ExitStack() as turn:
            try:
                turn.enter_context(self._turn_to_write(wait=False))
                _begin_without_waiting(connection)
            except (BlockingIOError, Timeout, sqlite3.OperationalError):
                yield None
            else:
                with connection.begin():
                    yield connection
                self._keep_log_short()

    @contextmanager
    def _turn_to_write(self, wait: bool = True) -> Iterator[None]:
        """SQLite's own waiting polls with growing sleeps, in which a busy process can starve the others.

        Whoever is next holds one lock while waiting for the writer's, so nobody gets two turns running.
        Leads first queue among themselves, so a coder waits for one of them, however many are writing.
        """
        with ExitStack() as turn:
            if not self._for_coders:
                turn.enter_context(_file_lock(f"{self.file}-leads", wait))
            # In a large request, a collection can take 100 ms or more.
            gc.disable()
            turn.callback(gc.enable)
            with _file_lock(f"{self.file}-next", wait):
                turn.enter_context(_file_lock(f"{self.file}-writer", wait))
            if time.monotonic() < self._nearly_copied_until:
                # The log starts again only if a writer finds all of it copied.
                self._nearly_copied_until = 0
                with self._checkpointing() as connection:
                    connection.exec_driver_sql("PRAGMA wal_checkpoint")
            yield

    def _keep_log_short(self) -> None:
        with suppress(FileNotFoundError):
            is_due = self._log.stat().st_size > _LOG_BYTES and time.monotonic() >= self._nearly_copied_until
            if is_due and self._copying.acquire(blocking=False):
                threading.Thread(target=self._copy_log).start()

    def _copy_log(self) -> None:
        """This thread takes no turn, since the request's own work could halt it there."""
        try:
            with self._checkpointing() as connection:
                if _copy_most_of_log(connection):
                    self._nearly_copied_until = time.monotonic() + _NEARLY_COPIED_SECONDS
        finally:
            self._copying.release()

    @contextmanager
    def _checkpointing(self) -> Iterator[Connection]:
        """On a full disk the log stays as it is, and the next write says so."""
        with self.lookup() as connection, suppress(DBAPIError):
            yield connection

    def erase_deleted(self) -> None:
        # The log cannot be emptied while anyone reads from it, and writers must not wait for a slow reader.
        with closing(sqlite3.connect(self.file, timeout=0.02)) as connection:
            for _ in range(_ERASE_TRIES):
                connection.execute("PRAGMA wal_checkpoint")
                with self._turn_to_write():
                    busy, _, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
                if not busy:
                    return
                time.sleep(0.1)

    def _process_lock(self, name: str) -> AbstractContextManager[object]:
        return FileLock(self.file.with_name(f"{self.file.name}-locks") / name)


def _copy_most_of_log(connection: Connection) -> bool:
    """Copy it into the database while others go on writing. False if a reader still needs it."""
    before = 0
    while True:
        busy, pages, copied = connection.exec_driver_sql("PRAGMA wal_checkpoint").one()
        if busy or copied < pages:
            return False
        if copied - before <= _LOG_PAGES_IN_A_TURN:
            return True
        before = copied


def _begin_without_waiting(connection: Connection) -> None:
    """Another program, which knows nothing of our turns, may be writing."""
    driver = connection.connection.cursor()
    driver.execute("PRAGMA busy_timeout = 0")
    try:
        driver.execute("BEGIN IMMEDIATE")
    finally:
        driver.execute(f"PRAGMA busy_timeout = {_SQLITE_BUSY_SECONDS * 1000}")
        driver.close()


@contextmanager
def _file_lock(path: str, wait: bool) -> Iterator[None]:
    """filelock polls, and would add a tenth to a coder's cycle. Where it can, the kernel does the waiting."""
    if sys.platform == "win32":
        with FileLock(path, poll_interval=0.001, blocking=wait):
            yield
    else:
        file = os.open(path, os.O_WRONLY | os.O_CREAT, 0o666)
        try:
            fcntl.flock(file, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
            yield
        finally:
            os.close(file)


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
        connection.cursor().execute("; ".join(f"SET {setting}" for setting in _POSTGRES_SETTINGS))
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


def open_database(address: str, connections: int = 4, *, for_coders: bool = False) -> Database:
    """`connections` is the most that it takes of PostgreSQL's. Coders' queries are by key, and come first."""
    mend = (
        "An address is sqlite:///path/to/file.db or postgresql://user:password@host/name, "
        "and a server's is BLINDPAIR_DATABASE_URL."
    )
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        raise Invalid(f"The database URL cannot be read. {mend}") from None
    backend = url.get_backend_name()
    if backend == "sqlite" and url.database and url.database != ":memory:":
        file = Path(url.database).expanduser().resolve()
        try:
            return Sqlite(url.set(database=str(file)), file, for_coders)
        except OSError as error:
            raise Invalid(f"The database {file} cannot be opened: {error.strerror}. {mend}") from None
    if backend not in ("postgresql", "postgres"):
        raise Invalid(f"Blindpair keeps its data in a SQLite file or in PostgreSQL. {mend}")
    try:
        return Postgres(url.set(drivername="postgresql+psycopg"), connections, for_coders)
    except ImportError:
        raise Invalid(
            "PostgreSQL needs its driver. Install Blindpair again with the postgres extra: in the checkout, "
            "pipx install --force '.[postgres]', or the same with uv tool or pip."
        ) from None
