import asyncio
import os
import signal
import sys

import pytest

from haymaker_server.stores.contract import Append, StoreUnavailable, StoreUnusable
from haymaker_server.stores.redis import pipeline
from tests.stores.chains import Hints, entries, eventually, head_of, write
from tests.support.redis_server import DURABLE

NODE = """
import asyncio, sys
from haymaker_server.stores import open_store

async def main():
    store = await open_store(sys.argv[1], None)
    print(store.node, flush=True)
    await asyncio.to_thread(sys.stdin.read)

asyncio.run(main())
"""


async def replica_of(primary, own_redis):
    replica = own_redis({"replicaof": f"127.0.0.1 {primary.port}"})
    with primary.client() as client:
        await eventually(lambda: client.set("probe", 1) and client.wait(1, 100))
    return replica


async def test_a_killed_node_is_known_to_be_dead(node, redis_url):
    store = await node(redis_url)
    pipe = asyncio.subprocess.PIPE
    other = await asyncio.create_subprocess_exec(
        sys.executable, "-c", NODE, redis_url, stdin=pipe, stdout=pipe
    )
    try:
        name = (await other.stdout.readline()).decode().strip()
        assert await store.pubsub.alive([name, "never"]) == {name}
    finally:
        other.kill()
        await other.communicate()

    async def dead():
        return not await store.pubsub.alive([name])

    await eventually(dead)


async def test_appends_survive_a_flush_of_the_script_cache(node, own_redis):
    server = own_redis()
    store = await node(server.url)
    heads = [await write(store, fight) for fight in "abc"]
    server.call("SCRIPT", "FLUSH")
    heads = await asyncio.gather(*map(write, [store] * 3, "abc", heads))
    assert await store.logs.heads("abc") == heads


async def test_a_full_redis_takes_a_whole_command_or_none(node, own_redis):
    server = own_redis()
    store = await node(server.url)
    await store.settings.put("key", b"1")
    await write(store, "old")
    head = await write(store, "f")
    with server.client() as client:
        client.config_set("maxmemory", client.info()["used_memory"] + 1_000_000)
    for _ in range(100):
        change = Append("f", head, entries(head, 8, bytes(9000)), str(head.seq))
        try:
            await store.logs.append(change)
        except StoreUnavailable:
            break
        head = head_of(change.entries)
    server.call("CONFIG", "SET", "maxmemory", 1)
    assert await store.logs.heads(["f"]) == [head]
    assert await store.commands.find("f", change.command) is None
    late = await node(server.url)
    assert await late.settings.setdefault("key", b"2") == b"1"
    assert await late.epoch() == await store.epoch()
    hints = Hints(late)
    await late.pubsub.watch("f")
    assert await late.logs.delete("old")
    server.call("CONFIG", "SET", "maxmemory", 0)
    assert await store.logs.append(change) == ("stored", head.seq + 8)
    assert (await eventually(lambda: hints))[0] in [("f", head.seq + 8), "reconnected"]


async def test_a_write_whose_reply_is_lost_is_not_sent_again(node, own_redis):
    server = own_redis()
    losing = asyncio.Event()

    async def relay(reader, writer, lossy):
        while (data := await reader.read(65536)) and not (lossy and data == b":4\r\n"):
            writer.write(data)
        if data:
            losing.set()
        writer.close()

    async def proxy(reader, writer):
        back_reader, back_writer = await asyncio.open_connection("127.0.0.1", server.port)
        await asyncio.gather(relay(reader, back_writer, False), relay(back_reader, writer, True))

    async with await asyncio.start_server(proxy, "127.0.0.1", 0) as listener:
        store = await node(f"redis://127.0.0.1:{listener.sockets[0].getsockname()[1]}")
        head = await write(store, "f")
        change = Append("f", head, entries(head, 2), "key")
        with pytest.raises(StoreUnavailable):
            await store.logs.append(change)
        assert losing.is_set()
        assert await store.logs.append(change) == ("repeat", 4)
        await store.close()


@pytest.mark.parametrize("fsync", ["always", "everysec"])
async def test_everything_comes_back_after_a_restart(node, own_redis, fsync):
    server = own_redis(DURABLE | {"appendfsync": fsync})
    one, two = await node(f"{server.url}/3"), await node(f"{server.url}/3")
    hints = Hints(two)
    await two.pubsub.watch("g")
    epoch = await one.epoch()
    head = await write(one, "f")
    server.kill() if fsync == "always" else server.stop()
    for refused in [write(one, "f", head), one.ping(), one.epoch(), two.pubsub.watch("h")]:
        with pytest.raises(StoreUnavailable):
            await refused
    server.start()
    await eventually(lambda: hints)
    assert await one.logs.heads(["f"]) == [head]
    await write(one, "g")
    await eventually(lambda: len(hints) == 2)
    assert hints == ["reconnected", ("g", 2)]
    assert await one.epoch() == await two.epoch()
    assert (await one.epoch() == epoch) == (fsync == "always")


async def test_nothing_is_told_until_the_replicas_hold_it(node, own_redis, monkeypatch):
    primary = own_redis()
    replica = await replica_of(primary, own_redis)
    one, two = [await node(primary.url, replicas=1) for _ in range(2)]
    head = await write(one, "f")
    assert replica.call("XLEN", "haymaker:{f}:events") == 2
    await two.logs.read("f", 0, 9)

    # A frozen replica stays connected and has confirmed all that node two has written.
    os.kill(replica.pid, signal.SIGSTOP)
    change = Append("f", head, entries(head, 2), "key")
    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "REPLICA_SECONDS", 0.05)
        for doubtful in [
            one.logs.append(change),
            two.logs.append(change),
            two.logs.read("f", 0, 9),
            two.logs.heads(["f"]),
            two.commands.find("f", "key"),
        ]:
            with pytest.raises(StoreUnavailable, match="0 of 1"):
                await doubtful
        with pytest.raises(StoreUnusable, match="0 of 1"):
            await node(primary.url, replicas=1)
    os.kill(replica.pid, signal.SIGCONT)
    assert await eventually(lambda: two.logs.append(change)) == ("repeat", 4)
    assert replica.call("XLEN", "haymaker:{f}:events") == 4


@pytest.mark.parametrize("cause", ["crash", "order"])
async def test_nodes_follow_a_sentinel_failover(node, own_redis, cause):
    primary = own_redis(DURABLE)
    replica = await replica_of(primary, own_redis)
    watch = {
        "sentinel monitor": f"main 127.0.0.1 {primary.port} 1",
        "sentinel down-after-milliseconds": "main 1000" if cause == "crash" else "main 60000",
        "sentinel failover-timeout": "main 10000",
    }
    sentinel, gone = own_redis(watch, sentinel=True), own_redis()
    gone.kill()
    url = f"redis+sentinel://127.0.0.1:{gone.port},127.0.0.1:{sentinel.port}/main/2"
    with pytest.raises(StoreUnusable, match="it is a Sentinel"):
        await node(sentinel.url)
    one, two = await node(url, replicas=1), await node(url)
    await two.pubsub.watch("f")
    head = await write(one, "f")
    epoch = await one.epoch()
    one = await node(url)
    await one.ping()
    hints, moved = Hints(two), Hints(one)
    await eventually(lambda: b"ok" in next(iter(sentinel.call("SENTINEL", "REPLICAS", "main")), []))

    primary.kill() if cause == "crash" else sentinel.call("SENTINEL", "FAILOVER", "main")
    await eventually(lambda: "reconnected" in hints and "reconnected" in moved)
    await write(one, "f", head)
    assert replica.call("XLEN", "haymaker:{f}:events", db=2) == 4
    await eventually(lambda: ("f", 4) in hints)
    assert await one.epoch() == await two.epoch() != epoch
