import asyncio
import os
import re
import signal
import threading
from contextlib import suppress

from haymaker_server.cli import main
from haymaker_server.process import web_server
from haymaker_server.stores import open_store
from tests.production.probes import chat, exit_status, logged, until
from tests.support.server import DUEL, Hosted, ServerProcess, Site, eventually

FLAGS = ("--workers", "2", "--log-format", "json")


def workers_of(server):
    return {line["pid"]: line["node"] for line in logged(server) if "Serving" in line["message"]}


def test_several_workers_are_refused_without_redis(tmp_path, capsys):
    assert main(["serve", "--workers", "2", "--port", "0", "--data", str(tmp_path)]) == 1
    assert "need a Redis" in capsys.readouterr().err


async def test_workers_are_one_server_that_mends_itself_and_drains(tmp_path, redis_url, stack):
    server = ServerProcess(tmp_path, redis_url, *FLAGS, HAYMAKER_HOST_KEY="")
    await stack.enter_async_context(server)
    (key,) = re.findall(r"Host key.*: (\w+)", server.output)
    doomed, survivor = workers_of(server)
    os.kill(doomed, signal.SIGKILL)
    fight = Hosted(server, (await server.request("POST", "/v1/fights", key, json=DUEL)).json())
    ana = await stack.enter_async_context(fight.socket("ana"))
    await until(lambda: len(workers_of(server)) == 3)

    os.kill(survivor, signal.SIGSTOP)  # So that the newcomer takes the next socket.
    try:
        bo = await stack.enter_async_context(fight.socket("bo"))
    finally:
        os.kill(survivor, signal.SIGCONT)
    await ana.reach((await bo.command(chat("across")))["head"])

    async def each_holds_a_socket():
        text = (await server.request("GET", "/metrics", key)).text
        return re.findall(r'haymaker_sockets\{worker="(\d)"\} 1', text) == ["0", "1"]

    await eventually(each_holds_a_socket)
    server.process.terminate()
    assert [await ana.closed(), await bo.closed(), await exit_status(server)] == [1013, 1013, 0]
    assert server.output.count("is serving at") == server.output.count("Host key") == 1
    assert key not in str(logged(server))


async def test_workers_do_not_outlive_a_killed_parent(tmp_path, redis_url, stack):
    store = await open_store(redis_url, None)
    stack.push_async_callback(store.close)
    async with ServerProcess(tmp_path, redis_url, *FLAGS) as server:
        workers = workers_of(server)
        assert len(await store.pubsub.alive(workers.values())) == 2

    async def gone():
        with suppress(OSError), web_server.listen("127.0.0.1", server.port):
            return not await store.pubsub.alive(workers.values())

    await eventually(gone)


async def test_a_worker_can_accept_from_a_thread_as_it_must_on_windows(site):
    stop, other = threading.Event(), Site()
    with web_server.listen("127.0.0.1", 0) as listener:
        other.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        task = asyncio.create_task(
            web_server.WebServer(site.service, stop).serve_by_thread(listener)
        )
        async with (await other.create()).socket("ana") as ana:
            assert (await ana.command(chat("hello")))["type"] == "update"
            stop.set()
            assert await ana.closed() == 1013
        await task
