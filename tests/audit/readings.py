"""Lists every way of reading a fight over HTTP, so that a new one is searched for secrets too."""

from haymaker_server.jobs.reports import FORMATS
from tests.support.replay_file import contents

GM_ONLY = {"/links", "/warnings", "/webhook"}


async def routes_that_read(site):
    described = (await site.request("GET", "/openapi.json")).json()["paths"]
    prefix = "/v1/fights/{id}"
    return [p[len(prefix) :] for p in described if p.startswith(prefix) and "get" in described[p]]


async def readings(fight, routes):
    """Give the paths to ask for, with a few variants of the routes that take arguments."""
    events = await fight.events()
    rolls = [e["seq"] for e in events if e["type"] == "dice_rolled" and e.get("fighter") == "bo"]
    variants = {
        "": ["", *(f"?at={e['seq']}" for e in events if e["type"] in ("sheet_edited", "rewound"))],
        "/events": ["/events?raw=true&narrate=true", "/events?raw=true&narrate=true&limit=1000"],
        "/export": [f"/export?format={kind}" for kind in FORMATS],
        "/reach": ["/reach?fighter=ana"],
        "/place": ["/place?q=1&r=1"],
        "/rolls/{seq}": [f"/rolls/{seq}" for seq in rolls[-1:]],
    }
    return [path for route in routes for path in variants.get(route, [route])]


def searchable(response):
    """Give a response's bytes. An HTML replay is compressed, so it is unpacked first."""
    if response.headers["content-type"].startswith("text/html"):
        return repr(contents(response.content)).encode()
    return response.content
