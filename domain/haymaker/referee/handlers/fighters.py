"""Brings fighters into a fight, if it has room for them."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from haymaker.kernel import events
from haymaker.kernel.board import Hex
from haymaker.kernel.events.effects import EffectApplied
from haymaker.kernel.legality import check_ruling, check_wound_kind, vitals
from haymaker.kernel.refusals import Code, Refusal, invalid
from haymaker.kernel.state import REMOVED
from haymaker.kernel.table import Controller, Morale
from haymaker.referee import placement
from haymaker.referee.encounters import Entrant
from haymaker.referee.handlers.control import give_control, morale_for
from haymaker.referee.handlers.recruits import Recruit, positions, recruits_among, refusing_about
from haymaker.referee.transaction import Transaction

_WAVES = 5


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


def arrival(
    tx: Transaction,
    recruit: Recruit,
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


def _wounds(tx: Transaction, entrant: Entrant) -> dict[str, int]:
    rules = tx.fight.rules
    for kind in entrant.wounds:
        check_wound_kind(rules, kind, "wounds")
    wounds = {kind: entrant.wounds.get(kind, 0) for kind in rules.wound_kinds}
    wounds[rules.wound_kinds[0]] += entrant.damage
    return wounds
