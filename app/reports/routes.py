from typing import Annotated

from fastapi import Query, Response

from app.api.polling import NOT_MODIFIED, polled, polled_text
from app.api.routing import PROJECT, SAMPLE, Call, PathId, QueryId, for_leads
from app.reports import charts
from app.reports.annex.markdown import to_markdown
from app.reports.annex.page import policy, to_html
from app.reports.checklist import checklist
from app.reports.evidence import Evidence
from app.reports.service import gather
from app.validation.trend import trend
from app.validation.view import view_project, view_sample
from blindpair.schemas.reports import ChartName, Checklist, Format, Report

leads = for_leads(SAMPLE, "reports")
of_project = for_leads(PROJECT, "reports")
routers = [leads, of_project]

Width = Annotated[int, Query(ge=240, le=2000, description="In pixels. Text keeps its size.")]

_SVG = "image/svg+xml"
_MEDIA_TYPES: dict[Format, str] = {
    "markdown": "text/markdown",
    "json": "application/json",
    "html": "text/html",
}


@leads.get(
    "/report",
    summary="Write the annex",
    response_model=Report,
    responses={200: {"content": {"text/markdown": {}, "text/html": {}}}, **NOT_MODIFIED},
)
def get_report(sample: PathId, call: Call, format: Format = "markdown", run: QueryId = None) -> Response:
    """Every question, with coders under pseudonyms. It shows no item, so reading it is not a reveal."""

    def work_out() -> bytes:
        with view_sample(call.db, call.caller.project_pk, sample) as view:
            gathered = gather(view, run)
            if format == "json":
                return gathered.as_json()
            return to_html(gathered) if format == "html" else to_markdown(gathered)

    response = polled_text(call, work_out, _MEDIA_TYPES[format])
    if format == "html":
        response.headers["Content-Security-Policy"] = f"{policy()}; frame-ancestors 'none'"
    return response


@leads.get(
    "/checklist",
    summary="Read the protocol's checklist and the methods paragraph",
    response_model=Checklist,
    responses=NOT_MODIFIED,
)
def get_checklist(sample: PathId, call: Call, question: QueryId = None, run: QueryId = None) -> Response:
    def work_out() -> Checklist:
        with view_sample(call.db, call.caller.project_pk, sample) as view:
            return checklist(Evidence.of(view, question, run))

    return polled(call, work_out)


@leads.get(
    "/charts/{chart}",
    summary="Draw a chart",
    response_class=Response,
    responses={200: {"description": "The chart.", "content": {_SVG: {}}}, **NOT_MODIFIED},
)
def get_chart(
    sample: PathId,
    chart: ChartName,
    call: Call,
    question: QueryId = None,
    run: QueryId = None,
    width: Width = 640,
) -> Response:
    """SVG with classes and no styles, to inline in a page that links /static/shared/charts.css."""

    def work_out() -> bytes:
        with view_sample(call.db, call.caller.project_pk, sample) as view:
            return charts.draw(charts.CHARTS[chart], Evidence.of(view, question, run), width).encode()

    return polled_text(call, work_out, _SVG)


@of_project.get(
    "/charts/trend",
    summary="Draw the trend",
    response_class=Response,
    responses={200: {"description": "The chart.", "content": {_SVG: {}}}},
)
def get_trend_chart(call: Call, question: QueryId = None, width: Width = 640) -> Response:
    with view_project(call.db, call.caller.project_pk) as whole:
        found = trend(whole, question)
    return Response(charts.draw(charts.trend, found, width), media_type=_SVG)
