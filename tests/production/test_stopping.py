from contextlib import suppress

import httpx

from haymaker_server.stores import open_store
from tests.production.probes import chat, chats, exit_status, logged, until
from tests.support.relay import Relay
from tests.support.server import ServerProcess, eventually, frame


async def test_sigterm_answers_the_command_under_way_and_flushes_projections(
    tmp_path, redis_server, redis_url, stack
):
    store = await open_store(redis_url, None)
    stack.push_async_callback(store.close)
    relay = await stack.enter_async_context(Relay(lambda: redis_server.port))
    url = redis_url.replace(str(redis_server.port), str(relay.port))
    server = await stack.enter_async_context(ServerProcess(tmp_path, url, "--log-format", "json"))
    fight = await server.create()
    async with fight.socket("ana") as ana, fight.socket("bo") as idle, fight.connect() as mute:
        for strand in relay.strands:
            strand.flowing.clear()
        await ana.send(frame(chat("last words"), "last"))
        await (await ana.connection.ping())  # The server has read the command.
        server.process.terminate()
        assert await idle.closed() == 1013
        await until(lambda: any(line["message"] == "Stopping" for line in logged(server)))

        async def takes_no_more():
            with suppress(httpx.TransportError):
                return (await server.request("GET", "/readyz")).status_code == 503
            return True

        await eventually(takes_no_more)
        for strand in relay.strands:
            strand.flowing.set()
        assert await ana.closed() == 1013
        assert await mute.closed() == 1012
    stored, parting = ana.frames[-2:]
    assert (stored["command"], chats(stored["events"])) == ("last", ["last words"])
    assert (parting["code"], parting["retry"]) == ("unavailable", True)
    assert await exit_status(server) == 0
    assert (await store.archive.get(fight.id)).head == stored["head"]
    assert await store.schedule.lapsed(2**50, 10) == []
