import random

import msgpack
import pytest
from websockets.frames import Frame, Opcode

from haymaker_server.wire.framing import framed, lone_payload
from tests.support.server import frame

LENGTHS = [0, 1, 125, 126, 127, 4000, 65_535, 65_536]


def from_client(opcode, data, fin=True):
    return Frame(opcode, data, fin).serialize(mask=True)


@pytest.mark.parametrize("length", LENGTHS)
def test_frames_are_those_of_the_library(length):
    data = random.Random(length).randbytes(length)
    assert framed(data) == Frame(Opcode.BINARY, data).serialize(mask=False)
    assert framed("é" * length) == Frame(Opcode.TEXT, "é".encode() * length).serialize(mask=False)
    assert lone_payload(from_client(Opcode.BINARY, data)) == (data if length < 2**16 else None)


@pytest.mark.parametrize("length", [0, 5, 200])
def test_anything_but_one_whole_masked_frame_is_left_to_the_library(length):
    whole = from_client(Opcode.BINARY, bytes(length))
    others = [whole[:end] for end in range(len(whole))]
    others += [whole + b"\x82", whole * 2, framed(bytes(length + 4))]
    others += [from_client(Opcode.BINARY, bytes(length), fin=False)]
    assert {lone_payload(other) for other in others} == {None}


async def test_the_rest_of_a_frame_is_never_taken_for_a_frame_of_its_own(site):
    def chat(text):
        return msgpack.packb(frame({"type": "chat", "text": text}))

    fight = await site.create()
    async with fight.socket("ana", binary=True) as ana:
        inner = from_client(Opcode.BINARY, chat("smuggled"))
        # With a mask of zeroes, the outer frame's payload is on the wire as it stands.
        ana.connection.transport.write(bytes([0x82, 0x80 | len(inner), 0, 0, 0, 0]))
        await fight.read()
        ana.connection.transport.write(inner)
        settled = await ana.until(lambda received: received["type"] in ("update", "refused"))
        assert settled["code"] == "malformed"
        assert (await ana.command({"type": "chat", "text": "next"}))["type"] == "update"
