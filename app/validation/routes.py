from collections.abc import Callable
from typing import Annotated

from fastapi import Query, Response
from pydantic import BaseModel

from app.api.polling import NOT_MODIFIED, polled
from app.api.routing import (
    PROJECT,
    SAMPLE,
    Call,
    Context,
    Cursor,
    Limit,
    PathId,
    QueryId,
    for_leads,
)
from app.audit import service as audit
from app.samples import planning, slicing
from app.samples.candidates import find_candidates
from app.samples.finding_plan import finding_width
from app.samples.service import get_sample
from app.samples.slices import Slice
from app.validation import blindness, comparison, diagnosis, pilot, service, trend
from app.validation.view import SampleView, view_project, view_sample
from blindpair.schemas.diagnosis import EXPERT_EPSILON
from blindpair.schemas.estimates import Options
from blindpair.schemas.items import ItemPage
from blindpair.schemas.ongoing import (
    ComparisonQuery,
    Pilot,
    RunComparison,
    RunTable,
    Standing,
    TableQuery,
    Trend,
)
from blindpair.schemas.plans import PlanIn, PlanOut
from blindpair.schemas.validation import Diagnosis, History, RevealCost, SampleAgreement, Subgroups

leads = for_leads(SAMPLE, "agreement")
of_project = for_leads(PROJECT, "agreement")
plans = for_leads(PROJECT, "samples")
routers = [plans, leads, of_project]


class AgreementQuery(Options):
    question: QueryId = None
    run: QueryId = None


def _figures(call: Context, sample: str, work_out: Callable[[SampleView], BaseModel]) -> Response:
    def in_view() -> BaseModel:
        with view_sample(call.db, call.caller.project_pk, sample) as view:
            return work_out(view)

    return polled(call, in_view)


@leads.get(
    "/agreement", summary="Read a sample's agreement", response_model=SampleAgreement, responses=NOT_MODIFIED
)
def get_agreement(sample: PathId, asked: Annotated[AgreementQuery, Query()], call: Call) -> Response:
    """`question` and `run` default to the sample's own.

    Figures are live. The verdict changes only at the looks that were planned at the draw.
    """
    return _figures(
        call,
        sample,
        lambda view: service.Assessment(view, view.scoring(asked.question, asked.run), asked).whole(),
    )


@leads.get(
    "/history",
    summary="See the interval narrow as answers accumulate",
    response_model=History,
    responses=NOT_MODIFIED,
)
def get_history(sample: PathId, call: Call, question: QueryId = None, run: QueryId = None) -> Response:
    return _figures(call, sample, lambda view: service.history(view.scoring(question, run)))


@leads.get(
    "/comparison",
    summary="Compare two runs on the same answers",
    response_model=RunComparison,
    responses=NOT_MODIFIED,
)
def compare_runs(sample: PathId, asked: Annotated[ComparisonQuery, Query()], call: Call) -> Response:
    """`run` and `against` each default to the sample's own run."""
    return _figures(call, sample, lambda view: comparison.compare_runs(view, asked))


@leads.post("/gate", summary="Decide whether a run is no worse than another")
def gate_run(sample: PathId, body: ComparisonQuery, call: Call) -> RunComparison:
    """The same as the comparison, but each use is logged, and the annex counts them."""
    with view_sample(call.db, call.caller.project_pk, sample) as view:
        found = comparison.compare_runs(view, body)
    with call.write() as (tx, project):
        detail = found.model_dump(include={"question", "run", "against", "margin", "outcome"})
        audit.record(tx, project, "gate_used", sample=sample, **detail)
    return found.model_copy(update={"gate_uses": found.gate_uses + 1})


@leads.get(
    "/runs",
    summary="Compare all the runs on the same answers",
    response_model=RunTable,
    responses=NOT_MODIFIED,
)
def get_run_table(sample: PathId, asked: Annotated[TableQuery, Query()], call: Call) -> Response:
    return _figures(call, sample, lambda view: comparison.run_table(view, asked))


@leads.get("/items", summary="List the coded items, without their answers")
def list_coded_items(sample: PathId, call: Call, limit: Limit = 1000, cursor: Cursor = None) -> ItemPage:
    """For labelling just these with a revised prompt. It shows which were sampled, so it is a lead's act."""
    with call.read() as (tx, project):
        page = comparison.coded_items(tx, project, get_sample(tx, project, sample), limit, cursor)
    if cursor is None:
        with call.write() as (tx, project):
            audit.record(tx, project, "items_listed", sample=sample)
    return page


@leads.get(
    "/pilot",
    summary="Read the coders' agreement by code, and round against round",
    response_model=Pilot,
    responses=NOT_MODIFIED,
)
def get_pilot(sample: PathId, call: Call, question: QueryId = None) -> Response:
    return _figures(call, sample, lambda view: pilot.pilot(view, view.scoring(question)))


@leads.get(
    "/diagnosis",
    summary="Find conflated codes and odd coders",
    response_model=Diagnosis,
    responses=NOT_MODIFIED,
)
def get_diagnosis(
    sample: PathId,
    call: Call,
    question: QueryId = None,
    run: QueryId = None,
    epsilon: Annotated[
        float,
        Query(
            ge=0,
            le=1,
            description="For the alternative annotator test: 0.2 experts, 0.15 skilled, 0.1 crowd.",
        ),
    ] = EXPERT_EPSILON,
) -> Response:
    return _figures(call, sample, lambda view: diagnosis.diagnose(view.scoring(question, run), epsilon))


@leads.get(
    "/subgroups",
    summary="Read agreement by a column, such as wave",
    response_model=Subgroups,
    responses=NOT_MODIFIED,
)
def get_subgroups(
    sample: PathId,
    by: Annotated[str, Query(description="A meta or context column.")],
    call: Call,
    question: QueryId = None,
    run: QueryId = None,
) -> Response:
    def work_out() -> Subgroups:
        with view_sample(call.db, call.caller.project_pk, sample) as view:
            found = diagnosis.subgroups(view, view.scoring(question, run), by)
            part = Slice(
                kind="agreement", questions=(found.question,), samples=(view.sample.pk,), sections=by
            )
            unlogged = slicing.check(view.tx, view.project, part)
        slicing.log(call.db, call.caller.project_pk, call.caller.name, unlogged)
        return found

    return polled(call, work_out)


@of_project.get("/trend", summary="Read agreement over the waves, and the drift alarm")
def get_trend(call: Call, question: QueryId = None) -> Trend:
    """`question` defaults to that of the latest sample of a run."""
    with view_project(call.db, call.caller.project_pk) as whole:
        return trend.trend(whole, question)


@of_project.get("/standing", summary="Read each sample's answer, and what no sample covers")
def get_standing(call: Call) -> Standing:
    with view_project(call.db, call.caller.project_pk) as whole:
        return service.standing(whole)


@plans.post("/plan", summary="Plan a sample, without drawing it")
def plan_sample(body: PlanIn, call: Call) -> PlanOut:
    """The allocation that the draw would make and its expected precision, or the size for a wanted one."""
    with view_project(call.db, call.caller.project_pk) as whole:
        tx, project = whole.tx, whole.project
        candidates = find_candidates(tx, project, body)
        unlogged = slicing.check_design(tx, project, body, candidates, body.finding)
        baseline = planning.find_baseline(tx, project, candidates, body)
        width_at = finding_width(tx, project, candidates, body)
        unblinded = list(blindness.plan_notes(whole, candidates, body.size))
    slicing.log(call.db, call.caller.project_pk, call.caller.name, unlogged)
    found = planning.plan(candidates, body, baseline, width_at)
    found.notes[:0] = unblinded
    return found


@of_project.get("/reveal-cost", summary="Ask what an export would unblind")
def get_reveal_cost(
    call: Call,
    sample: Annotated[
        QueryId, Query(description="For an export of one sample, and not of every item.")
    ] = None,
    run: Annotated[QueryId, Query(description="By default the sample's own, or else any run.")] = None,
) -> RevealCost:
    """Asking is not a reveal."""
    with view_project(call.db, call.caller.project_pk) as whole:
        return blindness.reveal_cost(whole, sample, run)
