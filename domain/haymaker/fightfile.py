"""The `.fight` file: a msgpack header, then each record."""

from collections.abc import Iterable

from msgspec import Struct

from haymaker.kernel.codec import encode
from haymaker.kernel.records import Head, Record
from haymaker.kernel.signing import Signer

FORMAT = "haymaker-fight"
VERSION = 1


class Header(Struct, frozen=True):
    format: str
    version: int
    fight: str
    head: int
    hash: bytes
    key: bytes
    signature: bytes


def signed_header(fight: str, head: Head, signer: Signer) -> Header:
    return Header(FORMAT, VERSION, fight, head.seq, head.hash, signer.key, signer.sign(fight, head))


def pack(header: Header, records: Iterable[Record]) -> bytes:
    return encode(header) + pack_records(records)


def pack_records(records: Iterable[Record]) -> bytes:
    return b"".join(map(encode, records))
