"""Honest play must not look rigged, and a witness's user hears of whatever goes wrong."""

import asyncio

import pytest

from haymaker.log import receipts
from haymaker_client import Refusal, connect
from tests.client.playing import PATIENT, SOLO, answer, audited, notices, of_type, roll, until


async def test_two_players_who_visit_in_turn_degrade_nothing(site, tmp_path):
    hosted = await site.create(options=PATIENT)
    for seat in ("ana", "bo", "ana"):
        async with connect(hosted.link(seat), receipt=tmp_path) as fight:
            assert (await roll(fight)).vouched
    assert [event["reason"] for event in of_type(fight, "witness_left")] == ["withdrew"] * 3
    kept = [receipts.read(path.read_bytes()) for path in sorted(tmp_path.glob("*.json"))]
    assert [(r.seat, len(r.witnesses), len(r.draws)) for r in kept] == [("ana", 2, 2), ("bo", 1, 1)]
    assert (await audited(hosted, *kept)).checks["receipt"].verdict == "pass"


async def test_a_client_that_closes_on_an_open_draw_answers_it_first(site):
    hosted = await site.create(SOLO)
    async with connect(hosted.link("gm"), witness=False) as gm:
        async with connect(hosted.link("ana")) as ana:
            await ana.send("roll", dice="1d6")
            assert ana.awaited_witnesses
        await until(gm, lambda: of_type(gm, "witness_left") and gm.prompt)
        assert of_type(gm, "dice_rolled")[-1].level == "witnessed"


async def test_a_witness_can_step_away_and_come_back(site):
    async with connect((await site.create(SOLO)).link("ana")) as ana:
        await ana.witness(False)
        assert (ana.witnessing, (await roll(ana)).level) == (False, "committed")
        await ana.witness()
        assert (ana.witnessing, (await roll(ana)).level) == (True, "witnessed")
        assert notices(ana) == []


async def test_a_witness_who_answered_hears_that_another_did_not(site):
    hosted = await site.create(options=PATIENT)
    async with connect(hosted.link("ana")) as ana, hosted.socket("bo") as silent:
        enlisted = await silent.command({"type": "enlist", "commitment": "ab" * 32})
        rolling = asyncio.create_task(roll(ana))
        await until(ana, lambda: ana.awaited_witnesses == [enlisted["head"]])
        await hosted.do("gm", "drop_witness", witness=enlisted["head"])
        assert ((await rolling).level, (await rolling).vouched) == ("degraded", False)
        assert notices(ana) == ["degraded"]
        assert "another witness did not" in ana.notices[0].message
        assert (await roll(ana)).vouched


async def test_a_witness_whom_the_gm_drops_is_told_and_stays_out(site):
    hosted = await site.create(SOLO)
    async with connect(hosted.link("ana")) as ana:
        await hosted.do("gm", "drop_witness", witness=ana.receipt.witnesses[0].id)
        assert (await roll(ana)).level == "committed"
        assert notices(ana) == ["dropped"]


async def test_a_third_client_on_a_seat_plays_and_witnesses_once_there_is_room(site, tmp_path):
    hosted = await site.create(SOLO)
    link, receipt = hosted.link("ana"), tmp_path / "ana.json"
    async with (
        connect(link, receipt=receipt) as first,
        connect(link, receipt=receipt),
        connect(link, receipt=receipt) as third,
    ):
        assert (third.witnessing, notices(third)) == (False, ["not_witnessing"])
        await answer(third)
        await first.witness(False)
        await until(third, lambda: third.witnessing)
        await roll(third)
    shared = receipts.read(receipt.read_bytes())
    assert len(shared.witnesses) == 3
    assert (await audited(hosted, shared)).checks["receipt"].verdict == "pass"


@pytest.mark.parametrize("holding", ["notes", "another's receipt"])
async def test_a_file_that_is_not_this_receipt_is_left_alone(site, tmp_path, holding):
    hosted, path = await site.create(), tmp_path / "kept"
    if holding == "notes":
        path.write_text("Dear diary")
    else:
        async with connect(hosted.link("bo"), receipt=path):
            pass
    before = path.read_bytes()
    with pytest.raises(Refusal, match=r"^Receipt: "):
        async with connect(hosted.link("ana"), receipt=path):
            pass
    assert path.read_bytes() == before


async def test_a_receipt_that_cannot_be_saved_is_reported_once_and_the_dice_go_on(site, tmp_path):
    async with connect((await site.create(SOLO)).link("ana"), receipt=tmp_path / "a.json") as ana:
        (tmp_path / ".a.json.new").mkdir()
        assert [(await roll(ana)).vouched for _ in range(2)] == [True, True]
    assert (notices(ana), len(ana.receipt.draws)) == (["receipt"], 2)
