"""Gives each entrant an id, a name, a side and a hex, before they join a fight."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import NamedTuple

from haymaker.kernel.board import Ground, Hex, show
from haymaker.kernel.parsing import within
from haymaker.kernel.refusals import Code, Refusal, invalid
from haymaker.kernel.reserves import Reserve
from haymaker.kernel.table import RESERVED_SEATS, Controller
from haymaker.referee import placement
from haymaker.referee.encounters import Entrant, Veteran
from haymaker.referee.namesakes import numbered
from haymaker.referee.transaction import Transaction


class Recruit(NamedTuple):
    """One fighter who is about to join. An entrant with a `count` makes several."""

    id: str
    name: str
    side: str
    entrant: Entrant
    where: str
    """The entrant's place in the request, for refusals."""
    first: bool


def recruits_among(
    tx: Transaction,
    entrants: Sequence[Entrant],
    control: Controller,
    after: Sequence[Recruit | Reserve] | None = None,
) -> list[Recruit]:
    """Name those who join in the open or, given who comes before them, the reserves."""
    recruits = list(_recruits(tx, entrants, control, after))
    present = [each.name for each in tx.state.fighters.values()] + [e.name for e in after or ()]
    names = numbered([each.name for each in recruits], present, tx.limits.name_length)
    return [each._replace(name=name) for each, name in zip(recruits, names, strict=True)]


def positions(ground: Ground, recruits: list[Recruit], sides: list[str]) -> dict[str, Hex]:
    """Place the recruits, starting with those who name a hex, so that nobody takes it first."""
    hexes: dict[str, Hex] = {}
    for recruit in sorted(recruits, key=lambda each: not (each.entrant.at and each.first)):
        wanted = recruit.entrant.at
        if wanted and recruit.first and not ground.is_free(wanted):
            problem = f"{show(wanted)} is taken, blocked or off the board"
            raise invalid(within(recruit.where, "at"), problem).about(recruit.name)
        side = sides.index(recruit.side)
        at = ground.nearest_free(wanted) if wanted else placement.place(ground, side)
        if at is None:
            full = f"There is no room on the board for {recruit.name}; raise the board radius"
            raise Refusal(Code.INVALID, full, recruit.where)
        hexes[recruit.id] = at
        ground = ground._replace(taken=ground.taken | {at})
    return hexes


@contextmanager
def refusing_about(recruit: Recruit) -> Iterator[None]:
    """Make a refusal name the recruit, and point at their place in the request."""
    try:
        yield
    except Refusal as refusal:
        if refusal.field is None:
            raise
        field = within(recruit.where, refusal.field)
        raise refusal.about(recruit.name).pointing_at(field) from None


def free_id(name: str, taken: Collection[str]) -> str:
    letters = "".join(each if _fits_an_id(each) else "-" for each in name.casefold())
    stem = re.sub("-+", "-", letters).strip("-")[:40].rstrip("-") or "fighter"
    candidates = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(each for each in candidates if each not in taken and each not in RESERVED_SEATS)


def side_meant(written: str, sides: Iterable[str]) -> str:
    """Return the side that was meant, so that `Red` joins `red` and does not fight it."""
    alike = [side for side in sides if side.casefold() == written.casefold()]
    return alike[0] if alike and written not in alike else written


def ids_in_use(tx: Transaction) -> set[str]:
    return {*tx.state.fighters, *tx.table.control, *tx.table.seats, *tx.table.hidden}


def _fits_an_id(letter: str) -> bool:
    """Return whether an id may hold the letter. Python's `\\w` takes ² and drops vowel signs."""
    category = unicodedata.category(letter)
    return category[0] in "LM" or category in ("Nd", "Pc")


def _recruits(
    tx: Transaction,
    entrants: Sequence[Entrant],
    control: Controller,
    after: Sequence[Recruit | Reserve] | None,
) -> Iterator[Recruit]:
    held = after is not None
    due = [each for each in entrants if each.reserve == held]
    taken = ids_in_use(tx) | {each.id for each in due if each.id and not each.count}
    taken |= {each.id for each in after or ()}
    sides = [each.side for each in tx.state.fighters.values()] + [e.side for e in after or ()]
    absent = {} if held else _rewound_away(tx, due)
    party = sum(isinstance(each, Veteran) for each in entrants)
    for index, entrant in enumerate(entrants):
        if entrant.reserve != held:
            continue
        where = f"party[{index}]" if index < party else f"fighters[{index - party}]"
        if entrant.name is None and entrant.id is None:
            raise invalid(within(where, "name"), "is required").about(f"Fighter {index + 1}")
        name = entrant.name or entrant.id or ""
        # A veteran's name was accepted once, and may have gained a number since.
        if not isinstance(entrant, Veteran):
            name = tx.limits.name(name, within(where, "name"))
        if not (entrant.id or entrant.count) and (before := absent.pop(name.casefold(), None)):
            entrant = _returning(tx, entrant, before, control)
        stem = entrant.id or free_id(name, () if entrant.count else taken)
        side = tx.limits.name(stem if entrant.side is None else entrant.side, f"{where}.side")
        if entrant.side is not None:
            side = side_meant(side, sides)
        sides.append(side)
        if entrant.count is None:
            taken.add(stem)
            yield Recruit(stem, name, side, entrant, where, True)
            continue
        # A second wave of the same kind goes on from the last number used.
        for former in [key for key in absent if key.rpartition(" ")[0] == name.casefold()]:
            if absent[former] not in tx.table.hidden:
                taken.discard(absent.pop(former))
        numbers = (number for number in count(1) if f"{stem}{number}" not in taken)
        for nth, number in zip(range(entrant.count), numbers, strict=False):
            taken.add(f"{stem}{number}")
            yield Recruit(f"{stem}{number}", f"{name} {number}", side, entrant, where, nth == 0)


def _rewound_away(tx: Transaction, entrants: Sequence[Entrant]) -> dict[str, str]:
    """Return the ids of latecomers whom a rewind has taken out of the fight, by folded name."""
    present = {*tx.state.fighters, *(each.id for each in entrants)}
    former = tx.fight.former_names
    return {name.casefold(): key for key, name in former.items() if key not in present}


def _returning(tx: Transaction, entrant: Entrant, former: str, control: Controller) -> Entrant:
    """Give someone who is added again the id and the seat that they had, so their link works."""
    had = tx.table.control.get(former)
    seat = had.seat if had and (entrant.control or control) == "player" else None
    same_id = None if former in tx.table.hidden else former
    return entrant.model_copy(update={"id": same_id, "seat": entrant.seat or seat})
