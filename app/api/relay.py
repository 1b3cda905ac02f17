"""Running an ASGI application in a second process.

Python runs one thread at a time, so a large import or a slow figure would hold up every other request in
its process. The relay passes ASGI's own messages over a socket pair, which nothing else can connect to.
"""

import asyncio
import multiprocessing
import os
import pickle
import signal
import socket
import struct
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, suppress
from itertools import count
from typing import Any

from starlette.applications import Starlette
from starlette.types import Message, Receive, Scope, Send

from app.api.problems import log, problem

_LENGTH = struct.Struct("!I")
_PART_BYTES = 2**20
_SCOPE = ("type", "http_version", "method", "scheme", "path", "raw_path", "query_string", "headers", "server")
_RECEIVE: Message = {"type": "receive"}
_LOST: Message = {"type": "lost"}


class _Channel:
    """One end of the socket pair. Each request's messages travel under its number."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.reader, self.writer = reader, writer
        self.inboxes: dict[int, asyncio.Queue[Any]] = {}
        self.used = True

    def put(self, number: int, message: Any) -> None:
        self.used = True
        if not self.writer.is_closing():
            data = pickle.dumps((number, message))
            self.writer.write(_LENGTH.pack(len(data)) + data)

    async def messages(self) -> AsyncIterator[tuple[int, Any]]:
        """Until the other process is gone."""
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                (length,) = _LENGTH.unpack(await self.reader.readexactly(_LENGTH.size))
                yield pickle.loads(await self.reader.readexactly(length))


class Relay:
    """Stands for the application that `factory` makes. If its process has ended, a request starts another.

    The process is let go after `idle_seconds` without a request, which gives all its memory back.
    """

    def __init__(self, factory: Callable[[], Starlette], idle_seconds: float) -> None:
        self._factory, self._idle_seconds = factory, idle_seconds
        self._numbers = count()
        self._starting = asyncio.Lock()
        self._running: tuple[_Channel, asyncio.Task[None]] | None = None

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        await self._channel()
        yield
        if self._running:
            channel, listening = self._running
            channel.writer.close()
            await listening

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        channel, number, started = await self._channel(), next(self._numbers), False
        inbox = channel.inboxes[number] = asyncio.Queue()
        channel.put(number, {name: scope[name] for name in _SCOPE})
        try:
            while (message := await inbox.get()) not in (None, _LOST):
                if message == _RECEIVE:
                    channel.put(number, await receive())
                    continue
                started = True
                await send(message)
                if message.get("more_body"):
                    # The next part waits for this, so a slow reader cannot fill our memory.
                    channel.put(number, None)
        finally:
            del channel.inboxes[number]
        if message and not started:
            lost = "The server's worker stopped, perhaps for lack of memory. Send this request again."
            await problem(503, lost)(scope, receive, send)

    async def _channel(self) -> _Channel:
        async with self._starting:
            if self._running and self._running[0].writer.is_closing():
                await asyncio.shield(self._running[1])
                self._running = None
            if self._running is None:
                ours, theirs = socket.socketpair()
                with theirs:
                    process = multiprocessing.get_context("spawn").Process(
                        target=_work, args=(self._factory, theirs), daemon=True
                    )
                    process.start()
                channel = _Channel(*await asyncio.open_connection(sock=ours))
                self._running = channel, asyncio.create_task(self._listen(channel, process.join))
            return self._running[0]

    async def _listen(self, channel: _Channel, wait_for_exit: Callable[[], None]) -> None:
        idle = asyncio.create_task(self._close_when_idle(channel))
        async for number, message in channel.messages():
            if inbox := channel.inboxes.get(number):
                inbox.put_nowait(message)
        idle.cancel()
        channel.writer.close()
        for inbox in channel.inboxes.values():
            inbox.put_nowait(_LOST)
        await asyncio.to_thread(wait_for_exit)

    async def _close_when_idle(self, channel: _Channel) -> None:
        while channel.inboxes or channel.used:
            channel.used = False
            await asyncio.sleep(self._idle_seconds)
        channel.writer.close()


def _work(factory: Callable[[], Starlette], connection: socket.socket) -> None:
    # Ctrl+C reaches both processes, and the first lets requests finish before it hangs up.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    asyncio.run(_serve(factory(), connection))


async def _serve(app: Starlette, connection: socket.socket) -> None:
    channel = _Channel(*await asyncio.open_connection(sock=connection))
    async with app.router.lifespan_context(app), asyncio.TaskGroup() as requests:
        async for number, message in channel.messages():
            if inbox := channel.inboxes.get(number):
                inbox.put_nowait(message)
            else:
                channel.inboxes[number] = asyncio.Queue()
                requests.create_task(_answer(app, channel, number, message))
        # Nobody is left to hear an answer, and work that is cut off leaves no trace.
        os._exit(0)


async def _answer(app: Starlette, channel: _Channel, number: int, scope: Scope) -> None:
    inbox = channel.inboxes[number]

    async def receive() -> Message:
        channel.put(number, _RECEIVE)
        message: Message = await inbox.get()
        return message

    async def send(message: Message) -> None:
        for part in _in_parts(message):
            channel.put(number, part)
            if part.get("more_body"):
                await inbox.get()

    try:
        # From this version of ASGI on, a response does not listen for a disconnect while it sends.
        await app({**scope, "asgi": {"version": "3.0", "spec_version": "2.4"}}, receive, send)
    except Exception:
        log.exception("A fault in %s %r", scope["method"], scope["path"])
    finally:
        del channel.inboxes[number]
        channel.put(number, None)


def _in_parts(message: Message) -> Iterator[Message]:
    """Each process would otherwise hold several copies of a large reply."""
    body, start = message.get("body", b""), 0
    while len(body) - start > _PART_BYTES:
        yield {**message, "body": body[start : start + _PART_BYTES], "more_body": True}
        start += _PART_BYTES
    yield {**message, "body": body[start:]} if start else message
