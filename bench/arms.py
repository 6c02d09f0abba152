"""What weapons and a map add to the cost of a command."""

import random
from collections.abc import Iterator
from functools import partial
from time import process_time
from typing import Any

from bench.figures import Readings, Report, interleaved
from haymaker import bots
from haymaker.kernel.board import CENTRE, around, distance
from haymaker.kernel.parsing import parse
from haymaker.kernel.table import GM
from haymaker.referee.encounters import Encounter
from haymaker.referee.in_memory import InMemoryFight

_RADIUS = 15
_COMMANDS = 600
_WEAPONS = {
    "flurry": ("Spear 1d8+1 reach 2; Knife 1d4", "Crossbow 1d8 range 8 shots 1 2h; Knife 1d4"),
    "aftermath": (
        "Spear score 60 wdm 1.5 length L; Knife score 50 second full",
        "Crossbow 2d6 range 8 shots 1 score 60 2h; Knife score 50 second full",
    ),
}


def armed_fights(report: Report, rounds: int) -> None:
    """Time whole commands in memory, so that no store or socket dilutes the ratio."""
    rows: dict[str, Readings] = {}
    for ruleset in _WEAPONS:
        seeds = iter(range(2 * rounds))
        plain, armed = f"{ruleset.title()}, unarmed", f"{ruleset.title()}, with weapons and a map"
        contenders = {
            plain: partial(_cost, _encounter(ruleset, armed=False), seeds),
            armed: partial(_cost, _encounter(ruleset, armed=True), seeds),
        }
        rows |= interleaved(rounds, **contenders)
        ratio = rows[armed]["us_per_command"] / rows[plain]["us_per_command"]
        report.headline(f"armed_vs_unarmed_{ruleset}", ratio)
    report.table("Twenty fighters, with no store or socket", rows, ["us_per_command"])


def _cost(encounter: Encounter, seeds: Iterator[int]) -> dict[str, float]:
    """Sensible bots choose, and their thinking is not timed."""
    rng, spent, table = random.Random(next(seeds)), 0.0, None
    for _ in range(_COMMANDS):
        if table is None or table.fight.prompt is None:
            table = InMemoryFight(encounter, rng.randbytes)
        assert table.fight.prompt is not None
        answer = bots.choose("sensible", table.fight, rng.randrange)
        command = {"type": "answer", "prompt": table.fight.prompt.id, "option": answer.option}
        began = process_time()
        table.send(GM, command | {"hex": answer.hex})
        spent += process_time() - began
    return {"us_per_command": spent / _COMMANDS * 1e6}


def _encounter(ruleset: str, armed: bool) -> Encounter:
    """Two sides of ten start ten hexes apart. On the map, a wall with gaps and doors parts them."""
    fighters = [
        {
            "id": f"{side}{n}",
            "side": side,
            "at": [q, n - 5 - q // 2],
            "sheet": {"weapons": _WEAPONS[ruleset][n % 2]} if armed else {},
        }
        for side, q in (("red", -5), ("blue", 5))
        for n in range(10)
    ]
    options: dict[str, Any] = {"board_radius": _RADIUS}
    if armed:
        rim = [h for h in around(CENTRE, _RADIUS) if distance(CENTRE, h) == _RADIUS]
        line = range(1 - _RADIUS, _RADIUS)
        options["terrain"] = [
            {"kind": "wall", "hexes": rim + [(0, r) for r in line if r % 4 in (2, 3)]},
            {"kind": "door", "hexes": [(0, r) for r in line if r % 4 == 1]},
            {"kind": "obstacle", "hexes": [(-3, 0), (-3, 1), (-3, 2)], "label": "bar"},
            {"kind": "obstacle", "hexes": [(3, -3), (3, -2)], "label": "cart"},
            {"kind": "rough", "hexes": [(2, r) for r in range(2, 7)], "label": "rubble"},
            {"kind": "exit", "hexes": [(-14, 7), (14, -7)]},
        ]
    return parse(Encounter, {"ruleset": ruleset, "options": options, "fighters": fighters})
