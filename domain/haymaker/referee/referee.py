"""Runs each act that writes to a fight in a transaction, and returns the records that it makes."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from haymaker.kernel.codec import Logged
from haymaker.kernel.fight import Fight
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.rerun import rerun_in_steps
from haymaker.kernel.runner import Runner
from haymaker.kernel.table import GM
from haymaker.referee import budgets, commands
from haymaker.referee.encounters import Encounter
from haymaker.referee.handlers import (
    control,
    creation,
    effects,
    free_rolls,
    gm,
    plans,
    player,
    reserves,
    review,
    whispers,
    witnesses,
)
from haymaker.referee.limits import Limits
from haymaker.referee.maps import lay_out
from haymaker.referee.transaction import CommandContext, DiceSource, Transaction

Act = Callable[[Transaction], object]

_HANDLERS: dict[type, Callable[[Transaction, Any], None]] = {
    commands.Answer: player.answer,
    commands.Yield: player.give_up,
    commands.Chat: player.chat,
    commands.Whisper: whispers.whisper,
    commands.SendIn: reserves.send_in,
    commands.Roll: free_rolls.free_roll,
    commands.SetOrders: player.set_orders,
    commands.SetPlan: plans.set_plan,
    commands.Enlist: witnesses.enlist,
    commands.CarryOn: witnesses.carry_on,
    commands.Withdraw: witnesses.withdraw,
    commands.Reveal: witnesses.reveal,
    commands.DropWitness: witnesses.drop_witness,
    commands.Readmit: witnesses.readmit,
    commands.Dispute: review.dispute,
    commands.RuleOnDispute: review.rule_on_dispute,
    commands.Rewind: review.rewind,
    commands.Unseal: review.unseal,
    commands.HandOver: control.hand_over,
    commands.Start: gm.start,
    commands.Pause: gm.pause,
    commands.Resume: gm.resume,
    commands.End: gm.end,
    commands.AddFighters: gm.add_fighters,
    commands.RemoveFighter: gm.remove_fighter,
    commands.Damage: gm.damage,
    commands.Heal: gm.heal,
    commands.ApplyCondition: gm.apply_condition,
    commands.LiftCondition: gm.lift_condition,
    commands.MoveFighter: gm.move_fighter,
    commands.SetDoor: gm.set_door,
    commands.EditSheet: gm.edit_sheet,
    commands.EditOptions: gm.edit_options,
    commands.Grant: gm.grant,
    commands.TakeBack: gm.take_back,
    commands.ApplyEffect: effects.apply_effect,
    commands.LiftEffect: effects.lift_effect,
    commands.SetOrder: effects.set_order,
    commands.Publish: gm.publish,
}


class Decision(NamedTuple):
    logged: list[Logged]
    fight: Fight
    """The fight as it will be once those records are stored."""


def dispatch(command: commands.Command) -> Act:
    """Return the act for a seat's command, with the checks that all commands share."""

    def act(tx: Transaction) -> None:
        seat = tx.context.by
        if seat != GM and seat not in tx.table.seats:
            raise Refusal(Code.FORBIDDEN, "This link is for watching; it has no seat at the table")
        if seat != GM and command.gm_only:
            raise Refusal(Code.FORBIDDEN, "Only the GM can do that")
        budgets.check_command(tx, command)
        if seat == GM:
            reserves.require_in_play(tx, command)
        try:
            _HANDLERS[type(command)](tx, command)
        except Refusal as refusal:
            fighter = tx.state.fighters.get(getattr(command, "fighter", None) or "")
            if fighter and (refusal.field or "").startswith("sheet."):
                raise refusal.about(fighter.name) from None
            raise

    return act


class Referee:
    """Decides one fight's commands. It never changes the fight that it is given.

    It keeps the rules suspended where its last decision left them. If that decision was not the
    one stored, it runs them again from the last restart point.
    """

    def __init__(self, dice_source: DiceSource, limits: Limits) -> None:
        self._dice_source = dice_source
        self._limits = limits
        self._runner: Runner | None = None
        self._runner_stands_at = b""

    def create(
        self, fight: str, encounter: Encounter, context: CommandContext, previous: str | None = None
    ) -> Decision:
        laid = lay_out(encounter)
        begun, first = creation.create(fight, laid.encounter, context, self._limits, previous)
        tx = Transaction(begun, context, self._dice_source, self._limits, None)
        tx.logged.append(first)
        with laid.refusing_as_written():
            return self._carry_out(tx, lambda tx: creation.set_up(tx, laid.encounter))

    def decide(self, fight: Fight, context: CommandContext, act: Act) -> Decision:
        runner = self._runner if self._runner_stands_at == fight.hash else None
        return self._carry_out(
            Transaction(fight.copy(), context, self._dice_source, self._limits, runner), act
        )

    def resume(self, fight: Fight) -> Iterator[None]:
        """Run the rules up to where the fight stands, in steps, so that `decide` need not."""
        if fight.lacks is None and (self._runner is None or self._runner_stands_at != fight.hash):
            runner = None
            for runner in rerun_in_steps(fight.rules, fight.checkpoint, fight.trail):  # noqa: B007
                yield
            self._runner, self._runner_stands_at = runner, fight.hash

    def _carry_out(self, tx: Transaction, act: Act) -> Decision:
        self._runner, was_finished = None, tx.fight.finished
        try:
            act(tx)
            ended = tx.fight.finished and not was_finished
            if ended and tx.state.options.unseal_at_end:
                review.unseal_everything(tx)
        except Refusal:
            if not tx.logged:
                self._keep_runner(tx)
            raise
        self._keep_runner(tx)
        return Decision(tx.logged, tx.fight)

    def _keep_runner(self, tx: Transaction) -> None:
        self._runner, self._runner_stands_at = tx.standing_runner, tx.fight.hash
