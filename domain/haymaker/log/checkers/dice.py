"""Checks that every die follows from its draw, and that no link, draw or witness was skipped.

The audit and the Python client both run this, and clients/web/src/client/draws.ts mirrors it. It
reads public bodies as plain maps, so it needs neither the rules nor a sealed number. An event of
an unknown type is skipped. To check a new type, add a method named `_on_<type>`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from haymaker import rules
from haymaker.kernel import events
from haymaker.kernel.dice import SECRET_BYTES, Draw, commitment
from haymaker.kernel.expressions.parser import MOST_DICE, MOST_SIDES
from haymaker.kernel.records import BrokenLog
from haymaker.kernel.rolls import FREE_PART, FREE_ROLL

Body = Mapping[str, Any]
Kind = Literal["table", "play", "ruling"]

_CALLS = ("free_roll_called", "expression_called")
_NEVER_IN_AN_OPEN_DRAW = (*_CALLS, "rewound", "dice_anchored", "draw_opened")
_CLOSINGS = ("prompt_opened", "fight_ended", "expression_rolled")
_STEPS_OF_A_DRAW = ("draw_opened", "secret_revealed", "draw_degraded", "draw_revealed")


def event_kinds() -> dict[str, Kind]:
    """Classify every event type of the kernel and of the installed rule sets."""
    added = [kind for ruleset in rules.current().values() for kind in ruleset.events]
    return {kind.wire_name(): _kind_of(kind) for kind in (*added, *events.KERNEL_EVENTS)}


def _kind_of(kind: type[events.Event]) -> Kind:
    if issubclass(kind, events.Ruling):
        return "ruling"
    return "play" if issubclass(kind, events.PlayEvent) else "table"


class CommittedWitness(NamedTuple):
    """A witness, with the commitment that is in force for it."""

    id: int
    seat: str
    commitment: bytes


class Answer(NamedTuple):
    secret: bytes
    next: bytes


@dataclass(slots=True)
class Drawn:
    """One draw, from the input that called for it."""

    cause: int
    opened: int | None = None
    witnesses: tuple[CommittedWitness, ...] = ()
    answers: dict[int, Answer] = field(default_factory=dict)
    lost: list[str] = field(default_factory=list)
    """The seats whose witnesses were struck off between the input and the draw."""
    degraded: bool = False
    revealed: int = 0
    anchored: int = 0
    previous: bytes = b""
    link: bytes = b""
    secrets: tuple[bytes, ...] = ()

    @property
    def level(self) -> Literal["degraded", "witnessed", "committed"]:
        return "degraded" if self.degraded else "witnessed" if self.witnesses else "committed"

    @property
    def silent(self) -> list[CommittedWitness]:
        return [witness for witness in self.witnesses if witness.id not in self.answers]


class Source(NamedTuple):
    """Says where a roll's faces came from. Real dice have no draw."""

    draw: Drawn | None
    first_word: int = 0
    words: int = 0


class DiceChecker:
    """Takes a log's bodies in order, and raises `BrokenLog` at the first fault."""

    def __init__(self) -> None:
        self.draws: list[Drawn] = []
        self.sources: dict[int, Source] = {}
        self.witnesses: dict[int, CommittedWitness] = {}
        self.open: Drawn | None = None
        """The draw that is waiting for its witnesses."""
        self._kinds = event_kinds()
        self._seq = 0
        self._previous: Body = {"type": None}
        self._anchored, self._tip, self._links_left = 0, b"", 0
        self._spent: set[bytes] = set()
        self._coming: Drawn | None = None
        """The draw that the latest input may call for."""
        self._interloper: tuple[int, str] | None = None
        """The first event since that input by which the host could have steered its draw."""
        self._dealing: tuple[Drawn, Draw] | None = None
        self._call: Body | None = None
        """The call for a free roll whose first dice have yet to come."""
        self._real_dice = False
        self._real_dice_at: dict[int, bool] = {}

    def check(self, seq: int, body: Body) -> None:
        self._seq, name = seq, body["type"]
        kind = self._kinds.get(name)
        if kind is None:
            # A newer server's ruling would begin a command, as every input does.
            if body.get("command") is not None and not (self.open or self._owed()):
                self._expect_draw()
            return
        try:
            self._check_order(name, kind)
            self._follow_cause(body, name, kind)
            if handler := getattr(self, f"_on_{name}", None):
                handler(body)
        except (LookupError, TypeError, ValueError, AttributeError):
            raise BrokenLog(seq, f"it lacks the fields of {name}") from None
        self._previous = body

    def check_end(self) -> None:
        """Raise if a whole log could not end after the last event."""
        if owed := self._owed():
            raise BrokenLog(self._seq, f"the log ends here, where {owed[0]} must follow")

    def _require(self, holds: object, problem: str) -> None:
        if not holds:
            raise BrokenLog(self._seq, problem)

    def _owed(self) -> tuple[str, tuple[str, ...]] | None:
        """Name what must come next, and its types, where the server has no choice."""
        previous = self._previous["type"]
        if previous in ("fight_created", "fight_forked"):
            return "an anchor", ("dice_anchored",)
        if previous == "draw_revealed":
            return "the dice of that link", ("dice_rolled",)
        if self.open:
            if self.open.degraded:
                return "the link", ("witness_left", "draw_revealed")
            return None if self.open.silent else ("the link", ("draw_revealed",))
        if self._call is None:
            return None
        if not self._call.get("entered"):
            return "a draw", ("witness_left", "draw_opened", "draw_revealed")
        whole = previous == "free_roll_called"
        return "the free roll", ("dice_rolled" if whole else "free_roll_called",)

    def _check_order(self, name: str, kind: Kind) -> None:
        if name == "fight_forked":
            return
        if self.open and (kind != "table" or name in _NEVER_IN_AN_OPEN_DRAW):
            raise BrokenLog(self._seq, f"it is {name}, inside the open draw {self.open.opened}")
        if (owed := self._owed()) and name not in owed[1]:
            raise BrokenLog(self._seq, f"it is {name}, where {owed[0]} must follow")

    def _follow_cause(self, body: Body, name: str, kind: Kind) -> None:
        answer = name == "option_chosen" and body.get("how") != "only_option"
        if answer or kind == "ruling" or name in _CALLS:
            self._expect_draw()
        elif name in _CLOSINGS:
            self._coming = self._dealing = None
        elif kind == "table":
            self._dealing = None
            if self._coming is None or self.open or name in _STEPS_OF_A_DRAW:
                return
            if name == "witness_left" and body["reason"] == "lost":
                self._coming.lost.append(body["seat"])
            else:
                self._interloper = self._interloper or (self._seq, name)

    def _expect_draw(self) -> None:
        self._coming, self._interloper, self._dealing = Drawn(self._seq), None, None

    def _begin_draw(self) -> Drawn:
        if self._coming is None:
            raise BrokenLog(self._seq, "it begins a draw that no answer or ruling called for")
        if self._interloper:
            seq, name = self._interloper
            raise BrokenLog(
                seq,
                f"it is {name}, after the choice {self._coming.cause} "
                f"and before that choice's draw {self._seq}",
            )
        self.draws.append(self._coming)
        return self._coming

    def _waiting(self) -> Drawn:
        if self.open is None:
            raise BrokenLog(self._seq, "no draw is waiting for witnesses")
        return self.open

    def _spend(self, link: bytes) -> None:
        self._require(link not in self._spent, "it reuses a link, whose dice were already known")
        self._spent.add(link)
        self._tip = link

    def _on_options_edited(self, body: Body) -> None:
        self._real_dice = body.get("options", {}).get("dice") == "table"

    _on_fight_created = _on_options_edited

    def _on_prompt_opened(self, _: Body) -> None:
        self._real_dice_at[self._seq] = self._real_dice

    def _on_rewound(self, body: Body) -> None:
        self._real_dice = self._real_dice_at.get(body["prompt"], self._real_dice)

    def _on_fight_forked(self, body: Body) -> None:
        self._on_rewound(body)
        self.witnesses.clear()
        self.open = self._coming = self._call = None

    def _on_dice_anchored(self, body: Body) -> None:
        first = {"fight_created": ["start"], "fight_forked": ["fork"]}.get(self._previous["type"])
        causes = first or ["restore", *([] if self._links_left else ["used_up"])]
        reason, anchor, length = body["reason"], body["anchor"], body["length"]
        self._require(reason in causes, f"it is an anchor without cause ({reason})")
        self._require(_is_digest(anchor) and length > 0, "it anchors no chain")
        self._spend(anchor)
        self._anchored, self._links_left = self._seq, length

    def _on_witness_enlisted(self, body: Body) -> None:
        self._require(_is_digest(body["commitment"]), "its commitment is no hash")
        self.witnesses[self._seq] = CommittedWitness(self._seq, body["seat"], body["commitment"])

    def _on_witness_left(self, body: Body) -> None:
        self.witnesses.pop(body["witness"], None)

    def _on_draw_opened(self, body: Body) -> None:
        drawn, enlisted = self._begin_draw(), tuple(self.witnesses.values())
        listed = [(each["id"], each["commitment"]) for each in body["witnesses"]]
        self._require(
            listed and listed == [(each.id, each.commitment) for each in enlisted],
            "it does not list just the enlisted witnesses, each with their own commitment",
        )
        self.open, drawn.opened, drawn.witnesses = drawn, self._seq, enlisted

    def _on_secret_revealed(self, body: Body) -> None:
        drawn, witness, answer = (
            self._waiting(),
            body["witness"],
            Answer(body["secret"], body["next"]),
        )
        pledged = next((each for each in drawn.silent if each.id == witness), None)
        if pledged is None:
            raise BrokenLog(self._seq, f"the draw is not waiting for witness {witness}")
        kept = _is_digest(answer.secret) and commitment(answer.secret) == pledged.commitment
        self._require(kept, "its secret does not match the witness's commitment")
        fresh = _is_digest(answer.next) and answer.next != pledged.commitment
        self._require(fresh, "it does not commit to a new secret")
        drawn.answers[witness] = answer
        if witness in self.witnesses:
            self.witnesses[witness] = pledged._replace(commitment=answer.next)

    def _on_draw_degraded(self, body: Body) -> None:
        drawn = self._waiting()
        named = list(body["silent"]) == [each.id for each in drawn.silent]
        self._require(named, "it does not name just the witnesses who were silent")
        drawn.degraded = True

    def _on_draw_revealed(self, body: Body) -> None:
        link, secrets = body["link"], tuple(body["secrets"])
        drawn = self.open or self._begin_draw()
        self._require(self.open or not self.witnesses, "it passes over the enlisted witnesses")
        if drawn.degraded:
            self._require(not secrets, "a degraded draw must leave out every secret")
            stayed = any(each.id in self.witnesses for each in drawn.silent)
            self._require(not stayed, "a witness who was silent has not been dropped")
        else:
            problem = "it skips a witness, and the draw is not marked degraded"
            self._require(not drawn.silent, problem)
            given = tuple([drawn.answers[each.id].secret for each in drawn.witnesses])
            self._require(secrets == given, "its secrets are not all of the witnesses' own")
        self._require(self._links_left, "the anchored chain is used up")
        self._require(
            _is_digest(link) and commitment(link) == self._tip,
            "its link does not hash to the one before: it is skipped or made up",
        )
        drawn.revealed, drawn.anchored, drawn.previous = self._seq, self._anchored, self._tip
        drawn.link, drawn.secrets = link, secrets
        self._spend(link)
        self._links_left -= 1
        self.open, self._coming, self._dealing = None, None, (drawn, Draw(link, secrets))

    def _on_free_roll_called(self, body: Body) -> None:
        count, sides = body["roll"]["count"], body["roll"]["sides"]
        possible = 1 <= count <= MOST_DICE and 2 <= sides <= MOST_SIDES
        self._require(possible, "it calls for dice that a free roll cannot have")
        self._call = body

    def _on_expression_called(self, body: Body) -> None:
        self._call = body

    def _on_dice_rolled(self, body: Body) -> None:
        sides, faces = body["sides"], tuple(body["faces"])
        possible = 1 <= sides <= MOST_SIDES and faces and all(1 <= f <= sides for f in faces)
        self._require(possible, f"its faces cannot come from a d{sides}")
        source = self._entered(faces) if body.get("entered") else self._dealt(sides, faces)
        call, self._call = self._call, None
        if call is not None and call["type"] == "free_roll_called":
            roll = call["roll"]
            called = (roll["count"], roll["sides"], FREE_PART if roll.get("part") else FREE_ROLL)
            same = (len(faces), sides, body["purpose"]) == called
            self._require(
                same and bool(call.get("entered")) == (source.draw is None),
                "it is not the free roll that was called for",
            )
            self._coming = self._dealing = None
        else:
            self._require(body["purpose"] != FREE_ROLL, "it is a free roll that nobody called for")
        self.sources[self._seq] = source

    def _entered(self, faces: tuple[int, ...]) -> Source:
        self._require(self._real_dice, "it is marked entered, but the fight does not use real dice")
        previous = self._previous
        typed = previous["type"] == "option_chosen" and tuple(previous.get("faces") or ()) == faces
        called = previous["type"] == "free_roll_called"
        self._require(typed or called, "its faces are not those that were entered")
        return Source(None)

    def _dealt(self, sides: int, faces: tuple[int, ...]) -> Source:
        if self._dealing is None:
            raise BrokenLog(self._seq, "its dice have no draw: none was made since the last input")
        drawn, draw = self._dealing
        first = draw.words_read
        due = draw.faces(sides, len(faces))
        if due != faces:
            shown, given = list(faces[:20]), list(due[:20])
            raise BrokenLog(self._seq, f"it shows {shown}, but draw {drawn.revealed} gives {given}")
        return Source(drawn, first, draw.words_read - first)


def _is_digest(value: object) -> bool:
    return isinstance(value, bytes) and len(value) == SECRET_BYTES
