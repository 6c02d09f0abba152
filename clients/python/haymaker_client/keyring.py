"""Derives a witness's secrets from one key, so that any client with the key can answer for it.

The first secret is SHA-256(key). Each later one is SHA-256(key + the hash of the `draw_opened`
that the witness last answered). Two clients that share a key therefore give the same answer.
"""

import secrets
from collections.abc import Iterable
from hashlib import sha256

from haymaker.kernel.dice import SECRET_BYTES, commitment


class Keyring:
    def __init__(self) -> None:
        self.own: list[bytes] = []
        """The keys that this client made, oldest first."""
        self._unused: dict[bytes, bytes] = {}
        """The keys that no witness has taken yet, by their first commitment."""
        self._known: set[bytes] = set()
        self._held: dict[int, bytes] = {}
        self._last_answered: dict[int, bytes] = {}

    def create(self) -> bytes:
        """Make a key for a new witness, and return its first commitment."""
        key = secrets.token_bytes(SECRET_BYTES)
        self.own.append(key)
        self.add([key])
        return commitment(_secret(key, b""))

    def add(self, keys: Iterable[bytes]) -> None:
        for key in set(keys) - self._known:
            self._known.add(key)
            self._unused[commitment(_secret(key, b""))] = key

    def bind(self, witness: int, first_commitment: bytes) -> bool:
        """Give a witness the key of its commitment, if that is here and no other has had it."""
        if key := self._unused.pop(first_commitment, None):
            self._held[witness] = key
        return key is not None

    def holds(self, witness: int) -> bool:
        return witness in self._held

    def secret(self, witness: int) -> bytes:
        return _secret(self._held[witness], self._last_answered.get(witness, b""))

    def next_commitment(self, witness: int, draw_hash: bytes) -> bytes:
        return commitment(_secret(self._held[witness], draw_hash))

    def advance(self, witness: int, draw_hash: bytes) -> None:
        """Move on to the next secret, once the log holds the witness's answer to a draw."""
        self._last_answered[witness] = draw_hash


def _secret(key: bytes, draw_hash: bytes) -> bytes:
    return sha256(key + draw_hash).digest()
