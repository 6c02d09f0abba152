"""Lists a fight's rolls, anchors, GM changes, rewinds, degraded draws and disputes."""

import json
from bisect import bisect_right
from collections.abc import Mapping, Sequence

from haymaker.audit.checks.draws import Source
from haymaker.audit.context import EventContext, is_input
from haymaker.audit.report import (
    AnchorEntry,
    Change,
    DegradedEntry,
    DisputeEntry,
    Level,
    RewindEntry,
    RollEntry,
    some,
)
from haymaker.audit.rewinds import RollsInForce
from haymaker.kernel import events
from haymaker.kernel.codec import Logged
from haymaker.kernel.events.free_rolls import is_free_roll
from haymaker.kernel.events.wording import PLAIN
from haymaker.kernel.state import Fighter
from haymaker.kernel.table import GM

_CHANGES = (
    events.Ruling, events.ControlGiven, events.FighterConcealed, events.Unsealed,
    events.FightPaused, events.FightResumed, events.FightPublished, events.FightContinued,
    events.LinkIssued, events.LinkRevoked, events.SeatReadmitted, events.WebhookChanged,
    events.SecretKept, events.ReserveRevealed,
)  # fmt: skip


class AuditIndex:
    """Collects the entries of a report, an event at a time. It judges nothing."""

    def __init__(self, sources: Mapping[int, Source], secret: Mapping[int, Level]) -> None:
        self.rolls: dict[int, RollEntry] = {}
        self.anchors: list[AnchorEntry] = []
        self.changes: list[Change] = []
        self.rewinds: list[RewindEntry] = []
        self.degraded: list[DegradedEntry] = []
        self.fork_caveats: list[str] = []
        self.disputes: dict[int, DisputeEntry] = {}
        self.fighters: dict[str, str] = {}
        """Everyone who ever joined, by id, with their latest name."""
        self.replayed_from: dict[int, int] = {}
        """For each re-roll, the earliest prompt from which play was being gone over again."""
        self.wording = PLAIN
        self._sources = sources
        self._secret = secret
        self._laid_in_lobby: set[int] = set()
        self._seats: dict[str, str] = {}
        self._voidable: list[Change] = []
        self._setting_up = False
        self._in_force = RollsInForce()
        self._furthest = 0
        """The most of the rules' rolls that were ever in force."""
        self._ruled: DisputeEntry | None = None
        """The dispute that the present command has ruled on."""
        self._again_from: int | None = None
        self._rolled_again = False
        self._planned = False

    def preload_names(self, logged: Sequence[Logged]) -> None:
        """Look up names in advance, since a fighter is mentioned a little before joining."""
        for _, event, _ in logged:
            if isinstance(event, events.FighterJoined):
                self.fighters.setdefault(event.fighter, event.name)

    @property
    def names(self) -> events.Names:
        return events.Names(self.fighters, self._seats, self.wording)

    def narrate(self, event: events.Event) -> str:
        try:
            return event.narrate(self.names)
        except Exception:  # A forged event need not make sense.
            return f"An unreadable {event.wire_name()}."

    def see(self, now: EventContext) -> None:
        event = now.event
        if now.begins_command:
            self._setting_up = isinstance(event, events.FightCreated | events.FightForked)
            self._ruled = None
        if is_input(event):
            self._planned = isinstance(event, events.OptionChosen) and event.how == "plan"
        if is_input(event) and self._rolled_again and self._in_force.depth >= self._furthest:
            self._again_from = None
        match event:
            case events.DiceRolled():
                self._roll(now, event)
            case events.SecretRolled():
                self._secret_roll(now, event)
            case events.SecretKept() if now.state.status == "lobby":
                self._laid_in_lobby.add(now.seq)
            case events.PromptOpened():
                self._in_force.add_prompt(now.seq)
            case events.FighterJoined() | events.SheetEdited():
                self.fighters[event.fighter] = event.name
            case events.SeatOpened():
                self._seats[event.seat] = event.name
            case events.DiceAnchored():
                anchor = AnchorEntry(now.seq, event.reason, event.anchor.hex(), event.length)
                self.anchors.append(anchor)
            case events.Rewound():
                self._rewind(now, event)
            case events.DrawDegraded():
                self._degrade(now, event)
            case events.RollDisputed():
                self.disputes[now.seq] = DisputeEntry(now.seq, event.roll, now.actor, event.reason)
            case events.DisputeRuled() if dispute := self.disputes.get(event.dispute):
                dispute.verdict, dispute.ruling = event.verdict, event.reason
                dispute.ruled_at, self._ruled = now.seq, dispute
        if not self._setting_up and _is_change(now):
            change = Change(now.seq, event.wire_name(), now.actor, self.narrate(event))
            if isinstance(event, events.Ruling):
                change.reason = event.reason
            if isinstance(event, events.SheetEdited) and (edits := _edits(now, event.fighter)):
                change.text += f" ({'; '.join(edits)})"
            if isinstance(event, events.ReserveRevealed):
                when = "before" if event.laid in self._laid_in_lobby else "after"
                change.text += f" That was {when} the fight began."
            self.changes.append(change)
            if isinstance(event, events.PlayEvent):
                self._voidable.append(change)

    def mark_voided(self, voided: Sequence[tuple[int, int]]) -> None:
        entries: list[RollEntry | Change] = [r for r in self.rolls.values() if not r.secret]
        entries += self._voidable
        for entry in entries:
            entry.voided = lies_within(voided, entry.seq)

    def _roll(self, now: EventContext, roll: events.DiceRolled) -> None:
        source = self._sources.get(now.seq)
        drawn = source.draw if source else None
        level: Level = drawn.level if drawn else "entered" if source else "unproved"
        seats = [w.seat for w in drawn.witnesses] if drawn and level == "witnessed" else []
        if self._again_from is not None:
            self.replayed_from[now.seq] = self._again_from
        self.rolls[now.seq] = RollEntry(
            seq=now.seq,
            fighter=roll.fighter,
            purpose=roll.purpose,
            sides=roll.sides,
            faces=roll.faces,
            level=level,
            draw=drawn.revealed if drawn else None,
            witnesses=tuple(dict.fromkeys(seats)),
            reroll=self._again_from is not None,
            sealed=now.withheld,
            planned=self._planned and not is_free_roll(roll),
        )
        if level == "degraded" and self.degraded:
            self.degraded[-1].rolls.append(now.seq)
        self._in_force.add_roll(now.seq, is_free_roll(roll))
        if not is_free_roll(roll):
            self._furthest, self._rolled_again = max(self._furthest, self._in_force.depth), True

    def _secret_roll(self, now: EventContext, roll: events.SecretRolled) -> None:
        sizes = {throw.sides for throw in roll.throws or ()}
        self.rolls[now.seq] = RollEntry(
            seq=now.seq,
            fighter=roll.fighter,
            purpose="secret",
            sides=sizes.pop() if len(sizes) == 1 else 0,
            faces=tuple([face for throw in roll.throws or () for face in throw.faces]),
            level=self._secret.get(now.seq, "unproved"),
            draw=None,
            witnesses=(),
            reroll=False,
            sealed=now.withheld,
            secret=True,
        )

    def _rewind(self, now: EventContext, event: events.Rewound) -> None:
        voided, restored = self._in_force.rewind(event.prompt)
        for seq in voided:
            self.rolls[seq].voided_by = now.seq
        for seq in restored:
            self.rolls[seq].voided_by = None
        forked = event if isinstance(event, events.FightForked) else None
        if forked and (caveat := forked.caveat(self.names)):
            self.fork_caveats.append(caveat)
        if forked:
            # A dispute that was still open is for the parent's GM to rule on.
            self.disputes = {seq: each for seq, each in self.disputes.items() if each.verdict}
        dispute = self._ruled
        reason = dispute.ruling if dispute else event.reason
        deed = "forks the fight at" if forked else "rewinds to"
        cause = f", on the dispute of roll {dispute.roll}" if dispute else ""
        why = f": {reason}" if reason else "." if forked else ", and gives no reason."
        self.rewinds.append(
            RewindEntry(
                seq=now.seq,
                prompt=event.prompt,
                by=now.actor,
                reason=reason,
                fork=forked.fight if forked else None,
                rolls_voided=len(voided),
                voided=voided,
                restored=restored,
                dispute=dispute.seq if dispute else None,
                omitted=forked.omitted if forked else 0,
                text=f"{self.names.seat(now.actor)} {deed} prompt {event.prompt}{cause}{why}",
            )
        )
        # Rolls count as re-rolls for one draw at least, and until play is as far on as it was.
        self._rolled_again = False
        self._again_from = min(event.prompt, self._again_from or event.prompt)

    def _degrade(self, now: EventContext, event: events.DrawDegraded) -> None:
        draw, seat = now.table.draw, self.names.seat
        witnesses = draw.witnesses if draw else ()
        silent = tuple(dict.fromkeys(w.seat for w in witnesses if w.id in event.silent))
        why = "the time to answer ran out" if event.cause == "timeout" else "the GM would not wait"
        text = f"{seat(now.actor)} rolls with no answer from {some(map(seat, silent))}: {why}."
        self.degraded.append(
            DegradedEntry(now.seq, draw.id if draw else None, now.actor, event.cause, silent, text)
        )


def lies_within(stretches: Sequence[tuple[int, int]], seq: int) -> bool:
    """Say whether an event is in one of the stretches, which are in order and do not overlap."""
    place = bisect_right(stretches, seq, key=lambda stretch: stretch[0])
    return place > 0 and seq <= stretches[place - 1][1]


def _edits(now: EventContext, fighter: str) -> list[str]:
    """List what an edit changed, since its event holds only the whole new sheet."""
    old, new = (_entries(state.fighters[fighter]) for state in (now.state, now.after.state))
    return [
        f"{key} from {old[key]} to {new[key]}" for key in new if old.get(key, new[key]) != new[key]
    ]


def _entries(fighter: Fighter) -> dict[str, str]:
    sheet = fighter.known_sheet.written() if fighter.known_sheet else {}
    entries = {"name": fighter.name, "side": fighter.side} | sheet
    return {
        key: json.dumps(value, ensure_ascii=False, default=str) for key, value in entries.items()
    }


def _is_change(now: EventContext) -> bool:
    match event := now.event:
        case events.WitnessLeft(reason="dropped") | events.DrawDegraded(cause="gm"):
            return True
        case events.OptionChosen(how="answered", fighter=str(fighter)) if now.actor == GM:
            control = now.table.control.get(fighter)
            return control is not None and control.by != "gm"
    return isinstance(event, _CHANGES)
