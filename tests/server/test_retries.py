"""Creating, joining and forking take effect once under an `Idempotency-Key`."""

import asyncio
from uuid import uuid4

from tests.archive.past import listed
from tests.support.server import DUEL, Hosted, eventually, serve


def keyed(body):
    return {"json": body, "headers": {"Idempotency-Key": str(uuid4())}}


async def thrice(send):
    """Send it twice at once and then again, and give the one reply that they all get."""
    replies = [*await asyncio.gather(send(), send()), await send()]
    assert [reply.status_code for reply in replies] == [201] * 3, [r.text for r in replies]
    assert replies[0].json() == replies[1].json() == replies[2].json()
    return replies[0].json()


async def test_each_takes_effect_once_and_a_restarted_server_gives_the_same_tokens(store):
    lobby, joining = keyed(DUEL | {"start": False}), keyed({"name": "Cy"})
    async with serve(store) as site:
        fight = Hosted(site, await thrice(lambda: site.request("POST", "/v1/fights", **lobby)))
        cy = await thrice(lambda: fight.request("POST", "/join", "invite", **joining))
        forking = keyed({"prompt": (await fight.do("gm", "start"))["prompt"]["id"]})
        fork = Hosted(site, await thrice(lambda: fight.request("POST", "/fork", **forking)))
    async with serve(store) as site:
        fight, fork = fight.on(site), fork.on(site)
        again = await site.request("POST", "/v1/fights", **lobby)
        assert again.json()["tokens"] == fight.created["tokens"]
        again = await fight.request("POST", "/join", "invite", **joining)
        assert again.json()["token"] == cy["token"]
        again = await fight.request("POST", "/fork", **forking)
        assert again.json()["tokens"] == fork.created["tokens"]
        assert list((await fight.read(cy["token"]))["state"]["fighters"]) == ["ana", "bo", "cy"]
        await fork.do("ana", "chat", text="This link works")

        async def both_listed():
            return {row["id"] for row in (await listed(site))["fights"]} == {fight.id, fork.id}

        await eventually(both_listed)


async def test_another_key_or_body_is_another_request(site):
    first = keyed(DUEL)
    asked = [first, keyed(DUEL), first | {"json": DUEL | {"title": "Again"}}, {"json": DUEL}]
    made = [(await site.request("POST", "/v1/fights", **each)).json() for each in asked]
    assert len({each["id"] for each in made}) == len({each["tokens"]["gm"] for each in made}) == 4


async def test_a_retry_leaves_out_a_link_that_has_been_replaced(site):
    asked = keyed(DUEL)
    fight = Hosted(site, (await site.request("POST", "/v1/fights", **asked)).json())
    await fight.request("POST", "/links/ana")
    again = (await site.request("POST", "/v1/fights", **asked)).json()
    assert again["tokens"]["seats"] == {"bo": fight.tokens["bo"]}


async def test_a_key_that_could_be_guessed_is_refused(site):
    reply = await site.request("POST", "/v1/fights", json=DUEL, headers={"Idempotency-Key": "1"})
    assert (reply.status_code, reply.json()["code"]) == (400, "malformed")
    assert (await listed(site))["fights"] == []
