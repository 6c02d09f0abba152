"""Aftermath as the kernel sees it."""

from typing import ClassVar

from haymaker.kernel.events import ConditionImposed, DamageRuled, Event, Ruling
from haymaker.kernel.menu import Menu
from haymaker.kernel.procedures import Procedure, nothing
from haymaker.kernel.prompts import Option
from haymaker.kernel.ruleset import Action, ConditionKind, PromptKind, Rule, RuleSet
from haymaker.kernel.state import FighterId, State
from haymaker.rules.aftermath import book, bot, phases, rulings
from haymaker.rules.aftermath.actions import still_in
from haymaker.rules.aftermath.aliases import ALIASES
from haymaker.rules.aftermath.demo import DEMO_FIGHTERS
from haymaker.rules.aftermath.display import DISPLAY
from haymaker.rules.aftermath.events import EVENTS
from haymaker.rules.aftermath.odds import AftermathStudy
from haymaker.rules.aftermath.state import GRANTS, LETHAL, SUBDUAL, AftermathFighter, AftermathState
from haymaker.rules.aftermath.wording import WORDING


class Aftermath(RuleSet):
    name = "aftermath"
    title = "Aftermath"
    version = 1
    workings_since = 2
    state_type: ClassVar[type[State]] = AftermathState
    events: ClassVar[tuple[type[Event], ...]] = EVENTS
    wound_kinds = (SUBDUAL, LETHAL)
    grants: ClassVar = GRANTS
    rules: ClassVar[tuple[Rule, ...]] = book.RULES
    actions: ClassVar[tuple[Action, ...]] = book.ACTIONS
    conditions: ClassVar[tuple[ConditionKind, ...]] = book.CONDITIONS
    prompts: ClassVar[tuple[PromptKind, ...]] = book.PROMPTS
    wording = WORDING
    display = DISPLAY
    aliases = ALIASES
    demo_fighters = DEMO_FIGHTERS
    study = AftermathStudy

    def play(self) -> Procedure[None]:
        return phases.play()

    def welcome(self, fighter: FighterId) -> Procedure[None]:
        """Do nothing, since a latecomer takes part in any phase at or below their BAP."""
        return nothing()

    def inflict(self, damage: DamageRuled) -> Procedure[None]:
        return rulings.inflict(damage)

    def impose(
        self, fighter: FighterId, condition: str, source: FighterId | None, cause: str
    ) -> Procedure[None]:
        return rulings.impose(fighter, condition, source, cause)

    def lift(self, fighter: FighterId, condition: str) -> Procedure[None]:
        return rulings.lift(fighter, condition)

    def revive(self, fighter: FighterId) -> Procedure[None]:
        return rulings.revive(fighter)

    def tidy(self) -> Procedure[None]:
        return rulings.tidy()

    def still_in(self, fighter: AftermathFighter) -> bool:
        return still_in(fighter)

    def object_to(self, state: AftermathState, ruling: Ruling) -> None:
        if isinstance(ruling, DamageRuled):
            rulings.object_to_damage(state, ruling)
        elif isinstance(ruling, ConditionImposed):
            rulings.object_to_condition(state, ruling)

    def tactics(self, state: AftermathState, menu: Menu) -> Option | None:
        return bot.tactics(state, menu)

    def warnings(self, state: AftermathState) -> list[str]:
        return [
            f"{fighter.name} has a BCS of 0. Skills are scores out of 100: a BCS of 4 is 20."
            for fighter in state.fighters.values()
            if fighter.sheet.striking_bcs == 0
        ]
