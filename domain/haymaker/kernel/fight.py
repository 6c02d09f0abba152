"""Folds a log into the fight that it leaves."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Protocol, Self

import msgspec
from msgspec import Struct

from haymaker.kernel import events
from haymaker.kernel.codec import Logged
from haymaker.kernel.events.free_rolls import ExpressionRolled, is_free_roll
from haymaker.kernel.events.opaque import OPAQUE
from haymaker.kernel.events.rulings import SheetRuling
from haymaker.kernel.plans.watching import watch
from haymaker.kernel.records import BrokenLog, Head, Record, Unsupported
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.rerun import Step
from haymaker.kernel.ruleset import RuleSet
from haymaker.kernel.state import State
from haymaker.kernel.table import BOT, Table

RECORD_OVERHEAD = 100
"""What a store keeps for a record besides its body and sealed part, near enough."""

_MAY_BE_UNKNOWN = (SheetRuling, events.OptionsEdited, *OPAQUE)
_TOUCH_MORE = (
    events.Rewound, events.FightResumed, events.LinkIssued, events.SeatReadmitted,
    events.FightForked,
)  # fmt: skip


class _EventTraits(Struct, frozen=True):
    """What a fold asks of each event's class. Asking the event itself would double its cost."""

    plays: bool
    keeps: bool
    may_be_unknown: bool
    rolls: bool
    touches_more: bool


@cache
def _traits(kind: type) -> _EventTraits:
    return _EventTraits(
        plays=issubclass(kind, events.PlayEvent),
        keeps=issubclass(kind, events.TableEvent),
        may_be_unknown=issubclass(kind, _MAY_BE_UNKNOWN),
        rolls=issubclass(kind, (events.DiceRolled, ExpressionRolled)),
        touches_more=issubclass(kind, _TOUCH_MORE),
    )


class OpenPrompt(Struct, frozen=True):
    id: int
    whole: events.PromptOpened
    public: events.PromptOpened


class Moments(Protocol):
    """The earlier states of a fight, which a rewind goes back to."""

    def fight_at(self, seq: int) -> "Fight": ...


class History(Moments, Protocol):
    """The past of a fight, for the few commands that refer to it."""

    def record(self, seq: int) -> Record: ...

    def sealed_records(self) -> Sequence[Record]: ...


class Fight(Struct, kw_only=True):
    """The fold of a log. Only `apply` changes one, so `copy` it first if it is shared."""

    rules: RuleSet
    rules_version: int
    seq: int
    hash: bytes
    updated: int
    table: Table
    state: State
    """Folded with every sealed part that the records came with."""
    public: State
    """Folded from bodies alone. The same object, for as long as nothing has been opened."""
    checkpoint: State
    """The state at the last restart point or, while play is not live, before the last ruling."""
    trail: list[Step]
    """The rules' events since then."""
    prompt: OpenPrompt | None = None
    last_prompt: int | None = None
    clock_started: int = 0
    """When the prompt opened, moved on by any time since spent paused."""
    voided: tuple[tuple[int, int], ...] = ()
    """First and last numbers of the stretches whose play events are not in force."""
    former_names: Mapping[str, str] = {}
    """Everyone's name before a rewind, which may have taken latecomers out of the state."""
    lacks: str | None = None
    """What this release would need in order to play the fight. It can still be read."""
    size: int = 0
    """The bytes that the log takes to store."""
    spent: Mapping[str, int] = {}
    """By player's seat, the bytes it has added of its own accord since it began afresh."""
    payer: str | None = None
    """The seat to which the latest command's bytes are charged."""

    @classmethod
    def begin(cls, rules: RuleSet, record: Record, created: events.FightCreated) -> Self:
        kind = rules.state_type
        try:
            options = msgspec.convert(created.options, kind.options_type)
        except msgspec.ValidationError as error:
            raise Unsupported(record.seq, f"its options cannot be read: {error}") from None
        state = kind(options=options, rules_version=created.rules_version)
        known = rules.version == created.rules_version
        return cls(
            rules=rules,
            rules_version=created.rules_version,
            seq=record.seq,
            hash=record.hash,
            updated=created.at,
            table=Table(fight=created.fight, title=created.title, created=created.at),
            state=state,
            public=state,
            checkpoint=state,
            trail=[],
            size=len(record.body) + RECORD_OVERHEAD,
            lacks=_unknown_in(created, state)
            if known
            else f"version {created.rules_version} of {rules.title}",
        )

    @property
    def id(self) -> str:
        return self.table.fight

    @property
    def head(self) -> Head:
        return Head(self.seq, self.hash)

    @property
    def finished(self) -> bool:
        return self.state.status == "finished"

    @property
    def deadline(self) -> int | None:
        """Return when the open prompt times out. A fork's clock waits for a first answer."""
        return None if self.table.clock_held else self.earliest_timeout

    @property
    def earliest_timeout(self) -> int | None:
        """Return when the time limit allows a timeout. The GM is never hurried to end a fight."""
        limit = self.state.options.time_limit
        if limit is None or self.prompt is None or self.prompt.whole.fighter is None:
            return None
        return None if self.table.paused_at is not None else self.clock_started + limit * 1000

    def require_playable(self) -> None:
        if self.lacks is not None:
            message = f"This Haymaker lacks {self.lacks}, so it can only read this fight"
            raise Refusal(Code.UNSUPPORTED_VERSION, message)

    def is_voided(self, seq: int) -> bool:
        """Return whether a play event with this number has been rewound away."""
        return any(first <= seq <= last for first, last in self.voided)

    def copy(self) -> Self:
        return msgspec.structs.replace(self, trail=self.trail.copy())

    def apply(self, logged: Logged, history: Moments) -> None:
        record, event = logged.record, logged.event
        seq, traits = record.seq, _traits(type(event))
        try:
            if traits.plays:
                self._play(seq, event, logged.public, traits)  # type: ignore[arg-type]
            elif traits.keeps:
                if traits.touches_more:
                    self._keep_more(seq, event, history)
                self.table = event.enter(self.table, seq)  # type: ignore[attr-defined]
        except (LookupError, msgspec.ValidationError) as error:
            # Rules that this release lacks may have made sense of it.
            if self.lacks is None or not isinstance(event, events.PlayEvent):
                problem = f"it does not fit the fight so far ({type(error).__name__}: {error})"
                raise Unsupported(seq, problem) from error
        self.seq, self.hash, self.updated = seq, record.hash, event.at
        size = len(record.body) + len(record.sealed or b"") + RECORD_OVERHEAD
        self.size += size
        if event.command is not None:
            self.payer = event.by if event.by in self.table.seats and _is_extra(event) else None
        if self.payer is not None:
            self.spent = {**self.spent, self.payer: self.spent.get(self.payer, 0) + size}

    def _play(
        self, seq: int, event: events.PlayEvent, public: events.PlayEvent, traits: _EventTraits
    ) -> None:
        if traits.may_be_unknown:
            self.lacks = self.lacks or _unknown_in(event, self.state)
        if event.command is not None and self.state.status != "live" and self._is_at_rest():
            self.checkpoint, self.trail = self.state, []
        undivided = self.public is self.state and public is event
        before, self.state = self.state, event.apply(self.state)
        if self.table.plans:
            self.table = watch(self.table, event, before, self.state)
        self.public = self.state if undivided else public.apply(self.public)
        kind = type(event)
        if kind is events.PromptOpened:
            self.prompt = OpenPrompt(seq, event, public)  # type: ignore[arg-type]
            self.last_prompt, self.clock_started = seq, event.at
        elif kind is events.OptionChosen or kind is events.PromptWithdrawn:
            self.prompt = None
            if self.table.clock_held and _starts_the_clock(event):
                self.table = msgspec.structs.replace(self.table, clock_held=False)
        elif traits.rolls and is_free_roll(event):
            return
        if event.restart_point:
            self.checkpoint, self.trail = self.state, []
        else:
            self.trail.append((seq, event))

    def _is_at_rest(self) -> bool:
        """Return whether no procedure waits. Ask only between commands, and outside play."""
        return self.prompt is None and self.table.draw is None

    def _keep_more(self, seq: int, event: events.Event, history: Moments) -> None:
        """Apply what an event of the table changes outside it. Each is in `_TOUCH_MORE`."""
        if isinstance(event, events.Rewound):
            self._go_back(seq, event.prompt, history)
        elif isinstance(event, events.FightResumed) and self.table.paused_at is not None:
            self.clock_started += event.at - max(self.table.paused_at, self.clock_started)
        elif isinstance(event, events.LinkIssued | events.SeatReadmitted):
            self.spent = {seat: n for seat, n in self.spent.items() if seat != event.seat}
        if isinstance(event, events.FightForked):
            self.spent = {}

    def _go_back(self, seq: int, prompt: int, history: Moments) -> None:
        then = history.fight_at(prompt) if 0 < prompt < seq else None
        if then is None or then.prompt is None or then.prompt.id != prompt:
            raise BrokenLog(seq, f"it goes back to {prompt}, which is not an earlier prompt")
        present = {fighter.id: fighter.name for fighter in self.public.fighters.values()}
        self.former_names = {**self.former_names, **present}
        self.state, self.public, self.checkpoint = then.state, then.public, then.checkpoint
        # The prompt itself is left off, because the next event asks it again.
        self.trail = then.trail[:-1]
        self.prompt, self.last_prompt = None, prompt
        self.voided = (*then.voided, (prompt + 1, seq))


def _is_extra(event: events.Event) -> bool:
    """Return whether a command that begins with this event is more than the fight asked for."""
    if isinstance(event, events.OptionChosen):
        return event.text is not None
    return not isinstance(event, events.SecretRevealed)


def _starts_the_clock(event: events.Event) -> bool:
    """Return whether a person has answered, or a release that held no clock has timed one out."""
    hows = ("answered", "plan", "timeout")
    chosen = isinstance(event, events.OptionChosen) and event.how in hows
    return chosen and event.by != BOT


def _unknown_in(event: events.Event, state: State) -> str | None:
    """Name what a later release has put in an event, which these rules would overlook."""
    if isinstance(event, OPAQUE):
        return f"the event {event.kind!r}"
    if isinstance(event, SheetRuling) and (key := state.sheet_type.unknown_key(event.sheet)):
        return f"the sheet field {key!r}"
    if isinstance(event, events.FightCreated | events.OptionsEdited) and (
        key := state.options_type.unknown_key(event.options)
    ):
        return f"the option {key!r}"
    return None
