"""Seeded random encounters, fighters, sheets and options, under any rule set."""

from contextlib import suppress

from haymaker import rules
from haymaker.kernel.parsing import adapter
from haymaker.kernel.refusals import Refusal
from tests.support import armoury

SIDES = ("red", "blue", "green", "gold")

# Values for the fields that a schema cannot suggest, or whose full range makes for dull fights.
SHEET_VALUES = {
    "flurry": {"health": [1, 4, 8, 12, 20], "bod": range(-5, 16), "damage_type": ["edged"]},
    "aftermath": {
        **dict.fromkeys(("wt", "wl", "str", "dft", "spd", "hlh"), range(3, 31)),
        "unarmed_combat": [0, 30, 60, 80, 100],
        "armour": [{"1-12": {"value": 3}}, {"1-30": {"value": 2, "rigid": True}}],
        "holding": [["knife"], ["torch", "crowbar"]],
    },
    "freeform": {
        "health": [1, 4, 8, 20],
        "numbers": [{"AC": 12, "DEX": 2}, "AC 8, Aim 60"],
        "initiative": ["2d6", "1d10+1", 5],
        "attacks": [
            "Sword: 1d20+3 vs AC, 1d8+2",
            "Sling: d100 under 60, 1d4, range 9; Kick: 2d20kh1 vs 10, 2",
            "Flame: 2d6!, range 3",
        ],
    },
}
OPTION_VALUES = {
    "board_radius": [3, 4, 8],
    "blocked": [[[2, 0]], [[-1, 0], [-1, 1], [2, -1]]],
    "round_limit": [1, 2, 3, 5],
    "time_limit": [60],
    "initiative": ["1d20", "1d6+DEX"],
    "surprised": [["red"], ["blue"], [], []],
    "good_things": [[{"label": "Sand", "effect": {"favour": -1, "rounds": 2}}]],
    "bad_things": [[{"label": "Stitch", "effect": {"damage": "1d2", "rounds": 1}}]],
    "witness_wait": [3, None],
}
OPTIONS_TOGETHER = {
    "flurry": [
        {"check_dice": "3d6", "bands": [20, 17, 12, 8]},
        {"check_dice": "1d20", "bands": [22, 18, 12, 7]},
        {"favour_step": 2},
    ]
}


def random_encounter(ruleset, rng, *, fighters=None, hidden=None, table_dice=None, options=None):
    """`hidden` and `table_dice` are True, False, or None for sometimes. `options` overrule."""
    state_type = rules.named(ruleset).state_type
    count = fighters or rng.choice([2, 2, 2, 3, 3, 4, 5, rng.randint(6, 12)])
    hidden = rng.random() < 0.4 if hidden is None else hidden
    table_dice = rng.random() < 0.25 if table_dice is None else table_dice
    drawn = random_form(state_type.options_type, rng, OPTION_VALUES, unpaired(ruleset))
    if ruleset in OPTIONS_TOGETHER and rng.random() < 0.3:
        drawn |= rng.choice(OPTIONS_TOGETHER[ruleset])
    drawn["round_limit"] = rng.choice(OPTION_VALUES["round_limit"][: 2 if count > 5 else None])
    if armoury.arms(ruleset) and rng.random() < 0.5:
        radius, blocked = drawn.get("board_radius", 8), drawn.get("blocked", ())
        drawn["terrain"] = armoury.random_terrain(rng, radius, blocked)
    drawn["dice"] = "table" if table_dice else "server"
    sides = SIDES[: rng.choice([2, 2, 2, 3, 4])]
    entrants = [
        random_entrant(ruleset, rng, f"f{number}", sides[number % len(sides)], hidden)
        for number in range(count)
    ]
    if hidden:
        rng.choice(entrants)["hidden"] = True
    for entrant in entrants[:2]:  # Two sides must be standing for a fight to start.
        entrant.pop("damage", None)
    written = {"ruleset": ruleset, "options": drawn | (options or {}), "fighters": entrants}
    if armoury.arms(ruleset) and count == 5:
        written["effects"] = [{"name": "Smoke", "modifier": -1, "prepared": True}]
    return written


def random_entrant(ruleset, rng, fighter, side, may_hide=False):
    entrant = {"id": fighter, "name": fighter.upper(), "side": side}
    entrant["sheet"] = random_sheet(ruleset, rng)
    entrant["control"] = rng.choice(["player", "player", "gm"])
    entrant["hidden"] = may_hide and rng.random() < 0.3
    if rng.random() < 0.1:
        entrant["damage"] = rng.randint(1, 5)
    if rng.random() < 0.1:
        known = {kind.id for kind in rules.named(ruleset).conditions}
        early = [each for each in ("open", "prone", "dazed", "stunned") if each in known]
        entrant["conditions"] = [rng.choice(early[:3])]
    return entrant


def random_sheet(ruleset, rng):
    sheet_type = rules.named(ruleset).state_type.sheet_type
    sheet = random_form(sheet_type, rng, SHEET_VALUES.get(ruleset, {}), leave={"body"})
    armed = armoury.arms(ruleset) and rng.random() < 0.6
    return sheet | (armoury.random_arms(ruleset, rng) if armed else {})


_SCHEMAS = {}


def random_form(form, rng, values, leave=()):
    """Some fields of a sheet or of options. One that the form refuses keeps its default."""
    if form not in _SCHEMAS:
        _SCHEMAS[form] = adapter(form).json_schema()["properties"]
    drawn = {}
    for name, schema in _SCHEMAS[form].items():
        choices = values.get(name) or _allowed(schema)
        if name in leave or not choices or rng.random() < (0.4 if name in values else 0.7):
            continue
        tried = drawn | {name: rng.choice(choices)}
        with suppress(Refusal):
            form.read(tried, "")
            drawn = tried
    return drawn


def _allowed(schema):
    if "enum" in schema:
        return schema["enum"]
    if schema.get("type") == "boolean":
        return [True, False]
    if schema.get("type") == "integer" and {"minimum", "maximum"} <= schema.keys():
        return range(schema["minimum"], schema["maximum"] + 1)
    return None


def unpaired(ruleset):
    return {name for together in OPTIONS_TOGETHER.get(ruleset, ()) for name in together}
