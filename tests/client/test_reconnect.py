"""Lost connections, lost replies, killed servers and restored stores."""

import asyncio
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

import pytest

from haymaker_client import Diverged, Link, connect
from tests.client.playing import SOLO, answer, audited, notices, of_type, roll, until
from tests.support.relay import Relay
from tests.support.server import ServerProcess, eventually


@asynccontextmanager
async def relayed(hosted, seat, **options):
    async with Relay(lambda: urlsplit(hosted.site.url).port) as relay:
        link = Link(f"http://127.0.0.1:{relay.port}", hosted.id, hosted.tokens[seat])
        async with connect(link, **options) as fight:
            yield fight, relay


async def logged(hosted, kind):
    async def found():
        return [event for event in await hosted.events() if event["type"] == kind]

    return await eventually(found)


async def test_an_answer_whose_reply_is_lost_takes_effect_once_and_nothing_is_missed(site):
    hosted = await site.create(SOLO)
    async with relayed(hosted, "ana", witness=False) as (ana, relay):
        relay.strands[0].losing_replies = True
        answering = asyncio.create_task(ana.answer(ana.prompt))
        await logged(hosted, "option_chosen")
        await hosted.play(2)
        relay.cut()
        assert (await answering)[0]["by"] == "ana"
        served = await hosted.events()
        assert [event.record.hash.hex() for event in ana.events] == [e["hash"] for e in served]
        assert [event.get("by") for event in served].count("ana") == 1
        assert ana.prompt.id == (await hosted.read())["prompt"]["id"]


async def test_a_line_that_falls_silent_is_given_up_and_dialled_again(site):
    hosted = await site.create(SOLO)
    async with relayed(hosted, "ana", witness=False, patience=1) as (ana, relay):
        relay.strands[0].flowing.clear()
        await ana.send("chat", text="anyone there?")
        assert len(relay.strands) > 1
        relay.strands[0].flowing.set()
        await ana.send("chat", text="good")
        assert [event["text"] for event in of_type(ana, "chat_posted")] == ["anyone there?", "good"]


async def test_a_witness_who_is_cut_off_is_back_before_their_next_answer(site):
    async with relayed(await site.create(SOLO), "ana") as (ana, relay):
        relay.cut()
        await until(ana, lambda: not ana.connected)
        await answer(ana)
        assert of_type(ana, "dice_rolled")[-1].vouched
        assert notices(ana) == []


async def test_an_open_draw_and_unsettled_commands_outlive_a_killed_server(redis_url, tmp_path):
    async with ServerProcess(tmp_path, redis_url) as server:
        hosted = await server.create(SOLO)
        async with relayed(hosted, "ana") as (ana, relay):
            relay.strands[0].losing_replies = True
            rolling = asyncio.create_task(roll(ana))
            await logged(hosted, "draw_opened")
            server.kill()
            await until(ana, lambda: not ana.connected)
            saying = asyncio.create_task(ana.send("chat", text="still here"))
            await server.start()
            assert (await rolling).vouched
            await saying
            assert (await roll(ana)).vouched
        kinds = ("free_roll_called", "chat_posted", "witness_enlisted", "witness_returned")
        assert [len(of_type(ana, kind)) for kind in kinds] == [2, 1, 1, 1]
        assert notices(ana) == []
        assert (await audited(hosted, ana.receipt)).verdict == "pass"


async def test_a_client_that_is_ahead_of_a_restored_store_is_told(
    redis_server, redis_url, tmp_path
):
    receipt = tmp_path / "ana.json"
    async with ServerProcess(tmp_path, redis_url) as server:
        hosted = await server.create(SOLO)
        database, stream = int(redis_url.rpartition("/")[2]), f"haymaker:{{{hosted.id}}}:events"
        redis_server.call("COPY", stream, "older", db=database)
        async with connect(hosted.link("ana"), receipt=receipt) as ana:
            await roll(ana)
            server.kill()
            redis_server.call("RENAME", "older", stream, db=database)
            await server.start()
            with pytest.raises(Diverged):
                await until(ana, lambda: False)
        kept = receipt.read_bytes()
        with pytest.raises(Diverged):
            async with connect(hosted.link("ana"), receipt=receipt):
                pass
        assert receipt.read_bytes() == kept
