"""A GM or host who has hit a limit, or lost something, can get back to a working server."""

import io
import logging
import time
from types import SimpleNamespace

import pytest

from haymaker.kernel.records import EMPTY
from haymaker.kernel.signing import Signer
from haymaker.log import fightfile
from haymaker_server.auth import tokens
from haymaker_server.auth.keys import SIGNING_KEY
from haymaker_server.auth.signing_key import SigningKey
from haymaker_server.live import periodic
from haymaker_server.maintenance.backup import back_up
from haymaker_server.stores.contract import Append, StoreFull
from haymaker_server.stores.sqlite import database
from haymaker_server.stores.sqlite.store import FILE_NAME, SqliteStore
from tests.archive.past import export, import_file
from tests.production.probes import chat, stored_in_the_end, until, verdict
from tests.stores.chains import entries, write
from tests.support.campaigns import found
from tests.support.server import DUEL, LONG_DUEL, Hosted, frame, serve


@pytest.fixture
def quick_checks(monkeypatch):
    monkeypatch.setattr(periodic, "_CHECK_SECONDS", 0.05)


def errors_in(caplog):
    return [record.getMessage() for record in caplog.records if record.levelno >= logging.ERROR]


async def test_an_imported_fights_links_are_replaced_and_revoked_on_every_node(
    node, redis_url, quick_checks
):
    one, two = await node(redis_url), await node(redis_url)
    file = await export(await one.create(), "gm")
    fight = await import_file(one, file)
    far = fight.on(two)
    async with fight.socket("ana") as near, far.socket("ana") as ana, far.socket("bo") as bo:
        fresh = (await fight.request("POST", "/links/ana")).json()["token"]
        assert (await far.request("GET", seat="ana")).status_code == 401
        assert (await far.request("GET", seat=fresh)).status_code == 200
        assert (await fight.request("DELETE", "/links/bo")).status_code == 204
        assert [await socket.closed() for socket in (near, ana, bo)] == [1008] * 3
    assert (await fight.request("DELETE", "/links/gm")).status_code == 422
    assert (await fight.request("POST", "/links/nobody")).status_code == 404
    assert await export(fight, "gm") == file


@pytest.mark.parametrize("first", ["reads", "writes", "anchors"])
async def test_a_node_that_missed_a_delete_and_an_import_drops_the_deleted_links(
    node, redis_url, monkeypatch, first
):
    monkeypatch.setattr(periodic, "_CHECK_SECONDS", 600)
    awake, paused = await node(redis_url), await node(redis_url)
    old = await paused.create()
    async with old.socket("ana") as ana:
        await paused.service.store.pubsub.unwatch(old.id)
        file = await export(old, "gm")
        await awake.request("DELETE", f"/v1/fights/{old.id}")
        new = await import_file(awake, file)
        assert new.id == old.id
        if first == "anchors":
            paused.service.registry.fights[old.id].secrets[tokens.EPOCH] = b"before a failover"
        if first != "reads":
            await ana.send(frame(chat("still here?")))
            await ana.closed()
        assert (await old.request("GET")).status_code == 401
        await ana.closed()
    assert await export(new.on(paused), "gm") == file


async def test_an_append_that_expects_another_secret_is_a_conflict(store):
    head = await write(store, "f", secrets={"key": b"ours"})
    for expects in [("key", b"theirs"), ("key", None), ("other", b"ours")]:
        change = Append("f", head, entries(head, 1), expects=expects)
        assert await store.logs.append(change) == ("conflict", head.seq)
    head = await write(store, "f", head, expects=("key", b"ours"))
    await write(store, "f", head, expects=("other", None))


async def test_a_revoked_creator_key_makes_no_fight_by_a_fork_or_a_sequel(site):
    key = (await site.request("POST", "/v1/keys")).json()
    made = await site.request("POST", "/v1/fights", key["key"], json=DUEL)
    fight = Hosted(site, made.json())
    fork = {"prompt": (await fight.read())["prompt"]["id"]}
    child = Hosted(site, (await fight.request("POST", "/fork", json=fork)).json())
    await site.request("DELETE", f"/v1/keys/{key['id']}")
    for parent in (fight, child):
        for path, body in [("/fork", fork), ("/next", {})]:
            refused = await parent.request("POST", path, json=body)
            assert (refused.status_code, "revoked" in refused.text) == (403, True)
    assert len((await site.request("GET", "/v1/fights")).json()["fights"]) == 2
    await fight.play(1)
    adopted = await import_file(site, await export(fight, "gm"))
    assert (await adopted.request("POST", "/fork", json=fork)).status_code == 201


@pytest.mark.parametrize("kind", ["sqlite", "redis"])
async def test_a_full_store_is_read_listed_and_emptied_and_the_log_says_why_once(
    kind, node, own_redis, stack, tmp_path, caplog
):
    if kind == "redis":
        redis = own_redis("redis", {"maxmemory-policy": "noeviction"})
        site = await node(redis.url)
    else:
        store = await SqliteStore.open(tmp_path, max_page_count=400)
        stack.push_async_callback(store.close)
        site = await stack.enter_async_context(serve(store))
    small, large = await site.create(), await site.create(LONG_DUEL)
    campaign = await found(site)
    outing = await campaign.fought(ana=1)
    await campaign.do("POST", "/links/ana")
    if kind == "redis":
        with redis.client() as client:
            used = client.info("memory")["used_memory"]
        redis.call("CONFIG", "SET", "maxmemory", used + 1_000_000)
    async with large.socket("ana") as ana:
        while (refused := await ana.command(chat("x" * 2000)))["type"] != "refused":
            pass
    assert "full" in refused["message"]
    while (await site.request("POST", "/v1/fights", json=DUEL)).is_success:
        pass
    listed = (await site.request("GET", "/v1/fights", params={"limit": 200})).json()["fights"]
    assert {row["id"]: row["head"] for row in listed}[large.id] == ana.head
    await site.service.registry.evict(site.service.registry.fights[large.id])
    assert await verdict(large) == "pass"
    assert list((await back_up(site.service.store, io.BytesIO(), lambda *_: None)).heads)
    assert (await site.request("DELETE", f"/v1/campaigns/{campaign.id}")).status_code == 204
    assert (await outing.own.request("GET", "", "ana")).status_code == 401
    assert (await site.request("DELETE", f"/v1/fights/{large.id}")).status_code == 204
    async with small.socket("ana") as ana:
        await stored_in_the_end(ana, chat("room again"), "again")
    (logged,) = errors_in(caplog)
    assert ("maxmemory" if kind == "redis" else "disk is full") in logged


async def test_sqlite_stops_short_of_filling_its_disk_and_reuses_what_is_deleted(
    tmp_path, stack, monkeypatch
):
    size = 3_000_000
    spare = database._SPARE_BYTES

    def disk_usage(folder):
        used = (folder / FILE_NAME).stat().st_size
        return SimpleNamespace(total=2**40, free=spare + size - used)

    monkeypatch.setattr(database.shutil, "disk_usage", disk_usage)
    store = await SqliteStore.open(tmp_path)
    stack.push_async_callback(store.close)

    async def fill(fight):
        head = EMPTY
        with pytest.raises(StoreFull):  # noqa: PT012
            for _ in range(100):
                head = await write(store, fight, head, 1000)
        return head.seq

    stored = await fill("first")
    assert await store.logs.delete("first")
    assert await fill("second") > 0.95 * stored > 10_000
    await store.close()
    assert (tmp_path / FILE_NAME).stat().st_size <= size


async def test_setting_the_clock_back_locks_nobody_out(node, monkeypatch):
    fight = await (await node()).create(LONG_DUEL)
    await fight.do("ana", "chat", text="before")
    real = time.time_ns
    monkeypatch.setattr(time, "time_ns", lambda: real() - 3600 * 10**9)
    await fight.do("ana", "chat", text="after")
    await fight.play(2)


async def test_setting_the_clock_back_does_not_put_off_an_open_deadline(node, monkeypatch):
    fight = await (await node()).create(LONG_DUEL, options={"time_limit": 1})
    real = time.time_ns
    async with fight.socket("gm") as gm:
        monkeypatch.setattr(time, "time_ns", lambda: real() - 3600 * 10**9)
        head = (await fight.do("ana", "chat", text="Hurry up"))["head"]
        await gm.until(lambda _: any(e.get("how") == "timeout" for e in gm.events[head:]))
    assert await verdict(fight) == "pass"


async def test_nodes_put_back_a_lost_signing_key_or_agree_on_a_new_one_and_say_so(
    node, redis_url, quick_checks, caplog
):
    one, two = await node(redis_url), await node(redis_url)
    fight, settings = await one.create(), one.service.store.settings
    original = await settings.get(SIGNING_KEY)

    async def signers():
        files = [await export(fight.on(site), "gm") for site in (one, two)]
        return {fightfile.read(file).header.key for file in files}

    await settings.put(SIGNING_KEY, None)
    await until(lambda: "lost its signing key" in "".join(errors_in(caplog)))
    assert await settings.get(SIGNING_KEY) == original
    assert await signers() == {Signer(original).key}

    await settings.put(SIGNING_KEY, bytes(32))
    await until(lambda: sum("has changed" in line for line in errors_in(caplog)) == 2)
    assert await signers() == {Signer(bytes(32)).key}


async def test_a_node_that_starts_on_fights_with_no_signing_key_says_so(store, caplog):
    await write(store, "f")
    await SigningKey.load(store)
    await SigningKey.load(store)
    (logged,) = errors_in(caplog)
    assert "--keys backup" in logged


async def test_a_heartbeat_set_too_slow_for_the_clients_is_sent_sooner(node, monkeypatch):
    monkeypatch.setattr(periodic, "LONGEST_HEARTBEAT_SECONDS", 0.05)
    fight = await (await node(heartbeat_seconds=3600)).create()
    async with fight.socket("ana") as ana:
        await ana.until(lambda received: received["type"] == "heartbeat")
