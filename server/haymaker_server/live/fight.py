"""One fight in memory: decide, store, and only then tell."""

import asyncio
import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import msgspec

from haymaker.kernel.codec import Logged
from haymaker.kernel.events import FightPublished, LinkIssued, LinkRevoked
from haymaker.kernel.fight import Fight
from haymaker.kernel.records import BrokenLog, Head
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.table import SERVER
from haymaker.log.fightfile import Header
from haymaker.referee.referee import Act, Decision, Referee
from haymaker.referee.transaction import CommandContext, DiceSource, Transaction
from haymaker_server.auth import tokens
from haymaker_server.clock import now
from haymaker_server.live.node import Node
from haymaker_server.live.subscribers import Access, Subscribers
from haymaker_server.stores.contract import Append, StoreUnavailable
from haymaker_server.stores.log_reader import (
    StoredLog,
    command_key,
    entries,
    no_such_fight,
    wants_snapshot,
)
from haymaker_server.wire.building import Change
from haymaker_server.wire.errors import as_refusal
from haymaker_server.wire.frames import Heartbeat

# Each lost race means that someone else's command was stored, so few are ever needed.
_ATTEMPTS = 64
_CHANGES_OF_ACCESS = (LinkIssued, LinkRevoked, FightPublished)

Secrets = Mapping[str, bytes | None]


class Repeat(NamedTuple):
    """The command had already taken effect, and left this head."""

    head: int


class LiveFight:
    def __init__(self, node: Node, stored_as: str, fight: Fight, secrets: dict[str, bytes]) -> None:
        self.node = node
        self.id = stored_as
        self.fight = fight
        """Only ever what the store has confirmed."""
        self.subscribers = Subscribers(node.id, self._announce)
        self.last_used = now()
        self.last_stored = 0
        self.wrote_last = False
        self.ended_by: Refusal | None = None
        """Set once this copy is out of service."""
        self.on_change: Callable[[], None] = lambda: None
        self._lock = asyncio.Lock()
        self._in_doubt = False
        self._heartbeat: Heartbeat | None = None
        self._hold(secrets)
        dice_source = DiceSource(secrets.get(tokens.DICE_KEY, b""), os.urandom)
        self.referee = Referee(dice_source, node.limits)

    @property
    def read_only(self) -> bool:
        return tokens.IMPORTED in self.secrets

    @property
    def busy(self) -> bool:
        return self._lock.locked() or bool(self.subscribers.sockets)

    def log(self) -> StoredLog:
        return StoredLog(self.node.store, self.id, self.fight.seq)

    def seat_of(self, token: bytes) -> str | None:
        return self._seats.get(token)

    def admits(self, access: Access) -> bool:
        if access.token is None:
            return access.by_key or (self.fight.table.public and not self.read_only)
        return access.token in self._seats

    def heartbeat(self) -> Heartbeat:
        if self.read_only:
            # Anyone can write a file that claims any fight's id, so our key never signs one.
            own = msgspec.msgpack.decode(self.secrets[tokens.IMPORTED], type=Header)
            return Heartbeat(own.head, own.hash, own.key, own.signature)
        head, signer = self.fight.head, self.node.signer
        if self._heartbeat is None or self._heartbeat.hash != head.hash:
            self._heartbeat = Heartbeat(*head, signer.key, signer.sign(self.fight.id, head))
        return self._heartbeat

    async def submit(
        self,
        access: Access,
        command: str | None,
        act: Act,
        secrets: Secrets | None = None,
        by_socket: bool = False,
    ) -> Change | Repeat:
        """Carry out an act. One with a command id takes effect once, however often it is sent."""
        if self.read_only:
            raise Refusal(Code.READ_ONLY, "This fight was imported; fork it to play on")
        async with self._lock:
            self.last_used = now()
            try:
                for _ in range(_ATTEMPTS):
                    if outcome := await self._attempt(access, command, act, secrets, by_socket):
                        return outcome
            except StoreUnavailable:
                self.node.invalidate_epoch()
                raise
        raise Refusal(Code.UNAVAILABLE, "The fight is very busy; send the same thing again")

    async def refresh(self) -> None:
        """Take in whatever other nodes have stored."""
        async with self._lock:
            await self._catch_up()

    async def set_secrets(self, secrets: Secrets) -> None:
        await self.node.store.logs.set_secrets(self.id, secrets)
        self._amend(secrets)

    def retire(self, reason: Refusal) -> None:
        self.ended_by = reason
        self.subscribers.disconnect_all(reason)
        self.on_change()

    async def _attempt(
        self,
        access: Access,
        command: str | None,
        act: Act,
        secrets: Secrets | None,
        by_socket: bool,
    ) -> Change | Repeat | None:
        """None means that the log had moved on, and the act must be decided again."""
        node, store = self.node, self.node.store
        if self._in_doubt or self.ended_by:
            await self._catch_up()
        if not self.admits(access):
            raise revoked()
        await node.projector.lease(self.id)
        epoch = await node.epoch()
        if self.secrets.get(tokens.EPOCH) != epoch and self.fight.table.draw is None:
            await self._anchor_afresh(epoch)
            return None
        key = None if command is None else command_key(access.seat, command)
        try:
            decision = await self._decide(access.seat, command, act, by_socket)
        except Refusal:
            if key is not None and (head := await store.commands.find(self.id, key)) is not None:
                await self._catch_up()
                return Repeat(head)
            if await self._catch_up():
                return None
            raise
        if not decision.logged:
            return Repeat(self.fight.seq)
        return await self._store(decision, key, secrets)

    async def _decide(self, by: str, command: str | None, act: Act, by_socket: bool) -> Decision:
        absent = await self._absent_witnesses() if self.fight.table.witnesses else ()
        log, node = self.log(), self.node.id if by_socket else None
        context = CommandContext(by, command or os.urandom(6).hex(), now(), log, node, absent)
        return await log.with_history(partial(self.referee.decide, self.fight, context, act))

    async def _store(
        self, decision: Decision, key: str | None, secrets: Secrets | None
    ) -> Change | Repeat | None:
        self._in_doubt = True
        append = Append(self.id, self.fight.head, entries(decision.logged), key, secrets)
        outcome, head = await self.node.store.logs.append(append)
        if outcome != "stored":
            await self._catch_up()
            return Repeat(head) if outcome == "repeat" else None
        self._in_doubt, self.wrote_last, self.last_stored = False, True, self.last_used
        if secrets:
            self._amend(secrets)
        change = self._accept(decision.logged, decision.fight)
        if wants_snapshot(change.before.seq, change.logged):
            self.node.spawn(self.log().save_snapshot(change.after))
        for observer in self.node.observers:
            observer(self, change)
        return change

    async def _anchor_afresh(self, epoch: bytes) -> None:
        """The store may have lost draws whose links everyone has seen."""
        self._hold(await self.node.store.logs.secrets(self.id))
        if self.secrets.get(tokens.EPOCH) == epoch:
            return
        if (await self.node.store.epoch()).encode() != epoch:
            self.node.invalidate_epoch()
            return

        def anchor(tx: Transaction) -> None:
            tx.write(tx.dice_source.anchor("restore"))

        await self._store(
            await self._decide(SERVER, None, anchor, False), None, {tokens.EPOCH: epoch}
        )

    async def _absent_witnesses(self) -> set[int]:
        here, witnesses = self.node.id, self.fight.table.witnesses
        elsewhere = {witness.node for witness in witnesses if witness.node != here}
        dead = await self.node.dead_among(elsewhere) if elsewhere else elsewhere
        connected = self.subscribers.witnesses
        return {
            w.id for w in witnesses if w.node in dead or (w.node == here and w.id not in connected)
        }

    async def _catch_up(self) -> bool:
        """Whether there was anything to catch up on."""
        if self.ended_by is None:
            try:
                return await self._read_on()
            except BrokenLog as error:
                self.retire(as_refusal(error, self.id))
        assert self.ended_by is not None
        raise self.ended_by

    async def _read_on(self) -> bool:
        (head,) = await self.node.store.logs.heads([self.id])
        if head == self.fight.head:
            self._in_doubt = False
            return False
        if head is None:
            self.node.projector.forget(self.id)
            self.retire(no_such_fight())
            raise no_such_fight()
        log = StoredLog(self.node.store, self.id, head.seq)
        self._hold(await self.node.store.logs.secrets(self.id))
        self.wrote_last = False
        if head.seq > self.fight.seq and await log.head_at(self.fight.seq) == self.fight.head:
            await self._take_in(log)
        else:
            await self._start_over(log, head)
        self._in_doubt = False
        return True

    async def _take_in(self, log: StoredLog) -> None:
        """A command at a time, so that each makes one update here too."""
        fight = self.fight.copy()
        command: list[Logged] = []
        async for page in log.pages(fight.head):
            for logged in map(fight.rules.codec.read, page):
                if command and logged.public.command is not None:
                    self._accept(command, fight)
                    fight, command = fight.copy(), []
                await log.with_history(partial(fight.apply, logged, log))
                command.append(logged)
        self._accept(command, fight)

    async def _start_over(self, log: StoredLog, head: Head) -> None:
        """The store has gone back in time. Each client finds out where it stands as it resumes."""
        self.node.invalidate_epoch()
        fight = await log.fold(head.seq)
        await self.node.store.forget(self.id)
        await log.index_commands()
        await self.node.projector.lease(self.id)
        await self.set_secrets({tokens.EPOCH: None})
        self.fight = fight
        self.subscribers.disconnect_all(
            Refusal(Code.UNAVAILABLE, "The store has changed; connect again")
        )
        self.node.projector.changed(self)
        self.on_change()

    def _accept(self, logged: Sequence[Logged], after: Fight) -> Change:
        change = Change(self.fight, logged, after)
        self.fight = after
        if isinstance(logged[0].event, _CHANGES_OF_ACCESS):
            for socket in self.subscribers.sockets:
                if not self.admits(socket.access):
                    socket.disconnect(revoked())
        self.subscribers.publish(change)
        if after.finished and not change.before.finished:
            self.subscribers.broadcast(self.heartbeat())
        self.node.projector.changed(self)
        self.on_change()
        return change

    def _hold(self, secrets: dict[str, bytes]) -> None:
        self.secrets = secrets
        self._seats = tokens.seats_by_digest(secrets)

    def _amend(self, changes: Secrets) -> None:
        amended = {**self.secrets, **changes}
        self._hold({name: value for name, value in amended.items() if value is not None})

    def _announce(self, announcement: bytes) -> None:
        self.node.spawn(self.node.store.pubsub.announce(self.id, announcement))


def revoked() -> Refusal:
    return Refusal(Code.UNAUTHORIZED, "This link no longer works; ask the GM for a new one")


def system_access(name: str) -> Access:
    """For what the server does by itself, or for its host."""
    return Access(name, by_key=True)
