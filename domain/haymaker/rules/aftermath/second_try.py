"""A second try after a miss, at Average BCS and at the price of the WDA."""

from __future__ import annotations

from collections.abc import Callable

from haymaker.kernel.procedures import Procedure, ask
from haymaker.kernel.prompts import Option, plain
from haymaker.rules.aftermath.checks import Attack, Chance, Strike, attack_roll, averaged
from haymaker.rules.aftermath.conditions import leave_open
from haymaker.rules.aftermath.state import AftermathState


def second_try(
    attack: Attack, chance: Callable[[AftermathState], Chance]
) -> Procedure[Strike | None]:
    """Offer it, and roll it if it is taken. The attack is a kick or a strike."""
    attacker, target, kind = attack.attacker, attack.target, f"second_{attack.action}"

    def options(state: AftermathState) -> list[Option]:
        if not (
            state.reaches(attacker, target, attack.weapon) and state.fighters[attacker].can_act
        ):
            return []
        label = f"{attack.action.title()} again, and be left Open"
        return [
            Option("try_again", label, "try_again", target),
            plain("decline", "Keep your guard"),
        ]

    question = f"The {attack.action} missed. Try again at Average BCS, and lose your WDA?"
    choice = yield from ask(attacker, kind, question, options)
    if choice is None or choice.action != "try_again":
        return None
    detail = f"{attack.weapon}, second try" if attack.weapon else "second try"
    strike = yield from attack_roll(attack, lambda state: averaged(chance(state)), detail)
    if strike is not None:
        yield from leave_open(attacker, kind)
    return strike
