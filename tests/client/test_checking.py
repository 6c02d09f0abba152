"""A dishonest host is caught as it cheats, and an honest one is never accused."""

import json
from pathlib import Path

import pytest

from haymaker.kernel.records import Record
from haymaker.log.receipts import SignedHead
from haymaker_client import Diverged, Tampered, connect
from haymaker_client.draws import Draws
from haymaker_client.history import History
from tests.client.dishonest import CHEATS
from tests.client.honest import honest_logs
from tests.client.playing import SOLO, answer, notices, of_type, roll, until

CAUGHT = {
    "changed_face": r"but draw \d+ gives",
    "changed_without_rehashing": "hash does not match",
    "made_up_link": "does not hash to the one before",
    "secret_left_out": "secrets are not all of the witnesses' own",
    "anchor_after_the_secret": "inside the open draw",
    "passed_off_as_real_dice": "does not use real dice",
    "witness_swapped": "just the enlisted witnesses",
    "secret_asked_before_the_choice": "no answer or ruling called for",
    "changed_answer": "not the answer that you gave",
    "impersonated_witness": "impersonated",
    "next_secret_swapped": "another's secret",
    "record_withheld": "missing",
    "false_signature": "signature on that head does not hold",
    "another_key": "signing key",
    "signs_another_history": "signed a history other than",
    "rewritten_past": "signed a history other than|hash does not match",
}
BEFORE_THE_SECRET = {"witness_swapped", "secret_asked_before_the_choice", "changed_answer"}
ONLY_NOTICED = {"answer_ignored", "witness_dropped"}


async def play(link):
    async with connect(link) as fight:
        for _ in range(6):
            await answer(fight)
    return fight


@pytest.mark.parametrize("trick", sorted(CHEATS.keys() - ONLY_NOTICED - {"none"}))
async def test_a_cheat_is_caught(site, host, trick):
    with pytest.raises(Tampered, match=CAUGHT[trick]):
        await play(host.link(trick, await site.create(SOLO), "ana"))
    if trick in BEFORE_THE_SECRET:
        assert "reveal" not in host.heard


async def test_nothing_is_found_where_the_double_does_not_cheat(site, host):
    fight = await play(host.link("none", await site.create(SOLO), "ana"))
    assert "reveal" in host.heard
    assert notices(fight) == []


async def test_a_receipt_exposes_a_past_that_was_rewritten_between_visits(site, host, tmp_path):
    link = host.link("rewritten_past", await site.create(SOLO), "ana")
    async with connect(link, receipt=tmp_path):
        pass
    with pytest.raises(Diverged):
        async with connect(link, receipt=tmp_path):
            pass
    async with connect(link) as without_a_receipt:
        assert without_a_receipt.witnessing


async def test_a_witness_who_answered_and_is_called_silent_is_told(site, host):
    hosted = await site.create(SOLO, options={"witness_wait": 1})
    async with connect(host.link("answer_ignored", hosted, "ana")) as ana:
        assert (await roll(ana)).level == "degraded"
        assert notices(ana) == ["degraded", "dropped"]
        assert "yet the server calls you silent" in ana.notices[0].message


async def test_a_witness_who_is_dropped_while_connected_is_told_and_enlists_anew(site, host):
    async with connect(host.link("witness_dropped", await site.create(SOLO), "ana")) as ana:
        await until(ana, lambda: len(of_type(ana, "witness_enlisted")) == 2)
        assert notices(ana) == ["dropped"]
        assert (await roll(ana)).vouched


def test_honest_fights_with_rulings_rewinds_forks_and_silent_witnesses_raise_no_alarm():
    levels = set()
    for log in honest_logs(10):
        history, draws = History(), Draws()
        for record in log:
            draws.see(history.add(record))
        levels |= {event.level for event in history.events if event.type == "dice_rolled"}
    assert levels == {"witnessed", "committed", "degraded", "entered"}


def test_the_vectors_chain_and_signed_head_hold():
    chain, signed = (
        json.loads((Path(__file__).parent.parent / "vectors" / name).read_text())
        for name in ("chain.json", "signed-head.json")
    )
    history, raw = History(), bytes.fromhex
    for record in chain["records"]:
        history.add(Record(record["seq"], raw(record["body"]), raw(record["hash"])))
    assert history.head.fingerprint == chain["fingerprint"]
    head = SignedHead(signed["seq"], raw(signed["hash"]), raw(signed["signature"]))
    history.check_signed(raw(signed["key"]), head)
