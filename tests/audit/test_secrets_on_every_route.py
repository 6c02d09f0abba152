"""A marker in a hidden sheet, looked for in all that a server will tell of the fight."""

from haymaker_server.jobs.reports import FORMATS
from tests.archive.past import brawl, fork
from tests.support.server import HOST_KEY

MARKER = "vorpalmarker"
SHEETS = {
    "flurry": ({"health": 300}, {"health": 300, "damage_type": MARKER}),
    "aftermath": ({"drt": 300}, {"drt": 300, "holding": [MARKER]}),
}
SHOWN_TO_THE_GM = {"", "/events?raw=true&narrate=true", "/export?format=fight"}


def holds_marker(content):
    return MARKER.encode() in content or MARKER.encode().hex().encode() in content


async def readings(fight, routes):
    """Every route that reads a fight, so that a new one is searched without being named here."""
    events = await fight.events()
    rolls = [e["seq"] for e in events if e["type"] == "dice_rolled" and e.get("fighter") == "bo"]
    variants = {
        "": ["", *(f"?at={e['seq']}" for e in events if e["type"] in ("sheet_edited", "rewound"))],
        "/events": ["/events?raw=true&narrate=true"],
        "/export": [f"/export?format={kind}" for kind in FORMATS],
        "/rolls/{seq}": [f"/rolls/{seq}" for seq in rolls[-1:]],
    }
    return [path for route in routes for path in variants.get(route, [route])]


async def giving_it_away(fight, seat, paths):
    found = set()
    for path in paths:
        response = await fight.request("GET", path, seat)
        assert response.status_code == 200 or path == "/links", response.text
        if holds_marker(response.content):
            found.add(path)
    return found


async def test_no_route_or_export_shows_a_hidden_sheet_to_anyone_else(site):
    described = (await site.request("GET", "/openapi.json")).json()["paths"]
    prefix = "/v1/fights/{id}"
    routes = [p[len(prefix) :] for p in described if p.startswith(prefix) and "get" in described[p]]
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
