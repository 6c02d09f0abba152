"""Tightening a choke or a pin: its force is rolled again."""

from haymaker.kernel.procedures import Procedure
from haymaker.kernel.state import FighterId
from haymaker.rules.aftermath.attributes import effect_die
from haymaker.rules.aftermath.holds import apply_force, force_of
from haymaker.rules.aftermath.state import CHOKED, MOTIONLESS, PINNED, AftermathState


def can_tighten(state: AftermathState, holder: FighterId, victim: FighterId) -> bool:
    held, sheet = state.fighters[victim], state.fighters[holder].sheet
    if state.holder_of(victim) != holder:
        return False
    if held.has(PINNED) and not held.has(MOTIONLESS):
        most = force_of(sheet.unarmed_bcs, effect_die(sheet.str).highest)
        return state.options.hold_totals or most > held.sheet.str
    return held.has(CHOKED)


def tighten(holder: FighterId, victim: FighterId) -> Procedure[None]:
    yield from apply_force(holder, victim)
