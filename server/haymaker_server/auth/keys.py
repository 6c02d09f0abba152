"""Keeps the keys that belong to a whole server: the host's, creators', and the one that signs."""

import hmac
import logging
import secrets
from typing import NamedTuple

import msgspec

from haymaker.kernel.refusals import Code, Refusal
from haymaker_server.auth.tokens import digest, key_of, new_token
from haymaker_server.clock import now
from haymaker_server.config import Config
from haymaker_server.stores.contract import Settings

SIGNING_KEY = "signing_key"
HOST_KEY = "host_key"
_CREATOR_KEY = "creator_key:"

log = logging.getLogger("haymaker")


class Creator(msgspec.Struct):
    """The holder of a creator key."""

    id: str
    name: str
    created: int


_read_creator = msgspec.msgpack.Decoder(Creator).decode


class KeyHolder(NamedTuple):
    """Someone who may create fights."""

    creator: str | None
    """The id of their creator key; None for the host."""

    def owns(self, creator: str | None) -> bool:
        return self.creator is None or self.creator == creator


def expired_run_key() -> Refusal:
    return Refusal(
        Code.UNAUTHORIZED,
        "That host key lasted only until the server stopped, and it has been restarted since. "
        "Open the link that it printed at this start, or use the lasting host key",
    )


async def make_host_key_once(settings: Settings) -> str | None:
    """Make the host key and return it, unless there is one. Only its hash is kept."""
    key = new_token()
    return key if await settings.setdefault(HOST_KEY, digest(key)) == digest(key) else None


async def replace_host_key(settings: Settings) -> str:
    key = new_token()
    await settings.put(HOST_KEY, digest(key))
    return key


class Keys:
    """Checks, issues and revokes keys. It caches nothing, so all nodes see a revocation at once."""

    def __init__(self, config: Config, settings: Settings) -> None:
        self._given = [digest(key) for key in config.host_keys]
        self._stored_counts = config.stored_host_key
        self._settings = settings

    async def identify(self, key: str) -> KeyHolder | None:
        return await self.holder(digest(key))

    async def holder(self, hashed: bytes) -> KeyHolder | None:
        if any(hmac.compare_digest(hashed, known) for known in self._given):
            return KeyHolder(None)
        if creator := await self._settings.get(_CREATOR_KEY + hashed.hex()):
            return KeyHolder(_read_creator(creator).id)
        stored = await self._settings.get(HOST_KEY) if self._stored_counts else None
        return KeyHolder(None) if stored and hmac.compare_digest(hashed, stored) else None

    async def issue(self, name: str) -> tuple[Creator, str]:
        creator, key = Creator(secrets.token_hex(6), name, now()), new_token()
        await self._settings.put(_CREATOR_KEY + digest(key).hex(), msgspec.msgpack.encode(creator))
        log.info("Issued a creator key", extra={"key": creator.id})
        return creator, key

    async def creators(self) -> list[Creator]:
        return sorted((await self._by_setting()).values(), key=lambda each: each.created)

    async def require_active(self, creator: str | None) -> None:
        """Refuse to make a fight on behalf of a creator key that has been revoked."""
        if key_of(creator) and all(each.id != creator for each in await self.creators()):
            raise Refusal(
                Code.FORBIDDEN,
                "The key that made this fight has been revoked, so no new fight can come from it; "
                "export it, and ask the host to import it",
            )

    async def revoke(self, creator: str) -> bool:
        for setting, holder in (await self._by_setting()).items():
            if holder.id == creator:
                await self._settings.put(setting, None)
                log.info("Revoked a creator key", extra={"key": creator})
                return True
        return False

    async def _by_setting(self) -> dict[str, Creator]:
        stored = (await self._settings.all()).items()
        return {name: _read_creator(v) for name, v in stored if name.startswith(_CREATOR_KEY)}
