"""Plays campaigns through the faults, and holds what their GMs were told against their logs."""

import asyncio
import itertools
from collections import Counter
from dataclasses import dataclass, field

from haymaker.kernel.records import EMPTY, BrokenLog, follow
from tests.chaos.checker import events_of
from tests.chaos.encounters import fighters
from tests.chaos.tables import insist, insist_once
from tests.support.server import Hosted

_FIGHTS_EACH = 3
_PARTY = ("f0", "f2")
_ROUNDS = {"flurry": 3, "aftermath": 1}


@dataclass
class Chronicle:
    campaign: str
    told: list[tuple[str, object]] = field(default_factory=list)
    """The mark of each acknowledged change, in order."""
    heads: list[tuple[int, str]] = field(default_factory=list)
    carried: list[tuple[str, dict, dict]] = field(default_factory=list)
    """Each hand-over between the campaign and a fight, with the party's health on both sides."""
    stream: list = field(default_factory=list)


class Campaigns:
    def __init__(self, site, room):
        self._site, self._room = site, room
        self.chronicles = {}

    async def keep_playing(self, table):
        for turn in itertools.count(table):
            if self._room.closing:
                return
            await self._play_one(list(_ROUNDS)[turn % len(_ROUNDS)])

    async def _play_one(self, ruleset):
        hero, foe, friend = fighters(ruleset, ["player", "bot", "bot"], armed=True)
        view = await insist_once(
            self._site, "POST", "/v1/campaigns", ruleset=ruleset, characters=[hero, friend]
        )
        tokens, path = view["tokens"], f"/v1/campaigns/{view['id']}"
        chronicle = self.chronicles[view["id"]] = Chronicle(view["id"])

        async def change(mark, method, route, **body):
            reply = await insist_once(self._site, method, path + route, tokens["gm"], **body)
            chronicle.told.append(mark or ("fight_begun", reply["id"]))
            if mark:
                chronicle.heads.append((reply["head"], reply["hash"]))
            self._room.acknowledged += 1
            return reply

        for number in range(1, _FIGHTS_EACH + 1):
            options = {"round_limit": _ROUNDS[ruleset]}
            begun = await change(
                None, "POST", "/fights", party=_PARTY, fighters=[foe], options=options
            )
            fight = Hosted(self._site, {"id": begun["id"], "tokens": tokens})
            await self._room.play(fight, ["f0"])
            chronicle.told.append(("fight_settled", fight.id))
            went_in, view = view, await self._once_free(path, tokens["gm"])
            for what, campaign, moment in (
                ("into", went_in, {"at": self._room.histories[fight.id].started}),
                ("out of", view, {}),
            ):
                route = f"/v1/fights/{fight.id}"
                read = await insist(self._site, "GET", route, tokens["gm"], params=moment)
                healths = map(_health, (campaign["characters"], read.json()["state"]["fighters"]))
                chronicle.carried.append((f"{what} {fight.id}", *healths))
            if self._room.closing:
                return
            for member in _PARTY:
                mark, patched_up = f"edit {number} {member}", {"damage": number, "conditions": []}
                patched_up["wounds"] = dict.fromkeys(
                    list(view["characters"][member]["wounds"])[1:], 0
                )
                route = f"/characters/{member}"
                await change(
                    ("character_edited", mark), "PATCH", route, **patched_up, name=mark, reason=mark
                )
            view = await change(("party_rested", 60 * number), "POST", "/rest", hours=number)

    async def _once_free(self, path, token):
        """While the store is full, a campaign cannot record a fight's end, and shows it as open."""
        while True:
            view = (await insist(self._site, "GET", path, token)).json()
            if not any(each["fight"] for each in view["characters"].values()):
                return view
            await asyncio.sleep(0.1)


def _health(everyone):
    by_id = everyone if isinstance(everyone, dict) else {each["id"]: each for each in everyone}
    return {member: by_id[member]["health"] for member in _PARTY}


_MARKED_BY = {
    "fight_begun": "fight",
    "fight_settled": "fight",
    "character_edited": "reason",
    "party_rested": "minutes",
}


def problems(chronicle):
    """Nothing, for a campaign that came through."""
    try:
        follow(EMPTY, chronicle.stream)
    except BrokenLog as broken:
        yield f"its log is broken: {broken}"
    events = events_of(chronicle)
    logged = [
        (event["type"], event.get(_MARKED_BY.get(event["type"])))
        for event in events
        if event["type"] not in ("campaign_created", "character_added")
    ]
    if logged != chronicle.told:
        lost, extra = Counter(chronicle.told), Counter(logged)
        yield f"its log lacks {list(lost - extra)}, adds {list(extra - lost)}, or is out of order"
    heads = {(record.seq, record.hash.hex()) for record in chronicle.stream}
    yield from (f"its GM was shown {head}" for head in chronicle.heads if head not in heads)
    for what, in_campaign, in_fight in chronicle.carried:
        if in_campaign != in_fight:
            yield f"going {what}, it had the party at {in_campaign} and the fight at {in_fight}"
