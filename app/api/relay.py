"""Running each request of an ASGI application in a process that it has to itself.

Python runs one thread at a time. Sharing an interpreter, a large import or a slow figure would hold up other
requests, and on SQLite every coder too, whenever it halted the thread that had the turn to write.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import Any, BinaryIO, NamedTuple, cast
from weakref import WeakValueDictionary

import psutil
from more_itertools import sliced
from starlette.datastructures import UploadFile
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app import progress
from app.api.problems import log, problem
from app.api.workers import Channel, Serve, Workers

_PART_BYTES = 2**20
_BYTES_IN_MEMORY = 2 * _PART_BYTES
_STALLED_SECONDS = 60.0
"""An upload that brings nothing for this long is given up, since it keeps a worker."""
_MOST_GROWTH = 80 * 2**20
"""A process seldom gives freed memory back, so one that has grown by this much is replaced."""
_REPORT_SECONDS = 0.2
_SCOPE = ("type", "http_version", "method", "scheme", "path", "raw_path", "query_string", "headers", "server")
_RECEIVE: Message = {"type": "receive"}
_RECOVER: Message = {"type": "recover"}
_SPENT: Message = {"type": "spent"}


class Loaded(NamedTuple):
    app: ASGIApp
    recover: Callable[[], None]
    """Finishes whatever a process that stopped had left undone."""


class Relay:
    """Stands for the application that `load` makes. `idle_seconds` is as for `Workers`."""

    def __init__(self, load: Callable[[], Loaded], idle_seconds: float) -> None:
        self._workers = Workers(partial(_load, load), idle_seconds)
        self._readers: WeakValueDictionary[tuple[str, bytes], asyncio.Lock] = WeakValueDictionary()
        self._recovering: set[asyncio.Task[None]] = set()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        self._workers.add()
        self._recover()
        yield
        self._workers.stop()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """The whole reply is taken first, so that a slow reader keeps no worker."""
        with SpooledTemporaryFile(_BYTES_IN_MEMORY) as file:
            body = UploadFile(cast(BinaryIO, file), size=0)
            try:
                start = await self._ask(scope, receive, body)
            except (EOFError, OSError):
                self._recover()
                lost = "The server's worker stopped, perhaps out of memory or disk. Send this request again."
                await problem(503, lost)(scope, receive, send)
                return
            await send(start)
            await body.seek(0)
            while part := await body.read(_PART_BYTES):
                await send({"type": "http.response.body", "body": part, "more_body": True})
            await send({"type": "http.response.body"})

    async def _ask(self, scope: Scope, receive: Receive, body: UploadFile) -> Message:
        """Returns the reply's start."""
        start: Message | None = None
        address = scope["path"], scope["query_string"]
        request = {name: scope[name] for name in _SCOPE} | {"arrived": time.monotonic()}
        # One after another, those who want the same reply reach the worker that has kept it.
        reads = scope["method"] == "GET"
        turn = self._readers.setdefault(address, asyncio.Lock()) if reads else nullcontext()
        async with turn, self._workers.lend(address) as worker:
            worker.put(request)
            while message := await worker.get():
                if isinstance(message, bytes):
                    await body.write(message)
                elif message == _RECEIVE:
                    worker.put(await _unless_stalled(receive))
                elif message == _SPENT:
                    worker.spent = True
                elif message["type"] == "progress":
                    progress.report(*message["job"])
                else:
                    start = message
            if start is None:
                raise EOFError
        return start

    def _recover(self) -> None:
        """It can be cut short at any point, so nothing waits for it."""
        self._recovering.add(task := asyncio.create_task(self._workers.run_apart(_RECOVER)))
        task.add_done_callback(self._recovering.discard)


async def _unless_stalled(receive: Receive) -> Message:
    try:
        async with asyncio.timeout(_STALLED_SECONDS):
            return await receive()
    except TimeoutError:
        return {"type": "http.disconnect"}


def _load(load: Callable[[], Loaded]) -> Serve:
    return partial(_serve, load())


async def _serve(loaded: Loaded, channel: Channel) -> None:
    """It goes on listening during a request, so that it ends as soon as the server does."""
    inbox: asyncio.Queue[Any] = asyncio.Queue()

    async def listen() -> None:
        while True:
            inbox.put_nowait(await channel.get())

    async def answer() -> None:
        process, growth = psutil.Process(), 0
        while (scope := await inbox.get()) != _RECOVER:
            before = process.memory_info().rss
            # A reply with an ETag is kept here, and would be worked out again at every poll.
            if b"etag" not in await _answer(loaded.app, scope, channel, inbox):
                growth += process.memory_info().rss - before
            if growth > _MOST_GROWTH:
                channel.put(_SPENT)
            channel.put(None)
        await asyncio.to_thread(loaded.recover)

    done, _ = await asyncio.wait(
        map(asyncio.create_task, (listen(), answer())), return_when="FIRST_COMPLETED"
    )
    await done.pop()


async def _answer(app: ASGIApp, scope: Scope, channel: Channel, inbox: asyncio.Queue[Any]) -> list[bytes]:
    """Returns the names of the reply's headers."""
    start: Message = {}

    async def receive() -> Message:
        channel.put(_RECEIVE)
        message: Message = await inbox.get()
        return message

    async def send(message: Message) -> None:
        """The start goes last, so that a reply that breaks off cannot pass for a whole one."""
        if message["type"] == "http.response.start":
            start.update(message)
            return
        for part in sliced(message.get("body", b""), _PART_BYTES):
            channel.put(bytes(part))
            await channel.writer.drain()
        if not message.get("more_body"):
            channel.put(start)

    async def report() -> None:
        while True:
            await asyncio.sleep(_REPORT_SECONDS)
            channel.put({"type": "progress", "job": (job.step, job.done, job.total)})

    job, reporting = progress.Job(None, scope["method"], scope["path"]), asyncio.create_task(report())
    try:
        with progress.under_way(job):
            # From this version of ASGI on, a response does not listen for a disconnect while it sends.
            await app({**scope, "asgi": {"version": "3.0", "spec_version": "2.4"}}, receive, send)
    except Exception:
        log.exception("A fault in %s %r", scope["method"], scope["path"])
    reporting.cancel()
    return [name for name, _ in start.get("headers", ())]
