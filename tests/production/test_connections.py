"""Connections that say nothing, say too much, or do not listen."""

import asyncio
import gc
import json
import socket
from contextlib import suppress

import pytest
from websockets.frames import Frame, Opcode

from haymaker_server.process import connections, web_server
from haymaker_server.stores import open_store
from tests.production.probes import chat, chats, scrape, until
from tests.support.server import frame, serve

UNSENT = 100_000
LINE = 2000
ONE_READ = 256 * 1024
HANDSHAKE = (
    "GET /v1/fights/{}/socket HTTP/1.1\r\nHost: here\r\nUpgrade: websocket\r\n"
    "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


@pytest.fixture
def no_lingering(monkeypatch):
    monkeypatch.setattr(connections, "_LINGER_SECONDS", 0.05)
    monkeypatch.setattr("haymaker_server.api.websocket._PARTING_SECONDS", 0.05)


async def dial(site):
    """With a small buffer, so that not reading is soon felt."""
    bare = socket.socket()
    bare.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    bare.connect(("127.0.0.1", int(site.url.rpartition(":")[2])))
    return await asyncio.open_connection(sock=bare, limit=1024)


async def bare_socket(fight, seat):
    """It has been welcomed, and reads no more. Gives the server's end of it too."""
    reader, writer = await dial(fight.site)
    writer.write(HANDSHAKE.format(fight.id).encode())
    await reader.readuntil(b"\r\n\r\n")
    address = writer.get_extra_info("sockname")
    ends = [each for each in gc.get_objects() if type(each) is connections.BoundedSocket]
    (far_end,) = [each for each in ends if each.client == address and not each.disconnected]
    far_end.transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
    writer.write(packed(Opcode.TEXT, f'{{"type":"hello","token":"{fight.tokens[seat]}"}}'.encode()))
    assert (await next_frame(reader))["type"] == "welcome"
    return reader, writer, far_end


def packed(opcode, data, fin=True):
    return Frame(opcode, data, fin).serialize(mask=True)


async def next_frame(reader):
    _, length = await reader.readexactly(2)
    if length >= 126:
        length = int.from_bytes(await reader.readexactly(2 if length == 126 else 8))
    return json.loads(await reader.readexactly(length))


async def say(player, numbers):
    for number in numbers:
        assert (await player.command(chat(f"{number:<{LINE - 1}}.")))["type"] == "update"


def numbers_in(events):
    return [int(text[:9]) for text in chats(events)]


async def test_a_connection_that_says_nothing_or_never_finishes_is_closed(node):
    site = await node(limits={"hello_seconds": 0.3})
    fight = await site.create()
    post = f"POST /v1/fights/{fight.id}/commands HTTP/1.1\r\nContent-Length: 9\r\n"
    openings = ["", "GET / HT", f"{post}Authorization: Bearer {fight.tokens['gm']}\r\n\r\n{{"]
    async with fight.socket("ana") as ana, fight.connect() as mute:
        dialled = [await dial(site) for _ in openings]
        for opening, (_, writer) in zip(openings, dialled, strict=True):
            writer.write(opening.encode())
        assert await mute.closed() == 1008
        for reader, writer in dialled:
            with suppress(ConnectionResetError):
                assert await asyncio.wait_for(reader.read(), 30) == b""
            writer.close()
        assert (await ana.command(chat("I said hello")))["type"] == "update"


async def test_an_endless_header_is_cut_off(site):
    _, writer = await dial(site)
    writer.write(b"GET /healthz HTTP/1.1\r\nLong: ")

    async def send_32_megabytes():
        for _ in range(1000):
            writer.write(b"x" * 32_000)
            await writer.drain()

    with pytest.raises(ConnectionError):
        await send_32_megabytes()
    writer.close()


@pytest.mark.parametrize("earlier", [0, 100], ids=["in play", "in its backlog"])
async def test_a_stalled_reader_holds_bounded_memory_and_is_dropped(node, no_lingering, earlier):
    site = await node(limits={"unsent_bytes": UNSENT})
    fight = await site.create()
    async with fight.socket("ana") as ana:
        await say(ana, range(earlier))
        _, writer, far_end = await bare_socket(fight, "spectator")
        _, slow = site.service.registry.fights[fight.id].subscribers.sockets
        held, buffered = [], []
        for number in range(100):
            await say(ana, [number])
            held.append(len(slow.outbox._held or b""))
            buffered.append(far_end.transport.get_write_buffer_size())
        await until(lambda: far_end.disconnected)
    writer.close()
    assert UNSENT - 2 * LINE < max(held if earlier else buffered) < UNSENT + 3 * LINE
    assert max(buffered) < 128 * 1024, "a backlog waits for its reader"
    assert (await scrape(site))["haymaker_slow_readers_total", "0"] == 1


async def test_a_dropped_reader_is_told_why_and_resumes_without_a_gap(node, monkeypatch):
    monkeypatch.setattr("haymaker_server.api.websocket._PARTING_SECONDS", 30)
    fight = await (await node(limits={"unsent_bytes": UNSENT})).create()
    reader, writer, _ = await bare_socket(fight, "spectator")
    async with fight.socket("ana") as ana:
        await say(ana, range(100))
    seen = []
    while (received := await next_frame(reader))["type"] != "refused":
        seen += received.get("events", [])
    writer.close()
    assert (received["code"], received["retry"]) == ("unavailable", True)
    assert 0 < len(chats(seen)) < 100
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


@pytest.mark.parametrize(
    ("first", "repeated"),
    [
        (b"", packed(Opcode.TEXT, b"?")),
        (b"", packed(Opcode.PING, bytes(125))),
        (packed(Opcode.TEXT, b"", False), packed(Opcode.CONT, b"", False)),
    ],
    ids=["nonsense", "pings", "fragments"],
)
async def test_a_flood_that_reads_nothing_lets_others_play_and_is_dropped(
    node, monkeypatch, no_lingering, first, repeated
):
    monkeypatch.setattr(connections, "_MOST_FRAGMENTS", 5000)
    fight = await (await node(limits={"unsent_bytes": 50_000})).create()
    _, writer, far_end = await bare_socket(fight, "spectator")
    parse, parsed_at_once = far_end.conn.receive_data, []
    far_end.conn.receive_data = lambda data: (parsed_at_once.append(len(data)), parse(data))
    async with fight.socket("ana") as ana:
        writer.write(first + repeated * (2_000_000 // len(repeated)))
        assert (await ana.command(chat("above the din")))["type"] == "update"
        await until(lambda: far_end.disconnected)
    writer.transport.abort()
    assert max(parsed_at_once) <= 4096
    assert sum(parsed_at_once) < 1_000_000


def test_nothing_more_is_read_until_the_last_read_is_parsed(redis_url, tmp_path):
    """On a real server's event loop, since it turns on the order of callbacks."""
    # Frames that pile up pause reading, and are obeyed while the pongs after them are parsed.
    rest = packed(Opcode.TEXT, b"?") * 2 + packed(Opcode.PONG, bytes(125)) * 500

    async def most_unparsed():
        store = await open_store(redis_url, tmp_path)
        async with serve(store) as site:
            reader, writer, far_end = await bare_socket(await site.create(), "ana")
            parse, waiting = far_end._parse_a_slice, []
            far_end._parse_a_slice = lambda: (waiting.append(len(far_end._unparsed)), parse())
            for _ in range(40):
                writer.write(packed(Opcode.TEXT, json.dumps(frame(chat("hi"))).encode()) + rest)
            said = []
            while len(said) < 40:
                said += chats((await asyncio.wait_for(next_frame(reader), 30)).get("events", []))
            writer.transport.abort()
        await store.close()
        return max(waiting)

    assert web_server.run(most_unparsed()) <= ONE_READ
