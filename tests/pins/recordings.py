"""Reads and writes the recordings in data/, and compares them with what today's code gives."""

import lzma
from functools import cache
from pathlib import Path

import msgpack
import msgspec

DATA = Path(__file__).parent / "data"
WORDING = frozenset({"label", "question", "narration"})


def folders(holding):
    """Return the name of each recording that has a file of this name."""
    return sorted(file.parent.name for file in DATA.glob(f"*/{holding}"))


def save(path, value):
    path.write_bytes(lzma.compress(msgpack.packb(value), preset=9 | lzma.PRESET_EXTREME))


@cache
def load(path):
    return msgpack.unpackb(lzma.decompress(path.read_bytes()))


def plain(value):
    """Return structs and dataclasses as the dicts and lists that a recording holds."""
    return msgpack.unpackb(msgspec.msgpack.encode(value), strict_map_key=False)


def differences(now, then, where=""):
    """Yield each id or number that has changed or gone. New keys and new wording are allowed."""
    if isinstance(now, dict) and isinstance(then, dict):
        for key in then.keys() - WORDING:
            if key in now:
                yield from differences(now[key], then[key], f"{where}.{key}")
            else:
                yield f"{where}.{key} is gone"
    elif isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        for index, pair in enumerate(zip(now, then, strict=True)):
            yield from differences(*pair, f"{where}[{index}]")
    elif now != then:
        yield f"{where} was {then!r}, and is {now!r}"


def assert_unchanged(now, then, where=""):
    found = sorted(differences(now, then, where))
    assert not found, "\n".join(found[:20])
