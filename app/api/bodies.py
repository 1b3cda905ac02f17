"""Reading a request's body: within its limit, and without holding up other requests."""

import codecs
from collections.abc import AsyncGenerator
from typing import Any

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from pydantic import ValidationError
from pydantic_core import from_json

from blindpair import limits
from blindpair.errors import Invalid, TooLarge
from blindpair.interpreter import UNINTERRUPTED


class BoundedRequest(Request):
    def __init__(self, request: Request, most_bytes: int, model: Any) -> None:
        """`model` is that of the route's body."""
        super().__init__(request.scope, request.receive)
        self.most_bytes, self.model = most_bytes, model
        self._refuse_above_limit(int(request.headers.get("content-length", 0)))

    def _refuse_above_limit(self, size: int) -> None:
        if size > self.most_bytes:
            raise TooLarge(
                f"The request is over this route's limit of {self.most_bytes // limits.MEGABYTE} MB. "
                "Send it in smaller parts."
            )

    async def stream(self) -> AsyncGenerator[bytes]:
        size = 0
        async for chunk in super().stream():
            size += len(chunk)
            self._refuse_above_limit(size)
            yield chunk

    async def json(self) -> Any:
        body = await self.body()
        if len(body) <= limits.MEGABYTE:
            return _parse(body)
        return await run_in_threadpool(self._read_large, body)

    def _read_large(self, body: bytes) -> Any:
        """FastAPI would check it on the event loop, and so halt every other request. It passes a model on."""
        with UNINTERRUPTED:
            parsed = _parse(body)
        try:
            return self.model.model_validate(parsed)
        except ValidationError:
            # FastAPI words the refusal.
            return parsed


def _parse(body: bytes) -> Any:
    # Parsed, a tiny value takes thirty times its size. Each follows one of these marks.
    if len(body) > limits.JSON_VALUES and sum(map(body.count, b",[{")) > limits.JSON_VALUES:
        raise TooLarge(f"The request has over {limits.JSON_VALUES:,} values. Send it in smaller parts.")
    try:
        # Unlike the standard parser, this refuses NaN, lone surrogates and endless nesting.
        return from_json(body.removeprefix(codecs.BOM_UTF8), allow_inf_nan=False)
    except ValueError as error:
        raise Invalid(f"The body is not valid JSON: {error}. Mend it there.", field="body") from None
