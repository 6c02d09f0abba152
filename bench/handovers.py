"""Counts how often a fight of four against four passes from one person to another.

Each time that the server would wait for someone other than the last person to act is a hand-over,
and so is the first. It plays in memory, through the referee and the server's scheduled actions.
"""

import argparse
import random
import statistics
from collections.abc import Iterator
from functools import partial
from itertools import groupby, product
from typing import Any, Literal, NamedTuple

import msgspec

from haymaker import bots
from haymaker.kernel.plans.plain import plain_steps, plan_actions
from haymaker.kernel.table import BOT, GM, SERVER
from haymaker.referee.handlers.automatic import perform_scheduled
from haymaker.referee.in_memory import InMemoryFight
from haymaker.referee.scheduled import next_scheduled
from haymaker.testing import fair_fight


class Setting(NamedTuple):
    ruleset: str
    sheets: Literal["blank", "mixed"]
    """Blank sheets make for the longer fight."""
    foes: Literal["gm", "bot"]
    plans: bool


MIXED: dict[str, list[dict[str, Any]]] = {
    "aftermath": [
        {"str": 16, "dft": 18, "spd": 18, "hlh": 14, "unarmed_combat": 75},
        {"str": 22, "dft": 15, "spd": 14, "hlh": 14, "brawling": 90, "armour": {"4-12": 3}},
        {"str": 15, "dft": 18, "spd": 16, "hlh": 16, "weapons": "Knife score 70 length S"},
        {},
    ],
    "flurry": [{"bod": 5}, {"armour": 1}, {"weapons": "Knife 1d6 edged"}, {}],
}


class Count(NamedTuple):
    hand_overs: int
    asked: int
    """Every time that the fight waited, also for the same person again."""
    rounds: int
    won: bool


def encounter(setting: Setting) -> dict[str, Any]:
    """Give four players and four foes with the same sheets, in two lines six hexes apart."""
    sheets = MIXED[setting.ruleset] if setting.sheets == "mixed" else [{}] * 4
    fighters = [
        {"id": f"{side}{row + 1}", "side": side, "control": by, "at": [q, row - 2], "sheet": sheet}
        for side, by, q in (("hero", "player", -3), ("foe", setting.foes, 3))
        for row, sheet in enumerate(sheets)
    ]
    return {"ruleset": setting.ruleset, "start": True, "fighters": fighters}


def count(setting: Setting, seed: int) -> Count:
    table = fair_fight(encounter(setting), seed)
    asked = list(play(table, setting.plans, random.Random(seed).randrange))
    end = table.fight.state
    return Count(len(list(groupby(asked))), len(asked), end.round, end.winner is not None)


def play(table: InMemoryFight, planning: bool, pick: bots.Pick) -> Iterator[str]:
    """Play to the end, and yield the seat of each person for whom the fight waits."""
    unasked = partial(
        perform_scheduled, due=lambda _: 0, bot=partial(bots.choose_or_yield, pick=pick)
    )
    while prompt := table.fight.prompt:
        if action := next_scheduled(table.fight):
            table.act(BOT if action.kind == "bot" else SERVER, unasked)
            continue
        seat = table.fight.table.control[prompt.whole.fighter or ""].seat or GM
        yield seat
        if planning:
            table.send(seat, plain_plan(table, seat))
        if not next_scheduled(table.fight):
            answer = bots.choose("sensible", table.fight, pick)
            chosen = {"prompt": prompt.id, "option": answer.option, "hex": answer.hex}
            table.send(seat, {"type": "answer", **chosen})


def plain_plan(table: InMemoryFight, seat: str) -> dict[str, Any]:
    """Give the plan that the page starts with, for all whom the seat runs."""
    rules, control = table.fight.rules, table.fight.table.control
    own = [key for key, each in control.items() if each.by != "bot" and (each.seat or GM) == seat]
    steps = msgspec.to_builtins(plain_steps(rules.display.plan, plan_actions(rules)))
    return {"type": "set_plan", "fighters": own, "steps": steps, "answers": {"*": "@default"}}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.handovers", description=__doc__)
    parser.add_argument("--fights", type=int, default=100, help="seeds 0 and up (default 100)")
    seeds = range(parser.parse_args().fights)
    print("| Rules | Sheets | Foes | Plans | Hand-overs | Times asked | Rounds | Won by a side |")
    sheets: tuple[Literal["blank", "mixed"], ...] = ("blank", "mixed")
    for ruleset, kind in product(MIXED, sheets):
        by_hand = Setting(ruleset, kind, "gm", False)
        for setting in (by_hand, by_hand._replace(plans=True), Setting(ruleset, kind, "bot", True)):
            *figures, won = zip(*[count(setting, seed) for seed in seeds], strict=True)
            spreads = [f"{statistics.median(each):g} ({min(each)}-{max(each)})" for each in figures]
            print("|", " | ".join(map(str, [*setting, *spreads, sum(won)])), "|", flush=True)


if __name__ == "__main__":
    main()
