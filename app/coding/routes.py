from collections.abc import Awaitable, Callable
from functools import partial
from typing import Annotated, TypeVar

from fastapi import Path, Response
from fastapi.concurrency import run_in_threadpool

from app.api.routing import Call, Context, Cursor, Limit, PathId, ready, router_for
from app.coding import answers, outlines, own_work, practice, queue
from app.coding.coder import Coder
from app.coding.schemas import (
    AnswerIn,
    Brief,
    NextItem,
    OwnAnswers,
    PracticeAnswerIn,
    PracticeResult,
    PracticeRound,
    Questions,
    Saved,
)
from app.models.projects import Role
from app.projects.codeframes import get_version
from app.projects.stored import as_sent
from blindpair import limits

T = TypeVar("T")

_router = partial(
    router_for, Role.CODER, prefix="/api/coding", tag="coding", most_bytes=limits.CODER_BODY_BYTES
)
coders = _router()
# These run on every key press, and each begins with `lock_coder`.
at_work = _router(checks_again=True)
routers = [at_work, coders]

_NONE = {"description": "No item for now. Retry-After is set if others hold items that may come free."}


def _coder(call: Context) -> Coder:
    return Coder(call.caller.member_pk, call.caller.project_pk, call.caller.token_hash)


def _undo_seconds(call: Context) -> float | None:
    return call.settings.undo_seconds if call.caller.is_lead else None


async def _with_outlines(call: Context, write: Callable[[], Awaitable[T]]) -> T:
    """A codeframe that the write turns out to need is read outside it, where nobody has to wait."""

    def read(unread: outlines.Unread) -> None:
        with call.db.lookup() as connection:
            outlines.read(connection, unread.project, unread.version)

    while True:
        try:
            return await write()
        except outlines.Unread as unread:
            await run_in_threadpool(read, unread)


@at_work.post("/next", summary="Get the next item", response_model=NextItem, responses={204: _NONE})
async def next_item(call: Call) -> Response:
    """The same one until it is answered. Calling again renews the hold."""
    coder = _coder(call)
    write = partial(call.write_briefly, lambda db: queue.next_item(db, coder, call.settings.hold_seconds))
    if found := await _with_outlines(call, write):
        return ready(found)
    seconds = await run_in_threadpool(queue.seconds_to_wait, call.db, coder)
    return Response(None, 204, {"Retry-After": str(seconds)} if seconds else None)


@at_work.put("/assignments/{assignment}", summary="Answer, skip or revise", response_model=Saved)
async def save_answer(assignment: PathId, body: AnswerIn, call: Call) -> Response:
    """Safe to repeat. When every question is null, the item goes to another coder."""
    save = partial(
        answers.save_answer, hold_seconds=call.settings.hold_seconds, undo_seconds=_undo_seconds(call)
    )
    write = partial(call.write_briefly, lambda db: save(db, _coder(call), assignment, body))
    return ready(await _with_outlines(call, write))


@coders.get("/brief", summary="Read the instructions and one's own progress")
def get_brief(call: Call) -> Brief:
    with call.read() as (tx, project):
        return own_work.brief(tx, project, _coder(call), call.settings.hold_seconds, _undo_seconds(call))


@coders.get("/codeframes/{version}", summary="Read the questions and their codes", response_model=Questions)
def get_questions(version: Annotated[int, Path(ge=1)], call: Call) -> Response:
    with call.read() as (tx, project):
        questions = as_sent(get_version(tx, project, version).questions)
    return Response(b'{"version":%d,"questions":%b}' % (version, questions), media_type="application/json")


@coders.get("/answers", summary="List one's own answers")
def list_own_answers(call: Call, limit: Limit = 50, cursor: Cursor = None) -> OwnAnswers:
    with call.read() as (tx, project):
        return own_work.own_answers(tx, project, _coder(call), limit, cursor)


@coders.get("/practice", summary="Get the practice round")
def get_practice_round(call: Call) -> PracticeRound:
    return practice.practice_round(call.db, _coder(call))


@coders.put("/practice/{task}", summary="Try a practice item, and see the lead's answer")
async def try_practice_item(task: PathId, body: PracticeAnswerIn, call: Call) -> PracticeResult:
    write = partial(run_in_threadpool, practice.try_practice_item, call.db, _coder(call), task, body.answers)
    return await _with_outlines(call, write)
