"""Reads and lists what the GM improvises: effects, the turn order and morale."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from haymaker.kernel.events.effects import described
from haymaker.kernel.refusals import invalid
from haymaker.kernel.state import Effect
from haymaker_client.live import LiveFight
from haymaker_client.terminal.commands import command_parser
from haymaker_client.terminal.commands.groups import Groups, Sides
from haymaker_client.terminal.lines import BOLD, DIM, Line, said

State = Mapping[str, Any]

USAGES = {
    "apply_effect": "/effect WHO|scene NAME [-1] [favour|slight] [1d4] [for 3 rounds] [kind=]",
    "lift_effect": "/lift WHO|scene NAME  (an effect or a condition)",
    "set_order": "/order WHO, WHO, ...  (the turn order)",
    "morale": "/morale WHO flee when badly hurt or Chief is down  (or yield, or off)",
}
SHORT_NAMES = {"effect": "apply_effect", "lift": "lift_effect", "order": "set_order"}

_SCENE = re.compile(r"(?:the\s+)?(?:whole\s+)?scene(?=[\s:]|$)", re.IGNORECASE)
_DIE = r"\d*d[\d%f]\w*!?"
_FIGURES = {
    "rounds": r"(?:for\s+)?(\d{1,9})\s*(?:rounds?|turns?)",
    "favour": r"((?:[+-]?\d{1,9}\s+)?(?:favou?r|slight))s?",
    "damage": rf"({_DIE}(?:[-+*/](?:{_DIE}|\d+))*|\d+(?=\s+damage))"
    r"(?:\s+damage)?(?:\s+(?:a|per|each)\s+round)?",
    "modifier": r"([+-]\d{1,9})",
}
_FIGURE = {
    field: re.compile(rf"[\s,:]+{pattern}(?=[\s,]|$)", re.IGNORECASE)
    for field, pattern in _FIGURES.items()
}
_LOOSE_SUM = re.compile(rf"{_DIE}\s+[+-]\s*\d", re.IGNORECASE)


async def run(fight: LiveFight, name: str, text: str) -> None:
    """Run one of the commands that `USAGES` lists."""
    if not text:
        raise invalid("usage", USAGES[name])
    state = fight.state
    if name == "apply_effect":
        await fight.send(name, **read_effect(text, state, remembered(fight)))
    elif name == "lift_effect":
        command, fields = read_lifting(text, state)
        await fight.send(command, **fields)
    elif name == "set_order":
        await fight.send(name, **read_order(text, state))
    else:
        for fields in read_morale(text, state):
            await fight.send("hand_over", **fields)


def sides_of(state: State, fallen_too: bool = False) -> Sides:
    """List each side's fighters who are still in, or with `fallen_too` all but the removed."""
    sides: dict[str, list[str]] = {}
    for key, fighter in state["fighters"].items():
        counts = fighter.get("out") != "removed" if fallen_too else not fighter.get("out")
        sides.setdefault(fighter["side"], []).extend([key] if counts else [])
    return sides


def read_effect(text: str, state: State, known: Iterable[Effect] = ()) -> dict[str, Any]:
    """Read `Ana, Bo Poison -1 1d4 for 3 rounds`. A known name alone brings its numbers."""
    fields, rest = _bearers("apply_effect", text, state)
    rest = f" {rest}"
    # The name runs up to the first figure, and is at least one word, or all that is in quotes.
    opening = re.match(r'\s*(?:"[^"]*"|[^\s,:]*)', rest)
    start = 0 if "name" in fields or not opening else opening.end()
    end = min((m.start() for p in _FIGURE.values() if (m := p.search(rest, start))), default=None)
    unsigned = re.search(r"\s[+-]?\d+$|^\s*[+-]\d", rest[:end].rstrip(" ,"))
    name, rest = rest[:end].strip(' ,:"'), rest[end:] if end is not None else ""
    if bool(name) == ("name" in fields) or unsigned:
        raise invalid("usage", f"{USAGES['apply_effect']}; a modifier needs its sign, as in +2")
    if _LOOSE_SUM.search(rest):
        raise invalid("damage", "write a sum as 1d4+1, or put a modifier before the dice")
    fields = {"name": name} | fields
    while rest.strip(" ,"):
        found = [(field, m) for field, each in _FIGURE.items() if (m := each.match(rest))]
        if not found:
            raise invalid("usage", f"{USAGES['apply_effect']}; {rest.strip(' ,')!r} is left over")
        field, match = found[0]
        if field in fields:
            raise invalid(field, "is given twice")
        fields[field], rest = _figure(field, match[1].lower()), rest[match.end() :]
    if fields.keys() & {"modifier", "favour", "damage"}:
        return fields
    usual = [each for each in known if each.name.casefold() == fields["name"].casefold()]
    return msgspec.to_builtins(usual[0]) | fields | {"name": usual[0].name} if usual else fields


def read_lifting(text: str, state: State) -> tuple[str, dict[str, Any]]:
    """Give the command that lifts the named effect or condition from those who have it."""
    fields, rest = _bearers("lift_effect", text, state, fallen_too=True)
    name = fields.setdefault("name", rest.strip(' :"'))
    if not name:
        raise invalid("usage", USAGES["lift_effect"])

    def having(what: str, wanted: str) -> list[str]:
        borne = {k: state["fighters"].get(k, {}).get(what, ()) for k in fields.get("fighters", ())}
        return [k for k, all_ in borne.items() if wanted in (e["name"].casefold() for e in all_)]

    if bearers := having("effects", name.casefold()):
        return "lift_effect", fields | {"fighters": bearers}
    condition = name.casefold().replace(" ", "_")
    if bearers := having("conditions", condition):
        del fields["name"]
        return "lift_condition", fields | {"fighters": bearers, "condition": condition}
    return "lift_effect", fields


def read_order(text: str, state: State) -> dict[str, Any]:
    fields, loose = command_parser.named_fields("set_order", text, _names(state))
    groups, rest = _groups(state), " ".join(loose)
    while rest:
        listed, rest = groups.take(rest)
        fields["order"] = [*fields.get("order", ()), *listed]
    return fields


def read_morale(text: str, state: State) -> list[dict[str, Any]]:
    """Give a hand-over for each style of bot among those named, so that each keeps its style."""
    fighters, morale = _groups(state).take(text)
    if not morale:
        raise invalid("usage", USAGES["morale"])
    by_policy: dict[str, list[str]] = {}
    for key in fighters:
        if (control := state["control"][key])["by"] == "bot":
            by_policy.setdefault(control["policy"], []).append(key)
    if not by_policy:
        raise invalid("morale", "is only for a fighter whom a bot runs; see /hand_over")
    told = None if morale.lower() == "off" else morale.lstrip(": ").strip('"')
    return [
        {"fighters": keys, "control": "bot", "policy": policy, "morale": told}
        for policy, keys in by_policy.items()
    ]


def remembered(fight: LiveFight) -> list[Effect]:
    """List the effects that this fight has prepared or applied, each as it was last given."""
    known: dict[str, Effect] = {}
    for event in fight.events:
        if event.type in ("effect_prepared", "effect_applied"):
            given = event.get("effect") or {f: event.get(f) for f in Effect.__struct_fields__}
            known[given["name"].casefold()] = msgspec.convert(given, Effect)
    return list(known.values())


def listing(fight: LiveFight) -> Iterator[Line]:
    """List the effects that are in force, and for the GM those that a name alone will apply."""
    state = fight.state
    bearers = [("The scene", state), *((each["name"], each) for each in state["fighters"].values())]
    borne = [(name, list(effects_on(each))) for name, each in bearers if each.get("effects")]
    yield from ([(BOLD, f"{name}: "), ("", ", ".join(effects))] for name, effects in borne)
    if not borne:
        yield said("No effect is in force.")
    if fight.seat == "gm" and (known := remembered(fight)):
        yield said(f"Ready to apply by name: {', '.join(map(described, known))}", DIM)


def effects_on(bearer: Mapping[str, Any]) -> Iterator[str]:
    """Describe the effects on a fighter or on the scene, with the rounds that are left."""
    for written in bearer.get("effects", ()):
        effect = msgspec.convert(written, Effect)
        left = f" {effect.rounds} round{'s' * (effect.rounds > 1)} left" if effect.rounds else ""
        yield described(replace(effect, rounds=None)) + left


def _bearers(
    command: str, text: str, state: State, fallen_too: bool = False
) -> tuple[dict[str, Any], str]:
    """Read who it is on. The scene must be asked for, so that a mistyped name cannot mean it."""
    fields, loose = command_parser.named_fields(command, text, _names(state))
    groups, rest = _groups(state, fallen_too), " ".join(loose)
    if "fighters" in fields or not rest:
        return fields, rest
    if not groups.first(rest) and (scene := _SCENE.match(rest)):
        return fields, rest[scene.end() :].lstrip(": ")
    if not groups.first(rest):
        problem = groups.unknown(rest).message.removeprefix("fighters: ").rstrip("?")
        raise invalid("usage", f"{USAGES[command]}; {problem}")
    fields["fighters"], rest = groups.take(rest)
    return fields, rest


def _figure(field: str, text: str) -> int | str:
    if field == "favour":
        *count, kind = text.split()
        times = int(count[0]) if count else 1
        return -abs(times) if kind == "slight" else times
    return text if field == "damage" else int(text)


def _groups(state: State, fallen_too: bool = False) -> Groups:
    return Groups(_names(state), sides_of(state, fallen_too))


def _names(state: State) -> dict[str, str]:
    return {key: fighter["name"] for key, fighter in state["fighters"].items()}
