"""A marker in a hidden sheet, looked for in all that a server will tell of the fight."""

from tests.archive.past import brawl, fork
from tests.audit.readings import GM_ONLY, readings, routes_that_read, searchable
from tests.support.server import HOST_KEY

MARKER = "vorpalmarker"
SHEETS = {
    "flurry": ({"health": 300}, {"health": 300, "damage_type": MARKER}),
    "aftermath": ({"drt": 300}, {"drt": 300, "holding": [MARKER]}),
}
SHOWN_TO_THE_GM = {
    "",
    "/events?raw=true&narrate=true",
    "/export?format=fight",
    "/export?format=html",
}


def holds_marker(content):
    return MARKER.encode() in content or MARKER.encode().hex().encode() in content


async def giving_it_away(fight, seat, paths):
    found = set()
    for path in paths:
        response = await fight.request("GET", path, seat)
        assert response.status_code == 200 or path in GM_ONLY, response.text
        if holds_marker(searchable(response)):
            found.add(path)
    return found


async def test_no_route_or_export_shows_a_hidden_sheet_to_anyone_else(site):
    routes = await routes_that_read(site)
    for ruleset, (plain, marked) in SHEETS.items():
        fighters = [
            {"id": "ana", "sheet": plain},
            {"id": "bo", "sheet": marked, "hidden": True},
        ]
        parent = await site.create(ruleset=ruleset, fighters=fighters)
        first = (await parent.read())["prompt"]["id"]
        await parent.do("gm", "edit_sheet", fighter="bo", sheet=dict.fromkeys(plain, 200))
        await parent.do("bo", "roll", dice="d6")
        await brawl(parent, 6)
        await parent.do("gm", "rewind", prompt=first)
        # A fork holds every event of its parent.
        fight = await fork(parent, first)
        await fight.do("gm", "publish")
        paths = await readings(fight, routes)
        assert await giving_it_away(fight, "gm", SHOWN_TO_THE_GM) == SHOWN_TO_THE_GM
        for seat in ("ana", HOST_KEY, None):
            assert await giving_it_away(fight, seat, paths) == set()
    assert not holds_marker((await site.request("GET", "/v1/fights")).content)
