"""What an attribute or a skill score is worth."""

from typing import NamedTuple


class EffectDie(NamedTuple):
    dice: int
    sides: int
    bonus: int = 0

    @property
    def highest(self) -> int:
        return self.dice * self.sides + self.bonus


EFFECT_DICE = {
    1: EffectDie(1, 3),
    2: EffectDie(1, 6),
    3: EffectDie(1, 10),
    4: EffectDie(2, 6),
    5: EffectDie(2, 10),
    6: EffectDie(2, 10, +1),
    7: EffectDie(2, 10, +2),
    8: EffectDie(2, 10, +2),
}
"""By group. Any higher group rolls as the last does."""


def nearest(amount: int, divided_by: int) -> int:
    """Divide, and round to the nearest. Halves go up."""
    return (2 * amount + divided_by) // (2 * divided_by)


def group(attribute: int) -> int:
    """Return an attribute's group: 1 to 4 is group 1, 5 to 14 is group 2, and so on by tens."""
    return 1 + nearest(attribute, 10)


def effect_die(attribute: int, groups_higher: int = 0) -> EffectDie:
    return EFFECT_DICE[min(group(attribute) + groups_higher, len(EFFECT_DICE))]


def ast(attribute: int) -> int:
    """Return the Ability Saving Throw."""
    return attribute // 2


def cst(attribute: int) -> int:
    """Return the Critical Saving Throw."""
    return nearest(attribute, 3)


def bcs(score: int) -> int:
    """Return the Basic Chance of Success."""
    return score // 5
