"""What any release recorded still opens, verifies and plays on. See tests/fixtures/record.py."""

import json
import re
import shutil
from pathlib import Path

import pytest

from haymaker import audit
from haymaker.log import fightfile
from haymaker.referee.limits import Limits
from haymaker_server.application import forks_and_imports
from haymaker_server.jobs.import_check import check_import
from haymaker_server.stores import open_store
from tests.archive.past import brawl, export, fork, haymaker, listed, verified
from tests.support.server import Hosted, serve

FIXTURES = Path(__file__).parent.parent / "fixtures"
RELEASES = sorted(manifest.parent.name for manifest in FIXTURES.glob("*/manifest.json"))


def recorded(release):
    manifest = json.loads((FIXTURES / release / "manifest.json").read_text())
    for name, fight in manifest.items():
        yield fight, (FIXTURES / release / f"{name}.fight").read_bytes()


def narrowed(now, then):
    """A later release may add keys, and may change nothing."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: narrowed(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(narrowed, now, then))
    return now


async def plays_on(fight):
    head = (await fight.read())["head"]
    await brawl(fight, 4)
    assert (await fight.read())["head"] > head
    report = await verified(fight)
    assert report.verdict == "pass", report.first_bad


def test_both_rule_sets_are_recorded_finished_and_in_mid_prompt():
    seen = [fight["seen"]["gm"] for release in RELEASES for fight, _ in recorded(release)]
    assert {(moment["state"]["ruleset"], moment["finished"]) for moment in seen} >= {
        (ruleset, finished) for ruleset in ("flurry", "aftermath") for finished in (True, False)
    }


def test_no_recording_names_a_place_on_the_machine_that_made_it():
    place = re.compile(rb"/(tmp|home|root|var|Users)/|[A-Z]:\\Users|https?://")
    files = [file for release in RELEASES for file in (FIXTURES / release).iterdir()]
    assert files
    assert [file.name for file in files if place.search(file.read_bytes())] == []


@pytest.mark.parametrize("release", RELEASES)
async def test_old_files_verify_and_fork(site, release):
    for then, data in recorded(release):
        report = audit.verify(fightfile.read(data))
        assert report.verdict == "pass", report.first_bad
        assert "witnessed" in {roll.level for roll in report.rolls}
        live, tokens = await forks_and_imports.store_import(
            site.service, check_import(data, Limits()), None
        )
        fight = Hosted(site, {"id": live.id, "tokens": tokens | {"seats": {}}})
        assert narrowed(await fight.read(), then["seen"]["gm"]) == then["seen"]["gm"]
        await plays_on(await fork(fight, live.fight.last_prompt))


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize("source", ["the SQLite store", "the backup"])
async def test_old_stores_and_backups_open_and_play_on(release, source, tmp_path, request):
    url = None
    if source == "the backup":
        url = request.getfixturevalue("redis_url")
        assert await haymaker("restore", FIXTURES / release / "store.backup", "--store", url) == 0
    else:
        shutil.copy(FIXTURES / release / "haymaker.sqlite3", tmp_path)
    store = await open_store(url, tmp_path)
    try:
        async with serve(store) as site:
            rows = (await listed(site))["fights"]
            assert {row["id"] for row in rows} == {then["id"] for then, _ in recorded(release)}
            for then, data in recorded(release):
                fight = Hosted(site, then)
                for seat, seen in then["seen"].items():
                    assert narrowed(await fight.read(seat), seen) == seen
                assert fightfile.read(await export(fight)) == fightfile.read(data)
                repeat = await fight.command("bo", {"type": "chat", "text": "Again"}, "recorded")
                assert repeat["type"] == "done"
                if not then["seen"]["gm"]["finished"]:
                    await plays_on(fight)
    finally:
        await store.close()
