"""Writes workbooks, with other libraries than the one that reads them."""

import io

import openpyxl
from odf import opendocument, table, text

ROWS = [["Name", "Side", "BOD", "Shield"], ["Zoë", "red", 5, True], ["Cy", "red", 4.0, False]]


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def xlsx(cells=None, merge=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in (sheets or {"Roster": ROWS}).items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for at, value in (cells or {}).items():
        sheet[at] = value
    if merge:
        sheet.merge_cells(merge)
    return saved(book)


def ods(cells=None):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Roster")
    for r, values in enumerate(ROWS):
        sheet.addElement(row := table.TableRow())
        for c, value in enumerate(values):
            kind = {"valuetype": "string"}
            if type(value) in (int, float):
                kind = {"valuetype": "float", "value": value}
            shown, more = (cells or {}).get((r, c), (value, kind))
            row.addElement(cell := table.TableCell(**more))
            if shown is not None:
                cell.addElement(text.P(text=str(shown)))
    sheet.addElement(rest := table.TableRow(numberrowsrepeated=1_048_000))
    rest.addElement(table.TableCell(numbercolumnsrepeated=1024))
    book.spreadsheet.addElement(sheet)
    return saved(book)
