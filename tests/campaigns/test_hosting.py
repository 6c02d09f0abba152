"""Campaigns over real sockets, on both stores."""

import asyncio
import uuid
from contextlib import asynccontextmanager

import pytest

from haymaker_client import Campaign
from haymaker_server.application.campaigns.repository import Campaigns
from haymaker_server.stores import open_store
from haymaker_server.stores.contract import StoreUnavailable
from haymaker_server.stores.log_reader import SNAPSHOT_EVERY
from tests.support.campaigns import PARTY, THUG, HostedCampaign, found
from tests.support.released import PATIENT, released_player
from tests.support.server import HOST_KEY, eventually, serve


@pytest.fixture
async def sqlite(tmp_path):
    store = await open_store(None, tmp_path)
    yield store
    await store.close()


def kinds(history):
    return [event["type"] for event in history]


async def code(request):
    return (await request).json()["code"]


@asynccontextmanager
async def two_nodes(redis_url, tmp_path):
    stores = [await open_store(redis_url, tmp_path) for _ in range(2)]
    async with serve(stores[0]) as one, serve(stores[1]) as other:
        yield one, other
    for store in stores:
        await store.close()


async def test_a_party_splits_fights_rests_and_fights_on(store):
    async with serve(store) as site:
        campaign = await found(site)
        north, south = await campaign.start("ana"), await campaign.start("bo", title="South")
        twice = campaign.request("POST", "/fights", json={"party": ["bo"], "fighters": [THUG]})
        assert "Bo is in the fight “South”" in (await twice).json()["message"]

        await north.do("gm", "damage", fighter="ana", amount=14)
        seen = await campaign.read("bo")
        assert [each["fight"] for each in seen["characters"].values()] == [north.id, south.id, None]
        assert seen["fights"][0]["standing"]["ana"]["health"] == 6
        assert seen["fights"][0]["awaiting"]["fighter"] == (await north.read())["prompt"]["fighter"]
        async with north.socket("bo") as absent:
            assert (absent.welcome["seat"], absent.welcome["campaign"]) == ("bo", campaign.id)

        prompt = (await north.read())["prompt"]["id"]
        await north.do("gm", "end", winner="party")
        assert await campaign.health() == {"ana": 6, "bo": 15, "cy": 777}

        made = await north.request("POST", "/fork", json={"prompt": prompt})
        fork = type(north)(site, made.json())
        await fork.do("gm", "damage", fighter="ana", amount=5)
        await fork.do("gm", "end")
        assert await code(fork.request("GET", "", campaign.tokens["gm"])) == "unauthorized"

        await campaign.do("POST", "/rest", hours=8)
        later = await campaign.start()
        fighters = (await later.read("ana"))["state"]["fighters"]
        assert {key: each["health"] for key, each in fighters.items()} == {
            "ana": 16, "cy": None, "thug": 20,
        }  # fmt: skip
        assert fighters["ana"]["sheet"]["weapons"][0]["name"] == "Spear"
        assert kinds(await campaign.history()).count("fight_settled") == 1


async def test_the_released_client_plays_a_campaigns_fight_with_no_false_alarm(site):
    campaign = await found(site)
    await campaign.do(
        "PATCH", "/characters/ana", damage=3, effects=[{"name": "Hex", "modifier": 1}]
    )
    fight = await campaign.start("ana", "cy", options=PATIENT)
    async with released_player(fight, "ana") as ana:
        await ana.play(4)
        assert ana.seen["vouched"]


async def test_a_hidden_sheet_reaches_only_its_player_and_the_gm(site):
    campaign = await found(site)
    await campaign.fought(cy=111)
    await campaign.do("PATCH", "/characters/cy", damage=222, sheet={"health": 888})
    await campaign.do("POST", "/rest", hours=8)
    await campaign.start("cy")
    for seat in ("gm", "cy", "ana", "spectator", HOST_KEY):
        seen = await campaign.read(seat)
        told = [seen["characters"], [each["standing"] for each in seen["fights"]]]
        told += [event["narration"] for event in await campaign.history(seat)]
        assert any(event["hash"] for event in await campaign.history(seat)) == (seat == "gm")
        figures = [figure for figure in ("777", "666", "888") if figure in str(told)]
        assert len(figures) == (3 if seat in ("gm", "cy") else 0), seat
    assert await code(campaign.request("POST", "/rest", "ana", json={"hours": 1})) == "forbidden"
    assert await code(campaign.request("GET", "", None)) == "unauthorized"


async def test_results_are_recorded_unasked_and_once_even_if_the_node_dies_first(
    store, monkeypatch
):
    async with serve(store) as site:
        campaign = await found(site)
        await campaign.fought(bo=3)

        async def recorded():
            return (
                (await site.service.campaigns.load(campaign.id))
                .campaign.characters["bo"]
                .wounds["damage"]
            )

        assert await eventually(recorded) == 3
        with monkeypatch.context() as dying:
            dying.setattr(Campaigns, "consider", lambda *_: None)
            await campaign.fought(bo=4)
        assert await recorded() == 3
    async with serve(store) as site:
        campaign = campaign.on(site)
        assert [h["bo"] for h in await asyncio.gather(*(campaign.health() for _ in range(3)))] == [
            8
        ] * 3
        assert kinds(await campaign.history()).count("fight_settled") == 2


async def test_a_start_that_is_cut_short_strands_nobody_and_can_be_sent_again(site, monkeypatch):
    campaign = await found(site)
    start = {"json": {"fighters": [THUG]}, "headers": {"Idempotency-Key": str(uuid.uuid4())}}

    async def cut_short(*_):
        raise StoreUnavailable("it has gone away")

    with monkeypatch.context() as dying:
        dying.setattr(Campaigns, "begin", cut_short)
        assert (await campaign.request("POST", "/fights", **start)).status_code == 503
    await campaign.do("PATCH", "/characters/ana", damage=9)
    first, again = [(await campaign.request("POST", "/fights", **start)).json() for _ in range(2)]
    assert first == again
    assert (await campaign.fight(first["id"]).read())["state"]["fighters"]["ana"]["health"] == 11
    assert len((await site.request("GET", "/v1/fights")).json()["fights"]) == 1


async def test_a_fight_that_its_campaign_has_lost_is_taken_up_again(site, monkeypatch):
    campaign = await found(site)

    async def lost(*_):
        pass

    with monkeypatch.context() as failing_over:
        failing_over.setattr(Campaigns, "begin", lost)
        fight = await campaign.start("ana")
    assert (await campaign.read())["fights"] == []
    await site.service.store.logs.set_secrets(fight.id, {"epoch": None})
    await fight.do("ana", "chat", text="Is anyone there?")

    async def taken_up():
        return (await campaign.read())["characters"]["ana"]["fight"]

    assert await eventually(taken_up) == fight.id


async def test_a_look_at_a_long_fight_reads_no_more_of_it_than_of_a_short_one(site, monkeypatch):
    campaign, logs, read = await found(site), site.service.store.logs, []
    fight = await campaign.start()
    async with fight.socket("gm", after=None) as gm:
        for _ in range(SNAPSHOT_EVERY):
            await gm.command({"type": "chat", "text": "On and on"})
    monkeypatch.setattr(Campaigns, "consider", lambda *_: None)
    await fight.do("gm", "end")
    await site.service.registry.evict(site.service.registry.fights[fight.id])

    async def counted(key, *span, reading=logs.read):
        records = await reading(key, *span)
        read.extend(records if key == fight.id else ())
        return records

    monkeypatch.setattr(logs, "read", counted)
    assert (await campaign.read())["fights"][0]["status"] == "finished"
    assert 0 < len(read) < SNAPSHOT_EVERY // 4


async def test_each_fight_starts_with_the_campaigns_webhook(sqlite):
    async with serve(sqlite, webhook_hosts=("127.0.0.1",)) as site:
        campaign = await found(site, webhook={"url": f"{site.url}/none"})
        hooked = await campaign.start("ana", start=False)
        await campaign.do("DELETE", "/webhook")
        plain = await campaign.start("bo", start=False)
        status = [(await each.request("GET", "/webhook")).json() for each in (hooked, plain)]
        assert [each["state"] for each in status] == ["untried", "off"]
        assert status[0]["link"] == f"{site.url}/fights/{hooked.id}"


async def test_each_request_under_one_key_takes_effect_once(site):
    async def twice(path, token, body):
        headers = {"Idempotency-Key": str(uuid.uuid4())}
        sent = [site.request("POST", path, token, json=body, headers=headers) for _ in range(2)]
        first, again = [reply.json() for reply in await asyncio.gather(*sent)]
        assert first == again
        return first

    campaign = HostedCampaign(site, await twice("/v1/campaigns", HOST_KEY, PARTY))
    path, gm = f"/v1/campaigns/{campaign.id}", campaign.tokens["gm"]
    added = await twice(f"{path}/characters", gm, {"characters": [{"name": "Di", "damage": 19}]})
    assert (await campaign.read(added["tokens"]["seats"]["di"]))["seat"] == "di"
    await twice(f"{path}/rest", gm, {"hours": 8})
    await twice(f"{path}/fights", gm, {"fighters": [THUG]})
    assert await campaign.health() == {"ana": 20, "bo": 15, "cy": 777, "di": 11}


async def test_two_nodes_cannot_send_one_character_into_two_fights(redis_url, tmp_path):
    async with two_nodes(redis_url, tmp_path) as nodes:
        campaign = await found(nodes[0])
        body = {"party": ["ana"], "fighters": [THUG]}
        starts = [campaign.on(node).request("POST", "/fights", json=body) for node in nodes * 2]
        assert sorted(r.status_code for r in await asyncio.gather(*starts)) == [201, 409, 409, 409]
        (fight,) = (await campaign.read())["fights"]
        stored = {each async for each in nodes[1].service.store.logs.fights()}
        assert stored == {campaign.id, fight["id"]}


@pytest.mark.parametrize("method", ["POST", "DELETE"])
async def test_a_link_is_cut_in_every_fight_and_on_every_node(redis_url, tmp_path, method):
    async with two_nodes(redis_url, tmp_path) as (one, other):
        campaign = await found(one)
        past, present = await campaign.fought(ana=1), await campaign.start()
        assert await code(present.request(method, "/links/ana")) == "not_now"
        async with (
            past.on(other).socket("ana") as far,
            present.socket("ana") as near,
            present.own.on(other).socket("ana") as by_the_fights_own_link,
            present.on(other).socket("bo") as bo,
        ):
            replaced = await campaign.do(method, "/links/ana")
            for socket in (far, near, by_the_fights_own_link):
                assert await socket.closed() == 1008
            assert (await bo.command({"type": "chat", "text": "Still here"}))["type"] == "update"
        for place in (campaign, past, present.on(other), present.own):
            assert await code(place.request("GET", "", "ana")) == "unauthorized"
        if replaced:
            assert (await present.on(other).do(replaced["token"], "chat", text="Back"))[
                "by"
            ] == "ana"


async def test_a_revoked_link_sends_no_command_though_the_hint_is_lost(site):
    campaign = await found(site)
    fight = await campaign.start()
    async with fight.socket("ana") as ana:
        await site.service.store.logs.set_secrets(campaign.id, {"token:ana": None})
        await ana.send({"type": "command", "id": "late", "command": {"type": "chat", "text": "Hi"}})
        assert await ana.closed() == 1008
    assert "chat_posted" not in kinds(await fight.events())


async def test_a_newcomer_only_watches_a_fight_in_which_a_stranger_had_their_name(site):
    campaign = await found(site)
    fight = await campaign.start(fighters=[{"name": "Di", "hidden": True}])
    added = await campaign.do("POST", "/characters", characters=[{"name": "Di"}])
    async with fight.socket(added["tokens"]["seats"]["di"]) as di:
        assert di.welcome["seat"] == "spectator"


async def test_deleting_a_fight_strands_nobody(site):
    campaign = await found(site)
    finished, unfinished = await campaign.fought(ana=5), await campaign.start("bo")
    await unfinished.do("gm", "damage", fighter="bo", amount=9)
    for fight in (finished, unfinished):
        assert (await fight.request("DELETE", "", HOST_KEY)).status_code == 204
    listed = [(each["status"], each["deleted"]) for each in (await campaign.read())["fights"]]
    assert listed == [("finished", True), ("abandoned", True)]
    assert await campaign.health() == {"ana": 15, "bo": 15, "cy": 777}
    await campaign.start("ana", "bo")


async def test_a_party_goes_on_by_next_then_as_a_campaign_with_the_same_links(site):
    first = await site.create(fighters=[{"id": "ana", "side": "party"}, THUG])
    assert await code(first.request("POST", "/campaign", json={})) == "not_now"
    await first.do("gm", "damage", fighter="ana", amount=5)
    await first.do("gm", "end")
    sequel = {"fighters": [THUG], "start": True}
    deleted = (await first.request("POST", "/next", json=sequel)).json()["id"]
    await site.request("DELETE", f"/v1/fights/{deleted}")
    made = (await first.request("POST", "/next", json=sequel)).json()
    second = type(first)(site, made | {"tokens": first.created["tokens"]})
    await second.do("gm", "end")

    made, again = [(await second.request("POST", "/campaign", json={})).json() for _ in range(2)]
    assert made["id"] == again["id"]
    campaign = HostedCampaign(site, made | {"tokens": first.created["tokens"]})
    assert await campaign.health() == {"ana": 15}
    await campaign.do("POST", "/rest", hours=8)
    third = (await second.request("POST", "/next", json=sequel)).json()["id"]
    assert (await campaign.fight(third).read("ana"))["state"]["fighters"]["ana"]["health"] == 20
    assert [each["id"] for each in (await campaign.read("ana"))["fights"]] == [second.id, third]
    await campaign.do("DELETE", "/links/ana")
    for fight in (second, campaign.fight(third)):
        assert await code(fight.request("GET", "", "ana")) == "unauthorized"


async def test_a_full_campaign_takes_its_results_and_carries_on_with_the_same_links(sqlite):
    async with serve(sqlite, {"campaign_events": 5}) as site:
        campaign = await found(site)
        await campaign.fought(ana=7)
        refused = (await campaign.request("POST", "/rest", json={"hours": 1})).json()
        assert (refused["code"], "carry it on" in refused["message"]) == ("limit_reached", True)
        await campaign.do("DELETE", "/links/bo")
        made, again = [await campaign.do("POST", "/next") for _ in range(2)]
        assert made["id"] == again["id"] == (await campaign.read("ana"))["next"]
        assert made["title"] == "The long road, part 2"
        successor = HostedCampaign(site, made | {"tokens": campaign.created["tokens"]})
        assert (await successor.read("ana"))["characters"]["ana"]["health"] == 13
        assert await code(successor.request("GET", "", "bo")) == "unauthorized"
        fight = await successor.start()
        assert (await Campaign(campaign.link("ana")).current_fight()).fight == fight.id
        await successor.do("DELETE", "", HOST_KEY)
        assert (await campaign.read())["next"] is None
        assert (await campaign.do("POST", "/next"))["id"] != successor.id


async def test_keys_list_and_delete_their_own_campaigns(store):
    async with serve(store) as site:
        key = (await site.request("POST", "/v1/keys", json={})).json()
        hosts, theirs = await found(site, title="Émile's war"), await found(site, key["key"])

        async def listed(token, path="campaigns", **query):
            page = (await site.request("GET", f"/v1/{path}", token, params=query)).json()
            more = page["next"] and await listed(token, path, **query | {"cursor": page["next"]})
            return [row["id"] for row in page[path]] + (more or [])

        assert await listed(HOST_KEY, limit=1) == [theirs.id, hosts.id]
        assert await listed(key["key"]) == [theirs.id]
        assert await listed(HOST_KEY, words="emi") == [hosts.id]
        assert await code(hosts.request("GET", "", key["key"])) == "unauthorized"
        assert await code(hosts.request("DELETE", "", key["key"])) == "not_found"
        assert await code(site.request("DELETE", f"/v1/fights/{hosts.id}")) == "not_found"

        kept, gone = await theirs.start(), await hosts.start()
        assert await listed(key["key"], "fights") == [kept.id]
        await site.request("DELETE", f"/v1/keys/{key['id']}")
        await kept.do("gm", "end")
        await theirs.do("POST", "/rest", hours=1)
        start = theirs.request("POST", "/fights", json={"fighters": [THUG]})
        assert "has been revoked" in (await start).json()["message"]

        await theirs.do("DELETE", "/links/bo")
        async with kept.socket("ana") as ana:
            await theirs.do("DELETE", "", HOST_KEY)
            assert await ana.closed() == 1008
        assert await code(kept.own.request("GET", "", "bo")) == "unauthorized"
        await kept.own.do("ana", "chat", text="Still a fight")
        await hosts.do("DELETE", "?fights=true", HOST_KEY)
        assert await code(gone.request("GET", "", HOST_KEY)) == "not_found"
        assert (await listed(HOST_KEY), await listed(HOST_KEY, "fights")) == ([], [kept.id])


async def test_a_party_that_is_all_down_is_told_to_rest(site):
    campaign = await found(site)
    await campaign.fought(ana=20, bo=1)
    refused = await campaign.request("POST", "/fights", json={"party": ["ana"], "fighters": [THUG]})
    assert refused.json()["message"] == "Ana is fallen, and nobody fit is going; let them rest"
    await campaign.start("ana", "bo")
