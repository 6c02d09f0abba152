"""Makes frames out of fights, for one viewer at a time."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import UNSET, Struct

from haymaker.kernel import views
from haymaker.kernel.codec import Logged
from haymaker.kernel.fight import Fight
from haymaker.kernel.parsing import nearest
from haymaker.kernel.records import Record
from haymaker.kernel.refusals import invalid
from haymaker.kernel.views import EVERYTHING, Viewer
from haymaker_server.wire.encodings import Dialect
from haymaker_server.wire.frames import LONGEST_COMMAND_ID, Backlog, Moment, Update

# Godot's socket buffer is 64 KiB unless it is told otherwise.
BACKLOG_FRAME_BYTES = 60 * 1024
_BACKLOG_FRAME_EVENTS = 256
# JSON and narration make the frame up to three times the size of its records.
_BACKLOG_RECORD_BYTES = BACKLOG_FRAME_BYTES // 3


class Change(Struct, frozen=True):
    """What one stored command did."""

    before: Fight
    logged: Sequence[Logged]
    after: Fight

    @property
    def has_secrets(self) -> bool:
        table = self.after.table
        if self.before.table.hidden or table.hidden or table.reserves is not None:
            return True
        if self.before.table.plans or table.plans:
            return True
        return any(each.record.sealed is not None for each in self.logged)

    def viewers(self, seat: str) -> tuple[Viewer, Viewer]:
        """Return the seat's viewer before and after, since a hidden fighter may change hands."""
        if not self.has_secrets:
            return EVERYTHING, EVERYTHING
        return Viewer.in_seat(seat, self.before.table), Viewer.in_seat(seat, self.after.table)

    def update(self, was: Viewer, now: Viewer, dialect: Dialect) -> Update:
        after, first = self.after, self.logged[0].public
        events, narration = dialect.events(self.logged, now, after)
        changes = views.changes(was, self.before, now, after)
        return Update(
            first.command, first.by, events, after.seq, changes, now.prompt(after),
            views.draw(after), after.finished, narration,
        )  # fmt: skip


def moment(fight: Fight, viewer: Viewer) -> Moment:
    state, prompt = viewer.state(fight), viewer.prompt(fight)
    return Moment(fight.seq, fight.hash, state, prompt, views.draw(fight), fight.finished)


class BacklogFrames:
    """Gathers a backlog's records, a few at a time, into frames that any client can take."""

    def __init__(self, viewer: Viewer, dialect: Dialect, fight: Fight) -> None:
        self._viewer, self._dialect, self._fight = viewer, dialect, fight
        self._events: list[Any] = []
        self._lines: list[str] = []
        self._head = self._size = 0

    def add(self, records: Sequence[Record]) -> list[bytes | str]:
        """Take the next records, and return any frames that are full or end the backlog."""
        fight = self._fight
        logged = [fight.rules.codec.read(record) for record in records]
        events, lines = self._dialect.events(logged, self._viewer, fight)
        self._events += events
        self._lines += lines or ()
        self._head = records[-1].seq
        self._size += sum([len(record.body) for record in records])
        full = len(self._events) >= _BACKLOG_FRAME_EVENTS or self._size >= _BACKLOG_RECORD_BYTES
        if not full and self._head < fight.seq:
            return []
        frames = list(self._frames(0, len(self._events)))
        self._events, self._lines, self._size = [], [], 0
        return frames

    def _frames(self, start: int, end: int) -> Iterator[bytes | str]:
        head, lines = self._head - len(self._events) + end, self._lines[start:end] or UNSET
        data = self._dialect.encode(Backlog(True, self._events[start:end], head, lines))
        size = len(data.encode() if isinstance(data, str) else data)
        if size < BACKLOG_FRAME_BYTES or end - start == 1:
            yield data
        else:
            yield from self._frames(start, (start + end) // 2)
            yield from self._frames((start + end) // 2, end)


def command_id(frame: object) -> str:
    """Read a command's id first, so that a refusal of the rest can name the command."""
    if not isinstance(frame, dict):
        raise invalid("frame", "should be a map with a type")
    kind = frame.get("type", "command")
    if kind != "command":
        hint = nearest(kind, ["command"]) if isinstance(kind, str) else ""
        raise invalid("type", f"after hello, every frame is a command{hint}")
    given = frame.get("id")
    if not isinstance(given, str) or not 0 < len(given) <= LONGEST_COMMAND_ID:
        raise invalid("id", f"should be random text of 1 to {LONGEST_COMMAND_ID} characters")
    return given
