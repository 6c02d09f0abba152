"""The keys that belong to a whole server: the host's, creators', and the one that signs."""

import hmac
import secrets
from typing import NamedTuple

from haymaker.kernel.signing import Signer
from haymaker_server.config import Config
from haymaker_server.stores.contract import Settings
from haymaker_server.tokens import digest, new_token

SIGNING_KEY = "signing_key"
HOST_KEY = "host_key"


class Maker(NamedTuple):
    """Someone who may create fights."""

    creator: str | None
    """The id of their creator key; None for the host."""

    def owns(self, creator: str | None) -> bool:
        return self.creator is None or self.creator == creator


async def load_signer(settings: Settings) -> Signer:
    return Signer(await settings.setdefault(SIGNING_KEY, secrets.token_bytes(32)))


async def make_host_key_once(settings: Settings) -> str | None:
    """The key, if this call made it. Only its hash is kept, so it cannot be shown again."""
    key = new_token()
    return key if await settings.setdefault(HOST_KEY, digest(key)) == digest(key) else None


class Keys:
    def __init__(self, config: Config, settings: Settings) -> None:
        self._given = [digest(key) for key in config.host_keys]
        self._stored_counts = config.stored_host_key
        self._settings = settings

    async def identify(self, key: str) -> Maker | None:
        offered = digest(key)
        if any(hmac.compare_digest(offered, known) for known in self._given):
            return Maker(None)
        stored = await self._settings.get(HOST_KEY) if self._stored_counts else None
        return Maker(None) if stored and hmac.compare_digest(offered, stored) else None
