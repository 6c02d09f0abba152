"""Holds what a file says before it is converted: text, lists and maps, each with its place.

Every scalar stays text until a schema says what it should be. So `no` can be a name, `010` is
ten, and `1:30` is never ninety.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from haymaker.kernel.events.wording import listed
from haymaker.kernel.refusals import Code, Refusal, Wording, label_for


@dataclass(frozen=True, slots=True)
class Node:
    where: str
    """Such as "line 4" or "row 4"."""

    def refusal(self, path: str, problem: str) -> Refusal:
        wording = Wording(problem, label_for(path), place=self.where)
        return Refusal(Code.INVALID, wording, path or None)


@dataclass(frozen=True, slots=True)
class Text(Node):
    text: str


@dataclass(frozen=True, slots=True)
class Null(Node):
    pass


@dataclass(frozen=True, slots=True)
class List(Node):
    items: tuple[Node, ...]


Entry = tuple[Text, Node]


@dataclass(frozen=True, slots=True)
class Map(Node):
    entries: tuple[Entry, ...]
    inherited: tuple[Entry, ...] = ()
    """From YAML's `<<`. They give way to the map's own entries, and to earlier ones."""


def quoted(text: str) -> str:
    return repr(text if len(text) <= 60 else f"{text[:60]}...")


def listing(texts: Sequence[str]) -> str:
    """Quote the first several texts, as in: 'a', 'b' and 'c'."""
    shown = [*map(quoted, texts[:12]), *([f"{len(texts) - 12} more"] if len(texts) > 12 else [])]
    return listed(shown)
