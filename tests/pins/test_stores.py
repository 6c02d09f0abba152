"""The stores, backups, receipts and files that a release wrote open whole, and play goes on."""

import json
import lzma
import re
import shutil
from pathlib import Path

import pytest

from tests.pins.corpus import recorded_rule_sets
from tests.pins.going_on import assert_goes_on
from tests.pins.hosted import as_gm, exported, forked, imported, signed_head
from tests.pins.recordings import DATA, assert_unchanged, folders, load
from tests.pins.stores import FILE, load_redis
from tests.support.internals import haymaker, serving, verify
from tests.support.server import Hosted

# Loose files, which other tests read too.
FIXTURES = Path(__file__).parent.parent / "fixtures" / "0.1.0"
MANIFEST = json.loads((FIXTURES / "manifest.json").read_text())

each_release = pytest.mark.parametrize("release", folders(FILE))


async def rows_by_id(site, *key):
    rows = (await site.request("GET", "/v1/fights", *key)).raise_for_status().json()["fights"]
    return {row["id"]: row for row in rows}


async def assert_whole(site, then):
    """Check that each seat's token shows what it showed, and that the export is the same."""
    fight = Hosted(site, then)
    for seat, seen in then["seen"].items():
        assert_unchanged(await fight.read(seat), seen, f"{fight.id} for {seat}")
    assert_unchanged(signed_head(await exported(fight)), then["signed"], fight.id)
    return fight


async def assert_opens(site, recorded, plays_on=lambda then: True):
    rows = {row["id"]: row for row in recorded["rows"]}
    assert_unchanged(await rows_by_id(site), rows)
    creators = await rows_by_id(site, recorded["creator_key"])
    assert creators.keys() == {then["id"] for then in recorded["fights"] if "by_creator" in then}
    for then in recorded["fights"]:
        fight = await assert_whole(site, then)
        if "revoked" in then:
            assert (await fight.request("GET", "", then["revoked"])).status_code == 401
        if then["seen"]["gm"]["state"]["status"] == "lobby":
            assert (await as_gm(fight, "start"))["type"] == "update"
        if "read_only" in then:
            assert (await as_gm(fight, "pause"))["code"] == "read_only"
        elif not then["seen"]["gm"]["finished"] and plays_on(then):
            await assert_goes_on(fight, *filter(None, [then.get("receipt")]))


@each_release
async def test_a_sqlite_store_opens_whole(release, tmp_path):
    recorded = load(DATA / release / FILE)["sqlite"]
    (tmp_path / "haymaker.sqlite3").write_bytes(recorded["file"])
    async with serving(None, tmp_path) as site:
        await assert_opens(site, recorded)


@each_release
async def test_a_redis_store_opens_whole(release, redis_url, tmp_path):
    recorded = load(DATA / release / FILE)["redis"]
    load_redis(redis_url, recorded["commands"])
    async with serving(redis_url, tmp_path) as site:
        await assert_opens(site, recorded)


@each_release
async def test_a_backup_of_redis_is_restored_whole_to_sqlite(release, tmp_path):
    recorded = load(DATA / release / FILE)
    (tmp_path / "backup").write_bytes(recorded["backup"])
    assert await haymaker("restore", tmp_path / "backup", "--data", tmp_path / "data") == 0
    async with serving(None, tmp_path / "data") as site:
        await assert_opens(site, recorded["redis"], plays_on=lambda then: "receipt" in then)


@each_release
async def test_a_redis_store_moves_whole_to_a_cluster(release, redis_url, cluster_url, tmp_path):
    recorded = load(DATA / release / FILE)["redis"]
    load_redis(redis_url, recorded["commands"])
    assert await haymaker("backup", tmp_path / "backup", "--store", redis_url) == 0
    restore = ("restore", tmp_path / "backup", "--store", cluster_url)
    assert await haymaker(*restore, "--replicas", 1) == 0
    assert await haymaker("rebuild", "--offline", "--store", cluster_url) == 0
    assert await haymaker("backup", tmp_path / "again", "--store", cluster_url) == 0
    assert await haymaker("restore", tmp_path / "again", "--data", tmp_path / "data") == 0
    async with serving(cluster_url, None) as site:
        await assert_opens(site, recorded, plays_on=lambda then: "receipt" in then)
    async with serving(None, tmp_path / "data") as site:
        for then in recorded["fights"]:
            await assert_whole(site, then)


@pytest.mark.parametrize("kind", ["sqlite", "redis"])
def test_the_stores_hold_every_kind_of_prompt_and_the_events_that_only_a_server_writes(kind):
    fights = load(DATA / "0.1.0" / FILE)[kind]["fights"]
    seen = [fight["seen"]["gm"] for fight in fights]
    asked = {(each["state"]["ruleset"], each["prompt"]["kind"]) for each in seen if each["prompt"]}
    first = recorded_rule_sets("0.1.0")
    assert asked >= {(rules["name"], prompt) for rules in first for prompt in rules["prompts"]}
    types = {each for fight in fights for each in fight["types"]}
    assert types >= {"fight_continued", "link_issued", "link_revoked", "webhook_changed"}


@pytest.mark.parametrize("source", ["the SQLite store", "its backup, restored to Redis"])
async def test_the_loose_store_opens_and_remembers_its_command_ids(source, tmp_path, request):
    url = None
    if source == "the SQLite store":
        shutil.copy(FIXTURES / "haymaker.sqlite3", tmp_path)
    else:
        url = request.getfixturevalue("redis_url")
        assert await haymaker("restore", FIXTURES / "store.backup", "--store", url) == 0
    async with serving(url, tmp_path) as site:
        assert (await rows_by_id(site)).keys() == {then["id"] for then in MANIFEST.values()}
        for name, then in MANIFEST.items():
            signed = signed_head((FIXTURES / f"{name}.fight").read_bytes())
            fight = await assert_whole(site, then | {"signed": signed})
            repeat = await fight.command("bo", {"type": "chat", "text": "Again"}, "recorded")
            assert repeat["type"] == "done"
            if not then["seen"]["gm"]["finished"]:
                await assert_goes_on(fight)


async def test_the_loose_files_verify_import_and_fork(site):
    for name, then in MANIFEST.items():
        data = (FIXTURES / f"{name}.fight").read_bytes()
        report = verify(data)
        assert report.verdict == "pass", report.first_bad
        assert "witnessed" in {roll.level for roll in report.rolls}
        fight = await imported(site, data)
        assert_unchanged(await fight.read(), then["seen"]["gm"], name)
        prompts = [each["seq"] for each in await fight.events() if each["type"] == "prompt_opened"]
        await assert_goes_on(await forked(fight, prompts[-1]))


def test_no_recording_names_a_place_on_the_machine_that_made_it():
    place = re.compile(rb"/(tmp|home|root|var|Users)/|[A-Z]:\\Users|https?://")
    contents = {file: file.read_bytes() for file in FIXTURES.iterdir()}
    contents |= {file: lzma.decompress(file.read_bytes()) for file in DATA.glob("*/*.xz")}
    assert [file.name for file, data in contents.items() if place.search(data)] == []
