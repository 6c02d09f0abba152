"""Flurry as the kernel sees it, with what it makes of the GM's rulings."""

from typing import ClassVar

from haymaker.kernel.adjudication import heal
from haymaker.kernel.adjustments import at_least, plus
from haymaker.kernel.effects import end_condition, wound
from haymaker.kernel.events import (
    ConditionBegan,
    ConditionImposed,
    DamageRuled,
    Event,
    Ruling,
)
from haymaker.kernel.events.base import title
from haymaker.kernel.ground.moves import FLED
from haymaker.kernel.menu import Menu
from haymaker.kernel.procedures import Procedure
from haymaker.kernel.prompts import Option
from haymaker.kernel.refusals import invalid
from haymaker.kernel.ruleset import Action, ConditionKind, PromptKind, Rule, RuleSet
from haymaker.kernel.state import FighterId, State
from haymaker.kernel.workings import work_out
from haymaker.rules.flurry import book, bot, conditions, turn
from haymaker.rules.flurry.aliases import ALIASES
from haymaker.rules.flurry.checks import unreachable_outcomes
from haymaker.rules.flurry.counterattack import (
    can_counterattack,
    counterattack,
    end_lost_counterattacks,
)
from haymaker.rules.flurry.demo import DEMO_FIGHTERS
from haymaker.rules.flurry.display import DISPLAY
from haymaker.rules.flurry.events import InitiativeTaken, ReactionSpent, TurnBegan
from haymaker.rules.flurry.forms import USUAL_BANDS, USUAL_DICE
from haymaker.rules.flurry.initiative import roll_initiative
from haymaker.rules.flurry.odds import FlurryStudy
from haymaker.rules.flurry.state import (
    COUNTERATTACK,
    DAMAGE,
    DAZED,
    FALLEN,
    GRABBED,
    GRANTS,
    OPEN,
    FlurryState,
    look,
)
from haymaker.rules.flurry.wording import WORDING


class Flurry(RuleSet):
    name = "flurry"
    title = "Flurry"
    version = 1
    workings_since = 2
    state_type: ClassVar[type[State]] = FlurryState
    events: ClassVar[tuple[type[Event], ...]] = (InitiativeTaken, TurnBegan, ReactionSpent)
    wound_kinds = (DAMAGE,)
    grants: ClassVar = GRANTS
    rules: ClassVar[tuple[Rule, ...]] = book.RULES
    actions: ClassVar[tuple[Action, ...]] = book.ACTIONS
    conditions: ClassVar[tuple[ConditionKind, ...]] = book.CONDITIONS
    prompts: ClassVar[tuple[PromptKind, ...]] = book.PROMPTS
    wording = WORDING
    display = DISPLAY
    aliases = ALIASES
    demo_fighters = DEMO_FIGHTERS
    study = FlurryStudy

    def play(self) -> Procedure[None]:
        return turn.play()

    def welcome(self, fighter: FighterId) -> Procedure[None]:
        return roll_initiative(fighter)

    def inflict(self, damage: DamageRuled) -> Procedure[None]:
        """Deal the GM's damage.

        As a blow it has no dice to slight, so each point of armour takes one off it.
        """
        armour = (yield from look()).fighters[damage.fighter].sheet.armour if damage.as_blow else 0
        stopped = (plus("armour", -armour, "armour"), at_least(0))
        left = yield from work_out(
            None, "damage", damage.amount, *stopped, sheets=(damage.fighter,)
        )
        yield from wound(damage.fighter, {DAMAGE: left}, "gm")

    def impose(
        self, fighter: FighterId, condition: str, source: FighterId | None, cause: str
    ) -> Procedure[None]:
        if condition == OPEN:
            yield from conditions.leave_open(fighter, cause)
        elif condition == DAZED:
            yield from conditions.daze(fighter, cause)
        elif condition == COUNTERATTACK and source:
            yield from counterattack(fighter, source, cause)
        elif not (yield from look()).fighters[fighter].has(condition):
            yield ConditionBegan(fighter, condition, cause, source, out=condition in (FALLEN, FLED))

    def lift(self, fighter: FighterId, condition: str) -> Procedure[None]:
        lifted = (yield from look()).fighters[fighter]
        if condition == FALLEN and lifted.health == 0:
            to_leave_one = lifted.known_wounds[DAMAGE] - lifted.sheet.health + 1
            yield from heal(fighter, to_leave_one, self.wound_kinds)
        yield from end_condition(fighter, condition, "gm")

    def revive(self, fighter: FighterId) -> Procedure[None]:
        if (yield from look()).fighters[fighter].health:
            yield from end_condition(fighter, FALLEN, "healed")

    def tidy(self) -> Procedure[None]:
        yield from conditions.tidy()
        yield from conditions.end_broken_grabs()
        yield from end_lost_counterattacks()

    def object_to(self, state: FlurryState, ruling: Ruling) -> None:
        if isinstance(ruling, DamageRuled) and ruling.location is not None:
            raise invalid("location", "Flurry has no hit locations")
        if not isinstance(ruling, ConditionImposed) or ruling.source is None:
            return
        fighter, source = ruling.fighter, ruling.source
        if ruling.condition == GRABBED and (state.grabber_of(fighter) or state.held_by(source)):
            raise invalid("source", "already holds someone, or the fighter is already held")
        if ruling.condition == GRABBED and not state.reaches(source, fighter):
            raise invalid("source", "is too far away to grab them")
        if ruling.condition == COUNTERATTACK and not (
            state.status == "live" and can_counterattack(state, fighter, source)
        ):
            needs = "a fight under way, a reaction, the source in reach, and not to be Prone"
            raise invalid("condition", f"a Counterattack needs {needs}")

    def tactics(self, state: FlurryState, menu: Menu) -> Option | None:
        return bot.tactics(state, menu)

    def warnings(self, state: FlurryState) -> list[str]:
        options, found = state.options, []
        if options.check_dice != USUAL_DICE and options.bands == USUAL_BANDS:
            found.append(
                f"The bands are those for {USUAL_DICE}; set bands for {options.check_dice}."
            )
        for fighter in state.fighters.values():
            if missing := unreachable_outcomes(options, fighter.sheet.bod):
                outcomes = " or ".join(map(title, missing))
                found.append(f"{fighter.name} can never roll a {outcomes} with these bands.")
        return found
