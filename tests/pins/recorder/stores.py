"""Records a SQLite store, a Redis store and a backup, with what their users could see in them."""

import asyncio
import json
import sqlite3
import subprocess
from contextlib import closing

from haymaker_client import connect
from tests.pins.corpus import FILE as CORPUS
from tests.pins.corpus import RecordedFight
from tests.pins.hosted import exported, fetched, forked, imported, play_on, signed_head
from tests.pins.recordings import load, save
from tests.pins.stores import FILE, dump_redis
from tests.support.redis_server import RedisServer
from tests.support.server import DUEL, HAYMAKER, Hosted, ServerProcess

SNAPSHOT_EVERY = 250
SHEETS = {
    "flurry": {"bod": 5, "health": 300},
    "aftermath": {"unarmed_combat": 80, "drt": 300, "shock_factor": 99},
}
_ANSWER_UNASKED = {"orders_set", "options_edited", "fight_paused", "witness_enlisted"}


async def record(folder, scratch):
    corpus = load(folder / CORPUS)
    sqlite = await _fill(ServerProcess(scratch / "sqlite"), corpus)
    file = scratch / "sqlite" / "data" / "haymaker.sqlite3"
    with closing(sqlite3.connect(file)) as database:
        database.execute("VACUUM")
    sqlite["file"] = file.read_bytes()
    with RedisServer(scratch / "redis") as server:
        redis = await _fill(ServerProcess(scratch / "on-redis", server.url), corpus)
        redis["commands"] = dump_redis(server.url)
        subprocess.run([*HAYMAKER, "backup", scratch / "backup", "--store", server.url], check=True)
    backup = (scratch / "backup").read_bytes()
    save(folder / FILE, {"sqlite": sqlite, "redis": redis, "backup": backup})


async def _fill(site, corpus):
    async with site:
        key = (await site.request("POST", "/v1/keys", json={"name": "Dana"})).json()["key"]
        fights = [*await _lobby_and_sequel(site, key)]
        for recorded in corpus:
            fights.append(await _witnessed(site, recorded["name"]))
            fights += [await each for each in _at_each_kind_of_prompt(site, recorded)]
        shelved = RecordedFight(min(corpus[0]["fights"], key=lambda each: len(each["parts"])))
        fights.append({"hosted": await imported(site, shelved.file()), "read_only": True})
        described = [await _described(**fight) for fight in fights]
        rows = (await site.request("GET", "/v1/fights")).json()["fights"]
        site.process.terminate()
        await asyncio.to_thread(site.process.wait)
    return {"fights": described, "rows": rows, "creator_key": key}


async def _lobby_and_sequel(site, key):
    """Make a creator's lobby with changed links, and a finished fight with its sequel."""
    created = await site.request("POST", "/v1/fights", key, json=DUEL | {"start": False})
    lobby = Hosted(site, created.json())
    joined = (await lobby.request("POST", "/join", "invite", json={"name": "Cý"})).json()
    lobby.tokens[joined["seat"]] = joined["token"]
    lobby.tokens["ana"] = (await lobby.request("POST", "/links/ana")).json()["token"]
    revoked = lobby.tokens.pop("bo")
    (await lobby.request("DELETE", "/links/bo")).raise_for_status()
    (await lobby.request("DELETE", "/webhook")).raise_for_status()
    finished = await site.create()
    await play_on(finished, 2)
    await finished.do("gm", "end")
    await finished.do("gm", "publish")
    sequel = await finished.request("POST", "/next", json={"start": True})
    return [
        {"hosted": lobby, "revoked": revoked, "by_creator": True},
        {"hosted": finished},
        {"hosted": Hosted(site, finished.created | {"id": sequel.json()["id"]})},
    ]


async def _witnessed(site, ruleset):
    """Play a fight with a hidden sheet and a witness, for long enough to have a snapshot."""
    fighters = [
        {"id": "ana", "side": "red", "sheet": SHEETS[ruleset], "at": [0, 0]},
        {"id": "bo", "side": "blue", "sheet": SHEETS[ruleset], "at": [1, 0], "hidden": True},
    ]
    fight = await site.create(ruleset=ruleset, fighters=fighters, options={"witness_wait": 60})
    receipt = site.folder / f"{ruleset}.json"
    async with connect(fight.link("ana"), receipt=receipt):
        await play_on(fight, 4)
    while (await fight.read())["head"] <= SNAPSHOT_EVERY:
        await play_on(fight, 1)
    return {"hosted": fight, "receipt": receipt.read_bytes()}


def _at_each_kind_of_prompt(site, recorded):
    """Fork the corpus where each kind of prompt comes soonest, and nothing answers it unasked."""
    soonest = {}
    for fight in map(RecordedFight, recorded["fights"]):
        timed = fight.events[0]["options"]["time_limit"]
        controls = {event["control"]["by"] for event in fight.events if "control" in event}
        if timed or "bot" in controls or _ANSWER_UNASKED & {e["type"] for e in fight.events}:
            continue
        for seq, event in enumerate(fight.events, 1):
            if event["type"] == "prompt_opened":
                soonest.setdefault(event["kind"], []).append((len(fight.parts), seq, fight))
    return [_fork(site, *min(found, key=lambda each: each[:2])[1:]) for found in soonest.values()]


async def _fork(site, prompt, fight):
    parent = await imported(site, fight.file())
    fork = await forked(parent, prompt)
    (await site.request("DELETE", f"/v1/fights/{parent.id}")).raise_for_status()
    return {"hosted": fork}


async def _described(hosted, **more):
    seats = [seat for seat in hosted.tokens if seat != "invite"]
    events = (await fetched(hosted, "/export", format="jsonl")).text.splitlines()
    return more | {
        "id": hosted.id,
        "tokens": hosted.tokens | {"seats": {}},
        "seen": {seat: await hosted.read(seat) for seat in seats},
        "signed": signed_head(await exported(hosted)),
        "types": sorted({json.loads(line)["type"] for line in events}),
    }
