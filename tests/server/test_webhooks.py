"""Posts to a receiver on loopback."""

import asyncio
import json
from contextlib import asynccontextmanager

import pytest

from haymaker.kernel.parsing import parse
from haymaker.referee.encounters import Encounter
from haymaker_server.application import service
from haymaker_server.stores import open_store
from haymaker_server.webhooks import sender
from tests.support.server import DUEL, LONG_DUEL, PATIENCE, ServerProcess, answer, eventually, serve

LOOPBACK = ("127.0.0.1",)


class Receiver:
    """Answers with each of `statuses` in turn, and then with `usual`. None never answers."""

    def __init__(self, statuses=(), usual=204):
        self.statuses, self.usual = list(statuses), usual
        self.posts = asyncio.Queue()

    async def next(self):
        async with asyncio.timeout(PATIENCE):
            return await self.posts.get()

    @asynccontextmanager
    async def listening(self):
        server = await asyncio.start_server(self._take, "127.0.0.1", 0)
        self.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/hooks/marked-secret"
        try:
            yield self
        finally:
            server.close()

    async def _take(self, reader, writer):
        try:
            head = (await reader.readuntil(b"\r\n\r\n")).lower()
            length = int(head.split(b"content-length: ")[1].split()[0])
            status = self.statuses.pop(0) if self.statuses else self.usual
            self.posts.put_nowait(json.loads(await reader.readexactly(length)))
            if status is None:
                await reader.read()
            else:
                more = f"Location: {self.url}\r\nContent-Length: 0\r\nConnection: close"
                writer.write(f"HTTP/1.1 {status} X\r\n{more}\r\n\r\n".encode())
        finally:
            writer.close()


async def pass_the_turn(fight):
    prompt = (await fight.read())["prompt"]
    return await fight.command(prompt["fighter"], answer(prompt, "end_turn"))


async def test_each_hand_over_and_the_end_are_posted_once_in_order(store):
    async with Receiver().listening() as hook, serve(store, webhook_hosts=LOOPBACK) as site:
        fight = await site.create(webhook={"url": hook.url}, options={"time_limit": 3600})
        opening = await fight.read()
        await fight.do("ana", "chat", text="Ready?")
        await fight.do("gm", "heal", fighter="ana", amount=1)
        second = await pass_the_turn(fight)
        await fight.do("bo", "yield")
        posts = [await hook.next() for _ in range(3)]
        exported = (await fight.request("GET", "/export")).content

    assert [post["type"] for post in posts] == ["hand_over", "hand_over", "ended"]
    assert posts[0]["turn"]["seat"] == opening["prompt"]["fighter"]
    assert posts[0]["deadline"] == opening["prompt"]["deadline"]
    assert posts[0]["fingerprint"] == f"{opening['head']}:{opening['hash'][:32]}"
    assert posts[1]["turn"]["prompt"] == second["prompt"]["id"]
    assert posts[1]["happened"][0] == "Ana says: Ready?"
    assert posts[2]["winner"] == "red"
    assert b"marked-secret" not in exported


async def test_a_player_facing_a_bot_is_told_each_time_that_the_bot_is_done(store):
    fighters = [LONG_DUEL["fighters"][0], LONG_DUEL["fighters"][1] | {"control": "bot"}]
    async with Receiver().listening() as hook, serve(store, webhook_hosts=LOOPBACK) as site:
        fight = await site.create(webhook={"url": hook.url}, fighters=fighters, start=False)
        await fight.do("ana", "set_orders", kind="counterattack", option="decline")
        await fight.do("gm", "start")
        first = await hook.next()
        await pass_the_turn(fight)
        second = await hook.next()
    assert first["turn"]["seat"] == second["turn"]["seat"] == "ana"
    assert any(line.startswith("Bo chooses") for line in second["happened"])


async def test_discord_mentions_that_seat_alone_and_shows_names_as_text(store):
    hostile = "@everyone <@99> **bold** [a](https://example.invalid)"
    fighters = [each | {"name": hostile} for each in LONG_DUEL["fighters"]]
    mentions = {"ana": "11", "bo": "22"}
    async with Receiver().listening() as hook, serve(store, webhook_hosts=LOOPBACK) as site:
        webhook = {"url": hook.url, "format": "discord", "mentions": mentions}
        fight = await site.create(webhook=webhook, fighters=fighters, options={"time_limit": 99})
        await hook.next()
        for _ in range(12):
            await fight.do("ana", "chat", text="🥊*" * 500)
        prompt = (await pass_the_turn(fight))["prompt"]
        post = await hook.next()
    user, content = mentions[prompt["fighter"]], post["content"]
    assert post["allowed_mentions"] == {"parse": [], "users": [user]}
    assert f"<@{user}> **\\@everyone \\<\\@99\\> \\*\\*bold\\*\\* \\[a\\](https\\://" in content
    assert f"<t:{prompt['deadline'] // 1000}:R>" in content
    assert len(content.encode("utf-16-le")) // 2 <= 2000


async def test_a_failed_post_is_tried_again_but_a_refused_or_redirected_one_is_not(store):
    receiver = Receiver([503, 204, 307, 404])
    async with receiver.listening() as hook, serve(store, webhook_hosts=LOOPBACK) as site:
        fight = await site.create(webhook={"url": hook.url})
        for _ in range(3):
            await pass_the_turn(fight)
        ids = [(await hook.next())["id"] for _ in range(5)]
    assert ids[0] == ids[1]
    assert len(set(ids)) == 4


async def test_a_receiver_that_hangs_delays_nobody_and_a_killed_server_still_posts(tmp_path):
    async with (
        Receiver(usual=None).listening() as hook,
        ServerProcess(tmp_path, None, "--webhook-hosts", "127.0.0.1") as server,
    ):
        fight = await server.create(webhook={"url": hook.url})
        await hook.next()
        prompt = (await pass_the_turn(fight))["prompt"]
        hook.usual = 204
        await server.restart()
        assert (await hook.next())["turn"]["prompt"] == prompt["id"]
        assert "marked-secret" not in server.output


@pytest.mark.parametrize(
    "url",
    [
        "http://127.0.0.1:2/",
        "http://localhost:1/",
        "http://127.0.0.1:1@localhost:2/",
        "ftp://127.0.0.1:1/",
        "http://[",
        "",
    ],
)
async def test_a_host_that_the_operator_has_not_allowed_is_refused(tmp_path, url):
    store = await open_store(None, tmp_path)
    async with serve(store, webhook_hosts=("127.0.0.1:1",)) as site:
        made = await site.request("POST", "/v1/fights", json=LONG_DUEL | {"webhook": {"url": url}})
        fight = await site.create()
        set_later = await fight.request("PUT", "/webhook", json={"url": url})
    await store.close()
    assert (made.status_code, made.json()["field"]) == (422, "webhook.url")
    assert (set_later.status_code, set_later.json()["field"]) == (422, "url")


async def test_the_gm_can_set_and_remove_a_webhook_later(store):
    async with Receiver().listening() as hook, serve(store, webhook_hosts=LOOPBACK) as site:
        fight = await site.create()
        prompts = []
        for method in ("PUT", "DELETE", "PUT"):
            changed = await fight.request(method, "/webhook", json={"url": hook.url})
            assert changed.status_code == 204
            prompts.append((await pass_the_turn(fight))["prompt"]["id"])
            if method == "PUT":
                assert (await hook.next())["turn"]["prompt"] == prompts[-1]


async def test_a_mention_finds_its_seat_in_any_case_and_one_with_no_seat_is_pointed_out(tmp_path):
    store = await open_store(None, tmp_path)
    async with Receiver().listening() as hook, serve(store, webhook_hosts=LOOPBACK) as site:
        webhook = {"url": hook.url, "mentions": {"Ana": "11", "BO": "22", "GM": "3", "anna": "4"}}
        stray = "there is no seat 'anna' to mention; did you mean ana?"
        fight = await site.create(webhook=webhook)
        assert fight.created["warnings"] == [f"Webhook: {stray}"]
        post = await hook.next()
        assert post["mention"] == {"ana": "11", "bo": "22"}[post["turn"]["seat"]]
        refused = (await fight.request("PUT", "/webhook", json=webhook)).json()
        assert refused["message"] == f"Mentions: {stray}"
        lobby = await site.create(webhook=webhook, start=False)
        assert lobby.created["warnings"] == []
        assert (await lobby.request("PUT", "/webhook", json=webhook)).status_code == 204
    await store.close()


@pytest.mark.parametrize("shared", [True, False])
async def test_fights_whose_webhooks_never_answer_delay_no_other_post(
    tmp_path, monkeypatch, shared
):
    # No attempt ends while the test runs, so a post that waited for one would never come.
    monkeypatch.setattr(sender, "TIMEOUT_SECONDS", 10 * PATIENCE)
    monkeypatch.setattr(service, "_TASK_SECONDS_AT_EXIT", 0)
    store, count = await open_store(None, tmp_path), 120
    async with (
        Receiver(usual=None).listening() as hook,
        serve(store, webhook_hosts=LOOPBACK) as site,
    ):
        for number in range(count):
            webhook = {"url": hook.url if shared else f"{hook.url}{number}"}
            await site.service.create(parse(Encounter, DUEL | {"webhook": webhook}), None)
        for _ in range(1 if shared else count):
            await hook.next()
        hook.usual = 204
        fight = await site.create(webhook={"url": f"{hook.url}-sound"})
        assert (await hook.next())["fight"] == fight.id
        assert hook.posts.empty()
    await store.close()


async def test_a_receiver_that_never_answers_is_reported_and_tried_again(tmp_path, monkeypatch):
    monkeypatch.setattr(sender, "TIMEOUT_SECONDS", 0.5)
    store = await open_store(None, tmp_path)
    async with Receiver([None]).listening() as hook, serve(store, webhook_hosts=LOOPBACK) as site:
        fight = await site.create(webhook={"url": hook.url})

        async def working():
            status = (await fight.request("GET", "/webhook")).json()
            return status["state"] == "working" and status

        assert "did not answer" in (await eventually(working))["last_error"]["message"]
        assert (await hook.next())["id"] == (await hook.next())["id"]
    await store.close()


async def test_plans_ask_nobody_and_a_fighter_handed_over_calls_their_new_player(tmp_path):
    store = await open_store(None, tmp_path)
    async with Receiver().listening() as hook, serve(store, webhook_hosts=LOOPBACK) as site:
        fight = await site.create(LONG_DUEL, webhook={"url": hook.url})
        first = (await hook.next())["turn"]["seat"]
        await fight.do(first, "set_plan", steps=[{"action": "end_turn"}])
        second = (await hook.next())["turn"]
        await pass_the_turn(fight)
        again = await hook.next()
        await fight.do("gm", "hand_over", fighters=[second["fighter"]], control="gm")
        taken_over = await hook.next()
    await store.close()
    assert first != second["seat"] == again["turn"]["seat"]
    assert len(again["recap"]) == 2
    assert taken_over["turn"] == again["turn"] | {"seat": "gm"}
    assert taken_over["id"] != again["id"]
