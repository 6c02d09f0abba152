"""Redis Cluster would run a script only if all the keys that it touches share a slot."""

import re
from pathlib import Path

from redis.crc import key_slot

from haymaker_server.stores import redis as redis_store
from haymaker_server.stores.archive import _listing
from tests.production.probes import until
from tests.support.server import LONG_DUEL

_NAMES_NO_KEY = ("PUBLISH", "PUBSUB")


def scripts_run(monitor, end):
    """Each run of a script: its SHA, and the keys that it declared or used."""
    runs = []
    while (seen := monitor.next_command())["command"] != f"ECHO {end}":
        verb = seen["command"].partition(" ")[0].upper()
        if verb == "EVALSHA":
            _, sha, count, *rest = seen["command"].split(" ")
            runs.append((sha, set(rest[: int(count)])))
        elif seen["client_type"] == "lua" and verb not in _NAMES_NO_KEY:
            runs[-1][1].update(re.findall(r"(?<= )haymaker:\S+", seen["command"]))
    return runs


async def use_every_script(site):
    key = (await site.request("POST", "/v1/keys")).json()
    fight = await site.create(LONG_DUEL)
    prompt = (await fight.read())["prompt"]["id"]
    await fight.play(2)
    await fight.do("gm", "rewind", prompt=prompt)
    await fight.request("POST", "/links/ana")
    await fight.request("POST", "/fork", json={"prompt": prompt})
    async with fight.socket("bo", presence=True) as bo:
        await bo.until(lambda received: received["type"] == "presence")
    await site.service.store.logs.set_secrets(fight.id, {"spare": b"1"})
    await site.request("GET", "/v1/fights", params={"fighter": "Ana"})
    archive = site.service.store.archive
    await site.service.store.logs.set_secrets(fight.id, {"unused": None})
    await archive._write(fight.id, _listing(await archive.get(fight.id)), even_if_full=False)
    await until(lambda: not site.service.node._tasks)
    await site.request("DELETE", f"/v1/fights/{fight.id}")
    await site.request("DELETE", f"/v1/keys/{key['id']}")


async def test_every_script_keeps_to_one_slot(node, own_redis):
    redis = own_redis("redis")
    # The first time round loads the scripts, so that each run is one EVALSHA.
    await use_every_script(await node(f"{redis.url}/1"))
    with redis.client(encoding_errors="replace") as client, client.monitor() as monitor:
        await use_every_script(await node(redis.url))
        redis.call("ECHO", "done")
        runs = scripts_run(monitor, "done")
    for _, keys in runs:
        assert len({key_slot(key.encode()) for key in keys}) <= 1, keys
    sources = "".join(file.read_text() for file in Path(redis_store.__file__).parent.glob("*.py"))
    assert len({sha for sha, _ in runs}) == sources.count("= Script("), "some script was not run"
