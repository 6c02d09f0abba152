"""CSV and TSV as spreadsheets save them: a fighter a row, under a header somewhere near the top."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from haymaker import rules
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.ruleset import RuleSet
from haymaker.rosters import scalars
from haymaker.rosters.documents import MOST_VALUES
from haymaker.rosters.nodes import Map, Node, Text, quoted
from haymaker.rosters.schemas import keys_of
from haymaker.rosters.vocabulary import fold

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 50
_MOST_COLUMNS = 200
_RULE = re.compile(r":?[-=]{3,}:?")
_SUMS = frozenset({"total", "totals", "grandtotal", "subtotal", "sum", "average"})


class _Row(NamedTuple):
    number: int
    cells: list[str]

    @property
    def place(self) -> Node:
        return Node(f"row {self.number}")

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def read_table(text: str) -> list[Map]:
    separator, header = _find_header(text)
    rows: list[_Row] = []
    for row in _rows(text, separator):
        if row.number < header.number and len(row.filled) >= max(3, len(header.filled)):
            raise row.place.refusal("", f"is above the header, which is row {header.number}")
        if row.number > header.number and not _is_furniture(row, header):
            rows.append(row)
        if len(rows) * len(header.cells) > MOST_VALUES:
            raise Refusal(Code.TOO_LARGE, f"row {row.number}: the table passes {MOST_VALUES} cells")
    if not rows:
        raise header.place.refusal("", "no fighters follow the header")
    _check_unheaded_cells(header, rows)
    last = rows[-1]
    if len(last.filled) == 1 and " " in last.filled[0] and _stands_out(last, rows[:-1]):
        problem = f"{quoted(last.filled[0])} could be a note or a fighter"
        raise last.place.refusal("", f"{problem}; start it with '# ', or fill in another cell")
    return [_fighter(header, row) for row in rows]


def check_columns(fighters: Sequence[Map], ruleset: RuleSet) -> None:
    """Refuse what a table leaves open to two readings."""
    keys = keys_of(ruleset)
    for column, (heading, _) in enumerate(fighters[0].entries):
        key = keys.find(heading.text)
        if key is None:
            hint = f"{keys.anywhere.hint(heading.text)} To skip a column, start its heading with #"
            problem = f"{quoted(heading.text)} is not a column of {ruleset.title}; {hint}"
            raise heading.refusal("", problem)
        cells = [cell for each in fighters if isinstance(cell := each.entries[column][1], Text)]
        filled = [cell for cell in cells if not scalars.is_blank(cell.text)]
        if key == "side" and filled and (blanks := [cell for cell in cells if not cell.text]):
            raise blanks[0].refusal("side", "is blank; give every row a side, or none of them")
        plain = [cell for cell in filled if not keys.die_meant(heading.text, cell)]
        if plain and len(plain) < len(filled):
            problem = f"{quoted(plain[0].text)} is among dice; write it as one, such as 1d8"
            raise plain[0].refusal(key, problem)
        if key == "name" and (sums := [cell for cell in cells[1:] if fold(cell.text) in _SUMS]):
            problem = f"{quoted(sums[0].text)} looks like a row of sums, not a fighter; remove it"
            raise sums[0].refusal("", problem)


def _rows(text: str, separator: str) -> Iterator[_Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, cells in enumerate(reader, start=1):
            while cells and not scalars.trimmed(cells[-1]):
                cells.pop()
            if len(cells) > _MOST_COLUMNS:
                raise Refusal(Code.TOO_LARGE, f"row {number}: has over {_MOST_COLUMNS} columns")
            yield _Row(number, [scalars.trimmed(cell) for cell in cells])
    except csv.Error:
        problem = 'has a quotation mark out of place; write "Mad" Max as """Mad"" Max"'
        raise Refusal(Code.MALFORMED, f"row {number + 1}: {problem}") from None


def _find_header(text: str) -> tuple[str, _Row]:
    """The row, under any separator, that names the most known columns."""
    vocabularies = [keys_of(each) for each in rules.current().values()]
    best: tuple[int, str, _Row] | None = None
    for separator in _SEPARATORS:
        # A wrong separator trips over quotes; the right one's trouble is reported later.
        with suppress(Refusal):
            for row in islice(_rows(text, separator), _ROWS_ABOVE_HEADER):
                known = max(len(set(map(keys.find, row.filled)) - {None}) for keys in vocabularies)
                if known > (best[0] if best else 0):
                    best = (known, separator, row)
    if best is None:
        wanted = "a header row such as name,side, with commas, semicolons or tabs between"
        raise Refusal(Code.MALFORMED, f"No fighters were found: a table needs {wanted}")
    return best[1:]


def _is_furniture(row: _Row, header: _Row) -> bool:
    """A blank row, a ruled line, a comment, or the header again at the top of a page."""
    if all(_RULE.fullmatch(cell) for cell in row.filled):
        return True
    return row.cells[0].startswith("# ") or row.cells == header.cells


def _stands_out(row: _Row, others: list[_Row]) -> bool:
    return bool(others) and all(len(other.filled) > len(row.filled) for other in others)


def _check_unheaded_cells(header: _Row, rows: list[_Row]) -> None:
    firsts = [scalars.whole_number(row.cells[0]) for row in rows]
    row_numbers = firsts in (list(range(len(rows))), list(range(1, len(rows) + 1)))
    for row in rows:
        for column, cell in enumerate(row.cells):
            headed = column < len(header.cells) and header.cells[column]
            if cell and not headed and not (column == 0 and row_numbers):
                problem = f"{quoted(cell)} is in column {column + 1}, which has no heading"
                raise row.place.refusal("", f"{problem}; is a separator out of place?")


def _fighter(header: _Row, row: _Row) -> Map:
    cells = row.cells + [""] * len(header.cells)
    entries = [
        (Text(header.place.where, heading), Text(row.place.where, cell))
        for heading, cell in zip(header.cells, cells, strict=False)
        if heading and not heading.startswith("#")
    ]
    return Map(row.place.where, tuple(entries))
