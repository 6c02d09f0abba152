"""Connections that say nothing, say too much, or do not listen."""

import asyncio
import gc
import json
import socket
import sys
from contextlib import suppress

import pytest
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import Frame, Opcode

from haymaker_server.process import web_server
from tests.production.probes import chat, chats, scrape, until
from tests.support.server import DUEL

UNSENT = 100_000
LINE = 2000
HANDSHAKE = (
    "GET /v1/fights/{}/socket HTTP/1.1\r\nHost: here\r\nUpgrade: websocket\r\n"
    "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


@pytest.fixture
def quick_closing(monkeypatch):
    monkeypatch.setattr("haymaker_server.api.websocket._CLOSING_SECONDS", 0.05)


async def connect(site):
    """Connect with a small buffer, so that the server soon notices a client that does not read."""
    bare = socket.socket()
    bare.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    bare.connect(("127.0.0.1", int(site.url.rpartition(":")[2])))
    return await asyncio.open_connection(sock=bare, limit=1024)


async def bare_socket(fight, seat):
    """Open a socket that reads only its welcome, and return the server's end of it too."""
    reader, writer = await connect(fight.site)
    writer.write(HANDSHAKE.format(fight.id).encode())
    await reader.readuntil(b"\r\n\r\n")
    address = writer.get_extra_info("sockname")
    ends = [each for each in gc.get_objects() if type(each) is WebSocketsSansIOProtocol]
    (far_end,) = [each for each in ends if each.client == address and not each.disconnected]
    far_end.transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
    writer.write(packed(Opcode.TEXT, f'{{"type":"hello","token":"{fight.tokens[seat]}"}}'.encode()))
    assert (await next_frame(reader))["type"] == "welcome"
    return reader, writer, far_end


def packed(opcode, data, fin=True):
    return Frame(opcode, data, fin).serialize(mask=True)


async def next_frame(reader):
    first, length = await reader.readexactly(2)
    if length >= 126:
        length = int.from_bytes(await reader.readexactly(2 if length == 126 else 8))
    data = await reader.readexactly(length)
    return await next_frame(reader) if first & 0xF == Opcode.PING else json.loads(data)


async def say(player, numbers):
    for number in numbers:
        assert (await player.command(chat(f"{number:<{LINE - 1}}.")))["type"] == "update"


def numbers_in(events):
    return [int(text[:9]) for text in chats(events)]


async def test_a_socket_that_never_says_hello_is_closed(node):
    fight = await (await node(limits={"hello_seconds": 0.3})).create()
    async with fight.socket("ana") as ana, fight.connect() as mute:
        assert await mute.closed() == 1008
        assert (await ana.command(chat("I said hello")))["type"] == "update"


async def test_a_head_that_never_ends_is_cut_off_but_a_slow_body_is_not(node, monkeypatch):
    monkeypatch.setattr(web_server, "_KEEP_ALIVE_SECONDS", 0)
    monkeypatch.setattr(web_server, "_TICKS_BETWEEN_SWEEPS", 1)
    site = await node(limits={"hello_seconds": 1})
    sending, swept = asyncio.Event(), asyncio.Event()

    async def slowly():
        while not swept.is_set():
            yield b" "
            sending.set()
            await asyncio.sleep(0.1)
        yield json.dumps(DUEL).encode()

    creating = asyncio.create_task(site.request("POST", "/v1/fights", content=slowly()))
    await sending.wait()
    openings = [b"", b"GET / HT"]
    connections = [await connect(site) for _ in openings]
    for opening, (_, writer) in zip(openings, connections, strict=True):
        writer.write(opening)
    for reader, writer in connections:
        with suppress(ConnectionResetError):
            assert await asyncio.wait_for(reader.read(), 30) == b""
        writer.close()
    swept.set()
    assert (await creating).status_code == 201


async def test_a_request_that_offers_http_2_keeps_its_body(site):
    offer = {
        "Connection": "Upgrade, HTTP2-Settings",
        "Upgrade": "h2c",
        "HTTP2-Settings": "AAMAAABk",
    }
    response = await site.request("POST", "/v1/fights", json=DUEL, headers=offer)
    assert response.status_code == 201, response.text


async def test_a_socket_that_answers_no_ping_is_closed(node, monkeypatch):
    monkeypatch.setattr(web_server, "_PING_SECONDS", 0.2)
    site = await node()
    _, writer, _ = await bare_socket(await site.create(), "spectator")
    await until(lambda: site.service.sockets == 0)
    writer.close()


async def test_a_flood_of_pings_that_reads_no_pongs_is_dropped(node, monkeypatch):
    monkeypatch.setattr(web_server, "_WRITE_BUFFER_BYTES", 100_000)
    monkeypatch.setattr(web_server, "_PING_SECONDS", 600)
    fight = await (await node()).create()
    _, writer, far_end = await bare_socket(fight, "spectator")
    async with fight.socket("ana") as ana:
        writer.write(packed(Opcode.PING, bytes(125)) * 4000)
        await until(lambda: far_end.disconnected)
        assert (await ana.command(chat("above the din")))["type"] == "update"
    writer.transport.abort()


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="This machine has no IPv6")
def test_listening_on_every_ipv6_address_takes_ipv4_too():
    with web_server.listen("::", 0) as listener:
        socket.create_connection(("127.0.0.1", listener.getsockname()[1])).close()


async def test_a_body_that_stalls_is_refused_and_its_connection_closed(node):
    site = await node(limits={"hello_seconds": 0.3})
    fight = await site.create()
    reader, writer = await connect(site)
    writer.write(
        f"POST /v1/fights/{fight.id}/commands HTTP/1.1\r\nHost: here\r\nContent-Length: 9\r\n"
        f"Authorization: Bearer {fight.tokens['gm']}\r\n\r\n{{".encode()
    )
    answer = await asyncio.wait_for(reader.read(), 30)
    writer.close()
    assert answer.startswith(b"HTTP/1.1 400")
    assert b"The body stalled" in answer


async def test_an_endless_header_is_cut_off(site):
    _, writer = await connect(site)
    writer.write(b"GET /healthz HTTP/1.1\r\nLong: ")

    async def send_32_megabytes():
        for _ in range(1000):
            writer.write(b"x" * 32_000)
            await writer.drain()

    with pytest.raises(ConnectionError):
        await send_32_megabytes()
    writer.close()


@pytest.mark.parametrize("earlier", [0, 100], ids=["in play", "in its backlog"])
async def test_a_stalled_reader_holds_bounded_memory_and_is_dropped(node, quick_closing, earlier):
    site = await node(limits={"unsent_bytes": UNSENT})
    fight = await site.create()
    async with fight.socket("ana") as ana:
        await say(ana, range(earlier))
        _, writer, far_end = await bare_socket(fight, "spectator")
        _, slow = site.service.registry.fights[fight.id].subscribers.sockets
        queued, buffered = [], []
        for number in range(120):
            await say(ana, [number])
            queued.append(slow.outbox.unsent_bytes)
            buffered.append(far_end.transport.get_write_buffer_size())
        await until(lambda: site.service.sockets == 1)
    writer.close()
    assert UNSENT < max(queued) < UNSENT + 3 * LINE
    assert max(buffered) < 128 * 1024, "the web server takes only what the reader has room for"
    assert (await scrape(site))["haymaker_slow_readers_total", "0"] == 1


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has TCP_USER_TIMEOUT")
async def test_a_connection_whose_reader_never_takes_what_is_left_is_cut(node, monkeypatch):
    monkeypatch.setattr(web_server, "_UNREAD_MS", 300)
    fight = await (await node()).create()
    _, writer, far_end = await bare_socket(fight, "spectator")
    async with fight.socket("ana") as ana:
        await say(ana, range(30))
    await until(lambda: far_end.disconnected)
    writer.close()


async def test_a_dropped_reader_is_told_why_and_resumes_without_a_gap(node, monkeypatch):
    monkeypatch.setattr("haymaker_server.api.websocket._CLOSING_SECONDS", 30)
    fight = await (await node(limits={"unsent_bytes": UNSENT})).create()
    reader, writer, _ = await bare_socket(fight, "spectator")
    async with fight.socket("ana") as ana:
        await say(ana, range(120))
    seen = []
    while (received := await next_frame(reader))["type"] != "refused":
        seen += received.get("events", [])
    writer.close()
    assert (received["code"], received["retry"]) == ("unavailable", True)
    assert 0 < len(chats(seen)) < 120
    async with fight.socket("spectator", after=seen[-1]["seq"], hash=seen[-1]["hash"]) as again:
        assert seen + again.events == ana.events


async def test_a_reader_who_catches_up_within_the_limit_misses_nothing(node):
    fight = await (await node()).create()
    async with fight.socket("ana") as ana:
        await say(ana, range(100))
        reader, writer, _ = await bare_socket(fight, "spectator")
        await say(ana, range(100, 200))
    seen = []
    while len(seen) < ana.head:
        seen += (await next_frame(reader)).get("events", [])
    writer.close()
    assert numbers_in(seen) == list(range(200))


async def test_a_flood_that_reads_nothing_lets_others_play_and_is_dropped(node, quick_closing):
    site = await node(limits={"unsent_bytes": 50_000})
    fight = await site.create()
    _, writer, _ = await bare_socket(fight, "spectator")
    async with fight.socket("ana") as ana:
        writer.write(packed(Opcode.TEXT, b"?") * 20_000)
        assert (await ana.command(chat("above the din")))["type"] == "update"
        await until(lambda: site.service.sockets == 1)
    writer.transport.abort()
    assert site.service.metrics.slow_readers == 1


async def test_a_burst_of_updates_is_not_held_against_a_reader_who_keeps_up(node, redis_url):
    writing, reading = await node(redis_url), await node(redis_url, {"unsent_bytes": 5000})
    fight = await writing.create()
    async with fight.on(reading).socket("spectator") as watcher, fight.socket("ana") as ana:
        async with reading.service.registry.fights[fight.id].lock:
            await say(ana, range(10))
        await watcher.reach(ana.head)
    assert numbers_in(watcher.events) == list(range(10))
