"""Describes the right to a fight that a token or a key gave."""

from typing import NamedTuple

from haymaker.kernel.refusals import Code, Refusal


class Access(NamedTuple):
    """A caller's right to one fight. It is checked at each command, since it can be revoked."""

    seat: str
    token: bytes | None = None
    """The hash of the seat's token. It is None for a public fight, and when a key was used."""
    by_key: bool = False
    """Whether the caller showed the host key or the creator key that made the fight."""
    key: bytes | None = None
    """The hash of that key."""


def system_access(name: str) -> Access:
    """Return the access with which the server acts by itself, or on its host's behalf."""
    return Access(name, by_key=True)


def revoked() -> Refusal:
    return Refusal(Code.UNAUTHORIZED, "This link no longer works; ask the GM for a new one")
