"""Lets only the server's own pages, and those that the host names, use it from a browser."""

from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket

from haymaker.kernel.refusals import Code, Refusal
from haymaker_server.api.http.exchange import refuse
from haymaker_server.api.http.retries import IDEMPOTENCY_KEY
from haymaker_server.config import ANY_ORIGIN, Config, origin_of

__all__ = ["guarded"]


def guarded(app: ASGIApp, config: Config) -> ASGIApp:
    """Wrap the application in CORS, and check each socket's origin, which browsers do not."""
    allowed = set(config.allowed_origins)
    inner = app
    if allowed:
        inner = CORSMiddleware(
            app,
            allow_origins=config.allowed_origins,
            allow_methods=["*"],
            allow_headers=["Authorization", "Content-Type", IDEMPOTENCY_KEY],
            expose_headers=["Retry-After", "Content-Disposition"],
        )
    if config.public_url:
        allowed.add(origin_of(config.public_url))

    def welcome(headers: Headers) -> bool:
        origin = headers.get("origin", "").lower()
        if not origin or origin in allowed or ANY_ORIGIN in allowed:
            return True
        # The scheme is left out, since a proxy may have taken the TLS off.
        return origin.partition("://")[2] == headers.get("host", "").lower()

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "websocket" or welcome(Headers(scope=scope)):
            await inner(scope, receive, send)
            return
        refusal = Refusal(Code.FORBIDDEN, "This page's origin needs the server's --allow-origin")
        await WebSocket(scope, receive, send).send_denial_response(refuse(refusal))

    return guard
