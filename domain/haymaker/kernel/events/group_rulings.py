"""Rulings that take dice or several fighters, and the yielding of a bot."""

from typing import ClassVar, Literal

from haymaker.kernel.events.base import Names
from haymaker.kernel.events.rulings import DamageRuled, FighterYielded, HealingRuled, Ruling


class DiceRuled(Ruling, frozen=True, tag="dice_ruled"):
    """The dice are rolled once, and each fighter takes the total."""

    may_end_fight: ClassVar = True

    fighters: tuple[str, ...]
    deals: Literal["damage", "healing"]
    dice: str
    kind: str | None = None
    as_blow: bool = False
    location: int | None = None

    def as_amount(self, amount: int, usual_kind: str) -> list[Ruling]:
        """Give the ruling on each fighter that a total comes to."""
        if self.deals == "healing":
            return [HealingRuled(fighter, amount, self.kind) for fighter in self.fighters]
        harm = (amount, self.kind or usual_kind, self.as_blow, self.location)
        return [DamageRuled(fighter, *harm) for fighter in self.fighters]

    def deed(self, name: Names) -> str:
        *others, last = [name(each) for each in self.fighters]
        whom = f"{', '.join(others)} and {last}" if others else last
        if self.deals == "healing":
            return f"gives {whom} up to {self.dice} health back"
        return f"deals {self.dice} damage to {whom}{' as a blow' if self.as_blow else ''}"


class GroupRuled(Ruling, frozen=True, tag="group_ruled"):
    """The same ruling follows for each of several fighters, and the rules wait for the last."""

    count: int

    def deed(self, name: Names) -> str:
        return f"rules on {self.count} fighters at once"


class MoraleBroke(FighterYielded, frozen=True, tag="morale_broke"):
    """A bot yields, as it was told to."""

    def narrate(self, name: Names) -> str:
        return f"{name(self.fighter)} has had enough ({self.reason}), and yields."
