"""Whatever a server accepts or writes, at the edge of any limit, it can read back."""

import asyncio
import io
import random

import pytest
from msgspec.structs import replace

from haymaker.audit import engine
from haymaker.kernel.records import Head
from haymaker.kernel.refusals import Refusal
from haymaker.kernel.signing import Signer
from haymaker.log import fightfile
from haymaker.referee.limits import Limits
from haymaker_server.jobs.import_check import check_import
from haymaker_server.maintenance.backup import back_up
from haymaker_server.maintenance.backupfile import Reader
from haymaker_server.stores.log_reader import StoredLog
from tests.archive.past import export, import_file
from tests.production.probes import chat
from tests.support.server import HOST_KEY, LONG_DUEL, answer

LETTERS = "aé漢🐉"


async def played_to_every_limit(site, limits, dice):
    def longest(length):
        return "".join(dice.choices(LETTERS, k=length))

    def name():
        return "x" + longest(limits.name_length - 1)

    crowd = {"name": name(), "id": "mob", "side": name(), "count": limits.fighters - 1}
    hero = {"name": name(), "id": "ana", "side": "r", "hidden": dice.random() < 0.5}
    ruleset = dice.choice(["flurry", "aftermath"])
    fight = await site.create({"ruleset": ruleset, "title": name(), "fighters": [hero, crowd]})
    await fight.do("gm", "publish")
    async with fight.socket("gm") as gm:
        text = longest(limits.text_length)
        while gm.head < limits.events:
            rolls = [event["seq"] for event in gm.events if event["type"] == "dice_rolled"]
            commands = [chat(text), {"type": "roll", "dice": "100d6", "label": name()}]
            commands += [{"type": "dispute", "roll": seq, "reason": text} for seq in rolls[-1:]]
            commands += [answer(gm.prompt)] if gm.prompt else []
            await gm.command(dice.choice(commands))
        assert (await gm.command(chat(text)))["code"] == "limit_reached"
        await gm.command({"type": "end", "reason": text})
        assert gm.finished
        private = {"type": "publish", "public": False}
        assert (await gm.command(private))["type"] == "update"
        assert (await gm.command(private))["code"] == "limit_reached"
    assert (await fight.request("GET", seat=None)).status_code == 401
    assert (await fight.request("POST", "/links/ana")).status_code == 201
    sequel = await fight.request("POST", "/next", json={"party": ["ana", "mob1"]})
    assert sequel.status_code == 201, sequel.text
    return fight


@pytest.mark.parametrize("seed", range(4))
async def test_a_fight_at_every_limit_is_read_back_in_every_form(node, seed):
    dice = random.Random(seed)
    limits = Limits(
        fighters=dice.choice([2, 12]),
        events=dice.randrange(90, 130),
        name_length=dice.choice([8, 120]),
        text_length=dice.choice([1, 2000]),
        open_disputes=dice.choice([1, 3]),
    )
    site = await node(limits=vars(limits))
    fight = await played_to_every_limit(site, limits, dice)
    store, live = site.service.store, site.service.registry.fights[fight.id]
    assert live.fight.seq > limits.events

    for seat in ("gm", "spectator"):
        # This is what another server with the same limits would do.
        file = await export(fight, seat)
        checked = await asyncio.to_thread(check_import, file, limits)
        assert checked.header.head == live.fight.seq

    backup = io.BytesIO()
    await back_up(store, backup, lambda *_: None)
    backup.seek(0)
    heads = {part.id: part.head for part, _ in Reader(backup).check().fights}
    assert heads[fight.id] == live.fight.head

    await store.forget(fight.id)
    folded = await StoredLog(store, fight.id, live.fight.seq).fold(live.fight.seq)
    assert folded.state == live.fight.state


async def test_the_server_takes_back_its_own_fight_with_more_rewinds_than_an_audit_follows(
    site, monkeypatch
):
    monkeypatch.setattr(engine, "_REPEATS_BESIDES", 0)
    monkeypatch.setattr(engine, "_REPEATS_AN_EVENT", 0)
    fight = await site.create(LONG_DUEL)
    healed = await fight.do("gm", "heal", fighter="bo", amount=1)
    await fight.do("gm", "rewind", prompt=healed["prompt"]["id"])
    file = await export(fight, "gm")
    assert check_import(file, Limits(), site.service.node.signer.key).verdict == "pass"
    with pytest.raises(Refusal, match="too many to follow"):
        check_import(file, Limits())


async def test_the_servers_own_export_is_imported_whatever_the_limits_are_now(node, redis_url):
    fight = await (await node(redis_url)).create(LONG_DUEL)
    await fight.play(3)
    file = await export(fight, "gm")
    tight = {
        "events": 5,
        "fighters": 1,
        "name_length": 1,
        "upload_bytes": 1024,
        "fight_bytes": len(file),
    }
    site = await node(redis_url, limits=tight)
    assert await export(await import_file(site, file), "gm") == file

    header, records = fightfile.read(file)
    foreign = fightfile.signed_header(fight.id, Head(header.head, header.hash), Signer(bytes(32)))
    creator = (await site.request("POST", "/v1/keys")).json()["key"]
    assert await export(await import_file(site, file, creator), "gm") == file
    for key, data in [
        (creator, file + bytes(2 * tight["fight_bytes"])),
        (HOST_KEY, fightfile.pack(foreign, records)),
        (HOST_KEY, fightfile.pack(replace(foreign, key=header.key), records)),
    ]:
        refused = await site.request("POST", "/v1/fights/import", key, content=data)
        assert refused.status_code == 413
