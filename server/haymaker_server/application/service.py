"""Wires a running server together, for its routes and sockets to use."""

import logging
import os
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from time import perf_counter

from haymaker.kernel.records import EMPTY
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.table import GM, SERVER, SPECTATOR
from haymaker.referee.commands import Command, read_command
from haymaker.referee.encounters import Encounter
from haymaker.referee.handlers.links import seats_with_links
from haymaker.referee.handlers.secret_rolls import commit_to_secret_dice, lacks_secret_dice
from haymaker.referee.referee import Referee, dispatch
from haymaker.referee.transaction import CommandContext, DiceSource
from haymaker_server.application.campaigns.repository import Campaigns
from haymaker_server.application.rate_limits import RateLimiter
from haymaker_server.auth import tokens
from haymaker_server.auth.access import Access, revoked, system_access
from haymaker_server.auth.keys import Keys, expired_run_key
from haymaker_server.auth.origin import origin_in
from haymaker_server.auth.signing_key import SigningKey
from haymaker_server.clock import now
from haymaker_server.config import Config
from haymaker_server.jobs.pool import JobPool
from haymaker_server.live.fight import LiveFight
from haymaker_server.live.follower import refresh
from haymaker_server.live.metrics import Metrics, Sample
from haymaker_server.live.node import Node
from haymaker_server.live.periodic import PeriodicTasks
from haymaker_server.live.registry import FightRegistry
from haymaker_server.live.writer import Repeat, submit
from haymaker_server.stores.contract import Append, Store
from haymaker_server.stores.log_reader import StoredLog, command_key, entries, no_such_fight
from haymaker_server.webhooks.delivery import WebhookDelivery
from haymaker_server.wire.building import Change

log = logging.getLogger("haymaker")

_TASK_SECONDS_AT_EXIT = 2


class Service:
    def __init__(self, node: Node) -> None:
        self.node = node
        self.config, self.limits, self.store = node.config, node.limits, node.store
        self.registry = FightRegistry(node)
        self.keys = Keys(node.config, node.store.settings)
        self.jobs = JobPool(node.limits)
        self.delivery = WebhookDelivery(node)
        node.observers.append(self.delivery.stored)
        self.campaigns = Campaigns(self.registry, self.keys)
        node.observers.append(self.campaigns.stored)
        self.sockets = 0
        self.draining = False
        self.metrics = Metrics()
        node.observers.append(self._count_events)
        self._rate_limiter = RateLimiter(node.limits.commands_a_second)

    async def enter(self, fight: str, token: str | None) -> tuple[LiveFight, Access]:
        """Open a fight with a token. A key that owns the fight reads it as a spectator would."""
        live = await self.registry.open(fight)
        if token and (seat := live.seat_of(tokens.digest(token))):
            return live, Access(seat, tokens.digest(token))
        holder = await self.keys.identify(token) if token else None
        if holder is not None and holder.owns(live.creator):
            return live, Access(SPECTATOR, by_key=True, key=tokens.digest(token or ""))
        if not token and live.admits(Access(SPECTATOR)):
            return live, Access(SPECTATOR)
        if token and holder is None and tokens.is_run_key(token):
            raise expired_run_key()
        problem = "That token is not for this fight" if token else "This fight needs a token"
        raise Refusal(Code.UNAUTHORIZED, f"{problem}; use the whole link that the GM gave you")

    async def command(
        self, live: LiveFight, access: Access, command_id: str, body: object, by_socket: bool
    ) -> tuple[Command | None, Change | Repeat]:
        began = perf_counter()
        try:
            settled = await self._run_command(live, access, command_id, body, by_socket)
        except Exception as error:
            refusal = self.node.refusal_for(error, live.id)
            self.metrics.settled(refusal.code, perf_counter() - began)
            raise refusal from None
        outcome = "repeat" if isinstance(settled[1], Repeat) else "stored"
        self.metrics.settled(outcome, perf_counter() - began)
        return settled

    async def _run_command(
        self, live: LiveFight, access: Access, command_id: str, body: object, by_socket: bool
    ) -> tuple[Command | None, Change | Repeat]:
        command: Command | None = None
        try:
            self._rate_limiter.charge(live, access.seat)
            command = read_command(body, self.limits.nesting)
        except Refusal:
            # The id is looked up before any refusal, but a flood must not queue for the fight.
            head = await self.store.commands.find(live.id, command_key(access.seat, command_id))
            if head is None:
                raise
            await refresh(live)
            with suppress(Refusal):
                command = read_command(body, self.limits.nesting)
            return command, Repeat(head)
        if lacks_secret_dice(live.fight.table, access.seat, command):
            # A command of its own, so that the commitment is stored before the roll is decided.
            await submit(live, system_access(SERVER), None, commit_to_secret_dice)
        return command, await submit(
            live, access, command_id, dispatch(command), by_socket=by_socket
        )

    async def create(
        self,
        encounter: Encounter,
        creator: str | None,
        previous: str | None = None,
        inherited: Mapping[str, bytes] | None = None,
        issuer: tokens.Issuer = tokens.RANDOM,
        base: str | None = None,
    ) -> tuple[LiveFight, dict[str, str]]:
        """Create a fight, and return it with a token for each seat that did not inherit one."""
        fight_id, secrets = issuer.fight_id(), await self.fresh_secrets(creator)
        referee = Referee(DiceSource(secrets[tokens.DICE_KEY], os.urandom), self.limits)
        history = StoredLog(self.store, fight_id, 0)
        context = CommandContext(GM, os.urandom(6).hex(), now(), history)
        logged, fight = await history.with_history(
            lambda: referee.create(fight_id, encounter, context, previous)
        )
        secrets |= inherited or {}
        if encounter.webhook is not None:
            hook = self.delivery.secret_for(encounter.webhook, "webhook.url", base)
            secrets[tokens.WEBHOOK] = hook
        wanted = [
            seat for seat in seats_with_links(fight) if tokens.token_name(seat) not in secrets
        ]
        issued, hashes = tokens.issue(wanted, issuer)
        secrets |= hashes
        await self.node.key_budgets.reserve(creator, fight_id, fight.size)
        await self.node.projector.lease(fight_id)
        append = Append(fight_id, EMPTY, entries(logged), None, secrets)
        if (await self.store.logs.append(append)).outcome != "stored":
            return await self.made_earlier(fight_id, issuer)
        live = await self.registry.adopt(fight, secrets)
        live.referee = referee
        self.delivery.consider(live)
        return live, issued

    async def made_earlier(
        self, fight: str, issuer: tokens.Issuer
    ) -> tuple[LiveFight, dict[str, str]]:
        """Return the fight that a request's first try made, with its tokens that still work."""
        if issuer.seed is None:
            raise Refusal(Code.UNAVAILABLE, "The new fight's id was taken; try again")
        live = await self.registry.open(fight)
        issued, _ = tokens.issue(tokens.seats_by_digest(live.secrets).values(), issuer)
        return live, {seat: t for seat, t in issued.items() if live.seat_of(tokens.digest(t))}

    async def delete(self, fight: str, quietly: bool = False) -> bool:
        """Delete a fight. Unless `quietly`, its campaign takes any results first, and is told."""
        origin = None if quietly else origin_in(await self.store.logs.secrets(fight))
        if origin:
            await self.campaigns.follow(origin.campaign, fight)
        self.node.projector.forget(fight)
        deleted = await self.store.logs.delete(fight)
        self.node.key_budgets.forget(fight)
        if live := self.registry.fights.get(fight):
            await self.registry.evict(live, no_such_fight())
        if origin:
            await self.campaigns.follow(origin.campaign, fight)
        return deleted

    def taken_over(self, live: LiveFight) -> None:
        """Do what a node that has died may have left undone for this fight."""
        self.delivery.consider(live)
        self.campaigns.consider(live)

    async def fresh_secrets(self, creator: str | None) -> dict[str, bytes]:
        """Return the secrets of a new fight. A fork or sequel counts as its parent's creator's."""
        await self.keys.require_active(creator)
        secrets = {tokens.DICE_KEY: os.urandom(32), tokens.EPOCH: await self.node.epoch()}
        return secrets if creator is None else secrets | {tokens.CREATOR: creator.encode()}

    def drain(self) -> None:
        """Send each socket elsewhere, once it has had the reply to any command under way."""
        log.info("Stopping", extra={"node": self.node.id})
        self.draining = True
        for live in self.registry.fights.values():
            for socket in live.subscribers.sockets:
                socket.drain(stopping())

    async def disconnect_revoked_keys(self) -> None:
        """Close the sockets that were opened with a key that has since been revoked."""
        by_fight = [live.subscribers.sockets for live in self.registry.fights.values()]
        holders = [socket for sockets in by_fight for socket in sockets if socket.access.key]
        for key in {socket.access.key for socket in holders}:
            if key and await self.keys.holder(key) is None:
                for socket in holders:
                    if socket.access.key == key and any(socket in each for each in by_fight):
                        socket.disconnect(revoked())

    def sample(self) -> Sample:
        return self.metrics.read(
            {
                "haymaker_sockets": self.sockets,
                "haymaker_fights_in_memory": len(self.registry.fights),
                "haymaker_work_queue": self.jobs.queued,
                "haymaker_last_store_trouble_seconds": self.node.last_outage / 1000,
            }
        )

    def _count_events(self, live: LiveFight, change: Change) -> None:
        self.metrics.events += len(change.logged)


def stopping() -> Refusal:
    return Refusal(Code.UNAVAILABLE, "The server is stopping; connect again")


@asynccontextmanager
async def running(config: Config, store: Store) -> AsyncIterator[Service]:
    node = Node(config, store, await SigningKey.load(store))
    service = Service(node)
    periodic = PeriodicTasks(service.registry, service.taken_over)
    periodic.start(service.disconnect_revoked_keys)
    log.info("Serving from %s", store.description, extra={"node": node.id})
    try:
        yield service
    finally:
        await periodic.stop()
        await service.jobs.close()
        for live in service.registry.fights.values():
            live.retire(stopping())
        await node.finish_tasks(_TASK_SECONDS_AT_EXIT)
        await node.run_logging_errors(node.projector.close())
