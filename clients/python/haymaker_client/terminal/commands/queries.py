"""Formats what a player can look up: odds, a roll's explanation, sheets and standing orders."""

import asyncio
import json
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from haymaker import audit, rules
from haymaker.kernel.events.base import words
from haymaker.kernel.refusals import Code, Refusal
from haymaker.log import fightfile
from haymaker.referee.handlers.player import REAL_DICE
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
    if reply["prompt"] != (fight.prompt.id if fight.prompt else None):
        # Their numbers would be read as those of the question that is now on show.
        return [said("Those odds came too late; ask again with /odds.", DIM)]
    if not reply["options"]:
        return [said("There is no choice of yours to weigh just now.")]
    lines: list[Line] = []
    for number, option in enumerate(reply["options"], start=1):
        gist = ", ".join(_chances(option, fight.state["fighters"]))
        lines.append([(BOLD, f"{number:>4}  "), ("", option["label"] + (gist and f": {gist}"))])
        if outcomes := option.get("outcomes"):
            each = (f"{words(name)} {_percent(chance)}" for name, chance in outcomes.items())
            lines.append(said(f"        {', '.join(each)}", DIM))
    return lines


async def recap(fight: LiveFight) -> list[Line]:
    """Tell in a few lines what has happened since this seat last answered, if anything has."""
    reply = await Server.of(fight.link).recap(fight.link.fight)
    lines = [said(f"  {line}") for line in reply["lines"]]
    if reply["omitted"]:
        lines.append(said(f"  (and {reply['omitted']} more; /log has it all)", DIM))
    return lines and [said("Since your last move:" if reply["after"] else "So far:", BOLD), *lines]


async def explain(fight: LiveFight, roll: int) -> list[Line]:
    """Explain a roll from the export and the receipt, without relying on the host's verdict."""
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
        said("  " + " ".join(f"{k}={_written(v)}" for k, v in part.items() if v is not None))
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


def witnesses(fight: LiveFight) -> Iterator[Line]:
    yield said(f"You are {'' if fight.witnessing else 'not '}witnessing the dice.")
    for witness in fight.state["witnesses"]:
        seat = fight.state["seats"].get(witness["seat"], {}).get("name") or "the GM"
        awaited = ", for whom the dice wait" if witness["id"] in fight.awaited_witnesses else ""
        yield said(f"  Witness {witness['id']}: {seat}{awaited}")


def _written(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _chances(option: Mapping[str, Any], fighters: Mapping[str, Any]) -> Iterator[str]:
    if option.get("success"):
        roller = fighters.get(option.get("roller") or "")
        roll = f"{roller['name']}'s" if roller else "the"
        least = option.get("least_success") or "success"
        better = " or better" if least != next(iter(option["outcomes"] or [least])) else ""
        result = f"{words(least)}{better}"
        yield f"{_percent(option['success'])} {result} on {roll} {words(option['roll'])} roll"
    for key, verb in (("mean_damage", "deals"), ("mean_damage_taken", "takes")):
        if mean := Fraction(option.get(key) or 0):
            yield f"{verb} {float(mean):.1f} on average"
    if unknown := option.get("unknown"):
        yield _UNKNOWN.get(unknown, words(unknown))


def _percent(fraction: str) -> str:
    chance = Fraction(fraction)
    shown = f"{float(chance):.0%}"
    return {"0%": "<1%", "100%": ">99%"}.get(shown, shown) if 0 < chance < 1 else shown
