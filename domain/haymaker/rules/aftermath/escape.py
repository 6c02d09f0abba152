"""Escaping from a hold."""

from __future__ import annotations

from haymaker.kernel.procedures import Procedure
from haymaker.kernel.state import FighterId
from haymaker.rules.aftermath.attributes import ast
from haymaker.rules.aftermath.checks import Chance, Result, skill, skill_roll, term, total
from haymaker.rules.aftermath.conditions import end_hold
from haymaker.rules.aftermath.state import AftermathState


def can_escape(state: AftermathState, victim: FighterId, holder: FighterId) -> bool:
    return state.holder_of(victim) == holder and state.fighters[victim].can_act


def escape(victim: FighterId, holder: FighterId) -> Procedure[None]:
    def chance(state: AftermathState) -> Chance | None:
        if not can_escape(state, victim, holder):
            return None
        held = state.fighters[victim]
        by_skill = skill(held, held.sheet.unarmed_bcs)
        by_strength = [term("STR AST", ast(held.sheet.str), "saving_throw")]
        return max(by_skill, by_strength, key=total)

    if (yield from skill_roll(victim, "escape", chance)) is Result.SUCCESS:
        yield from end_hold(victim, "escape")
