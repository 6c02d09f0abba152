"""Secret rolls, whispers and reserves go into a backup, and never into a post."""

import asyncio
import json

from haymaker_server.stores import open_store
from tests.archive.past import haymaker
from tests.server.test_discord import all_posted
from tests.server.test_webhooks import LOOPBACK, Receiver, pass_the_turn
from tests.support.internals import verify
from tests.support.server import LONG_DUEL, serve

LURKER = {"id": "lurker", "name": "Marked lurker", "side": "blue", "control": "gm", "reserve": True}
MARKS = ("Marked", "lurker", "+7300")


async def keep_secrets(fight):
    await fight.do("gm", "roll", dice="1d20+7300", label="Marked check", secret=True)
    await fight.do("gm", "whisper", to="ana", text="Marked words")
    await fight.do("ana", "whisper", text="Marked reply")
    await fight.do("gm", "add_fighters", fighters=[LURKER | {"id": "late", "name": "Marked late"}])
    await fight.do("gm", "move_fighter", fighter="lurker", hex=[0, 5], reason="Marked reason")


async def test_no_post_and_no_other_seats_recap_holds_a_secret(tmp_path):
    store = await open_store(None, tmp_path)
    async with Receiver().listening() as hook, serve(store, webhook_hosts=LOOPBACK) as site:
        for kind in ("json", "discord"):
            webhook, fighters = {"url": hook.url, "format": kind}, [*LONG_DUEL["fighters"], LURKER]
            fight = await site.create(fighters=fighters, webhook=webhook)
            posts = [await hook.next()]
            await keep_secrets(fight)
            recap = (await fight.request("GET", "/recap", "bo")).text
            await pass_the_turn(fight)
            posts.append(await hook.next())
            await fight.request("POST", "/webhook/test")
            posts.append(await hook.next())
            assert "The GM makes a secret roll." in json.dumps(posts[1])
            told = json.dumps(posts) + recap
            for address in (site.url, fight.id):
                told = told.replace(address, "")
            assert [mark for mark in (*MARKS, *fight.tokens.values()) if mark in told] == []

            await fight.do("gm", "send_in", fighters=["lurker"])
            await fight.do("gm", "end")
            while "Marked lurker joins the fight" not in json.dumps(post := await hook.next()):
                pass
            assert "Marked late" not in json.dumps(post)
            await fight.request("DELETE", "/webhook")
            await all_posted(site)
            hook.posts = asyncio.Queue()
    await store.close()


async def test_a_restored_backup_keeps_each_secret_for_its_own_readers(tmp_path, redis_url):
    store, file = await open_store(None, tmp_path / "old"), tmp_path / "all.backup"
    async with serve(store) as old:
        fight = await old.create(fighters=[*LONG_DUEL["fighters"], LURKER])
        await keep_secrets(fight)
        before = {seat: await fight.events(seat) for seat in ("gm", "ana", "bo")}
        assert await haymaker("backup", file, "--data", tmp_path / "old") == 0
    await store.close()

    assert await haymaker("restore", file, "--store", redis_url) == 0
    store = await open_store(redis_url, tmp_path / "new")
    async with serve(store) as new:
        moved = fight.on(new)
        after = {seat: await moved.events(seat) for seat in before}
        assert after == before
        assert [str(events).count("Marked words") for events in after.values()] == [1, 1, 0]
        assert "Marked" not in str(after["bo"])
        reserves = (await moved.read())["state"]["reserves"]
        assert {each["id"] for each in reserves} == {"lurker", "late"}
        await moved.do("gm", "send_in", fighters=["lurker", "late"])
        await moved.do("gm", "roll", dice="1d6", secret=True)
        rolls = [each["seq"] for each in await moved.events() if each["type"] == "secret_rolled"]
        for roll in rolls:
            await moved.do("gm", "unseal", roll=roll)
        assert verify((await moved.request("GET", "/export", "bo")).content).verdict == "pass"
    await store.close()
