"""Campaigns on the command line: running one, and moving one by a file or a backup."""

import io
import json
import re
import zipfile

import msgspec
import pytest

from haymaker.campaigns import events, log
from haymaker.campaigns.characters import drafted
from haymaker.campaigns.state import Campaign as State
from haymaker.kernel.signing import Signer
from haymaker.kernel.table import Control
from haymaker_client import Campaign, Refusal, Server, connect
from haymaker_client.terminal.commands.rewinding import Rewinding
from haymaker_server.config import ServerLimits
from haymaker_server.jobs.campaign_file import check_campaign, pack_log
from haymaker_server.stores import open_store
from tests.archive.past import haymaker
from tests.support.campaigns import PARTY, THUG, HostedCampaign, found
from tests.support.server import HOST_KEY, serve


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


async def test_a_gm_runs_a_campaign_from_the_command_line(site, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HAYMAKER_SERVER", site.url)
    monkeypatch.setenv("HAYMAKER_HOST_KEY", HOST_KEY)
    (tmp_path / "party.csv").write_text("Name,HP,Weapons\nAna,20,Spear 1d8\nBo,15,\n")
    (tmp_path / "road.yaml").write_text(
        "fighters:\n- {name: ana, side: us, at: [2, 2]}\n- {name: Cur, side: foes, control: gm}\n"
    )

    async def said(*words, status=0):
        assert await haymaker(*words) == status
        return "".join(capsys.readouterr())

    made = await said("campaign", "new", "party.csv", "--ruleset", "flurry", "--title", "Road")
    gm, bo = (re.search(rf"^  {seat} +(\S+)", made, re.MULTILINE)[1] for seat in ("gm", "bo"))
    assert "and not the file: Ana" in await said("campaign", "fight", gm, "road.yaml")
    assert re.search(
        r"Ana +20/20 +in Road, fight 1\n +Bo +15/15\n", await said("campaign", "show", bo)
    )
    async with connect(await Campaign(gm).current_fight(), witness=False) as fight:
        ana = fight.state["fighters"]["ana"]
        assert (list(ana["at"]), ana["side"]) == ([2, 2], "us")
        await fight.send("damage", fighter="ana", amount=12)
        prompt = fight.prompt.id
        await fight.send("end")
        warned = await Rewinding(fight, asks_first=True).propose(prompt, "rewind", {})
        assert "The campaign takes back the results for Ana." in str(warned)
    assert "Ana heals from 8 to 18" in await said("campaign", "rest", gm, "8 hours", "ANA")
    edit = ("campaign", "edit", gm, "bo", "--sheet", '{"HP": 30}', "--damage", "4")
    assert "health 15 → 26; most health 15 → 30" in await said(*edit)
    assert "did you mean" in await said("campaign", "rest", gm, "1", "Anna", status=1)
    assert "No fight is under way" in await said("play", bo, status=1)
    lost = re.search(r"the fight (\w+)", await said("campaign", "fight", gm, "road.yaml"))[1]
    assert "Bo joins “Road, fight 2” late." in await said("campaign", "join", gm, "bo")
    await said("delete", lost, "--yes")
    assert "no fight is under way" in await said("campaign", "join", gm, "bo", status=1)
    await said("campaign", "link", gm, "Bo", "--revoke")
    assert "not for this campaign" in await said("campaign", "show", bo, status=1)

    await said("export", gm, "--output", "road.campaign")
    assert re.search(
        r"signed by \w+\n  pass +fights/\w+.fight  Road, fight 1\n$",
        await said("verify", "road.campaign"),
    )
    files = unzipped((tmp_path / "road.campaign").read_bytes())
    for name in files:
        changed = files | {name: files[name].replace(b"Ana", b"Eve")}
        (tmp_path / "changed.campaign").write_bytes(zipped(changed))
        assert "its hash does not match" in await said("verify", "changed.campaign", status=1)
    copy = json.loads(await said("import", "road.campaign", "--json"))
    assert (await said("campaign", "list", "roa")).count("Ana, Bo") == 2
    await said("delete", gm, "--yes", "--with-fights")
    assert re.findall(r"c-\w+", await said("campaign", "list")) == [copy["id"]]
    assert "Ana heals from 8 to 18" in await said("campaign", "history", copy["id"])


async def test_an_export_plays_on_at_another_server(site, redis_url, tmp_path):
    campaign = await found(site)
    past, present = await campaign.fought(ana=5, cy=7), await campaign.start("bo")
    await present.do("gm", "damage", fighter="bo", amount=3)
    exported = await Campaign(campaign.link("gm")).export()
    files = {f"road/{name}": data for name, data in unzipped(exported).items()}
    assert not any(t.encode() in data for t in campaign.tokens.values() for data in files.values())

    store = await open_store(redis_url, tmp_path)
    async with serve(store) as other:
        key = (await other.request("POST", "/v1/keys", json={})).json()["key"]
        name = f"fights/{present.id}.fight"
        changed = files | {f"road/{name}": files[f"road/{name}"].replace(b"Thug", b"Toad")}
        with pytest.raises(Refusal, match=f"{name}: The file fails"):
            await Campaign.import_file(Server(other.url, key), zipped(changed))
        assert [each async for each in store.logs.fights()] == []

        made = await other.request("POST", "/v1/campaigns/import", key, content=zipped(files))
        copy = HostedCampaign(other, made.json())
        assert await copy.health() == {"ana": 15, "bo": 15, "cy": 770}
        first, second = (await copy.read())["fights"]
        assert (first["status"], second["status"]) == ("finished", "abandoned")
        for seat in ("cy", "ana"):
            assert await copy.fight(first["id"]).read(seat) == await past.read(seat)
        await copy.fought(bo=1)
        again = await Campaign.import_file(
            Server(other.url, HOST_KEY), await Campaign(copy.link("gm")).export(fights=False)
        )
        seen = await again.read()
        assert seen["characters"]["bo"]["health"] == 14
        assert [each["deleted"] for each in seen["fights"]] == [True] * 3
    await store.close()


async def test_a_file_that_is_not_as_it_was_signed_is_refused(site):
    campaign = await found(site)
    fight = await campaign.fought(ana=5)
    exported = await Campaign(campaign.link("gm")).export()
    files, name = unzipped(exported), f"fights/{fight.id}.fight"
    signed = msgspec.msgpack.decode(files["campaign.log"])

    def forged(*more):
        records, state = log.extend(
            State(), [events.CampaignCreated("c-1", "flurry", "Forged"), *more], "gm", "1", 1
        )
        return zipped({"campaign.log": pack_log(state, records, Signer(bytes(32)))})

    def but(**changes):
        return zipped({"campaign.log": msgspec.msgpack.encode(signed | changes)})

    eve = drafted("eve", "Eve", "party", Control("player", "eve"), sheet={"armour": 99})
    for data, problem in [
        (b"", "it is empty"),
        (exported[:-30], "damaged or cut off"),
        (files[name], "it is one fight"),
        (zipped({"notes.txt": b""}), "should hold one campaign.log"),
        (zipped({"campaign.log": files["campaign.log"].replace(b"Ana", b"Eve")}), "at event 2"),
        (but(records=signed["records"][:-1]), "does not end where"),
        (but(signature=bytes(64)), "signature does not hold"),
        (but(version=2), "upgrade Haymaker"),
        (forged(events.CharacterAdded(eve)), "Eve: Armour should be"),
        (forged(events.CharacterEdited(eve)), "does not fit the campaign"),
    ]:
        with pytest.raises(Refusal, match=problem):
            check_campaign(data, ServerLimits(), site.service.node.signer.key)
    with pytest.raises(Refusal, match="Unpacked, the file may hold 1000 bytes"):
        check_campaign(zipped(files), ServerLimits(upload_bytes=1000), b"")


async def test_a_backup_moves_a_campaign_in_mid_fight(site, tmp_path, redis_url, capsys):
    made = await Campaign.create(Server(site.url, HOST_KEY), PARTY)
    tokens = {seat: link.partition("#")[2] for seat, link in made.links.items()}
    campaign = HostedCampaign(site, {"id": made.id, "tokens": tokens | {"seats": {}}})
    await campaign.fought(ana=5)
    await made.revoke_link("cy")
    fight = campaign.fight((await made.start_fight({"party": ["bo"], "fighters": [THUG]}))["id"])
    await fight.do("gm", "damage", fighter="bo", amount=3)
    before, file = await campaign.read(), tmp_path / "all.backup"
    assert await haymaker("backup", file, "--data", tmp_path / "site") == 0
    assert await haymaker("restore", file, "--store", redis_url) == 0
    assert "Restored 2 fights and 1 campaign" in capsys.readouterr().out

    store = await open_store(redis_url, tmp_path)
    await store.forget(campaign.id)
    assert await haymaker("rebuild", "--store", redis_url) == 0
    async with serve(store) as other:
        moved = campaign.on(other)
        assert await moved.read() == before
        listed = (await other.request("GET", "/v1/campaigns")).json()["campaigns"]
        assert [(row["id"], row["characters"]) for row in listed] == [
            (made.id, ["Ana", "Bo", "Cy"])
        ]
        assert (await fight.on(other).request("GET", "", "cy")).status_code == 401

        await fight.on(other).request("DELETE", "", HOST_KEY)
        assert (await moved.read())["characters"]["bo"]["fight"] is None
        await haymaker("restore", file, "--store", redis_url)
        assert (await moved.read())["characters"]["bo"]["fight"] == fight.id
        await fight.on(other).do("gm", "end")
        assert await moved.health() == {"ana": 15, "bo": 12, "cy": 777}
    await store.close()
