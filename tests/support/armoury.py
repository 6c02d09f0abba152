"""Seeded random weapons and maps, and bots that fight with them."""

import random

from haymaker import bots, rules
from haymaker.kernel.board import CENTRE, around
from haymaker.kernel.table import GM
from haymaker.referee.handlers import player

WEAPONS = {
    "flurry": [
        "Knife 1d4 edged", "Spear 1d8+1 reach 2 2h", "Maul 2d6 bonus -1 2h", "Whip 1d4! reach 3",
        "Bow 1d6 range 3 2h", "Crossbow 1d8+1d4 range 5 shots 1 2h", "Axe 1d6 range 2 thrown",
        "Pistol 3d4kh2 range 4 shots 3", "Horns 1d4 natural",
    ],
    "aftermath": [
        "Knife score 70 length S second full", "Sword score 80 x1.5 second average", "Chair type C",
        "Pike score 60 x2 length XL 2h", "Staff score 90 length L type B 2h", "Sap type S score 50",
        "Bow 2d6 range 3 score 70 2h", "Gun 1d10+2 range 2 shots 2 score 90",
        "Spear 1d10 range 1 thrown score 60",
    ],
}  # fmt: skip
BITES = {"flurry": "Bite 1d6", "aftermath": "Bite score 70"}
SHIELDS = {"flurry": True, "aftermath": {"value": 3, "locations": "4-9, 21-30"}}


def arms(ruleset):
    return ruleset in WEAPONS and rules.named(ruleset).version > 1


def random_arms(ruleset, rng):
    """Give the fields that arm a sheet. They agree with each other, whatever it held before."""
    unshielded = {"flurry": {"shield": False, "weapon": False}, "aftermath": {"shield": None}}[
        ruleset
    ]
    if rng.random() < 0.15:
        return unshielded | {"body": "beast", "weapons": BITES[ruleset], "holding": []}
    arms = unshielded | {"body": "humanoid", "holding": None}
    arms["weapons"] = rng.choices(WEAPONS[ruleset], k=rng.randint(1, 3))
    return arms | ({"shield": SHIELDS[ruleset]} if rng.random() < 0.2 else {})


def random_terrain(rng, radius, blocked=()):
    hexes = [list(each) for each in around(CENTRE, radius) if list(each) not in blocked]
    rng.shuffle(hexes)
    share = len(hexes) // 12
    kinds = ["wall", "obstacle", "door", "rough", "exit"]
    return [
        {
            "kind": kind,
            "hexes": hexes[n * share : (n + 1) * share],
            "label": rng.choice([None, "thing"]),
        }
        for n, kind in enumerate(kinds)
    ]


def play_with_bots(table, seed=0):
    pick = random.Random(seed).randrange
    while not table.fight.finished:
        answer = bots.choose("sensible", table.fight, pick)
        table.act(GM, lambda tx, answer=answer: player.choose(tx, answer))
    return table
