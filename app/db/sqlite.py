"""SQLite: taking turns to write, and keeping its log short."""

import gc
import os
import sqlite3
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import URL, Connection, event
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from app.db.database import Database

if sys.platform != "win32":
    import fcntl

_LOG_BYTES = 4 * 2**20
_LOG_PAGES_IN_A_TURN = 500
_NEARLY_COPIED_SECONDS = 0.1
_PRAGMAS = (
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
_BUSY_SECONDS = 60
_ERASE_TRIES = 50


class Sqlite(Database):
    lookups_never_wait = has_one_writer = True

    def __init__(self, url: URL, file: Path, for_coders: bool) -> None:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.touch(mode=0o600)
        super().__init__(url, pool_size=8, max_overflow=-1, connect_args={"timeout": _BUSY_SECONDS})
        self.file, self._for_coders = file, for_coders
        self._log = Path(f"{file}-wal")
        self._copying, self._nearly_copied_until = threading.Lock(), 0.0
        event.listen(self.engine, "connect", self._configure)

    @staticmethod
    def _configure(connection: sqlite3.Connection, _record: object) -> None:
        # The driver's implicit BEGIN comes only at the first write, too late to guard the reads before it.
        connection.isolation_level = None
        for pragma in _PRAGMAS:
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
                with suppress(DBAPIError), self.lookup() as connection:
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
            # On a full disk the log stays as it is, and the next write says so.
            with suppress(DBAPIError), self.lookup() as connection:
                if _copy_most_of_log(connection):
                    self._nearly_copied_until = time.monotonic() + _NEARLY_COPIED_SECONDS
        finally:
            self._copying.release()

    def erase_deleted(self) -> None:
        self._empty_log()

    def close(self) -> None:
        """Other processes may still be connected, and the file alone must then hold everything too."""
        with suppress(sqlite3.Error, OSError):
            self._empty_log()
        super().close()

    def _empty_log(self) -> None:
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
        driver.execute(f"PRAGMA busy_timeout = {_BUSY_SECONDS * 1000}")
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
