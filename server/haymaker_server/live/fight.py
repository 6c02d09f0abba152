"""Holds one fight in memory, as the store has confirmed it, and publishes each change to it.

`writer` adds this node's commands to the fight, and `follower` adds those of other nodes.
"""

import asyncio
import os
from collections.abc import Callable, Mapping, Sequence

import msgspec

from haymaker.kernel.codec import Logged
from haymaker.kernel.events import FightPublished, LinkIssued, LinkRevoked
from haymaker.kernel.fight import Fight
from haymaker.kernel.refusals import Code, Refusal
from haymaker.log.fightfile import Header
from haymaker.referee.referee import Referee
from haymaker.referee.transaction import DiceSource
from haymaker_server.auth import tokens
from haymaker_server.auth.access import Access, revoked
from haymaker_server.auth.origin import origin_in
from haymaker_server.clock import now, ticks
from haymaker_server.live.node import Node
from haymaker_server.live.subscribers import Subscribers
from haymaker_server.stores.log_reader import StoredLog
from haymaker_server.stores.snapshot_allowance import SnapshotAllowance
from haymaker_server.wire.building import Change
from haymaker_server.wire.frames import Heartbeat

_CHANGES_OF_ACCESS = (LinkIssued, LinkRevoked, FightPublished)

Secrets = Mapping[str, bytes | None]
"""Secrets to set by name. A value of None removes one."""


class LiveFight:
    def __init__(self, node: Node, stored_as: str, fight: Fight, secrets: dict[str, bytes]) -> None:
        self.node = node
        self.id = stored_as
        self.fight = fight
        """This only ever holds what the store has confirmed."""
        self.subscribers = Subscribers(node.id, self._announce)
        self.lock = asyncio.Lock()
        """Whoever writes to the fight or catches up with the store holds this."""
        self.in_doubt = False
        """Whether an append was sent whose outcome is not known."""
        self.last_used = ticks()
        self._last_changed = self.last_used
        self.last_stored = 0
        self.wrote_last = False
        """Whether this node stored the latest command."""
        self.ended_by: Refusal | None = None
        """Why this copy is out of service, once it is."""
        self.waits_for_room = False
        """Whether its scheduled action was refused because its creator key is spent."""
        self.snapshot_allowance = SnapshotAllowance()
        self.on_change: Callable[[], None] = lambda: None
        self._heartbeat: Heartbeat | None = None
        self.campaign_secrets: Mapping[str, bytes] = {}
        """Those of the campaign that it is part of, as last read."""
        self.replace_secrets(secrets)
        dice_source = DiceSource(secrets.get(tokens.DICE_KEY, b""), os.urandom)
        self.referee = Referee(dice_source, node.limits)

    @property
    def read_only(self) -> bool:
        return tokens.IMPORTED in self.secrets

    @property
    def creator(self) -> str | None:
        """Return the creator key or family whose budget it counts towards, if it has one."""
        return tokens.creator_in(self.secrets)

    @property
    def campaign(self) -> str | None:
        """Return the id of the campaign that it is part of, unless that has been deleted."""
        return self.origin.campaign if self.origin and self.campaign_secrets else None

    @property
    def shared_seats(self) -> list[str]:
        """Return the seats whose links are the campaign's."""
        return list(self.origin.seats) if self.origin and self.campaign else []

    @property
    def own_secrets(self) -> dict[str, bytes]:
        """Return its secrets, less the tokens that its campaign has superseded."""
        gone = (
            self.origin.superseded(self.campaign_secrets) if self.origin and self.campaign else ()
        )
        names = set(map(tokens.token_name, gone))
        return {name: value for name, value in self.secrets.items() if name not in names}

    @property
    def linked_seats(self) -> list[str]:
        return sorted(set(self._seats.values()))

    @property
    def busy(self) -> bool:
        return self.lock.locked() or bool(self.subscribers.sockets)

    def now(self) -> int:
        """Return the time of day. While a wait is being timed, setting it back changes nothing."""
        fight = self.fight
        if fight.table.draw is None and fight.deadline is None:
            return now()
        return max(now(), fight.updated + ticks() - self._last_changed)

    def log(self) -> StoredLog:
        return StoredLog(self.node.store, self.id, self.fight.seq)

    def seat_of(self, token: bytes) -> str | None:
        return self._seats.get(token)

    def admits(self, access: Access) -> bool:
        if access.token is None:
            return access.by_key or (self.fight.table.public and not self.read_only)
        return access.token in self._seats

    def campaign_for(self, access: Access) -> str | None:
        """Return the id of its campaign, if the same token or key opens that."""
        opens = access.by_key or access.token in tokens.seats_by_digest(self.campaign_secrets)
        return self.campaign if opens else None

    def require_writable(self) -> None:
        if self.read_only:
            raise Refusal(Code.READ_ONLY, "This fight was imported; fork it to play on")

    def heartbeat(self) -> Heartbeat:
        """Return the log's head, signed."""
        if self.read_only:
            # Anyone can write a file that claims any fight's id, so our key never signs one.
            own = msgspec.msgpack.decode(self.secrets[tokens.IMPORTED], type=Header)
            return Heartbeat(own.head, own.hash, own.key, own.signature)
        head, signer, signed = self.fight.head, self.node.signer, self._heartbeat
        if signed is None or (signed.hash, signed.key) != (head.hash, signer.key):
            signed = Heartbeat(*head, signer.key, signer.sign(self.fight.id, head))
        self._heartbeat = signed
        return signed

    def advance(self, logged: Sequence[Logged], after: Fight) -> Change:
        """Move on by one stored command, and tell the sockets, the projector and the scheduler."""
        change = Change(self.fight, logged, after)
        self.fight, self._last_changed = after, ticks()
        if isinstance(logged[0].event, _CHANGES_OF_ACCESS):
            self.disconnect_revoked()
        self.subscribers.publish(change)
        if after.finished and not change.before.finished:
            self.subscribers.broadcast(self.heartbeat())
        self.node.projector.changed(self)
        self.on_change()
        return change

    def disconnect_revoked(self) -> None:
        for socket in self.subscribers.sockets:
            if not self.admits(socket.access):
                socket.disconnect(revoked())

    def retire(self, reason: Refusal) -> None:
        """Take this copy out of service, and close its sockets with the reason."""
        self.ended_by = reason
        self.subscribers.disconnect_all(reason)
        self.on_change()

    def replace_secrets(self, secrets: dict[str, bytes]) -> None:
        self.secrets, self.origin = secrets, origin_in(secrets)
        self._seats = tokens.seats_by_digest(secrets)
        if self.origin and self.campaign_secrets:
            self._seats = self.origin.admitting(self._seats, self.campaign_secrets)

    def amend_secrets(self, changes: Secrets) -> None:
        """Make the same changes in memory that the store has just made."""
        amended = {**self.secrets, **changes}
        self.replace_secrets({name: value for name, value in amended.items() if value is not None})

    def _announce(self, announcement: bytes) -> None:
        self.node.spawn(self.node.store.pubsub.announce(self.id, announcement))
