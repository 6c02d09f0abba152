"""Makes tokens, and names a fight's secrets: its tokens' hashes, and the key behind its dice."""

import hmac
import secrets
from collections.abc import Iterable, Mapping
from hashlib import sha256
from typing import NamedTuple

DICE_KEY = "dice_key"
EPOCH = "epoch"
"""The store's epoch when the dice were last anchored. Without it, they are anchored afresh."""
CREATOR = "creator"
_FAMILY = "from:"
IMPORTED = "imported"
WEBHOOK = "webhook"

_TOKEN = "token:"
_RUN_KEY = "run-"


def new_token() -> str:
    # Hex, so that no token looks like a flag, and a double click selects all of it.
    return secrets.token_hex(24)


def new_fight_id() -> str:
    return secrets.token_hex(8)


class Issuer(NamedTuple):
    """Makes the id and tokens that one request gives out.

    They are random, unless the request may be retried. Then they come from its seed, so that a
    retry gets the same reply although the server stores no token.
    """

    seed: bytes | None = None

    def fight_id(self) -> str:
        return _derive(self.seed, "fight")[:16] if self.seed else new_fight_id()

    def token(self, seat: str) -> str:
        return _derive(self.seed, token_name(seat))[:48] if self.seed else new_token()


RANDOM = Issuer()


def _derive(seed: bytes, purpose: str) -> str:
    return hmac.digest(seed, purpose.encode(), sha256).hex()


def digest(token: str) -> bytes:
    return sha256(token.encode(errors="replace")).digest()


def is_run_key(key: str) -> bool:
    return key.startswith(_RUN_KEY)


def new_run_key() -> str:
    """Make a host key for one run of a server. A later run can tell that from its prefix."""
    return _RUN_KEY + new_token()


def same_fight(ours: Mapping[str, bytes], theirs: Mapping[str, bytes]) -> bool:
    """Return whether two sets of secrets belong to one fight, and not just to one id."""
    return all(ours.get(name) == theirs.get(name) for name in (DICE_KEY, IMPORTED))


def token_name(seat: str) -> str:
    return _TOKEN + seat


def issue(seats: Iterable[str], issuer: Issuer = RANDOM) -> tuple[dict[str, str], dict[str, bytes]]:
    """Return a new token for each seat, and the secrets to store for them."""
    tokens = {seat: issuer.token(seat) for seat in seats}
    return tokens, {token_name(seat): digest(token) for seat, token in tokens.items()}


def seats_by_digest(stored: Mapping[str, bytes]) -> dict[bytes, str]:
    return {v: name.removeprefix(_TOKEN) for name, v in stored.items() if name.startswith(_TOKEN)}


def creator_in(stored: Mapping[str, bytes]) -> str | None:
    """Return whose budget a fight counts towards: a key's, a family's, or None for the host's."""
    creator = stored.get(CREATOR)
    return None if creator is None else creator.decode()


def creator_after(parent: str, stored: Mapping[str, bytes]) -> str:
    """Return whose budget pays for what a GM makes from this fight or campaign.

    All that comes from one of the host's is a family, which has a budget as if it were a key.
    """
    return creator_in(stored) or _FAMILY + parent


def key_of(creator: str | None) -> str | None:
    """Return the id of the creator key, or None for the host and the host's families."""
    return None if creator is None or creator.startswith(_FAMILY) else creator
