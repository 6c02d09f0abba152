"""Freeform as the kernel sees it."""

import re
from collections.abc import Iterator
from typing import ClassVar

from haymaker.kernel.adjudication import heal
from haymaker.kernel.effects import end_condition, wound
from haymaker.kernel.events import ConditionBegan, DamageRuled, Ruling
from haymaker.kernel.events.doors import DoorMoved, DoorRuled
from haymaker.kernel.events.effects import EFFECT_EVENTS, EffectPrepared
from haymaker.kernel.ground.moves import FLED
from haymaker.kernel.improvising import surprise
from haymaker.kernel.menu import Menu
from haymaker.kernel.procedures import Procedure
from haymaker.kernel.prompts import Option
from haymaker.kernel.refusals import invalid
from haymaker.kernel.ruleset import RuleSet
from haymaker.kernel.state import FighterId
from haymaker.kernel.turn_order import OrderSet
from haymaker.rules.freeform import book, turn
from haymaker.rules.freeform.attack import drop_the_spent
from haymaker.rules.freeform.odds import FreeformStudy
from haymaker.rules.freeform.state import (
    DAMAGE,
    DOWN,
    GRANTS,
    AttackJudged,
    FreeformFighter,
    FreeformState,
    PlaceTaken,
    TurnOpened,
    look,
)

_LIKE_A_ROLL = re.compile(r"1? ?d ?(?:20|100|%)(?![0-9])", re.IGNORECASE)
_DUELLIST = {"numbers": "AC 13, STR 3", "attacks": "Sword: 1d20+STR vs AC, 1d8+STR"}


class Freeform(RuleSet):
    name = "freeform"
    title = "Freeform"
    version = 1
    state_type = FreeformState
    events = (
        PlaceTaken, TurnOpened, AttackJudged, OrderSet, DoorMoved, DoorRuled, EffectPrepared,
        *EFFECT_EVENTS,
    )  # fmt: skip
    wound_kinds = (DAMAGE,)
    grants: ClassVar = GRANTS
    rules = book.RULES
    actions = book.ACTIONS
    conditions = book.CONDITIONS
    prompts = book.PROMPTS
    wording = book.WORDING
    display = book.DISPLAY
    aliases = book.ALIASES
    free_numbers = "numbers"
    study = FreeformStudy
    demo_fighters = ({"sheet": _DUELLIST}, {"sheet": _DUELLIST})

    def play(self) -> Procedure[None]:
        return turn.play()

    def welcome(self, fighter: FighterId) -> Procedure[None]:
        return turn.roll_initiative(fighter)

    def inflict(self, damage: DamageRuled) -> Procedure[None]:
        return wound(damage.fighter, {DAMAGE: damage.amount}, "gm")

    def impose(
        self, fighter: FighterId, condition: str, source: FighterId | None, cause: str
    ) -> Procedure[None]:
        if not (yield from look()).fighters[fighter].has(condition):
            yield ConditionBegan(fighter, condition, cause, out=condition in (DOWN, FLED))

    def lift(self, fighter: FighterId, condition: str) -> Procedure[None]:
        if condition == DOWN and not (yield from look()).fighters[fighter].health:
            yield from heal(fighter, 1, self.wound_kinds)
        yield from end_condition(fighter, condition, "gm")

    def revive(self, fighter: FighterId) -> Procedure[None]:
        if (yield from look()).fighters[fighter].health:
            yield from end_condition(fighter, DOWN, "healed")

    def tidy(self) -> Procedure[None]:
        return drop_the_spent()

    def object_to(self, state: FreeformState, ruling: Ruling) -> None:
        if isinstance(ruling, DamageRuled) and ruling.location is not None:
            raise invalid("location", "Freeform has no hit locations")

    def tactics(self, state: FreeformState, menu: Menu) -> Option | None:
        """Get up, and use the attack that can hurt most on the weakest foe whom any reaches."""
        sheet, aimed = state.fighters[menu.fighter].sheet, menu.at_weakest("attack")

        def most(option: Option) -> int:
            attack = sheet.attack(option.weapon)
            return sheet.own(attack.damage).highest(sheet.numbers) if attack else 0

        attacks = [o for o in menu.options if aimed and o.target == aimed.target]
        best = max(attacks, key=most, default=None)
        return menu.first("stand") or best or menu.at_nearest("approach") or menu.first("end_turn")

    def warnings(self, state: FreeformState) -> list[str]:
        found = [w for fighter in state.fighters.values() for w in _warnings(state, fighter)]
        return [*found, *surprise.warnings(state)]


def _warnings(state: FreeformState, fighter: FreeformFighter) -> Iterator[str]:
    sheet = fighter.sheet
    if not sheet.attacks:
        yield f"{fighter.name} has no attacks."
    if sheet.initiative and sheet.initiative.lstrip("+-").isdecimal():
        yield (
            f"{fighter.name}'s initiative is always {sheet.initiative.lstrip('+')}. "
            "If that is a bonus, write the dice too, such as 1d20+2."
        )
    for attack in sheet.attacks:
        if attack.roll is None and _LIKE_A_ROLL.match(attack.damage):
            yield (
                f"{fighter.name}'s {attack.name} always hits, for {attack.damage}. "
                "If that is its roll, add a defence and damage, such as: vs AC, 1d8."
            )
    foes = [each for each in state.fighters.values() if each.side != fighter.side]
    sums = [attack.defence for foe in foes for attack in foe.sheet.attacks if attack.defence]
    sums += [] if sheet.initiative else [state.options.initiative]
    for name in dict.fromkeys(name for text in sums for name in sheet.lacks(text)):
        yield f"{fighter.name} has no number called {name}, so it counts as 0."
