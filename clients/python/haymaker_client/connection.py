"""Keeps a session connected, and reconnects with backoff when its socket is lost."""

import asyncio
import random
from collections.abc import Callable
from contextlib import suppress

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.frames import CloseCode
from websockets.typing import Subprotocol

from haymaker.kernel.refusals import Code, Refusal
from haymaker_client.commands import PendingCommand
from haymaker_client.errors import Unreachable, reason_for
from haymaker_client.links import is_local
from haymaker_client.liveness import Liveness
from haymaker_client.server import tls_for
from haymaker_client.session import ReceiptAhead, Reconnect, Session

_PROTOCOL = Subprotocol("haymaker.v1.msgpack")
_LARGEST_FRAME = 64 * 1024 * 1024
_CLOSING_SECONDS = 0.5
_QUICK_SECONDS = 30
_LOST = (OSError, WebSocketException, EOFError, Reconnect)


def backoff_delay(attempt: int, outage: float) -> float:
    """Return the wait before reconnecting. It stays short at first, as a draw waits only 3 s."""
    longest = 0.5 if outage < _QUICK_SECONDS else 5.0
    return min(longest, 0.02 * (1 << min(attempt, 10))) * random.uniform(0.5, 1)


class Connection:
    def __init__(self, session: Session, patience: float, changed: Callable[[], None]) -> None:
        self._session, self._patience, self._changed = session, patience, changed
        self.liveness = Liveness(changed)
        self._to_write = asyncio.Event()
        server = session.link.server
        self._tls = tls_for(server)

    def flush(self) -> None:
        """Wake the writer to send whatever the session has ready."""
        self._to_write.set()

    async def run(self) -> None:
        """Stay connected until an error is raised. A first connection that fails is not retried."""
        session, clock = self._session, asyncio.get_running_loop().time
        attempt, lost_at = 0, 0.0
        while True:
            began = clock()
            try:
                await self._run_socket()
            except _LOST as error:
                if not (session.events or isinstance(error, ReceiptAhead)):
                    raise Unreachable(session.link.server, _reason(error)) from None
                closing = error.rcvd if isinstance(error, ConnectionClosed) else None
                if closing and closing.code == CloseCode.MESSAGE_TOO_BIG:
                    session.refuse_largest(Refusal(Code.TOO_LARGE, "That is too large to send"))
            # A server that welcomes and then drops at once must not be dialled in a tight loop.
            if not lost_at or (session.connected and clock() - began > 1):
                attempt, lost_at = 0, clock()
            was_connected = session.connected
            session.disconnected()
            if was_connected:
                self._changed()
            await asyncio.sleep(backoff_delay(attempt, clock() - lost_at))
            attempt += 1

    async def _run_socket(self) -> None:
        link = self._session.link
        async with connect(
            f"ws{link.server.removeprefix('http')}{link.path}/socket",
            subprotocols=[_PROTOCOL],
            compression=None,
            proxy=None if is_local(link.server) else True,
            open_timeout=2 * self._patience,
            ping_interval=self._patience / 2,
            ping_timeout=self._patience,
            close_timeout=_CLOSING_SECONDS,
            max_size=_LARGEST_FRAME,
            max_queue=None,
            ssl=self._tls,
        ) as socket:
            if socket.subprotocol != _PROTOCOL:
                raise Reconnect(f"it does not speak {_PROTOCOL}")
            await socket.send(self._session.hello())
            writing = asyncio.create_task(self._write(socket))
            try:
                await self._read(socket)
            finally:
                writing.cancel()
                self.liveness.reset()

    async def _read(self, socket: ClientConnection) -> None:
        session = self._session
        while True:
            # Pings are answered by a proxy or a stuck server too, so a welcome has its own limit.
            async with asyncio.timeout(None if session.connected else 6 * self._patience):
                data = await socket.recv()
            if refused := session.receive(data):
                asyncio.get_running_loop().call_later(refused.back_off(), self._retry, refused)
            self.liveness.received(session.last_frame_type)
            self.flush()
            self._changed()

    async def _write(self, socket: ClientConnection) -> None:
        with suppress(ConnectionClosed):
            while await self._to_write.wait():
                self._to_write.clear()
                for data in list(self._session.to_send()):
                    self.liveness.sent_command()
                    await socket.send(data)

    def _retry(self, pending: PendingCommand) -> None:
        pending.backing_off = False
        self.flush()


def _reason(error: BaseException) -> str:
    if isinstance(error, InvalidStatus):
        return f"it answered {error.response.status_code} where a fight's socket should be"
    return reason_for(error)
