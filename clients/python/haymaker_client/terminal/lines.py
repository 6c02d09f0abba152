"""Lines of styled text. A style is never read out of the text, so a user cannot write one."""

from collections.abc import Iterable

from haymaker.plaintext import printable

Piece = tuple[str, str]
"""A style, as prompt_toolkit names them, and some text."""
Line = list[Piece]

BOLD, DIM = "bold", "ansibrightblack"
GOOD, WARNING, BAD, TALK = "ansigreen", "ansiyellow", "ansired", "ansicyan"


def said(text: str, style: str = "") -> Line:
    return [(style, text)]


def safe(line: Line) -> Line:
    return [(style, printable(text)) for style, text in line]


def plain(lines: Iterable[Line]) -> str:
    return "".join("".join(text for _, text in safe(line)).rstrip() + "\n" for line in lines)
