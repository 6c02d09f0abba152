"""Reads requests, writes replies, and describes both for OpenAPI."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar

from fastapi import Request, Response
from starlette.requests import ClientDisconnect

from haymaker.kernel.parsing import parse
from haymaker.kernel.refusals import RETRYABLE, Code, Refusal
from haymaker_server.application.service import Service
from haymaker_server.wire.encodings import from_json, to_json
from haymaker_server.wire.errors import STATUS
from haymaker_server.wire.frames import Refused

T = TypeVar("T")
Body = type | dict[str, Any] | str | tuple[str, ...]
"""A type, a JSON Schema, or one or more media types."""

SHAPES: list[type] = []
"""Every type that a route takes or gives. The OpenAPI document names them by their place here."""
SHAPE_KEY = "x-shape"
_START_BYTES = 512


def service_of(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


async def read_bytes(
    request: Request, most: int, raised: Callable[[bytes], float] | None = None
) -> bytes:
    """Read the body, and refuse one that is over `most` bytes or that stops arriving.

    `raised` is shown the start of a body that is too large, and gives the limit for that body.
    """
    too_large = Refusal(Code.TOO_LARGE, f"This request's body may hold {most} bytes at most")
    declared = request.headers.get("content-length", "")
    promised = int(declared) if declared.isdecimal() else 0
    if promised > most and raised is None:
        raise too_large
    body, bound = bytearray(), float(most)
    seconds, loop = service_of(request).limits.hello_seconds, asyncio.get_running_loop()
    try:
        async with asyncio.timeout(seconds) as stalling:
            async for chunk in request.stream():
                stalling.reschedule(loop.time() + seconds)
                body += chunk
                if max(len(body), promised) > bound:
                    # The last chunk is empty.
                    if raised is not None and chunk and len(body) < _START_BYTES:
                        continue
                    bound = raised(bytes(body[:_START_BYTES])) if raised else most
                    if max(len(body), promised) > bound:
                        raise too_large
    except TimeoutError:
        raise Refusal(Code.MALFORMED, f"The body stalled for {seconds} s") from None
    except ClientDisconnect:
        raise Refusal(Code.MALFORMED, "The body was cut off") from None
    return bytes(body)


async def read_json(request: Request) -> object:
    return from_json(await read_bytes(request, service_of(request).limits.frame_bytes) or b"{}")


async def read_model(request: Request, shape: type[T]) -> T:
    return parse(shape, await read_json(request), depth=service_of(request).limits.nesting)


def reply(value: object, status: int = 200) -> Response:
    return Response(to_json(value), status, {"Cache-Control": "no-store"}, "application/json")


def refuse(refusal: Refusal, command: str | None = None) -> Response:
    response = reply(Refused.of(refusal, command), STATUS[refusal.code])
    if refusal.code in RETRYABLE:
        response.headers["Retry-After"] = "1"
    if refusal.code == Code.UNAUTHORIZED:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


def described(
    gives: Body | None = None,
    takes: Body | None = None,
    status: int = 200,
) -> dict[str, Any]:
    """Return the arguments for a route's decorator."""
    refused = {"description": "Refused", "content": _content(Refused)}
    answered: dict[str, Any] = {"description": "Done"}
    if gives is not None:
        answered["content"] = _content(gives)
    body = {} if takes is None else {"requestBody": {"required": True, "content": _content(takes)}}
    return {
        "status_code": status,
        "response_class": Response,
        "responses": {status: answered, "4XX": refused, 503: refused},
        "openapi_extra": body,
    }


def _content(shape: Body) -> dict[str, Any]:
    if isinstance(shape, (str, tuple)):
        kinds = [shape] if isinstance(shape, str) else shape
        return {kind: {"schema": {"type": "string", "format": "binary"}} for kind in kinds}
    if isinstance(shape, type):
        SHAPES.append(shape)
        shape = {SHAPE_KEY: len(SHAPES) - 1}
    return {"application/json": {"schema": shape}}
