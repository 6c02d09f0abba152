"""Lists a fight's rolls, anchors, GM changes, rewinds and disputes. It judges nothing."""

import json
from bisect import bisect_right
from collections.abc import Mapping, Sequence

from haymaker.audit.checks.draws import Source
from haymaker.audit.context import EventContext, is_free_roll, is_input
from haymaker.audit.report import AnchorEntry, Change, DisputeEntry, Level, RewindEntry, RollEntry
from haymaker.kernel import events
from haymaker.kernel.codec import Logged
from haymaker.kernel.events.wording import PLAIN
from haymaker.kernel.state import Fighter
from haymaker.kernel.table import GM

_CHANGES = (
    events.Ruling, events.ControlGiven, events.FighterConcealed, events.Unsealed,
    events.FightPaused, events.FightResumed, events.FightPublished, events.FightContinued,
    events.LinkIssued, events.LinkRevoked, events.SeatReadmitted, events.WebhookChanged,
)  # fmt: skip


class AuditIndex:
    def __init__(self, sources: Mapping[int, Source]) -> None:
        self.rolls: dict[int, RollEntry] = {}
        self.anchors: list[AnchorEntry] = []
        self.changes: list[Change] = []
        self.rewinds: list[RewindEntry] = []
        self.disputes: dict[int, DisputeEntry] = {}
        self.fighters: dict[str, str] = {}
        """Everyone who ever joined, by id, with their latest name."""
        self.replayed_from: dict[int, int] = {}
        """For each re-roll, the earliest prompt from which play was being gone over again."""
        self.wording = PLAIN
        self._sources = sources
        self._seats: dict[str, str] = {}
        self._voidable: list[Change] = []
        self._setting_up = False
        self._depth = self._furthest = 0
        """How many of the rules' rolls are in force, and the most that ever were."""
        self._free_rolls = 0
        self._in_force_at: dict[int, tuple[int, int]] = {}
        """By prompt: how many of the rules' rolls, and how many free ones."""
        self._again_from: int | None = None
        self._rolled_again = False

    def preload_names(self, logged: Sequence[Logged]) -> None:
        """A fighter is mentioned a little before joining, so names are looked up in advance."""
        for _, event, _ in logged:
            if isinstance(event, events.FighterJoined):
                self.fighters.setdefault(event.fighter, event.name)

    def narrate(self, event: events.Event) -> str:
        try:
            return event.narrate(events.Names(self.fighters, self._seats, self.wording))
        except Exception:  # A forged event need not make sense.
            return f"An unreadable {event.wire_name()}."

    def see(self, now: EventContext) -> None:
        event = now.event
        if now.begins_command:
            self._setting_up = isinstance(event, events.FightCreated | events.FightForked)
        if is_input(event) and self._rolled_again and self._depth >= self._furthest:
            self._again_from = None
        match event:
            case events.DiceRolled():
                self._roll(now, event)
            case events.PromptOpened():
                self._in_force_at[now.seq] = self._depth, self._free_rolls
            case events.FighterJoined() | events.SheetEdited():
                self.fighters[event.fighter] = event.name
            case events.SeatOpened():
                self._seats[event.seat] = event.name
            case events.DiceAnchored():
                anchor = AnchorEntry(now.seq, event.reason, event.anchor.hex(), event.length)
                self.anchors.append(anchor)
            case events.Rewound():
                self._rewind(now, event)
            case events.RollDisputed():
                self.disputes[now.seq] = DisputeEntry(now.seq, event.roll, now.actor, event.reason)
            case events.DisputeRuled() if dispute := self.disputes.get(event.dispute):
                dispute.verdict, dispute.ruling = event.verdict, event.reason
                dispute.ruled_at = now.seq
        if not self._setting_up and _is_change(now):
            change = Change(now.seq, event.wire_name(), now.actor, self.narrate(event))
            if isinstance(event, events.SheetEdited) and (edits := _edits(now, event.fighter)):
                change.text += f" ({'; '.join(edits)})"
            self.changes.append(change)
            if isinstance(event, events.PlayEvent):
                self._voidable.append(change)

    def mark_voided(self, voided: Sequence[tuple[int, int]]) -> None:
        entries: list[RollEntry | Change] = [*self.rolls.values(), *self._voidable]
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
        )
        if is_free_roll(roll):
            self._free_rolls += 1
        else:
            self._depth += 1
            self._furthest, self._rolled_again = max(self._furthest, self._depth), True

    def _rewind(self, now: EventContext, event: events.Rewound) -> None:
        """Rolls count as re-rolls for one draw at least, and until play is as far on as it was."""
        depth, free_rolls = self._in_force_at[event.prompt]
        fork = event.fight if isinstance(event, events.FightForked) else None
        undone = max(0, self._depth - depth) + max(0, self._free_rolls - free_rolls)
        self.rewinds.append(
            RewindEntry(now.seq, event.prompt, now.actor, event.reason, fork, undone)
        )
        self._depth, self._free_rolls, self._rolled_again = depth, free_rolls, False
        self._again_from = min(event.prompt, self._again_from or event.prompt)


def lies_within(stretches: Sequence[tuple[int, int]], seq: int) -> bool:
    """The stretches are in order, and do not overlap."""
    place = bisect_right(stretches, seq, key=lambda stretch: stretch[0])
    return place > 0 and seq <= stretches[place - 1][1]


def _edits(now: EventContext, fighter: str) -> list[str]:
    """The event holds the whole new sheet, and a reader wants to know what differs."""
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
