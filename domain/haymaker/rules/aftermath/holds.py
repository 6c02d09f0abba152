"""Chokes, pins and limblocks: what their force does, and what a holder may do."""

from collections.abc import Iterator
from functools import partial

from haymaker.kernel.arms.handling import drop
from haymaker.kernel.board import Hex, neighbours
from haymaker.kernel.events import ConditionBegan, FighterMoved
from haymaker.kernel.procedures import Procedure, roll
from haymaker.kernel.rolls import Roll
from haymaker.kernel.state import FighterId
from haymaker.kernel.workings import work_out
from haymaker.rules.aftermath.armour import less_armour, piece_at
from haymaker.rules.aftermath.conditions import abort_action, begin, end_hold, stop_walking
from haymaker.rules.aftermath.events import ForceApplied, HoldTaken, ObjectsDropped
from haymaker.rules.aftermath.harm import SYSTEM_SHOCK, hurt, knock_out, risk_shock
from haymaker.rules.aftermath.state import (
    CHOKED,
    LIMBLOCKED,
    MOTIONLESS,
    PINNED,
    PRONE,
    SUBDUAL,
    AftermathState,
    Grip,
    look,
)
from haymaker.rules.aftermath.strength import skill_multiplier, strength_roll

RULE_OF = {CHOKED: "choke", PINNED: "pin", LIMBLOCKED: "limblock"}


def force_of(bcs: int, rolled: int) -> int:
    return skill_multiplier(bcs).applied_to(rolled)


def take_hold(
    holder: FighterId, victim: FighterId, hold: str, location: int, cause: str
) -> Procedure[None]:
    yield HoldTaken(holder, victim, location)
    yield ConditionBegan(victim, hold, cause, source=holder)
    yield from abort_action(victim, "held")
    yield from stop_walking(victim, "held")
    objects = (yield from look()).fighters[victim].sheet.holding
    if hold != LIMBLOCKED or not objects:
        return
    if (yield from look()).rules_version == 1:
        yield ObjectsDropped(victim, objects)
        return
    for held in objects:
        yield from drop(victim, held, "limblock")


def apply_force(holder: FighterId, victim: FighterId) -> Procedure[None]:
    force = yield from roll(partial(_force_roll, holder, victim))
    state = yield from look()
    held, grip = state.fighters[victim], state.fighters[holder].grip
    if force is None or grip is None:
        return
    so_far = (state.fighters[holder].force or 0) + force
    yield ForceApplied(holder, victim, force, so_far)
    compared = so_far if state.options.hold_totals else force
    armour = less_armour(piece_at(held.sheet.armour, grip.location), grip.location)
    force_less_armour = partial(work_out, holder, "damage", force, *armour, sheets=(holder, victim))

    if held.has(CHOKED):
        damage = yield from force_less_armour()
        yield from hurt(victim, {SUBDUAL: damage}, "choke", holder)
        if compared > held.sheet.hlh:
            yield from knock_out(victim, SYSTEM_SHOCK)
    elif held.has(LIMBLOCKED):
        damage = yield from force_less_armour()
        yield from hurt(victim, {SUBDUAL: damage}, "limblock", holder)
        yield from risk_shock(victim, damage)
    elif compared > held.sheet.str:
        yield from hold_motionless(holder, victim, "pin")


def hold_motionless(holder: FighterId, victim: FighterId, cause: str) -> Procedure[None]:
    yield from begin(victim, MOTIONLESS, cause, source=holder)
    yield from abort_action(victim, MOTIONLESS)


def limblocked_earlier(state: AftermathState, holder: FighterId) -> FighterId | None:
    """Return the victim of a limblock that they took in an earlier Combat Turn."""
    victim, grip = state.victim_of(holder), state.fighters[holder].grip
    if victim and victim.has(LIMBLOCKED) and grip and grip.round < state.round:
        return victim.id
    return None


def let_go(holder: FighterId) -> Procedure[None]:
    if victim := (yield from look()).victim_of(holder):
        yield from end_hold(victim.id, "released")


def hexes_to_walk_to(state: AftermathState, holder: FighterId) -> dict[Hex, Hex]:
    """Map each hex that a limblock's holder may go to, to where that puts the victim."""
    victim, walker = state.victim_of(holder), state.fighters[holder]
    if victim is None or not victim.has(LIMBLOCKED) or victim.has(PRONE) or walker.has(PRONE):
        return {}
    ground = state.ground_without(holder, victim.id)
    pairs = zip(neighbours(walker.at), neighbours(victim.at), strict=True)
    return {own: theirs for own, theirs in pairs if ground.is_free(own) and ground.is_free(theirs)}


def walk_victim(holder: FighterId, victim: FighterId, to: Hex) -> Procedure[None]:
    theirs = hexes_to_walk_to((yield from look()), holder)[to]
    yield FighterMoved(victim, (theirs,), "walked_in_a_limblock")
    yield FighterMoved(holder, (to,), "walking_a_victim")


def _force_roll(holder: FighterId, victim: FighterId, state: AftermathState) -> Roll[int] | None:
    hold, grappler = state.fighters[victim].hold, state.fighters[holder]
    if hold is None or hold.source != holder or grappler.grip is None:
        return None
    bcs = grappler.sheet.unarmed_bcs
    return strength_roll(
        grappler,
        "force",
        RULE_OF[hold.name],
        target=victim,
        adjustments=(skill_multiplier(bcs),),
        detail="; ".join(_stakes(state, victim, bcs, grappler.grip)) or None,
        shows_targets_sheet=True,
    )


def _stakes(state: AftermathState, victim: FighterId, bcs: int, grip: Grip) -> Iterator[str]:
    """Say what the force is measured against. Version 1 logs no working, so names its terms."""
    held, names_terms = state.fighters[victim], state.rules_version == 1
    if names_terms:
        yield f"multiplied by 1 + {bcs}/20"
    measure = "a total" if state.options.hold_totals else "one force"
    if held.has(PINNED):
        yield f"{measure} over STR {held.sheet.str} holds them Motionless"
        return
    if held.has(CHOKED):
        yield f"{measure} over HLH {held.sheet.hlh} is System Shock"
    if names_terms and (armour := piece_at(held.sheet.armour, grip.location).value):
        yield f"armour stops {armour} of the damage"
