"""One run: play, do the faults, let every fight end, and check them all."""

import asyncio
import json
import time
import traceback
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random

from haymaker.kernel.table import BOT
from haymaker.log import fightfile
from haymaker_server.stores import open_store
from tests.chaos import campaigns, checker
from tests.chaos.deployment import Deployment
from tests.chaos.tables import Tables, insist
from tests.support.server import eventually

SETTLING_SECONDS = 90
_COMMANDS_BETWEEN_FAULTS = 8


@dataclass
class Outcome:
    faults: Counter = field(default_factory=Counter)
    histories: list = field(default_factory=list)
    chronicles: list = field(default_factory=list)
    problems: list = field(default_factory=list)
    seconds: float = 0


async def run(folder, faults, seed, tables=8, kind="redis", sabotage=None):
    """The seed fixes the order of the faults. Their timing, and the dice, are the machine's."""
    outcome, began, order = Outcome(), time.monotonic(), Random(seed)
    async with Deployment(folder, Random(seed), kind, sabotage) as site:
        each = site.faults
        plan = [
            fault for _ in range(0, faults, len(each)) for fault in order.sample(each, len(each))
        ]
        store = await open_store(site.store.url, None)
        room = Tables(site, store, Random(seed))
        parties = campaigns.Campaigns(site, room)
        try:
            await _play(site, room, parties, tables, plan[:faults], outcome)
        except Exception:
            outcome.problems.append(f"play did not go on to its end:\n{traceback.format_exc()}")
        try:
            async with asyncio.timeout(SETTLING_SECONDS + len(room.histories) / 10):
                await site.healed()
                await collect(site, store, room)
                for key, chronicle in parties.chronicles.items():
                    chronicle.stream = await store.logs.read(key, 0, 1_000_000)
                strays = {each async for each in store.logs.fights()}
                strays -= {*room.histories, *parties.chronicles}
        finally:
            await store.close()
        if not outcome.problems:
            outcome.problems += [f"{each} was stored, and nobody was told" for each in strays]
        outcome.problems += site.problems + list(_logged_errors(site))
    outcome.histories = list(room.histories.values())
    for history in outcome.histories:
        outcome.problems += [f"{history.fight}: {each}" for each in checker.problems(history)]
    outcome.chronicles = list(parties.chronicles.values())
    for chronicle in outcome.chronicles:
        found = campaigns.problems(chronicle)
        outcome.problems += [f"{chronicle.campaign}: {each}" for each in found]
    outcome.seconds = time.monotonic() - began
    return outcome


async def _play(site, room, parties, tables, plan, outcome):
    async with asyncio.timeout(None) as deadline, asyncio.TaskGroup() as playing:
        for table in range(tables):
            playing.create_task((parties if table % 2 else room).keep_playing(table // 2))
        for fault in plan:
            await more_play(room)
            await site.suffer(fault)
            outcome.faults[fault.__name__.replace("_", " ")] += 1
        room.closing = True
        deadline.reschedule(asyncio.get_running_loop().time() + SETTLING_SECONDS)


async def more_play(room):
    """So that each fault lands on live play, and play is shown to resume after it."""
    wanted = room.acknowledged + _COMMANDS_BETWEEN_FAULTS

    async def played():
        return room.acknowledged >= wanted

    await eventually(played)


async def collect(site, store, room):
    for fight, history in room.histories.items():
        if await store.logs.heads([fight]) != [None]:
            history.stream = await store.logs.read(fight, 0, 1_000_000)
            with suppress(AssertionError):  # The checker reports a fight that has no export.
                path = f"/v1/fights/{fight}/export"
                exported = await insist(site, "GET", path, history.gm_token)
                history.exported = fightfile.read(exported.content)


def _logged_errors(site):
    for node in site.nodes:
        for line in node.output.splitlines():
            error = line.startswith("{") and json.loads(line)["level"] == "error"
            if error and "The store is full" not in line:
                yield f"a node logged an error: {line}"


def summary(outcome):
    histories = outcome.histories
    events = [event for history in histories for event in checker.events_of(history)]
    kinds = Counter(event["type"] for event in events)
    changes = Counter(kind for each in outcome.chronicles for kind, _ in each.told)
    chosen = Counter(event["how"] for event in events if event["type"] == "option_chosen")
    return {
        "faults": outcome.faults.total(),
        **{f"  {name}": count for name, count in sorted(outcome.faults.items())},
        "fights": len(histories),
        "events": len(events),
        "acknowledged commands": sum(s.acknowledged for h in histories for s in h.sent),
        "bots' answers": sum(event.get("by") == BOT for event in events),
        "timeouts": chosen["timeout"],
        "choices with a weapon": sum("weapon" in event for event in events),
        "effects": kinds["effect_applied"],
        "reserves sent in": kinds["reserve_revealed"],
        "secret rolls": kinds["secret_rolled"],
        "plans": kinds["plan_set"],
        "  steps taken from them": chosen["plan"],
        "campaigns": len(outcome.chronicles),
        "  their fights": changes["fight_settled"],
        "  rests and edits": changes["party_rested"] + changes["character_edited"],
        "draws with witnesses": kinds["draw_opened"],
        "  degraded": kinds["draw_degraded"],
        "fresh anchors": kinds["dice_anchored"] - len(histories),
        "seconds": round(outcome.seconds),
        "problems": len(outcome.problems),
    }
