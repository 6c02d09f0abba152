"""The STR Effect Die, which measures every blow, hold and throw."""

from fractions import Fraction

from haymaker.kernel.adjustments import Adjustment, times
from haymaker.kernel.rolls import Modifier, Roll, as_total
from haymaker.kernel.state import FighterId
from haymaker.rules.aftermath.attributes import effect_die
from haymaker.rules.aftermath.state import AftermathFighter

HALVED = times("halved by rigid armour", Fraction(1, 2), "leaping_kick")


def skill_multiplier(bcs: int) -> Adjustment:
    """The force of a hold is the Effect Die x (1 + BCS / 20)."""
    return times(f"1 + BCS {bcs}/20", 1 + Fraction(bcs, 20))


def strength_roll(
    roller: AftermathFighter,
    purpose: str,
    rule: str,
    *,
    target: FighterId | None = None,
    groups_higher: int = 0,
    terms: tuple[Modifier, ...] = (),
    adjustments: tuple[Adjustment, ...] = (),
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
        adjustments=adjustments,
        read=as_total,
        target=target,
        sheets=(roller.id, target) if target and shows_targets_sheet else (roller.id,),
        detail=detail,
    )
