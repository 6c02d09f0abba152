"""What Aftermath makes of the GM's rulings."""

from haymaker.kernel.adjudication import heal
from haymaker.kernel.effects import end_condition
from haymaker.kernel.events import ConditionBegan, ConditionImposed, DamageRuled
from haymaker.kernel.ground.moves import FLED
from haymaker.kernel.improvising.surprise import SURPRISED
from haymaker.kernel.procedures import Procedure
from haymaker.kernel.refusals import invalid
from haymaker.kernel.state import FighterId
from haymaker.kernel.workings import work_out
from haymaker.rules.aftermath import conditions, harm, holds
from haymaker.rules.aftermath.armour import less_armour, piece_at
from haymaker.rules.aftermath.blows import located_hit, roll_location
from haymaker.rules.aftermath.free_attack import free_attack
from haymaker.rules.aftermath.locations import LOCATIONS
from haymaker.rules.aftermath.state import (
    CHOKED,
    COUNTERATTACK,
    DAZED,
    DEAD,
    HOLDS,
    LETHAL,
    LIMBLOCKED,
    MOTIONLESS,
    OPEN,
    PINNED,
    PRONE,
    SUBDUAL,
    UNCONSCIOUS,
    AftermathState,
    look,
)

USUAL_GRIP = {CHOKED: 3, PINNED: 10, LIMBLOCKED: 27}
"""The location of a hold that no d100 chose: the neck, a hip, a forearm."""


def inflict(ruling: DamageRuled) -> Procedure[None]:
    """Deal the GM's damage. Dice are rolled only while the fight is live."""
    victim, location, damage = ruling.fighter, ruling.location, ruling.amount
    live = (yield from look()).status == "live"
    if location is not None:
        yield located_hit((yield from look()), victim, location)
    elif ruling.as_blow and live:
        location = yield from roll_location(None, victim, lambda _: True)
    if ruling.as_blow:
        # With no location by now, `object_to_damage` has found the armour the same all over.
        armour = (yield from look()).fighters[victim].sheet.armour
        stopped = less_armour(piece_at(armour, location or LOCATIONS[0]), location)
        damage = yield from work_out(None, "damage", damage, *stopped, sheets=(victim,))
    yield from harm.hurt(victim, {ruling.kind: damage}, "gm")
    if ruling.as_blow and live:
        yield from harm.risk_shock(victim, damage)


def impose(
    fighter: FighterId, condition: str, source: FighterId | None, cause: str
) -> Procedure[None]:
    if condition == OPEN:
        yield from conditions.leave_open(fighter, cause)
    elif condition == DAZED:
        yield from conditions.daze(fighter, cause)
    elif condition == SURPRISED:
        yield from conditions.surprise(fighter, cause)
    elif condition == UNCONSCIOUS:
        yield from harm.knock_out(fighter, cause)
    elif condition == DEAD:
        yield from harm.kill(fighter, cause)
    elif condition == FLED:
        if not (yield from look()).fighters[fighter].has(FLED):
            yield ConditionBegan(fighter, FLED, cause, out=True)
    elif source is None:
        yield from conditions.begin(fighter, condition, cause)
    elif condition == COUNTERATTACK:
        yield from free_attack(fighter, source, cause)
    else:
        yield from _impose_hold(source, fighter, condition, cause)


def _impose_hold(holder: FighterId, victim: FighterId, name: str, cause: str) -> Procedure[None]:
    """Begin a hold at the GM's word.

    No force is rolled. Motionless brings a pin with it, and a pin brings Prone.
    """
    hold = PINNED if name == MOTIONLESS else name
    if hold == PINNED:
        yield from conditions.begin(victim, PRONE, cause)
    if not (yield from look()).fighters[victim].has(hold):
        yield from holds.take_hold(holder, victim, hold, USUAL_GRIP[hold], cause)
    if name == MOTIONLESS:
        yield from holds.hold_motionless(holder, victim, cause)


def lift(fighter: FighterId, condition: str) -> Procedure[None]:
    """End a condition at the GM's word.

    Waking someone, or bringing them back, heals just enough for it to last.
    """
    lifted = (yield from look()).fighters[fighter]
    if condition in HOLDS:
        yield from conditions.end_hold(fighter, "gm")
        return
    if condition == DEAD and harm.wounds_kill(lifted):
        yield from heal(fighter, lifted.known_wounds[LETHAL] - lifted.sheet.most_lethal, (LETHAL,))
    if condition == UNCONSCIOUS and harm.wounds_stun(lifted):
        yield from heal(fighter, lifted.damage - lifted.sheet.max_health, (SUBDUAL, LETHAL))
    yield from end_condition(fighter, condition, "gm")
    yield from harm.drop_if_spent(fighter)


def revive(fighter: FighterId) -> Procedure[None]:
    patient = (yield from look()).fighters[fighter]
    if not harm.wounds_kill(patient):
        yield from end_condition(fighter, DEAD, "healed")
    if not harm.wounds_stun(patient):
        yield from end_condition(fighter, UNCONSCIOUS, "healed")
    yield from harm.drop_if_spent(fighter)


def tidy() -> Procedure[None]:
    for fighter in (yield from look()).fighters:
        yield from harm.drop_if_spent(fighter)
    yield from conditions.end_what_cannot_last()


def object_to_damage(state: AftermathState, ruling: DamageRuled) -> None:
    if ruling.location is not None and ruling.location not in LOCATIONS:
        raise invalid("location", "should be from 1 to 30")
    if ruling.as_blow and ruling.location is None and state.status != "live":
        armour = state.fighters[ruling.fighter].sheet.armour
        if len({piece_at(armour, location).value for location in LOCATIONS}) > 1:
            raise invalid(
                "location", "is required for armour by location, unless the fight is live"
            )


def object_to_condition(state: AftermathState, ruling: ConditionImposed) -> None:
    fighter, source = ruling.fighter, ruling.source
    if source is None:
        return
    if ruling.condition == COUNTERATTACK:
        if not (state.status == "live" and conditions.can_strike_freely(state, fighter, source)):
            raise invalid("condition", "it needs a live fight, reach, their feet and no hold")
        return
    hold = PINNED if ruling.condition == MOTIONLESS else ruling.condition
    if state.holder_of(fighter) == source and state.fighters[fighter].has(hold):
        return
    if state.in_a_hold(fighter) or state.in_a_hold(source):
        raise invalid("source", "one of the two is already in a hold; lift that first")
    if not state.reaches(source, fighter):
        raise invalid("source", "is too far away to hold them")
