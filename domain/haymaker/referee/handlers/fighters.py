"""Brings fighters into a fight, and gives each to whoever runs them."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any, NamedTuple

from msgspec.structs import replace

from haymaker.kernel import events
from haymaker.kernel.board import Ground, Hex, show
from haymaker.kernel.events.effects import EffectApplied
from haymaker.kernel.legality import check_ruling, check_wound_kind, find_fighter, vitals
from haymaker.kernel.parsing import within
from haymaker.kernel.refusals import Code, Refusal, invalid
from haymaker.kernel.reserves import Reserve
from haymaker.kernel.state import REMOVED
from haymaker.kernel.table import RESERVED_SEATS, Control, Controller, Morale, Policy
from haymaker.referee import commands, placement
from haymaker.referee.encounters import Entrant, Veteran
from haymaker.referee.morale import MoraleForm
from haymaker.referee.namesakes import numbered
from haymaker.referee.transaction import Transaction

_WAVES = 5


class _Recruit(NamedTuple):
    id: str
    name: str
    side: str
    entrant: Entrant
    where: str
    """The entrant's place in the request, for refusals."""
    first: bool


def require_room(tx: Transaction, entrants: Sequence[Entrant], besides: int = 0) -> None:
    coming, in_all = (
        besides + sum(each.count or 1 for each in entrants),
        _WAVES * tx.limits.fighters,
    )
    require_room_at_once(tx, coming)
    # The table remembers even those whom a rewind has taken away.
    if len(tx.table.control) + coming > in_all:
        message = f"fighters: a fight takes {in_all} in all, past and present; go on to the next"
        raise Refusal(Code.LIMIT_REACHED, message, "fighters")


def require_room_at_once(tx: Transaction, coming: int) -> None:
    most, present = tx.limits.fighters, sum(not f.has(REMOVED) for f in tx.state.fighters.values())
    if coming and present + coming > most:
        way_out = "; remove some first" if present else ""
        message = f"fighters: a fight holds {most} at once at most{way_out}"
        raise Refusal(Code.LIMIT_REACHED, message, "fighters")


def bring_in(
    tx: Transaction,
    entrants: Sequence[Entrant],
    control: Controller,
    reason: str | None = None,
    proofs: Mapping[str, events.ReserveRevealed] | None = None,
    effects: Sequence[EffectApplied] = (),
) -> None:
    """Let the entrants join, apart from reserves. `proofs` are for those who were reserves.

    Any `effects` on them are applied before the dice for their arrival, which may have to wait.
    """
    tx.require_no_draw()
    require_room(tx, entrants)
    recruits = recruits_among(tx, entrants, control)
    everyone = [*tx.state.fighters.values(), *recruits]
    sides = list(dict.fromkeys(each.side for each in everyone))  # type: ignore[attr-defined]
    hexes = positions(tx.state.ground(), recruits, sides)
    standing = [(each.side, each.at) for each in tx.state.fighters.values() if not each.out]
    standing += [(recruit.side, hexes[recruit.id]) for recruit in recruits]
    for recruit in recruits:
        entrant, at = recruit.entrant, hexes[recruit.id]
        foes = [where for side, where in standing if side != recruit.side]
        facing = placement.face(at, sides.index(recruit.side), foes)
        with refusing_about(recruit):
            more = bool(effects) or recruit is not recruits[-1]
            joined = arrival(tx, recruit, at, facing, reason, more)
            morale, proof = morale_for(entrant.morale, everyone), (proofs or {}).get(recruit.id)
            _admit(tx, joined, entrant, entrant.control or control, morale, proof)
    for effect in effects:
        tx.runner.rule(replace(effect, more=effect is not effects[-1]))
    tx.deal()


def recruits_among(
    tx: Transaction,
    entrants: Sequence[Entrant],
    control: Controller,
    after: Sequence[_Recruit | Reserve] | None = None,
) -> list[_Recruit]:
    """Name those who join in the open or, given who comes before them, the reserves."""
    recruits = list(_recruits(tx, entrants, control, after))
    present = [each.name for each in tx.state.fighters.values()] + [e.name for e in after or ()]
    names = numbered([each.name for each in recruits], present, tx.limits.name_length)
    return [each._replace(name=name) for each, name in zip(recruits, names, strict=True)]


def arrival(
    tx: Transaction,
    recruit: _Recruit,
    at: Hex,
    facing: int,
    reason: str | None = None,
    more: bool = False,
) -> events.FighterJoined:
    entrant = recruit.entrant
    return events.FighterJoined(
        fighter=recruit.id,
        name=recruit.name,
        side=recruit.side,
        hex=at,
        facing=facing if entrant.facing is None else entrant.facing,
        conditions=entrant.conditions,
        reason=reason,
        more=more,
        **vitals(tx.state.sheet_type.read(entrant.sheet, "sheet"), _wounds(tx, entrant)),
    )


@contextmanager
def refusing_about(recruit: _Recruit) -> Iterator[None]:
    """Make a refusal name the recruit, and point at their place in the request."""
    try:
        yield
    except Refusal as refusal:
        if refusal.field is None:
            raise
        field = within(recruit.where, refusal.field)
        raise refusal.about(recruit.name).pointing_at(field) from None


def hand_over(tx: Transaction, command: commands.HandOver) -> None:
    morale = morale_for(command.morale, tx.state.fighters.values())
    for fighter in command.fighters:
        name = find_fighter(tx.state, fighter, "fighters").name
        give_control(tx, fighter, name, command.control, command.seat, command.policy, morale)


def give_control(
    tx: Transaction,
    fighter: str,
    name: str,
    by: Controller,
    seat: str | None,
    policy: Policy | None,
    morale: Morale | None = None,
) -> None:
    control = control_for(fighter, by, seat, policy, morale)
    if control.seat is not None and control.seat not in tx.table.seats:
        if len(tx.table.seats) >= 2 * tx.limits.fighters:
            raise Refusal(Code.LIMIT_REACHED, "The table has no room for another seat")
        tx.write(events.SeatOpened(control.seat, name if control.seat == fighter else control.seat))
    tx.write(events.ControlGiven(fighter, control))


def control_for(
    fighter: str, by: Controller, seat: str | None, policy: Policy | None, morale: Morale | None
) -> Control:
    if morale is not None and by != "bot":
        raise invalid("morale", "is only for a fighter whom a bot runs")
    if seat is not None and by != "player":
        raise invalid("seat", "is only for a fighter whom a player runs")
    if policy is not None and by != "bot":
        raise invalid("policy", "is only for a fighter whom a bot runs")
    if by == "player":
        seat = seat or fighter
        if seat in RESERVED_SEATS:
            raise invalid("seat", f"{seat!r} is reserved; give the player's seat another name")
    return Control(by, seat, (policy or "sensible") if by == "bot" else None, morale)


def morale_for(form: MoraleForm | None, everyone: Iterable[Any]) -> Morale | None:
    """Find the leader, who may be given by name and may be joining in the same command."""
    if form is None:
        return None
    if form.leader is None:
        if form.badly_hurt is False:
            raise invalid("morale", "needs a leader, or to break when badly hurt")
        return Morale(form.then, True)
    word = form.leader.strip().casefold().removeprefix("the ")
    for each in everyone:
        if word in (each.id.casefold(), each.name.casefold().removeprefix("the ")):
            return Morale(form.then, bool(form.badly_hurt), each.id)
    raise invalid("morale", f"names the leader {form.leader!r}, but no fighter is called that")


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


def _admit(
    tx: Transaction,
    joined: events.FighterJoined,
    entrant: Entrant,
    by: Controller,
    morale: Morale | None,
    proof: events.ReserveRevealed | None,
) -> None:
    check_ruling(tx.fight.rules, tx.state, joined)
    was_hidden = joined.fighter in tx.table.hidden
    if was_hidden and not (proof and entrant.hidden):
        # A rewind took that fighter away, but their sealed records would go to the new owner.
        raise invalid("id", f"{joined.fighter!r} once belonged to a hidden fighter")
    runner = tx.runner
    give_control(tx, joined.fighter, joined.name, by, entrant.seat, entrant.policy, morale)
    if entrant.hidden and not was_hidden:
        tx.write(events.FighterConcealed(joined.fighter))
    if proof:
        tx.write(proof)
    runner.rule(joined)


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


def _recruits(
    tx: Transaction,
    entrants: Sequence[Entrant],
    control: Controller,
    after: Sequence[_Recruit | Reserve] | None,
) -> Iterator[_Recruit]:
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
            yield _Recruit(stem, name, side, entrant, where, True)
            continue
        # A second wave of the same kind goes on from the last number used.
        for former in [key for key in absent if key.rpartition(" ")[0] == name.casefold()]:
            if absent[former] not in tx.table.hidden:
                taken.discard(absent.pop(former))
        numbers = (number for number in count(1) if f"{stem}{number}" not in taken)
        for nth, number in zip(range(entrant.count), numbers, strict=False):
            taken.add(f"{stem}{number}")
            yield _Recruit(f"{stem}{number}", f"{name} {number}", side, entrant, where, nth == 0)


def positions(ground: Ground, recruits: list[_Recruit], sides: list[str]) -> dict[str, Hex]:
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


def _wounds(tx: Transaction, entrant: Entrant) -> dict[str, int]:
    rules = tx.fight.rules
    for kind in entrant.wounds:
        check_wound_kind(rules, kind, "wounds")
    wounds = {kind: entrant.wounds.get(kind, 0) for kind in rules.wound_kinds}
    wounds[rules.wound_kinds[0]] += entrant.damage
    return wounds
