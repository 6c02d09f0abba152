"""Runs the application under uvicorn, on a socket that is already bound, and drains it."""

import asyncio
import gc
import math
import signal
import socket
import sys
import threading
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, nullcontext, suppress
from typing import Any, TypeVar

import uvicorn

from haymaker_server.api.app import make_app
from haymaker_server.application.service import Service

T = TypeVar("T")

DRAIN_SECONDS = 10
_CLOSING_SECONDS = 1
_HEAD_BYTES = 64 * 1024
_UNREAD_MS = 60_000
_KEEP_ALIVE_SECONDS = 5
_PING_SECONDS = 20
# The outbox stops at 64 KiB and one frame, so only the answers to a flood of pings reach this.
_WRITE_BUFFER_BYTES = 16 * 2**20
_TICKS_BETWEEN_SWEEPS = 10
# A frame a little too large gets a typed refusal. One far too large just closes the socket.
_FRAME_SLACK = 4
# 50,000 young objects at once hold up play for 30 ms. Full collections wait for heap growth.
_GC_THRESHOLDS = (10_000, 1, 1_000_000)
_TICK_SECONDS = 0.1  # uvicorn's.
_TICKS_BETWEEN_HEAP_CHECKS = 300
_SPARE_FILES = 256


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    both = host == "::" and socket.has_dualstack_ipv6()
    listener = socket.create_server((host, port), family=family, backlog=2048, dualstack_ipv6=both)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if sys.platform == "linux":
        # Closing a connection waits for the peer to read what is left, which a stalled one never
        # does. Accepted sockets inherit this bound on the wait.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _UNREAD_MS)
    return listener


class WebServer(uvicorn.Server):
    """Serves until `stop` is set. It leaves signals to the program around it."""

    def __init__(self, service: Service, stop: threading.Event) -> None:
        limits = service.limits
        super().__init__(
            uvicorn.Config(
                make_app(service),
                lifespan="off",
                log_config=None,
                access_log=False,
                server_header=False,
                # Unlike httptools, h11 bounds a request's head, and keeps the body of a request
                # that offers an upgrade to h2c.
                http="h11",
                h11_max_incomplete_event_size=_HEAD_BYTES,
                limit_connection_max_age=math.ceil(limits.hello_seconds),
                timeout_keep_alive=_KEEP_ALIVE_SECONDS,
                ws="websockets-sansio",
                ws_ping_interval=_PING_SECONDS,
                ws_ping_timeout=_PING_SECONDS,
                ws_per_message_deflate=False,
                ws_max_size=limits.frame_bytes * _FRAME_SLACK,
                timeout_graceful_shutdown=DRAIN_SECONDS,
            )
        )
        self._service = service
        self._stop = stop
        self._last_tick = time.monotonic()
        self._first_seen: dict[object, float] = {}
        self._blocks_in_use = sys.getallocatedblocks()

    def capture_signals(self) -> nullcontext[None]:  # type: ignore[override]
        return nullcontext()

    async def serve_on(self, listener: socket.socket) -> None:
        # On Windows, an event loop closes its listening socket when one connection is aborted
        # before it is accepted (CPython's gh-93821), and only one process's loop can wait on it.
        if sys.platform == "win32":
            await self.serve_by_thread(listener)
        else:
            await self.serve([listener])

    async def serve_by_thread(self, listener: socket.socket) -> None:
        """Serve a socket whose connections a thread accepts and hands to the event loop."""
        loop = asyncio.get_running_loop()

        def protocol() -> asyncio.Protocol:
            arguments = {"config": self.config, "server_state": self.server_state, "app_state": {}}
            return self.config.http_protocol_class(**arguments)

        def accept() -> None:
            while not self._stop.is_set():
                with suppress(OSError, RuntimeError):
                    taking = loop.connect_accepted_socket(protocol, listener.accept()[0])
                    asyncio.run_coroutine_threadsafe(taking, loop)

        self.config.load()
        listener.setblocking(True)
        threading.Thread(target=accept, daemon=True).start()
        await self.serve([])

    async def on_tick(self, counter: int) -> bool:
        earlier, self._last_tick = self._last_tick, time.monotonic()
        if counter > 1:
            self._service.metrics.loop_delay += max(0, self._last_tick - earlier - _TICK_SECONDS)
        if counter % _TICKS_BETWEEN_SWEEPS == 0:
            self._sweep_connections()
        if counter % _TICKS_BETWEEN_HEAP_CHECKS == 0:
            self._collect_if_grown()
        return await super().on_tick(counter) or self._stop.is_set()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Drain the sockets first, since uvicorn would lose the reply to a command under way."""
        for server in self.servers:
            server.close()
        fights, connections = self._service.registry.fights, self.server_state.connections
        others = len(connections) - sum(len(live.subscribers.sockets) for live in fights.values())
        self._service.drain()
        await _while(
            lambda: any(live.subscribers.sockets for live in fights.values()), DRAIN_SECONDS
        )
        await _while(lambda: len(connections) > others, _CLOSING_SECONDS)
        await super().shutdown(sockets)

    def _sweep_connections(self) -> None:
        """Close connections that never finish a request's head, or never read their pongs."""
        # uvicorn has closed a healthy HTTP connection by this age, unless a request is under way,
        # and `shutdown` lets such a request finish.
        overdue = self._last_tick - 2 * self._service.limits.hello_seconds - _KEEP_ALIVE_SECONDS
        earlier, self._first_seen = self._first_seen, {}
        for connection in list(self.server_state.connections):
            if type(connection) is self.config.ws_protocol_class:
                if connection.transport.get_write_buffer_size() > _WRITE_BUFFER_BYTES:
                    connection.transport.abort()
            elif not connection.transport.is_closing():
                since = self._first_seen[connection] = earlier.get(connection, self._last_tick)
                if since < overdue:
                    connection.shutdown()

    def _collect_if_grown(self) -> None:
        """Collect garbage once the heap has doubled, since `tune_gc` all but stops full runs."""
        if sys.getallocatedblocks() > 2 * self._blocks_in_use:
            gc.collect()
            self._blocks_in_use = sys.getallocatedblocks()


async def _while(condition: Callable[[], bool], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while condition() and time.monotonic() < deadline:
        await asyncio.sleep(0.01)


@asynccontextmanager
async def in_background(service: Service, listener: socket.socket) -> AsyncIterator[None]:
    stop = threading.Event()
    serving = asyncio.create_task(WebServer(service, stop).serve_on(listener))
    try:
        yield
    finally:
        stop.set()
        await serving


def stop_on_signals() -> threading.Event:
    """Return an event that SIGTERM or Ctrl-C sets. A second Ctrl-C does not wait for the drain."""
    stop = threading.Event()

    def handle(number: int, _: object) -> None:
        stop.set()
        if number == signal.SIGINT:
            signal.signal(number, signal.SIG_DFL)

    for name in ("SIGINT", "SIGTERM", "SIGBREAK"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), handle)
    return stop


def allow_sockets(wanted: int) -> int:
    """Raise the limit on open files, and give how many of those sockets it has room for."""
    if sys.platform == "win32":
        return wanted
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return wanted
    # Requests and refused sockets need files too. macOS refuses some values below `hard`.
    target = 2 * wanted + _SPARE_FILES
    target = target if hard == resource.RLIM_INFINITY else min(target, hard)
    while target > soft:
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (target, hard))
            soft = target
        except (ValueError, OSError, OverflowError):
            target //= 2
    return min(wanted, max(soft - _SPARE_FILES, soft // 2))


def tune_gc() -> None:
    """Make full garbage collections rare and short, since each one holds up a command."""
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
