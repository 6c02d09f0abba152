"""Uses every command on a hidden fighter, and searches all that others are told for markers.

A new command that can name a fighter fails the first test until it has an entry in `USES`.
"""

import json
import re
from typing import NamedTuple

from haymaker.referee.commands import COMMANDS
from tests.audit.readings import GM_ONLY, readings, routes_that_read, searchable
from tests.support.replay_file import contents

# A word, a health near 987, a sum in the 7300s, and -97. No public number here is like them.
WORD = "vorpalmarker"
MARKERS = re.compile(rf"{WORD}|{WORD.encode().hex()}|(?<![\w.])(9[5-8]\d|73\d\d|-97)(?!\w)")
SHEETS = {
    "flurry": ({"health": 300}, {"health": 987, "damage_type": WORD}),
    "aftermath": ({"drt": 300}, {"drt": 987, "holding": [WORD]}),
}
PROSE = {"type", "reason", "text"}
"""Fields that are meant for the whole table to read, and are never looked up."""


class Use(NamedTuple):
    """Sends a command about the hidden fighter `bo`. `fields` may be a function of the stage."""

    seat: str
    fields: object
    marked: bool = False
    """The GM is shown a marker in what it writes, which proves that the search can find one."""
    after: tuple = ()
    """The commands to send first, as (seat, command)."""
    rulesets: tuple = tuple(SHEETS)
    """The rule sets that have this command."""


def attack(stage):
    prompt = stage.moment["prompt"]
    plain = [option["id"] for option in prompt["options"] if not option.get("needs")]
    return {"prompt": prompt["id"], "option": plain[0]}


GRANT = {"fighter": "bo", "name": WORD, "value": -97}
PRONE = {"fighter": "bo", "condition": "prone"}
HEX = {"fighters": ["bo"], "name": "Hex", "modifier": -97, "damage": "1d4+7351"}
LAY = {
    "type": "add_fighters",
    "fighters": [
        {"id": "dee", "reserve": True, "hidden": True, "damage": 7351},
        {"name": WORD, "side": WORD, "reserve": True},
    ],
}
USES = {
    "answer": [Use("gm", attack, after=(("gm", {"type": "grant", **GRANT}),))],
    "yield": [Use("bo", {"fighter": "bo"})],
    "roll": [
        Use(
            "bo", {"fighter": "bo", "dice": "1d20+7351", "label": WORD, "needed": 7360}, marked=True
        ),
        Use("bo", {"fighter": "bo", "dice": "1d20+7351", "secret": True}, marked=True),
    ],
    "set_orders": [Use("bo", {"fighter": "bo", "kind": "dice", "option": "roll"})],
    "set_plan": [
        Use(
            "bo",
            {"fighter": "bo", "steps": [{"action": "escape"}], "until": {"rounds": 7351}},
            marked=True,
        )
    ],
    "edit_sheet": [Use("gm", lambda stage: {"fighter": "bo", "sheet": stage.sheet}, marked=True)],
    "end": [Use("gm", {"winner": "bo"})],
    "add_fighters": [
        Use(
            "gm",
            lambda stage: {"fighters": [{"id": "cy", "hidden": True, "sheet": stage.sheet}]},
            marked=True,
        )
    ],
    "remove_fighter": [Use("gm", {"fighter": "bo"})],
    "damage": [Use("gm", {"fighter": "bo", "amount": 3, "as_blow": True}, marked=True)],
    "heal": [Use("gm", {"fighter": "bo", "amount": 2}, marked=True)],
    "apply_condition": [Use("gm", PRONE)],
    "lift_condition": [Use("gm", PRONE, after=(("gm", {"type": "apply_condition", **PRONE}),))],
    "move_fighter": [Use("gm", {"fighter": "bo", "hex": [3, 0]})],
    "edit_options": [Use("gm", {"options": {"friendly_fire": True}})],
    "grant": [Use("gm", GRANT, marked=True)],
    "apply_effect": [Use("gm", HEX, marked=True)],
    "lift_effect": [
        Use(
            "gm",
            {"fighters": ["bo"], "name": "Hex"},
            after=(("gm", {"type": "apply_effect", **HEX}),),
        )
    ],
    "set_order": [Use("gm", {"order": ["bo", "ana"]}, rulesets=("flurry",))],
    "take_back": [Use("gm", GRANT, after=(("gm", {"type": "grant", **GRANT}),), marked=True)],
    "hand_over": [Use("gm", {"fighters": ["bo"], "control": "player", "seat": "bo"})],
    # Unsealing one fighter must open nothing that also concerns another.
    "unseal": [Use("gm", {"fighter": "ana"})],
    "whisper": [Use("gm", {"to": "bo", "text": WORD}, marked=True)],
    "send_in": [Use("gm", {"fighters": ["dee"]}, marked=True, after=(("gm", LAY),))],
    "readmit": [Use("gm", {"seat": "bo"})],
}


def takes_a_name(schema):
    """Say whether a JSON schema allows free text anywhere, as a fighter's id would need."""
    if isinstance(schema, list):
        return any(map(takes_a_name, schema))
    if not isinstance(schema, dict):
        return False
    closed = {"enum", "const"} & schema.keys() or schema.get("pattern") == "^[0-9a-f]{64}$"
    free = schema.get("type") == "string" or schema.get("additionalProperties")
    return bool(free and not closed) or takes_a_name(list(schema.values()))


def can_name_a_fighter(command):
    schema = command.model_json_schema()
    fields = [shape for name, shape in schema["properties"].items() if name not in PROSE]
    return takes_a_name([fields, schema.get("$defs")])


def test_every_command_that_can_name_a_fighter_is_searched():
    naming = {name for name, command in COMMANDS.items() if can_name_a_fighter(command)}
    assert {"grant", "hand_over", "add_fighters"} <= naming
    assert naming - USES.keys() == set(), "add each to USES, with a marker in whatever is private"


def markers_in(text):
    return {found[0] for found in MARKERS.finditer(text)}


class Stage:
    """A fight of two hidden fighters, in which only Bo's numbers are markers."""

    def __init__(self, fight, sheet, moment):
        self.fight, self.sheet, self.moment = fight, sheet, moment
        self.refusals = []

    async def send(self, seat, command):
        # What Ana is told when she tries the same must give nothing away either.
        if command["type"] != "answer":
            tried = await self.fight.command("ana", command)
            self.refusals.append(json.dumps(tried))
        settled = await self.fight.command(seat, command)
        self.moment = await self.fight.read()
        return settled

    async def use(self, name, use):
        for seat, command in use.after:
            assert (await self.send(seat, command))["type"] == "update"
        # Each side attacks and is attacked within six answers.
        for _ in range(6 if name == "answer" else 1):
            fields = use.fields(self) if callable(use.fields) else use.fields
            settled = await self.send(use.seat, {"type": name, **fields})
            assert settled["type"] == "update", (name, settled)


async def test_no_command_shows_a_hidden_fighters_numbers_to_anyone_else(site):
    # One server does for both, since starting its worker process is most of the cost.
    for ruleset in SHEETS:
        await use_every_command(site, ruleset)


async def use_every_command(site, ruleset):
    plain, marked = SHEETS[ruleset]
    fight = await site.create(
        ruleset=ruleset,
        options={"unseal_at_end": False},
        fighters=[
            {"id": "ana", "sheet": plain, "hidden": True},
            {"id": "bo", "sheet": marked, "hidden": True},
        ],
    )
    stage = Stage(fight, marked, await fight.read())
    first, moments = stage.moment["prompt"]["id"], []
    async with (
        fight.socket("gm", narrate=True) as gm,
        fight.socket("ana", narrate=True, raw=True) as ana,
        fight.socket("spectator", narrate=True, raw=True) as spectator,
    ):
        for name, use in [(name, use) for name, uses in USES.items() for use in uses]:
            if ruleset not in use.rulesets:
                continue
            before = len(gm.events)
            await stage.use(name, use)
            moments.append(f"?at={stage.moment['head']}")
            rewound = await fight.do("gm", "rewind", prompt=first)
            stage.moment = await fight.read()
            for socket in (gm, ana, spectator):
                await socket.reach(rewound["head"])
            written = [event for event in gm.events[before:] if event["type"] != "prompt_opened"]
            assert markers_in(json.dumps(written)) or not use.marked, name
            assert markers_in(" ".join([*ana.raw, *spectator.raw, *stage.refusals])) == set(), name
            ana.raw, spectator.raw, stage.refusals = [], [], []
    for path in [*moments, *await readings(fight, await routes_that_read(site))]:
        response = await fight.request("GET", path, "ana")
        assert response.status_code == 200 or path in GM_ONLY, response.text
        assert markers_in(readable(response)) == set(), path


def readable(response):
    """Give a response as text, without the raw hashes that could spell a number by chance."""
    text = searchable(response).decode("latin-1")
    if "vnd.haymaker.fight" in response.headers["content-type"]:
        return WORD if WORD in text else ""
    if response.headers["content-type"].startswith("text/html"):
        return WORD if WORD in text else repr(contents(response.content) | {"file": 0, "rules": 0})
    return text
