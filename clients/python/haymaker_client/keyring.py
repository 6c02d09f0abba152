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
        self._by_commitment: dict[bytes, bytes] = {}
        self._keys: dict[int, bytes] = {}
        self._enlisted: dict[bytes, int] = {}
        """The first witness to enlist with each commitment. A later one is a replay."""
        self._last_answered: dict[int, bytes] = {}

    def create(self) -> bytes:
        """Make a key for a new witness, and return its first commitment."""
        key = secrets.token_bytes(SECRET_BYTES)
        self.own.append(key)
        self.add([key])
        return commitment(_secret(key, b""))

    def add(self, keys: Iterable[bytes]) -> None:
        for key in keys:
            first = commitment(_secret(key, b""))
            self._by_commitment[first] = key
            if first in self._enlisted:
                self._keys[self._enlisted[first]] = key

    def bind(self, witness: int, first_commitment: bytes) -> bool:
        """Note an enlistment, whose key may come now or later, and say whether it is here."""
        first = self._enlisted.setdefault(first_commitment, witness) == witness
        if first and (key := self._by_commitment.get(first_commitment)):
            self._keys[witness] = key
        return self.holds(witness)

    def holds(self, witness: int) -> bool:
        return witness in self._keys

    def secret(self, witness: int) -> bytes:
        return _secret(self._keys[witness], self._last_answered.get(witness, b""))

    def next_commitment(self, witness: int, draw_hash: bytes) -> bytes:
        return commitment(_secret(self._keys[witness], draw_hash))

    def advance(self, witness: int, draw_hash: bytes) -> None:
        """Move on to the next secret, once the log holds the witness's answer to a draw."""
        self._last_answered[witness] = draw_hash


def _secret(key: bytes, draw_hash: bytes) -> bytes:
    return sha256(key + draw_hash).digest()
