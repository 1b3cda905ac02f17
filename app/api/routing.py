"""Routers that check who is calling before they read a byte of the body."""

from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Depends, Path, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.routing import APIRoute
from pydantic import BaseModel
from sqlalchemy import Connection
from sqlalchemy.orm import Session
from starlette.datastructures import Headers

from app.access.callers import Caller, authorise
from app.access.tokens import hash_token
from app.api.bodies import BoundedRequest
from app.changes.turns import change_project, load_project
from app.db.database import Database
from app.models import Project, Role
from app.settings import Settings
from blindpair import limits
from blindpair.errors import Problem
from blindpair.schemas.fields import ID_PATTERN, PLAIN_PATTERN

T = TypeVar("T")

PROJECT = "/api/projects/{project}"
SAMPLE = PROJECT + "/samples/{sample}"

PathId = Annotated[str, Path(pattern=ID_PATTERN)]
QueryId = Annotated[str | None, Query(pattern=PLAIN_PATTERN, description="By default the sample's own.")]
Limit = Annotated[int, Query(ge=1, le=limits.PAGE_ROWS, description="The most rows in a page.")]
Cursor = Annotated[str | None, Query(pattern="^[A-Za-z0-9_-]*$", description="The page before gives it.")]


@dataclass(frozen=True)
class Context:
    """What a route is given: the caller, and transactions on the project that its path names."""

    db: Database
    settings: Settings
    caller: Caller
    request: Request

    @contextmanager
    def read(self) -> Iterator[tuple[Session, Project]]:
        with self.db.read() as tx:
            yield tx, load_project(tx, self.caller.project_pk)

    @contextmanager
    def write(self) -> Iterator[tuple[Session, Project]]:
        with self.db.write() as tx:
            yield tx, change_project(tx, self.caller.project_pk, self.caller.name)

    async def write_briefly(self, work: Callable[[Connection], T]) -> T:
        """For a few statements by key, which take less time than a thread would, unless they must wait."""

        def in_turn() -> T:
            with self.db.write_plainly() as connection:
                return work(connection)

        # Others queue here. Behind a thread each would need one too, and none would find it idle again.
        async with self.request.app.state.brief_writes:
            with self.db.write_if_idle() as connection:
                if connection:
                    return work(connection)
            return await run_in_threadpool(in_turn)

    @property
    def base_url(self) -> str:
        return str(self.settings.public_url or self.request.base_url)


async def _context(request: Request) -> Context:
    return Context(request.app.state.db, request.app.state.settings, request.state.caller, request)


Call = Annotated[Context, Depends(_context)]


def ready(reply: BaseModel) -> Response:
    """For the hottest routes: FastAPI would check a returned model again, on another thread."""
    return Response(reply.model_dump_json(), media_type="application/json")


def router_for(
    *roles: Role, prefix: str, tag: str, most_bytes: int = limits.BODY_BYTES, checks_again: bool = False
) -> APIRouter:
    """A router whose routes only these roles reach, and members only within their own project.

    With `checks_again`, each route must check the caller's `token_hash` in its own transaction. A token is
    then looked up beforehand only when it is new to this process.
    """
    known: dict[str, Caller] = {}

    class Guarded(APIRoute):
        def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
            handle = super().get_route_handler()

            async def guard(request: Request) -> Response:
                token = token_in(request.headers)
                caller = known.get(hash_token(token)) or await _identify(request, token, roles)
                if checks_again:
                    known[caller.token_hash] = caller
                try:
                    return await _serve(handle, BoundedRequest(request, most_bytes), caller)
                except Exception:
                    # A revoked token gets 401, whatever else is wrong with its request.
                    if known.pop(caller.token_hash, None):
                        await _identify(request, token, roles)
                    raise

            return guard

    return APIRouter(prefix=prefix, tags=[tag], route_class=Guarded, generate_unique_id_function=operation_id)


async def _serve(
    handle: Callable[[Request], Coroutine[Any, Any, Response]], request: Request, caller: Caller
) -> Response:
    _drop_empty_parameters(request)
    request.state.caller = caller
    try:
        return await handle(request)
    except Exception as error:
        # FastAPI turns whatever interrupts the reading of a body into a bare 400.
        if isinstance(error.__cause__, Problem | OSError):
            raise error.__cause__ from None
        raise


def _drop_empty_parameters(request: Request) -> None:
    """`?run=` asks for the default, as leaving it out does."""
    given = request.scope["query_string"].split(b"&")
    request.scope["query_string"] = b"&".join(pair for pair in given if pair.partition(b"=")[2])


def operation_id(route: APIRoute) -> str:
    """The function's name, which stays the same if the path changes."""
    return route.name


def token_in(headers: Headers) -> str:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


async def _identify(request: Request, token: str, roles: tuple[Role, ...]) -> Caller:
    state, project = request.app.state, request.path_params.get("project")
    look_up = partial(
        authorise, state.db, token, admin_token=state.settings.admin_token, roles=roles, project=project
    )
    return look_up() if state.db.lookups_never_wait else await run_in_threadpool(look_up)


def for_leads(prefix: str, tag: str, most_bytes: int = limits.BODY_BYTES) -> APIRouter:
    return router_for(Role.ADMIN, Role.LEAD, prefix=prefix, tag=tag, most_bytes=most_bytes)


def for_leads_and_submitters(prefix: str, tag: str, most_bytes: int = limits.BODY_BYTES) -> APIRouter:
    return router_for(Role.ADMIN, Role.LEAD, Role.SUBMITTER, prefix=prefix, tag=tag, most_bytes=most_bytes)
