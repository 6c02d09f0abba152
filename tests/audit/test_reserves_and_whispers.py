"""Reserves, secret rolls and whispers reach nobody else by any route, fork or import."""

import json
import re

from haymaker.kernel.dice import commitment
from haymaker.log import fightfile
from tests.archive.past import export, fork, import_file, install, listed, verified
from tests.audit.forgery import Scene
from tests.audit.readings import GM_ONLY, readings, routes_that_read, searchable
from tests.client.test_released_free_rolls import typescript_levels
from tests.support import released
from tests.support.released import PATIENT, released_player
from tests.support.server import Hosted, serve

WORD = "vorpalmarker"
MARKER = re.compile(f"{WORD}|{WORD.encode().hex()}".encode(), re.IGNORECASE)
SEEN = [{"id": key, "name": key.title(), "sheet": {"health": 300}} for key in ("ana", "bo")]
LURKER = {"id": WORD, "name": WORD.title(), "side": WORD, "reserve": True, "control": "player"}


async def assert_unseen(fight, seats, routes):
    for seat in seats:
        for path in await readings(fight, routes):
            response = await fight.request("GET", path, seat)
            assert response.status_code == 200 or path in GM_ONLY, (path, response.text)
            assert not MARKER.search(searchable(response)), (seat, path)
        async with fight.socket(seat, narrate=True, raw=True) as socket:
            assert not MARKER.search("".join(socket.raw).encode())


async def test_nothing_secret_reaches_another_seat(site):
    fight = await site.create(fighters=[*SEEN, LURKER], options={"unseal_at_end": False})
    assert set(fight.created["tokens"]["seats"]) == {"ana", "bo"}
    prompt, routes = (await fight.read())["prompt"]["id"], await routes_that_read(site)
    async with (
        fight.socket("ana", narrate=True, raw=True) as ana,
        fight.socket("spectator", narrate=True, raw=True) as spectator,
        fight.socket("bo", narrate=True) as bo,
        fight.socket("gm") as gm,
    ):
        more = [{"name": f"{WORD} kin", "count": 2, "reserve": True}]
        await fight.do("gm", "add_fighters", fighters=more, reason=WORD)
        await fight.do("gm", "move_fighter", fighter=WORD, hex=[0, 5], reason=WORD)
        await fight.do("gm", "remove_fighter", fighter=f"{WORD}-kin2")
        await fight.do("gm", "roll", dice="d20", label=WORD, secret=True)
        await fight.do("bo", "roll", dice="d20", label=WORD, secret=True)
        await fight.do("bo", "whisper", text=WORD)
        head = (await fight.do("gm", "whisper", to="bo", text=WORD))["head"]
        for socket in (ana, spectator, bo, gm):
            await socket.reach(head)
        assert not MARKER.search("".join([*ana.raw, *spectator.raw]).encode())
        assert "reserves" not in "".join([*ana.raw, *bo.raw])
        assert [e["type"] for e in bo.events if WORD in json.dumps(e)] == [
            "secret_rolled", "whispered", "whispered",
        ]  # fmt: skip
        told = [json.loads(each).get("changes", {}) for each in gm.raw]
        assert [len(each["reserves"]) for each in told if "reserves" in each] == [3, 3, 2]
    await assert_unseen(fight, ["ana"], routes)
    assert not MARKER.search(json.dumps(await listed(site)).encode())
    copy = await import_file(site, await export(fight))
    assert len((await copy.read())["state"]["reserves"]) == 2
    assert not MARKER.search(await export(copy, "ana"))

    await fight.do("gm", "send_in", fighters=[WORD])
    assert WORD in (await fight.read("ana"))["state"]["seats"]
    child = await fork(fight, prompt)
    assert set(child.created["tokens"]["seats"]) == {"ana", "bo"}
    await assert_unseen(child, ["spectator"], ["", "/events", "/export"])
    await child.do("gm", "send_in", fighters=[WORD])
    await child.do("gm", "roll", dice="d20", secret=True)
    assert (await verified(child)).verdict == "pass"
    links = [each["link"] for each in await child.events() if each["type"] == "secret_rolled"]
    assert len(set(links)) == 3


async def test_a_fight_anchored_with_no_secret_dice_commits_to_some_first(store, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("haymaker.referee.transaction.commitment", lambda link: None)
        old = Scene(start=False)
    installed = await install(store, old, epoch=(await store.epoch()).encode())
    async with serve(store) as site:
        fight = Hosted(site, installed)
        for _ in range(2):
            await fight.do("gm", "roll", dice="d20", secret=True)
        committed, first, _ = (await fight.events())[-3:]
        report = await verified(fight)
    assert (committed["by"], first["by"]) == ("@server", "gm")
    assert commitment(bytes.fromhex(first["link"])).hex() == committed["commitment"]
    assert (report.verdict, [roll.level for roll in report.rolls]) == ("pass", ["committed"] * 2)
    [warning] = report.warnings
    assert f"secret roll {first['seq']} was logged only just before it" in warning


async def test_the_released_clients_raise_no_alarm(site, tmp_path):
    fighters = [*SEEN, LURKER | {"hidden": True}, {"name": "Wolf", "reserve": True}]
    fight = await site.create(fighters=fighters, options=PATIENT | {"unseal_at_end": True})
    async with released_player(fight, "ana") as ana, released_player(fight, "gm") as gm:
        await ana.play(2)
        await fight.do("gm", "whisper", to="ana", text="Look out")
        await ana.send("whisper", text="Where?")
        await ana.send("roll", dice="4d6kh3", secret=True)
        secret = (await fight.do("gm", "roll", dice="d20", secret=True))["head"]
        await gm.send("add_fighters", fighters=[{"name": "Late", "reserve": True}])
        await gm.send("send_in", fighters=[WORD, "wolf"])
        await gm.send("unseal", roll=secret)
        await ana.play(3)
        await gm.send("end")
    assert (await verified(fight, "ana")).verdict == "pass"
    source = released.unpack(released.RELEASE, tmp_path, "clients/web/src")
    records = fightfile.read(await export(fight)).records
    assert "witnessed" in await typescript_levels(source, records, tmp_path / "check.cjs")
