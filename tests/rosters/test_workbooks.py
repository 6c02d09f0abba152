"""Rosters in .xlsx and .ods files."""

import datetime
import io
import zipfile

import pytest

from haymaker.kernel.refusals import Code, Refusal
from haymaker.rosters import read_encounter
from haymaker_server.encounters import load_encounter
from tests.support.workbooks import ROWS, ods, xlsx

CLEAN = read_encounter("name,side,bod,shield\nZoë,red,5,yes\nCy,red,4,no".encode())


def edited(data, old, new):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as before, zipfile.ZipFile(file, "w", 8) as after:
        assert any(old in before.read(name) for name in before.namelist())
        for name in before.namelist():
            after.writestr(name, before.read(name).replace(old, new))
    return file.getvalue()


STRING = {"valuetype": "string"}
READABLE = {
    "xlsx": xlsx,
    "ods": ods,
    "a merged side": lambda: xlsx(merge="B2:B3"),
    "a merged side in ods": lambda: ods(
        {(1, 1): ("red", STRING | {"numberrowsspanned": 2}), (2, 1): (None, {})}
    ),
    "a formula's result": lambda: edited(xlsx(), b"<v>5</v>", b"<f>2+3</f><v>5</v>"),
    "a title and a margin": lambda: xlsx(A=[["Friday"], [], *[[None, *row] for row in ROWS]]),
    "a column each": lambda: xlsx(A=list(zip(*ROWS, strict=True))),
}


@pytest.mark.parametrize("case", READABLE)
def test_a_workbook_reads_as_its_csv_does(case):
    assert read_encounter(READABLE[case]()) == CLEAN


REFUSED = {
    "row 2: the cell under 'BOD' holds a date": lambda: xlsx({"C2": datetime.date(2026, 4, 12)}),
    "row 2: the cell under 'BOD' holds #REF!": lambda: xlsx({"C2": "#REF!"}),
    "row 2: the cell under 'BOD' holds #NOT CALCULATED": lambda: xlsx({"C2": "=2+3"}),
    "row 2: the cell under 'BOD' holds #DIV/0!": lambda: ods(
        {(1, 2): ("#DIV/0!", STRING | {"stringvalue": ""})}
    ),
    "row 3: the cell under 'Name' is merged": lambda: xlsx(merge="A2:A3"),
    "damaged workbook": lambda: xlsx()[:900],
    "an .xls file": lambda: b"\xd0\xcf\x11\xe0" + bytes(600),
}


@pytest.mark.parametrize("said", REFUSED)
def test_what_a_spreadsheet_has_spoilt_is_refused(said):
    with pytest.raises(Refusal, match=said):
        read_encounter(REFUSED[said]())


TOO_LARGE = {
    "unpacked": lambda: edited(xlsx(), b"<sheetData>", b"<sheetData>" + b" " * (9 << 20)),
    "a far-off cell": lambda: xlsx({"XFD9000": 1}),
    "a repeated cell": lambda: ods({(1, 3): ("x", STRING | {"numbercolumnsrepeated": 2_000_000})}),
}


@pytest.mark.parametrize("case", TOO_LARGE)
def test_a_small_file_cannot_unpack_into_a_large_one(case):
    with pytest.raises(Refusal) as refused:
        read_encounter(TOO_LARGE[case]())
    assert refused.value.code == Code.TOO_LARGE


def test_the_command_line_reads_the_likeliest_sheet_or_the_one_named(tmp_path, capsys):
    file = tmp_path / "night.xlsx"
    file.write_bytes(xlsx(Foes=[["Name", "BOD"], ["Rat", 1]], Party=ROWS, Blank=[]))
    assert load_encounter(str(file)).fighters == CLEAN.fighters
    said = f"Warning: {file}: Only the sheet 'Party' was read, and not 'Foes'.\n"
    assert capsys.readouterr().err == said
    assert load_encounter(f"{file}#foes").fighters[0].name == "Rat"


async def test_the_server_gives_warnings_in_a_body_that_it_takes_back(site):
    data = xlsx(A=[*ROWS, ["Bo", "blue", 3], ["Total", None, "=SUM(C2:C4)"]])
    body = (await site.request("POST", "/v1/encounters/read", content=data)).json()
    assert body["warnings"] == ["Skipped row 5 ('Total'), which looks like totals."]
    state = (await (await site.create(body)).read())["state"]
    assert list(state["fighters"]) == ["zoë", "cy", "bo"]
