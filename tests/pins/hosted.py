"""Moves recorded fights on and off a server, and plays them on, through released routes alone."""

import io
from hashlib import sha256
from uuid import uuid4

import msgpack

from tests.support.server import Hosted


async def _created(site, response):
    assert response.status_code == 201, response.text
    return Hosted(site, response.json())


async def imported(site, data):
    return await _created(site, await site.request("POST", "/v1/fights/import", content=data))


async def forked(fight, prompt):
    return await _created(fight.site, await fight.request("POST", "/fork", json={"prompt": prompt}))


async def fetched(fight, path, **params):
    response = await fight.request("GET", path, params=params)
    assert response.status_code == 200, response.text
    return response


async def exported(fight):
    return (await fetched(fight, "/export", format="fight")).content


def signed_head(data):
    """Return a `.fight` file's header, with a digest of its records and their sealed parts."""
    header, *records = msgpack.Unpacker(io.BytesIO(data))
    return header | {"records": sha256(msgpack.packb(records)).digest()}


async def as_gm(fight, kind, /, **fields):
    """Send a command under a new id, since a recorded fight remembers those that it was sent."""
    return await fight.command("gm", {"type": kind, **fields}, uuid4().hex)


async def play_on(fight, answers):
    """Have the GM take the first plain option so many times, or until the fight ends."""
    while answers and not (moment := await fight.read())["finished"]:
        if moment["state"]["paused_at"] is not None:
            assert (await as_gm(fight, "resume"))["type"] == "update"
        elif prompt := moment["prompt"]:
            option = next(each["id"] for each in prompt["options"] if not each.get("needs"))
            settled = await as_gm(fight, "answer", prompt=prompt["id"], option=option)
            # A bot or a standing order may have answered first.
            assert settled["type"] == "update" or settled["code"] == "stale_prompt", settled
            answers -= 1
