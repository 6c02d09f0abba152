"""Runs the application under uvicorn, on a socket that is already bound."""

import asyncio
import gc
import socket
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, nullcontext
from typing import Any, TypeVar

import uvicorn

from haymaker_server.http.app import make_app
from haymaker_server.service import Service

T = TypeVar("T")

_DRAIN_SECONDS = 10
# A frame a little too large gets a typed refusal. One far too large just closes the socket.
_FRAME_SLACK = 4
_GC_THRESHOLDS = (50_000, 20, 100)


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family, backlog=2048)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class _Guest(uvicorn.Server):
    """A server inside another program, whose signals it leaves alone."""

    def capture_signals(self) -> nullcontext[None]:  # type: ignore[override]
        return nullcontext()


@asynccontextmanager
async def in_background(service: Service, listener: socket.socket) -> AsyncIterator[None]:
    server = web_server(service, _Guest)
    serving = asyncio.create_task(server.serve([listener]))
    try:
        yield
    finally:
        server.should_exit = True
        await serving


def web_server(service: Service, kind: type[uvicorn.Server] = uvicorn.Server) -> uvicorn.Server:
    return kind(
        uvicorn.Config(
            make_app(service),
            lifespan="off",
            log_config=None,
            access_log=False,
            server_header=False,
            ws="websockets-sansio",
            ws_per_message_deflate=False,
            ws_max_size=service.limits.frame_bytes * _FRAME_SLACK,
            timeout_graceful_shutdown=_DRAIN_SECONDS,
        )
    )


def calm_the_collector() -> None:
    """Full collections that walk every module are what make a slow command."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(*_GC_THRESHOLDS)


def run(main: Coroutine[Any, Any, T]) -> T:
    with asyncio.Runner(loop_factory=_fastest_loop()) as runner:
        return runner.run(main)


def _fastest_loop() -> Callable[[], asyncio.AbstractEventLoop] | None:
    try:
        import uvloop
    except ImportError:
        return None
    return uvloop.new_event_loop
