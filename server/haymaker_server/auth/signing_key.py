"""Keeps every node signing with the one key that the store holds."""

import logging
import secrets
from typing import Self

from haymaker.kernel.signing import Signer
from haymaker_server.auth.keys import SIGNING_KEY
from haymaker_server.stores.contract import Store

__all__ = ["SigningKey"]

log = logging.getLogger("haymaker")


class SigningKey:
    def __init__(self, store: Store, private: bytes) -> None:
        self._settings = store.settings
        self._private = private
        self.signer = Signer(private)

    @classmethod
    async def load(cls, store: Store) -> Self:
        """Read the store's key, or make one if it has none."""
        fresh = secrets.token_bytes(32)
        private = await store.settings.setdefault(SIGNING_KEY, fresh)
        if private == fresh and await anext(store.logs.fights(), None) is not None:
            log.error(
                "The store has fights but had lost its signing key, so they now have a new signer."
                " To get the old key back, restore a backup with --keys backup."
            )
        return cls(store, private)

    async def check(self) -> None:
        """Put this node's key back if the store has lost it, and take the store's if it differs."""
        stored = await self._settings.get(SIGNING_KEY)
        if stored is None:
            stored = await self._settings.setdefault(SIGNING_KEY, self._private)
            log.error(
                "The store lost its signing key, and this node has offered its own copy. Fights,"
                " the host key and creator keys may be lost too; if so, restore a backup."
            )
        if stored != self._private:
            old, self._private, self.signer = self.signer, stored, Signer(stored)
            log.error(
                "The store's signing key has changed, so this node now signs as %s…, not %s…."
                " Unless a backup was just restored, the store lost the old key.",
                self.signer.key.hex()[:16],
                old.key.hex()[:16],
            )
