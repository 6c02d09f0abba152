"""Any bytes at all give a verdict or a clear refusal."""

import json
from contextlib import suppress
from functools import cache

import msgpack
import msgspec
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from haymaker import audit, rules
from haymaker.kernel import events
from haymaker.kernel.refusals import Refusal
from haymaker.kernel.table import GM
from haymaker.log import fightfile, receipts
from tests.audit.forgery import Forgery, Scene, assert_caught, export

quick = settings(
    max_examples=120,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
values = st.recursive(
    st.none()
    | st.booleans()
    | st.sampled_from([-1, 0, 1, 2, 12, 2**32 + 1, 2**53 - 1, 2**64 - 1, "ana", "bo", "", "free"])
    | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=4,
)
splices = st.tuples(st.integers(0, 10**6), st.integers(0, 4), st.binary(max_size=4))


@cache
def recorded(ruleset="flurry"):
    armed = {"attacks": "Axe: 1d20 vs 11, 1d4"} if ruleset == "freeform" else {}
    scene = Scene(ruleset, ana=armed, bo=armed | {"hidden": True})
    prompt = scene.fight.prompt.id
    scene.enlist("ana")
    scene.do(GM, "unseal", roll=scene.play_until(events.DiceRolled))
    scene.do(GM, "damage", fighter="ana", amount=1)
    scene.do(GM, "rewind", prompt=prompt)
    return scene


def packed():
    return fightfile.pack(*export(recorded()))


def spliced(data, splice):
    at, length, put = splice
    return data[: at % len(data)] + put + data[at % len(data) + length :]


def judge(file, **evidence):
    report = audit.verify(file, **evidence)
    assert audit.report_text(report)
    assert msgspec.json.encode(report)
    with suppress(Refusal):
        assert audit.explanation_text(audit.explain(file, recorded().last(events.DiceRolled)))
    return report


def test_a_file_is_read_back_as_it_was_packed():
    assert fightfile.read(packed()) == export(recorded())


def test_a_file_cut_off_between_records_fails_and_within_one_is_unreadable():
    header, records = export(recorded())
    assert_caught(judge(fightfile.read(fightfile.pack(header, records[:9]))), "log", 10, "missing")
    assert_caught(judge(fightfile.read(fightfile.pack(header, []))), "log", 1, "missing")
    with pytest.raises(fightfile.UnreadableFile, match=f"cut off in record {len(records)}"):
        fightfile.read(packed()[:-1])


@pytest.mark.parametrize(
    ("data", "saying"),
    [
        (b"", "empty"),
        (b'{"format": "haymaker-receipt"}', "not a Haymaker .fight file"),
        (b"\xdd\xff\xff\xff\xff", "not a Haymaker .fight file"),
        (b"\x91" * 100_000, "not a Haymaker .fight file"),
        (msgpack.packb({"format": "haymaker-fight", "version": 2}) + b"\xc1", "upgrade Haymaker"),
        (msgpack.packb({"format": "haymaker-fight", "version": 1}), "header is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_a_fight_file_is_refused_with_the_reason(data, saying):
    with pytest.raises(fightfile.UnreadableFile, match=saying):
        fightfile.read(data)


@quick
@given(st.binary(max_size=40) | splices.map(lambda splice: spliced(packed(), splice)))
def test_damaged_bytes_are_unreadable_or_do_not_pass(data):
    with suppress(fightfile.UnreadableFile):
        file = fightfile.read(data)
        assert judge(file).verdict != "pass" or file == export(recorded())


@quick
@given(
    st.sampled_from(list(rules.current())),
    st.integers(0, 999),
    st.integers(0, 99),
    values,
    st.booleans(),
)
def test_any_value_in_any_field_of_a_resigned_log_gets_a_verdict(
    ruleset, seq, nth, value, withhold
):
    forgery = Forgery(recorded(ruleset))
    body = forgery.bodies[seq % len(forgery.bodies)]
    body[list(body)[nth % len(body)]] = value
    report = judge(forgery.file(withhold), receipts=[recorded(ruleset).receipt("ana")])
    assert (report.verdict == "fail") == (forgery.file().records != recorded(ruleset).records)


def written():
    return receipts.write(recorded().receipt("ana"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_receipt_is_read_however_it_was_saved(encoding):
    fields = json.loads(written())
    fields |= {"key": fields["key"].upper(), "version": 1.0, "client": "a newer one"}
    text = json.dumps(fields, indent=2).replace("\n", "\r\n")
    assert receipts.read(text.encode(encoding)) == recorded().receipt("ana")


@pytest.mark.parametrize(
    ("old", "new", "saying"),
    [
        (b'"version": 1', b'"version": 2', "upgrade Haymaker"),
        (b'"version": 1', b'"version": true', "version: should be"),
        (b"haymaker-receipt", b"shopping-list", "not a Haymaker receipt"),
        (b'"draws"', b'"draw"', "Draws is required"),
        (b'"signature": "', b'"signature": "0', "Heads, number 1: Signature should be 128 hex"),
        (b'"seat"', b'"fight"', "given twice"),
        (b"{", b"[" * 100_000, "not JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_receipt_is_refused_with_the_field_at_fault(old, new, saying):
    with pytest.raises(receipts.UnreadableReceipt, match=saying):
        receipts.read(written().replace(old, new, 1))


@st.composite
def altered_receipts(draw):
    fields = json.loads(written())
    part = draw(st.sampled_from([fields, *fields["heads"], *fields["witnesses"], *fields["draws"]]))
    part[draw(st.sampled_from(list(part)))] = draw(values)
    return json.dumps(fields).encode()


@quick
@given(st.binary(max_size=20) | splices.map(lambda s: spliced(written(), s)) | altered_receipts())
def test_any_receipt_is_refused_or_compared(data):
    with suppress(receipts.UnreadableReceipt):
        receipt = receipts.read(data)
        assert receipts.read(receipts.write(receipt)) == receipt
        assert "receipt" in audit.verify(export(recorded()), receipts=[receipt]).checks


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_that_was_saved_as_text_is_told_so(encoding):
    data = fightfile.pack(*export(Scene())).decode("latin-1").encode(encoding)
    with pytest.raises(fightfile.UnreadableFile, match="saved as text"):
        fightfile.read(data)
