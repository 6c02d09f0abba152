"""Reads the sheets of an .xlsx or .ods workbook as rows of text."""

import datetime
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable
from typing import NamedTuple
from xml.etree.ElementTree import ParseError

from haymaker.kernel.parsing import nearest
from haymaker.kernel.refusals import Code, Refusal
from haymaker.rosters import scalars
from haymaker.rosters.nodes import listing, quoted
from haymaker.rosters.spreadsheets.grids import (
    Date,
    MergedCell,
    Row,
    Table,
    find_table,
    no_table,
    row_of,
)
from haymaker.rosters.spreadsheets.unpacking import Cell, Unpacked

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SAVE_AS = "save it as .xlsx, .ods or CSV"
_UNREADABLE = (
    *(ParseError, zipfile.BadZipFile, zlib.error),
    *(EOFError, LookupError, OSError, OverflowError, RuntimeError, ValueError),
)


class _Sheet(NamedTuple):
    name: str
    visible: bool
    rows: list[Row]


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_OFFICE))


def read_workbook(data: bytes, wanted: str | None, warnings: list[str]) -> Table:
    """Return the table of the sheet that is wanted, or else of the one most like a roster."""
    sheets = _sheets(data)
    if wanted:
        chosen = [each for each in sheets if each.name.casefold() == wanted.casefold()]
        if not chosen:
            names = [each.name for each in sheets]
            hint = nearest(wanted, names) or f"; it has {listing(names)}"
            raise Refusal(Code.NOT_FOUND, f"The workbook has no sheet {quoted(wanted)}{hint}")
        sheets = chosen
    tables = [
        (table, each.name)
        for each in sheets
        if (each.visible or wanted) and (table := find_table(each.rows))
    ]
    if not tables:
        raise no_table()
    table, name = max(tables, key=lambda each: each[0].known)
    if others := [s.name for s in sheets if s.name != name and any(r.filled for r in s.rows)]:
        warnings.append(f"Only the sheet {quoted(name)} was read, and not {listing(others)}.")
    return table


def _sheets(data: bytes) -> list[_Sheet]:
    # Imported here, since most commands never meet a workbook.
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    if data.startswith(_OLD_OFFICE):
        raise Refusal(Code.MALFORMED, f"This is an .xls file, or has a password; {_SAVE_AS}")
    try:
        unpacked = Unpacked(data)
        book = CalamineWorkbook.from_filelike(unpacked.file)
        sheets = []
        for about in book.sheets_metadata:
            sheet = book.get_sheet_by_name(about.name)
            cells = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
            _fill_down(cells, sheet.merged_cell_ranges or unpacked.merged[about.name])
            rows = [row_of(f"row {number}", row) for number, row in enumerate(cells, start=1)]
            sheets.append(_Sheet(about.name, about.visible == SheetVisibleEnum.Visible, rows))
    except (CalamineError, *_UNREADABLE):
        problem = "This is a damaged workbook, or some other archive"
        raise Refusal(Code.MALFORMED, f"{problem}; {_SAVE_AS}") from None
    return sheets


def _text(value: object) -> str:
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return Date(value)
    if isinstance(value, float):
        # A spreadsheet shows 15 digits, so that 0.1 * 30 is 3.
        return f"{value:.15g}"
    text = str(value).replace("\xa0", " ").replace("\r\n", "\n")
    return text and scalars.trimmed(unicodedata.normalize("NFC", text))


def _fill_down(cells: list[list[str]], merged: Iterable[tuple[Cell, Cell]]) -> None:
    """Give a cell that is merged down several rows, such as a side, to each of them."""
    for (top, left), (bottom, _) in merged:
        if top < len(cells) and left < len(cells[top]) and (text := cells[top][left]):
            for row in cells[top + 1 : bottom + 1]:
                if isinstance(row[left], MergedCell):
                    break
                row[left] = text if isinstance(text, Date) else MergedCell(text)
