from websockets.exceptions import InvalidStatus

FRIEND, STRANGER = "https://vtt.example.org", "https://vtt.example.org.example.net"


async def may_connect(fight, origin):
    try:
        async with fight.connect(origin=origin):
            return True
    except InvalidStatus as refusal:
        response = refusal.response
    assert response.status_code == 403
    assert b"--allow-origin" in response.body
    return False


async def may_ask(site, origin):
    headers = {
        "Origin": origin,
        "Access-Control-Request-Method": "DELETE",
        "Access-Control-Request-Headers": "authorization, content-type",
    }
    preflight = await site.request("OPTIONS", "/v1/fights/any", None, headers=headers)
    refused = await site.request("GET", "/v1/fights", None, headers={"Origin": origin})
    granted = [r.headers.get("access-control-allow-origin") for r in (preflight, refused)]
    assert granted[0] == granted[1]
    return preflight.is_success and granted[0] in (origin, "*")


async def test_only_the_servers_own_pages_and_programs_come_in_by_default(node):
    site = await node(public_url="https://Fights.example.org:443/table")
    fight = await site.create()
    for origin in (None, site.url, "https://fights.example.org"):
        assert await may_connect(fight, origin)
    for origin in (FRIEND, "null", "http://127.0.0.1:1"):
        assert not await may_connect(fight, origin)
        assert not await may_ask(site, origin)


async def test_a_named_origin_comes_in_and_a_lookalike_does_not(node):
    site = await node(allowed_origins=(FRIEND,))
    fight = await site.create()
    assert [await may_connect(fight, o) for o in (FRIEND, site.url, STRANGER)] == [
        True,
        True,
        False,
    ]
    assert [await may_ask(site, o) for o in (FRIEND, STRANGER)] == [True, False]


async def test_a_star_lets_every_origin_in(node):
    site = await node(allowed_origins=("*",))
    assert await may_connect(await site.create(), STRANGER)
    assert await may_ask(site, STRANGER)
