"""How conditions begin and end."""

from haymaker.kernel.effects import end_condition
from haymaker.kernel.events import ConditionBegan, ConditionEnded
from haymaker.kernel.improvising.surprise import SURPRISED
from haymaker.kernel.procedures import Procedure
from haymaker.kernel.state import FighterId
from haymaker.rules.flurry.state import DAZED, FALLEN, GRABBED, OPEN, look


def leave_open(fighter: FighterId, cause: str) -> Procedure[None]:
    yield from _until_next_turn(fighter, OPEN, cause)


def daze(fighter: FighterId, cause: str) -> Procedure[None]:
    yield from _until_next_turn(fighter, DAZED, cause)


def _until_next_turn(fighter: FighterId, condition: str, cause: str) -> Procedure[None]:
    state = yield from look()
    until = state.round_of_next_turn(fighter)
    already = state.fighters[fighter].condition(condition)
    if already is None or (already.until or 0) < until:
        yield ConditionBegan(fighter, condition, cause, until=until)


def expire_at_start_of_turn(fighter: FighterId) -> Procedure[None]:
    yield from end_condition(fighter, OPEN, "turn_began")


def expire_at_end_of_turn(fighter: FighterId, round_number: int) -> Procedure[None]:
    dazed = (yield from look()).fighters[fighter].condition(DAZED)
    if dazed and (dazed.until or 0) <= round_number:
        yield ConditionEnded(fighter, DAZED, "turn_ended")
    yield from end_condition(fighter, SURPRISED, "recovered")


def surprise(fighter: FighterId) -> Procedure[None]:
    """Surprise the fighter.

    They lose their next turn, and have no Counterattack until it has passed.
    """
    if not (yield from look()).fighters[fighter].has(SURPRISED):
        yield ConditionBegan(fighter, SURPRISED, "surprise")


def tidy() -> Procedure[None]:
    """Let those fall who have no health left."""
    for fighter in (yield from look()).fighters:
        yield from fall_if_spent(fighter)


def fall_if_spent(fighter: FighterId) -> Procedure[None]:
    victim = (yield from look()).fighters[fighter]
    if victim.health == 0 and not victim.has(FALLEN):
        yield ConditionBegan(fighter, FALLEN, "no_health_left", out=True)
        yield from end_broken_grabs()


def end_broken_grabs() -> Procedure[None]:
    """A grab lasts while both are in the fight and the grabber can reach."""
    state = yield from look()
    for held in state.fighters.values():
        grabber = state.grabber_of(held.id)
        if grabber is None or state.reaches(grabber, held.id):
            continue
        if gone := state.fighters[grabber].out:
            cause = f"grabber_{gone}"
        else:
            cause = held.out or "out_of_reach"
        yield ConditionEnded(held.id, GRABBED, cause)


def let_go(grabber: FighterId) -> Procedure[None]:
    if held := (yield from look()).held_by(grabber):
        yield ConditionEnded(held, GRABBED, "released")
