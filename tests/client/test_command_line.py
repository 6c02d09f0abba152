"""`haymaker new`, `play` and `demo`, and the example bot."""

import asyncio
import json
import os
import pty
import re
import signal
import subprocess
import sys
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import pytest

from haymaker import audit
from haymaker.log import fightfile, receipts
from haymaker_client import Link, connect
from haymaker_server.cli import main
from tests.client.playing import PATIENT, SOLO, audited, of_type, roll, run, started, until
from tests.support.installs import install
from tests.support.server import HOST_KEY, eventually

ROOT = Path(__file__).parents[2]


@pytest.fixture
def haymaker(capsys, monkeypatch):
    """Runs a command in this process, which is quicker. It gives what `run` does."""
    for name in [name for name in os.environ if name.startswith("HAYMAKER_")]:
        monkeypatch.delenv(name)

    async def command(*words):
        status = await asyncio.to_thread(main, [str(word) for word in words])
        return status, *capsys.readouterr()

    return command


@asynccontextmanager
async def playing(link, folder, **more):
    process = await started("play", link, folder=folder, **more)
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()


async def test_new_prints_a_working_link_for_each_seat(site, haymaker):
    at = ("--server", site.url, "--host-key", HOST_KEY)
    status, output, _ = await haymaker("new", ROOT / "examples/encounters/prize-fight.yaml", *at)
    links = dict(re.findall(r"(\w+) +(http\S+)", output))
    assert (status, list(links)) == (0, ["ana", "bo", "gm", "spectator"])
    for seat, link in links.items():
        async with connect(link) as fight:
            assert (fight.seat, fight.state["status"]) == (seat, "live")
    _, output, _ = await haymaker("new", "water-rights", "--lobby", "--json", *at)
    async with connect(json.loads(output)["links"]["invite"]) as fight:
        assert (fight.state["ruleset"], fight.state["status"]) == ("aftermath", "lobby")


async def test_a_mistake_gets_one_line(site, haymaker, tmp_path):
    at = ("--server", site.url)
    for words, complaint in [
        (("new", "prize-fight", *at), "takes the server's host key"),
        (("new", "prize-fight", *at, "--host-key", "wrong"), "not the server's host key"),
        (("new", tmp_path / "gone.yaml", *at), "gone.yaml"),
        (("play", "f1"), "should look like"),
        (("demo", "--ruleset", "chess"), "flurry"),
        (("demo", "--store", "mongodb://127.0.0.1"), "redis"),
        (("demo", "--out", tmp_path / "gone/a.fight"), "a folder that exists"),
    ]:
        status, output, errors = await haymaker(*words)
        assert (status, output, errors.count("\n")) == (1, "", 1), words
        assert complaint in errors


async def test_a_piped_player_and_the_example_bot_fight_to_the_end(site, tmp_path):
    hosted = await site.create(options=PATIENT | {"round_limit": 2})
    bot = [sys.executable, ROOT / "examples/outside_bot.py"]
    played, botted = await asyncio.gather(
        run("play", hosted.link("ana"), "--receipt", "a.json", typed="\n" * 99, folder=tmp_path),
        run(hosted.link("bo"), program=bot, folder=tmp_path),
    )
    assert (played[0], played[2], botted[0], botted[2]) == (0, "", 0, "")
    assert "The fight is over" in played[1]
    assert botted[1] == f"Winner: {(await hosted.read())['state']['winner']!r}\n"
    report = await audited(hosted, receipts.read((tmp_path / "a.json").read_bytes()))
    assert (report.verdict, report.checks["receipt"].verdict) == ("pass", "pass")


async def test_play_ends_on_a_dishonest_host_and_says_why(site, host, tmp_path):
    link = host.link("changed_face", await site.create(SOLO), "ana")
    status, _, errors = await run("play", link, typed="1\n" * 9, folder=tmp_path)
    assert status == 1
    assert re.fullmatch(r"haymaker: the server cannot be trusted.*Keep your receipt.*\n", errors)


async def test_play_says_how_to_go_on_from_a_past_that_has_changed(site, host, tmp_path):
    link = host.link("rewritten_past", await site.create(SOLO), "ana")
    async with connect(link, receipt=tmp_path / "a.json"):
        pass
    status, _, errors = await run("play", link, "--receipt", "a.json", folder=tmp_path)
    assert status == 1
    assert re.fullmatch(r"haymaker: .*diverged.*in a\.json\..*a new file with --receipt\n", errors)


async def test_play_withdraws_before_it_is_stopped_or_hung_up_on(site, tmp_path):
    hosted = await site.create(SOLO)
    async with (
        connect(hosted.link("gm"), witness=False) as gm,
        playing(hosted.link("ana"), tmp_path, process_group=0) as play,
    ):

        async def stopped():
            return os.waitid(os.P_PID, play.pid, os.WSTOPPED | os.WNOHANG)

        await play.stdout.readuntil(b"What do you do?")
        play.send_signal(signal.SIGTSTP)
        await eventually(stopped)
        assert (await roll(gm)).level == "committed"
        play.send_signal(signal.SIGCONT)
        await until(gm, lambda: gm.state["witnesses"])
        assert (await roll(gm)).level == "witnessed"
        play.send_signal(signal.SIGHUP)
        await until(gm, lambda: not gm.state["witnesses"])
        assert [event["reason"] for event in of_type(gm, "witness_left")] == ["withdrew"] * 2
        assert await play.wait() == 130


async def test_play_at_a_real_terminal(site, tmp_path):
    hosted, screen = await site.create(SOLO), bytearray()
    keyboard, terminal = pty.openpty()
    loop = asyncio.get_running_loop()
    loop.add_reader(keyboard, lambda: screen.extend(os.read(keyboard, 65536)))

    async def shown(text):
        async def found():
            return text in b" ".join(re.sub(rb"\x1b\[[\d;?]*\w", b" ", screen).split())

        await eventually(found)

    try:
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
        async with playing(hosted.link("ana"), tmp_path, **streams) as play:
            await shown(b"Something else...")
            await shown(b"witnessing | your choice")
            os.write(keyboard, b"2\r")
            await shown(b"[witnessed by you]")
            os.write(keyboard, b"\x03")
            await shown(b"Your receipt is saved in")
            assert await play.wait() == 0
    finally:
        loop.remove_reader(keyboard)
        os.close(keyboard)
        os.close(terminal)
    assert (await hosted.events())[-1]["reason"] == "withdrew"


async def test_the_demo_keeps_an_aftermath_fight_in_redis_and_in_a_file(site, redis_url, tmp_path):
    words = ("demo", "--ruleset", "aftermath", "--store", redis_url, "--out", "a.fight")
    status, output, errors = await run(*words, folder=tmp_path)
    assert (status, errors) == (0, "")
    assert re.search(r"(?s)Aftermath rules.*leaping kick.*over.*Rolls: \d+ witnessed\. ", output)
    saved = fightfile.read((tmp_path / "a.fight").read_bytes())
    assert audit.verify(saved).verdict == "pass"
    async with connect(Link(site.url, saved.header.fight, HOST_KEY)) as kept:
        assert kept.finished
        assert kept.events[saved.header.head - 1].record.hash == saved.header.hash


async def test_the_demo_runs_from_any_folder_once_a_wheel_is_installed(tmp_path):
    def python(*words, program=sys.executable, folder=tmp_path):
        return run(*words, program=[program], folder=folder)

    home = tmp_path / "home"
    await asyncio.to_thread(install, home, ROOT)
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    status, output, errors = await python("demo", program=home / "bin/haymaker", folder=elsewhere)
    assert (status, errors) == (0, "")
    assert re.search(r"(?s)Flurry rules.*The fight is over.*Rolls: \d+ witnessed\. ", output)
    assert list(elsewhere.iterdir()) == []
    where = (
        "import sys, haymaker_server.encounters as e; print(e.__file__, sys.path, *e.ready_made())"
    )
    _, output, _ = await python("-c", where, program=home / "bin/python")
    assert output.startswith(str(home))
    assert "prize-fight" in output
    assert str(ROOT / "domain") not in output


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("from haymaker_server.cli import play", {"asyncio", "msgspec", "pydantic"}),
        ("import haymaker_client.terminal.app", {"httpx"}),
    ],
)
def test_the_terminal_loads_only_what_it_needs_so_far(code, unwanted):
    listing = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    assert not unwanted.intersection(subprocess.check_output(listing, text=True).split())
