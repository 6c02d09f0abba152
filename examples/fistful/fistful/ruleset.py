"""What Haymaker asks of a rule set."""

from typing import ClassVar

from fistful import rules
from fistful.state import FistfulState, SwingBegan
from haymaker.kernel.display import ConditionHint, Display, PlanHint, TurnOrderHint
from haymaker.kernel.effects import end_condition, wound
from haymaker.kernel.events import ConditionBegan, DamageRuled, Wording
from haymaker.kernel.menu import Menu
from haymaker.kernel.procedures import Procedure, look, nothing
from haymaker.kernel.prompts import Option
from haymaker.kernel.ruleset import Action, ConditionKind, PromptKind, Rule, RuleSet


class Fistful(RuleSet):
    name = "fistful"
    title = "Fistful"
    version = 1
    state_type = FistfulState
    events = (SwingBegan,)
    wound_kinds = ("hits",)
    grants: ClassVar = {"favour": "favour"}
    rules = (
        Rule("swing", "House", "Roll Brawn in d6. Each 5 or 6 hits, and three alike knock Prone."),
    )
    actions = (Action("swing", "Swing", "Roll your pool at a foe."),)
    conditions = (
        ConditionKind("prone", "Prone", "Swings at them have one more die."),
        ConditionKind("out_cold", "Out cold", "They are out of the fight.", out=True),
    )
    prompts = (PromptKind("turn", "Your turn", ("swing", "recover")),)
    wording = Wording(
        harms={"swing": " from {source}"}, causes={"triple": ", from three alike", "hits": ""}
    )
    display = Display(
        turn_order=TurnOrderHint(order="order", current="turn"),
        conditions={"prone": ConditionHint(drawn="lying", remedy="recover")},
        headings=("swing_began",),
        plan=PlanHint(attacks=("swing",)),
    )

    def play(self) -> Procedure[None]:
        return rules.play()

    def welcome(self, fighter: str) -> Procedure[None]:
        return nothing()

    def inflict(self, damage: DamageRuled) -> Procedure[None]:
        return wound(damage.fighter, {"hits": damage.amount}, "gm")

    def impose(
        self, fighter: str, condition: str, source: str | None, cause: str
    ) -> Procedure[None]:
        if not (yield from look()).fighters[fighter].has(condition):
            yield ConditionBegan(fighter, condition, cause, out=condition == "out_cold")

    def lift(self, fighter: str, condition: str) -> Procedure[None]:
        return end_condition(fighter, condition, "gm")

    def revive(self, fighter: str) -> Procedure[None]:
        if (yield from look()).fighters[fighter].health:
            yield from end_condition(fighter, "out_cold", "healed")

    def tidy(self) -> Procedure[None]:
        return rules.knock_out_the_spent()

    def tactics(self, state: FistfulState, menu: Menu) -> Option | None:
        """Get up while it is worth it, and otherwise swing at whoever is nearest to dropping."""
        own = state.fighters[menu.fighter]
        worth_it = own.has("prone") and own.shape != "badly_hurt"
        return menu.first("recover") if worth_it else menu.at_weakest("swing")
