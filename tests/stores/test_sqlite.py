import asyncio
import os
import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from haymaker.kernel.records import EMPTY, BrokenLog
from haymaker_server.stores import open_store
from haymaker_server.stores.contract import Append, StoreUnavailable, StoreUnusable
from haymaker_server.stores.sqlite.store import FILE_NAME, SqliteStore
from tests.stores.chains import entries, head_of, records, write

DIES_WHILE_COPYING = """
import asyncio, os, pathlib, sys
from haymaker.kernel.records import EMPTY
from haymaker_server.stores import open_store
from tests.stores.chains import entries, write

async def pages():
    yield entries(EMPTY, 5)
    print("redis" in sys.modules, flush=True)
    os._exit(9)

async def main():
    store = await open_store(None, pathlib.Path(sys.argv[1]))
    await write(store, "kept")
    await store.logs.install("half", pages(), {})

asyncio.run(main())
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "data").mkdir()
    return tmp_path / "data" / FILE_NAME


def by_hand(file, sql):
    with closing(sqlite3.connect(file, isolation_level=None)) as db:
        return db.execute(sql).fetchall()


async def test_the_store_is_synced_and_private(node, file):
    store = await node(None)
    await write(store, "f")
    assert by_hand(file, "PRAGMA journal_mode") == [("wal",)]
    assert await store._database.write(lambda db: db.execute("PRAGMA synchronous").fetchone()) == (
        2,
    )
    assert str(file) in store.description
    if os.name == "posix":
        assert {each.stat().st_mode & 0o777 for each in file.parent.iterdir()} == {0o600}


async def test_a_second_server_is_refused_but_a_backup_is_not(node):
    server = await node(None)
    with pytest.raises(StoreUnusable, match="Another Haymaker is using"):
        await node(None)
    backup = await node(None, shared=True)
    assert [await write(server, "f")] == await backup.logs.heads(["f"])
    assert await backup.epoch() == await server.epoch()


async def test_a_crash_keeps_what_was_acknowledged_and_no_half_copy(node, file, pytestconfig):
    command = [sys.executable, "-c", DIES_WHILE_COPYING, file.parent]
    died = subprocess.run(command, capture_output=True, text=True, cwd=pytestconfig.rootpath)
    assert (died.returncode, died.stdout) == (9, "False\n"), "redis is not imported for SQLite"
    store = await node(None)
    assert await store.logs.read("kept", 0, 9) == records(entries(EMPTY, 2))
    assert by_hand(file, "SELECT count(*) FROM events") == [(2,)]


async def test_a_full_store_loses_nothing_and_recovers(tmp_path):
    store = await SqliteStore.open(tmp_path, max_page_count=60)
    head = await write(store, "f")
    large = Append("f", head, entries(head, 8, bytes(50_000)), "key", {"link": b"1"})
    refused, small = await asyncio.gather(
        store.logs.append(large), write(store, "small"), return_exceptions=True
    )
    assert isinstance(refused, StoreUnavailable)
    assert "full" in str(refused)
    assert await store.logs.heads(["f", "small"]) == [head, small]
    assert await store.logs.secrets("f") == {}
    await store.limit(1000)
    assert await store.logs.append(large) == ("stored", 10)
    assert await store.logs.heads(["f"]) == [head_of(large.entries)]
    await store.close()


async def test_reads_pass_a_long_write_and_waiting_appends_share_a_commit(node):
    store = await node(None)
    head = await write(store, "f")
    statements, begun, finish = [], threading.Event(), threading.Event()

    def long_write(db):
        db.set_trace_callback(statements.append)
        begun.set()
        return finish.wait(30)

    writing = store._database.write(long_write)
    await asyncio.to_thread(begun.wait, 30)
    appends = asyncio.gather(*(write(store, f"f{n}") for n in range(50)))
    assert await store.logs.heads(["f", "f0"]) == [head, None]
    finish.set()
    await appends
    assert await writing
    assert statements.count("COMMIT") == 2


async def test_a_malformed_row_breaks_only_its_fight(node, file):
    store = await node(None)
    await write(store, "f", count=3)
    by_hand(file, "UPDATE events SET body = 7 WHERE seq = 2")
    await write(store, "other")
    with pytest.raises(BrokenLog, match="event 2"):
        await store.logs.read("f", 0, 9)
    assert len(await store.logs.read("other", 0, 9)) == 2


async def test_a_copy_of_the_folder_has_another_epoch(node, file, tmp_path):
    store = await node(None)
    epoch = await store.epoch()
    await store.close()
    copy = await open_store(None, shutil.copytree(file.parent, tmp_path / "copy"))
    assert await copy.epoch() != epoch
    await copy.close()


@pytest.mark.parametrize("problem", ["upgrade Haymaker", "not a Haymaker store", "not a database"])
async def test_a_file_that_is_not_ours_to_write_is_left_untouched(node, file, problem):
    if problem == "upgrade Haymaker":
        await (await node(None)).close()
        by_hand(file, "PRAGMA user_version = 2")
    elif problem == "not a Haymaker store":
        by_hand(file, "CREATE TABLE recipes (name)")
    else:
        file.write_bytes(b"Dear diary" * 100)
    before = file.read_bytes()
    with pytest.raises(StoreUnusable, match=problem):
        await node(None)
    assert file.read_bytes() == before


async def test_impossible_requests_get_one_line(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StoreUnusable, match="Cannot open SQLite at"):
        await open_store(None, tmp_path / "file")
    with pytest.raises(StoreUnusable, match="no replicas"):
        await open_store(None, tmp_path, replicas=1)
