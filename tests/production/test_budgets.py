"""A seat, a fight and a creator key each have so many bytes, and a way back under them."""

import pytest

from haymaker_server.application import links
from haymaker_server.clock import now
from haymaker_server.live import key_budgets, periodic, projector, scheduler
from haymaker_server.live.writer import submit
from tests.archive.past import export, import_file, listed, verified
from tests.production.probes import chat, until
from tests.support.campaigns import THUG, found
from tests.support.server import DUEL, LONG_DUEL, Hosted, answer, eventually

TEXT = "x" * 2000
LINE = chat(TEXT)


async def fill(fight, seat):
    """Chat until refused, and give the reason."""
    async with fight.socket(seat, after=None) as socket:
        for _ in range(200):
            if (settled := await socket.command(LINE))["type"] == "refused":
                assert (settled["code"], settled["retry"]) == ("limit_reached", False)
                return settled["message"]
    pytest.fail("it was never refused")


async def warnings(fight):
    return " ".join((await fight.request("GET", "/warnings")).json()["warnings"])


async def size_of(fight):
    return {row["id"]: row["size"] for row in (await listed(fight.site))["fights"]}[fight.id]


async def test_a_spent_seat_still_fights_and_the_gm_can_start_it_afresh(node, redis_url):
    site, elsewhere = [await node(redis_url, {"seat_bytes": 20_000}) for _ in range(2)]
    fight = await site.create(LONG_DUEL)
    before = await size_of(fight)
    assert "ask the GM to readmit you" in await fill(fight, "ana")
    assert 20_000 <= await size_of(fight) - before < 22_500
    for command in (
        {"type": "whisper", "text": "Psst"},
        {"type": "roll", "dice": "1d6"},
        {"type": "set_orders", "kind": "dice", "option": "roll"},
        {"type": "yield", "reason": "A long story"},
    ):
        assert (await fight.on(elsewhere).command("ana", command))["code"] == "limit_reached"
    answered = set()
    while len(answered) < 2:
        prompt = (await fight.read())["prompt"]
        answered.add(prompt["fighter"])
        await fight.do(prompt["fighter"], "answer", prompt=prompt["id"], option=prompt["default"])
    await fight.do("bo", "chat", text=TEXT)
    for _ in range(12):
        await fight.do("gm", "chat", text=TEXT)
    await fight.do("ana", "set_orders", kind="dice", option=None)
    assert "Ana has used up" in await warnings(fight)

    await fight.do("gm", "readmit", seat="ana")
    await fight.do("ana", "chat", text=TEXT)
    await fill(fight, "ana")
    fresh = (await fight.request("POST", "/links/ana")).json()["token"]
    await fight.on(elsewhere).do(fresh, "chat", text=TEXT)
    assert "Ana" not in await warnings(fight)


async def test_play_itself_spends_nothing_of_a_seats_budget(node):
    fight = await (await node(limits={"seat_bytes": 1})).create(LONG_DUEL)
    prompt = (await fight.read())["prompt"]
    for _ in range(6):
        prompt = (
            await fight.do(
                prompt["fighter"], "answer", prompt=prompt["id"], option=prompt["default"]
            )
        )["prompt"]
    await fight.do("ana", "chat", text="My one line")


async def test_the_end_of_a_fight_is_the_gms_and_a_full_one_can_be_wound_up(node, monkeypatch):
    monkeypatch.setattr(links, "_MOST_CHANGES_WHEN_FULL", 3)
    site = await node(limits={"fight_bytes": 64_000})
    fight = await site.create(LONG_DUEL)
    prompt = (await fight.do("gm", "publish"))["prompt"]
    assert "ask the GM" in await fill(fight, "ana")
    assert (await fight.command(prompt["fighter"], answer(prompt)))["code"] == "limit_reached"
    assert "next fight" in await warnings(fight)
    await fight.play(1)
    assert "62.5 KiB at most" in await fill(fight, "gm")
    assert await size_of(fight) < 66_500
    assert (await fight.request("POST", "/fork", json={"prompt": prompt["id"]})).status_code == 409
    await fight.do("gm", "end")
    await fight.do("gm", "publish", public=False)
    relinked = [await fight.request("POST", "/links/spectator") for _ in range(4)]
    assert [each.status_code for each in relinked] == [201, 201, 201, 409]
    for status in (204, 409):
        assert (await fight.request("DELETE", "/links/spectator")).status_code == status
    sequel = (await fight.request("POST", "/next", json={})).json()
    await Hosted(site, fight.created | {"id": sequel["id"]}).do("ana", "chat", text=TEXT)
    assert (await verified(fight)).verdict == "pass"


async def test_a_creator_key_is_held_to_its_budget_on_every_node_until_it_deletes_a_fight(
    node, redis_url, monkeypatch
):
    monkeypatch.setattr(key_budgets, "_COUNT_LASTS_MS", 0)
    monkeypatch.setattr(key_budgets, "_COUNTING_SHARE", 0)
    monkeypatch.setattr(projector, "_UNFLUSHED_BYTES", 1)
    one, two = [await node(redis_url, {"key_bytes": 120_000}) for _ in range(2)]
    key, other = [(await one.request("POST", "/v1/keys")).json()["key"] for _ in range(2)]

    async def create(site, key):
        return await site.request("POST", "/v1/fights", key, json=DUEL)

    large, small = [Hosted(site, (await create(site, key)).json()) for site in (one, two)]
    file, prompt = await export(small), (await small.read())["prompt"]
    await two.service.node.projector.flush()
    assert "delete some" in await fill(large, "gm")

    async def usage():
        keys = (await two.request("GET", "/v1/keys")).json()["keys"]
        return keys[0]["size"] >= 120_000 and sorted(each["size"] for each in keys)

    none, used = await eventually(usage)
    assert (none, used < 123_000) == (0, True)
    for refused in (
        await create(two, key),
        await two.request("POST", "/v1/fights/import", key, content=file),
        await small.request("POST", "/fork", json={"prompt": prompt["id"]}),
        await small.request("POST", "/next", json={}),
    ):
        assert (refused.status_code, "creator key" in refused.text) == (409, True)
    assert (await small.command("ana", LINE))["code"] == "limit_reached"
    assert (await create(two, other)).is_success
    await (await two.create()).do("ana", "chat", text=TEXT)
    assert (await verified(large)).verdict == "pass"

    assert (await one.request("DELETE", f"/v1/fights/{large.id}", key)).status_code == 204
    await small.do("ana", "chat", text="Room again")
    await import_file(two, file, key)


async def test_bots_stop_when_their_key_is_spent_and_go_on_by_themselves(node, monkeypatch):
    monkeypatch.setattr(periodic, "_CHECK_SECONDS", 0.02)
    site = await node(limits={"key_bytes": 100_000})
    key = (await site.request("POST", "/v1/keys")).json()["key"]
    bots = LONG_DUEL | {"fighters": [f | {"control": "bot"} for f in LONG_DUEL["fighters"]]}
    spare, fight = [
        Hosted(site, (await site.request("POST", "/v1/fights", key, json=encounter)).json())
        for encounter in (DUEL, bots)
    ]

    async def is_spent():
        return (await site.request("GET", "/v1/keys")).json()["keys"][0]["size"] >= 100_000

    await eventually(is_spent)
    stopped_at = await size_of(fight)
    assert stopped_at < 75_000

    live, tries, looks = site.service.registry.fights[fight.id], [], []
    await until(lambda: live.waits_for_room)
    budgets, is_over = site.service.node.key_budgets, site.service.node.key_budgets.is_spent
    with monkeypatch.context() as patch:
        patch.setattr(scheduler, "submit", lambda *act: tries.append(act) or submit(*act))
        patch.setattr(budgets, "is_spent", lambda key: looks.append(key) or is_over(key))
        await until(lambda: len(looks) >= 3)
    assert not tries
    await periodic.PeriodicTasks(site.service.registry, print)._project_again(fight.id)
    assert await site.service.store.schedule.due(now() + 120_000, 9) == []

    await site.request("DELETE", f"/v1/fights/{spare.id}", key)
    await eventually(is_spent)
    assert await size_of(fight) > stopped_at + key_budgets.FIGHT_OVERHEAD / 2


async def test_campaigns_count_towards_their_keys_budget(node):
    site = await node(limits={"key_bytes": 2 * key_budgets.FIGHT_OVERHEAD})
    key = (await site.request("POST", "/v1/keys")).json()["key"]
    party = {"ruleset": "flurry", "title": "The road", "characters": [{"name": "Ana"}]}
    made = (await site.request("POST", "/v1/campaigns", key, json=party)).json()
    site.service.node.key_budgets._usages.clear()
    for path, body in (("/v1/campaigns", party), ("/v1/fights", DUEL)):
        assert "creator key" in (await site.request("POST", path, key, json=body)).text
    await site.request("DELETE", f"/v1/campaigns/{made['id']}", key)
    assert (await site.request("POST", "/v1/fights", key, json=DUEL)).is_success


async def test_all_that_comes_from_one_of_the_hosts_fights_shares_a_budget(node):
    site = await node(limits={"key_bytes": 3 * key_budgets.FIGHT_OVERHEAD})
    first, other = await site.create(), await site.create()
    point = {"prompt": (await first.read())["prompt"]["id"]}
    child = Hosted(site, (await first.request("POST", "/fork", json=point)).json())
    grandchild = Hosted(site, (await child.request("POST", "/fork", json=point)).json())
    for fight in (first, grandchild):
        await fight.do("gm", "end")
        for path, body in (("/fork", point), ("/next", {}), ("/campaign", {})):
            refused = await fight.request("POST", path, json=body)
            assert (refused.status_code, "delete some" in refused.text) == (409, True)
    assert (await other.request("POST", "/fork", json=point)).is_success
    assert {row["creator"] for row in (await listed(site))["fights"]} == {None}
    await site.request("DELETE", f"/v1/fights/{child.id}")
    assert (await first.request("POST", "/next", json={})).is_success

    campaign = await found(site)
    await campaign.fought(ana=1)
    await campaign.fought(ana=1)
    for path, body in (("/fights", {"fighters": [THUG]}), ("/next", None)):
        assert "delete some" in (await campaign.request("POST", path, json=body)).text
