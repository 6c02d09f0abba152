"""The kick, and its second try."""

from __future__ import annotations

from haymaker.kernel.procedures import Procedure, ask, self_contained
from haymaker.kernel.prompts import Option, plain
from haymaker.rules.aftermath.blows import land_blow
from haymaker.rules.aftermath.checks import Attack, Chance, Strike, attack_roll, averaged, skill
from haymaker.rules.aftermath.conditions import leave_open
from haymaker.rules.aftermath.state import AftermathState

SECOND_KICK = "second_kick"
GROUPS_HIGHER = 1


def kick(attack: Attack) -> Procedure[None]:
    if (yield from one_kick(attack)) is Strike.MISS and (yield from _tries_again(attack)):
        strike = yield from attack_roll(
            attack, lambda state: averaged(_chance(state, attack)), detail="second try"
        )
        if strike is not None:
            yield from leave_open(attack.attacker, SECOND_KICK)
            yield from land_blow(attack, strike, GROUPS_HIGHER)


@self_contained
def one_kick(attack: Attack) -> Procedure[Strike | None]:
    strike = yield from attack_roll(attack, lambda state: _chance(state, attack))
    yield from land_blow(attack, strike, GROUPS_HIGHER)
    return strike


def _chance(state: AftermathState, attack: Attack) -> Chance:
    kicker = state.fighters[attack.attacker]
    return skill(kicker, kicker.sheet.striking_bcs)


def _tries_again(attack: Attack) -> Procedure[bool]:
    kicker, target = attack.attacker, attack.target

    def options(state: AftermathState) -> list[Option]:
        if not (state.reaches(kicker, target) and state.fighters[kicker].can_act):
            return []
        again = Option("try_again", "Kick again, and be left Open", "try_again", target)
        return [again, plain("decline", "Keep your guard")]

    question = "The kick missed. Try again at Average BCS, and lose your WDA?"
    choice = yield from ask(kicker, SECOND_KICK, question, options)
    return choice is not None and choice.action == "try_again"
