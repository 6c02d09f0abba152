"""The way in to the domain for anything that writes."""

from collections.abc import Callable
from typing import Any, NamedTuple

from haymaker.kernel.codec import Logged
from haymaker.kernel.fight import Fight
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.runner import Runner
from haymaker.kernel.table import GM
from haymaker.referee import commands, mustering, opening, playing, reviewing, ruling, witnessing
from haymaker.referee.desk import Call, Dealer, Desk
from haymaker.referee.encounters import Encounter
from haymaker.referee.limits import Limits

Act = Callable[[Desk], object]

_HANDLERS: dict[type, Callable[[Desk, Any], None]] = {
    commands.Answer: playing.answer,
    commands.Yield: playing.give_up,
    commands.Chat: playing.chat,
    commands.Roll: playing.free_roll,
    commands.SetOrders: playing.set_orders,
    commands.Enlist: witnessing.enlist,
    commands.CarryOn: witnessing.carry_on,
    commands.Withdraw: witnessing.withdraw,
    commands.Reveal: witnessing.reveal,
    commands.DropWitness: witnessing.drop_witness,
    commands.Readmit: witnessing.readmit,
    commands.Dispute: reviewing.dispute,
    commands.RuleOnDispute: reviewing.rule_on_dispute,
    commands.Rewind: reviewing.rewind,
    commands.Unseal: reviewing.unseal,
    commands.HandOver: mustering.hand_over,
    commands.Start: ruling.start,
    commands.Pause: ruling.pause,
    commands.Resume: ruling.resume,
    commands.End: ruling.end,
    commands.AddFighters: ruling.add_fighters,
    commands.RemoveFighter: ruling.remove_fighter,
    commands.Damage: ruling.damage,
    commands.Heal: ruling.heal,
    commands.ApplyCondition: ruling.apply_condition,
    commands.LiftCondition: ruling.lift_condition,
    commands.MoveFighter: ruling.move_fighter,
    commands.EditSheet: ruling.edit_sheet,
    commands.EditOptions: ruling.edit_options,
    commands.Grant: ruling.grant,
    commands.Publish: ruling.publish,
}

# A fight that has reached its limit of events can still finish its draw and be ended.
_ALLOWED_WHEN_FULL = (commands.Reveal, commands.Withdraw, commands.DropWitness, commands.End)


class Decision(NamedTuple):
    logged: list[Logged]
    fight: Fight
    """As it will be once those records are stored."""


def obey(command: commands.Command) -> Act:
    """A seat's command, with the checks that all of them share."""

    def act(desk: Desk) -> None:
        seat = desk.call.by
        if seat != GM and seat not in desk.table.seats:
            raise Refusal(Code.FORBIDDEN, "This link is for watching; it has no seat at the table")
        if seat != GM and command.gm_only:
            raise Refusal(Code.FORBIDDEN, f"Only the GM can use {command.type}")
        if desk.fight.seq >= desk.limits.events and not isinstance(command, _ALLOWED_WHEN_FULL):
            message = f"A fight holds {desk.limits.events} events at most; end it and start another"
            raise Refusal(Code.LIMIT_REACHED, message)
        _HANDLERS[type(command)](desk, command)

    return act


class Referee:
    """One fight's referee. It never changes the fight that it is given.

    It keeps the rules suspended where its last decision left them. If that decision was not the
    one stored, it runs them again from the last restart point.
    """

    def __init__(self, dealer: Dealer, limits: Limits) -> None:
        self._dealer = dealer
        self._limits = limits
        self._runner: Runner | None = None
        self._runner_stands_at = b""

    def create(
        self, fight: str, encounter: Encounter, call: Call, previous: str | None = None
    ) -> Decision:
        begun, first = opening.create(fight, encounter, call, self._limits, previous)
        desk = Desk(begun, call, self._dealer, self._limits, None)
        desk.logged.append(first)
        return self._carry_out(desk, lambda desk: opening.set_up(desk, encounter))

    def decide(self, fight: Fight, call: Call, act: Act) -> Decision:
        runner = self._runner if self._runner_stands_at == fight.hash else None
        return self._carry_out(Desk(fight.copy(), call, self._dealer, self._limits, runner), act)

    def _carry_out(self, desk: Desk, act: Act) -> Decision:
        self._runner, was_finished = None, desk.fight.finished
        try:
            act(desk)
            ended = desk.fight.finished and not was_finished
            if ended and desk.state.options.unseal_at_end and desk.table.hidden:
                reviewing.unseal_fighters(desk, desk.table.hidden)
        except Refusal:
            if not desk.logged:
                self._keep_runner(desk)
            raise
        self._keep_runner(desk)
        return Decision(desk.logged, desk.fight)

    def _keep_runner(self, desk: Desk) -> None:
        self._runner, self._runner_stands_at = desk.standing_runner, desk.fight.hash
