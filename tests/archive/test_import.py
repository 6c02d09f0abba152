"""A file is verified, and stored read-only under its own signature."""

import pytest
from msgspec.structs import replace

from haymaker.kernel.refusals import Refusal
from haymaker.log import fightfile
from haymaker.referee.limits import Limits
from haymaker_server.jobs.import_check import check_import
from tests.archive.past import (
    AMBUSH,
    ELSEWHERE,
    FAIR_PLAY,
    brawl,
    export,
    file_of,
    fork,
    import_file,
    listed,
    verified,
)
from tests.support.random_play import random_fight
from tests.support.ring import fair_fight
from tests.support.server import DUEL, serve


async def test_an_import_reads_as_the_original_and_exports_as_the_same_bytes(store):
    table = random_fight("aftermath", 3, FAIR_PLAY, fighters=2, hidden=True)
    data = file_of(table)
    async with serve(store) as site:
        fight = await import_file(site, data)
        assert (fight.id, fight.created["verdict"]) == (table.fight.id, "pass")
        assert (await fight.read())["hash"] == table.fight.hash.hex()
        assert await export(fight) == data
        async with fight.socket("spectator") as socket:
            assert (socket.welcome["key"], socket.welcome["read_only"]) == (
                ELSEWHERE.key.hex(),
                True,
            )
        assert (await fight.request("GET", "/audit")).json()["key"] == ELSEWHERE.key.hex()
        assert (await fight.command("gm", {"type": "chat", "text": "Hi"}))["code"] == "read_only"

        twin = await import_file(site, data)
        assert twin.id != fight.id == twin.created["original"]
        assert await export(twin) == data
        rows = {row["id"]: row["imported"] for row in (await listed(site))["fights"]}
        assert rows == {fight.id: True, twin.id: True}

        flipped = data.replace(b"F0", b"F9", 1)
        for bad, status in ((data[:-9], 400), (flipped, 422), (b"", 400)):
            refused = await site.request("POST", "/v1/fights/import", content=bad)
            assert refused.status_code == status
        by_a_gm = await site.request("POST", "/v1/fights/import", fight.tokens["gm"], content=data)
        assert by_a_gm.status_code == 401
        assert {each async for each in store.logs.fights()} == rows.keys()


async def test_a_copy_without_the_hidden_sheets_is_readable_but_not_forkable(site):
    original = await site.create(AMBUSH)
    prompt = (await original.read())["prompt"]["id"]
    await brawl(original, 5)
    whole, partial = [
        await import_file(site, await export(original, seat)) for seat in ("gm", "ana")
    ]
    assert (partial.created["verdict"], partial.created["forkable"]) == ("unchecked", False)
    assert await partial.read() == await original.read("ana")
    assert await whole.read("ana") == await original.read("ana")
    refused = await partial.request("POST", "/fork", json={"prompt": prompt})
    assert (refused.status_code, "GM's export" in refused.text) == (409, True)
    assert len([each async for each in site.service.store.logs.fights()]) == 3

    await original.do("gm", "unseal", fighter="bo")
    opened = await import_file(site, await export(original, "spectator"))
    assert await opened.read() == await original.read()
    for source in (whole, opened):
        child = await fork(source, prompt)
        await brawl(child, 3)
        report = await verified(child)
        assert (report.verdict, report.key) == ("pass", site.service.node.signer.key.hex())

    key = (await site.service.keys.issue("The club"))[1]
    theirs = await import_file(site, file_of(fair_fight(DUEL)), key)
    assert theirs.id != theirs.created["original"]
    assert [row["id"] for row in (await listed(site, key))["fights"]] == [theirs.id]


def test_a_file_cut_off_anywhere_is_refused():
    data = file_of(fair_fight(DUEL))
    check_import(data, Limits())
    records = fightfile.read(data).records
    between = [len(data) - len(fightfile.pack_records(records[n:])) for n in range(len(records))]
    for length in (*between, *range(0, len(data), 97)):
        with pytest.raises(Refusal, match=r"cannot be read|is missing"):
            check_import(data[:length], Limits())


def test_a_file_that_is_forged_newer_or_too_large_is_refused():
    table = fair_fight(DUEL)
    table.send("ana", {"type": "chat", "text": "One event too many"})
    data = file_of(table)
    header, records = fightfile.read(data)
    for changes, limits, reason in [
        ({"signature": bytes(64)}, Limits(), "fails its signature check"),
        ({"version": 2}, Limits(), "upgrade Haymaker"),
        ({}, Limits(events=5), "5 events at most"),
        ({}, Limits(fighters=1), "1 fighters at most"),
        ({}, Limits(name_length=4), "longer than 4"),
    ]:
        with pytest.raises(Refusal, match=reason):
            check_import(fightfile.pack(replace(header, **changes), records), limits)
