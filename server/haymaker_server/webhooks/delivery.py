"""Delivers each fight's posts, in order, away from the path of a command.

The node that stored a hand-over posts it. It keeps the fight leased meanwhile, so that if it dies,
whichever node takes the lease over posts the hand-over at which the fight then stands.
"""

import asyncio
import logging
from collections import deque
from contextlib import suppress
from typing import NamedTuple

import httpx
import msgspec
from msgspec.structs import replace

from haymaker.kernel.fight import Fight
from haymaker.kernel.refusals import Code, Refusal
from haymaker.projections.recap import MOST_EVENTS
from haymaker.referee.encounters import Webhook
from haymaker_server.auth import tokens
from haymaker_server.clock import ticks
from haymaker_server.live.fight import LiveFight
from haymaker_server.live.node import Node
from haymaker_server.stores.log_reader import StoredLog
from haymaker_server.webhooks import discord
from haymaker_server.webhooks.handovers import (
    HandOver,
    awaited_seat,
    awaits_person,
    latest_hand_over,
    trial,
)
from haymaker_server.webhooks.hooks import Hook, checked_hook, webhook_among
from haymaker_server.webhooks.mentions import mention_of
from haymaker_server.webhooks.replies import Reply
from haymaker_server.webhooks.sender import Sender
from haymaker_server.webhooks.status import PROGRESS, Progress, WebhookStatus, progress_of
from haymaker_server.wire.building import Change

log = logging.getLogger("haymaker")
# It would log each URL, and a webhook's URL is a secret.
logging.getLogger("httpx").setLevel(logging.WARNING)

POSTED = "webhook_posted"

_GIVE_UP_MS = 3_600_000
# A waiting post looks this often for a webhook that was changed through another node.
_LOOK_AGAIN_SECONDS = 30
_TEST_WAIT_SECONDS = 5
_TESTS_A_MINUTE = 10
_EVENTS_FOR_A_FIRST_POST = 300
_MOST_WAITING = 100
# People want the latest move, so when Discord's posts pile up, the older join the account in it.
_MOST_WAITING_FOR_DISCORD = 10
_NOT_ALLOWED = Reply("refused", "The host of this server no longer allows posts to that address.")


class _Due(NamedTuple):
    fight: Fight
    since: int
    """When it began to wait, in ticks."""


class WebhookDelivery:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._sender = Sender()
        self._waiting: dict[str, deque[_Due]] = {}
        self._patience: dict[str, asyncio.Timeout] = {}
        self._tests: deque[tuple[int, str]] = deque()

    def secret_for(self, webhook: Webhook, field: str, base: str | None = None) -> bytes:
        """Check a webhook, and pack it for the secrets. `base` starts the link in its posts."""
        hook = checked_hook(webhook, field, self._node.config.webhook_hosts, base)
        return msgspec.msgpack.encode(hook)

    def stored(self, live: LiveFight, change: Change) -> None:
        if tokens.WEBHOOK not in live.secrets:
            return
        before, after = change.before, change.after
        moved_on = after.last_prompt != before.last_prompt or after.finished != before.finished
        # An open prompt may also change hands, as when its fighter is handed over.
        if moved_on or awaited_seat(after) != awaited_seat(before):
            self.consider(live)

    def consider(self, live: LiveFight) -> None:
        """Post the hand-over at which the fight stands, if there is one that has not gone out."""
        fight = live.fight
        if tokens.WEBHOOK not in live.secrets or not (fight.finished or awaits_person(fight)):
            return
        if live.id not in self._waiting:
            self._waiting[live.id] = deque(maxlen=_MOST_WAITING)
            self._node.projector.pinned.add(live.id)
            self._node.spawn(self._deliver_all(live.id))
        self._waiting[live.id].append(_Due(fight, ticks()))

    def changed(self, fight: str) -> None:
        """Stop a post from waiting for a webhook that the fight no longer has."""
        if patience := self._patience.get(fight):
            # It may be past waiting, with its request under way.
            with suppress(RuntimeError):
                patience.reschedule(0)

    async def status(self, fight: str) -> WebhookStatus:
        secrets = await self._node.store.logs.secrets(fight)
        allowed = list(self._node.config.webhook_hosts)
        if (hook := webhook_among(secrets)) is None:
            return WebhookStatus("off", allowed)
        progress = progress_of(hook, secrets)
        return WebhookStatus(
            state=progress.state,
            allowed_hosts=allowed,
            host=httpx.URL(hook.url).host,
            format="discord" if hook.is_discord else "json",
            mentions=hook.mentions,
            link=self._link(hook, fight),
            last_post=progress.last_post,
            last_error=progress.last_error,
        )

    async def test(self, fight: Fight) -> None:
        """Post once, now, and record how it went. One that gets through restarts a stopped hook."""
        secrets = await self._node.store.logs.secrets(fight.id)
        if (hook := webhook_among(secrets)) is None:
            raise Refusal(Code.NOT_FOUND, "This fight has no webhook; set one first")
        self._charge_test(fight.id)
        patience, progress = asyncio.timeout(_TEST_WAIT_SECONDS), progress_of(hook, secrets)
        reply = await self._post(hook, progress, trial(fight), patience, None)
        await self._record(fight.id, hook, reply)

    def _charge_test(self, fight: str) -> None:
        moment = ticks()
        while self._tests and self._tests[0][0] < moment - 60_000:
            self._tests.popleft()
        if sum(each == fight for _, each in self._tests) >= _TESTS_A_MINUTE:
            message = f"A fight may send {_TESTS_A_MINUTE} test posts a minute; wait a little"
            raise Refusal(Code.RATE_LIMITED, message)
        self._tests.append((moment, fight))

    async def _deliver_all(self, fight: str) -> None:
        waiting = self._waiting[fight]
        while waiting:
            await self._node.run_logging_errors(self._deliver(waiting.popleft()))
        # Not reached if the server stops first, which leaves the lease for another node.
        del self._waiting[fight]
        self._node.projector.pinned.discard(fight)

    async def _deliver(self, due: _Due) -> None:
        fight, found = due.fight, None
        await self._node.projector.lease(fight.id)
        while ticks() - due.since < _GIVE_UP_MS:
            secrets = await self._node.store.logs.secrets(fight.id)
            if (hook := webhook_among(secrets)) is None:
                return
            progress = progress_of(hook, secrets)
            if progress.state == "stopped" or (hook.is_discord and self._is_far_behind(fight.id)):
                return
            found = found or await self._hand_over(fight, progress.told)
            if found is None or secrets.get(POSTED) == found[1].id.encode():
                return
            if await self._attempt(hook, progress, *found):
                return
        if found is not None:
            log.warning(
                "Gave up posting event %d to a webhook", found[0], extra={"fight": fight.id}
            )

    async def _attempt(self, hook: Hook, progress: Progress, seq: int, post: HandOver) -> bool:
        """Try a post once, and return whether that settles it."""
        patience = self._patience[post.fight] = asyncio.timeout(_LOOK_AGAIN_SECONDS)
        try:
            good_since = max(hook.set_at, progress.last_post or 0)
            reply = await self._post(hook, progress, post, patience, good_since)
        finally:
            del self._patience[post.fight]
        if reply.outcome in ("failed", "limited"):
            if not progress.already_says(reply):
                await self._record(post.fight, hook, reply)
            return False
        if reply.outcome != "delivered":
            log.warning("A webhook took no post: %s", reply.problem, extra={"fight": post.fight})
        await self._record(post.fight, hook, reply, seq, post.id)
        return True

    def _is_far_behind(self, fight: str) -> bool:
        """Return whether many posts wait, and play changes hands among them, so one will go out."""
        waiting = self._waiting[fight]
        many = len(waiting) >= _MOST_WAITING_FOR_DISCORD
        return many and len({awaited_seat(due.fight) for due in waiting}) > 1

    async def _hand_over(self, fight: Fight, told: int | None) -> tuple[int, HandOver] | None:
        if told is None or told >= fight.seq:
            told, after = None, fight.seq - _EVENTS_FOR_A_FIRST_POST
        else:
            # The last hand-over's own event is read too, to see whom it went to.
            after = max(fight.seq - MOST_EVENTS, told - 1)
        stored = StoredLog(self._node.store, fight.id, fight.seq)
        return latest_hand_over(fight, await stored.decoded(fight.rules.codec, max(0, after)), told)

    async def _post(
        self,
        hook: Hook,
        progress: Progress,
        hand_over: HandOver,
        patience: asyncio.Timeout,
        good_since: int | None,
    ) -> Reply:
        url = hook.destination(self._node.config.webhook_hosts)
        if url is None:
            return _NOT_ALLOWED
        hand_over.mention = mention_of(hook, hand_over.turn.seat) if hand_over.turn else None
        hand_over.link = self._link(hook, hand_over.fight)
        return await self._sender.post(
            replace(hook, base=self._base(hook)),
            url,
            discord.message(hand_over) if hook.is_discord else hand_over,
            patience=patience,
            has_worked=progress.last_post is not None and progress.state != "stopped",
            good_since=good_since,
        )

    async def _record(
        self, fight: str, hook: Hook, reply: Reply, seq: int | None = None, post: str | None = None
    ) -> None:
        """Store how an attempt went, and the id of a post that needs no other."""
        logs = self._node.store.logs
        secrets = await logs.secrets(fight)
        changes = {} if post is None else {POSTED: post.encode()}
        if webhook_among(secrets) == hook:
            changes[PROGRESS] = msgspec.msgpack.encode(progress_of(hook, secrets).after(reply, seq))
        if changes:
            await logs.set_secrets(fight, changes)

    def _base(self, hook: Hook) -> str | None:
        """Return what links start with, in the ASCII that a header needs."""
        try:
            return str(httpx.URL(self._node.config.public_url or hook.base or "")) or None
        except (httpx.InvalidURL, ValueError):
            return None

    def _link(self, hook: Hook, fight: str) -> str | None:
        base = self._base(hook)
        return base and f"{base.rstrip('/')}/fights/{fight}"
