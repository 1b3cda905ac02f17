from typing import Annotated

from fastapi import Query, Response

from app.api.polling import NOT_MODIFIED, polled
from app.api.routing import PROJECT, Call, Context, Cursor, Limit, PathId, QueryId, for_leads
from app.audit import service as audit
from app.progress import report
from app.samples import drawing, planning, progress, service, topping_up
from app.samples.record import load_record
from blindpair.schemas.fields import Name, Note
from blindpair.schemas.plans import Subsets
from blindpair.schemas.samples import AnswerPage, SampleIn, SampleOut, Samples, TopUpIn

leads = for_leads(PROJECT, "samples")
routers = [leads]


def _describe(call: Context, sample: str, question: str | None = None) -> SampleOut:
    report("Counting the answers")
    with call.read() as (tx, project):
        return progress.describe(load_record(tx, project, service.get_sample(tx, project, sample)), question)


@leads.get("/subsets", summary="List a column's values, for drawing from some of the items")
def list_subsets(call: Call, column: Annotated[Name, Query()]) -> Subsets:
    with call.read() as (tx, project):
        return planning.subsets(tx, project, column)


@leads.post("/samples", summary="Draw a sample")
def draw_sample(body: SampleIn, call: Call) -> SampleOut:
    """It takes only items that no earlier sample of its questions holds, and opens at once to the coders."""
    drawing.draw_sample(call.db, call.caller.project_pk, call.caller.name, body)
    return _describe(call, body.id)


@leads.get("/samples", summary="List the samples")
def list_samples(call: Call) -> Samples:
    with call.read() as (tx, project):
        return Samples(samples=service.list_samples(tx, project))


@leads.get(
    "/samples/{sample}",
    summary="Read a sample's strata and progress",
    response_model=SampleOut,
    responses=NOT_MODIFIED,
)
def get_sample(sample: PathId, call: Call, question: QueryId = None) -> Response:
    return polled(call, lambda: _describe(call, sample, question))


@leads.delete("/samples/{sample}", summary="Discard a sample", status_code=204)
def discard_sample(sample: PathId, call: Call, reason: Annotated[Note | None, Query()] = None) -> None:
    """One with no answers is removed. One with answers is withdrawn, and stays on the record."""
    unanswered = _describe(call, sample).progress.due
    service.discard(call.db, call.caller.project_pk, call.caller.name, sample, reason, unanswered)


@leads.post("/samples/{sample}/top-up", summary="Draw more items into a sample")
def top_up_sample(sample: PathId, body: TopUpIn, call: Call) -> SampleOut:
    """The first top-up gets one more look. Later ones give figures only. A closed sample opens again."""
    topping_up.top_up(call.db, call.caller.project_pk, call.caller.name, sample, body)
    return _describe(call, sample)


@leads.post("/samples/{sample}/close", summary="Close a sample to coders")
def close_sample(sample: PathId, call: Call) -> SampleOut:
    unanswered = _describe(call, sample).progress.due
    with call.write() as (tx, project):
        service.close(tx, project, service.get_sample(tx, project, sample, lock=True), unanswered)
    return _describe(call, sample)


@leads.post("/samples/{sample}/reopen", summary="Open a closed sample again")
def reopen_sample(sample: PathId, call: Call) -> SampleOut:
    with call.write() as (tx, project):
        service.reopen(tx, project, service.get_sample(tx, project, sample, lock=True))
    return _describe(call, sample)


@leads.get("/samples/{sample}/answers", summary="List every current answer")
def list_answers(sample: PathId, call: Call, limit: Limit = 1000, cursor: Cursor = None) -> AnswerPage:
    """Logged as a reveal. The annex mentions those that came before coding ended."""
    with call.read() as (tx, project):
        found = service.get_sample(tx, project, sample)
        answers, shown = (
            service.list_answers(tx, project, found, limit, cursor),
            audit.showing(project, found),
        )
    with call.write() as (tx, project):
        audit.record_reveal(tx, project, "answers", shown)
    return answers
