"""Fights with a past, and ways to look at them."""

import asyncio
import os
import sqlite3
from contextlib import closing

from haymaker import audit
from haymaker.kernel.signing import Signer
from haymaker.kernel.views import Viewer
from haymaker.log import fightfile
from haymaker_server.auth import tokens
from haymaker_server.cli import main
from haymaker_server.stores.log_reader import entries
from tests.support.random_play import EVERYTHING
from tests.support.server import DUEL, HOST_KEY, Hosted

# Random play gives up on a silent witness before its time, which an audit rightly fails.
FAIR_PLAY = EVERYTHING - {"silent_witnesses"}
ELSEWHERE = Signer(bytes(range(32)))
AMBUSH = DUEL | {
    "options": {"unseal_at_end": False},
    "fighters": [
        {"id": "ana", "name": "Ana", "side": "red", "sheet": {"health": 300}},
        {"id": "bo", "name": "Bo", "side": "blue", "hidden": True, "sheet": {"health": 777}},
    ],
}


def file_of(table, seat="gm"):
    viewer = Viewer.in_seat(seat, table.fight.table)
    header = fightfile.signed_header(table.fight.id, table.fight.head, ELSEWHERE)
    return fightfile.pack(header, map(viewer.record, table.logged))


async def install(store, table, fight=None, **secrets):
    """Put a log in a store with no projections. Its GM's token is `gm-token`."""

    async def pages():
        yield entries(table.logged)

    secrets |= {"token:gm": tokens.digest("gm-token"), tokens.DICE_KEY: os.urandom(32)}
    assert await store.logs.install(fight or table.fight.id, pages(), secrets)
    return {"id": fight or table.fight.id, "tokens": {"gm": "gm-token", "seats": {}}}


async def brawl(fight, answers):
    """The GM takes the first option each time, which is an attack where there is one."""
    moment = await fight.read()
    for _ in range(answers):
        if moment["finished"]:
            return
        prompt = moment["prompt"]
        plain = [option["id"] for option in prompt["options"] if not option.get("needs")]
        moment = await fight.do("gm", "answer", prompt=prompt["id"], option=plain[0])


async def export(fight, seat="gm", format="fight"):
    response = await fight.request("GET", "/export", seat, params={"format": format})
    assert response.status_code == 200, response.text
    return response.content


async def verified(fight, seat="gm"):
    return audit.verify(fightfile.read(await export(fight, seat)))


async def import_file(site, data, key=HOST_KEY):
    response = await site.request("POST", "/v1/fights/import", key, content=data)
    assert response.status_code == 201, response.text
    return Hosted(site, response.json())


async def fork(fight, prompt, **more):
    response = await fight.request("POST", "/fork", json={"prompt": prompt, **more})
    assert response.status_code == 201, response.text
    return Hosted(fight.site, response.json())


async def listed(site, key=HOST_KEY, **filters):
    response = await site.request("GET", "/v1/fights", key, params=filters)
    assert response.status_code == 200, response.text
    return response.json()


async def haymaker(*words):
    """The command line, in a thread so that a server in this process can answer it."""
    return await asyncio.to_thread(main, [str(word) for word in words])


def tamper(folder, statement, *values):
    with closing(sqlite3.connect(folder / "haymaker.sqlite3")) as database, database:
        assert database.execute(statement, values).rowcount
