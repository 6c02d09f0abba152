"""An archive that release 0.1.0 indexed is searched like a new one."""

import asyncio
import subprocess
import sys

import pytest

from haymaker_server.stores.archive import _OLD_PARTITIONS
from haymaker_server.stores.contract import Search
from tests.stores.chains import eventually
from tests.support.history import PACKAGES, environment_for, unpack
from tests.support.released import RELEASE
from tests.support.server import serve

WRITE = """
import asyncio, pathlib, sys
from haymaker_server.stores import open_store
from tests.stores.chains import row

async def main():
    store = await open_store(sys.argv[1], pathlib.Path(sys.argv[2]))
    await store.archive.put(row("old", title="The Ambush", fighters=("Zoë",), creator="club"))
    for n in range(40):
        await store.archive.put(row(f"f{n}", created=2000 + n, status="finished"))
    await store.close()

asyncio.run(main())
"""


@pytest.fixture(params=["sqlite", "redis"])
async def old_store(request, node, redis_url, tmp_path):
    url = redis_url if request.param == "redis" else ""
    source = unpack(RELEASE, tmp_path / "release", *PACKAGES, "tests/stores/chains.py")
    command = [sys.executable, "-c", WRITE, url, str(tmp_path / "data")]
    await asyncio.to_thread(
        subprocess.run, command, env=environment_for(source), cwd=source, check=True
    )
    return await node(url)


async def test_a_search_that_an_upgrade_overtakes_misses_nothing(old_store, monkeypatch):
    archive = old_store.archive
    search_in = archive._search_in

    async def overtaken(*arguments):
        await archive.upgrade()
        return await search_in(*arguments)

    monkeypatch.setattr(archive, "_search_in", overtaken)
    assert len(await archive.search(Search())) == 41


async def test_it_is_searchable_at_once_and_indexed_again_by_a_server(old_store):
    archive = old_store.archive

    async def finds_everything():
        for search in (Search(fighter="zoe", limit=1), Search(fighter="amb zo", creator="club")):
            assert [row.id for row in await archive.search(search)] == ["old"]
        assert len(await archive.search(Search())) == 41

    async def none_is_left_in_the_old_index():
        lists = [old.lists_for(None, []) for old in await archive._partitions(_OLD_PARTITIONS)]
        return not await archive._newest(lists, b"", b"\xff", 1)

    await finds_everything()
    assert not await none_is_left_in_the_old_index()
    async with serve(old_store):
        await eventually(none_is_left_in_the_old_index)
    await finds_everything()
