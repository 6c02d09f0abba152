"""Bounds that uvicorn does not set on what one connection can make a server hold or do."""

import asyncio
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame
from websockets.http11 import Request

from haymaker_server.config import ServerLimits
from haymaker_server.live.outbox import PUSH
from haymaker_server.wire.framing import WHOLE_BINARY, lone_payload

__all__ = ["BoundedHttp", "BoundedSocket"]

_HEAD_BYTES = 64 * 1024
_MOST_FRAGMENTS = 16_384
# One read can hold 40,000 tiny frames, and parsing them all at once would hold up every fight.
_SLICE_BYTES = 4096
_LINGER_SECONDS = 5.0


class BoundedHttp(HttpToolsProtocol):
    """A request's head comes whole within the time to say hello, and its body never stalls."""

    def __init__(self, limits: ServerLimits, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._patience = limits.hello_seconds
        self._timer: asyncio.TimerHandle | None = None
        self._head_bytes: int | None = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._wait()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        if self._head_bytes is not None:
            if self._head_bytes > _HEAD_BYTES:
                self.send_400_response(f"A request's head holds {_HEAD_BYTES} bytes at most.")
                return
            self._head_bytes += len(data)
        if self._timer is None or self._head_bytes is None:
            self._wait()
        super().data_received(data)

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._head_bytes = 0
        self._stop_waiting()
        super().on_message_complete()

    def _wait(self) -> None:
        self._stop_waiting()
        self._timer = self.loop.call_later(self._patience, self._give_up)

    def _stop_waiting(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None

    def _give_up(self) -> None:
        if self.flow.read_paused:  # It is the server that is slow.
            self._wait()
        else:
            self.transport.abort()


class _Inbox:
    """What uvicorn needs of a queue, for one reader, in far less time and memory."""

    __slots__ = ("_loop", "_messages", "_reader")

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        self._messages: list[object] = []
        self._reader: asyncio.Future[object] | None = None

    @property
    def is_awaited(self) -> bool:
        return self._reader is not None and not self._reader.done()

    def empty(self) -> bool:
        return not self._messages

    def put_nowait(self, message: object) -> None:
        reader, self._reader = self._reader, None
        if reader is None or reader.done():
            self._messages.append(message)
        else:
            reader.set_result(message)

    def get(self) -> asyncio.Future[object]:
        reader = self._loop.create_future()
        if self._messages:
            reader.set_result(self._messages.pop(0))
        else:
            self._reader = reader
        return reader


class BoundedSocket(WebSocketsSansIOProtocol):
    def __init__(self, limits: ServerLimits, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._unsent_bytes = limits.unsent_bytes
        self._unparsed = b""
        self._between_messages = True
        """Certain only while every read has been one whole frame."""
        self.queue = self._inbox = _Inbox(self.loop)  # type: ignore[assignment]

    def data_received(self, data: bytes) -> None:
        if self._between_messages and self.handshake_initiated:
            payload = lone_payload(data) if len(data) <= _SLICE_BYTES else None
            if payload is None or not self.handshake_complete:
                self._between_messages = False
            elif data[0] == WHOLE_BINARY and not self.close_sent and self._inbox.is_awaited:
                self._inbox.put_nowait({"type": "websocket.receive", "bytes": payload})
                return
        if self._unparsed:
            self._unparsed += data
            self.transport.pause_reading()
        elif len(data) <= _SLICE_BYTES:
            super().data_received(data)
        else:
            self._unparsed = data
            self._parse_a_slice()

    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if not self.close_sent:
            self.scope["extensions"][PUSH] = self._push  # type: ignore[assignment]

    def send_receive_event_to_app(self) -> None:
        """Reading stops only once frames pile up. Stopping for each costs two system calls."""
        if self.read_paused or not self.queue.empty():
            super().send_receive_event_to_app()
        else:
            self.read_paused = True
            super().send_receive_event_to_app()
            self.read_paused = False

    def handle_ping(self) -> None:
        """Pongs go round the outbox, so they need their own bound."""
        if self.transport.is_closing():
            return
        super().handle_ping()
        if self.transport.get_write_buffer_size() > self._unsent_bytes:
            self.transport.abort()

    def handle_cont(self, event: Frame) -> None:
        """Empty fragments add nothing to a message's size."""
        if len(self.frames) < _MOST_FRAGMENTS:
            super().handle_cont(event)
        else:
            self.transport.abort()

    def on_task_complete(self, task: asyncio.Task[None]) -> None:
        """Closing waits for the peer to read what is left, which a stalled one never does."""
        super().on_task_complete(task)
        if self.transport.get_write_buffer_size():
            self.loop.call_later(_LINGER_SECONDS, self.transport.abort)

    def _push(self, frame: bytes) -> int:
        transport = self.transport
        if self.close_sent or transport.is_closing():
            return 0
        transport.write(frame)
        return 0 if self.writable.is_set() else transport.get_write_buffer_size()

    def _parse_a_slice(self) -> None:
        data, self._unparsed = self._unparsed[:_SLICE_BYTES], self._unparsed[_SLICE_BYTES:]
        if not self.transport.is_closing():
            super().data_received(data)
        if self.transport.is_closing():
            self._unparsed = b""
        elif self._unparsed:
            # Otherwise uvicorn would read on once its queue is empty, with this still to parse.
            self.read_paused = False
            self.transport.pause_reading()
            self.loop.call_soon(self._parse_a_slice)
        elif self.close_sent or self.queue.empty():
            self.read_paused = False
            self.transport.resume_reading()
        else:
            self.read_paused = True
