"""Handles the commands that only the GM can send."""

from collections.abc import Callable
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from haymaker.kernel import events
from haymaker.kernel.effects import sides_in
from haymaker.kernel.events.doors import DoorRuled
from haymaker.kernel.ground.places import what_is_at
from haymaker.kernel.ground.terrain import with_doors_of
from haymaker.kernel.improvising.legality import require_dice
from haymaker.kernel.legality import MOST_RULED_DICE, check_ruling, find_fighter, vitals
from haymaker.kernel.refusals import Code, Refusal, invalid
from haymaker.kernel.rolls import Modifier
from haymaker.kernel.ruleset import SITUATIONAL
from haymaker.kernel.state import REMOVED
from haymaker.kernel.table import GM
from haymaker.referee import commands
from haymaker.referee.handlers import reserves
from haymaker.referee.handlers.fighters import require_room_at_once
from haymaker.referee.handlers.naming import one_or_several
from haymaker.referee.handlers.player import own_fighter
from haymaker.referee.handlers.recruits import side_meant
from haymaker.referee.handlers.witnesses import degrade
from haymaker.referee.namesakes import numbered
from haymaker.referee.transaction import Transaction


def start(tx: Transaction, command: commands.Start) -> None:
    reserves.start_fight(tx)


def pause(tx: Transaction, command: commands.Pause) -> None:
    if tx.table.paused_at is not None:
        raise Refusal(Code.NOT_NOW, "The fight is already paused")
    tx.write(events.FightPaused())


def resume(tx: Transaction, command: commands.Resume) -> None:
    if tx.table.paused_at is None:
        raise Refusal(Code.NOT_NOW, "The fight is not paused")
    tx.write(events.FightResumed())


def end(tx: Transaction, command: commands.End) -> None:
    reason = _reason(tx, command)
    everyone = tx.state.fighters.values()
    named = side_meant(command.winner, (each.side for each in everyone)) if command.winner else None
    # Checked before any dice: whether a refusal came would otherwise tell the GM what they show.
    check_ruling(tx.fight.rules, tx.state, events.EndRuled(named))
    if tx.table.draw is not None:
        degrade(tx, "gm")
        if tx.fight.finished:
            return
    sides = sides_in(tx.state, tx.fight.rules.still_in)
    winner = named or (sides.pop() if len(sides) == 1 else None)
    tx.rule(events.EndRuled(winner, reason=reason))


def add_fighters(tx: Transaction, command: commands.AddFighters) -> None:
    reserves.bring(tx, command.fighters, "gm", _reason(tx, command))


def remove_fighter(tx: Transaction, command: commands.RemoveFighter) -> None:
    named = one_or_several(command.fighter, command.fighters)
    unseen = [each for each in named if reserves.is_waiting(tx, each)]
    for reserve in unseen:
        reserves.call_off(tx, reserve, _reason(tx, command))
    if unseen:
        command = command.model_copy(update={"fighters": [f for f in named if f not in unseen]})
    if unseen != named:
        _rule_on_each(tx, command, events.FighterRemoved)


def damage(tx: Transaction, command: commands.Damage) -> None:
    amount, kind = command.amount, command.kind or tx.fight.rules.wound_kinds[0]
    how = (kind, command.as_blow, command.location)
    if isinstance(amount, str):
        _rule_with_dice(tx, command, "damage", amount, *how)
    else:
        _rule_on_each(tx, command, lambda fighter: events.DamageRuled(fighter, amount, *how))


def heal(tx: Transaction, command: commands.Heal) -> None:
    amount, kind = command.amount, command.kind
    if isinstance(amount, str):
        _rule_with_dice(tx, command, "healing", amount, kind)
    else:
        _rule_on_each(tx, command, lambda fighter: events.HealingRuled(fighter, amount, kind))


def apply_condition(tx: Transaction, command: commands.ApplyCondition) -> None:
    condition, source = command.condition, command.source
    if source is not None and len(command.fighters) > 1:
        raise invalid("fighters", "should be just one, for a condition that ties two together")
    _rule_on_each(tx, command, lambda fighter: events.ConditionImposed(fighter, condition, source))


def lift_condition(tx: Transaction, command: commands.LiftCondition) -> None:
    if command.condition == REMOVED:
        named = one_or_several(command.fighter, command.fighters)
        require_room_at_once(tx, sum(find_fighter(tx.state, key).has(REMOVED) for key in named))
    _rule_on_each(tx, command, lambda fighter: events.ConditionLifted(fighter, command.condition))


def move_fighter(tx: Transaction, command: commands.MoveFighter) -> None:
    reason = _reason(tx, command)
    if reserves.is_waiting(tx, command.fighter):
        reserves.move(tx, command, reason)
    else:
        tx.rule(events.MoveRuled(command.fighter, command.hex, command.facing, reason=reason))


def set_door(tx: Transaction, command: commands.SetDoor) -> None:
    door = what_is_at(tx.state, command.hex)
    tx.rule(DoorRuled(command.hex, command.state, door, reason=_reason(tx, command)))


def edit_sheet(tx: Transaction, command: commands.EditSheet) -> None:
    fighter = tx.state.fighters[own_fighter(tx, command.fighter)]
    if tx.context.by != GM and tx.state.status != "lobby":
        raise Refusal(Code.FORBIDDEN, "Once the fight has started, only the GM edits a sheet")
    sheet = fighter.sheet.amended(command.sheet, "sheet")
    side = fighter.side
    if command.side is not None:
        others = (each.side for each in tx.state.fighters.values() if each.id != fighter.id)
        side = side_meant(tx.limits.name(command.side, "side"), others)
    name = fighter.name
    if command.name is not None:
        present = (each.name for each in tx.state.fighters.values() if each.id != fighter.id)
        (name,) = numbered([tx.limits.name(command.name, "name")], present, tx.limits.name_length)
    tx.rule(
        events.SheetEdited(
            fighter=fighter.id,
            name=name,
            side=side,
            reason=tx.limits.optional_text(command.reason, "reason"),
            **vitals(sheet, dict(fighter.known_wounds)),
        )
    )


def edit_options(tx: Transaction, command: commands.EditOptions) -> None:
    before = tx.state.options.written()
    edited = tx.state.options.amended(command.options, "options")
    terrain = with_doors_of(tx.state.options.layout, edited.layout, command.keep_doors)
    after = edited.written()
    if terrain != edited.layout.features:
        after = edited.amended({"terrain": msgspec.to_builtins(terrain)}, "options").written()
    changed = tuple(key for key, value in after.items() if value != before[key])
    if not changed:
        raise invalid("options", "these are the options already")
    tx.rule(events.OptionsEdited(after, changed, reason=_reason(tx, command)))


def grant(tx: Transaction, command: commands.Grant) -> None:
    rules = tx.fight.rules
    if command.kind not in rules.grants:
        raise invalid("kind", f"{rules.title} has no {command.kind}")
    name = tx.limits.name(command.name, "name")
    modifier = Modifier(name, command.value, rules.grants[command.kind], SITUATIONAL.id)

    def granted(fighter: str) -> events.Ruling:
        hidden = fighter in tx.table.hidden
        return (events.HiddenModifierGranted if hidden else events.ModifierGranted)(
            fighter, modifier
        )

    _rule_on_each(tx, command, granted)


def take_back(tx: Transaction, command: commands.TakeBack) -> None:
    fighter, grants = find_fighter(tx.state, command.fighter), tx.fight.rules.grants
    meant = [
        each
        for each in fighter.granted
        if each.source.casefold() == command.name.strip().casefold()
        and command.value in (None, each.value)
        and (command.kind is None or grants.get(command.kind) == each.kind)
    ]
    if not meant:
        held = ", ".join(f"{each.value:+} {each.source}" for each in fighter.granted) or "none"
        raise invalid("name", f"{fighter.name} holds no such grant; their grants: {held}")
    tx.rule(events.ModifierWithdrawn(fighter.id, meant[-1], reason=_reason(tx, command)))


def publish(tx: Transaction, command: commands.Publish) -> None:
    tx.write(events.FightPublished(command.public))


def _reason(tx: Transaction, command: commands.Reasoned) -> str | None:
    return tx.limits.optional_text(command.reason, "reason")


def _rule_on_each(tx: Transaction, command: Any, ruling: Callable[[str], events.Ruling]) -> None:
    reason = tx.limits.optional_text(getattr(command, "reason", None), "reason")
    fighters = one_or_several(command.fighter, command.fighters)
    tx.rule_together([replace(ruling(fighter), reason=reason) for fighter in fighters])


def _rule_with_dice(
    tx: Transaction, command: Any, deals: Literal["damage", "healing"], dice: str, *how: Any
) -> None:
    fighters = tuple(one_or_several(command.fighter, command.fighters))
    dice = require_dice(dice, "amount", MOST_RULED_DICE)
    tx.rule(events.DiceRuled(fighters, deals, dice, *how, reason=_reason(tx, command)))
