"""Turns characters into fighters and back, and asks the rules what state each is in."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from msgspec.structs import replace

from haymaker import rules
from haymaker.campaigns.state import Character
from haymaker.kernel.arms.handling import gathered
from haymaker.kernel.board import Hex
from haymaker.kernel.parsing import within
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.ruleset import RuleSet
from haymaker.kernel.state import Effect, Fighter
from haymaker.kernel.table import Control
from haymaker.referee.encounters import Encounter, EncounterEffect, Veteran
from haymaker.referee.in_memory import InMemoryFight
from haymaker.referee.limits import Limits
from haymaker.referee.morale import MoraleForm
from haymaker.referee.transaction import DiceSource

# Names were held to the host's limit as they came in, and that may have been lowered since.
_ANY_NAME = Limits(name_length=2**31)
_OWN_PLACE = re.compile(r"^party\[0\]\.?")
_SHORT_CHAIN = 8


def rules_of(ruleset: str) -> RuleSet:
    """Return the rules under which a campaign's next fight would be played."""
    if ruleset not in rules.current():
        message = f"This Haymaker lacks the rule set {ruleset!r}, so it can only read this campaign"
        raise Refusal(Code.UNSUPPORTED_VERSION, message)
    return rules.named(ruleset)


def drafted(key: str, name: str, side: str, control: Control, **more: Any) -> Character:
    """Make a character with no health or derived figures yet. `appraised` fills those in."""
    blank = Character(
        id=key, name=name, side=side, control=control, hidden=False, sheet={}, derived={},
        health=0, max_health=0, wounds={}, shape="unhurt", conditions=(), effects=(), out=None,
    )  # fmt: skip
    return replace(blank, **more)


def appraised(ruleset: RuleSet, character: Character, where: str = "") -> Character:
    """Check a character and work out their figures, by having them join an empty lobby.

    So the rules that play a fight also say who is too hurt for one.
    """
    alone = replace(character, hidden=False, control=Control("gm"))
    lobby = Encounter.model_construct(
        ruleset=ruleset.name,
        title="Lobby",
        start=False,
        fighters=(veteran(alone),),
        effects=tuple(lasting_effects(character)),
    )
    try:
        fight = InMemoryFight(lobby, bytes, DiceSource(b"", bytes, _SHORT_CHAIN), _ANY_NAME).fight
    except Refusal as refusal:
        field = _OWN_PLACE.sub("", refusal.field or "")
        raise refusal.pointing_at((within(where, field) if field else where) or None) from None
    fighter = fight.state.fighters[character.id]
    conditions = dict.fromkeys((*character.conditions, *_lasting_conditions(ruleset, fighter)))
    return replace(_with_figures(character, fighter), conditions=tuple(conditions))


def after_fight(ruleset: RuleSet, character: Character, fighter: Fighter) -> Character:
    """Return a character as a fight leaves them, with the weapons that they left lying."""
    left = replace(
        _with_figures(character, fighter),
        name=fighter.name,
        conditions=_lasting_conditions(ruleset, fighter),
    )
    try:
        return appraised(ruleset, replace(left, sheet=gathered(fighter)))
    except Refusal:
        # Newer rules may refuse a sheet that the fight took. Its results must come back anyway.
        return left


def veteran(character: Character, at: Hex | None = None, party: Collection[str] = ()) -> Veteran:
    control, morale = character.control, None
    if (given := control.morale) and (given.badly_hurt or given.leader in party):
        leader = given.leader if given.leader in party else None
        morale = MoraleForm(then=given.then, badly_hurt=given.badly_hurt, leader=leader)
    return Veteran.model_construct(
        id=character.id,
        name=character.name,
        side=character.side,
        at=at,
        sheet=character.sheet,
        wounds=character.wounds,
        conditions=character.conditions,
        hidden=character.hidden,
        control=control.by,
        seat=control.seat,
        policy=control.policy,
        morale=morale,
    )


def lasting_effects(character: Character) -> list[EncounterEffect]:
    return [
        EncounterEffect.model_construct(
            name=effect.name,
            fighters=(character.id,),
            modifier=effect.modifier or 0,
            favour=effect.favour or 0,
            damage=effect.damage,
            kind=effect.kind,
        )
        for effect in character.effects
    ]


def gone_for_good(ruleset: RuleSet, character: Character) -> bool:
    """Return whether they are out by a condition that no rest ends, such as death."""
    return character.out in ruleset.lasting_conditions


def with_damage(ruleset: RuleSet, wounds: Mapping[str, int], damage: int) -> dict[str, int]:
    first = ruleset.wound_kinds[0]
    return {**wounds, first: wounds.get(first, 0) + damage}


def _with_figures(character: Character, fighter: Fighter) -> Character:
    effects: tuple[Effect, ...] = tuple(each for each in fighter.effects if each.rounds is None)
    return replace(
        character,
        sheet=fighter.sheet.written(),
        derived=dict(fighter.derived or {}),
        health=fighter.health or 0,
        max_health=fighter.max_health or 0,
        wounds=dict(fighter.known_wounds),
        shape=fighter.shape,
        effects=effects,
        out=fighter.out,
    )


def _lasting_conditions(ruleset: RuleSet, fighter: Fighter) -> tuple[str, ...]:
    return tuple(name for name in ruleset.lasting_conditions if fighter.has(name))
