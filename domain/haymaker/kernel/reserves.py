"""Commits to fighters who lie in wait, so that each can be revealed alone.

The reserves that one command lays are leaves of a Merkle tree, and only its root is public. The
tree always has the same depth, the leaves lie at random places, and random bytes fill the rest.
So neither the root nor a leaf's path tells how many others there are.
"""

import hmac
from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import Any

import msgspec
from msgspec import Struct

from haymaker.kernel.ground.hexes import Hex

DEPTH = 16
_SALT_BYTES = 16


class Reserve(Struct, frozen=True, kw_only=True):
    """A fighter who lies in wait, as only the GM sees them."""

    id: str
    name: str
    side: str
    hex: Hex
    facing: int | None
    """None faces the nearest foe on arrival."""
    conditions: tuple[str, ...]
    hidden: bool
    sheet: dict[str, Any]
    wounds: dict[str, int]
    running: dict[str, Any]
    """The entrant's other fields, such as `control` and `seat`."""


class SealedReserve(Struct, frozen=True):
    """A reserve, with the number of the event that sealed them."""

    seq: int
    reserve: Reserve
    joined_as: str | None = None
    """Their id in the fight, once they have been sent in. A rewind leaves it."""


class Leaf(Struct, frozen=True):
    """All that sending a reserve in makes public. Its bytes are what the tree commits to."""

    id: str
    name: str
    side: str
    hex: Hex
    facing: int | None
    conditions: tuple[str, ...]
    hidden: bool
    numbers: bytes
    """The SHA-256 of their `Numbers`."""
    salt: bytes


class Numbers(Struct, frozen=True):
    """The part of a reserve that stays sealed if their sheet is hidden."""

    sheet: dict[str, Any]
    wounds: dict[str, int]
    salt: bytes


class ReserveTree:
    """Builds the tree. Its salts, places and filler all follow from one secret seed."""

    def __init__(self, reserves: Sequence[Reserve], seed: bytes) -> None:
        self._seed = seed
        self._places: dict[str, int] = {}
        nodes: dict[int, bytes] = {}
        for reserve in reserves:
            place = int.from_bytes(self._derived(f"place/{reserve.id}")[:4]) % 2**DEPTH
            while place in nodes:
                place = (place + 1) % 2**DEPTH
            self._places[reserve.id], nodes[place] = place, _leaf_hash(self.leaf(reserve))
        self._levels = [nodes]
        for level in range(DEPTH):
            above = {
                place // 2: _parent(node, self._node(level, place ^ 1))
                for place, node in self._levels[level].items()
            }
            self._levels.append(above)
        self.root = self._node(DEPTH, 0)

    def numbers(self, reserve: Reserve) -> bytes:
        salt = self._derived(f"numbers/{reserve.id}")[:_SALT_BYTES]
        return msgspec.msgpack.encode(Numbers(reserve.sheet, reserve.wounds, salt))

    def leaf(self, reserve: Reserve) -> bytes:
        leaf = Leaf(
            reserve.id, reserve.name, reserve.side, reserve.hex, reserve.facing, reserve.conditions,
            reserve.hidden, sha256(self.numbers(reserve)).digest(),
            self._derived(f"leaf/{reserve.id}")[:_SALT_BYTES],
        )  # fmt: skip
        return msgspec.msgpack.encode(leaf)

    def path(self, reserve: Reserve) -> tuple[bytes, ...]:
        place = self._places[reserve.id]
        return tuple([self._node(level, (place >> level) ^ 1) for level in range(DEPTH)])

    def _node(self, level: int, place: int) -> bytes:
        return self._levels[level].get(place) or self._derived(f"filler/{level}/{place}")

    def _derived(self, purpose: str) -> bytes:
        return hmac.digest(self._seed, purpose.encode(), "sha256")


def root_of(leaf: bytes, path: Iterable[bytes]) -> bytes:
    node = _leaf_hash(leaf)
    for sibling in path:
        node = _parent(node, sibling)
    return node


def _leaf_hash(leaf: bytes) -> bytes:
    return sha256(b"\0" + leaf).digest()


def _parent(one: bytes, other: bytes) -> bytes:
    return sha256(b"\1" + min(one, other) + max(one, other)).digest()
