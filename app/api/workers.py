"""Worker processes, each lent to one request at a time.

Loading the application takes over a second, so one process loads it and then only makes copies of itself.
Messages pass over socket pairs, which nothing else can connect to.
"""

import asyncio
import multiprocessing
import os
import pickle
import signal
import socket
import struct
import sys
import traceback
from collections import deque
from collections.abc import AsyncIterator, Callable, Coroutine, Hashable
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import dataclass, field
from typing import Any, NoReturn

_LENGTH = struct.Struct("!I")
_MOST_WORKERS = 16
_CAN_COPY = sys.platform not in ("win32", "darwin")
"""On macOS a copy can crash in the system's libraries, which NumPy uses. There each worker loads anew."""
_PATIENCE_SECONDS = 0.03 if _CAN_COPY else 0.5
"""Most requests end sooner than a new worker would be ready."""
_SPARE_SECONDS = 5.0 if _CAN_COPY else 60.0
"""Longer than the console leaves between polls."""


@dataclass(eq=False)
class Channel:
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter

    def put(self, message: Any) -> None:
        if not self.writer.is_closing():
            data = pickle.dumps(message)
            self.writer.write(_LENGTH.pack(len(data)) + data)

    async def get(self) -> Any:
        """Raises EOFError once the other process is gone."""
        try:
            (length,) = _LENGTH.unpack(await self.reader.readexactly(_LENGTH.size))
            return pickle.loads(await self.reader.readexactly(length))
        except ConnectionError:
            raise EOFError from None


Serve = Callable[[Channel], Coroutine[Any, Any, None]]


@dataclass(eq=False)
class Worker(Channel):
    topics: deque[Hashable] = field(default_factory=lambda: deque(maxlen=64))
    leaving: asyncio.TimerHandle | None = None
    spent: bool = False
    """Its borrower sets this to have it replaced."""


class Workers:
    """`load` is called in another process, and gives what each worker runs until its channel closes.

    Spare workers soon end. The last ends after `idle_seconds`, and all the memory is then given back.
    """

    def __init__(self, load: Callable[[], Serve], idle_seconds: float) -> None:
        self._template, self._idle_seconds = _Template(load), idle_seconds
        self._count = self._waiting = 0
        self._idle: list[Worker] = []
        self._freed = asyncio.Event()
        self._adding: set[asyncio.Task[None]] = set()

    @asynccontextmanager
    async def lend(self, topic: Hashable) -> AsyncIterator[Worker]:
        """A worker that has had this topic is preferred. One that is not given back cleanly is ended."""
        worker = await self._take(topic)
        if topic not in worker.topics:
            worker.topics.append(topic)
        try:
            yield worker
        except BaseException:
            self._end(worker)
            raise
        if worker.spent:
            await asyncio.shield(self._replace(worker))
        else:
            self._free(worker)

    def add(self) -> asyncio.Task[None]:
        self._adding.add(task := asyncio.create_task(self._add(self._template.copy())))
        task.add_done_callback(self._adding.discard)
        return task

    async def run_apart(self, message: Any) -> None:
        """Send it to a worker that takes no requests, and wait until that one ends."""
        worker = Channel(*await asyncio.open_connection(sock=self._template.copy()))
        with closing(worker.writer), suppress(ConnectionError):
            worker.put(message)
            await worker.reader.read()

    def stop(self) -> None:
        for worker in list(self._idle):
            self._end(worker)
        self._template.stop()

    async def _add(self, connection: socket.socket) -> None:
        worker = Worker(*await asyncio.open_connection(sock=connection))
        # If it fails to start, the request that takes it must hear so, and not wait for ever.
        with suppress(EOFError):
            await worker.get()
        self._count += 1
        self._free(worker)

    async def _replace(self, worker: Worker) -> None:
        """Its memory is given back first, and the next request finds another ready."""
        with suppress(OSError):
            worker.writer.write_eof()
            await worker.reader.read()
        self._end(worker)
        if not self._count and not self._adding:
            await self.add()

    async def _take(self, topic: Hashable) -> Worker:
        for dead in [each for each in self._idle if each.reader.at_eof()]:
            self._end(dead)
        while not self._idle:
            self._freed.clear()
            self._waiting += 1
            try:
                await asyncio.wait_for(self._freed.wait(), _PATIENCE_SECONDS)
            except TimeoutError:
                if len(self._idle) + len(self._adding) < min(self._waiting, _MOST_WORKERS - self._count):
                    self.add()
            finally:
                self._waiting -= 1
        worker = max(reversed(self._idle), key=lambda each: topic in each.topics)
        self._idle.remove(worker)
        return worker

    def _free(self, worker: Worker) -> None:
        self._idle.append(worker)
        self._freed.set()
        self._end_after(worker, min(_SPARE_SECONDS, self._idle_seconds))

    def _end_after(self, worker: Worker, seconds: float) -> None:
        def end_if_idle() -> None:
            if worker not in self._idle:
                return
            if self._count > 1:
                self._end(worker)
            elif seconds < self._idle_seconds:
                self._end_after(worker, self._idle_seconds)
            else:
                self.stop()

        if worker.leaving:
            worker.leaving.cancel()
        worker.leaving = asyncio.get_running_loop().call_later(seconds, end_if_idle)

    def _end(self, worker: Worker) -> None:
        if worker in self._idle:
            self._idle.remove(worker)
        worker.writer.close()
        self._count -= 1


class _Template:
    """The process that is copied. If it has ended, the next copy starts another."""

    def __init__(self, load: Callable[[], Serve]) -> None:
        self._load = load
        self._orders: socket.socket | None = None

    def copy(self) -> socket.socket:
        ours, theirs = socket.socketpair()
        with theirs:
            if not _CAN_COPY:
                _spawn(_load_and_work, self._load, theirs)
                return ours
            if self._orders:
                with suppress(ConnectionError):
                    socket.send_fds(self._orders, [b"."], [theirs.fileno()])
                    return ours
            self.stop()
            self._orders, orders = socket.socketpair()
            with orders:
                socket.send_fds(self._orders, [b"."], [theirs.fileno()])
                _spawn(_load_and_copy, self._load, orders)
            return ours

    def stop(self) -> None:
        if self._orders:
            self._orders.close()
            self._orders = None


def _spawn(target: Callable[..., None], *arguments: Any) -> None:
    multiprocessing.get_context("spawn").Process(target=target, args=arguments, daemon=True).start()


def _load_and_copy(load: Callable[[], Serve], orders: socket.socket) -> None:
    # Ctrl+C reaches every process, and the first lets requests finish before it hangs up.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    serve = load()
    while given := socket.recv_fds(orders, 1, 1)[1]:
        with socket.socket(fileno=given[0]) as connection:
            if not os.fork():
                orders.close()
                _work(serve, connection)


def _load_and_work(load: Callable[[], Serve], connection: socket.socket) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _work(load(), connection)


def _work(serve: Serve, connection: socket.socket) -> NoReturn:
    async def until_hung_up() -> NoReturn:
        try:
            channel = Channel(*await asyncio.open_connection(sock=connection))
            channel.put("ready")
            await serve(channel)
        except EOFError:
            pass
        except BaseException:
            traceback.print_exc()
        # Nobody is left to hear an answer, and work that is cut off leaves no trace.
        os._exit(0)

    asyncio.run(until_hung_up())
