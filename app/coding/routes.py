from functools import partial
from typing import Annotated

from fastapi import Path, Response
from fastapi.concurrency import run_in_threadpool

from app.api.routing import Call, Context, Cursor, Limit, PathId, ready, router_for
from app.coding import answers, own_work, practice, queue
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
from app.projects.codeframes import questions_of
from blindpair import limits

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


@at_work.post("/next", summary="Get the next item", response_model=NextItem, responses={204: _NONE})
async def next_item(call: Call) -> Response:
    """The same one until it is answered. Calling again renews the hold."""
    coder = _coder(call)
    if found := await call.write_briefly(lambda db: queue.next_item(db, coder, call.settings.hold_seconds)):
        return ready(found)
    seconds = await run_in_threadpool(queue.seconds_to_wait, call.db, coder)
    return Response(None, 204, {"Retry-After": str(seconds)} if seconds else None)


@at_work.put("/assignments/{assignment}", summary="Answer, skip or revise", response_model=Saved)
async def save_answer(assignment: PathId, body: AnswerIn, call: Call) -> Response:
    """Safe to repeat. When every question is null, the item goes to another coder."""
    save = partial(
        answers.save_answer, hold_seconds=call.settings.hold_seconds, undo_seconds=_undo_seconds(call)
    )
    return ready(await call.write_briefly(lambda db: save(db, _coder(call), assignment, body)))


@coders.get("/brief", summary="Read the instructions and one's own progress")
def get_brief(call: Call) -> Brief:
    with call.read() as (tx, project):
        return own_work.brief(tx, project, _coder(call), call.settings.hold_seconds, _undo_seconds(call))


@coders.get("/codeframes/{version}", summary="Read the questions and their codes")
def get_questions(version: Annotated[int, Path(ge=1)], call: Call) -> Questions:
    with call.read() as (tx, project):
        return Questions(version=version, questions=list(questions_of(tx, project, version).values()))


@coders.get("/answers", summary="List one's own answers")
def list_own_answers(call: Call, limit: Limit = 50, cursor: Cursor = None) -> OwnAnswers:
    with call.read() as (tx, project):
        return own_work.own_answers(tx, project, _coder(call), limit, cursor)


@coders.get("/practice", summary="Get the practice round")
def get_practice_round(call: Call) -> PracticeRound:
    return practice.practice_round(call.db, _coder(call))


@coders.put("/practice/{task}", summary="Try a practice item, and see the lead's answer")
def try_practice_item(task: PathId, body: PracticeAnswerIn, call: Call) -> PracticeResult:
    with call.db.write() as tx:
        return practice.try_practice_item(tx, _coder(call), task, body.answers)
