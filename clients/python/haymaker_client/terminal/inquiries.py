"""What a player can look up: the odds, the story of a roll, a sheet and the standing orders."""

import asyncio
import json
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from haymaker import audit, fightfile, rules
from haymaker.kernel.events.base import words
from haymaker.kernel.refusals import Code, Refusal
from haymaker.referee.playing import REAL_DICE
from haymaker_client.live import LiveFight
from haymaker_client.server import Server
from haymaker_client.terminal.lines import BOLD, DIM, Line, said

_UNKNOWN = {
    "hidden": "the rest depends on a hidden sheet",
    "depends_on_answer": "depends on the rest of your answer",
    "too_many_branches": "the rest is too much to work out",
}


async def odds(fight: LiveFight) -> list[Line]:
    reply = await Server.of(fight.link).json("GET", f"{fight.link.path}/odds")
    if not reply["options"]:
        return [said("There is no choice of yours to weigh just now.")]
    return [
        [(BOLD, f"{number:>4}  "), ("", option["label"]), (DIM, f"  {', '.join(_chances(option))}")]
        for number, option in enumerate(reply["options"], start=1)
    ]


async def explain(fight: LiveFight, roll: int) -> list[Line]:
    """Worked out here, from the export and the receipt: the host's own verdict is only its word."""
    receipt = fight.receipt
    exported = await Server.of(fight.link).export(fight.link.fight)

    def work() -> str:
        explained = audit.explain(fightfile.read(exported), roll, receipts=[receipt])
        return audit.explanation_text(explained)

    try:
        return [said(line) for line in (await asyncio.to_thread(work)).splitlines()]
    except fightfile.UnreadableFile as error:
        raise Refusal(Code.DAMAGED, f"The server's export cannot be read: {error}") from None


def sheet(fighter: Mapping[str, Any]) -> list[Line]:
    parts = (fighter.get("sheet"), fighter.get("derived"))
    shown = [
        said("  " + " ".join(f"{key}={json.dumps(value)}" for key, value in part.items()))
        for part in parts
        if part
    ]
    return [said(f"{fighter['name']} ({fighter['id']})", BOLD), *(shown or [said("  hidden")])]


def orders(fight: LiveFight) -> Iterator[Line]:
    yield said("/orders KIND CHOICE always answers so; /orders KIND off cancels.")
    ruleset = rules.current().get(fight.state["ruleset"])
    for kind in (*(ruleset.prompts if ruleset else ()), REAL_DICE):
        yield [(BOLD, f"  {kind.id:<20}"), ("", ", ".join(kind.orders))]
    for fighter, standing in fight.state["orders"].items():
        for asked, choice in standing.items():
            yield said(f"In force for {fight.state['fighters'][fighter]['name']}: {asked} {choice}")


def _chances(option: Mapping[str, Any]) -> Iterator[str]:
    if outcomes := option.get("outcomes"):
        yield from (f"{words(name)} {_percent(chance)}" for name, chance in outcomes.items())
    elif option.get("success"):
        yield f"succeeds {_percent(option['success'])}"
    for key, verb in (("mean_damage", "deals"), ("mean_damage_taken", "takes")):
        if mean := Fraction(option.get(key) or 0):
            yield f"{verb} {float(mean):.1f} on average"
    if unknown := option.get("unknown"):
        yield _UNKNOWN.get(unknown, words(unknown))


def _percent(fraction: str) -> str:
    chance = Fraction(fraction)
    shown = f"{float(chance):.0%}"
    return {"0%": "<1%", "100%": ">99%"}.get(shown, shown) if 0 < chance < 1 else shown
