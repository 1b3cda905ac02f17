"""Each caller's requests: how many run at once, and how far they have got."""

import time
from asyncio import Semaphore
from weakref import WeakValueDictionary

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from app import progress
from app.api.routing import Call, for_leads_and_submitters, token_in
from blindpair.schemas.server import Job, Work

readers = for_leads_and_submitters("/api", "health")
routers = [readers]

_AT_ONCE = 4
"""Of one token's requests in one project. More would end no sooner, and would crowd out everyone else's."""
_turns: WeakValueDictionary[tuple[str, ...], Semaphore] = WeakValueDictionary()


async def serve_in_turn(app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    token, path = token_in(Headers(scope=scope)), scope["path"]
    project = path.split("/")[3:4] if path.startswith("/api/projects/") else []
    with progress.under_way(progress.Job(token, scope["method"], path)):
        async with _turns.setdefault((token, *project), Semaphore(_AT_ONCE)):
            await app(scope, receive, send)


@readers.get("/work", summary="See how far one's own requests have got")
async def list_work(call: Call) -> Work:
    """With several workers, only those in the worker that answers are listed."""
    moment = time.monotonic()
    jobs = progress.jobs_of(token_in(call.request.headers))
    return Work(jobs=[Job(**vars(job), seconds=round(moment - job.started, 1)) for job in jobs])
