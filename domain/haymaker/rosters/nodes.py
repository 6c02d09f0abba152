"""What a file says before anything is made of it: text, lists and maps, each with its place.

Every scalar stays text until a schema says what it should be. So `no` can be a name, `010` is
ten, and `1:30` is never ninety.
"""

from dataclasses import dataclass

from haymaker.kernel.refusals import Code, Refusal


@dataclass(frozen=True, slots=True)
class Node:
    where: str
    """Such as "line 4" or "row 4"."""

    def refusal(self, path: str, problem: str) -> Refusal:
        about = f"{self.where}, {short(path)}" if path else self.where
        return Refusal(Code.INVALID, f"{about}: {problem}", path or None)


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


def short(path: str) -> str:
    """A line or row already says which fighter is meant."""
    if path.startswith("fighters[") and "]." in path:
        return path.partition("].")[2].removeprefix("sheet.")
    return path


def quoted(text: str) -> str:
    return repr(text if len(text) <= 60 else f"{text[:60]}...")
