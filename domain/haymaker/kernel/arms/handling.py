"""Readying, dropping, picking up and reloading. What each costs is for the rule set to say."""

import dataclasses
from collections.abc import Iterator
from typing import Any

import msgspec

from haymaker.kernel.arms.sheets import numbered
from haymaker.kernel.arms.weapon import MOST_WEAPONS, Weapon
from haymaker.kernel.board import Hex, distance
from haymaker.kernel.events.arms import (
    ItemDropped,
    ShotSpent,
    WeaponPickedUp,
    WeaponReadied,
    WeaponReloaded,
)
from haymaker.kernel.forms import HANDS
from haymaker.kernel.procedures import Procedure, look
from haymaker.kernel.prompts import Extras, Option
from haymaker.kernel.ruleset import Action, Rule
from haymaker.kernel.state import Fighter, FighterId, Lying, State

RULES = (
    Rule(
        "ready",
        "House",
        "A weapon is ready while it is held, and teeth and claws always are. Readying draws one or "
        "picks one up, and puts away what is in the way. Dropping is free.",
    ),
    Rule(
        "shots", "House", "A weapon with shots must be reloaded. A thrown one lands by its target."
    ),
    Rule("beast", "House", "A beast has no hands, and fights with its natural weapons."),
)
ACTIONS = (
    Action("strike", "Strike", "Attack a foe in reach with a ready weapon."),
    Action("shoot", "Shoot", "Shoot or throw a ready weapon at a foe in sight."),
    Action("ready", "Ready", "Draw a weapon, swap to it, or pick it up."),
    Action("reload", "Reload", "Load a weapon that has been fired."),
    Action("drop", "Drop", "Let something fall where you stand. It is free."),
)


def is_loaded(fighter: Fighter, weapon: Weapon) -> bool:
    return weapon.shots is None or fighter.fired.get(weapon.name, 0) < weapon.shots


def attack_option(
    attacker: Fighter, weapon: Weapon, target: Fighter, allows: Extras | None = None
) -> Option:
    action, number = "shoot" if weapon.shoots else "strike", attacker.sheet.arms.index(weapon) + 1
    if weapon.thrown:
        label, told = f"Throw {weapon.name} at {target.name}", f"Throw a weapon at {target.name}"
    else:
        told = f"{action.title()} {target.name}"
        label = f"{told} with {weapon.name}"
    key = f"{action}:{target.id}:{number}"
    return Option(key, label, action, target.id, None, allows, weapon.name, told=told)


def reload_options(fighter: Fighter) -> Iterator[Option]:
    for number, weapon in enumerate(fighter.sheet.arms, 1):
        if weapon.shots and weapon.name in fighter.fired and fighter.sheet.ready(weapon.name):
            label = f"Reload {weapon.name}"
            yield Option(f"reload:{number}", label, "reload", weapon=weapon.name, told="Reload")


def ready_options(state: State, fighter: Fighter) -> Iterator[Option]:
    sheet = fighter.sheet
    for number, weapon in enumerate(sheet.arms, 1):
        if can_draw(fighter, weapon.name):
            label, told = f"Ready {weapon.name}", "Ready a weapon"
            yield Option(f"ready:{number}", label, "ready", weapon=weapon.name, told=told)
    for lying in state.lying:
        if can_pick_up(state, fighter, lying.item):
            owner, weapon = state.fighters[lying.by].name, _weapon_lying(state, lying)
            label = f"Pick up {owner}'s {'weapon' if lying.secret else weapon.name}"
            yield Option(f"ready:lying:{lying.item}", label, "ready", item=lying.item)


def drop_options(fighter: Fighter) -> Iterator[Option]:
    if fighter.sheet.arms:
        for number, name in enumerate(fighter.sheet.in_hand, 1):
            yield Option(f"drop:{number}", f"Drop {name}", "drop", weapon=name, told="Drop")


def can_draw(fighter: Fighter, name: str) -> bool:
    weapon = fighter.sheet.armed(name)
    return bool(weapon) and not fighter.sheet.ready(name) and _fits(fighter, weapon)


def can_pick_up(state: State, fighter: Fighter, item: int) -> bool:
    """Say whether the fighter can pick the weapon up, from their own hex or one beside it."""
    lying = next((each for each in state.lying if each.item == item), None)
    if lying is None or not lying.armed or distance(lying.hex, fighter.at) > 1:
        return False
    if lying.hex in state.options.layout.opaque or len(fighter.sheet.arms) >= MOST_WEAPONS:
        return False
    return _fits(fighter, _weapon_lying(state, lying))


def ready(fighter: FighterId, name: str | None, item: int | None) -> Procedure[None]:
    """Draw the named weapon, or pick up the item."""
    if item is not None:
        yield from _pick_up(fighter, item)
    elif name is not None:
        weapon = (yield from look()).fighters[fighter].sheet.armed(name)
        holding = yield from _make_room(fighter, weapon)
        sheet = (yield from look()).fighters[fighter].sheet
        yield WeaponReadied(fighter=fighter, name=name, **_hands(sheet, holding))


def drop(fighter: FighterId, name: str, cause: str, onto: Hex | None = None) -> Procedure[None]:
    state = yield from look()
    owner = state.fighters[fighter]
    holding = list(owner.sheet.in_hand)
    holding.remove(name)
    yield ItemDropped(
        fighter=fighter,
        item=max((each.item for each in state.lying), default=0) + 1,
        hex=onto or owner.at,
        cause=cause,
        armed=bool(owner.sheet.armed(name)),
        name=name,
        **_hands(owner.sheet, tuple(holding)),
    )


def reload(fighter: FighterId, name: str) -> Procedure[None]:
    weapon = (yield from look()).fighters[fighter].sheet.armed(name)
    yield WeaponReloaded(fighter=fighter, name=name, fired=0, left=weapon.shots)


def spend_shot(fighter: FighterId, name: str, target: FighterId) -> Procedure[None]:
    """Count a shot that has been made, or let a thrown weapon land."""
    state = yield from look()
    shooter = state.fighters[fighter]
    if not (weapon := shooter.sheet.ready(name)):
        return
    if weapon.thrown:
        yield from drop(fighter, name, "thrown", state.fighters[target].at)
    elif weapon.shots:
        fired = shooter.fired.get(name, 0) + 1
        yield ShotSpent(fighter=fighter, name=name, fired=fired, left=max(0, weapon.shots - fired))


def gathered(fighter: Fighter) -> dict[str, Any]:
    """Write out a sheet as it is after the fight, with the weapons that it left lying."""
    sheet = fighter.sheet.written()
    if found := [each.weapon for each in fighter.dropped if each.weapon]:
        sheet["weapons"] = [*sheet["weapons"], *found][:MOST_WEAPONS]
        if not sheet["holding"]:
            del sheet["holding"]
    return sheet


def _pick_up(fighter: FighterId, item: int) -> Procedure[None]:
    state = yield from look()
    lying, sheet = state.lying_item(item), state.fighters[fighter].sheet
    weapon = _weapon_lying(state, lying)
    if lying.by != fighter:
        weapon = weapon.in_new_hands(_ever_carried(state.fighters[fighter]))
    taken = dict.fromkeys((*(each.name for each in sheet.arms), *sheet.in_hand))
    *_, name = numbered([*taken, weapon.name])
    weapon = dataclasses.replace(weapon, name=name)
    holding = yield from _make_room(fighter, weapon)
    yield WeaponPickedUp(
        fighter=fighter,
        item=item,
        name=name,
        weapon=weapon.figures(),
        fired=state.fighters[lying.by].dropped_item(item).fired,
        **_hands(sheet, holding, weapons=(*sheet.arms, weapon)),
    )


def _ever_carried(fighter: Fighter) -> list[Weapon]:
    sheet: Any = fighter.sheet
    gone = [*fighter.lost, *(each.weapon for each in fighter.dropped if each.weapon)]
    return [*sheet.arms, *(msgspec.convert(each, sheet.weapon_type) for each in gone)]


def _make_room(fighter: FighterId, weapon: Weapon) -> Procedure[tuple[str, ...]]:
    """Put weapons away, and then drop objects, until this one fits. Return what is to be held."""
    sheet = (yield from look()).fighters[fighter].sheet
    kept, room = list(sheet.in_hand), HANDS - sheet.hands_tied - weapon.hands
    for name in sorted(kept, key=lambda name: not sheet.armed(name)):
        if sum(map(sheet.hands_for, kept)) > room:
            kept.remove(name)
            if not sheet.armed(name):
                yield from drop(fighter, name, "drop")
    return (weapon.name, *kept)


def _fits(fighter: Fighter, weapon: Weapon) -> bool:
    return not fighter.sheet.is_beast and weapon.hands <= HANDS - fighter.sheet.hands_tied


def _weapon_lying(state: State, lying: Lying) -> Weapon:
    sheet_type: Any = state.sheet_type
    dropped = state.fighters[lying.by].dropped_item(lying.item)
    weapon: Weapon = msgspec.convert(dropped.weapon, sheet_type.weapon_type)
    return weapon


def _hands(sheet: Any, holding: tuple[str, ...], **changes: Any) -> dict[str, Any]:
    after = dataclasses.replace(sheet, holding=holding, **changes)
    return {"holding": holding, "derived": after.derived()}


def warnings(state: State) -> Iterator[str]:
    """Say what is legal about the fighters' weapons, but probably not meant."""
    for fighter in state.fighters.values():
        sheet = fighter.sheet
        if sheet.is_beast and not sheet.arms:
            yield f"{fighter.name} is a beast with no weapons. Give it teeth or claws."
        for held in sheet.in_hand:
            if sheet.arms and not sheet.armed(held):
                yield f"{fighter.name} holds {held}, which is not among their weapons."
        for weapon in sheet.arms:
            if not (sheet.is_beast or _fits(fighter, weapon)):
                yield f"{fighter.name} has too few hands free ever to ready {weapon.name}."
