"""Finds the hex of each character in a drawing, with or without spaces and indents."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from haymaker.kernel.ground.hexes import Hex
from haymaker.kernel.refusals import Refusal, invalid

FLOOR = "."
LARGEST_RADIUS = 30

_MOST_ROWS = 2 * LARGEST_RADIUS + 1
_LONGEST_ROW = 400
_TOO_LARGE = f"is too large; it must fit in a hexagon {_MOST_ROWS} hexes across"


class Mark(NamedTuple):
    """One character. Rows and columns count from 1, and a column counts spaces too."""

    sign: str
    row: int
    column: int

    def refusal(self, problem: str) -> Refusal:
        return invalid("map", f"row {self.row}, column {self.column}: {problem}")


def read_grid(rows: Sequence[str]) -> tuple[dict[Hex, Mark], int]:
    """Return the marks by hex, in reading order, and the radius of the least board for them."""
    marks = _marks(rows)
    pitch = _pitch(marks)
    starts = _starts(marks, pitch)
    grid: dict[Hex, Mark] = {}
    for r, (row, start) in enumerate(zip(marks, starts, strict=True)):
        # A start counts half hexes, and each row lies half a hex along from the one above.
        q, by_column = (start - starts[0] - r) // 2, {mark.column: mark for mark in row}
        for step, column in enumerate(range(row[0].column, row[-1].column + 1, pitch)):
            grid[q + step, r] = by_column.get(column) or Mark(FLOOR, r + 1, column)
    (q0, r0), radius = _centre(list(grid))
    if radius > LARGEST_RADIUS:
        raise invalid("map", _TOO_LARGE)
    return {(q - q0, r - r0): mark for (q, r), mark in grid.items()}, max(radius, 1)


def _marks(rows: Sequence[str]) -> list[list[Mark]]:
    filled = [number for number, row in enumerate(rows) if row.strip()]
    if len(filled) < 2:
        raise invalid("map", "should have two rows or more, each on a line of its own")
    # An emoji's variation selector takes no column of its own.
    drawn = [row.replace("\ufe0f", "").rstrip() for row in rows[filled[0] : filled[-1] + 1]]
    if len(drawn) > _MOST_ROWS or max(map(len, drawn)) > _LONGEST_ROW:
        raise invalid("map", _TOO_LARGE)
    if "" in drawn:
        blank = Mark("", drawn.index("") + 1, 1)
        raise blank.refusal(f"the row is blank; remove it, or draw its floor as {FLOOR}")
    margin = min(len(row) - len(row.lstrip()) for row in drawn)
    drawn = [row[margin:].expandtabs(2) for row in drawn]
    return [
        [Mark(found[0], number, found.start() + 1) for found in re.finditer(r"\S", row)]
        for number, row in enumerate(drawn, start=1)
    ]


def _pitch(marks: list[list[Mark]]) -> int:
    """Return the columns from one hex to the next: the least gap that is not a rare slip."""
    gaps = Counter(b.column - a.column for row in marks for a, b in pairwise(row))
    pitch = min((gap for gap, seen in gaps.items() if 5 * seen >= max(gaps.values())), default=1)
    for row in marks:
        for mark in row:
            if (mark.column - row[0].column) % pitch:
                raise mark.refusal(f"{mark.sign!r} is out of step; space every hex alike")
    return pitch


def _starts(marks: list[list[Mark]], pitch: int) -> list[int]:
    """Return where each row begins, in half hexes."""
    indents = [row[0].column - 1 for row in marks]
    if pitch == 1 and _is_staggered(marks):
        return indents
    offsets = [indent % pitch for indent in indents]
    if len(set(offsets)) == 1:
        # Drawn as squares: every second row is taken to lie half a hex to the right.
        return [2 * (indent // pitch) + r % 2 for r, indent in enumerate(indents)]
    for row in _out_of_step(offsets):
        problem = "the row is out of step; indent every second row by half a hex, or none of them"
        raise marks[row][0].refusal(problem)
    return [2 * (indent // pitch) + (indent % pitch > min(offsets)) for indent in indents]


def _out_of_step(offsets: list[int]) -> Iterator[int]:
    """Yield the rows that differ from most of the rows in their own half, odd or even."""
    usual = [Counter(offsets[half::2]).most_common(1)[0][0] for half in (0, 1)]
    return (row for row, offset in enumerate(offsets) if offset != usual[row % 2])


def _is_staggered(marks: list[list[Mark]]) -> bool:
    """Say whether, in a drawing with no spaces between hexes, an indent means half a hex."""
    spans = [(row[0].column, row[-1].column - row[0].column) for row in marks]
    return all(abs(a[0] - b[0]) == 1 and abs(a[1] - b[1]) <= 1 for a, b in pairwise(spans))


def _centre(hexes: list[Hex]) -> tuple[Hex, int]:
    qs, rs, sums = zip(*[(q, r, q + r) for q, r in hexes], strict=True)
    bounds = [(min(axis), max(axis)) for axis in (qs, rs, sums)]

    def reaches(centre: Hex) -> list[int]:
        axes = zip((*centre, sum(centre)), bounds, strict=True)
        return sorted((max(at - low, high - at) for at, (low, high) in axes), reverse=True)

    centre = min(product(range(min(qs), max(qs) + 1), range(max(rs) + 1)), key=reaches)
    return centre, reaches(centre)[0]
