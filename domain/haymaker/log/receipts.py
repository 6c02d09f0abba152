"""Reads and writes receipts: a player's own evidence of a fight, saved as JSON.

    {"format": "haymaker-receipt", "version": 1, "fight": "...", "seat": "ana", "key": HEX,
     "heads": [{"seq": 40, "hash": HEX, "signature": HEX}],
     "witnesses": [{"id": 12, "commitment": HEX}],
     "draws": [{"id": 20, "hash": HEX, "witness": 12, "commitment": HEX, "next": HEX}]}

It holds no secret and no token, so it can be shown to anyone. A proof file is a receipt with one
more key, `fight_file`, which holds the `.fight` file in base64.
"""

import base64
import json
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, PlainSerializer, StrictInt, StrictStr

from haymaker.kernel.parsing import LARGEST_INTEGER, adapter, parse
from haymaker.kernel.refusals import Refusal

__all__ = [
    "AnsweredDraw",
    "Enlistment",
    "Receipt",
    "SignedHead",
    "UnreadableReceipt",
    "read",
    "read_proof",
    "write",
    "write_proof",
]

FORMAT = "haymaker-receipt"
VERSION = 1


def _from_hex(size: int) -> BeforeValidator:
    def convert(value: object) -> bytes:
        try:
            raw = bytes.fromhex(value) if isinstance(value, str) else b""
        except ValueError:
            raw = b""
        if len(raw) != size:
            raise ValueError(f"should be {2 * size} hex digits")
        return raw

    return BeforeValidator(convert)


_AS_HEX = PlainSerializer(lambda raw: raw.hex(), return_type=str)
_Digest = Annotated[bytes, _from_hex(32), _AS_HEX]
_Signature = Annotated[bytes, _from_hex(64), _AS_HEX]
_Seq = Annotated[StrictInt, Field(ge=1, le=LARGEST_INTEGER)]


@dataclass(frozen=True)
class SignedHead:
    """The server's word that the log once ended here. The latest one vouches for all before it."""

    seq: _Seq
    hash: _Digest
    signature: _Signature


@dataclass(frozen=True)
class Enlistment:
    id: _Seq
    """The number of its `witness_enlisted`."""
    commitment: _Digest
    """The commitment that the client sent."""


@dataclass(frozen=True)
class AnsweredDraw:
    """A draw that was answered. It is noted first, as a secret is spent once it is sent."""

    id: _Seq
    """The number of its `draw_opened`."""
    hash: _Digest
    """That record's hash, as the client worked it out: it pins the choice that called for dice."""
    witness: _Seq
    commitment: _Digest
    """The commitment of the secret that the client gave up."""
    next: _Digest


@dataclass(frozen=True)
class Receipt:
    fight: StrictStr
    seat: StrictStr
    key: _Digest | None
    """The server's public key, or None if the client was never told it."""
    heads: tuple[SignedHead, ...]
    witnesses: tuple[Enlistment, ...]
    draws: tuple[AnsweredDraw, ...]
    since: _Seq = 1
    """Before this event, the client may have done things that it has lost its record of."""


class UnreadableReceipt(Exception):
    """The bytes are not a receipt of a known version."""


def write(receipt: Receipt) -> bytes:
    return _dumped(receipt)


def write_proof(receipt: Receipt, fight_file: bytes) -> bytes:
    """Put a receipt and a `.fight` file in one file. Take the receipt before the export."""
    return _dumped(receipt, fight_file=base64.b64encode(fight_file).decode())


def _dumped(receipt: Receipt, **more: str) -> bytes:
    fields = adapter(Receipt).dump_python(receipt, mode="json", exclude_defaults=True) | more
    return json.dumps({"format": FORMAT, "version": VERSION, **fields}, indent=1).encode() + b"\n"


def read(data: bytes) -> Receipt:
    """Read a receipt in UTF-8, -16 or -32, as an editor or a shell may have saved it."""
    return read_proof(data)[0]


def read_proof(data: bytes) -> tuple[Receipt, bytes | None]:
    """Read a receipt, and the `.fight` file that it holds if it is a proof file."""
    if not data.strip():
        raise UnreadableReceipt("it is empty")
    try:
        found = json.loads(data, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise UnreadableReceipt(f"it is not JSON: {error}") from None
    if not isinstance(found, dict) or found.get("format") != FORMAT:
        raise UnreadableReceipt("it is not a Haymaker receipt")
    version = found.get("version")
    if type(version) is int and version > VERSION:
        raise UnreadableReceipt(
            f"it is in format version {version}, and this Haymaker reads up to {VERSION}; "
            "upgrade Haymaker"
        )
    if version != VERSION or version is True:
        raise UnreadableReceipt(f"version: should be the number {VERSION}")
    try:
        packed = found.pop("fight_file", None)
        fight_file = None if packed is None else base64.b64decode(packed, validate=True)
    except (TypeError, ValueError):
        raise UnreadableReceipt("fight_file: should be base64") from None
    try:
        return parse(Receipt, found), fight_file
    except Refusal as refusal:
        raise UnreadableReceipt(refusal.message) from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise UnreadableReceipt(f"the key {key[:80]!r} is given twice")
        found[key] = value
    return found
