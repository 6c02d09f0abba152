"""The audit and the Python client give each case of the corpus its published verdict."""

import msgspec
import pytest

from haymaker import audit
from haymaker.log import receipts
from haymaker_client import Diverged, Link, Tampered
from haymaker_client.session import ReceiptAhead, Session
from tests.corpus.cases import FOLDER, load

CASES = load()


def each(cases):
    return pytest.mark.parametrize("case", cases, ids=[case.name for case in cases])


@each(CASES)
def test_the_audit(case):
    report = audit.verify(case.file(), receipts=case.receipts())
    found = report.checks[case.check]
    assert (found.verdict, found.event) == (case.verdict, case.event), report.checks
    if case.verdict == "fail":
        assert report.first_bad.event == case.event, report.checks
    else:
        assert report.first_bad is None


def stream(file, receipt_path):
    """Give a file to the client as a server would send it, and return the verdict."""
    header = file.header
    session = Session(Link("http://host", header.fight), False, receipt_path)
    welcome = msgspec.structs.asdict(header) | {
        "type": "welcome", "seat": "ana", "now": 0, "state": {"seats": {}}, "prompt": None,
        "finished": False,
    }  # fmt: skip
    backlog = {"type": "update", "backlog": True, "events": file.records}
    try:
        try:
            for frame in (welcome, backlog):
                session.receive(msgspec.msgpack.encode(frame))
        except ReceiptAhead:
            session.receive(msgspec.msgpack.encode(welcome))
    except (Tampered, Diverged) as error:
        return "fail" if error.proved else "unchecked", error.seq
    assert session.connected
    return "pass", None


@each([case for case in CASES if case.needs != "file"])
def test_the_python_client(case, tmp_path):
    for receipt in case.receipts():
        (tmp_path / "receipt.json").write_bytes(receipts.write(receipt))
    verdict, event = stream(case.file(), tmp_path / "receipt.json")
    assert verdict == ("pass" if case.needs == "rules" else case.verdict)
    if verdict == "fail" and case.event:
        assert event == case.event


def test_the_index_lists_every_file():
    listed = {f"{case.name}.fight" for case in CASES}
    listed |= {f"{case.name}.receipt.json" for case in CASES if case.receipt}
    assert {path.name for path in FOLDER.iterdir()} == listed | {"index.json"}
