"""Finds a roster's header in rows of cells, whether it runs across the top or down the side."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, zip_longest
from typing import NamedTuple

from haymaker import rules
from haymaker.kernel.refusals import Code, Refusal
from haymaker.rosters import scalars
from haymaker.rosters.documents import MOST_VALUES
from haymaker.rosters.nodes import Node
from haymaker.rosters.schemas import keys_of

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 50
_COLUMNS_BESIDE_HEADER = 3
_MOST_COLUMNS = 200


class Date(str):
    """A cell that a spreadsheet holds as a date or a time."""


class MergedCell(str):
    """A cell that is merged with the one above it."""


class Row(NamedTuple):
    where: str
    """Such as "row 4", or "column C" in a table that has a column for each fighter."""
    cells: list[str]

    @property
    def place(self) -> Node:
        return Node(self.where)

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Table(NamedTuple):
    known: int
    """How many of the header's cells name a key."""
    header: Row
    above: Sequence[Row]
    below: Sequence[Row]
    turned: bool = False
    """Its rows were written as columns."""


def row_of(where: str, cells: Sequence[str]) -> Row:
    last = max((index for index, cell in enumerate(cells) if cell), default=-1)
    return Row(where, list(cells[: last + 1]))


def read_separated(text: str) -> Table:
    """Read CSV or TSV, with the separator under which the header names the most keys."""
    known = dict.fromkeys(_SEPARATORS, 0)
    for separator in _SEPARATORS:
        top: list[Row] = []
        # A wrong separator trips over quotes; the right one's trouble is reported later.
        with suppress(Refusal):
            top.extend(islice(_rows(text, separator), _ROWS_ABOVE_HEADER))
        known[separator] = table.known if (table := find_table(top)) else 0
    best = max(known, key=known.__getitem__)
    if not (known[best] and (table := find_table(list(_rows(text, best))))):
        raise no_table()
    return table


def find_table(rows: Sequence[Row]) -> Table | None:
    table = _under_header(rows, _ROWS_ABOVE_HEADER)
    if table is None or table.known >= sum(cell[0] != "#" for cell in table.header.filled):
        return table
    turned = _turned(rows)
    return turned if turned and turned.known > table.known else table


def check_size(table: Table) -> None:
    values = 0
    for row in (table.header, *table.below):
        if len(row.cells) > _MOST_COLUMNS:
            raise Refusal(Code.TOO_LARGE, f"{row.where}: has over {_MOST_COLUMNS} columns")
        values += len(table.header.cells) if row.cells else 0
        if values > MOST_VALUES:
            raise Refusal(Code.TOO_LARGE, f"{row.where}: the table passes {MOST_VALUES} cells")


def no_table() -> Refusal:
    return Refusal(
        Code.MALFORMED, "No fighters were found: a table needs a header row such as Name, Side"
    )


def _under_header(rows: Sequence[Row], within: int) -> Table | None:
    known = [_known(row.filled) for row in rows[:within]]
    if not any(known):
        return None
    at = known.index(max(known))
    return Table(known[at], rows[at], rows[:at], rows[at + 1 :])


def _turned(rows: Sequence[Row]) -> Table | None:
    """Read each column as a row, leaving out a title."""
    rows = [row for row in rows[:_MOST_COLUMNS] if len(row.filled) > 1]
    lines = islice(zip_longest(*[row.cells for row in rows], fillvalue=""), _MOST_COLUMNS + 1)
    columns = [row_of(f"column {_letters(index)}", cells) for index, cells in enumerate(lines)]
    if not (table := _under_header(columns, _COLUMNS_BESIDE_HEADER)):
        return None
    first, *others = table.header.cells
    if not _known([first]) and _known([*others, "name"]) > _known(others):
        # The fighters' names head the columns, and the corner is blank or says "Stat".
        header = Row(table.header.where, ["name", *others])
        table = table._replace(known=table.known + 1, header=header)
    return table._replace(turned=True)


def _known(cells: Iterable[str]) -> int:
    words = set(islice(cells, _MOST_COLUMNS))
    return max(
        len(set(map(keys_of(each).find, words)) - {None}) for each in rules.current().values()
    )


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _rows(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    number = filled = 0
    try:
        for number, cells in enumerate(reader, start=1):
            if not cells and number > _ROWS_ABOVE_HEADER:
                continue
            row = row_of(f"row {number}", [cell and scalars.trimmed(cell) for cell in cells])
            if len(row.cells) > _MOST_COLUMNS:
                raise Refusal(Code.TOO_LARGE, f"{row.where}: has over {_MOST_COLUMNS} columns")
            if (filled := filled + bool(row.cells)) > MOST_VALUES:
                raise Refusal(Code.TOO_LARGE, f"{row.where}: the table passes {MOST_VALUES} cells")
            if row.cells or number <= _ROWS_ABOVE_HEADER:
                yield row
    except csv.Error:
        problem = 'has a quotation mark out of place; write "Mad" Max as """Mad"" Max"'
        raise Refusal(Code.MALFORMED, f"row {number + 1}: {problem}") from None
