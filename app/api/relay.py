"""Running each request of an ASGI application in a process that it has to itself.

Python runs one thread at a time. Sharing an interpreter, a large import or a slow figure would hold up other
requests, and on SQLite every coder too, whenever it halted the thread that had the turn to write.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app import progress
from app.api.problems import log, problem
from app.api.workers import Channel, Serve, Workers

_PART_BYTES = 2**20
_REPORT_SECONDS = 0.2
_SCOPE = ("type", "http_version", "method", "scheme", "path", "raw_path", "query_string", "headers", "server")
_RECEIVE: Message = {"type": "receive"}
_RECOVER: Message = {"type": "recover"}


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
        address, started = (scope["path"], scope["query_string"]), False
        request = {name: scope[name] for name in _SCOPE} | {"arrived": time.monotonic()}
        async with AsyncExitStack() as turn:
            if scope["method"] == "GET":
                # One after another, those who want the same reply reach the worker that has kept it.
                await turn.enter_async_context(self._readers.setdefault(address, asyncio.Lock()))
            try:
                async with self._workers.lend(address) as worker:
                    worker.put(request)
                    while message := await worker.get():
                        if message == _RECEIVE:
                            worker.put(await receive())
                        elif message["type"] == "progress":
                            progress.report(*message["job"])
                        elif not message.get("more_body"):
                            started = True
                            await send(message)
                        else:
                            # A slow reader must neither hold up the others nor fill our memory.
                            await turn.aclose()
                            await send(message)
                            worker.put(None)
            except EOFError:
                self._recover()
                if not started:
                    lost = "The server's worker stopped, perhaps for lack of memory. Send this request again."
                    await problem(503, lost)(scope, receive, send)

    def _recover(self) -> None:
        """It can be cut short at any point, so nothing waits for it."""
        self._recovering.add(task := asyncio.create_task(self._workers.run_apart(_RECOVER)))
        task.add_done_callback(self._recovering.discard)


def _load(load: Callable[[], Loaded]) -> Serve:
    return partial(_serve, load())


async def _serve(loaded: Loaded, channel: Channel) -> None:
    """It goes on listening during a request, so that it ends as soon as the server does."""
    inbox: asyncio.Queue[Any] = asyncio.Queue()

    async def listen() -> None:
        while True:
            inbox.put_nowait(await channel.get())

    async def answer() -> None:
        while (scope := await inbox.get()) != _RECOVER:
            await _answer(loaded.app, scope, channel, inbox)
        await asyncio.to_thread(loaded.recover)

    done, _ = await asyncio.wait(
        map(asyncio.create_task, (listen(), answer())), return_when="FIRST_COMPLETED"
    )
    await done.pop()


async def _answer(app: ASGIApp, scope: Scope, channel: Channel, inbox: asyncio.Queue[Any]) -> None:
    async def receive() -> Message:
        channel.put(_RECEIVE)
        message: Message = await inbox.get()
        return message

    async def send(message: Message) -> None:
        for part in _in_parts(message):
            channel.put(part)
            if part.get("more_body"):
                await inbox.get()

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
    channel.put(None)


def _in_parts(message: Message) -> Iterator[Message]:
    """Each process would otherwise hold several copies of a large reply."""
    body, start = message.get("body", b""), 0
    while len(body) - start > _PART_BYTES:
        yield {**message, "body": body[start : start + _PART_BYTES], "more_body": True}
        start += _PART_BYTES
    yield {**message, "body": body[start:]} if start else message
