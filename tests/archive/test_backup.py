"""Moving house: backup and restore, between stores and beside running servers."""

import asyncio
import io
import sys
from contextlib import asynccontextmanager

import pytest

from haymaker.kernel.records import Head
from haymaker_server.auth import tokens
from haymaker_server.auth.keys import HOST_KEY, make_host_key_once, replace_host_key
from haymaker_server.maintenance import backupfile
from haymaker_server.maintenance.backup import back_up
from haymaker_server.maintenance.backupfile import BadBackup, FightPart, Reader, Writer
from haymaker_server.stores import open_store
from tests.archive.past import (
    AMBUSH,
    brawl,
    export,
    haymaker,
    install,
    listed,
    tamper,
    verified,
)
from tests.support.ring import fair_fight
from tests.support.server import DUEL, LONG_DUEL, serve

CHAT = {"type": "chat", "text": "Once"}


@asynccontextmanager
async def house(folder, url=None):
    store = await open_store(url, folder)
    try:
        async with serve(store) as site:
            site.store, site.flags = store, ["--store", url] if url else ["--data", folder]
            yield site
    finally:
        await store.close()


async def backed_up(store):
    file = io.BytesIO()
    await back_up(store, file, lambda *_: None)
    return file.getvalue()


async def test_a_live_fight_moves_from_sqlite_to_redis_and_back(tmp_path, redis_url):
    file, home = tmp_path / "all.backup", tmp_path / "home"
    async with house(home) as old:
        host_key = await make_host_key_once(old.store.settings)
        creator_key = (await old.service.keys.issue("The club"))[1]
        fight = await old.create(AMBUSH)
        await brawl(fight, 3)
        await fight.command("ana", CHAT, "first")
        exported, rows = await export(fight), await listed(old)
        assert await haymaker("backup", file, *old.flags) == 0
    assert sys.platform == "win32" or file.stat().st_mode & 0o077 == 0

    assert await haymaker("restore", file, "--store", redis_url) == 0
    async with house(tmp_path, redis_url) as new:
        moved = fight.on(new)
        assert (await listed(new, host_key), await export(moved)) == (rows, exported)
        assert (await listed(new, creator_key))["fights"] == []
        assert (await moved.command("ana", CHAT, "first"))["type"] == "done"
        await moved.command("ana", CHAT, "second")
        await brawl(moved, 3)
        await moved.request("DELETE", "/links/spectator")
        exported = await export(moved)
        assert await haymaker("backup", file, *new.flags) == 0

    async with house(home) as old:
        back = fight.on(old)
        await back.read()
        assert await haymaker("restore", file, *old.flags) == 0
        assert await export(back) == exported
        assert (await back.request("GET", "", "spectator")).status_code == 401
        assert (await back.command("ana", CHAT, "second"))["type"] == "done"
        await brawl(back, 3)
        report = await verified(back)
        assert report.verdict == "pass"
        assert [anchor.reason for anchor in report.anchors] == ["start", "restore", "restore"]


async def test_a_backup_taken_during_play_holds_the_secrets_of_the_head_it_copied(site):
    store, fight = site.service.store, await site.create(LONG_DUEL)
    heads, links = store.logs.heads, {}

    async def reissue():
        token = (await fight.request("POST", "/links/ana")).json()["token"]
        links[(await fight.read())["head"]] = tokens.digest(token)

    for before in (True, False):

        async def interrupted(fights, before=before):
            store.logs.heads = heads
            early = await heads(fights)
            await reissue()
            return await heads(fights) if before else early

        store.logs.heads = interrupted
        [(part, _)] = Reader(io.BytesIO(await backed_up(store))).check().fights
        assert part.secrets["token:ana"] == links[part.head.seq]
        assert tokens.EPOCH not in part.secrets

    playing = asyncio.create_task(brawl(fight, 10))
    while not playing.done():
        assert len(Reader(io.BytesIO(await backed_up(store))).check().fights) == 1
    await playing


async def test_restore_never_shortens_or_overwrites_a_fight_unless_told_to(tmp_path, capsys):
    early, late = tmp_path / "early", tmp_path / "late"
    async with house(tmp_path / "home") as site:
        fight = await site.create(LONG_DUEL)
        await haymaker("backup", early, *site.flags)
        first = await export(fight)
        await brawl(fight, 3)
        await haymaker("backup", late, *site.flags)
        second, ahead = await export(fight), await fight.read()

        for file, said in ((late, "1 already there"), (early, "kept, since the store's copy")):
            assert await haymaker("restore", file, *site.flags) == 0
            assert said in capsys.readouterr().out
            assert await export(fight) == second

        assert await haymaker("restore", early, "--replace", *site.flags) == 0
        assert await export(fight) == first
        async with fight.connect() as socket:
            hello = {"type": "hello", "token": fight.tokens["ana"], "after": ahead["head"]}
            await socket.send(hello | {"hash": ahead["hash"]})
            assert (await socket.receive())["code"] == "diverged"
        await brawl(fight, 2)
        assert (await verified(fight)).anchors[-1].reason == "restore"

        third = await export(fight)
        assert await haymaker("restore", late, *site.flags) == 1
        assert "played on differently" in capsys.readouterr().out
        assert await export(fight) == third


async def test_restore_says_what_it_does_about_keys(tmp_path, capsys):
    file = tmp_path / "backup"
    async with house(tmp_path / "ours") as ours, house(tmp_path / "theirs") as theirs:
        for site in (ours, theirs):
            await make_host_key_once(site.store.settings)
        await theirs.create()
        await haymaker("backup", file, *theirs.flags)
        own = await ours.create()
        our_keys, their_keys = [await site.store.settings.all() for site in (ours, theirs)]

        assert await haymaker("restore", file, *ours.flags) == 1
        assert "--keys backup or --keys store" in capsys.readouterr().err
        assert [each async for each in ours.store.logs.fights()] == [own.id]

        assert await haymaker("restore", file, "--keys", "store", *ours.flags) == 0
        assert "keeps its signing key" in capsys.readouterr().out
        assert await ours.store.settings.all() == our_keys
        assert len((await listed(ours))["fights"]) == 2

        assert await haymaker("restore", file, "--keys", "backup", *ours.flags) == 0
        assert "Restart any running server" in capsys.readouterr().out
        assert await ours.store.settings.all() == their_keys

        newer = await replace_host_key(theirs.store.settings)
        assert await haymaker("restore", file, *theirs.flags) == 0
        assert "keeps its host key" in capsys.readouterr().out
        assert await theirs.store.settings.get(HOST_KEY) == tokens.digest(newer)


async def test_a_damaged_fight_is_left_out_aloud_and_an_older_backup_mends_it(tmp_path, capsys):
    file, home = tmp_path / "backup", tmp_path / "home"
    async with house(home) as site:
        for name in "abc":
            await install(site.store, fair_fight(DUEL), name)
        assert await haymaker("backup", file, *site.flags) == 0
        good = file.read_bytes()
        of_b = "fight = (SELECT number FROM fights WHERE id = 'b')"
        tamper(home, f"UPDATE events SET body = x'80' WHERE seq = 5 AND {of_b}")

        assert await haymaker("backup", file, *site.flags) == 1
        assert "Left out b, which is damaged at event 5" in capsys.readouterr().err
        assert file.read_bytes() == good
        partial = Reader(io.BytesIO((tmp_path / "backup.partial").read_bytes())).check()
        assert [part.id for part, _ in partial.fights] == ["a", "c"]

        assert await haymaker("restore", file, *site.flags) == 1
        assert "b: not restored: the store's copy is damaged" in capsys.readouterr().out
        assert await haymaker("restore", file, "--replace", *site.flags) == 0
        assert (await site.request("GET", "/v1/fights/b/export")).status_code == 200

        await site.store.logs.delete("a")
        await install(site.store, fair_fight(DUEL, seed=1), "a")
        assert await haymaker("restore", file, "--replace", *site.flags) == 1
        assert "another fight has its id" in capsys.readouterr().out


async def test_a_bad_backup_is_refused_before_anything_is_written(site, tmp_path, monkeypatch):
    await install(site.service.store, table := fair_fight(DUEL))
    whole = await backed_up(site.service.store)
    for place in range(0, len(whole), 13):
        flipped = whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]
        for bad in (whole[:place], flipped):
            with pytest.raises(BadBackup):
                Reader(io.BytesIO(bad)).check()

    def written(records):
        writer = Writer(file := io.BytesIO(), 0, {})
        writer.begin(FightPart("one", Head(*table.fight.head), {}))
        writer.add(records)
        writer.finish()
        return file

    for records, fault in ((table.records[1:], "damaged at"), (table.records[:-1], "does not end")):
        with pytest.raises(BadBackup, match=fault):
            Reader(written(records)).check()
    with monkeypatch.context() as later:
        later.setattr(backupfile, "VERSION", 2)
        newer = written(table.records)
    with pytest.raises(BadBackup, match=r"version 2.*upgrade Haymaker"):
        Reader(newer).check()

    (cut := tmp_path / "cut").write_bytes(whole[:-1])
    assert await haymaker("restore", cut, "--data", tmp_path / "new") == 1
    assert not (tmp_path / "new").exists()


async def test_backup_refuses_a_missing_store_and_a_file_that_is_not_a_backup(site, tmp_path):
    assert await haymaker("backup", tmp_path / "backup", "--data", tmp_path / "typo") == 1
    (notes := tmp_path / "notes.txt").write_text("Campaign notes")
    for target in (notes, tmp_path, tmp_path / "no" / "such", "-"):
        assert await haymaker("backup", target, "--data", tmp_path / "site") == 1
    assert notes.read_text() == "Campaign notes"
    assert {path.name for path in tmp_path.iterdir()} == {"notes.txt", "site"}
