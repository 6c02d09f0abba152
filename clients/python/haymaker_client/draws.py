"""Follows the dice: each link against its anchor, each draw against its cause, each face.

`haymaker.audit` checks the same of a finished file, on the fold of rules that it knows. This
needs only the fields of the Dice contract, so it can witness for a newer server.
"""

from dataclasses import dataclass, field

from haymaker.kernel import events as known
from haymaker.kernel.dice import SECRET_BYTES, Draw, commitment
from haymaker.kernel.records import Head
from haymaker_client.errors import Tampered
from haymaker_client.events import Event, Level

_RULINGS = {kind.wire_name() for kind in known.KERNEL_EVENTS if issubclass(kind, known.Ruling)}
_PLAY = {kind.wire_name() for kind in known.KERNEL_EVENTS if issubclass(kind, known.PlayEvent)}
_CALLS = {"free_roll_called", "expression_called"}
_NEVER_INSIDE_A_DRAW = _PLAY | _CALLS | {"rewound", "dice_anchored", "draw_opened"}
_KEEPING = {kind.wire_name() for kind in known.KERNEL_EVENTS} - _PLAY
_MOST_SIDES = 2**32


@dataclass
class OpenDraw:
    head: Head
    """Of its `draw_opened`."""
    pledges: dict[int, bytes]
    secrets: dict[int, bytes] = field(default_factory=dict)
    degraded: bool = False

    def awaits(self, witness: int) -> bool:
        return witness in self.pledges and witness not in self.secrets and not self.degraded


class Draws:
    def __init__(self) -> None:
        self.witnesses: dict[int, bytes] = {}
        """The commitment in force for each."""
        self.open: OpenDraw | None = None
        self._tip: bytes | None = None
        self._spent: set[bytes] = set()
        self._called = False
        """An input has come, and nothing since by which the host could steer its draw."""
        self._dealing: tuple[Draw, Level] | None = None
        self._unrolled = False
        self._previous: Event | None = None

    def see(self, event: Event) -> None:
        kind = event.type
        if self.open and kind in _NEVER_INSIDE_A_DRAW:
            raise Tampered(event.seq, f"it is {kind}, inside the open draw {self.open.head.seq}")
        if self._unrolled and kind != "dice_rolled" and kind in _PLAY | _KEEPING:
            raise Tampered(event.seq, "the link before it was thrown away unrolled")
        match kind:
            case "dice_anchored":
                self._spend(event, event["anchor"])
            case "witness_enlisted":
                self.witnesses[event.seq] = event["commitment"]
            case "witness_left":
                self.witnesses.pop(event["witness"], None)
            case "fight_forked":
                self.witnesses, self.open, self._tip = {}, None, None
            case "draw_opened":
                self._open(event)
            case "secret_revealed":
                self._answer(event)
            case "draw_degraded":
                self._waiting(event).degraded = True
            case "draw_revealed":
                self._reveal(event)
            case "dice_rolled":
                self._roll(event)
        self._follow_cause(event)
        self._previous = event

    def _follow_cause(self, event: Event) -> None:
        kind = event.type
        if _is_input(event):
            self._called, self._dealing = True, None
        elif kind in ("prompt_opened", "fight_ended", "expression_rolled"):
            self._called, self._dealing = False, None
        elif kind in _KEEPING and kind != "draw_revealed":
            self._dealing = None
            self._called &= kind == "witness_left" and event.get("reason") == "lost"

    def _spend(self, event: Event, link: bytes) -> None:
        _require(event, link not in self._spent, "it reuses a link, whose dice were already known")
        self._spent.add(link)
        self._tip = link

    def _begin(self, event: Event) -> None:
        _require(event, self._called, "this draw does not directly follow a choice or a ruling")
        _require(event, self._tip, "this draw has no anchor")
        self._called = False

    def _waiting(self, event: Event) -> OpenDraw:
        if self.open is None:
            raise Tampered(event.seq, f"it is {event.type}, and no draw is open")
        return self.open

    def _open(self, event: Event) -> None:
        self._begin(event)
        listed = [(each["id"], each["commitment"]) for each in event["witnesses"]]
        problem = "this draw skips a witness, or changes a commitment"
        _require(event, listed and listed == list(self.witnesses.items()), problem)
        self.open = OpenDraw(Head(event.seq, event.record.hash), dict(listed))

    def _answer(self, event: Event) -> None:
        draw, witness, secret = self._waiting(event), event["witness"], event["secret"]
        kept = draw.awaits(witness) and commitment(secret) == draw.pledges[witness]
        _require(event, kept and len(secret) == SECRET_BYTES, "that is not the committed secret")
        draw.secrets[witness] = secret
        if witness in self.witnesses:
            self.witnesses[witness] = event["next"]

    def _reveal(self, event: Event) -> None:
        draw, link, secrets = self.open, event["link"], list(event["secrets"])
        level: Level = (
            "degraded" if draw and draw.degraded else "witnessed" if draw else "committed"
        )
        if draw is None:
            self._begin(event)
            _require(event, not self.witnesses, "this draw skips its witnesses")
        due = [draw.secrets.get(each) for each in draw.pledges] if draw else []
        problem = "its secrets are not those of all its witnesses, or of none if it is degraded"
        _require(event, secrets == ([] if level == "degraded" else due), problem)
        _require(event, None not in secrets, problem)
        follows = len(link) == SECRET_BYTES and commitment(link) == self._tip
        _require(event, follows, "its link does not follow from the anchor: skipped or made up")
        self._spend(event, link)
        self.open, self._dealing, self._unrolled = None, (Draw(link, secrets), level), True

    def _roll(self, event: Event) -> None:
        sides, faces = event["sides"], list(event["faces"])
        possible = faces and sides <= _MOST_SIDES and all(1 <= face <= sides for face in faces)
        _require(event, possible, f"its faces cannot come from a d{sides}")
        if event.get("entered"):
            cause = self._previous if self._called else None
            typed = cause and (cause.get("faces") == faces or cause.get("entered"))
            _require(event, typed, "it is marked as real dice, but nobody entered those")
            event.level = "entered"
            return
        if self._dealing is None:
            raise Tampered(event.seq, "its dice come from no draw")
        draw, event.level = self._dealing
        due = list(draw.faces(sides, len(faces)))
        _require(event, faces == due, f"it shows {faces[:20]}, but its draw gives {due[:20]}")
        self._unrolled = False


def _is_input(event: Event) -> bool:
    if event.type == "option_chosen":
        return bool(event.get("how") != "only_option")
    if event.type in _RULINGS or event.type in _CALLS:
        return True
    # A newer server's kind of ruling would begin a command, as every input does.
    return "command" in event.fields and event.type not in _PLAY and event.type not in _KEEPING


def _require(event: Event, holds: object, problem: str) -> None:
    if not holds:
        raise Tampered(event.seq, problem)
