"""Every error leaves as RFC 9457 problem details."""

import errno
import logging
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import Field
from sqlalchemy import exc
from starlette.exceptions import HTTPException

from app.db.database import Database
from blindpair.errors import Problem
from blindpair.files.errors import Ambiguous
from blindpair.schemas.fields import ID_PATTERN, PLAIN_PATTERN, Alternative, Reply

MEDIA_TYPE = "application/problem+json"
_MOST_FIELDS = 20
_PATTERN_MENDS = {
    ID_PATTERN: "Use an id without slashes, line breaks or control characters",
    PLAIN_PATTERN: "Use an id without line breaks, tabs or control characters",
}
_HTTP_MENDS = {
    404: "Nothing is at this address. /docs lists the routes.",
    405: "This route does not take that method. /docs lists the routes.",
}

log = logging.getLogger("blindpair")


class FieldError(Reply):
    field: str
    message: str


class ProblemDetails(Reply):
    type: str = "about:blank"
    title: str
    status: int
    detail: str
    """What was wrong, where, and what to do next."""
    errors: list[FieldError] = []
    readings: list[Alternative] = Field(default=[], exclude_if=lambda readings: not readings)
    """Where several fit a file. The first error then gives the doubt."""


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None, **more: Any) -> Response:
    body = ProblemDetails(title=HTTPStatus(status).phrase, status=status, detail=detail, **more)
    standard = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "2"}}.get(status, {})
    return Response(body.model_dump_json(), status, {**standard, **(headers or {})}, MEDIA_TYPE)


def handle_errors(app: FastAPI, db: Database) -> None:
    app.exception_handler(Problem)(_own)
    app.exception_handler(RequestValidationError)(_invalid_fields)
    app.exception_handler(HTTPException)(_framework)
    # Bulk copies go past SQLAlchemy, so the driver's own error is caught as well.
    for outage in (exc.OperationalError, exc.TimeoutError, db.engine.dialect.loaded_dbapi.OperationalError):
        app.exception_handler(outage)(_database_outage)
    app.exception_handler(OSError)(_disk_full)
    app.exception_handler(Exception)(_unexpected)


async def _own(_request: Request, error: Problem) -> Response:
    message, readings = (error.cause, error.readings) if isinstance(error, Ambiguous) else (error.detail, ())
    return problem(
        error.status,
        error.detail,
        errors=[FieldError(field=error.field, message=message)] if error.field else [],
        readings=[Alternative(text=text, fields=dict(fields)) for text, fields in readings],
    )


async def _invalid_fields(_request: Request, error: RequestValidationError) -> Response:
    found = error.errors()
    errors = [_field_error(entry) for entry in found[:_MOST_FIELDS]]
    detail = " ".join(f"{entry.field}: {entry.message}." for entry in errors[:3])
    return problem(
        422, detail if len(found) <= 3 else f"{detail} And {len(found) - 3:,} more.", errors=errors
    )


def _field_error(entry: Mapping[str, Any]) -> FieldError:
    """Name the place as a script would write it, `items[3].text`, and never echo the input."""
    path = entry["loc"][1:] or entry["loc"]
    field = "".join(f"[{part}]" if isinstance(part, int) else f".{part[:100]}" for part in path).lstrip(".")
    if isinstance(entry.get("input"), bytes):
        message = "Send JSON, with the header Content-Type: application/json"
    elif entry["type"] == "extra_forbidden":
        message = "No such field; check its spelling or leave it out"
    else:
        message = _PATTERN_MENDS.get(entry.get("ctx", {}).get("pattern"), entry["msg"])
    return FieldError(field=field, message=message.removeprefix("Value error, ").rstrip("."))


async def _framework(_request: Request, error: HTTPException) -> Response:
    return problem(error.status_code, _HTTP_MENDS.get(error.status_code, error.detail), headers=error.headers)


async def _database_outage(_request: Request, error: Exception) -> Response:
    log.error("The database is unavailable: %s", getattr(error, "orig", error))
    return problem(
        503,
        "The database cannot be reached or written; it may be restarting, or its disk may be full. "
        "Everything acknowledged earlier is safe. Send this request again shortly.",
    )


async def _disk_full(request: Request, error: OSError) -> Response:
    if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        raise error
    return await _database_outage(request, error)


async def _unexpected(_request: Request, _error: Exception) -> Response:
    return problem(500, "Blindpair met a fault of its own. The server's log has the details.")
