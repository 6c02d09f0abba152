"""The kick."""

from functools import partial

from haymaker.kernel.procedures import Procedure, self_contained
from haymaker.rules.aftermath.blows import land_blow
from haymaker.rules.aftermath.checks import Attack, Chance, Strike, attack_roll, skill
from haymaker.rules.aftermath.position import Matchup, Route, combat_moves
from haymaker.rules.aftermath.second_try import second_try
from haymaker.rules.aftermath.state import AftermathState

GROUPS_HIGHER = 1


def routes(matchup: Matchup) -> list[Route]:
    return [] if matchup.is_beast else combat_moves(matchup)


def kick(attack: Attack) -> Procedure[None]:
    if (yield from one_kick(attack)) is Strike.MISS:
        strike = yield from second_try(attack, partial(_chance, attack))
        yield from land_blow(attack, strike, GROUPS_HIGHER)


@self_contained
def one_kick(attack: Attack) -> Procedure[Strike | None]:
    strike = yield from attack_roll(attack, partial(_chance, attack))
    yield from land_blow(attack, strike, GROUPS_HIGHER)
    return strike


def _chance(attack: Attack, state: AftermathState) -> Chance:
    kicker = state.fighters[attack.attacker]
    return skill(kicker, kicker.sheet.striking_bcs)
