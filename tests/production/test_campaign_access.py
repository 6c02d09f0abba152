"""Every route of a campaign, against every role. A new one needs a row in `CAMPAIGN_ROUTES`."""

from tests.support.campaigns import CAMPAIGN_ROUTES, found
from tests.support.server import DUEL, HOST_KEY, Hosted


async def test_each_route_serves_its_roles_and_does_nothing_for_the_rest(node):
    site = await node(webhook_hosts=("127.0.0.1",))
    mine, other = [(await site.request("POST", "/v1/keys", json={})).json()["key"] for _ in "12"]
    stranger, logs = await found(site), site.service.store.logs
    file = (await stranger.request("GET", "/export")).content

    async def stored():
        keys = sorted([each async for each in logs.fights()])
        return keys, await logs.heads(keys)

    campaign = await found(site, mine)
    finished = Hosted(site, (await site.request("POST", "/v1/fights", mine, json=DUEL)).json())
    await finished.do("gm", "end")
    own = await campaign.start("cy")
    await campaign.do("DELETE", "/links/cy")
    for name, (allowed, body) in CAMPAIGN_ROUTES.items():
        method, path = name.split()
        holder = finished if path.startswith("/v1/fights") else campaign
        tokens = {seat: holder.tokens[seat] for seat in ("gm", "ana", "spectator")} | {
            "host": HOST_KEY,
            "creator": mine,
            "another creator": other,
            "nobody": None,
            "a revoked token": campaign.tokens["cy"],
            "another campaign's gm": stranger.tokens["gm"],
            "the gm of one of its fights": own.own.tokens["gm"],
        }
        path = path.format(id=holder.id, seat="bo", character="bo", fight=own.id)
        body = {"url": f"{site.url}/none"} if body == "webhook" else body
        sent = {"content": file} if body == "file" else {"json": body}
        if name.endswith("/next"):
            for each in (await campaign.read())["fights"]:
                await campaign.fight(each["id"]).do("gm", "end")
            await campaign.read()
        before = await stored()
        for role in sorted(tokens.keys() - allowed):
            response = await site.request(method, path, tokens[role], **sent)
            unseen = (name, role) == ("DELETE /v1/campaigns/{id}", "another creator")
            assert response.status_code in ((404,) if unseen else (401, 403)), (name, role)
        assert await stored() == before, name
        for role in sorted(allowed)[: 1 if name == "DELETE /v1/campaigns/{id}" else None]:
            response = await site.request(method, path, tokens[role], **sent)
            assert response.is_success, (name, role, response.text)
