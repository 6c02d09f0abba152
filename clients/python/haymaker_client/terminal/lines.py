"""Builds and wraps styled lines. Styles are kept apart from text, so a user cannot write one."""

import re
import shutil
import sys
from collections.abc import Iterable, Iterator

from rich.cells import cell_len, chop_cells

from haymaker.kernel.plaintext import printable

Piece = tuple[str, str]
"""A style, as prompt_toolkit names them, and some text."""
Line = list[Piece]

BOLD, DIM = "bold", "ansibrightblack"
GOOD, WARNING, BAD, TALK = "ansigreen", "ansiyellow", "ansired", "ansicyan"

_WORD = re.compile(r" *[^ ]+| +")
_MARGIN = re.compile(r" *(#?\d+ +)?")
_NARROWEST = 40


def said(text: str, style: str = "") -> Line:
    return [(style, text)]


def safe(line: Line) -> Line:
    return [(style, printable(text)) for style, text in line]


def wrapped(line: Line, width: int) -> Iterator[Line]:
    """Wrap a line between words, with a hanging indent so that chat cannot pose as a roll."""
    line = safe(line)
    text = "".join(text for _, text in line)
    if cell_len(text.rstrip()) <= width or width < _NARROWEST:
        yield line
        return
    indent = min(_MARGIN.match(text).end(), width // 4)  # type: ignore[union-attr]
    indent += 2 if indent else 0
    row: Line = []
    used = 0
    for style, word in ((style, word) for style, text in line for word in _WORD.findall(text)):
        if used + cell_len(word) <= width:
            row.append((style, word))
            used += cell_len(word)
        elif word := word.lstrip(" "):
            # A link or a path has no margin, and stays whole so that it can be copied.
            for part in chop_cells(word, width - indent) if indent else [word]:
                if row:
                    yield row
                row, used = [("", " " * indent), (style, part)], indent + cell_len(part)
    yield row


def fitted(lines: Iterable[Line]) -> list[Line]:
    """Wrap lines to the terminal. A pipe or a file gets each line whole."""
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    return [row for line in lines for row in wrapped(line, width)]


def plain(lines: Iterable[Line]) -> str:
    return "".join("".join(text for _, text in safe(line)).rstrip() + "\n" for line in lines)
