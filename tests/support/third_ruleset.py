"""Tag: a tiny rule set that uses only what the guide of release 0.1.0 gave to authors.

Its state has no turn order and no phase, it gives no hints of any kind, and it names one event as
Flurry does. `install` registers it for one test.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, ClassVar

from msgspec import field
from msgspec.structs import replace
from pydantic import Field, StrictInt

from haymaker import rules
from haymaker.kernel.effects import check_for_end, check_round_limit, end_condition, wound
from haymaker.kernel.events import ConditionBegan, PlayEvent
from haymaker.kernel.forms import Sheet
from haymaker.kernel.procedures import ask, check, look, nothing
from haymaker.kernel.prompts import Option, plain
from haymaker.kernel.rolls import Modifier, Roll
from haymaker.kernel.ruleset import Action, ConditionKind, PromptKind, Rule, RuleSet
from haymaker.kernel.state import Fighter, State


@dataclass(frozen=True, slots=True)
class TagSheet(Sheet):
    puff: Annotated[StrictInt, Field(ge=1, le=9, description="Tags that they can take")] = 2
    dash: Annotated[StrictInt, Field(ge=0, le=3, description="Added to the die")] = 1

    @property
    def max_health(self):
        return self.puff


class TagFighter(Fighter, frozen=True, kw_only=True):
    known_sheet: TagSheet | None = field(name="sheet")


class TagState(State, frozen=True, kw_only=True):
    fighter_type: ClassVar = TagFighter
    sheet_type: ClassVar = TagSheet

    fighters: Mapping[str, TagFighter] = {}


class TurnBegan(PlayEvent, frozen=True, tag="bout_began"):
    restart_point: ClassVar = True

    bout: int

    def apply(self, state):
        return replace(state, round=self.bout)

    def narrate(self, name):
        return f"Bout {self.bout} begins."


def chase(runner):
    def options(state):
        if state.fighters[runner].out:
            return []
        foes = [state.fighters[foe] for foe in state.targets(runner)]
        tags = [Option(f"tag:{foe.id}", f"Tag {foe.name}", "tag", foe.id) for foe in foes]
        return [*tags, plain("rest", "Catch your breath")]

    def die(state):
        if state.fighters[runner].out or state.fighters[choice.target].out:
            return None
        chaser = state.fighters[runner]
        return Roll(
            fighter=runner,
            purpose="tag",
            rule="tag",
            sides=6,
            modifiers=(Modifier("Dash", chaser.sheet.dash, "bonus", "tag"), *chaser.granted),
            needed=4,
            read=lambda total: "success" if total >= 4 else "failure",
            target=choice.target,
            sheets=(runner, choice.target),
        )

    choice = yield from ask(runner, "chase", "Whom do you chase?", options)
    if choice and choice.target and (yield from check(runner, die)) == "success":
        yield from wound(choice.target, {"tags": 1}, "tag", runner)
        yield from wind_the_spent()


def wind_the_spent():
    for fighter in (yield from look()).fighters.values():
        if fighter.health == 0 and not fighter.has("winded"):
            yield ConditionBegan(fighter.id, "winded", "tags", out=True)


class Tag(RuleSet):
    name = "tag"
    title = "Tag"
    version = 1
    state_type = TagState
    events = (TurnBegan,)
    wound_kinds = ("tags",)
    grants: ClassVar = {"modifier": "bonus"}
    rules = (Rule("tag", "House", "A d6 plus Dash of 4 or more tags a foe."),)
    actions = (Action("tag", "Tag", "Touch a foe."),)
    conditions = (ConditionKind("winded", "Winded", "They are out.", out=True),)
    prompts = (PromptKind("chase", "Your go", ("tag", "rest")),)

    def play(self):
        state = yield from look()
        for runner in state.fighters if state.round else ():
            yield from chase(runner)
            yield from check_for_end(self.still_in)
        yield from check_round_limit()
        yield TurnBegan(state.round + 1)

    def welcome(self, fighter):
        return nothing()

    def inflict(self, damage):
        return wound(damage.fighter, {"tags": damage.amount}, "gm")

    def impose(self, fighter, condition, source, cause):
        yield ConditionBegan(fighter, condition, cause, out=True)

    def lift(self, fighter, condition):
        return end_condition(fighter, condition, "gm")

    def revive(self, fighter):
        if (yield from look()).fighters[fighter].health:
            yield from end_condition(fighter, "winded", "healed")

    def tidy(self):
        return wind_the_spent()


ENCOUNTER = {
    "ruleset": "tag",
    "fighters": [{"name": "Ana", "side": "red"}, {"name": "Bo", "side": "blue"}],
}


def install(monkeypatch):
    monkeypatch.setattr(rules, "RULESETS", [*rules.RULESETS, Tag()])
