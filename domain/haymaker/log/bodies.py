"""Decodes a record's body or sealed part, strictly enough that all readers agree on it."""

from collections.abc import Iterable
from typing import Any

import msgpack
import msgspec

from haymaker.kernel.parsing import LARGEST_INTEGER
from haymaker.kernel.records import BrokenLog, Record

_PLAIN = frozenset({str, bytes, bool, type(None)})
_skim = msgspec.msgpack.Decoder(msgspec.Raw).decode


def read_body(record: Record) -> dict[str, Any]:
    body = contract_map(record.seq, record.body, "its body")
    if type(body.get("type")) is not str or type(body.get("at")) is not int:
        raise BrokenLog(record.seq, "its body lacks a type or a time")
    return body


def contract_map(seq: int, packed: bytes, what: str) -> dict[str, Any]:
    """Refuse whatever two readers might read differently, and so show two players two fights."""
    try:
        _skim(packed)  # Proves every claimed length before memory is set aside for it.
        found = msgpack.unpackb(packed, object_pairs_hook=_checked_map, list_hook=_checked_list)
    except _OffContract as error:
        raise BrokenLog(seq, f"{what} holds {error}, which the format forbids") from None
    except (ValueError, OverflowError, RecursionError, msgspec.DecodeError):
        raise BrokenLog(seq, f"{what} is not a well-formed msgpack map") from None
    if not isinstance(found, dict):
        raise BrokenLog(seq, f"{what} is not a map")
    return found


class _OffContract(Exception):
    pass


def _checked_map(pairs: Iterable[tuple[Any, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if type(key) is not str:
            raise _OffContract("a key that is not text")
        if key in found:
            raise _OffContract(f"the key {key[:40]!r} twice")
        found[key] = value
    _checked_list(found.values())
    return found


def _checked_list(values: Any) -> Any:
    for value in values:
        kind = type(value)
        if kind is int:
            if abs(value) > LARGEST_INTEGER:
                raise _OffContract("an integer of more than 53 bits")
        elif kind not in _PLAIN and kind is not list and kind is not dict:
            raise _OffContract("a float" if kind is float else "an extension type")
    return values
