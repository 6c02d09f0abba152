"""Checks that each event was made by a seat with the right to make it, at a possible time.

The log does not prove who sent a command. This shows that its own account holds together.
"""

from haymaker.audit.checks.plans import check_plan, check_planned_answer
from haymaker.audit.context import EventContext, is_input
from haymaker.audit.report import Check
from haymaker.kernel import events
from haymaker.kernel.events.effects import EffectApplied, EffectPrepared
from haymaker.kernel.plans.terms import DEFAULT
from haymaker.kernel.records import BrokenLog
from haymaker.kernel.table import BOT, GM, HOST, RESERVED_SEATS, SERVER, STRIKES_TO_BAR, FreeRoll
from haymaker.referee.handlers.player import REAL_DICE
from haymaker.referee.handlers.witnesses import WITNESSES_A_SEAT

_IN_CHARGE = (GM, HOST)
_JOINING = (
    events.SeatOpened, events.ControlGiven, events.FighterConcealed, events.ReserveRevealed,
    events.FighterJoined,
)  # fmt: skip
_GM_ONLY = (
    events.Ruling, events.Rewound, events.FightPaused, events.FightResumed, events.FightPublished,
    events.FightContinued, events.DisputeRuled, events.SeatReadmitted, events.LinkIssued,
    events.LinkRevoked, events.Unsealed, events.FightCreated, events.WebhookChanged,
    EffectPrepared,
    events.SecretKept, *_JOINING,
)  # fmt: skip


class ConductChecker:
    def __init__(self) -> None:
        self._command: list[events.Event] = []
        """The events so far of the command in hand."""
        self._ended = False
        self._fights: set[str] = set()
        self._prompt_before: dict[int, int | None] = {}
        """The last prompt before each roll."""
        self._owed_rewind: int | None = None
        self._joining = False
        self._grouped = 0
        self._ordered_unseen: set[str] = set()
        """The fighters with standing orders that this copy cannot read."""

    def see(self, now: EventContext) -> None:
        self._check_stamp(now)
        self._check_follows(now)
        if not self._entitled(now):
            raise BrokenLog(now.seq, f"{now.actor} has no right to this {now.event.wire_name()}")
        if isinstance(now.event, events.TableEvent):
            self._check_table_event(now)
            _check_seating(now)
            self._check_witnessing(now)
            if isinstance(now.event, events.HiddenOrdersSet) and now.withheld:
                self._ordered_unseen.add(now.event.fighter)
            elif isinstance(now.event, events.SecretRolled):
                self._prompt_before[now.seq] = now.after.last_prompt
        elif isinstance(now.event, events.OptionChosen):
            _check_answer(now, now.event, now.event.fighter in self._ordered_unseen)
        elif isinstance(now.event, events.DiceRolled):
            self._prompt_before[now.seq] = now.after.last_prompt
        elif isinstance(now.event, events.FightEnded):
            self._ended = True
        self._command.append(now.event)

    def conclude(self, last: EventContext, whole: bool) -> Check:
        unfinished = self._owed_rewind is not None or self._joining
        last.require(not (whole and unfinished), "the log ends in the middle of a command")
        return Check("pass", "every answer, ruling and timeout came from a seat entitled to it")

    def _check_stamp(self, now: EventContext) -> None:
        event = now.event
        if now.begins_command or now.seq == 1:
            now.require(event.by and now.begins_command, "it does not say who made it")
            follows = isinstance(event, events.DrawOpened | events.DrawRevealed) or (
                isinstance(event, events.PlayEvent) and not is_input(event)
            )
            now.require(not follows, "it is given as a command, but can only follow from one")
            self._command, self._ended = [], False
            return
        now.require(event.by in (None, now.actor), f"it is part of a command by {now.actor}")
        now.require(event.at == self._command[0].at, "its time is not that of its command")
        named = event.by or not isinstance(event, events.Ruling | events.Rewound)
        now.require(named, "it does not say who made it")

    def _check_follows(self, now: EventContext) -> None:
        """Check that the event is the one which the previous event called for, if any."""
        event = now.event
        if self._owed_rewind is not None:
            kept = type(event) is events.Rewound and event.prompt == self._owed_rewind
            now.require(kept, f"the GM's ruling calls for a rewind to prompt {self._owed_rewind}")
            self._owed_rewind = None
        if self._joining and isinstance(event, EffectApplied) and self._brought_in(now, event):
            self._joining = event.more
            return
        if self._joining:
            joining = isinstance(event, (*_JOINING, events.PromptWithdrawn))
            now.require(joining and not now.begins_command, "a fighter was due to join here")
        if isinstance(event, events.FighterConcealed):
            now.require(event.fighter not in now.state.fighters, "it hides a sheet already shown")
            self._joining = True
        elif isinstance(event, events.FighterJoined):
            now.require(event.fighter in now.table.control, "nobody was given this fighter to run")
            self._joining = event.more
        elif isinstance(event, events.Ruling):
            self._grouped = (
                event.count if isinstance(event, events.GroupRuled) else self._grouped - 1
            )
            now.require(
                event.more == (self._grouped > 0), "it does not keep to its group of rulings"
            )

    def _brought_in(self, now: EventContext, effect: EffectApplied) -> bool:
        """Return whether a newcomer brings the effect, and everyone who is due has joined."""
        heralds = events.ControlGiven | events.FighterConcealed
        due = {each.fighter for each in self._command if isinstance(each, heralds)}
        return not now.begins_command and effect.fighter in due and due <= now.state.fighters.keys()

    def _entitled(self, now: EventContext) -> bool:
        actor, table, event = now.actor, now.table, now.event
        seated = actor == GM or actor in table.seats
        match event:
            case events.ChatPosted() | events.RollDisputed():
                return seated
            case events.FreeRollCalled(FreeRoll(fighter=who)) | events.ExpressionCalled(who):
                return seated if who is None else _runs(now, who)
            case events.MoraleBroke():
                return actor == BOT and bool(table.control[event.fighter].morale)
            case events.FighterYielded() | events.OrdersSet() | events.HiddenOrdersSet():
                return _runs(now, event.fighter)
            case events.PlanSet() | events.PlanDropped():
                return bool(event.fighters) and all(_runs(now, each) for each in event.fighters)
            case events.Whispered():
                return event.seat in table.seats and actor in (GM, event.seat)
            case events.SecretRolled(fighter=who):
                return seated and actor == event.seat and (who is None or _runs(now, who))
            case events.SecretDiceCommitted():
                return actor == SERVER
            case events.WitnessEnlisted() | events.WitnessReturned():
                return seated and actor == event.seat
            case events.SecretRevealed():
                listed = table.draw.witnesses if table.draw else ()
                return any((w.id, w.seat) == (event.witness, actor) for w in listed)
            case events.DrawDegraded():
                return actor == (GM if event.cause == "gm" else SERVER)
            case events.Unsealed() if self._ended and now.state.options.unseal_at_end:
                return True
        if actor in _IN_CHARGE or not isinstance(event, _GM_ONLY):
            return True
        return now.state.status == "lobby" and self._lobby_allows(now)

    def _lobby_allows(self, now: EventContext) -> bool:
        """Allow a player to bring one fighter, named as their new seat is, and edit their sheet."""
        event, actor = now.event, now.actor
        if isinstance(event, events.SheetEdited):
            return now.table.runs(actor, event.fighter)
        first = self._command[0] if self._command else event
        if not (isinstance(first, events.SeatOpened) and first.seat == actor):
            return False
        match event:
            case events.SeatOpened() | events.LinkIssued():
                return event.seat == actor
            case events.ControlGiven():
                return event.fighter == actor and actor not in now.state.fighters
            case events.FighterConcealed() | events.FighterJoined():
                return event.fighter == actor
        return False

    def _check_table_event(self, now: EventContext) -> None:
        table = now.table
        match event := now.event:
            case events.FightCreated():
                now.require(now.seq == 1, "the fight was already created")
                self._fights.add(event.fight)
            case events.FightForked():
                now.require(event.parent == table.fight, "it names another fight as its parent")
                now.require(event.fight not in self._fights, "a fork must be a new fight")
                exposable = set(table.hidden if event.omitted > 0 else ())
                now.require(set(event.exposed) <= exposable, "it hides again what was never hidden")
                self._fights.add(event.fight)
            case events.FightPaused():
                now.require(table.paused_at is None, "the fight was already paused")
            case events.FightResumed():
                now.require(table.paused_at is not None, "the fight was not paused")
            case events.RollDisputed():
                now.require(event.roll in self._prompt_before, f"{event.roll} is not a roll")
            case events.DisputeRuled():
                pending = any((d.id, d.roll) == (event.dispute, event.roll) for d in table.disputes)
                now.require(pending, "it rules on no open dispute")
                if event.verdict == "rewound":
                    self._owed_rewind = self._prompt_before[event.roll] or 0

    def _check_witnessing(self, now: EventContext) -> None:
        table = now.table
        match event := now.event:
            case events.WitnessEnlisted(seat=seat):
                barred = seat in table.seats and table.seats[seat].strikes >= STRIKES_TO_BAR
                now.require(not barred, "that seat was barred from witnessing")
                own = sum(witness.seat == seat for witness in table.witnesses)
                now.require(own < WITNESSES_A_SEAT, "that seat has all the witnesses it may")
            case events.WitnessReturned() | events.WitnessLeft():
                witness = table.witness(event.witness)
                now.require(witness and witness.seat == event.seat, "that seat has no such witness")
                if isinstance(event, events.WitnessLeft):
                    now.require(self._may_leave(now, event), f"{now.actor} cannot give that reason")
            case events.DrawDegraded(cause="timeout") if table.draw:
                wait = now.state.options.witness_wait
                due = wait is not None and event.at >= table.draw.opened + wait * 1000
                now.require(due, "it gives up on the witnesses before their time was up")

    def _may_leave(self, now: EventContext, left: events.WitnessLeft) -> bool:
        match left.reason:
            case "withdrew":
                return now.actor == left.seat
            case "closed":
                return now.actor in (left.seat, SERVER)
            case "dropped":
                return now.actor == GM
            case "barred":
                return now.table.bars(left.seat)
            case "silent":
                first = self._command[0] if self._command else None
                return isinstance(first, events.DrawDegraded) and left.witness in first.silent
        return True


def _runs(now: EventContext, fighter: str) -> bool:
    return fighter in now.state.fighters and now.table.runs(now.actor, fighter)


def _check_seating(now: EventContext) -> None:
    seats = now.table.seats
    match event := now.event:
        case events.SeatOpened(seat=seat):
            taken = seat in seats or seat in RESERVED_SEATS or seat.startswith("@")
            now.require(not taken, "that seat is taken or reserved")
        case events.LinkIssued(seat=seat) | events.LinkRevoked(seat=seat):
            now.require(seat in seats or seat in RESERVED_SEATS, "there is no such seat")
        case events.ControlGiven(control=control):
            seated = control.seat in seats if control.by == "player" else control.seat is None
            coherent = seated and (control.policy is not None) == (control.by == "bot")
            coherent = coherent and (control.morale is None or control.by == "bot")
            now.require(coherent, "it gives the fighter to nobody who could run them")
        case events.PlanSet():
            check_plan(now, event)
        case events.OrdersSet() | events.HiddenOrdersSet() if not now.withheld:
            kinds = {kind.id: kind.orders for kind in (*now.after.rules.prompts, REAL_DICE)}
            known = event.kind in kinds and (
                event.option in (None, DEFAULT)
                or (event.option or "").partition(":")[0] in kinds[event.kind]
            )
            now.require(known or now.after.lacks, "the rules have no such standing order")


def _check_answer(now: EventContext, answer: events.OptionChosen, ordered_unseen: bool) -> None:
    if answer.how == "only_option":
        return
    table, fighter = now.table, answer.fighter
    now.require(table.paused_at is None, "it answers while the fight is paused")
    if answer.how == "answered":
        control = table.control.get(fighter or "")
        bot = now.actor == BOT and control is not None and control.by == "bot"
        now.require(bot or table.runs(now.actor, fighter), f"{now.actor} does not run {fighter}")
        return
    now.require(now.actor == SERVER, f"only the server answers by {answer.how}")
    if answer.how == "timeout":
        late = now.deadline is not None and answer.at >= now.deadline
        now.require(late, "it is a timeout, but the prompt's time had not run out")
        return
    if answer.how == "plan":
        check_planned_answer(now, answer)
        return
    ordered = _was_ordered(now, answer) or (ordered_unseen and fighter in table.hidden)
    now.require(ordered, "it follows a standing order that was never left")


def _was_ordered(now: EventContext, answer: events.OptionChosen) -> bool:
    orders, asked = now.table.orders.get(answer.fighter or ""), now.prompt and now.prompt.whole
    order = orders and orders.get(answer.kind)
    if not (order and asked and asked.options):
        return bool(order)
    order = asked.default if order == DEFAULT else order
    chosen = [option for option in asked.options if option.id == answer.option]
    return any(order in (o.id, o.action, f"{o.action}:{o.target}") for o in chosen)
