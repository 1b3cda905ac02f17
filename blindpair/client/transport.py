"""Calling a server. Every request is safe to repeat, so one that meets a passing fault is sent again."""

import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from typing import IO, Any, Self, TypeVar
from urllib.parse import quote

import httpx
from more_itertools import constrained_batches
from pydantic import BaseModel, ValidationError

from blindpair import __version__, limits
from blindpair.client.tables import Data, as_file, as_form, as_json, as_rows
from blindpair.errors import Invalid, Problem, Unauthenticated, Unavailable
from blindpair.files.errors import Ambiguous
from blindpair.wording import quoted

R = TypeVar("R", bound=BaseModel)

DEFAULT_URL = "http://127.0.0.1:8000"
_PAUSES_SECONDS = (0.5, 1.5)
_PASSING_FAULTS = (502, 503, 504)
# A large import sends nothing back until it is done.
_TIMEOUT = httpx.Timeout(600, connect=10)
_PAGE_ROWS = 1_000
_CHUNK_ROWS = 50_000
_CHUNK_BYTES = limits.BODY_BYTES // 4
_JSON = {"Content-Type": "application/json"}
_PROBLEMS = {kind.status: kind for kind in Problem.__subclasses__()}


def connect(url: str | None, token: str) -> "Address":
    """`token` may be a whole sign-in link, whose address is then the default."""
    link, _, token = token.strip().rpartition("#token=")
    if not token or not (token.isascii() and token.isprintable()):
        raise Unauthenticated("Set BLINDPAIR_TOKEN to your token, or to your whole sign-in link.")
    try:
        # A coder's link leads to the coder's page, and the API is not below that.
        address = httpx.URL((url or link or DEFAULT_URL).partition("#")[0].removesuffix("/code"))
    except httpx.InvalidURL:
        address = httpx.URL()
    if address.scheme not in ("http", "https") or not address.host:
        raise Invalid("The server's address must be a whole URL, starting with http:// or https://.")
    http = httpx.Client(
        base_url=address.copy_with(userinfo=b""),
        headers={"Authorization": f"Bearer {token}"},
        timeout=_TIMEOUT,
        # Certificates are slow to load, and plain HTTP never uses them: no redirect is followed.
        verify=address.scheme == "https",
    )
    return Address(http, "/api")


@dataclass(frozen=True)
class Address:
    """One path on a server. A field that is None is left out, and the server's default applies."""

    http: httpx.Client
    path: str

    def __truediv__(self, part: str | int) -> Self:
        """An id stays one part of the path, whatever it holds."""
        part = str(part)
        if not part or "/" in part:
            raise Invalid(f"{quoted([part])} is not an id: one is never empty, and has no slash.")
        # httpx would take an id of dots for a step up the path.
        escaped = quote(part, safe="", errors="surrogateescape").replace(".", "%2E")
        return replace(self, path=f"{self.path}/{escaped}")

    def get(self, reply: type[R], /, **query: Any) -> R:
        return self._call(reply, "GET", params=_given(query))

    def send(self, method: str, reply: type[R], /, **body: Any) -> R:
        return self.send_whole(method, reply, _given(body))

    def send_whole(self, method: str, reply: type[R], body: Any) -> R:
        """For a body in which null means something."""
        # In a row NaN is a missing value. In a setting it is a mistake, for the server to refuse.
        return self._call(reply, method, content=as_json(body, nan="strings"), headers=_JSON)

    def post(self, reply: type[R], /, **body: Any) -> R:
        return self.send("POST", reply, **body)

    def delete(self, **query: Any) -> None:
        with self._response("DELETE", params=_given(query)):
            pass

    def pages(self, reply: type[R], /, **query: Any) -> Iterator[R]:
        """Each page is fetched only when it is reached."""
        cursor = None
        while True:
            page: Any = self.get(reply, limit=_PAGE_ROWS, cursor=cursor, **query)
            yield page
            if (cursor := page.next_cursor) is None:
                return

    def send_rows(self, method: str, reply: type[R], field: str, rows: Iterable[Any]) -> list[R]:
        """Send any number of rows, in requests of a size that the server takes. Each is all or nothing."""
        replies = []
        for chunk in constrained_batches(
            map(as_json, as_rows(rows)), _CHUNK_BYTES, _CHUNK_ROWS, strict=False
        ):
            content = b'{"%b":[%b]}' % (field.encode(), b",".join(chunk))
            replies.append(self._call(reply, method, content=content, headers=_JSON))
        return replies

    def upload(self, reply: type[R], data: Data, /, **fields: Any) -> R:
        return self._call(reply, "POST", files={"file": as_file(data)}, data=as_form(_given(fields)))

    def download(self, target: IO[bytes], /, **query: Any) -> httpx.Headers:
        with self._response("GET", params=_given(query)) as response:
            target.writelines(response.iter_bytes())
            return response.headers

    def _call(self, reply: type[R], method: str, **options: Any) -> R:
        with self._response(method, **options) as response:
            if response.headers.get("content-type") != "application/json":
                raise self._stranger(response)
            try:
                return reply.model_validate_json(response.read())
            except ValidationError as error:
                raise Unavailable(
                    f"The reply from {self.http.base_url} is not one that Blindpair {__version__} knows. "
                    "Install the version that the server has."
                ) from error

    @contextmanager
    def _response(self, method: str, **options: Any) -> Iterator[httpx.Response]:
        try:
            request = self.http.build_request(method, self.path, **options)
        except (TypeError, ValueError) as error:
            raise Invalid(f"A value cannot be sent: {error}. Give numbers and UTF-8 text.") from None
        try:
            with closing(self._send(request)) as response:
                if not response.is_success:
                    raise self._refusal(response)
                yield response
        except httpx.TransportError as error:
            mend = (
                "If its certificate is your own, set SSL_CERT_FILE to that certificate or its authority's."
                if "CERTIFICATE_VERIFY_FAILED" in str(error)
                else "Check that `blindpair serve` is running and that BLINDPAIR_URL is right."
            )
            raise Unavailable(
                f"No full answer from {self.http.base_url}: {error}. {mend} The request is safe to repeat."
            ) from None

    def _send(self, request: httpx.Request) -> httpx.Response:
        for pause in _PAUSES_SECONDS:
            try:
                response = self.http.send(request, stream=True)
            except (httpx.NetworkError, httpx.RemoteProtocolError):
                pass
            else:
                if response.status_code not in _PASSING_FAULTS:
                    return response
                response.close()
            time.sleep(pause)
        return self.http.send(request, stream=True)

    def _refusal(self, response: httpx.Response) -> Problem:
        if response.headers.get("content-type") != "application/problem+json":
            return self._stranger(response)
        response.read()
        problem, status = response.json(), response.status_code
        detail, errors = problem["detail"], problem.get("errors")
        if status == Unauthenticated.status:
            detail += " The admin gets one from `blindpair admin-link`."
        if readings := problem.get("readings"):
            return Ambiguous(errors[0]["message"], *((each["text"], each["fields"]) for each in readings))
        kind = _PROBLEMS.get(status, Invalid if response.is_client_error else Problem)
        return kind(detail, field=errors[0]["field"] if errors else None)

    def _stranger(self, response: httpx.Response) -> Problem:
        moved = f" to {response.headers['location']}" if response.has_redirect_location else ""
        return Unavailable(
            f"{self.http.base_url} answered {response.status_code} {response.reason_phrase}{moved}, but not "
            "as Blindpair does. Check BLINDPAIR_URL, and any proxy in between."
        )


def _given(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
