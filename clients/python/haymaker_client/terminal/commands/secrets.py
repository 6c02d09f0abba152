"""Reads the commands for whispers and reserves, and lists who lies in wait."""

from collections.abc import Iterable, Mapping
from typing import Any

from haymaker.kernel.board import show
from haymaker.kernel.parsing import nearest
from haymaker.kernel.refusals import invalid
from haymaker.kernel.table import GM
from haymaker_client.live import LiveFight
from haymaker_client.terminal.lines import DIM, Line, said

SEND_IN = "/send_in RESERVE... [reason=]"


def read_whisper(fight: LiveFight, text: str) -> dict[str, Any]:
    """Read `/whisper TEXT`, or from the GM `/whisper SEAT TEXT`. A seat may be given by name."""
    if fight.seat != GM:
        return {"text": text}
    seats = {key: seat["name"] for key, seat in fight.state["seats"].items()}
    seat, rest = _leading_name(text, seats)
    if seat is None or not rest:
        raise invalid("usage", f"/whisper SEAT TEXT, where SEAT is one of {', '.join(seats)}")
    return {"to": seat, "text": rest}


def read_send_in(fight: LiveFight, text: str) -> dict[str, Any]:
    """Read names or ids, or `all`. No stray word becomes the reason, which everyone would read."""
    names, (listed, _, reason) = reserve_names(fight), text.partition("reason=")
    listed, fighters = listed.replace(",", " ").replace('"', " ").strip(), []
    if listed.casefold() == "all" and _leading_name(listed, names)[0] is None:
        listed, fighters = "", list(names)
    while listed:
        fighter, rest = _leading_name(listed, names)
        if fighter is None:
            word = listed.split()[0]
            raise invalid("fighters", f"no reserve is called {word}{nearest(word, names)}")
        listed, fighters = rest, [*fighters, fighter]
    if not fighters:
        raise invalid("usage", SEND_IN if names else "nobody lies in wait")
    return {"fighters": fighters, "reason": reason.strip().strip('"') or None}


def reserve_names(fight: LiveFight) -> dict[str, str]:
    return {each["id"]: each["name"] for each in fight.state.get("reserves", ())}


def reserve_lines(fight: LiveFight) -> Iterable[Line]:
    lines = [
        said(f"  {each['name']} ({each['id']}), side {each['side']}, at {show(each['hex'])}")
        for each in fight.state.get("reserves", ())
    ]
    return [said("In reserve, unseen by the players:", DIM), *lines] if lines else []


def _leading_name(text: str, names: Mapping[str, str]) -> tuple[str | None, str]:
    """Split off the longest id or name that the text begins with. A shared name means nobody."""
    longest = max([len(name.split()) for name in names.values()], default=0)
    for length in range(min(longest, len(text.split())), 0, -1):
        words = text.split(None, length)
        typed, rest = " ".join(words[:length]), "".join(words[length:])
        alike = [k for k, name in names.items() if typed.casefold() in (k, name.casefold())]
        if typed in names or len(alike) == 1:
            return typed if typed in names else alike[0], rest
    return None, text
