"""Delivers posts, in order, away from the path of a command.

The node that stored a hand-over posts it. It keeps the fight leased meanwhile, so that if it dies,
whichever node takes the lease over posts the hand-over at which the fight then stands.
"""

import asyncio
import logging
from collections import deque
from collections.abc import Mapping
from functools import cached_property

import httpx
import msgspec

from haymaker.kernel.fight import Fight
from haymaker.kernel.refusals import invalid
from haymaker.referee.encounters import Webhook
from haymaker_server.auth import tokens
from haymaker_server.live.fight import LiveFight
from haymaker_server.live.node import Node
from haymaker_server.stores.log_reader import StoredLog
from haymaker_server.webhooks import discord
from haymaker_server.webhooks.handovers import HandOver, awaits_person, latest_hand_over
from haymaker_server.webhooks.mentions import mention_of
from haymaker_server.wire.building import Change

log = logging.getLogger("haymaker")
# It would log each URL, and a webhook's URL is a secret.
logging.getLogger("httpx").setLevel(logging.WARNING)

POSTED = "webhook_posted"

_PAUSES = (0.25, 1, 2, 4, 8, 15, 30, 60, 120, 300, None)
_LONGEST_PAUSE = 3600
_TIMEOUT_SECONDS = 10
_EVENTS_TOLD = 300
_MOST_WAITING = 100
_TRY_AGAIN = (408, 429)


def webhook_among(secrets: Mapping[str, bytes]) -> Webhook | None:
    packed = secrets.get(tokens.WEBHOOK)
    return None if packed is None else Webhook.model_validate(msgspec.msgpack.decode(packed))


class WebhookDelivery:
    def __init__(self, node: Node) -> None:
        self._node = node
        self._waiting: dict[str, deque[Fight]] = {}

    def secret_for(self, webhook: Webhook, field: str) -> bytes:
        if not self._allows(webhook.url):
            allowed = ", ".join(self._node.config.webhook_hosts) or "none"
            problem = "should be an http or https URL on a host that --webhook-hosts allows"
            raise invalid(field, f"{problem} (now: {allowed})")
        return msgspec.msgpack.encode(webhook.model_dump())

    def stored(self, live: LiveFight, change: Change) -> None:
        before, after = change.before, change.after
        if after.last_prompt != before.last_prompt or after.finished != before.finished:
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
        self._waiting[live.id].append(fight)

    async def close(self) -> None:
        if "_http" in vars(self):
            await self._http.aclose()

    @cached_property
    def _http(self) -> httpx.AsyncClient:
        return httpx.AsyncClient(follow_redirects=False, trust_env=False, timeout=None)

    def _allows(self, url: str) -> bool:
        try:
            parsed = httpx.URL(url)
            host = f"[{parsed.host}]" if ":" in parsed.host else parsed.host
        except (httpx.InvalidURL, ValueError):
            return False
        port = parsed.port or {"http": 80, "https": 443}.get(parsed.scheme)
        allowed = {each.lower() for each in self._node.config.webhook_hosts}
        return parsed.scheme in ("http", "https") and bool({host, f"{host}:{port}"} & allowed)

    async def _deliver_all(self, fight: str) -> None:
        waiting = self._waiting[fight]
        while waiting:
            await self._node.run_logging_errors(self._deliver(waiting.popleft()))
        # Not reached if the server stops first, which leaves the lease for another node.
        del self._waiting[fight]
        self._node.projector.pinned.discard(fight)

    async def _deliver(self, fight: Fight) -> None:
        store = self._node.store
        await self._node.projector.lease(fight.id)
        stored = StoredLog(store, fight.id, fight.seq)
        start = await stored.head_at(max(0, fight.seq - _EVENTS_TOLD))
        read = fight.rules.codec.read
        recent = [read(record) async for page in stored.pages(start) for record in page]
        found = latest_hand_over(fight, recent)
        if found is None:
            return
        seq, hand_over = found
        for pause in _PAUSES:
            secrets = await store.logs.secrets(fight.id)
            webhook = webhook_among(secrets)
            if webhook is None or secrets.get(POSTED) == hand_over.id.encode():
                return
            asked_to_wait = await self._post(webhook, hand_over)
            if asked_to_wait is None:
                break
            if pause is None:
                log.warning("Gave up posting event %d to a webhook", seq, extra={"fight": fight.id})
            else:
                await asyncio.sleep(min(max(pause, asked_to_wait), _LONGEST_PAUSE))
        await store.logs.set_secrets(fight.id, {POSTED: hand_over.id.encode()})

    async def _post(self, webhook: Webhook, hand_over: HandOver) -> float | None:
        """Post once, and return the least wait before another try, or None if none is due."""
        if not self._allows(webhook.url):
            log.warning("A webhook's host is not allowed", extra={"fight": hand_over.fight})
            return None
        hand_over.mention = mention_of(webhook, hand_over.turn.seat) if hand_over.turn else None
        body = discord.message(hand_over) if webhook.format == "discord" else hand_over
        try:
            async with (
                asyncio.timeout(_TIMEOUT_SECONDS),
                self._http.stream("POST", webhook.url, json=msgspec.to_builtins(body)) as response,
            ):
                status, wait = response.status_code, response.headers.get("retry-after", "")
        except (httpx.HTTPError, TimeoutError):
            return 0
        if status in _TRY_AGAIN or status >= 500:
            return float(wait) if wait.replace(".", "", 1).isdecimal() else 0
        if status >= 300:
            log.warning(
                "A webhook refused a post with %d", status, extra={"fight": hand_over.fight}
            )
        return None
