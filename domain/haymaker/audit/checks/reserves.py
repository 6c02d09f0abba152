"""Checks that each reserve who is sent in is just as they were sealed."""

from hashlib import sha256

import msgspec

from haymaker.audit.context import EventContext
from haymaker.kernel import events
from haymaker.kernel.board import show
from haymaker.kernel.records import BrokenLog
from haymaker.kernel.reserves import DEPTH, Leaf, Numbers, ReserveTree, root_of
from haymaker.referee.namesakes import numbered


class ReserveChecker:
    def __init__(self) -> None:
        self._roots: dict[int, bytes] = {}
        self._joined_as: dict[tuple[int, str], str] = {}
        self._arriving: tuple[events.ReserveRevealed, Leaf] | None = None

    def see(self, now: EventContext) -> None:
        arriving, self._arriving = self._arriving, None
        if arriving is not None:
            _check_arrival(now, *arriving)
        match event := now.event:
            case events.SecretKept():
                self._roots[now.seq] = event.root
                if not now.withheld:
                    tree = ReserveTree(event.reserves or (), event.seed or b"")
                    now.require(tree.root == event.root, "its root is not that of its reserves")
            case events.ReserveRevealed():
                self._reveal(now, event)

    def conclude(self, last: EventContext, whole: bool) -> None:
        last.require(not (whole and self._arriving), "the log ends before that reserve joins")

    def _reveal(self, now: EventContext, event: events.ReserveRevealed) -> None:
        root = self._roots.get(event.laid)
        sealed = len(event.path) == DEPTH and root_of(event.leaf, event.path) == root
        now.require(sealed, f"that reserve was not sealed in event {event.laid}")
        try:
            leaf = msgspec.msgpack.decode(event.leaf, type=Leaf)
        except msgspec.MsgspecError as error:
            raise BrokenLog(now.seq, f"what was sealed is not a reserve: {error}") from None
        now.require(leaf.id == event.reserve, f"the reserve that was sealed is {leaf.id}")
        first = self._joined_as.setdefault((event.laid, leaf.id), event.fighter)
        now.require(first == event.fighter, f"that reserve has already come in as {first}")
        if not now.withheld:
            kept = sha256(event.numbers or b"").digest() == leaf.numbers
            now.require(kept, "its sheet is not the one that was sealed")
        self._arriving = event, leaf


def _check_arrival(now: EventContext, revealed: events.ReserveRevealed, leaf: Leaf) -> None:
    joined = now.event
    if not isinstance(joined, events.FighterJoined) or joined.fighter != revealed.fighter:
        raise BrokenLog(now.seq, f"the reserve {revealed.fighter} was due to join here")
    # Someone who finds their name taken is given a number.
    names = [each.name for each in now.state.fighters.values()]
    taken = next(numbered([leaf.name], names, len(leaf.name) + 8)) != leaf.name
    same = {
        "name": joined.name == leaf.name or taken,
        "side": joined.side.casefold() == leaf.side.casefold(),
        "facing": leaf.facing in (None, joined.facing),
        "conditions": joined.conditions == leaf.conditions,
    }
    if revealed.numbers is not None and not now.withheld:
        numbers = msgspec.msgpack.decode(revealed.numbers, type=Numbers)
        read = now.state.sheet_type.read
        same["wounds"] = joined.wounds == numbers.wounds
        same["sheet"] = joined.sheet == numbers.sheet or (
            read(joined.sheet, "sheet") == read(numbers.sheet, "sheet")
        )
    for field, kept in same.items():
        now.require(kept, f"it changes the {field} that event {revealed.laid} sealed")
    placed = joined.hex in (leaf.hex, now.state.ground().nearest_free(leaf.hex))
    now.require(placed, f"this reserve lay in wait at {show(leaf.hex)}")
