"""Posts to a stand-in for Discord that keeps to the documented limits."""

import re

import httpx
import pytest
from markdown_it import MarkdownIt

from haymaker_client import Server
from haymaker_server.stores import open_store
from haymaker_server.webhooks import discord, sender
from haymaker_server.webhooks.discord_api import read_reply
from haymaker_server.webhooks.handovers import HandOver, Turn
from haymaker_server.webhooks.hooks import Hook, address_problem
from tests.server.test_webhooks import LOOPBACK, pass_the_turn
from tests.support.discord import MockDiscord
from tests.support.server import LONG_DUEL, eventually, serve


@pytest.fixture
async def mock():
    async with MockDiscord(limit=100).listening() as listening:
        yield listening


@pytest.fixture
async def site(tmp_path):
    store = await open_store(None, tmp_path)
    async with serve(store, webhook_hosts=LOOPBACK) as serving:
        yield serving
    await store.close()


async def status_once(fight, state):
    async def reached():
        status = (await fight.request("GET", "/webhook")).json()
        return status["state"] == state and status

    return await eventually(reached)


async def all_posted(site):
    async def idle():
        return not site.service.node.projector.pinned

    await eventually(idle)


async def test_a_pasted_address_gets_version_10_its_thread_and_a_link_with_no_token(site, mock):
    pasted = f" <{mock.new_hook()}?thread_id=77>\n"
    fight = await site.create(LONG_DUEL, title="The yard", webhook={"url": pasted})
    first = await mock.next()
    assert (first.version, first.query) == (10, {"thread_id": "77", "wait": "true"})
    prompt = (await fight.read())["prompt"]
    mover, foe = ("Ana", "Bo") if prompt["fighter"] == "ana" else ("Bo", "Ana")
    await fight.do("gm", "damage", fighter=foe.lower(), amount=9)
    await fight.do("gm", "move_fighter", fighter=foe.lower(), hex=[0, 4])
    await fight.do("gm", "move_fighter", fighter=mover.lower(), hex=[3, 4])
    await pass_the_turn(fight)
    title, *story, turn, link, fingerprint = (await mock.next()).content.split("\n")
    assert title == "**The yard**"
    assert story == [
        f"> {foe} takes 9 damage by the GM's ruling.",
        f"> {mover} chooses: End the turn.",
        f"> {foe} is now three metres from {mover}; {mover} is now three metres from {foe}.",
        f"> {foe} has 990 of 999 health.",
    ]
    assert turn.startswith(f"**{foe}**: ")
    assert link == f"{site.url}/fights/{fight.id}"
    assert fingerprint.startswith("-# Fingerprint")
    status = await status_once(fight, "working")
    assert (status["format"], status["link"], status["last_error"]) == ("discord", link, None)
    assert "marked-secret" not in str(status)


@pytest.mark.parametrize(
    "pasted",
    [
        "https://discord.com/api/webhooks/12/a-B_3",
        "https://discordapp.com/api/webhooks/12/a-B_3",
        "https://canary.discord.com/api/v9/webhooks/12/a-B_3/",
        "http://PTB.Discord.com/api/v6/webhooks/12/a-B_3/slack?wait=false",
    ],
)
def test_each_way_that_discord_writes_an_address_comes_to_one(pasted):
    hook = Hook(pasted, "json", {})
    assert hook.is_discord
    assert address_problem(hook) is None
    assert hook.destination(["discord.com"]) == httpx.URL(
        "https://discord.com/api/v10/webhooks/12/a-B_3?wait=true"
    )
    assert hook.destination(["example.invalid"]) is None


def test_a_lookalike_is_not_discord_and_a_channel_is_not_a_webhook():
    lookalike = Hook("https://discord.com.example.invalid/api/webhooks/1/a", "discord", {})
    assert lookalike.destination(["discord.com"]) is None
    assert "Copy Webhook URL" in address_problem(
        Hook("https://discord.com/channels/1/2", "json", {})
    )


@pytest.mark.parametrize(
    "text",
    [
        "@everyone <@1> <@&2> <#3> <t:4:R> </go:5> :smile: ||spoiler|| ~~gone~~",
        "[free](https://example.invalid) discord.gg/abc *a* __b__ `c` \\",
        "# Heading",
        "-# small",
        "- item",
        "+ item",
        "1. item",
        ">>> quote",
        "```",
    ],
)
def test_what_users_write_is_shown_as_they_wrote_it(text):
    turn = Turn(1, text, "ana", "ana", text)
    post = HandOver("hand_over", "f:1", "f", text, [], turn, None, "1:ab", None, recap=[text])
    lines = discord.message(post)["content"].split("\n")[:3]
    shown = [re.sub(r"</?(p|strong|blockquote)>|\n", "", MarkdownIt().render(x)) for x in lines]
    plain = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    assert shown == [plain, plain, f"{plain}: {plain}"]
    unescaped = re.sub(r"\\.", " ", "\n".join(lines))
    assert not re.search(r"[@<|~]|:\S|\w/", unescaped)


@pytest.mark.parametrize("wait", ["nan", "-1", "soon", "", "1e999"])
def test_a_wait_that_makes_no_sense_is_none_or_an_hour(wait):
    assert read_reply(429, {"retry-after": wait}, b"<html>").wait == (
        3600 if wait == "1e999" else 0
    )


async def test_fights_that_share_a_webhook_stay_inside_its_limit(site, mock):
    mock.limit, mock.window = 2, 0.3
    url = mock.new_hook()
    fights = [await site.create(webhook={"url": f"{url}?thread_id={n}"}) for n in range(3)]
    for fight in fights:
        await pass_the_turn(fight)
    threads = [(await mock.next()).query["thread_id"] for _ in range(6)]
    assert sorted(threads) == ["0", "0", "1", "1", "2", "2"]
    assert mock.statuses == [200] * 6


async def test_many_webhooks_stay_inside_the_limit_for_one_address(site, mock):
    fights = [await site.create(webhook={"url": mock.new_hook()}, start=False) for _ in range(7)]
    delivery, live = site.service.delivery, site.service.registry.fights
    for fight in fights:
        for _ in range(8):
            site.service.node.spawn(delivery.test(live[fight.id].fight))
    for _ in range(56):
        await mock.next()
    assert mock.statuses == [200] * 56


async def test_a_429_is_waited_out_unless_the_gm_sets_another_webhook(site, mock):
    mock.forced = [(429, {"retry_after": 0.05, "global": True}, {"Retry-After": 1})]
    fight = await site.create(LONG_DUEL, webhook={"url": mock.new_hook()})
    await mock.next()
    await all_posted(site)
    mock.forced = [(429, {"retry_after": 600, "global": False}, {"Retry-After": 600})]
    await pass_the_turn(fight)
    assert (await status_once(fight, "failing"))["last_error"]["status"] == 429
    await fight.request("PUT", "/webhook", json={"url": mock.new_hook()})
    await mock.next()
    assert mock.statuses == [429, 200, 429, 200]


async def test_posts_that_pile_up_in_an_outage_are_merged_and_lose_nothing(site, mock):
    fight = await site.create(LONG_DUEL, webhook={"url": mock.new_hook()})
    await all_posted(site)
    mock.forced = [(502, None, {})] * 99
    await fight.do("ana", "chat", text="Remember me")
    for _ in range(14):
        await pass_the_turn(fight)
    mock.forced = []
    await fight.request("POST", "/webhook/test")
    await all_posted(site)
    posts = [(await mock.next()).content for _ in range(mock.messages.qsize())]
    assert len(posts) < 14
    assert sum("Remember me" in post for post in posts) == 1
    assert f"`{(await fight.read())['head']}:" in "".join(posts)


@pytest.mark.parametrize("status", [401, 404])
async def test_a_dead_webhook_is_asked_once_and_every_node_says_why(store, mock, status):
    url = mock.new_hook()
    async with serve(store, webhook_hosts=LOOPBACK) as site:
        if status == 404:
            mock.delete(url)
        fight = await site.create(LONG_DUEL, webhook={"url": url + "x" * (status == 401)})
        await status_once(fight, "stopped")
        await pass_the_turn(fight)
        sequel = await fight.request("POST", "/next", json={"fighters": [{"name": "Cy"}]})
        await site.request(
            "POST",
            f"/v1/fights/{sequel.json()['id']}/commands",
            fight.tokens["gm"],
            json={"type": "command", "id": "go", "command": {"type": "start"}},
        )
        await all_posted(site)
    async with serve(store, webhook_hosts=LOOPBACK) as other:
        fight = fight.on(other)
        await pass_the_turn(fight)
        await all_posted(other)
        assert mock.statuses == [status]
        error = (await status_once(fight, "stopped"))["last_error"]
        assert error["status"] == status
        (warning,) = (await fight.request("GET", "/warnings")).json()["warnings"]
        assert error["message"] in warning
        await fight.request("PUT", "/webhook", json={"url": mock.new_hook()})
        assert (await status_once(fight, "untried"))["last_error"] is None
        await pass_the_turn(fight)
        await mock.next()


async def test_a_test_post_pings_nobody_names_the_fault_and_restarts_a_stopped_hook(site, mock):
    fight = await site.create(LONG_DUEL)
    assert (await fight.request("POST", "/webhook/test")).status_code == 404

    async def test():
        return (await fight.request("POST", "/webhook/test")).json()

    webhook = {"url": mock.new_hook(), "mentions": {"ana": "1", "bo": "1"}}
    await fight.request("PUT", "/webhook", json=webhook)
    mock.forums = set(mock.tokens)
    assert "?thread_id=" in (await test())["last_error"]["message"]
    mock.forums, mock.forced = set(), [(403, {"code": 160005}, {})]
    assert (await test())["state"] == "stopped"
    mended = await test()
    assert (mended["state"], mended["last_error"]["status"]) == ("working", 403)
    post = await mock.next()
    assert "<@1> " in post.content
    assert post.body["allowed_mentions"] == {"parse": [], "users": []}
    await pass_the_turn(fight)
    assert (await mock.next()).body["allowed_mentions"]["users"] == ["1"]
    assert [(await test()).get("code") for _ in range(8)] == [None] * 7 + ["rate_limited"]


async def test_made_up_addresses_cannot_get_the_host_banned(site, mock, monkeypatch):
    monkeypatch.setattr(sender, "_MOST_INVALID", 3)
    honest = await site.create(LONG_DUEL, webhook={"url": mock.new_hook()})
    await status_once(honest, "working")
    careless = await site.create()
    for number in range(6):
        await careless.request(
            "PUT", "/webhook", json={"url": f"{mock.url}/api/webhooks/{number}/a"}
        )
        status = (await careless.request("POST", "/webhook/test")).json()
    assert "lately refused many" in status["last_error"]["message"]
    await pass_the_turn(honest)
    await all_posted(site)
    assert mock.statuses == [200, 404, 404, 404, 200]


async def test_a_gm_who_plans_for_one_fighter_after_another_is_pinged_once(site, mock):
    thugs = {"name": "Thug", "count": 3, "side": "gang", "control": "gm"}
    fighters = [
        thugs | {"sheet": {"initiative": 10}},
        {"name": "Ana", "sheet": {"initiative": -10}},
    ]
    fight = await site.create(fighters=fighters, webhook={"url": mock.new_hook()})
    assert "**Thug" in (await mock.next()).content

    async def waiting():
        prompt = (await fight.read())["prompt"]
        return not prompt.get("planned") and prompt

    for _ in range(3):
        fighter = (await eventually(waiting))["fighter"]
        await fight.do("gm", "set_plan", fighter=fighter, steps=[{"action": "end_turn"}])
    post = (await mock.next()).content
    assert "**Ana**" in post
    assert post.count("chooses: End the turn") == 3

    await fight.do("gm", "set_plan", fighter="thug2", steps=[])
    await fight.do("ana", "set_plan", steps=[{"action": "end_turn"}])
    assert "**Thug 2**" in (await mock.next()).content


async def test_the_library_runs_a_webhook_and_reads_a_recap(site, mock):
    fight = await site.create(LONG_DUEL)
    gm, head = Server.of(fight.link("gm")), (await fight.read())["head"]
    await gm.set_webhook(fight.id, mock.new_hook(), mentions={"ana": "100000000000000001"})
    assert (await gm.webhook(fight.id))["state"] == "untried"
    assert (await gm.test_webhook(fight.id))["state"] == "working"
    await gm.remove_webhook(fight.id)
    assert (await gm.webhook(fight.id))["state"] == "off"
    await fight.do("ana", "chat", text="Hello")
    assert (await gm.recap(fight.id, head))["lines"] == ["Ana says: Hello"]
