"""Answering repeated polls of a sample without working anything out again."""

import hashlib
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from fastapi import Response
from pydantic import BaseModel
from sqlalchemy import bindparam, select

from app.api.routing import Context
from app.models import Project, Sample

NOT_MODIFIED: dict[int | str, dict[str, Any]] = {
    304: {"description": "Unchanged since the ETag in If-None-Match."}
}

_REVISIONS = (
    select(Project.revision, Sample.pk, Sample.revision)
    .join_from(Project, Sample)
    .where(Project.pk == bindparam("project"), Sample.id == bindparam("sample"))
)


@dataclass
class _Kept:
    revisions: object = None
    body: bytes = b""
    etag: str = ""
    lock: threading.Lock = field(default_factory=threading.Lock)


class Replies:
    """The last reply at each address. It is served only while the database's revisions still match."""

    def __init__(self) -> None:
        self.at: Callable[[str, bytes], _Kept] = lru_cache(maxsize=64)(lambda _path, _query: _Kept())


def polled(call: Context, sample: str, work_out: Callable[[], BaseModel]) -> Response:
    return polled_text(call, sample, lambda: work_out().model_dump_json(), "application/json")


def polled_text(call: Context, sample: str, work_out: Callable[[], str], media_type: str) -> Response:
    with call.db.lookup() as connection:
        revisions = connection.execute(
            _REVISIONS, {"project": call.caller.project_pk, "sample": sample}
        ).first()
    scope = call.request.scope
    kept = call.request.app.state.replies.at(scope["path"], scope["query_string"])
    # Leads who ask at the same moment share one computation.
    with kept.lock:
        if revisions is None or revisions != kept.revisions:
            kept.body = work_out().encode()
            kept.etag = f'"{hashlib.blake2b(kept.body, digest_size=12).hexdigest()}"'
            kept.revisions = revisions
        body, headers = kept.body, {"ETag": kept.etag}
    if headers["ETag"] in call.request.headers.get("if-none-match", ""):
        return Response(None, 304, headers)
    return Response(body, 200, headers, media_type)
