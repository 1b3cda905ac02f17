"""The headers that every response carries."""

from starlette.types import ASGIApp, Message, Receive, Scope, Send

_POLICY = (
    b"default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    b"form-action 'self'; frame-ancestors 'none'"
)
_ALWAYS = [
    (b"content-security-policy", _POLICY),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cross-origin-opener-policy", b"same-origin"),
]
_FOR_DATA = [*_ALWAYS, (b"cache-control", b"no-store")]
_FOR_PAGES = [*_ALWAYS, (b"cache-control", b"no-cache")]


class SecurityHeaders:
    """A response that sets one of these headers itself keeps its own."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                own = dict(message["headers"])
                defaults = _FOR_DATA if "/api/" in scope["path"] else _FOR_PAGES
                message["headers"] = [*message["headers"], *(pair for pair in defaults if pair[0] not in own)]
            await send(message)

        await self.app(scope, receive, send_with_headers)
