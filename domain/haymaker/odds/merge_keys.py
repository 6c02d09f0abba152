"""Numbers states so that equal ones get the same number, and branches that reach them can merge."""

from collections.abc import Hashable

from msgspec.structs import replace

from haymaker.kernel.codec import encode
from haymaker.kernel.state import State


class MergeKeys:
    def __init__(self) -> None:
        self.states: list[State] = []
        """By number."""
        self._numbers: dict[Hashable, int] = {}
        self._encoded: dict[int, bytes] = {}
        """The fighters and options of those states, by identity. Most are shared between them."""

    def of(self, state: State) -> int:
        parts = (state.options, *state.fighters.values())
        encoded = [self._encoded.get(id(part)) or encode(part) for part in parts]
        contents = (encode(replace(state, options=None, fighters=None)), *encoded)
        number = self._numbers.setdefault(contents, len(self.states))
        if number == len(self.states):
            self.states.append(state)
            self._encoded.update(zip(map(id, parts), encoded, strict=True))
        return number
