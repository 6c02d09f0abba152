"""The GM's controls."""

from haymaker.kernel import events
from haymaker.kernel.effects import sides_in
from haymaker.kernel.legality import check_ruling, vitals
from haymaker.kernel.refusals import Code, Refusal, invalid
from haymaker.kernel.rolls import Modifier
from haymaker.kernel.ruleset import SITUATIONAL
from haymaker.kernel.table import GM
from haymaker.referee import commands
from haymaker.referee.desk import Desk
from haymaker.referee.mustering import muster, side_meant
from haymaker.referee.playing import own_fighter
from haymaker.referee.witnessing import degrade


def start(desk: Desk, command: commands.Start) -> None:
    desk.rule(events.FightStarted())


def pause(desk: Desk, command: commands.Pause) -> None:
    if desk.table.paused_at is not None:
        raise Refusal(Code.NOT_NOW, "The fight is already paused")
    desk.write(events.FightPaused())


def resume(desk: Desk, command: commands.Resume) -> None:
    if desk.table.paused_at is None:
        raise Refusal(Code.NOT_NOW, "The fight is not paused")
    desk.write(events.FightResumed())


def end(desk: Desk, command: commands.End) -> None:
    reason = _reason(desk, command)
    everyone = desk.state.fighters.values()
    named = side_meant(command.winner, (each.side for each in everyone)) if command.winner else None
    # Checked before any dice: whether a refusal came would otherwise tell the GM what they show.
    check_ruling(desk.fight.rules, desk.state, events.EndRuled(named))
    if desk.table.draw is not None:
        degrade(desk, "gm")
        if desk.fight.finished:
            return
    sides = sides_in(desk.state, desk.fight.rules.still_in)
    winner = named or (sides.pop() if len(sides) == 1 else None)
    desk.rule(events.EndRuled(winner, reason=reason))


def add_fighters(desk: Desk, command: commands.AddFighters) -> None:
    muster(desk, command.fighters, "gm", _reason(desk, command))


def remove_fighter(desk: Desk, command: commands.RemoveFighter) -> None:
    desk.rule(events.FighterRemoved(command.fighter, reason=_reason(desk, command)))


def damage(desk: Desk, command: commands.Damage) -> None:
    kind = command.kind or desk.fight.rules.wound_kinds[0]
    harm = (command.amount, kind, command.as_blow, command.location)
    desk.rule(events.DamageRuled(command.fighter, *harm, reason=_reason(desk, command)))


def heal(desk: Desk, command: commands.Heal) -> None:
    reason = _reason(desk, command)
    desk.rule(events.HealingRuled(command.fighter, command.amount, command.kind, reason=reason))


def apply_condition(desk: Desk, command: commands.ApplyCondition) -> None:
    what = (command.fighter, command.condition, command.source)
    desk.rule(events.ConditionImposed(*what, reason=_reason(desk, command)))


def lift_condition(desk: Desk, command: commands.LiftCondition) -> None:
    reason = _reason(desk, command)
    desk.rule(events.ConditionLifted(command.fighter, command.condition, reason=reason))


def move_fighter(desk: Desk, command: commands.MoveFighter) -> None:
    reason = _reason(desk, command)
    desk.rule(events.MoveRuled(command.fighter, command.hex, command.facing, reason=reason))


def edit_sheet(desk: Desk, command: commands.EditSheet) -> None:
    fighter = desk.state.fighters[own_fighter(desk, command.fighter)]
    if desk.call.by != GM and desk.state.status != "lobby":
        raise Refusal(Code.FORBIDDEN, "Once the fight has started, only the GM edits a sheet")
    sheet = fighter.sheet.amended(command.sheet, "sheet")
    side = fighter.side
    if command.side is not None:
        others = (each.side for each in desk.state.fighters.values() if each.id != fighter.id)
        side = side_meant(desk.limits.name(command.side, "side"), others)
    desk.rule(
        events.SheetEdited(
            fighter=fighter.id,
            name=fighter.name if command.name is None else desk.limits.name(command.name, "name"),
            side=side,
            reason=desk.limits.optional_text(command.reason, "reason"),
            **vitals(sheet, dict(fighter.known_wounds)),
        )
    )


def edit_options(desk: Desk, command: commands.EditOptions) -> None:
    before = desk.state.options.written()
    after = desk.state.options.amended(command.options, "options").written()
    changed = tuple(key for key, value in after.items() if value != before[key])
    if not changed:
        raise invalid("options", "these are the options already")
    desk.rule(events.OptionsEdited(after, changed, reason=_reason(desk, command)))


def grant(desk: Desk, command: commands.Grant) -> None:
    rules = desk.fight.rules
    if command.kind not in rules.grants:
        raise invalid("kind", f"{rules.title} has no {command.kind}")
    name = desk.limits.name(command.name, "name")
    modifier = Modifier(name, command.value, rules.grants[command.kind], SITUATIONAL.id)
    desk.rule(events.ModifierGranted(command.fighter, modifier))


def publish(desk: Desk, command: commands.Publish) -> None:
    desk.write(events.FightPublished(command.public))


def _reason(desk: Desk, command: commands.Reasoned) -> str | None:
    return desk.limits.optional_text(command.reason, "reason")
