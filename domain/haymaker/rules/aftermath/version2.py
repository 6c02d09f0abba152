"""What version 2 adds to Aftermath: weapons, ground, effects, surprise, and health below 0."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, ClassVar

from msgspec import field
from pydantic import Field

from haymaker.kernel.arms import handling
from haymaker.kernel.arms.sheets import ArmedSheet, Body, Holding, weapons_field
from haymaker.kernel.events.arms import ARMS_EVENTS
from haymaker.kernel.events.doors import DoorMoved, DoorRuled
from haymaker.kernel.events.effects import EFFECT_EVENTS, EffectPrepared
from haymaker.kernel.forms import MappedOptions
from haymaker.kernel.ground import moves
from haymaker.kernel.ground.terrain import Terrain
from haymaker.kernel.improvising import effects, something_else, surprise
from haymaker.kernel.improvising.forms import Sides
from haymaker.kernel.ruleset import Action, ConditionKind, PromptKind, Rule
from haymaker.kernel.state import FighterId
from haymaker.rules.aftermath.attributes import group, nearest
from haymaker.rules.aftermath.events import FighterSlowed, ObjectsDropped
from haymaker.rules.aftermath.odds import AftermathStudy
from haymaker.rules.aftermath.options import AftermathOptions
from haymaker.rules.aftermath.ruleset import Aftermath
from haymaker.rules.aftermath.sheet import AftermathSheet
from haymaker.rules.aftermath.state import (
    DEAD,
    DEFENDING,
    LETHAL,
    SUBDUAL,
    AftermathFighter,
    AftermathState,
)
from haymaker.rules.aftermath.weapons import AftermathWeapon, Shield

RULES = (
    Rule("strike", "Ref", "A weapon's BCS comes from its score, as any skill's does."),
    Rule("improvised", "Ref", "A weapon with no score uses the Average BCS of Brawling."),
    Rule(
        "found_weapon",
        "House",
        "Whoever picks up another's weapon uses their own score with one of that name, or else "
        "improvises.",
    ),
    Rule(
        "best_defence",
        "House",
        "A fighter with weapons defends with their best WDA, of ready weapons that do not shoot "
        "and, with a hand free, their unarmed skills.",
    ),
    Rule("wdm", "Ref", "A weapon deals the STR Effect Die times its WDM, to the nearest."),
    Rule("damage_type", "Ref", "Type L is all lethal, B half, C a quarter and S none."),
    Rule("critical_type", "House", "A critical moves a weapon's type one step towards L."),
    Rule("length", "Ref", "Lengths L and XL reach two hexes. XL also has a zone of two."),
    Rule(
        "second_attack",
        "Ref",
        "Some weapons attack twice in an Action. Others may follow a miss at Average BCS.",
    ),
    Rule("second_strike", "House", "A second try with a weapon costs the WDA, as a kick's does."),
    Rule(
        "defend",
        "Ref",
        "Defend is an Action that raises the defence. Someone trained in Unarmed Combat gets a "
        "free attack on anyone who misses them meanwhile.",
    ),
    Rule("defending", "House", "Defend makes the defence half as much again, rounded up."),
    Rule(
        "shield", "House", "A shield adds to its locations' armour against attacks from the front."
    ),
    Rule(
        "shoot",
        "Ref",
        "A shot's six range steps give +1, +1, 0, -1, -2 and -5. It takes -1 with a combat move, "
        "and -5 through cover.",
    ),
    Rule(
        "range_steps",
        "House",
        "The steps end at a quarter, a half, one, two, four and eight times the range. The last "
        "three take a tenth, a quarter and a half off the damage.",
    ),
    Rule("pressed_shot", "Ref", "A shooter in a foe's zone needs a DFT AST, or loses the Action."),
    Rule("dodging_shots", "House", "Only CDA defends against a shot."),
    Rule("handling", "House", "Readying and reloading are Actions."),
    Rule(
        "rest",
        "Ref",
        "Rest heals a point of subdual damage each ten minutes, and the HLH group of lethal "
        "damage each day.",
    ),
)
DEFEND = Action("defend", "Defend", "Raise your defence by half until the Action is over.")
DEFENDING_KIND = ConditionKind(
    DEFENDING, "Defending", "Their defence is half as much again, until their Action's phase ends."
)
SECOND_STRIKE = PromptKind("second_strike", "A strike that missed", ("try_again", "decline"))
SURPRISED = ConditionKind(
    surprise.SURPRISED, "Surprised", "They do nothing, even for free, until the Combat Turn closes."
)
MORE_ORDERS = {
    "turn": ("strike", "shoot", "ready", "reload", "defend", "flee"),
    "counterattack": ("strike",),
}


@dataclass(frozen=True, slots=True)
class AftermathSheetV2(ArmedSheet, AftermathSheet):
    weapon_type: ClassVar = AftermathWeapon

    holding: Holding = ()
    weapons: Annotated[
        tuple[AftermathWeapon, ...],
        *weapons_field(AftermathWeapon, "Knife score 60 second full; Bow 2d6 range 20 score 45"),
    ] = ()
    shield: Annotated[Shield | None, Field(description="Takes a hand")] = None
    body: Body = "humanoid"

    @property
    def hands_tied(self) -> int:
        return int(self.shield is not None)

    @cached_property
    def weapon_defence(self) -> int:
        """WDA. With no weapon or shield it is that of the unarmed skills, whatever is held."""
        unarmed = max(self.unarmed_combat, self.brawling)
        scores = [unarmed] if self.hands_free or not (self.weapons or self.shield) else []
        for weapon in self.ready_weapons:
            if not weapon.shoots:
                scores.append(self.brawling // 2 if weapon.score is None else weapon.score)
        return nearest(max(scores, default=0), 20)

    def shield_at(self, location: int) -> int:
        return self.shield.value if self.shield and self.shield.covers(location) else 0

    def health_with(self, wounds: Mapping[str, int]) -> int:
        return self.max_health - sum(wounds.values())

    def check(self, where: str) -> None:
        if self.weapons or self.shield or self.is_beast:
            self.check_hands(where)
        AftermathSheet.check(self, where)


@dataclass(frozen=True)
class AftermathOptionsV2(MappedOptions, AftermathOptions):
    terrain: Terrain = ()
    surprised: Sides = ()


class AftermathFighterV2(AftermathFighter, frozen=True, kw_only=True):
    known_sheet: AftermathSheetV2 | None = field(name="sheet")


class AftermathStateV2(AftermathState, frozen=True, kw_only=True):
    fighter_type: ClassVar = AftermathFighterV2
    sheet_type: ClassVar = AftermathSheetV2
    options_type: ClassVar = AftermathOptionsV2

    options: AftermathOptionsV2
    fighters: Mapping[FighterId, AftermathFighterV2] = {}


class AftermathStudyV2(AftermathStudy):
    actions: ClassVar = (*AftermathStudy.actions, "strike", "shoot")


class AftermathV2(Aftermath):
    version = 2
    state_type = AftermathStateV2
    study = AftermathStudyV2
    events = (
        *[kind for kind in Aftermath.events if kind is not ObjectsDropped],
        *ARMS_EVENTS,
        DoorMoved,
        DoorRuled,
        FighterSlowed,
        *EFFECT_EVENTS,
        EffectPrepared,
    )
    rules = (
        *Aftermath.rules,
        *RULES,
        *handling.RULES,
        *moves.RULES,
        effects.RULE,
        surprise.RULE,
        something_else.RULE,
    )
    actions = (*Aftermath.actions, *handling.ACTIONS, DEFEND, *moves.ACTIONS)
    conditions = (*Aftermath.conditions, DEFENDING_KIND, *moves.CONDITIONS, SURPRISED)
    prompts = (
        *[
            PromptKind(kind.id, kind.name, (*kind.orders, *MORE_ORDERS.get(kind.id, ())))
            for kind in Aftermath.prompts
        ],
        SECOND_STRIKE,
    )
    lasting_conditions = (DEAD,)
    rest = (
        "Subdual damage heals a point for each ten minutes. Lethal damage heals by the group of "
        "HLH each day."
    )

    def rested(self, sheet: Any, wounds: Mapping[str, int], minutes: int) -> dict[str, int]:
        days = minutes // (24 * 60)
        return {
            SUBDUAL: max(0, wounds[SUBDUAL] - minutes // 10),
            LETHAL: max(0, wounds[LETHAL] - days * group(sheet.hlh)),
        }

    def warnings(self, state: AftermathState) -> list[str]:
        return [*super().warnings(state), *handling.warnings(state), *surprise.warnings(state)]
