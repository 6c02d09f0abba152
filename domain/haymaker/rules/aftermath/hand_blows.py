"""Hand blows: one attack for each free hand."""

from __future__ import annotations

from haymaker.kernel.forms import HANDS
from haymaker.kernel.procedures import Procedure, self_contained
from haymaker.rules.aftermath.blows import land_blow
from haymaker.rules.aftermath.checks import Attack, Chance, attack_roll, brought_to, skill, total
from haymaker.rules.aftermath.position import Matchup, Route, combat_moves
from haymaker.rules.aftermath.state import AftermathFighter, AftermathState, look

MAIN_HAND = "main hand"
OFF_HAND = "off hand"


def free_hands(fighter: AftermathFighter) -> tuple[str, ...]:
    """List the free hands, the best first. Objects fill the main hand before the other."""
    return (MAIN_HAND, OFF_HAND)[HANDS - fighter.sheet.hands_free :]


def routes(matchup: Matchup) -> list[Route]:
    return combat_moves(matchup) if matchup.hands_free else []


def hand_blows(attack: Attack) -> Procedure[None]:
    attacker = (yield from look()).fighters[attack.attacker]
    hands = free_hands(attacker)
    for hand in hands[:1] if attacker.hold else hands:
        yield from _blow(attack, hand)


def one_hand_blow(attack: Attack) -> Procedure[None]:
    for hand in free_hands((yield from look()).fighters[attack.attacker])[:1]:
        yield from _blow(attack, hand)


@self_contained
def _blow(attack: Attack, hand: str) -> Procedure[None]:
    def chance(state: AftermathState) -> Chance | None:
        attacker = state.fighters[attack.attacker]
        if hand not in free_hands(attacker):
            return None
        bcs = skill(attacker, attacker.sheet.striking_bcs)
        if hand == MAIN_HAND:
            return bcs
        mean = (total(bcs) + attacker.sheet.offhand) // 2
        return brought_to(bcs, min(mean, total(bcs)), OFF_HAND, "off_hand")

    strike = yield from attack_roll(attack, chance, detail=hand)
    yield from land_blow(attack, strike)
