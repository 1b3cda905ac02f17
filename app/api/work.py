"""Each caller's requests: how many run at once, and how far they have got."""

import time
from asyncio import Semaphore
from collections.abc import Hashable
from contextlib import AsyncExitStack, nullcontext
from weakref import WeakValueDictionary

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app import progress
from app.api.routing import Call, for_leads_and_submitters, token_in
from blindpair.schemas.server import Job, Work

readers = for_leads_and_submitters("/api", "health")
routers = [readers]

_IN_A_PROJECT, _IN_ALL_PROJECTS = 4, 6
"""How many of one token's requests run at once. More would end no sooner, and would crowd out others'."""
_turns: WeakValueDictionary[Hashable, Semaphore] = WeakValueDictionary()


async def serve_in_turn(app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    """A turn ends when the reply begins, however slowly that is read."""
    token, path = token_in(Headers(scope=scope)), scope["path"]
    project = path.split("/")[3] if path.startswith("/api/projects/") else None
    here = _turns.setdefault((token, project), Semaphore(_IN_A_PROJECT))
    in_all = _turns.setdefault(token, Semaphore(_IN_ALL_PROJECTS)) if project else nullcontext()
    with progress.under_way(progress.Job(token, scope["method"], path)):
        async with AsyncExitStack() as turn:
            await turn.enter_async_context(here)
            await turn.enter_async_context(in_all)

            async def end_turn_and_send(message: Message) -> None:
                await turn.aclose()
                await send(message)

            await app(scope, receive, end_turn_and_send)


@readers.get("/work", summary="See how far one's own requests have got")
async def list_work(call: Call) -> Work:
    """With several workers, only those in the worker that answers are listed."""
    moment = time.monotonic()
    jobs = progress.jobs_of(token_in(call.request.headers))
    return Work(jobs=[Job(**vars(job), seconds=round(moment - job.started, 1)) for job in jobs])
