"""Running the application under uvicorn."""

import gc
import os
import sys
from collections.abc import Callable

import uvicorn
from fastapi import FastAPI

from app.auth.tokens import issue_admin_token, sign_in_link
from app.db.database import Database, open_database
from app.db.migrate import migrate
from app.main import create_app
from app.models import Role
from app.settings import Settings


def tuned_app() -> FastAPI:
    """The application, in a process that is set up to keep coders from waiting on other work."""
    app = create_app()
    # A request gives up the interpreter at each query, and would wait 5 ms every time for a busy thread.
    sys.setswitchinterval(0.0005)
    # Imports make millions of short-lived rows; collecting less often keeps its pauses few and brief.
    gc.freeze()
    gc.set_threshold(50_000)
    return app


def base_url(settings: Settings, host: str, port: int) -> str:
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return str(settings.public_url or f"http://{f'[{reachable}]' if ':' in reachable else reachable}:{port}")


def admin_link(db: Database, base: str, *, revoke_others: bool = False) -> str:
    with db.write() as tx:
        return sign_in_link(base, Role.ADMIN, issue_admin_token(tx, revoke_others=revoke_others))


def serve(settings: Settings, host: str, port: int, workers: int, say: Callable[[str], None]) -> None:
    """Migrate, say where the data lives and how to sign in, and serve until stopped."""
    db = open_database(settings.database_url)
    if copy := migrate(db):
        say(f"The database was upgraded. A copy of it as it was: {copy}")
    base = base_url(settings, host, port)
    say(f"Data:  {db.location}")
    if settings.admin_token:
        say(f"Admin: {base} (sign in with the value of BLINDPAIR_ADMIN_TOKEN)")
    else:
        say(f"Admin: {admin_link(db, base)}")
    db.engine.dispose()
    # Workers are new processes, which read their settings from the environment.
    os.environ["BLINDPAIR_DATABASE_URL"] = settings.database_url
    uvicorn.run(
        "app.server:tuned_app",
        factory=True,
        host=host,
        port=port,
        workers=workers,
        log_level="warning",
        server_header=False,
        ws="none",
        timeout_keep_alive=75,
    )
