"""Packs a fight into bytes, so that a long log need not be folded from its start."""

from hashlib import sha256
from typing import Any

import msgspec
from msgspec.structs import asdict, replace

from haymaker.kernel.codec import encode
from haymaker.kernel.fight import Fight, OpenPrompt
from haymaker.kernel.ruleset import RuleSet
from haymaker.kernel.table import Table

LAYOUT = b"haymaker/snapshot/3"
"""Part of the checksum. Raise it when a fold or a state changes, and old snapshots are rebuilt."""

_CHECKSUM_BYTES = 32


def pack(fight: Fight) -> bytes:
    fields = asdict(fight)
    del fields["rules"]
    if fight.public is fight.state:
        del fields["public"]
    packed = encode(fields)
    return _checksum(fight.rules, packed) + packed


def unpack(first: Fight, data: bytes) -> Fight | None:
    """Unpack a snapshot, or return None if it is damaged or from another version."""
    rules, packed = first.rules, data[_CHECKSUM_BYTES:]
    if _checksum(rules, packed) != data[:_CHECKSUM_BYTES]:
        return None
    shapes: dict[str, Any] = {
        "table": Table,
        "state": rules.state_type,
        "public": rules.state_type,
        "checkpoint": rules.state_type,
        "trail": list[tuple[int, rules.codec.union]],  # type: ignore[name-defined]
        "prompt": OpenPrompt | None,
        "voided": tuple[tuple[int, int], ...],
    }
    try:
        parts = msgspec.msgpack.decode(packed, type=dict[str, msgspec.Raw])
        fields = {k: msgspec.msgpack.decode(v, type=shapes.get(k, Any)) for k, v in parts.items()}
    except msgspec.MsgspecError:
        return None
    if fields.get("lacks") != first.lacks:
        return None
    fields.setdefault("public", fields["state"])
    return replace(first, **fields)


def _checksum(rules: RuleSet, packed: bytes) -> bytes:
    return sha256(LAYOUT + f"/{rules.name}/{rules.version}/".encode() + packed).digest()
