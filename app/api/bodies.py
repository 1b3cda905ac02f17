"""Reading a request's body within its limits."""

import codecs
from collections.abc import AsyncGenerator
from typing import Any

from fastapi import Request
from pydantic_core import from_json

from blindpair import limits
from blindpair.errors import Invalid, TooLarge


class BoundedRequest(Request):
    def __init__(self, request: Request, most_bytes: int) -> None:
        super().__init__(request.scope, request.receive)
        self.most_bytes = most_bytes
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
        return _parse(await self.body())


def _parse(body: bytes) -> Any:
    # Parsed, a tiny value takes thirty times its size. Each follows one of these marks.
    if len(body) > limits.JSON_VALUES and sum(map(body.count, b",[{")) > limits.JSON_VALUES:
        raise TooLarge(f"The request has over {limits.JSON_VALUES:,} values. Send it in smaller parts.")
    try:
        # Unlike the standard parser, this refuses NaN, lone surrogates and endless nesting.
        return from_json(body.removeprefix(codecs.BOM_UTF8), allow_inf_nan=False)
    except ValueError as error:
        raise Invalid(f"The body is not valid JSON: {error}. Mend it there.", field="body") from None
