"""What version 2 adds to Flurry: weapons, ground, effects, surprise, and a floor to health."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, Self

from msgspec import field

from haymaker.kernel.arms import handling
from haymaker.kernel.arms.sheets import ArmedSheet, Body, Holding, weapons_field
from haymaker.kernel.events.arms import ARMS_EVENTS
from haymaker.kernel.events.doors import DoorMoved, DoorRuled
from haymaker.kernel.events.effects import EFFECT_EVENTS, EffectBegan, EffectPrepared
from haymaker.kernel.forms import MappedOptions
from haymaker.kernel.ground import moves
from haymaker.kernel.ground.terrain import Terrain
from haymaker.kernel.improvising import effects, something_else, surprise
from haymaker.kernel.improvising.forms import Sides
from haymaker.kernel.procedures import Procedure
from haymaker.kernel.ruleset import Action, ConditionKind, PromptKind, Rule
from haymaker.kernel.state import FighterId
from haymaker.kernel.turn_order import OrderSet
from haymaker.rules.flurry.events import InitiativeChanged
from haymaker.rules.flurry.forms import FlurryOptions, FlurrySheet
from haymaker.rules.flurry.initiative import follow_edits
from haymaker.rules.flurry.odds import FlurryStudy
from haymaker.rules.flurry.own_things import OwnThings
from haymaker.rules.flurry.ruleset import Flurry
from haymaker.rules.flurry.state import DAMAGE, FlurryFighter, FlurryState
from haymaker.rules.flurry.weapons import FlurryWeapon

RULES = (
    Rule(
        "strike",
        "House",
        "An attack roll that follows the Flurry's five rows, with the weapon's damage as a blow. "
        "It takes no slight for an armed target, though a shield still gives one.",
    ),
    Rule(
        "shoot",
        "House",
        "An attack roll. A Complete Success rolls damage twice, a Success once, and a Partial "
        "Success once with a slight. A Complete Failure leaves the shooter Open.",
    ),
    Rule("weapon_bonus", "House", "A weapon's bonus is added to its attack rolls."),
    Rule("weapon_damage", "House", "A blow with a weapon rolls that weapon's damage dice."),
    Rule("cover", "House", "A shot past an obstacle or a third fighter takes one slight."),
    Rule(
        "long_range", "House", "A shot past its range takes one slight, and carries twice as far."
    ),
    Rule("shooting_provokes", "Ref", "Shooting beside a foe provokes their Counterattack."),
    Rule("prone_at_range", "Ref", "A Prone target who is not adjacent is a slight to a shot."),
    Rule("disarm", "House", "An attack roll that makes a foe drop something that they hold."),
    Rule("handling", "House", "Readying or reloading takes the turn's movement."),
    Rule("health", "House", "Health stops at 0. Damage beyond that is not counted."),
    Rule("rest", "House", "Eight hours of rest heal half of the most health, rounded up."),
)
DISARM = Action("disarm", "Disarm", "Make a foe drop what they hold.")
SURPRISED = ConditionKind(
    surprise.SURPRISED,
    "Surprised",
    "They lose their next turn, and cannot Counterattack until then.",
)
MORE_ORDERS = {
    "turn": ("strike", "shoot", "disarm", "ready", "reload", "flee"),
    "counterattack": ("strike",),
}


@dataclass(frozen=True, slots=True)
class FlurrySheetV2(ArmedSheet, FlurrySheet):
    weapon_type: ClassVar = FlurryWeapon

    weapons: Annotated[
        tuple[FlurryWeapon, ...], *weapons_field(FlurryWeapon, "Spear 1d8+1 reach 2; Knife 1d4")
    ] = ()
    holding: Holding = ()
    body: Body = "humanoid"

    @classmethod
    def read(cls, data: object, where: str) -> Self:
        """Read a sheet.

        A listed weapon takes over from the flag `weapon`, which could never be dropped.
        """
        sheet = super(FlurrySheetV2, cls).read(data, where)
        return replace(sheet, weapon=False) if any(each.hands for each in sheet.weapons) else sheet

    def carried(self, wounds: dict[str, int]) -> dict[str, int]:
        return {DAMAGE: min(wounds[DAMAGE], self.health)}

    def farthest(self, weapon: FlurryWeapon) -> int:
        """Long arms reach as far with a short weapon as without one."""
        return weapon.farthest if weapon.shoots else max(weapon.reach, self.reach)

    def check(self, where: str) -> None:
        self.check_hands(where)


@dataclass(frozen=True)
class FlurryOptionsV2(MappedOptions, FlurryOptions):
    terrain: Terrain = ()
    surprised: Sides = ()
    good_things: OwnThings = ()
    bad_things: OwnThings = ()


class FlurryFighterV2(FlurryFighter, frozen=True, kw_only=True):
    known_sheet: FlurrySheetV2 | None = field(name="sheet")


class FlurryStateV2(FlurryState, frozen=True, kw_only=True):
    fighter_type: ClassVar = FlurryFighterV2
    sheet_type: ClassVar = FlurrySheetV2
    options_type: ClassVar = FlurryOptionsV2

    options: FlurryOptionsV2
    fighters: Mapping[FighterId, FlurryFighterV2] = {}


class FlurryStudyV2(FlurryStudy):
    actions: ClassVar = (*FlurryStudy.actions, "strike", "shoot", "disarm")


class FlurryV2(Flurry):
    version = 2
    state_type = FlurryStateV2
    study = FlurryStudyV2
    events = (
        *Flurry.events,
        *ARMS_EVENTS,
        DoorMoved,
        DoorRuled,
        *EFFECT_EVENTS,
        EffectBegan,
        EffectPrepared,
        OrderSet,
        InitiativeChanged,
    )
    rules = (
        *Flurry.rules,
        *RULES,
        *handling.RULES,
        *moves.RULES,
        effects.RULE,
        surprise.RULE,
        something_else.RULE,
    )
    actions = (*Flurry.actions, *handling.ACTIONS, DISARM, *moves.ACTIONS)
    conditions = (*Flurry.conditions, *moves.CONDITIONS, SURPRISED)
    prompts = tuple(
        PromptKind(kind.id, kind.name, (*kind.orders, *MORE_ORDERS.get(kind.id, ())))
        for kind in Flurry.prompts
    )

    def tidy(self) -> Procedure[None]:
        yield from super().tidy()
        yield from follow_edits()

    def rested(self, sheet: Any, wounds: Mapping[str, int], minutes: int) -> dict[str, int]:
        nights = minutes // (8 * 60)
        return {DAMAGE: max(0, wounds[DAMAGE] - nights * ((sheet.health + 1) // 2))}

    def warnings(self, state: FlurryState) -> list[str]:
        return [*super().warnings(state), *handling.warnings(state), *surprise.warnings(state)]
