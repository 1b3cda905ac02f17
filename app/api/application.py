"""An application made of some features' routes."""

from asyncio import Lock
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from functools import partial

from anyio.to_thread import current_default_thread_limiter
from fastapi import APIRouter, FastAPI

from app.api.headers import SecurityHeaders
from app.api.openapi import describe
from app.api.problems import handle_errors
from app.db.address import open_database
from app.db.migrate import migrate
from app.settings import Settings
from blindpair import __version__


def build_app(
    settings: Settings,
    routers: Iterable[APIRouter],
    *,
    connections: int,
    for_coders: bool = False,
    beside: Callable[[], AbstractAsyncContextManager[None]] = nullcontext,
) -> FastAPI:
    """`connections` and `for_coders` are as for `open_database`. `beside` lasts as long as it runs."""
    db = open_database(settings.database_url, connections, for_coders=for_coders)

    @asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        migrate(db)
        # A request that waits for a lock keeps its thread, and the default 40 could leave none for others.
        current_default_thread_limiter().total_tokens = 250
        async with beside():
            yield
        db.close()

    app = FastAPI(
        title="Blindpair",
        version=__version__,
        description=(
            "Blind double coding, to find out whether machine labels can be trusted. The admin's token is in "
            "the link that `blindpair admin-link` prints. Inviting a member gives theirs."
        ),
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    app.state.settings, app.state.db = settings, db
    app.state.brief_writes = Lock() if db.has_one_writer else nullcontext()
    app.openapi = partial(describe, app)  # type: ignore[method-assign]
    app.add_middleware(SecurityHeaders)
    handle_errors(app, db)
    for router in routers:
        # include_router would build every route a second time, and each already has its full path.
        app.router.routes.extend(router.routes)
    return app
