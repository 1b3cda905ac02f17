from collections.abc import Callable
from typing import Annotated, TypeVar

from fastapi import Query, Response

from app.api.polling import NOT_MODIFIED, polled
from app.api.routing import PROJECT, Call, Context, PathId, for_leads
from app.findings import kept, service
from app.findings.basis import Basis
from app.runs.service import note_scored
from app.samples import slicing
from blindpair.schemas.findings import (
    FindingIn,
    KeptFinding,
    KeptFindings,
    Regression,
    RegressionIn,
    Shares,
    SharesQuery,
    Subject,
)

leads = for_leads(PROJECT, "findings")
routers = [leads]

AskedShares = Annotated[SharesQuery, Query()]
Asked = TypeVar("Asked", bound=Subject)
Found = TypeVar("Found", Shares, Regression)


def _find(
    call: Context, sample: str | None, asked: Asked, work_out: Callable[[Basis, Asked], Found]
) -> Found:
    with call.read() as (tx, project):
        basis = service.load_basis(tx, project, sample, asked)
        found = work_out(basis, asked)
        unlogged = slicing.check(tx, project, service.slice_of(basis, asked, found))
        shown = basis.labels.runs_of(basis.numbers)
    slicing.log(call.db, call.caller.project_pk, call.caller.name, unlogged)
    for run in shown:
        note_scored(call.db, run)
    return found


@leads.get(
    "/samples/{sample}/shares",
    summary="Read each code's corrected share, overall or by group",
    response_model=Shares,
    responses=NOT_MODIFIED,
)
def get_shares(sample: PathId, asked: AskedShares, call: Call) -> Response:
    return polled(call, lambda: _find(call, sample, asked, service.shares))


@leads.post("/samples/{sample}/regression", summary="Fit a regression, corrected by a sample's answers")
def fit_regression(sample: PathId, body: RegressionIn, call: Call) -> Regression:
    return _find(call, sample, body, service.regression)


@leads.get("/shares", summary="Read corrected shares across all the samples and waves")
def get_project_shares(asked: AskedShares, call: Call) -> Shares:
    return _find(call, None, asked, service.shares)


@leads.post("/regression", summary="Fit a corrected regression across all the samples and waves")
def fit_project_regression(body: RegressionIn, call: Call) -> Regression:
    return _find(call, None, body, service.regression)


@leads.post("/findings", summary="Keep a finding for the annex", status_code=201)
def keep_finding(body: FindingIn, call: Call) -> KeptFinding:
    with call.read() as (tx, project):
        worked_out, part = kept.with_slice(tx, project, body)
        unlogged = slicing.check(tx, project, part)
    slicing.log(call.db, call.caller.project_pk, call.caller.name, unlogged)
    with call.write() as (tx, project):
        return kept.keep(tx, project, body, worked_out)


@leads.get("/findings", summary="List the findings that are kept for the annex")
def list_findings(call: Call) -> KeptFindings:
    with call.read() as (tx, project):
        return KeptFindings(findings=kept.kept_findings(tx, project))


@leads.delete("/findings/{finding}", summary="Take a finding out of the annex", status_code=204)
def drop_finding(finding: int, call: Call) -> None:
    with call.write() as (tx, project):
        kept.drop(tx, project, finding)
