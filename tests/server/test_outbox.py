"""The outbox, over a send that can be made to wait."""

import asyncio

import pytest

from haymaker_server.live.outbox import Outbox


class Reader:
    def __init__(self, limit=100):
        self.got, self.dropped, self.gone = [], False, False
        self.has_room = asyncio.Event()
        self.has_room.set()
        self.outbox = Outbox(self._send, limit, self._drop)

    async def _send(self, frame):
        await self.has_room.wait()
        if self.gone:
            raise ConnectionResetError
        self.got.append(frame)

    def _drop(self):
        self.dropped = True
        self.outbox.close()

    def put(self, *frames):
        for frame in frames:
            self.outbox.put(frame)


@pytest.fixture
async def reader():
    reader = Reader()
    reader.outbox.start()
    await reader.outbox.flushed()
    yield reader
    reader.outbox.abandon()


async def test_frames_wait_for_the_start_and_then_go_at_once():
    reader = Reader()
    reader.put("a")
    reader.outbox.start()
    reader.put("b")
    await reader.outbox.flushed()
    reader.put("c")
    assert reader.got == ["a", "b", "c"]


async def test_no_frame_overtakes_one_that_had_to_wait(reader):
    for _ in range(2):
        reader.got.clear()
        reader.has_room.clear()
        reader.put("a", "b")
        reader.has_room.set()
        reader.put("c")
        assert reader.got == []
        await reader.outbox.flushed()
        reader.put("d")
        assert (reader.got, reader.outbox.unsent_bytes) == (["a", "b", "c", "d"], 0)


async def test_one_burst_is_not_slowness_but_a_queue_that_stands_is(reader):
    reader.has_room.clear()
    reader.put(*["x" * 60] * 5)
    assert not reader.dropped
    await asyncio.sleep(0)
    reader.put("more")
    assert (reader.dropped, reader.outbox.unsent_bytes) == (True, 0)


@pytest.mark.parametrize("waits", [False, True])
async def test_a_reader_who_has_gone_troubles_nobody(reader, waits):
    if waits:
        reader.has_room.clear()
    reader.gone = True
    reader.put("a", "b")
    reader.has_room.set()
    await reader.outbox.flushed()
    assert reader.got == []
