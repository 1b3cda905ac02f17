"""Explicit transactions and named locks, on SQLite or PostgreSQL."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from sqlalchemy import URL, Connection, create_engine
from sqlalchemy.orm import Session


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

    def close(self) -> None:
        self.engine.dispose()

    @contextmanager
    def exclusive(self, name: str) -> Iterator[None]:
        """Hold a lock across transactions and processes. A process that dies lets go of it."""
        with self._locks.setdefault(name, threading.Lock()), self._process_lock(name):
            yield

    @abstractmethod
    def _process_lock(self, name: str) -> AbstractContextManager[object]: ...

    def _session(self) -> Session:
        return Session(self.engine, expire_on_commit=False)
