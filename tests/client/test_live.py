"""The client at a real server, over real sockets, on Redis."""

import asyncio
import json
import socket
from contextlib import aclosing

import pytest

from haymaker_client import Code, Link, Refusal, Server, Unreachable, connect
from tests.client.playing import (
    PATIENT,
    SOLO,
    answer,
    audited,
    notices,
    of_type,
    play_out,
    roll,
    until,
)
from tests.support.server import DUEL, HOST_KEY

BARE = [{"name": "Ana", "side": "red"}, {"name": "Bo", "side": "blue"}]


@pytest.mark.parametrize("ruleset", ["flurry", "aftermath"])
async def test_two_witnesses_play_a_fight_out(site, ruleset):
    options = PATIENT | {"round_limit": 3}
    hosted = await site.create(ruleset=ruleset, fighters=BARE, start=False, options=options)
    async with connect(hosted.link("ana")) as ana, connect(hosted.link("bo")) as bo:
        await hosted.do("gm", "start")
        await asyncio.gather(play_out(ana), play_out(bo))
        served = (await hosted.read("ana"))["state"]
        assert json.loads(json.dumps(ana.state, default=bytes.hex)) == served
    rolls = of_type(ana, "dice_rolled")
    assert {(each.level, each.vouched) for each in rolls} == {("witnessed", True)}
    assert " rolls " in ana.narrate(rolls[0])
    assert {event["by"] for event in of_type(bo, "option_chosen") if event.get("by")} >= {
        "ana",
        "bo",
    }
    assert notices(ana) == notices(bo) == []
    report = await audited(hosted, ana.receipt, bo.receipt)
    assert (report.verdict, report.checks["receipt"].verdict) == ("pass", "pass")
    assert ana.receipt.heads[-1].seq >= of_type(ana, "fight_ended")[0].seq


async def test_a_refusal_is_typed_and_even_an_enormous_command_harms_nothing(site):
    async with connect((await site.create(SOLO)).link("ana")) as ana:
        for command, fields, code in [
            ("answer", {"prompt": 1, "option": "pass"}, Code.STALE_PROMPT),
            ("pause", {}, Code.FORBIDDEN),
            ("chat", {"text": object()}, Code.INVALID),
            ("chat", {"text": "x" * 300_000}, Code.TOO_LARGE),
            ("chat", {"text": "x" * 3_000_000}, Code.TOO_LARGE),
        ]:
            with pytest.raises(Refusal) as refused:
                await ana.send(command, **fields)
            assert refused.value.code == code
        await ana.send("chat", text="fine")
        assert [event["text"] for event in of_type(ana, "chat_posted")] == ["fine"]
    with pytest.raises(Refusal, match="has been closed"):
        await ana.send("chat", text="too late")


async def test_a_command_waits_out_an_open_draw(site):
    async with connect((await site.create(SOLO)).link("ana")) as ana:
        rolled = await asyncio.gather(*(roll(ana) for _ in range(4)))
    assert len({event.seq for event in rolled}) == 4
    assert all(event.vouched for event in rolled)


async def test_a_prompt_is_offered_afresh_after_a_pause(site):
    hosted = await site.create(SOLO)
    async with connect(hosted.link("ana")) as ana, aclosing(ana.prompts()) as prompts:
        first = await anext(prompts)
        await hosted.do("gm", "pause")
        await until(ana, lambda: ana.my_prompt is None)
        await hosted.do("gm", "resume")
        assert (await anext(prompts)).id == first.id


async def test_a_spectator_follows_every_event_once_and_sees_no_hidden_number(site):
    hidden = [BARE[0], BARE[1] | {"hidden": True, "control": "gm", "sheet": {"health": 777}}]
    hosted = await site.create(fighters=hidden)
    async with connect(hosted.link("spectator")) as watcher, connect(hosted.link("gm")) as gm:
        assert (watcher.plays, watcher.witnessing, watcher.my_prompt) == (False, False, None)
        await gm.send("damage", fighter="bo", amount=7)
        (hurt,) = of_type(gm, "damage_taken")
        await gm.send("unseal", fighter="bo")
        followed = []
        async for news in watcher.follow(after=2):
            followed += news.events
            if followed[-1].seq >= gm.head.seq:
                break
    assert [event.seq for event in followed] == list(range(3, len(followed) + 3))
    assert (hurt["health"], watcher.events[hurt.seq - 1].get("health")) == (770, None)
    assert watcher.state["fighters"]["bo"]["health"] == 770


async def test_a_fork_and_an_import_raise_no_alarm(site, tmp_path):
    hosted, server = await site.create(SOLO), Server(site.url, HOST_KEY)
    early = await server.export(hosted.id)
    await hosted.play(2)
    async with connect(hosted.link("spectator"), receipt=tmp_path) as watcher:
        prompt = watcher.prompt.id
    made = (await hosted.request("POST", "/fork", json={"prompt": prompt})).json()
    async with connect(Link(site.url, made["id"], made["tokens"]["gm"])) as fork:
        assert (await roll(fork)).vouched
    imported = await server.json("POST", "/v1/fights/import", content=early)
    async with connect(Link(site.url, imported["id"], HOST_KEY), receipt=tmp_path) as reader:
        assert (reader.plays, reader.receipt.fight) == (False, hosted.id)
        assert reader.receipt_path != watcher.receipt_path


async def test_a_lobby_is_created_and_joined(site):
    created = await Server(site.url, HOST_KEY).create(DUEL | {"start": False})
    assert set(created.links) == {"ana", "bo", "gm", "spectator", "invite"}
    link = await Server.of(created.links["invite"]).join(created.id, "Cy", sheet={"bod": 7})
    async with connect(link) as cy:
        assert cy.state["fighters"][cy.seat]["sheet"]["bod"] == 7


async def test_a_wrong_or_revoked_token_is_refused_for_good(site):
    hosted = await site.create(SOLO)
    with pytest.raises(Refusal) as refused:
        async with connect(hosted.link("ana") + "0"):
            pass
    assert refused.value.code == Code.UNAUTHORIZED
    async with connect(hosted.link("ana")) as ana:
        await answer(ana)
        await hosted.request("DELETE", "/links/ana")
        with pytest.raises(Refusal) as refused:
            await until(ana, lambda: False)
    assert refused.value.code == Code.UNAUTHORIZED


async def test_a_server_that_is_not_there_is_named_without_the_token():
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unheard.getsockname()[1]}"
        with pytest.raises(Unreachable, match="haymaker serve") as socket_error:
            async with connect(f"{url}/fights/f1#s3cret"):
                pass
        with pytest.raises(Unreachable, match="haymaker serve") as http_error:
            await Server(url, "s3cret").export("f1")
    assert "s3cret" not in f"{socket_error.value}{http_error.value}"


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("http://host:8420/fights/f1#abc", Link("http://host:8420", "f1", "abc")),
        (" <https://host/table/fights/f1/?at=3#abc>\n", Link("https://host/table", "f1", "abc")),
        ("'host:8420/fights/f1'", Link("http://host:8420", "f1")),
    ],
)
def test_a_link_is_read_as_it_is_pasted(text, link):
    assert Link.parse(text) == Link.parse(str(link)) == link
    assert "abc" not in repr(link)


@pytest.mark.parametrize(
    "text", ["", "f1", "http://host/#key", "ftp://host/fights/f1", "http://host:x/fights/f1"]
)
def test_what_is_no_link_is_refused(text):
    with pytest.raises(Refusal, match="Link should"):
        Link.parse(text)
