"""Reads a table's rows as fighters, each a map from the headings to its cells."""

import re

from haymaker.rosters import scalars
from haymaker.rosters.nodes import Map, Text, listing, quoted
from haymaker.rosters.spreadsheets.columns import is_key
from haymaker.rosters.spreadsheets.grids import Date, MergedCell, Row, Table, check_size
from haymaker.rosters.spreadsheets.rows import RowSorter, is_layout, name_column

_HOW_MANY = re.compile(r"#(\s*(of|app|in)\b.*|\s*appearing)?", re.IGNORECASE)
_NUMBERED_WEAPON = re.compile(r"weapon[ _#]*[0-9]", re.IGNORECASE)
_SPREADSHEET_ERROR = re.compile(r"#(REF!|NAME\?|VALUE!|DIV/0!|NUM!|N/A|ERROR!|NOT CALCULATED)")


def read_table(table: Table, warnings: list[str]) -> list[Map]:
    check_size(table)
    header = table.header
    for row in table.above:
        if len(row.filled) >= max(3, len(header.filled)):
            raise row.place.refusal("", f"is above the header, which is {header.where}")
    if name_column(header) is None:
        problem = f"is required, but the headings are {listing(header.filled)}"
        raise header.place.refusal("fighters[0].name", problem)
    rows = [row for row in table.below if not is_layout(row, header)]
    header, rows = _with_weapons_joined(header, rows)
    rows = RowSorter(header, rows, warnings).fighters()
    if not rows:
        raise header.place.refusal("", "no fighters follow the header")
    _check_unheaded_cells(header, rows)
    _check_spreadsheet_cells(header, rows)
    for column, heading in enumerate(header.cells):
        numbers = [scalars.whole_number(row.cell(column)) or 0 for row in rows]
        if _HOW_MANY.fullmatch(heading) and max(numbers) > 1 and not _is_numbering(numbers):
            advice = "If it says how many there are of each fighter, head it Count"
            warnings.append(f"Skipped the numbers under {quoted(heading)}. {advice}.")
    return [_fighter(header, row) for row in rows]


def _with_weapons_joined(header: Row, rows: list[Row]) -> tuple[Row, list[Row]]:
    """Turn columns such as Weapon 1 and Weapon 2 into one column of weapons."""
    columns = [n for n, heading in enumerate(header.cells) if _NUMBERED_WEAPON.fullmatch(heading)]
    columns.sort(key=lambda n: header.cells[n][-1])

    def joined(row: Row, text: str) -> Row:
        cells = ["" if n in columns else row.cell(n) for n in range(len(header.cells))]
        cells[columns[0]] = text
        return Row(row.where, cells + row.cells[len(cells) :])

    def weapons(row: Row) -> str:
        return "; ".join(cell for cell in map(row.cell, columns) if not scalars.is_absent(cell))

    if not columns:
        return header, rows
    return joined(header, "Weapons"), [joined(row, weapons(row)) for row in rows]


def _is_numbering(numbers: list[int]) -> bool:
    return numbers in (list(range(len(numbers))), list(range(1, len(numbers) + 1)))


def _check_unheaded_cells(header: Row, rows: list[Row]) -> None:
    firsts = [scalars.whole_number(row.cells[0]) for row in rows]
    numbered = _is_numbering([-1 if each is None else each for each in firsts])
    for row in rows:
        for column, cell in enumerate(row.cells):
            if cell and not header.cell(column) and not (column == 0 and numbered):
                problem = f"{quoted(cell)} is in column {column + 1}, which has no heading"
                raise row.place.refusal("", f"{problem}; give it one, or check the separators")


def _check_spreadsheet_cells(header: Row, rows: list[Row]) -> None:
    """Refuse cells that a spreadsheet has changed from what was typed, or could not work out."""
    read = [(n, h) for n, h in enumerate(header.cells) if not h.startswith("#") and is_key(h)]
    name = name_column(header)
    for row in rows:
        for column, heading in read:
            cell = row.cell(column)
            if isinstance(cell, Date):
                problem = f"holds a date or a time, {cell}; format it as text, and type it again"
            elif _SPREADSHEET_ERROR.fullmatch(cell):
                problem = f"holds {cell}; mend its formula, and save it from a spreadsheet"
            elif isinstance(cell, MergedCell) and column == name:
                problem = "is merged with the cell above; keep each fighter to one row"
            else:
                continue
            raise row.place.refusal("", f"the cell under {quoted(heading)} {problem}")


def _fighter(header: Row, row: Row) -> Map:
    entries = [
        (Text(header.where, str(heading)), Text(row.where, str(row.cell(column))))
        for column, heading in enumerate(header.cells)
        if heading and not heading.startswith("#")
    ]
    return Map(row.where, tuple(entries))
