"""Tells fighters from a table's other rows: totals, notes and section headings."""

import re
from collections import Counter
from collections.abc import Sequence

from haymaker.rosters import scalars
from haymaker.rosters.nodes import quoted
from haymaker.rosters.spreadsheets.columns import is_key
from haymaker.rosters.spreadsheets.grids import Row
from haymaker.rosters.vocabulary import Vocabulary, fold

_RULED_LINE = re.compile(r":?[-=]{3,}:?")
_TOTAL = r"(?:grand |sub[- ]?)?(?:totals?|totale|totaal|gesamt|summe|sum|averages?|avg)"
_ENDS_IN_TOTAL = re.compile(rf"{_TOTAL}|.+ (?:sub-? ?)?(?:totals?|gesamt|average)")
_BEGINS_WITH_TOTAL = re.compile(rf"{_TOTAL} (for |of )?(.+)")
_NOTE = re.compile(r"(?:gm )?(?:notes?|nb|n\.b\.|todo|source|reminder) ?(?::.*)?", re.DOTALL)
_HEADING = re.compile(r".*:|[-=*_\[(/\u2013\u2014].*|(?:\S+\s+){5}.*", re.DOTALL)
_KEYS = Vocabulary(("name", "id", "side"))


def is_layout(row: Row, header: Row) -> bool:
    """Say whether a row is blank, a ruled line, a comment, or the header again."""
    if all(_RULED_LINE.fullmatch(cell) for cell in row.filled):
        return True
    return row.cells[0].startswith("# ") or row.cells == header.cells


def name_column(header: Row) -> int | None:
    keys = [_KEYS.find(heading) for heading in header.cells]
    return next((keys.index(key) for key in ("name", "id") if key in keys), None)


class RowSorter:
    """Picks out the fighters, with a warning for each row that it skips or doubts."""

    def __init__(self, header: Row, rows: Sequence[Row], warnings: list[str]) -> None:
        self._rows, self._warnings = rows, warnings
        self._totals = Counter[int]()
        self._read = [column for column, heading in enumerate(header.cells) if is_key(heading)]
        keys = {column: _KEYS.find(header.cells[column]) for column in self._read}
        self._naming = [column for column, key in keys.items() if key in ("name", "id")]
        sides = [column for column, key in keys.items() if key == "side"]
        self._sides = {fold(row.cell(column)) for row in rows for column in sides} - {""}
        lone = sum(len(row.filled) == 1 for row in rows)
        self._lone_rows_stand_out = lone < len(rows)
        self._only_lone_row = lone == 1

    def fighters(self) -> list[Row]:
        fighters: list[Row] = []
        for row in self._rows:
            said = f"{row.where} ({quoted(self._name_of(row) or row.filled[0])})"
            if self._is_total(row, fighters):
                self._warnings.append(f"Skipped {said}, which looks like totals.")
            elif self._is_note(row):
                self._warnings.append(f"Skipped {said}, which looks like a note or a heading.")
            else:
                if len(row.filled) == 1 and self._lone_rows_stand_out:
                    self._warnings.append(f"Read {said} as a fighter, though it has only a name.")
                elif self._sums(row, fighters) > 1:
                    self._warnings.append(f"Read {said} as a fighter, though it sums the others.")
                fighters.append(row)
                self._totals.update(self._numbers(row))
        return fighters

    def _name_of(self, row: Row) -> str:
        return next(filter(None, map(row.cell, self._naming)), "")

    def _is_total(self, row: Row, above: list[Row]) -> bool:
        if not above:
            return False
        name = self._name_of(row)
        for label in [name] if name else row.filled:
            words = " ".join(re.findall(r"[\w-]+", label[:200].lower()))
            if _ENDS_IN_TOTAL.fullmatch(words):
                return True
            # "Total Recall" may be a fighter, but "Total red" is not.
            if found := _BEGINS_WITH_TOTAL.fullmatch(words):
                of_a_group = found[1] or fold(found[2]) in self._sides or is_key(found[2])
                return bool(of_a_group or not name or self._sums(row, above))
        return not name and bool(self._sums(row, above))

    def _is_note(self, row: Row) -> bool:
        name = self._name_of(row)
        if not any(map(row.cell, self._read)) or _NOTE.fullmatch(row.filled[0].lower()):
            return not name or bool(_NOTE.fullmatch(name.lower()))
        if len(row.filled) > 1 or not self._lone_rows_stand_out:
            return False
        if not name or self._sides or _HEADING.fullmatch(name):
            return True
        shouted = name.isupper() and not self._name_of(self._rows[-1]).isupper()
        return shouted or (row is self._rows[-1] and self._only_lone_row and " " in name)

    def _sums(self, row: Row, above: list[Row]) -> int:
        """Count the row's numbers, if each is the sum of the numbers above it."""
        numbers = self._numbers(row)
        adds_up = len(above) > 1 and all(self._totals[at] == n for at, n in numbers.items())
        return len(numbers) if adds_up else 0

    def _numbers(self, row: Row) -> dict[int, int]:
        return {at: n for at in self._read if (n := scalars.whole_number(row.cell(at)))}
