"""Unpacks an .xlsx or .ods file within limits, and makes it safe to hand to the reader.

The reader lays each sheet out in full, so one far-off or much-repeated cell in a small file could
take all the memory. It also reads an error, or a formula that has no saved result, as a blank.
"""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from haymaker.kernel.refusals import Code, Refusal

LARGEST_UNPACKED = 8 << 20
"""Markup takes several times the room that the same cells do as CSV."""

Cell = tuple[int, int]

_MOST_PARTS = 1000
_LARGEST_AREA = 1_000_000
_REFERENCE = re.compile(r"([A-Z]{1,3})([0-9]{1,7})")
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_SPACES = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}c"


class Unpacked:
    def __init__(self, data: bytes) -> None:
        self.merged: dict[str, list[tuple[Cell, Cell]]] = defaultdict(list)
        """The corners of an .ods file's merged cells, by sheet. The reader omits them."""
        self._area = self._text = 0
        parts = dict(_parts(data))
        trees = {k: ElementTree.fromstring(v) for k, v in parts.items() if v and k != "mimetype"}
        shared = [len(_text(each)) for tree in trees.values() for each in tree.iterfind("{*}si")]
        for name, tree in trees.items():
            if self._check_xlsx(tree, shared):
                parts[name] = ElementTree.tostring(tree)
            for table in tree.iter(f"{_TABLE}table"):
                self._check_ods(table)
        self.file = io.BytesIO()
        with zipfile.ZipFile(self.file, "w") as repacked:
            for name, part in parts.items():
                # With no empty value beside it, an error in an .ods cell is read as its text.
                repacked.writestr(name, part.replace(b' office:string-value=""', b""))
        self.file.seek(0)

    def _check_xlsx(self, sheet: Element, shared: list[int]) -> bool:
        """Measure a sheet, turn its errors into text, and return whether any cell was changed."""
        row = rows = columns = 0
        changed = False
        for line in sheet.iterfind(".//{*}row"):
            row, column = int(line.get("r", row + 1)), 0
            for cell in line.iterfind("{*}c"):
                row, column = _position(cell.get("r")) or (row, column + 1)
                if len(cell):
                    rows, columns = max(rows, row), max(columns, column)
                    changed |= _show_error(cell)
                if cell.get("t") == "s" and (index := cell.findtext("{*}v")):
                    self._add(text=shared[int(index)])
        self._add(area=rows * columns)
        return changed

    def _check_ods(self, table: Element) -> None:
        row = rows = columns = 0
        for line in table.iter(f"{_TABLE}table-row"):
            down, column = _count(line, "rows-repeated"), 0
            for cell in line:
                across = _count(cell, "columns-repeated")
                if len(cell) or any(key.endswith(("value", "formula")) for key in cell.attrib):
                    rows, columns = row + down, max(columns, column + across)
                    self._add(text=down * across * len(_text(cell)))
                    self._add(text=sum(abs(int(each.get(_SPACES, 0))) for each in cell.iter()))
                    tall, wide = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
                    corners = (row, column), (row + tall - 1, column + wide - 1)
                    self.merged[table.get(f"{_TABLE}name", "")] += [corners] * (tall * wide > 1)
                column += across
            row += down
        self._add(area=rows * columns)

    def _add(self, area: int = 0, text: int = 0) -> None:
        self._area, self._text = self._area + area, self._text + text
        if self._area > _LARGEST_AREA or self._text > LARGEST_UNPACKED:
            advice = "copy the roster to a workbook of its own"
            raise Refusal(Code.TOO_LARGE, f"The workbook's cells cover too much; {advice}")


def _parts(data: bytes) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        listed = archive.infolist()
        if len(listed) > _MOST_PARTS or sum(each.file_size for each in listed) > LARGEST_UNPACKED:
            size = f"{LARGEST_UNPACKED >> 20} MiB"
            raise Refusal(Code.TOO_LARGE, f"The workbook is larger than {size} once unpacked")
        for each in listed:
            if each.filename.endswith((".xml", ".rels", "mimetype")):
                with archive.open(each) as part:
                    yield each.filename, part.read(each.file_size)


def _show_error(cell: Element) -> bool:
    formula, value = cell.find("{*}f"), cell.find("{*}v")
    if formula is not None and (value is None or not (value.text or cell.get("t") == "str")):
        value = ElementTree.SubElement(cell, f"{cell.tag[:-1]}v") if value is None else value
        value.text = "#NOT CALCULATED"
    elif cell.get("t") != "e":
        return False
    cell.set("t", "str")
    return True


def _position(reference: str | None) -> Cell | None:
    if reference is None:
        return None
    if not (found := _REFERENCE.fullmatch(reference)):
        raise ValueError(reference)
    column = sum(26**place * (ord(letter) - 64) for place, letter in enumerate(found[1][::-1]))
    return int(found[2]), column


def _count(element: Element, what: str) -> int:
    return max(1, int(element.get(f"{_TABLE}number-{what}", 1)))


def _text(element: Element) -> str:
    return "".join((*element.itertext(), *element.attrib.values()))
