"""Runs the commands that begin with a slash."""

import os
import re
import shlex
from collections.abc import Iterable
from itertools import chain, count
from pathlib import Path
from typing import Any
from urllib.parse import quote

from haymaker.kernel.parsing import nearest
from haymaker.kernel.refusals import Code, Refusal, invalid
from haymaker.kernel.table import GM
from haymaker.referee.commands import COMMANDS
from haymaker_client.live import LiveFight
from haymaker_client.server import Server
from haymaker_client.terminal import event_log
from haymaker_client.terminal.commands import (
    aiming,
    command_parser,
    free_roll,
    improvising,
    planning,
    queries,
    rewinding,
    secrets,
)
from haymaker_client.terminal.lines import BOLD, DIM, Line, said

_HELP = {
    "/say TEXT": "talk to the table",
    "/roll DICE [LABEL]": "roll 2d6+1 or 4d6kh3; add needed=8, or faces=3,4 for real dice",
    "/secret DICE [LABEL]": "a roll that only you and the GM can read",
    "/whisper [SEAT] TEXT": "talk to the GM alone; the GM names a seat",
    "/recap": "what has happened since your last move, in a few lines",
    "/odds": "the chances of each choice",
    "/reach [WHO] [WEAPON]": "what each weapon can hit from here, and if not, why",
    "/where [HEX|WHO]": "a place in words, such as /where 2,-1",
    "/effects": "the effects that are in force",
    "/explain [ROLL]": "how a roll came about, and what proves it",
    "/dispute ROLL REASON": "ask the GM to rule on a roll",
    "/plan [attack]": "what to keep doing without being asked; /plan alone says more",
    "/orders [KIND CHOICE]": "standing orders",
    "/look": "the fighters, the map and the question again",
    "/sheet [WHO] [bod=5]": "show a sheet, or change your own in the lobby",
    "/log [LINES]": "what has happened",
    "/receipt": "where your receipt is, and the fingerprint",
    "/proof [FILE]": "save the fight and your receipt in one file, for haymaker verify",
    "/witness [on|off]": "who takes part in the dice; start, or stop",
    "/yield [REASON]": "give up the fight",
    "/gm": "the GM's commands",
    "/quit": "leave; your link brings you back",
}
_GM_HELP = (
    *improvising.USAGES.values(),
    "/answer  (take the open prompt, whoever it is for)",
    "/reserves  (who lies in wait; /send_in all brings every one)",
    "/link SEAT  (a new link; the old one stops working)",
    "/revoke SEAT",
    '/next [title=] [start=yes] [fighters=[{"name": "Ogre"}]]  (the party\'s next fight)',
    "/prompts  (the numbers that /rewind takes)",
    "/undo [REASON]  (rewind to before the last choice or ruling)",
    "/confirm  (make the rewind that has just been listed)",
)
_TYPEABLE = [
    *("roll", "dispute", "yield", "edit_sheet", "set_orders"),
    *(name for name, command in COMMANDS.items() if command.gm_only),
]
_KNOWN = [*_TYPEABLE, *(entry[1:].split()[0] for entry in (*_HELP, *_GM_HELP)), "help"]
_SEVERAL = "Rulings take several fighters or a side, and dice: /damage Ana, Bo 2d6"
_LINES_OF_LOG = 30


async def run_command(
    fight: LiveFight, name: str, text: str, rewinds: rewinding.Rewinding
) -> Iterable[Line]:
    """Run a command and return the lines to show. Its effects appear in the log."""
    match name:
        case "help" | "?" | "":
            return [[(BOLD, f"  {entry:<24}"), ("", about)] for entry, about in _HELP.items()]
        case "gm" if text:
            command, _, rest = text.partition(" ")
            return await run_command(fight, command.lower(), rest.strip(), rewinds)
        case "gm":
            plain = [each for each in _TYPEABLE[3:] if each not in improvising.USAGES]
            usages = [*map(_usage, plain), *_GM_HELP]
            hint = 'Write a hex as 2,-1, a map as options.time_limit=30, and spaces in "quotes".'
            return [*(said(f"  {usage}") for usage in usages), said(hint, DIM), said(_SEVERAL, DIM)]
        case "effects":
            return list(improvising.listing(fight))
        case _ if (whole_name := improvising.SHORT_NAMES.get(name, name)) in improvising.USAGES:
            await improvising.run(fight, whole_name, text)
        case "say" | "chat":
            await fight.send("chat", text=text)
        case "whisper" | "w":
            await fight.send("whisper", **secrets.read_whisper(fight, text))
        case "secret":
            await fight.send("roll", **free_roll.read(f"{text} secret=yes", _names(fight)))
        case "send_in" if fight.seat == GM:
            await fight.send("send_in", **secrets.read_send_in(fight, text))
        case "reserves":
            if fight.seat != GM:
                raise Refusal(Code.FORBIDDEN, "Only the GM can see the reserves")
            return secrets.reserve_lines(fight) or [said("Nobody lies in wait.")]
        case "recap":
            return await queries.recap(fight) or [
                said("Nothing has happened since your last move.")
            ]
        case "odds":
            return await queries.odds(fight)
        case "reach":
            return await aiming.reach(fight, text)
        case "where":
            return aiming.where(fight, text)
        case "explain":
            latest = next((event.seq for event in reversed(fight.events) if event.level), None)
            return await queries.explain(fight, _number(text, latest, "/explain ROLL"))
        case "plan" | "set_plan":
            return await planning.run(fight, text)
        case "orders":
            return await _orders(fight, text)
        case "sheet":
            return await _sheet(fight, text)
        case "log":
            return event_log.event_lines(fight, fight.events)[
                -_number(text, _LINES_OF_LOG, "/log LINES") :
            ]
        case "prompts":
            latest_moments = rewinding.moments(fight)[-_number(text, _LINES_OF_LOG, "/prompts N") :]
            lines = [said(f"{n:>6} just before: {fight.narrate(e)}") for n, e in latest_moments]
            return lines or [said("Nobody has chosen anything yet.")]
        case "roll":
            await fight.send("roll", **free_roll.read(text, _names(fight)))
        case "undo" | "rewind" | "rule_on_dispute" if fight.seat == GM:
            return await _rewind(fight, name, text, rewinds)
        case "confirm":
            return await rewinds.confirm()
        case "undo":
            raise Refusal(Code.FORBIDDEN, "Only the GM can undo")
        case "receipt":
            return [receipt_location(fight), said(f"Fingerprint {fight.head.fingerprint}")]
        case "proof":
            return [await _save_proof(fight, text)]
        case "witness":
            if text not in ("", "on", "off"):
                raise invalid("usage", "/witness [on|off]")
            if text:
                await fight.witness(text == "on")
            return queries.witnesses(fight)
        case "link" | "revoke" | "next":
            return await _over_http(fight, name, text)
        case _ if name in _TYPEABLE:
            text = text.removeprefix("#") if name == "dispute" else text
            sides = improvising.sides_of(fight.state, fallen_too=name == "heal")
            await fight.send(name, **command_parser.read(name, text, _names(fight), sides))
        case _:
            hint = nearest(name, _KNOWN) or "; see /help"
            raise Refusal(Code.INVALID, f"There is no command /{name}{hint}")
    return ()


def receipt_location(fight: LiveFight) -> Line:
    path = fight.receipt_path
    return said(f"Your receipt is kept in {path}" if path else "A receipt comes with a seat.", DIM)


async def _rewind(
    fight: LiveFight, name: str, text: str, rewinds: rewinding.Rewinding
) -> Iterable[Line]:
    if name == "undo":
        name, text = "rewind", f"{rewinding.last_by_a_person(fight)} {text}"
    fields = command_parser.read(name, text.removeprefix("#"), {})
    prompt = fields.get("prompt")
    if fields.get("verdict") == "rewound":
        prompt = rewinding.before_disputed_roll(fight, fields["dispute"])
    if isinstance(prompt, int):
        return await rewinds.propose(prompt, name, fields)
    await fight.send(name, **fields)
    return ()


async def _save_proof(fight: LiveFight, name: str) -> Line:
    usual = f"{quote(f'{fight.link.fight}-{fight.seat}', safe='')}-proof.json"
    path, data = Path(os.path.expanduser(name.strip("'\"") or usual)), await fight.proof()
    try:
        # An earlier proof may be the only evidence of a history that has since been rewritten.
        numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
        path = path / usual if path.is_dir() else path
        path = next(each for each in chain([path], numbered) if not each.exists())
        path.write_bytes(data)
    except (OSError, ValueError) as error:
        raise invalid("file", f"cannot be saved: {error}") from None
    return said(f"Saved. Check it with: haymaker verify {shlex.quote(str(path))}")


async def _orders(fight: LiveFight, text: str) -> Iterable[Line]:
    if not text:
        return queries.orders(fight)
    order = command_parser.read("set_orders", text, _names(fight))
    await fight.send("set_orders", **order | ({"option": None} if order["option"] == "off" else {}))
    return ()


async def _sheet(fight: LiveFight, text: str) -> Iterable[Line]:
    first_change = re.search(r"\S*=", text)
    start = first_change.start() if first_change else len(text)
    who, changes = text[:start].strip().strip('"'), text[start:]
    fighters = fight.state["fighters"]
    named = [k for k, name in _names(fight).items() if who.casefold() in (k, name.casefold())]
    if who and not named:
        raise invalid("fighter", f"{who} is not here{nearest(who, fighters)}")
    if changes:
        whose = {"fighter": named[0]} if named else {}
        await fight.send("edit_sheet", sheet=command_parser.pairs(changes), **whose)
    own = [
        key for key, control in fight.state["control"].items() if control.get("seat") == fight.seat
    ]
    now = fight.state["fighters"]
    return [line for key in named or own or now if key in now for line in queries.sheet(now[key])]


async def _over_http(fight: LiveFight, name: str, text: str) -> Iterable[Line]:
    server, path = Server.of(fight.link), fight.link.path
    if name == "next":
        made = await server.json("POST", f"{path}/next", json=command_parser.pairs(text))
        links: dict[str, Any] = made["links"].pop("seats") | made["links"]
        return [*map(said, made["warnings"]), *(said(f"{k}: {v}") for k, v in links.items() if v)]
    if not text:
        raise invalid("usage", f"/{name} SEAT")
    path += f"/links/{quote(text, safe='')}"
    if name == "link":
        return [said(f"{text}: {(await server.json('POST', path))['link']}")]
    await server.request("DELETE", path)
    return ()


def _usage(command: str) -> str:
    return secrets.SEND_IN if command == "send_in" else command_parser.usage(command)


def _names(fight: LiveFight) -> dict[str, str]:
    present = {key: fighter["name"] for key, fighter in fight.state["fighters"].items()}
    return secrets.reserve_names(fight) | present


def _number(text: str, default: int | None, usage: str) -> int:
    digits = text.removeprefix("#")
    number = int(digits) if digits.isdecimal() and len(digits) < 16 else None
    if not (found := number if text else default):
        raise invalid("usage", usage)
    return found


# The names of release 0.1.0.
obey, whereabouts = run_command, receipt_location
