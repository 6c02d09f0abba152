"""Runs /reach and /where, which ask what the board means to a fighter."""

from collections.abc import Iterator, Mapping
from typing import Any

from haymaker.kernel.ground.hexes import CENTRE, Hex, distance, show
from haymaker.kernel.ground.places import metres
from haymaker.kernel.parsing import nearest
from haymaker.kernel.refusals import invalid
from haymaker_client.live import LiveFight
from haymaker_client.server import Server
from haymaker_client.terminal.ground import Ground
from haymaker_client.terminal.lines import BOLD, DIM, GOOD, WARNING, Line, Piece, said
from haymaker_client.terminal.question import read_hex
from haymaker_client.terminal.scene import board

_IN_REACH, _COVERED = (GOOD, "o"), (WARNING, "c")


async def reach(fight: LiveFight, text: str) -> list[Line]:
    """Say whom each weapon can hit. With a weapon's name, mark its reach on the map too."""
    named, wanted = _fighter_first(fight, text)
    fighter = named or _own_fighter(fight)
    if fighter is None:
        raise invalid("usage", "/reach WHO [WEAPON]")
    state = fight.state
    name = state["fighters"][fighter]["name"]
    weapons = (await Server.of(fight.link).reach(fight.link.fight, fighter))["weapons"]
    by_name = {each["weapon"].casefold(): each for each in weapons}
    if wanted and wanted.casefold() not in by_name:
        raise invalid("weapon", f"{name} has no {wanted}{nearest(wanted.casefold(), by_name)}")
    if not weapons:
        return [said(f"{name} has no weapons.")]
    listed = [by_name[wanted.casefold()]] if wanted else weapons
    drawn = next((each for each in listed if each["ready"]), listed[0])
    marks: dict[Hex, Piece] = dict.fromkeys(map(tuple, drawn["hexes"]), _IN_REACH)
    marks |= dict.fromkeys(map(tuple, drawn["covered"]), _COVERED)
    key = f"   o  in reach of {drawn['weapon']}" + ("; c has cover" if drawn["covered"] else "")
    targets = [line for each in listed for line in _targets(each, fight.state["fighters"])]
    return [*board(state, fighter, floor=marks), said(key, DIM), *targets]


def where(fight: LiveFight, text: str) -> list[Line]:
    """Tell a hex, or a fighter's place, in words. A hex is shown on the map too."""
    state, own = fight.state, _own_fighter(fight)
    named, rest = _fighter_first(fight, text)
    if (who := named or own) and not rest:
        q, r = state["fighters"][who]["at"]
        return [Ground(state).describe((q, r), who)]
    if (hex_ := read_hex(text)) is None:
        raise invalid("usage", "/where 2,-1 or /where WHO")
    if distance(CENTRE, hex_) > state["options"]["board_radius"]:
        raise invalid("hex", f"{show(hex_)} is off the board")
    return [*board(state, hex_, floor={hex_: (BOLD, "?")}), Ground(state).describe(hex_, own)]


def _targets(weapon: Mapping[str, Any], fighters: Mapping[str, Any]) -> Iterator[Line]:
    yield said(weapon["weapon"] + ("" if weapon["ready"] else " (put away)"), BOLD)
    for key, aim in sorted(weapon["targets"].items(), key=lambda pair: pair[1]["distance"]):
        cover = f", with cover from {aim['cover']}" if aim["cover"] else ""
        name = fighters.get(key, {}).get("name", key)
        can = f"{name} can be hit, {metres(aim['distance'])} away{cover}."
        yield said(f"  {aim['prevented'] or can}", DIM if aim["prevented"] else GOOD)


def _fighter_first(fight: LiveFight, text: str) -> tuple[str | None, str]:
    """Split off the longest fighter's name or id with which the text begins."""
    typed = text.replace('"', "").split()
    for length in range(len(typed), 0, -1):
        start = " ".join(typed[:length]).casefold()
        for key, fighter in fight.state["fighters"].items():
            if start in (key.casefold(), fighter["name"].casefold()):
                return key, " ".join(typed[length:])
    return None, " ".join(typed)


def _own_fighter(fight: LiveFight) -> str | None:
    """Pick the seat's fighter, or for a seat with several or none, whoever is being asked."""
    own = [key for key, by in fight.state["control"].items() if by.get("seat") == fight.seat]
    asked = fight.prompt.fighter if fight.prompt else None
    return own[0] if own and asked not in own else asked
