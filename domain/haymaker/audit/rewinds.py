"""Follows which rolls are in force, to say what each rewind voids and what it puts back."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, eq=False)
class _Roll:
    seq: int
    depth: int
    """How many of the rules' rolls are in force, this one included. Free rolls do not count."""
    previous: "_Roll | None"


class RollsInForce:
    """The rolls form a tree, which branches at each rewind. One path from its root is in force."""

    def __init__(self) -> None:
        self._latest = _Roll(0, 0, None)
        self._at_prompt: dict[int, _Roll] = {}

    @property
    def depth(self) -> int:
        return self._latest.depth

    def add_roll(self, seq: int, free: bool) -> None:
        self._latest = _Roll(seq, self.depth + (not free), self._latest)

    def add_prompt(self, seq: int) -> None:
        self._at_prompt[seq] = self._latest

    def rewind(self, prompt: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """Go back to a prompt, and return the rolls that this voids and those that it restores."""
        old, new = self._latest, self._at_prompt[prompt]
        self._latest = new
        voided, restored = [], []
        while old is not new:
            if old.seq > new.seq:
                voided.append(old.seq)
                old = old.previous or old
            else:
                restored.append(new.seq)
                new = new.previous or new
        return tuple(reversed(voided)), tuple(reversed(restored))
