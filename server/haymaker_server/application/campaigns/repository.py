"""Reads and changes campaigns, and keeps each in line with its fights.

Results are never sent from a fight to its campaign. The campaign looks at the fight, and records
any difference behind its own head. It does so before every read and change, so no crash can lose
a result, and a second look finds nothing left to record.
"""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from haymaker.campaigns import fights, log
from haymaker.campaigns.events import CampaignEvent
from haymaker.campaigns.state import Campaign, Outing
from haymaker.kernel.events import DiceAnchored
from haymaker.kernel.fight import Fight
from haymaker.kernel.records import BrokenLog, Head
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.table import GM, HOST, SERVER, SPECTATOR
from haymaker_server.auth import tokens
from haymaker_server.auth.access import Access, revoked, system_access
from haymaker_server.auth.keys import Keys, expired_run_key
from haymaker_server.auth.origin import Origin
from haymaker_server.clock import now
from haymaker_server.live.campaign_log import StoredCampaign, campaign_row, load, stored_size
from haymaker_server.live.fight import LiveFight, Secrets
from haymaker_server.live.projector import LEASE_MS
from haymaker_server.live.registry import FightRegistry
from haymaker_server.stores.contract import Append, StoreFull
from haymaker_server.stores.log_reader import typed
from haymaker_server.wire.building import Change

__all__ = ["Campaigns", "Decide", "OpenedCampaign"]

Decide = Callable[[StoredCampaign], Sequence[CampaignEvent]]

_ATTEMPTS = 64
_KEPT_IN_MEMORY = 512


class OpenedCampaign(NamedTuple):
    campaign: Campaign
    secrets: dict[str, bytes]
    under_way: dict[str, Fight | None]
    """Its unfinished fights. One that cannot be read is None."""


class _Cached:
    def __init__(self) -> None:
        self.campaign: Campaign | None = None
        self.lock = asyncio.Lock()
        """This only saves work. The store's head decides between writers."""
        self.agreed: dict[str, tuple[Head | None, Outing]] = {}
        """The fights that need no second look while they, and their entries, stay as they are."""


class Campaigns:
    def __init__(self, registry: FightRegistry, keys: Keys) -> None:
        self._registry, self._keys = registry, keys
        self._node, self._store = registry.node, registry.node.store
        self._cache: OrderedDict[str, _Cached] = OrderedDict()

    async def enter(self, key: str, token: str | None) -> Access:
        """Check a token. A key that owns the campaign reads it as a spectator would."""
        secrets = (await self.load(key)).secrets
        if token and (seat := tokens.seats_by_digest(secrets).get(tokens.digest(token))):
            return Access(seat, tokens.digest(token))
        holder = await self._keys.identify(token) if token else None
        if holder is not None and holder.owns(tokens.creator_in(secrets)):
            return Access(SPECTATOR, by_key=True)
        if token and holder is None and tokens.is_run_key(token):
            raise expired_run_key()
        problem = "That token is not for this campaign" if token else "This campaign needs a token"
        raise Refusal(Code.UNAUTHORIZED, f"{problem}; use the whole link that the GM gave you")

    async def load(self, key: str) -> StoredCampaign:
        """Read the campaign as it is stored, without looking at its fights."""
        known = self._cache.get(key)
        stored = await load(self._store, key, known.campaign if known else None)
        self._cached(key).campaign = stored.campaign
        return stored

    async def open(self, key: str, *also: str) -> OpenedCampaign:
        """Return the campaign, in line with each fight that can change it, and with `also`."""
        async with self._cached(key).lock:
            return await self._settle(key, also)

    async def create(
        self, events: Sequence[CampaignEvent], secrets: Mapping[str, bytes], issuer: tokens.Issuer
    ) -> OpenedCampaign:
        """Store a new campaign, unless an earlier try has. Each seat with no token gets one."""
        decision = log.extend(Campaign(), events, GM, tokens.new_fight_id(), now())
        creator, size = tokens.creator_in(secrets), stored_size(decision.campaign)
        await self._node.key_budgets.reserve(creator, decision.campaign.id, size)
        await self._append(StoredCampaign(Campaign(), {}), decision, secrets, issuer)
        return await self.open(decision.campaign.id)

    async def change(
        self,
        key: str,
        access: Access,
        decide: Decide,
        issuer: tokens.Issuer,
        secrets: Secrets | None = None,
    ) -> OpenedCampaign:
        """Store what is decided, with `secrets`. With the same issuer, it takes effect once."""
        command = issuer.fight_id()
        by = HOST if access.by_key and access.seat == SPECTATOR else access.seat
        async with self._cached(key).lock:
            for _ in range(_ATTEMPTS):
                opened = await self._settle(key)
                stored = StoredCampaign(opened.campaign, opened.secrets)
                if command in opened.campaign.commands:
                    return opened
                if access.token and access.token not in tokens.seats_by_digest(opened.secrets):
                    raise revoked()
                # The rules look at each character in turn, and play must not wait for a hundred.
                if not (events := await asyncio.to_thread(decide, stored)):
                    return opened
                decision = log.extend(opened.campaign, events, by, command, now())
                if await self._append(stored, decision, secrets or {}, issuer):
                    return await self._settle(key)
        raise _busy()

    async def begin(self, live: LiveFight, origin: Origin, access: Access) -> OpenedCampaign:
        """Have the campaign take up a fight that was made for it."""
        act = partial(_begin, live.fight, origin)
        return await self.change(origin.campaign, access, act, tokens.RANDOM)

    def stored(self, live: LiveFight, change: Change) -> None:
        """Record a fight's end, or a change after it, without waiting for anyone to look."""
        if live.origin:
            before, after = change.before, change.after
            ended = (before.finished or after.finished) and before.state is not after.state
            # New dice follow a failover or restore, which may have lost the campaign's events.
            if ended or isinstance(change.logged[0].event, DiceAnchored):
                self.consider(live)

    def consider(self, live: LiveFight) -> None:
        if live.origin and not live.read_only:
            self._node.spawn(self._follow_or_begin(live, live.origin))

    async def follow(self, key: str, fight: str) -> None:
        """Bring a campaign in line with one of its fights, if the campaign can still be read."""
        with suppress(Refusal, BrokenLog):
            await self.open(key, fight)

    async def _follow_or_begin(self, live: LiveFight, origin: Origin) -> None:
        with suppress(Refusal):
            opened = await self.open(origin.campaign, live.id)
            if live.id not in opened.campaign.fights:
                # Its start was cut short by a crash, or the store has lost the record of it.
                await self.begin(live, origin, system_access(SERVER))

    def _cached(self, key: str) -> _Cached:
        cached = self._cache.setdefault(key, _Cached())
        self._cache.move_to_end(key)
        if len(self._cache) > _KEPT_IN_MEMORY:
            self._cache.popitem(last=False)
        return cached

    async def _settle(self, key: str, also: Sequence[str] = ()) -> OpenedCampaign:
        for _ in range(_ATTEMPTS):
            # The campaign is read first, so that what is seen of a fight is newer than its head.
            stored = await self.load(key)
            events, under_way = await self._look_at_fights(stored.campaign, also)
            if not events:
                return OpenedCampaign(*stored, under_way)
            decision = log.extend(stored.campaign, events, SERVER, tokens.new_fight_id(), now())
            try:
                await self._append(stored, decision, {}, tokens.RANDOM)
            except StoreFull as error:
                # It can still be read. The results are recorded once there is room.
                self._node.store_errors.report(error)
                return OpenedCampaign(*stored, under_way)
        raise _busy()

    async def _look_at_fights(
        self, campaign: Campaign, also: Sequence[str]
    ) -> tuple[list[CampaignEvent], dict[str, Fight | None]]:
        agreed = self._cached(campaign.id).agreed
        wanted = {*also, *(tie.fight for tie in campaign.ties.values())}
        outings = [
            each
            for each in campaign.fights.values()
            if each.id in wanted or each.status == "open" or each.deleted
        ]
        heads = await self._store.logs.heads([each.id for each in outings]) if outings else []
        events: list[CampaignEvent] = []
        under_way: dict[str, Fight | None] = {}
        for outing, head in zip(outings, heads, strict=True):
            if agreed.get(outing.id) == (head, outing):
                continue
            try:
                live = await self._own_fight(campaign.id, outing.id) if head else None
                due = fights.follow(campaign, outing.id, live.fight if live else None)
            except (Refusal, BrokenLog) as error:
                if isinstance(error, Refusal) and error.code == Code.UNAVAILABLE:
                    raise
                # Its party waits until it can be read, or is deleted.
                under_way[outing.id] = None
                continue
            events += due
            if live and not (live.fight.finished or live.read_only):
                under_way[outing.id] = live.fight
            elif not due:
                agreed[outing.id] = (live.fight.head if live else head, outing)
        return events, under_way

    async def _own_fight(self, campaign: str, fight: str) -> LiveFight | None:
        """Open a campaign's fight, unless it has been deleted or another fight now has its id."""
        try:
            live = await self._registry.open(fight)
        except Refusal as refusal:
            if refusal.code != Code.NOT_FOUND:
                raise
            return None
        return live if live.origin and live.origin.campaign == campaign else None

    async def _append(
        self,
        before: StoredCampaign,
        decision: log.Decision,
        secrets: Secrets,
        issuer: tokens.Issuer,
    ) -> bool:
        after, store = decision.campaign, self._store
        known = {
            *before.campaign.seats,
            *(s for s in after.seats if tokens.token_name(s) in secrets),
        }
        _, hashes = tokens.issue([seat for seat in after.seats if seat not in known], issuer)
        changes = {**hashes, **secrets}
        kept = {name: value for name, value in {**before.secrets, **changes}.items() if value}
        # If this node dies before the row is written, the lease has another node write it.
        await store.schedule.lease([after.id], store.node, now() + LEASE_MS)
        append = Append(after.id, before.campaign.head, typed(decision.records), None, changes)
        if stored := (await store.logs.append(append)).outcome == "stored":
            self._cached(after.id).campaign = after
            await store.archive.put(row := campaign_row(after, kept))
            if row.creator is not None:
                self._node.key_budgets.note(row.creator, row.id, row.size)
        await store.schedule.release(after.id, store.node)
        return stored


def _begin(fight: Fight, origin: Origin, stored: StoredCampaign) -> Sequence[CampaignEvent]:
    return fights.begin(stored.campaign, fight, origin.party, origin.made_from)


def _busy() -> Refusal:
    return Refusal(Code.UNAVAILABLE, "The campaign is very busy; send the same thing again")
