"""Numbers states so that equal ones get the same number, and branches that reach them can merge."""

from collections.abc import Hashable

from msgspec.structs import replace

from haymaker.kernel.codec import encode
from haymaker.kernel.state import Fighter, State


class MergeKeys:
    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}
        self._seen: dict[int, tuple[int, State | Fighter]] = {}
        """By identity. Each value is kept alive, so that its id is never another's."""

    def of(self, value: State | Fighter) -> int:
        if seen := self._seen.get(id(value)):
            return seen[0]
        contents: Hashable
        if isinstance(value, State):
            # Most fighters are the very objects that the last state held.
            fighters = tuple(map(self.of, value.fighters.values()))
            contents = (encode(replace(value, fighters={})), fighters)
        else:
            contents = encode(value)
        number = self._numbers.setdefault(contents, len(self._numbers))
        self._seen[id(value)] = (number, value)
        return number
