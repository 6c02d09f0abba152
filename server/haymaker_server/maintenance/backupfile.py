"""Reads and writes a backup: a series of msgpack objects, the last a SHA-256 of all before it."""

import os
from collections.abc import Iterator
from hashlib import sha256
from typing import BinaryIO, NamedTuple

import msgpack
import msgspec
from msgspec import Struct

from haymaker.kernel.codec import encode
from haymaker.kernel.records import EMPTY, BrokenLog, Head, Record, follow
from haymaker_server.live.registry import FIGHT_ID
from haymaker_server.stores.contract import is_campaign
from haymaker_server.stores.log_reader import typed

__all__ = ["BadBackup", "Contents", "FightPart", "Reader", "Writer", "looks_like_backup"]

FORMAT = "haymaker-backup"
VERSION = 1

_TRAILER_BYTES = len(encode(bytes(32)))
_BLOCK_BYTES = 1 << 20
_HEADER_BYTES = 4096


class BadBackup(Exception):
    """The file is not a whole backup of a known version."""


class _Header(Struct):
    format: str
    version: int
    created: int


class _Settings(Struct, tag="settings"):
    values: dict[str, bytes]


class FightPart(Struct, tag="fight"):
    """The start of one fight in a backup. Its records follow, in pages."""

    id: str
    head: Head
    secrets: dict[str, bytes]


class _Page(Struct, tag="records"):
    records: list[Record]


_Part = _Settings | FightPart | _Page


class Contents(NamedTuple):
    created: int
    settings: dict[str, bytes]
    fights: list[tuple[FightPart, int]]
    """Each fight, with the offset at which its records start."""


def looks_like_backup(start: bytes) -> bool:
    return FORMAT.encode() in start[:_HEADER_BYTES]


class Writer:
    def __init__(self, file: BinaryIO, created: int, settings: dict[str, bytes]) -> None:
        self._file, self._checksum = file, sha256()
        self._put(_Header(FORMAT, VERSION, created))
        self._put(_Settings(settings))
        self._before_fight = file.tell(), self._checksum.copy()

    def begin(self, fight: FightPart) -> None:
        self._before_fight = self._file.tell(), self._checksum.copy()
        self._put(fight)

    def add(self, records: list[Record]) -> None:
        self._put(_Page(records))

    def take_back(self) -> None:
        """Remove the fight that was last begun from the file."""
        place, self._checksum = self._before_fight
        self._file.seek(place)
        self._file.truncate()

    def finish(self) -> None:
        self._file.write(encode(self._checksum.digest()))

    def _put(self, part: object) -> None:
        self._checksum.update(packed := encode(part))
        self._file.write(packed)


class Reader:
    """Reads a backup a page at a time, however large the file."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._end = file.seek(0, os.SEEK_END) - _TRAILER_BYTES

    def check(self) -> Contents:
        """Read the whole file, and check its version, its checksum and every fight's chain."""
        header, start = self._header()
        self._check_sum()
        contents = Contents(header.created, {}, [])
        reached: dict[str, Head] = {}
        fight = None
        for part, place in self._parts(start):
            if isinstance(part, _Settings):
                contents.settings.update(part.values)
            elif isinstance(part, FightPart):
                if part.id in reached or not (FIGHT_ID.fullmatch(part.id) or is_campaign(part.id)):
                    raise BadBackup(f"it repeats or misnames the fight {part.id[:80]!r}")
                fight, reached[part.id] = part.id, EMPTY
                contents.fights.append((part, place))
            elif fight is not None:
                try:
                    reached[fight] = follow(reached[fight], part.records)
                    typed(part.records)
                except BrokenLog as error:
                    raise BadBackup(f"the fight {fight} is damaged at {error}") from None
        for part, _ in contents.fights:
            if reached[part.id] != part.head or part.head == EMPTY:
                raise BadBackup(f"the fight {part.id} does not end where it says")
        return contents

    def pages(self, place: int) -> Iterator[list[Record]]:
        for part, _ in self._parts(place):
            if not isinstance(part, _Page):
                return
            yield part.records

    def _header(self) -> tuple[_Header, int]:
        self._file.seek(0)
        start = self._file.read(_HEADER_BYTES)
        if not looks_like_backup(start):
            exported = b"haymaker-fight" in start or b"haymaker-campaign" in start
            hint = "; `haymaker import` takes .fight files and campaigns" if exported else ""
            raise BadBackup(f"it is not a Haymaker backup{hint}")
        unpacker = msgpack.Unpacker(max_buffer_size=_HEADER_BYTES)
        unpacker.feed(start)
        try:
            found = unpacker.unpack()
            if found["version"] > VERSION:
                raise BadBackup(
                    f"it is in format version {found['version']}, and this Haymaker reads up to "
                    f"{VERSION}; upgrade Haymaker"
                )
            return msgspec.convert(found, _Header), unpacker.tell()
        except (ValueError, TypeError, LookupError, msgpack.UnpackException):
            raise BadBackup("its header is damaged or cut off") from None

    def _check_sum(self) -> None:
        self._file.seek(0)
        checksum = sha256()
        for start in range(0, self._end, _BLOCK_BYTES):
            checksum.update(self._file.read(min(_BLOCK_BYTES, self._end - start)))
        if self._file.read() != encode(checksum.digest()):
            raise BadBackup("it is damaged or cut off: its checksum does not match")

    def _parts(self, start: int) -> Iterator[tuple[_Part, int]]:
        """Yield each object in the file, with the offset just after it."""
        self._file.seek(start)
        unpacker = msgpack.Unpacker(self._file, max_buffer_size=max(self._end, _BLOCK_BYTES))
        while start + unpacker.tell() < self._end:
            try:
                part: _Part = msgspec.convert(unpacker.unpack(), _Part, builtin_types=(bytes,))
            except (ValueError, TypeError, msgpack.UnpackException) as error:
                raise BadBackup(f"it is malformed: {error}") from None
            yield part, start + unpacker.tell()
