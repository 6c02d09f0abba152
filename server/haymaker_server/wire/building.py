"""Makes frames out of fights, for one viewer at a time."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from haymaker.kernel import views
from haymaker.kernel.codec import Logged
from haymaker.kernel.fight import Fight
from haymaker.kernel.parsing import nearest
from haymaker.kernel.refusals import invalid
from haymaker.kernel.views import EVERYTHING, Viewer
from haymaker_server.wire.encodings import Dialect
from haymaker_server.wire.frames import LONGEST_COMMAND_ID, Backlog, Moment, Update

# Godot's socket buffer is 64 KiB unless it is told otherwise.
BACKLOG_FRAME_BYTES = 60 * 1024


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


def backlog(
    logged: Sequence[Logged], viewer: Viewer, dialect: Dialect, fight: Fight
) -> Iterator[bytes | str]:
    events, lines = dialect.events(logged, viewer, fight)
    start, length = 0, 256
    while start < len(events):
        end = min(start + length, len(events))
        narration = lines[start:end] if isinstance(lines, list) else lines
        data = dialect.encode(
            Backlog(True, events[start:end], logged[end - 1].record.seq, narration)
        )
        size = len(data.encode() if isinstance(data, str) else data)
        if size >= BACKLOG_FRAME_BYTES and end - start > 1:
            length = (end - start) // 2
        else:
            yield data
            start = end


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
