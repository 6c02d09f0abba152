"""Reads and writes the `.fight` file, which is a msgpack header followed by each record."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import msgpack
import msgspec
from msgspec import Struct

from haymaker.kernel.codec import encode
from haymaker.kernel.records import Head, Record
from haymaker.kernel.signing import Signer

FORMAT = "haymaker-fight"
VERSION = 1

# A length is only a claim, so none may reserve more memory than a header or a record could need.
_MOST_ITEMS = 64
_NOT_OURS = "it is not a Haymaker .fight file"
_MISTAKEN_FOR_ONE = {
    b"haymaker-backup": "it is a backup, which `haymaker restore` takes",
    b"haymaker-campaign": "it is a campaign, whose fights you get by unzipping it",
    b"haymaker-receipt": "it is a receipt, which goes after --against",
    b'{"seq":1,': "it is a JSON Lines export, which is not signed",
    **dict.fromkeys(
        (FORMAT.encode(), FORMAT.encode("utf-16-le")),
        "it may be one that an editor or a shell saved as text; export it again with --output",
    ),
}


class Header(Struct, frozen=True):
    format: str
    version: int
    fight: str
    head: int
    hash: bytes
    key: bytes
    signature: bytes


class FightFile(NamedTuple):
    header: Header
    records: list[Record]


class UnreadableFile(Exception):
    """The bytes are not a whole `.fight` file of a known version."""


def signed_header(fight: str, head: Head, signer: Signer) -> Header:
    return Header(FORMAT, VERSION, fight, head.seq, head.hash, signer.key, signer.sign(fight, head))


def pack(header: Header, records: Iterable[Record]) -> bytes:
    return encode(header) + pack_records(records)


def pack_records(records: Iterable[Record]) -> bytes:
    return b"".join(map(encode, records))


def read(data: bytes) -> FightFile:
    """Read a file, checking only its shape. `haymaker.audit.verify` checks what it says."""
    if not data:
        raise UnreadableFile("it is empty")
    objects = _objects(data)
    try:
        header = _header(next(objects))
    except UnreadableFile as error:
        start = data[:256]
        if FORMAT.encode() in start and str(error) != _NOT_OURS:
            raise
        kinds = [kind for mark, kind in _MISTAKEN_FOR_ONE.items() if mark in start]
        raise UnreadableFile("; ".join([_NOT_OURS, *kinds[:1]])) from None
    return FightFile(header, [_record(found, nth) for nth, found in enumerate(objects, 1)])


def _objects(data: bytes) -> Iterator[object]:
    unpacker = msgpack.Unpacker(
        max_buffer_size=max(len(data), 2**16),
        max_array_len=_MOST_ITEMS,
        max_map_len=_MOST_ITEMS,
        max_ext_len=0,
        use_list=False,
        object_pairs_hook=_without_repeats,
    )
    unpacker.feed(data)
    place, nth = "its header", 0
    while unpacker.tell() < len(data):
        try:
            yield unpacker.unpack()
        except msgpack.OutOfData:
            raise UnreadableFile(f"it is cut off in {place}") from None
        except (ValueError, TypeError, RecursionError, msgpack.UnpackException):
            raise UnreadableFile(f"it is damaged in {place}") from None
        nth += 1
        place = f"record {nth}"


def _without_repeats(pairs: Iterable[tuple[Any, Any]]) -> dict[Any, Any]:
    listed = list(pairs)
    if len(found := dict(listed)) != len(listed):
        raise ValueError("a key is repeated")
    return found


def _header(found: object) -> Header:
    if not isinstance(found, dict) or found.get("format") != FORMAT:
        raise UnreadableFile(_NOT_OURS)
    version = found.get("version")
    if type(version) is not int or version < 1:
        raise UnreadableFile("its header has no format version")
    if version > VERSION:
        raise UnreadableFile(
            f"it is in format version {version}, and this Haymaker reads up to {VERSION}; "
            "upgrade Haymaker"
        )
    try:
        return msgspec.convert(found, Header, builtin_types=(bytes,))
    except msgspec.ValidationError as error:
        raise UnreadableFile(f"its header is damaged: {error}") from None


def _record(found: object, nth: int) -> Record:
    match found:
        case (int(seq), bytes(body), bytes(digest), bytes() | None as sealed) if type(seq) is int:
            return Record(seq, body, digest, sealed)
    raise UnreadableFile(f"record {nth} is not of the form [seq, body, hash, sealed]")
