"""The STR Effect Die, which measures every blow, hold and throw."""

from collections.abc import Callable

from haymaker.kernel.rolls import Modifier, Roll, as_total
from haymaker.kernel.state import FighterId
from haymaker.rules.aftermath.attributes import effect_die
from haymaker.rules.aftermath.state import AftermathFighter


def strength_roll(
    roller: AftermathFighter,
    purpose: str,
    rule: str,
    *,
    target: FighterId | None = None,
    groups_higher: int = 0,
    terms: tuple[Modifier, ...] = (),
    read: Callable[[int], int] = as_total,
    detail: str | None = None,
    shows_targets_sheet: bool = False,
) -> Roll[int]:
    die = effect_die(roller.sheet.str, groups_higher)
    bonus = Modifier("Effect Die", die.bonus, "bonus", "effect_die")
    return Roll(
        fighter=roller.id,
        purpose=purpose,
        rule=rule,
        count=die.dice,
        sides=die.sides,
        modifiers=tuple([each for each in (bonus, *terms) if each.value]),
        least=0,
        read=read,
        target=target,
        sheets=(roller.id, target) if target and shows_targets_sheet else (roller.id,),
        detail=detail,
    )
