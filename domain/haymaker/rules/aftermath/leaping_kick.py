"""The leaping kick."""

from haymaker.kernel.events import ConditionBegan
from haymaker.kernel.procedures import Procedure
from haymaker.kernel.state import FighterId
from haymaker.rules.aftermath.blows import land_blow
from haymaker.rules.aftermath.checks import Attack, Chance, attack_roll, skill, term
from haymaker.rules.aftermath.conditions import LEAPING_KICK, begin
from haymaker.rules.aftermath.position import Matchup, Route, leaps
from haymaker.rules.aftermath.state import LEAPING, OPEN, AftermathState

GROUPS_HIGHER = 2


def routes(matchup: Matchup) -> list[Route]:
    return leaps(matchup) if matchup.trained and matchup.able and not matchup.is_beast else []


def commit_to_leap(kicker: FighterId) -> Procedure[None]:
    """Begin a leaping kick. From the moment that it is declared, WDA is 0 and CDA is doubled."""
    yield ConditionBegan(kicker, OPEN, LEAPING_KICK, stacks=True)
    yield from begin(kicker, LEAPING, LEAPING_KICK)


def leaping_kick(attack: Attack) -> Procedure[None]:
    def chance(state: AftermathState) -> Chance:
        kicker = state.fighters[attack.attacker]
        penalty = attack.leapt if state.options.leap_penalty else 0
        return [*skill(kicker, kicker.sheet.unarmed_bcs), term("leap", -penalty, "leap_penalty")]

    strike = yield from attack_roll(attack, chance)
    yield from land_blow(attack, strike, GROUPS_HIGHER, halved_by_rigid=True)
