"""Loads fights into this node's memory, and evicts them."""

import asyncio
import re
from contextlib import suppress

from haymaker.kernel.fight import Fight
from haymaker.kernel.refusals import Code, Refusal
from haymaker_server.auth import tokens
from haymaker_server.clock import ticks
from haymaker_server.live.fight import LiveFight
from haymaker_server.live.follower import refresh
from haymaker_server.live.node import Node
from haymaker_server.live.scheduler import FightScheduler
from haymaker_server.live.subscribers import Subscribers
from haymaker_server.stores.contract import CAMPAIGN_ID
from haymaker_server.stores.log_reader import StoredLog, no_such_fight

FIGHT_ID = re.compile(rf"(?!{CAMPAIGN_ID.pattern}$)[A-Za-z0-9_-]{{1,64}}")


class FightRegistry:
    def __init__(self, node: Node) -> None:
        self.node = node
        self.fights: dict[str, LiveFight] = {}
        self._loading: dict[str, asyncio.Task[LiveFight]] = {}
        self._behind: set[str] = set()
        self._by_campaign: dict[str, set[str]] = {}
        """The fights in memory of each campaign whose hints this node hears."""
        node.store.pubsub.listen(self)
        node.key_budgets.in_memory = self._sizes_of

    async def open(self, fight: str) -> LiveFight:
        """Return the fight, up to date with the store."""
        live = self.fights.get(fight)
        if live is not None and live.ended_by is None:
            live.last_used = ticks()
            try:
                return await self._refresh(live)
            except Refusal as refusal:
                # A copy that was retired for this reason may have a successor in the store.
                if refusal.code != Code.UNAVAILABLE:
                    raise
        if not FIGHT_ID.fullmatch(fight):
            raise no_such_fight()
        loading = self._loading.get(fight)
        if loading is None:
            loading = self._loading[fight] = asyncio.create_task(self._load(fight))
            loading.add_done_callback(lambda task: self._loaded(fight, task))
        return await self._refresh(await asyncio.shield(loading))

    async def adopt(self, fight: Fight, secrets: dict[str, bytes]) -> LiveFight:
        """Register a fight that this node has just stored, without reading it back."""
        live = self.fights.get(fight.id) or await self._register(fight.id, fight, secrets, own=True)
        self.node.projector.changed(live)
        return live

    async def evict(self, live: LiveFight, reason: Refusal | None = None) -> None:
        if live.ended_by is None:
            live.retire(reason or Refusal(Code.UNAVAILABLE, "The fight was unloaded; try again"))
        if self.fights.get(live.id) is live:
            del self.fights[live.id]
            # The collector seldom runs, so nothing that the fight holds may still point back at it.
            live.on_change, live.subscribers = (
                lambda: None,
                Subscribers(self.node.id, lambda _: None),
            )
            await self.node.store.pubsub.unwatch(live.id)
            if live.origin and (siblings := self._by_campaign.get(live.origin.campaign)):
                siblings.discard(live.id)
                if not siblings:
                    del self._by_campaign[live.origin.campaign]
                    await self.node.store.pubsub.unwatch(live.origin.campaign)

    async def refresh_campaign(self, campaign: str) -> None:
        """Have its fights here read its tokens again, and close the sockets of revoked ones."""
        for fight in list(self._by_campaign.get(campaign, ())):
            if live := self.fights.get(fight):
                await self._follow(live)

    def appended(self, fight: str, head: int) -> None:
        for member in self._by_campaign.get(fight, ()):
            self.appended(member, 0)
        live = self.fights.get(fight)
        if live is not None and (head > live.fight.seq or head == 0) and fight not in self._behind:
            self._behind.add(fight)
            self.node.spawn(self._follow(live))

    def announced(self, fight: str, message: bytes) -> None:
        if live := self.fights.get(fight):
            live.subscribers.announced(message)

    def reconnected(self) -> None:
        self.node.invalidate_epoch()
        self.node.spawn(self.node.signing_key.check())
        # A deletion may have been missed, and an import since would have left the same head.
        for fight in self.fights:
            self.appended(fight, 0)

    async def check_heads(self, fights: list[LiveFight]) -> None:
        """Refresh each fight whose stored head has moved, in case a hint was lost."""
        heads = await self.node.store.logs.heads([live.id for live in fights]) if fights else []
        for live, head in zip(fights, heads, strict=True):
            # The links of these can change while the head does not. A finished fight can join a
            # campaign.
            unlogged = live.read_only or live.origin or live.fight.finished
            if head != live.fight.head or (unlogged and live.subscribers.sockets):
                self.appended(live.id, 0)

    async def _follow(self, live: LiveFight) -> None:
        self._behind.discard(live.id)
        with suppress(Refusal):
            await self._refresh(live)

    async def _refresh(self, live: LiveFight) -> LiveFight:
        await refresh(live)
        if live.origin and live.id not in self._by_campaign.get(live.origin.campaign, ()):
            await self.node.store.pubsub.watch(live.origin.campaign)
            self._by_campaign.setdefault(live.origin.campaign, set()).add(live.id)
        return live

    async def _load(self, fight: str) -> LiveFight:
        store = self.node.store
        (head,) = await store.logs.heads([fight])
        if head is None:
            raise no_such_fight()
        log = StoredLog(store, fight, head.seq)
        folded = await log.fold(head.seq)
        secrets = await store.logs.secrets(fight)
        if tokens.IMPORTED not in secrets:
            await log.index_commands()
        live = await self._register(fight, folded, secrets, own=False)
        live.snapshot_allowance.paid_at = log.snapshots_paid_at
        return live

    def _sizes_of(self, creator: str) -> dict[str, int]:
        theirs = (live for live in self.fights.values() if live.creator == creator)
        return {live.id: live.fight.size for live in theirs if live.ended_by is None}

    async def _register(
        self, stored_as: str, fight: Fight, secrets: dict[str, bytes], own: bool
    ) -> LiveFight:
        await self.node.store.pubsub.watch(stored_as)
        live = self.fights.get(stored_as)
        if live is None or live.ended_by is not None:
            live = self.fights[stored_as] = LiveFight(self.node, stored_as, fight, secrets)
            live.wrote_last = own
            live.on_change = FightScheduler(live).plan
            live.on_change()
        return live

    def _loaded(self, fight: str, task: asyncio.Task[LiveFight]) -> None:
        del self._loading[fight]
        if not task.cancelled():
            task.exception()  # Any waiter has had the error, so asyncio need not log it.
