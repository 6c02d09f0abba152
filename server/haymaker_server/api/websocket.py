"""Serves the WebSocket straight over ASGI, since it is the hot path and needs no routing."""

import asyncio
import re
from collections.abc import Awaitable
from contextlib import suppress

from msgspec import UNSET
from starlette.types import Message, Receive, Scope, Send

from haymaker.kernel import views
from haymaker.kernel.parsing import parse
from haymaker.kernel.records import Head
from haymaker.kernel.refusals import RETRYABLE, Code, Refusal, invalid
from haymaker.kernel.table import SERVER, SPECTATOR
from haymaker.kernel.views import Viewer
from haymaker.referee import commands
from haymaker.referee.handlers.automatic import dismiss_disconnected
from haymaker.referee.transaction import Transaction
from haymaker_server.application.service import Service, stopping
from haymaker_server.auth.access import Access, revoked, system_access
from haymaker_server.clock import ticks
from haymaker_server.live.fight import LiveFight
from haymaker_server.live.outbox import Encoded, Outbox
from haymaker_server.live.writer import Repeat, submit
from haymaker_server.wire import building
from haymaker_server.wire.encodings import JSON, MSGPACK, Dialect, from_json, from_msgpack
from haymaker_server.wire.frames import Done, Hello, Pulse, Refused, Welcome

TRY_AGAIN_LATER = 1013
POLICY_VIOLATION = 1008
_PATH = re.compile(r"/v1/fights/([^/]+)/socket")
_CLOSING_SECONDS = 2
_PULSE_SECONDS = 1
_STALLED_BACKLOG_SECONDS = 30


class _Gone(Exception):
    """The client has closed the socket."""


async def serve_socket(service: Service, scope: Scope, receive: Receive, send: Send) -> None:
    await receive()
    path = _PATH.fullmatch(scope["path"])
    if path is None:
        await send({"type": "websocket.close"})
        return
    subprotocol = next((each for each in scope["subprotocols"] if each in (MSGPACK, JSON)), None)
    service.sockets += 1
    try:
        with suppress(_Gone, OSError):
            await send({"type": "websocket.accept", "subprotocol": subprotocol})
            await Connection(service, receive, send, subprotocol == MSGPACK).run(path[1])
    finally:
        service.sockets -= 1


class Connection:
    def __init__(self, service: Service, receive: Receive, send: Send, binary: bool) -> None:
        self.access = Access(SPECTATOR)
        self.dialect = Dialect(binary)
        self.wants_presence = False
        self.outbox = Outbox(self._sending, service.limits.unsent_bytes, self._too_slow)
        self._service = service
        self._receive = receive
        self._send = send
        self._live: LiveFight | None = None
        self._refusal: Refusal | None = None
        self._lifetime = asyncio.timeout(None)
        self._commanding = False
        self._next_pulse: asyncio.TimerHandle | None = None

    async def run(self, fight: str) -> None:
        try:
            # In a task of its own, each command wakes it without passing through the middleware.
            if refusal := await asyncio.create_task(self._serve(fight)):
                await self._close(refusal)
        finally:
            self.outbox.abandon()

    async def _serve(self, fight: str) -> Refusal | None:
        """Serve the socket, and return why it must close, or None if the client has gone."""
        try:
            async with self._lifetime:
                live = await self._handshake(fight)
                while self._refusal is None:
                    data = _data(await self._receive())
                    if self._refusal is None:
                        await self._run_command(live, data)
        except (_Gone, OSError) as error:
            if not isinstance(error, TimeoutError):
                return None
        except Exception as error:
            self._refusal = self._refusal or self._service.node.refusal_for(error, fight)
        finally:
            self._leave()
        return self._refusal or Refusal(Code.UNAVAILABLE, "The socket has stalled")

    def disconnect(self, refusal: Refusal) -> None:
        self.outbox.close()
        self.drain(refusal)

    def drain(self, refusal: Refusal) -> None:
        if self._refusal is None:
            self._refusal = refusal
            # A command that is under way is left to finish, so that its outcome is known.
            if not self._commanding:
                self._lifetime.reschedule(0)

    def _too_slow(self) -> None:
        self._service.metrics.slow_readers += 1
        self.disconnect(
            Refusal(Code.UNAVAILABLE, "You fell too far behind; connect again and resume")
        )

    async def _handshake(self, fight_id: str) -> LiveFight:
        service, limits = self._service, self._service.limits
        if service.sockets > limits.sockets:
            raise Refusal(Code.UNAVAILABLE, f"This server holds {limits.sockets} sockets at most")
        hello = await self._hello()
        live, self.access = await service.enter(fight_id, hello.token)
        self.dialect = Dialect(self.dialect.binary, hello.raw, hello.narrate)
        self.wants_presence = hello.presence
        resume_from = await _resume_point(live, hello)
        self._check_room(live)
        # An await between reading the fight and subscribing to it would lose an update.
        fight, log = live.fight, live.log()
        viewer = Viewer.in_seat(self.access.seat, fight.table)
        self._live = live
        live.subscribers.add(self)
        await self._send_now(self.dialect.encode(_welcome(live, self.access, viewer)))
        backlog = building.BacklogFrames(viewer, self.dialect, fight)
        async for some in log.slices(resume_from or fight.head):
            for frame in backlog.add(some):
                await self._send_now(frame)
        # Updates have queued up meanwhile, and follow the backlog.
        self.outbox.start()
        if hello.pulse:
            self._pulse()
        return live

    def _pulse(self) -> None:
        self._next_pulse = asyncio.get_running_loop().call_later(_PULSE_SECONDS, self._pulse)
        self._put(Pulse())

    async def _hello(self) -> Hello:
        seconds = self._service.limits.hello_seconds
        try:
            async with asyncio.timeout(seconds):
                frame = self._decode(_data(await self._receive()))
        except TimeoutError:
            raise Refusal(Code.MALFORMED, f"Say hello within {seconds} s of connecting") from None
        if not isinstance(frame, dict) or frame.get("type") != "hello":
            raise invalid("type", "the first frame must be hello")
        return parse(Hello, frame, depth=self._service.limits.nesting)

    def _check_room(self, live: LiveFight) -> None:
        if self._service.draining:
            raise stopping()
        if live.ended_by is not None or not live.admits(self.access):
            raise live.ended_by or revoked()
        # Counted seat by seat, so that a crowd of watchers cannot keep a player out.
        most, sockets = self._service.limits.sockets_a_fight, live.subscribers.sockets
        if len(sockets) >= most and sum(m.access.seat == self.access.seat for m in sockets) > 3:
            raise Refusal(Code.LIMIT_REACHED, f"A fight holds {most} sockets at most")

    async def _run_command(self, live: LiveFight, data: Encoded) -> None:
        command_id = None
        self._commanding = True
        try:
            frame = self._decode(data)
            command_id = building.command_id(frame)
            body = frame.get("command")  # type: ignore[attr-defined]
            command, outcome = await self._service.command(
                live, self.access, command_id, body, True
            )
        except Exception as error:
            self._put(Refused.of(live.node.refusal_for(error, live.id), command_id))
            # A refusal may not have waited for anything, and a flood must let others have a turn.
            await asyncio.sleep(0)
            return
        finally:
            self._commanding = False
        if isinstance(outcome, Repeat):
            self._put(Done(command_id, outcome.head))
        if isinstance(command, commands.Enlist):
            enlisted = outcome.head if isinstance(outcome, Repeat) else outcome.after.seq
            self._hold_witness(live, enlisted)
        elif isinstance(command, commands.CarryOn):
            self._hold_witness(live, command.witness)

    def _hold_witness(self, live: LiveFight, number: int) -> None:
        table, held = live.fight.table, live.subscribers.witnesses
        for departed in [each for each in held if table.witness(each) is None]:
            del held[departed]
        witness = table.witness(number)
        if witness is not None and witness.seat == self.access.seat:
            held[number] = self

    def _leave(self) -> None:
        if self._next_pulse is not None:
            self._next_pulse.cancel()
        self.outbox.close()
        live, self._live = self._live, None
        if live is not None:
            live.last_used = ticks()
            if (witnesses := live.subscribers.remove(self)) and live.ended_by is None:
                live.node.spawn(_dismiss_witnesses(live, witnesses))

    async def _close(self, refusal: Refusal) -> None:
        code = TRY_AGAIN_LATER if refusal.code in RETRYABLE else POLICY_VIOLATION
        with suppress(OSError, RuntimeError):
            async with asyncio.timeout(_CLOSING_SECONDS):
                await self.outbox.flushed()
                await self._sending(self.dialect.encode(Refused.of(refusal)))
                await self._send({"type": "websocket.close", "code": code, "reason": refusal.code})

    def _decode(self, data: Encoded) -> object:
        most = self._service.limits.frame_bytes
        if len(data) > most:
            raise Refusal(Code.TOO_LARGE, f"A frame holds {most} bytes at most")
        return from_msgpack(data) if self.dialect.binary else from_json(data)

    def _put(self, frame: object) -> None:
        self.outbox.put(self.dialect.encode(frame))

    def _sending(self, data: Encoded) -> Awaitable[None]:
        kind = "bytes" if type(data) is bytes else "text"
        return self._send({"type": "websocket.send", kind: data})

    async def _send_now(self, data: Encoded) -> None:
        try:
            async with asyncio.timeout(_STALLED_BACKLOG_SECONDS):
                await self._sending(data)
        except RuntimeError:
            raise _Gone from None


def _data(incoming: Message) -> Encoded:
    if incoming["type"] != "websocket.receive":
        raise _Gone
    data: Encoded | None = incoming.get("bytes")
    return incoming.get("text") or "" if data is None else data


def _welcome(live: LiveFight, access: Access, viewer: Viewer) -> Welcome:
    fight, signed = live.fight, live.heartbeat()
    return Welcome(
        fight=live.id,
        seat=access.seat,
        head=signed.head,
        hash=signed.hash,
        key=signed.key,
        signature=signed.signature,
        now=live.now(),
        state=viewer.state(fight),
        prompt=viewer.prompt(fight),
        draw=views.draw(fight),
        finished=fight.finished,
        read_only=live.read_only,
        campaign=live.campaign_for(access) or UNSET,
    )


async def _resume_point(live: LiveFight, hello: Hello) -> Head | None:
    if hello.after is None:
        return None
    if hello.after <= live.fight.seq:
        at_head = hello.after == live.fight.seq
        head = live.fight.head if at_head else await live.log().head_at(hello.after)
        if hello.hash in (None, head.hash):
            return head
    problem = f"Your event {hello.after} is not in this log, which ends at {live.fight.seq}"
    raise Refusal(Code.DIVERGED, f"{problem}; keep your copy, and start again from 0", "after")


async def _dismiss_witnesses(live: LiveFight, witnesses: list[int]) -> None:
    """Log that a closed socket's witnesses have left, unless another socket has taken them over."""

    def act(tx: Transaction) -> None:
        gone = [number for number in witnesses if number not in live.subscribers.witnesses]
        dismiss_disconnected(tx, gone, live.node.id)

    await submit(live, system_access(SERVER), None, act)
