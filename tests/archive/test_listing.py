"""The archive: finding fights, and deleting them."""

from datetime import UTC, datetime

from msgspec.structs import replace

from haymaker_server.live.projector import archive_row
from tests.archive.past import install, listed, tamper
from tests.support.ring import fair_fight
from tests.support.server import DUEL, eventually, serve


async def ids(site, *key, **filters):
    return [row["id"] for row in (await listed(site, *key, **filters))["fights"]]


async def test_the_archive_is_searched_without_reading_a_log(store, monkeypatch):
    async with serve(store) as site:
        lobby = await site.create(start=False)
        named = [fighter | {"name": f"Old {fighter['name']}"} for fighter in DUEL["fighters"]]
        disputed = await site.create(fighters=named)
        roll = next(e["seq"] for e in await disputed.events() if e["type"] == "dice_rolled")
        await disputed.do("ana", "dispute", roll=roll, reason="Cocked")
        ended = await site.create(ruleset="aftermath", fighters=[{"name": "Cy"}, {"name": "Di"}])
        await ended.do("gm", "end", winner="cy")
        monkeypatch.delattr(type(store.logs), "read")

        rows = (await listed(site))["fights"]
        assert [row["id"] for row in rows] == [ended.id, disputed.id, lobby.id]
        assert (rows[0]["winner"], rows[0]["fighters"]) == ("cy", ["Cy", "Di"])
        assert await ids(site, status="lobby") == [lobby.id]
        assert await ids(site, ruleset="aftermath") == [ended.id]
        assert await ids(site, fighter="old ANA") == await ids(site, disputed=True) == [disputed.id]
        assert await ids(site, since=rows[1]["created"], until=rows[0]["created"]) == [disputed.id]
        assert await ids(site, status="finished", ruleset="flurry") == []
        first = await listed(site, limit=2)
        second = await listed(site, limit=1, cursor=first["next"])
        assert (first["fights"] + second["fights"], second["next"]) == (rows, None)


async def test_dates_are_iso_or_milliseconds_and_a_bare_day_is_meant_whole(site):
    table, store = fair_fight(DUEL), site.service.store
    await install(store, table)
    evening = int(datetime(2026, 3, 1, 19, 30, tzinfo=UTC).timestamp() * 1000)
    row = archive_row(table.fight, {}, table.fight.id)
    await store.archive.put(replace(row, created=evening))
    for query, found in [
        ("since=2026-03-01&until=2026-03-01", 1),
        ("until=2026-02-28", 0),
        ("since=2026-03-02", 0),
        ("since=2026-03-01T19:30Z", 1),
        ("until=2026-03-01 19:30", 0),
        ("since=2026-03-01T20:30:00+01:00", 1),
        ("since=2026-03-01T20:30:00.000+01:00", 1),
        ("since=2026-03-01T20:31%2B01:00", 0),
        ("since=0&until=9999-12-31", 1),
        (f"since={evening + 1}", 0),
    ]:
        assert len((await site.request("GET", f"/v1/fights?{query}")).json()["fights"]) == found
    bad = ("since=01/03/2026", "since=2026", "until=20260301", "until=2026-02-30", "cursor=x")
    for query in (*bad, "limit=0", "status=over", "ruleset=flury"):
        refused = await site.request("GET", f"/v1/fights?{query}")
        assert (refused.status_code, refused.json()["field"]) == (422, query.split("=")[0])


async def test_a_creator_lists_and_deletes_only_their_own_and_a_gm_neither(site):
    key = (await site.service.keys.issue("The club"))[1]
    hosts = await site.create()
    theirs = (await site.request("POST", "/v1/fights", key, json=DUEL)).json()["id"]
    assert (await ids(site, key), await ids(site)) == ([theirs], [theirs, hosts.id])
    for token in (hosts.tokens["gm"], None):
        assert (await site.request("GET", "/v1/fights", token)).status_code == 401
        assert (await hosts.request("DELETE", "", token)).status_code == 401
    assert (await hosts.request("DELETE", "", key)).status_code == 404
    assert (await site.request("DELETE", f"/v1/fights/{theirs}", key)).status_code == 204
    assert await ids(site) == [hosts.id]


async def test_deleting_takes_the_whole_fight_and_closes_its_sockets(store):
    async with serve(store) as site:
        fight, kept = await site.create(), await site.create()
        row = next(row for row in (await listed(site))["fights"] if row["id"] == fight.id)
        filed = await store.archive.get(row["id"])
        async with fight.socket("ana") as ana:
            assert (await site.request("DELETE", f"/v1/fights/{fight.id}")).status_code == 204
            await ana.closed()
        assert (await fight.request("GET")).status_code == 404
        assert (await site.request("DELETE", f"/v1/fights/{fight.id}")).status_code == 404
        assert await store.logs.secrets(fight.id) == {}
        await store.archive.put(filed)  # As another node might, a moment too late.
        assert await ids(site, limit=1) == [kept.id]
        assert await store.archive.get(fight.id) is None


async def test_a_fight_too_damaged_to_open_can_still_be_deleted(site, tmp_path):
    fight = (await install(site.service.store, fair_fight(DUEL)))["id"]
    tamper(tmp_path / "site", "UPDATE events SET body = x'00' WHERE seq = 3")
    assert (await site.request("GET", f"/v1/fights/{fight}")).json()["code"] == "damaged"
    assert (await site.request("DELETE", f"/v1/fights/{fight}")).status_code == 204


async def test_a_crash_between_an_append_and_its_row_heals_by_itself(store):
    table = fair_fight(DUEL)
    await store.schedule.lease([table.fight.id], "a node that died", until=1)
    await install(store, table)
    async with serve(store) as site:
        assert await eventually(lambda: ids(site, fighter="Ana")) == [table.fight.id]
