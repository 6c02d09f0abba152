import argparse
import asyncio
import gc
import re
import subprocess
import sys
import weakref
from contextlib import suppress
from dataclasses import fields
from itertools import pairwise

import pytest
from websockets.exceptions import ConnectionClosed

from haymaker_server.application import rate_limits
from haymaker_server.cli import serve
from haymaker_server.config import ServerLimits
from haymaker_server.live import periodic
from tests.production.probes import chat, until
from tests.stores.chains import write
from tests.support.server import DUEL, LONG_DUEL, ServerProcess, frame

LIMITS = [limit.name for limit in fields(ServerLimits)]


def parsed(*words):
    parser = argparse.ArgumentParser()
    serve.configure(parser)
    return parser.parse_args(words)


@pytest.mark.parametrize("name", LIMITS)
def test_each_limit_has_a_flag_a_variable_and_a_row_in_the_docs(name, monkeypatch, pytestconfig):
    flag, default = f"--limit-{name.replace('_', '-')}", getattr(ServerLimits, name)
    monkeypatch.setenv(f"HAYMAKER_LIMIT_{name.upper()}", str(default + 1))
    assert getattr(serve.read_limits(parsed()), name) == default + 1
    assert getattr(serve.read_limits(parsed(flag, str(default + 2))), name) == default + 2
    manual = (pytestconfig.rootpath / "docs" / "limits.md").read_text()
    assert f"| `{flag}` | {default:,} |" in manual


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("LIMIT_SOCKETS", "0"),
        ("LIMIT_NESTING", "5000"),
        ("LIMIT_EVENTS", "many"),
        ("HEARTBEAT_SECONDS", "nan"),
        ("WORKERS", "-1"),
        ("REPLICAS", "-1"),
        ("LOG_FORMAT", "xml"),
    ],
)
def test_a_senseless_setting_is_refused_by_name(name, value, monkeypatch, capsys):
    monkeypatch.setenv(f"HAYMAKER_{name}", value)
    with pytest.raises(SystemExit):
        parsed()
    assert f"argument --{name.lower().replace('_', '-')}: '{value}'" in capsys.readouterr().err


def test_origins_are_written_as_a_browser_sends_them():
    given = parsed("--allow-origin", "HTTPS://A.example:443/,*", "--allow-origin", "http://b:81")
    assert given.allow_origin == ["https://a.example", "*", "http://b:81"]
    with pytest.raises(SystemExit):
        parsed("--allow-origin", "https://a.example/page")


async def test_a_real_server_keeps_to_its_settings(tmp_path):
    flags = ("--limit-text-length", "5", "--heartbeat-seconds", "0.05")
    async with ServerProcess(
        tmp_path, None, *flags, HAYMAKER_ALLOW_ORIGIN="http://a,http://b"
    ) as s:
        fight = await s.create()
        async with fight.socket("ana") as ana, fight.connect(origin="http://b"):
            assert (await ana.command(chat("too long")))["code"] == "too_large"
            for _ in range(5):
                await ana.until(lambda received: received["type"] == "heartbeat")


def test_the_open_file_limit_is_raised_and_sockets_are_held_under_it():
    script = (
        "import resource as r; r.setrlimit(r.RLIMIT_NOFILE, (100, 1000))\n"
        "from haymaker_server.process.web_server import allow_sockets\n"
        "print(allow_sockets(20_000), r.getrlimit(r.RLIMIT_NOFILE)[0])"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"744", b"1000"]


async def test_past_each_size_comes_a_refusal_and_play_goes_on(node):
    sizes = {"frame_bytes": 1024, "upload_bytes": 2048, "nesting": 6, "name_length": 9}
    site = await node(limits=sizes | {"fighters": 2, "events": 30, "open_disputes": 1})
    fight = await site.create(LONG_DUEL)
    for path, body, code in [
        ("", {"json": DUEL | {"title": "x" * 1024}}, "too_large"),
        ("", {"json": DUEL | {"title": "x" * 10}}, "too_large"),
        ("", {"json": DUEL | {"fighters": [{"name": "Rat", "count": 3}]}}, "limit_reached"),
        ("/import", {"content": bytes(2049)}, "too_large"),
    ]:
        assert (await site.request("POST", f"/v1/fights{path}", **body)).json()["code"] == code
    async with fight.socket("gm") as gm:
        await gm.send(frame(chat("x" * 1024)))
        assert (await gm.receive())["code"] == "too_large"
        deep = await gm.command({"type": "edit_options", "options": {"a": [[[[[[]]]]]]}})
        assert re.search("nest|deep", deep["message"])
        rolled = await gm.command({"type": "roll", "dice": "1d6"})
        dispute = {"type": "dispute", "roll": rolled["head"], "reason": "Too good"}
        assert (await gm.command(dispute))["type"] == "update"
        assert (await fight.command("ana", dispute))["code"] == "limit_reached"
        while gm.head < 30:
            await gm.command(chat("more"))
        assert (await gm.command(chat("more")))["code"] == "limit_reached"
        assert (await gm.command({"type": "end"}))["finished"]
        await gm.send(frame(chat("x" * 5000)))
        assert await gm.closed() == 1009


async def test_a_crowd_of_watchers_keeps_no_player_out_until_the_server_is_full(node, stack):
    fight = await (await node(limits={"sockets": 6, "sockets_a_fight": 4})).create()

    async def turned_away(seat):
        async with fight.connect() as late:
            with suppress(ConnectionClosed):  # A full server does not wait for the hello.
                await late.send({"type": "hello", "token": fight.tokens[seat]})
            return (await late.receive())["code"]

    for _ in range(4):
        await stack.enter_async_context(fight.socket("spectator"))
    assert await turned_away("spectator") == "limit_reached"
    for seat in ("ana", "bo"):
        await stack.enter_async_context(fight.socket(seat))
    assert await turned_away("gm") == "unavailable"


async def test_a_seat_that_sends_too_fast_is_refused_alone_and_still_told_of_repeats(
    node, monkeypatch
):
    monkeypatch.setattr(rate_limits, "ticks", lambda: 10**12)
    fight = await (await node(limits={"commands_a_second": 1})).create()
    async with fight.socket("ana") as ana:
        settled = [await ana.command(chat("hi"), str(n)) for n in range(11)]
        assert [each.get("code") for each in settled] == [None] * 10 + ["rate_limited"]
        assert (await ana.command(chat("hi"), "0"))["type"] == "done"
        assert (await fight.command("ana", chat("by HTTP")))["code"] == "rate_limited"
        await fight.do("bo", "chat", text="unaffected")
        monkeypatch.setattr(rate_limits, "ticks", lambda: 10**12 + 1000)
        assert (await ana.command(chat("hi"), "10"))["type"] == "update"


async def test_a_crowd_that_reads_long_logs_gets_its_pages_a_few_at_a_time(store):
    """Pages that arrived together would all be worked on before any command was heard."""
    await write(store, "long", count=1000)
    arrived, arrivals = [], []

    async def read(limit):
        arrived.append(len(await store.logs.read("long", 0, limit)))

    crowd = asyncio.gather(*(read(1000) for _ in range(30)), read(10))
    while not crowd.done():
        arrivals.append(arrived.count(1000))
        await asyncio.sleep(0)
    assert max(later - earlier for earlier, later in pairwise([*arrivals, 30])) <= 2
    assert arrived.index(10) < 30


async def test_an_idle_fight_leaves_memory_without_the_collector_and_comes_back(
    node, redis_url, monkeypatch
):
    monkeypatch.setattr(periodic, "_CHECK_SECONDS", 0.05)
    monkeypatch.setattr("haymaker_server.live.projector._QUIET_MS", 0)
    site = await node(redis_url, limits={"idle_seconds": 0})
    watched = await site.create()
    service = site.service
    gc.disable()
    try:
        async with watched.socket("spectator"):
            fight = await site.create(LONG_DUEL)
            async with fight.socket("ana") as ana:
                live = weakref.ref(service.registry.fights[fight.id])
                await fight.play(3)
                await ana.command({"type": "enlist", "commitment": "ab" * 32})
            await until(lambda: live() is None)
            assert list(service.registry.fights) == [watched.id]
    finally:
        gc.enable()
    await until(lambda: not service.node.projector.holds(fight.id))
    assert (await fight.events())[-1]["type"] == "witness_left"
