import re
from itertools import chain
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Query
from fastapi.responses import StreamingResponse

from app.api.routing import PROJECT, Call, Context, PathId, for_leads, for_leads_and_submitters
from app.audit import service as audit
from app.exports import coded, codeframe, ratings
from app.exports.schemas import CodedQuery, CodeframeQuery, Export, RatingsQuery
from app.samples.service import get_sample
from app.tabular.writing import MEDIA_TYPES, Format, write_table

leads = for_leads(PROJECT, "exports")
readers = for_leads_and_submitters(PROJECT, "exports")
routers = [leads, readers]

_FILE: dict[str, Any] = {
    "response_class": StreamingResponse,
    "responses": {
        200: {
            "description": "The file.",
            "content": {kind.partition(";")[0]: {} for kind in MEDIA_TYPES.values()},
        }
    },
}


def _download(export: Export, format: Format) -> StreamingResponse:
    chunks = write_table(export.fields, export.rows, format)
    # What a format cannot hold is found by its first chunk, while an error can still be sent.
    first = next(chunks, b"")
    name = f"{export.name}.{format}"
    plain = re.sub(r"[^A-Za-z0-9._-]", "_", name)
    disposition = f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"
    return StreamingResponse(
        chain([first], chunks), media_type=MEDIA_TYPES[format], headers={"Content-Disposition": disposition}
    )


def _revealed(call: Context, response: StreamingResponse, what: str, sample: str | None) -> StreamingResponse:
    with call.write() as (tx, project):
        audit.record_reveal(tx, project, what, sample=sample)
    return response


@leads.get("/samples/{sample}/exports/ratings", summary="Export a sample's ratings and weights", **_FILE)
def export_ratings(sample: PathId, query: Annotated[RatingsQuery, Query()], call: Call) -> StreamingResponse:
    """Logged as a reveal."""
    with call.read() as (tx, project):
        export = ratings.export_ratings(tx, project, get_sample(tx, project, sample), query)
    return _revealed(call, _download(export, query.format), "ratings export", sample)


@leads.get("/exports/coded", summary="Export every item with its final code and that code's source", **_FILE)
def export_coded(query: Annotated[CodedQuery, Query()], call: Call) -> StreamingResponse:
    """The adjudicated code where there is one, else the humans', else the machine's. Logged as a reveal."""
    with call.read() as (tx, project):
        export = coded.export_coded(call.db, tx, project, query)
    # It shows the labels of every sample's items, whichever sample's answers it holds.
    return _revealed(call, _download(export, query.format), "coded export", None)


@readers.get("/exports/codeframe", summary="Export the codeframe", **_FILE)
def export_codeframe(query: Annotated[CodeframeQuery, Query()], call: Call) -> StreamingResponse:
    with call.read() as (tx, project):
        export = codeframe.export_codeframe(tx, project, query.version)
    return _download(export, query.format)
