"""The kinds of fight that a run plays."""

from typing import NamedTuple

from tests.support.armoury import WEAPONS

RESERVES = ("r0", "r1")
PLANNED = {"flurry": "flurry", "aftermath": "strike"}


class Kind(NamedTuple):
    encounter: dict
    seats: list[str]
    """Those whose players turn up. An absent player is timed out."""


def fighters(ruleset, controls, armed=False):
    made = [
        {"id": f"f{n}", "side": "ab"[n % 2], "control": control}
        for n, control in enumerate(controls)
    ]
    for fighter, weapon in zip(made, WEAPONS[ruleset][::2] if armed else (), strict=False):
        fighter["sheet"] = {"weapons": [weapon]}
    return made


def _kinds(ruleset, rounds):
    def kind(controls, seats, armed=False, more=(), **options):
        all_of_them = [*fighters(ruleset, controls, armed), *more]
        options = {"round_limit": rounds} | options
        return Kind({"ruleset": ruleset, "fighters": all_of_them, "options": options}, seats)

    lurking = [{"id": each, "side": "b", "control": "bot", "reserve": True} for each in RESERVES]
    return [
        kind(["player", "player"], ["f0", "f1"], armed=True),
        kind(["player", "bot", "bot"], ["f0", "gm"], armed=True, more=lurking),
        kind(["bot"] * 4, []),
        kind(["player", "player"], ["f0"], round_limit=1, time_limit=1),
        kind(["player", "bot"], [], round_limit=1, time_limit=1),
    ]


KINDS = [*_kinds("flurry", 4), *_kinds("aftermath", 1)]
