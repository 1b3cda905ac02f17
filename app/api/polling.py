"""Answering repeated polls without working anything out again. The relay sends them one at a time."""

import hashlib
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from math import inf
from typing import Any, NamedTuple

from fastapi import Response
from pydantic import BaseModel
from sqlalchemy import bindparam, func, select

from app.access.callers import Caller
from app.api.routing import Context
from app.db.database import Database
from app.models import Project, Sample
from app.models.coding import LAST_ANSWER
from blindpair import limits

NOT_MODIFIED: dict[int | str, dict[str, Any]] = {
    304: {"description": "Unchanged since the ETag in If-None-Match."}
}

_REST = 50
"""For new answers, watchers let this many times a reply's cost go by, and then share one working-out."""
_LONGEST_REST_SECONDS = 2
"""Less than the console leaves between polls, so a lone watcher never waits."""
_MOST_BYTES = 4 * limits.MEGABYTE
"""Of a longer reply, only the ETag is kept."""

# A sample's replies rest on the others' answers too. On PostgreSQL keys keep their order only within a
# sample, so this adds up each one's last.
_ANSWERS = (
    select(func.coalesce(func.sum(LAST_ANSWER), 0))
    .select_from(Sample)
    .filter_by(project_pk=bindparam("project"))
)
_REVISIONS = select(Project.pk, Project.revision, _ANSWERS.scalar_subquery()).filter_by(
    pk=bindparam("project")
)


class _Revisions(NamedTuple):
    project_pk: int
    changes: int
    answers: int

    def include(self, other: "_Revisions") -> bool:
        return self.project_pk == other.project_pk and self[1:] >= other[1:]


@dataclass
class _Kept:
    revisions: _Revisions | None = None
    body: bytes = b""
    etag: str = ""
    began_at: float = 0
    rested_at: float = 0
    asked_by: Caller | None = None

    def includes(self, wanted: _Revisions | None) -> bool:
        return bool(wanted and self.revisions and self.revisions.include(wanted))

    def lacks_only_answers(self, wanted: _Revisions | None) -> bool:
        return not self.includes(wanted) and self.includes(wanted and wanted._replace(answers=0))

    def renew(self, call: Context, work_out: Callable[[], bytes]) -> bytes:
        start = time.monotonic()
        revisions, body = _revisions(call), work_out()
        end = time.monotonic()
        self.rested_at = end + min(_REST * (end - start), _LONGEST_REST_SECONDS)
        self.etag = f'"{hashlib.blake2b(body, digest_size=12).hexdigest()}"'
        self.began_at, self.asked_by = start, call.caller
        self.revisions, self.body = revisions, body if len(body) <= _MOST_BYTES else b""
        return body


@lru_cache(maxsize=64)
def _kept_at(_db: Database, _path: str, _query: bytes) -> _Kept:
    """The last reply at an address. It is served only while the database has no later revision."""
    return _Kept()


def polled(call: Context, work_out: Callable[[], BaseModel]) -> Response:
    return polled_text(call, lambda: work_out().model_dump_json().encode(), "application/json")


def polled_text(call: Context, work_out: Callable[[], bytes], media_type: str) -> Response:
    """The reply includes every change that was stored before the request came."""
    wanted, scope = _revisions(call), call.request.scope
    kept = _kept_at(call.db, scope["path"], scope["query_string"])
    seen = call.request.headers.get("if-none-match", "")
    if wanted and kept.includes(wanted._replace(answers=0)) and kept.began_at > scope.get("arrived", inf):
        # It has waited in the relay, and the answers that are lacking came after it.
        wanted = kept.revisions
    if (seen or call.caller != kept.asked_by) and kept.lacks_only_answers(wanted):
        time.sleep(max(kept.rested_at - time.monotonic(), 0))
    is_kept = kept.includes(wanted) and (kept.body or kept.etag in seen)
    body, headers = kept.body if is_kept else kept.renew(call, work_out), {"ETag": kept.etag}
    return Response(None, 304, headers) if kept.etag in seen else Response(body, 200, headers, media_type)


def _revisions(call: Context) -> _Revisions | None:
    with call.db.lookup() as connection:
        found = connection.execute(_REVISIONS, {"project": call.caller.project_pk}).first()
    return _Revisions(*found) if found else None
