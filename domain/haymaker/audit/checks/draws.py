"""Every die follows from its draw, and no link, draw or witness was skipped.

None of this needs the rules or a sealed number, so anyone can check it of any fight.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from haymaker.audit.checks.expressions import ExpressionChecker
from haymaker.audit.context import EventContext, is_input
from haymaker.audit.report import Check, Level, counted
from haymaker.kernel import events
from haymaker.kernel.dice import SECRET_BYTES, Draw, commitment
from haymaker.kernel.expressions.parser import MOST_DICE, MOST_SIDES
from haymaker.kernel.records import BrokenLog
from haymaker.kernel.rolls import FREE_ROLL
from haymaker.kernel.table import Pledge, Witness


@dataclass(slots=True)
class Drawn:
    """One draw, from the input that called for it."""

    cause: int
    opened: int | None = None
    witnesses: tuple[Witness, ...] = ()
    answers: dict[int, events.SecretRevealed] = field(default_factory=dict)
    lost: list[str] = field(default_factory=list)
    """Seats whose witnesses were struck off between the input and the draw."""
    degraded: bool = False
    revealed: int = 0
    anchored: int = 0
    previous: bytes = b""
    link: bytes = b""
    secrets: tuple[bytes, ...] = ()

    @property
    def level(self) -> Level:
        return "degraded" if self.degraded else "witnessed" if self.witnesses else "committed"


class Source(NamedTuple):
    """Where a roll's faces came from."""

    draw: Drawn | None
    """None for real dice."""
    first_word: int = 0
    words: int = 0


class Draws:
    def __init__(self) -> None:
        self.draws: list[Drawn] = []
        self.sources: dict[int, Source] = {}
        self._anchored = 0
        self._tip = b""
        self._spent: set[bytes] = set()
        self._previous: events.Event | None = None
        self._coming: Drawn | None = None
        """From an input until its link is revealed, or it turns out to need no dice."""
        self._interloper: EventContext | None = None
        self._dealing: tuple[Drawn, Draw] | None = None
        self._call: events.FreeRollCalled | None = None
        self._expressions = ExpressionChecker()

    def see(self, now: EventContext) -> None:
        event = now.event
        if not isinstance(event, events.FightForked):
            self._check_turn(now)
        if isinstance(event, events.DiceRolled):
            self._roll(now, event)
        elif isinstance(event, events.PlayEvent):
            if is_input(event):
                self._await_draw(now)
            elif isinstance(
                event, events.PromptOpened | events.FightEnded | events.ExpressionRolled
            ):
                self._coming = self._dealing = None
        else:
            self._dealing = None
            self._keep(now)
        self._expressions.see(now)
        self._previous = event

    def conclude(self, last: EventContext, whole: bool) -> Check:
        if whole and (owed := self._owed(last.after.table.draw is not None)):
            raise BrokenLog(last.seq, f"the log ends here, where {owed[0]} must follow")
        self._expressions.conclude(last, whole)
        entered = sum(source.draw is None for source in self.sources.values())
        rolls, draws = counted(len(self.sources) - entered, "roll"), len(self.draws)
        detail = f"{rolls} from {counted(draws, 'draw')}, with no link, draw or witness skipped"
        return Check("pass", detail + (f"; {entered} entered from real dice" if entered else ""))

    def _owed(self, draw_open: bool) -> tuple[str, tuple[type, ...]] | None:
        """What leaves the server no choice of what to write next."""
        previous, coming = self._previous, self._coming
        if isinstance(previous, events.FightCreated | events.FightForked):
            return "an anchor", (events.DiceAnchored,)
        if isinstance(previous, events.DrawRevealed):
            return "the dice of that link", (events.DiceRolled,)
        if draw_open and coming:
            if coming.degraded:
                return "the link", (events.WitnessLeft, events.DrawRevealed)
            if len(coming.answers) == len(coming.witnesses):
                return "the link", (events.DrawRevealed,)
        elif self._call and self._call.entered:
            return "the free roll", (events.DiceRolled,)
        elif self._call:
            return "a draw", (events.WitnessLeft, events.DrawOpened, events.DrawRevealed)
        return None

    def _check_turn(self, now: EventContext) -> None:
        event, draw = now.event, now.table.draw
        if draw is not None and isinstance(event, _CHANGING):
            raise BrokenLog(now.seq, f"it is {event.wire_name()}, inside the open draw {draw.id}")
        owed = self._owed(draw is not None)
        if owed and not isinstance(event, owed[1]):
            raise BrokenLog(now.seq, f"it is {event.wire_name()}, where {owed[0]} must follow")

    def _await_draw(self, now: EventContext) -> None:
        self._coming, self._interloper, self._dealing = Drawn(now.seq), None, None

    def _keep(self, now: EventContext) -> None:
        coming, waiting = self._coming, now.table.draw is not None
        match event := now.event:
            case events.FreeRollCalled():
                self._call_free_roll(now, event)
            case events.ExpressionCalled():
                self._await_draw(now)
            case events.DrawOpened():
                self._open(now, event)
            case events.SecretRevealed():
                self._answer(now, event)
            case events.DrawDegraded():
                self._degrade(now, event)
            case events.DrawRevealed():
                self._reveal(now, event)
            case events.FightForked():
                self._coming = self._call = None
            case events.WitnessLeft(reason="lost") if coming and not waiting:
                coming.lost.append(event.seat)
            case _:
                if isinstance(event, events.DiceAnchored):
                    self._anchor(now, event)
                elif isinstance(event, events.WitnessEnlisted):
                    now.require(len(event.commitment) == SECRET_BYTES, "its commitment is no hash")
                if coming and not waiting:
                    self._interloper = self._interloper or now

    def _anchor(self, now: EventContext, event: events.DiceAnchored) -> None:
        chain = now.table.chain
        if chain is None:
            causes = ["fork" if isinstance(self._previous, events.FightForked) else "start"]
        else:
            causes = ["restore", *(["used_up"] if chain.used == chain.length else [])]
        now.require(event.reason in causes, f"it is an anchor without cause ({event.reason})")
        now.require(len(event.anchor) == SECRET_BYTES and event.length > 0, "it anchors no chain")
        self._spend(now, event.anchor)
        self._anchored = now.seq

    def _spend(self, now: EventContext, link: bytes) -> None:
        now.require(link not in self._spent, "it reuses a link, whose dice were already known")
        self._spent.add(link)
        self._tip = link

    def _begin(self, now: EventContext) -> Drawn:
        if self._coming is None:
            raise BrokenLog(now.seq, "it begins a draw that no answer or ruling called for")
        if between := self._interloper:
            raise BrokenLog(
                between.seq,
                f"it is {between.event.wire_name()}, after the choice {self._coming.cause} "
                f"and before that choice's draw {now.seq}",
            )
        self.draws.append(self._coming)
        return self._coming

    def _waiting(self, now: EventContext) -> Drawn:
        if now.table.draw is None or self._coming is None:
            raise BrokenLog(now.seq, "no draw is waiting for witnesses")
        return self._coming

    def _open(self, now: EventContext, event: events.DrawOpened) -> None:
        drawn, enlisted = self._begin(now), now.table.witnesses
        pledges = tuple([Pledge(witness.id, witness.commitment) for witness in enlisted])
        now.require(
            pledges and event.witnesses == pledges,
            "it does not list just the enlisted witnesses, each with their own commitment",
        )
        drawn.opened, drawn.witnesses = now.seq, enlisted

    def _answer(self, now: EventContext, event: events.SecretRevealed) -> None:
        drawn = self._waiting(now)
        pledged = next((w.commitment for w in drawn.witnesses if w.id == event.witness), None)
        awaited = pledged is not None and event.witness not in drawn.answers
        now.require(awaited, f"the draw is not waiting for witness {event.witness}")
        kept = len(event.secret) == SECRET_BYTES and commitment(event.secret) == pledged
        now.require(kept, "its secret does not match the witness's commitment")
        fresh = len(event.next) == SECRET_BYTES and event.next != pledged
        now.require(fresh, "it does not commit to a new secret")
        drawn.answers[event.witness] = event

    def _degrade(self, now: EventContext, event: events.DrawDegraded) -> None:
        drawn = self._waiting(now)
        silent = tuple([w.id for w in drawn.witnesses if w.id not in drawn.answers])
        now.require(event.silent == silent, "it does not name just the witnesses who were silent")
        drawn.degraded = True

    def _reveal(self, now: EventContext, event: events.DrawRevealed) -> None:
        if now.table.draw is None:
            drawn = self._begin(now)
            now.require(not now.table.witnesses, "it passes over the enlisted witnesses")
        else:
            drawn = self._waiting(now)
        silent = {w.id for w in drawn.witnesses} - drawn.answers.keys()
        if drawn.degraded:
            now.require(not event.secrets, "a degraded draw must leave out every secret")
            stayed = any(witness.id in silent for witness in now.table.witnesses)
            now.require(not stayed, "a witness who was silent has not been dropped")
        else:
            now.require(not silent, "it skips a witness, and the draw is not marked degraded")
            given = tuple([drawn.answers[witness.id].secret for witness in drawn.witnesses])
            now.require(event.secrets == given, "its secrets are not all of the witnesses' own")
        chain = now.table.chain
        now.require(chain and chain.used < chain.length, "the anchored chain is used up")
        follows = len(event.link) == SECRET_BYTES and commitment(event.link) == self._tip
        now.require(follows, "its link does not hash to the one before: it is skipped or made up")
        drawn.revealed, drawn.anchored, drawn.previous = now.seq, self._anchored, self._tip
        drawn.link, drawn.secrets = event.link, event.secrets
        self._spend(now, event.link)
        self._coming, self._dealing = None, (drawn, Draw(event.link, event.secrets))

    def _call_free_roll(self, now: EventContext, event: events.FreeRollCalled) -> None:
        possible = 1 <= event.roll.count <= MOST_DICE and 2 <= event.roll.sides <= MOST_SIDES
        now.require(possible, "it calls for dice that a free roll cannot have")
        self._call = event
        self._await_draw(now)

    def _roll(self, now: EventContext, roll: events.DiceRolled) -> None:
        sides, faces = roll.sides, roll.faces
        possible = 1 <= sides <= MOST_SIDES and faces and all(1 <= f <= sides for f in faces)
        now.require(possible, f"its faces cannot come from a d{sides}")
        source = self._entered(now, roll) if roll.entered else self._dealt(now, roll)
        call, self._call = self._call, None
        if call is not None:
            called = events.DiceRolled.of(call.roll.as_roll(), faces, call.entered)[0]
            same = len(faces) == call.roll.count and roll.bare() == called
            now.require(same, "it is not the free roll that was called for")
            self._coming = self._dealing = None
        else:
            now.require(roll.purpose != FREE_ROLL, "it is a free roll that nobody called for")
        self.sources[now.seq] = source

    def _entered(self, now: EventContext, roll: events.DiceRolled) -> Source:
        allowed = now.state.options.dice == "table"
        now.require(allowed, "it is marked entered, but the fight does not use real dice")
        typed = isinstance(self._previous, events.OptionChosen) and self._previous.faces
        now.require(self._call or typed == roll.faces, "its faces are not those that were entered")
        return Source(None)

    def _dealt(self, now: EventContext, roll: events.DiceRolled) -> Source:
        if self._dealing is None:
            raise BrokenLog(now.seq, "its dice have no draw: none was made since the last input")
        drawn, draw = self._dealing
        first = draw.words_read
        due = draw.faces(roll.sides, len(roll.faces))
        if due != roll.faces:
            shown, given = list(roll.faces[:20]), list(due[:20])
            raise BrokenLog(now.seq, f"it shows {shown}, but draw {drawn.revealed} gives {given}")
        return Source(drawn, first, draw.words_read - first)


# Nothing that could change the fight, or its dice, may fall inside an open draw.
_CHANGING = (
    events.PlayEvent, events.Rewound, events.DiceAnchored, events.FreeRollCalled, events.DrawOpened,
    events.ExpressionCalled,
)  # fmt: skip
