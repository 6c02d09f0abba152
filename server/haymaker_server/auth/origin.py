"""Ties a fight to its campaign, whose tokens open it.

The hashes of those tokens are kept only with the campaign, so that one write revokes a link in
all of its fights.
"""

from collections.abc import Iterable, Mapping

import msgspec

from haymaker.kernel.table import GM, SPECTATOR
from haymaker_server.auth import tokens

ORIGIN = "campaign"


class Origin(msgspec.Struct, frozen=True):
    campaign: str
    seats: dict[str, bytes | None]
    """The fight's seats that are the campaign's, each with its token's hash at the start."""
    party: tuple[str, ...] = ()
    made_from: bytes = b""
    """The fingerprint of the party that the fight was made for."""

    def secret(self) -> dict[str, bytes]:
        return {ORIGIN: msgspec.msgpack.encode(self)}

    def superseded(self, campaign: Mapping[str, bytes]) -> set[str]:
        """Return the seats whose links the campaign has replaced or revoked since the start."""
        return {s for s, then in self.seats.items() if campaign.get(tokens.token_name(s)) != then}

    def admitting(self, own: dict[bytes, str], campaign: Mapping[str, bytes]) -> dict[bytes, str]:
        """Return the seat that each token opens, given the fight's own and the campaign's secrets.

        A seat that came after the fight only watches, since a stranger in it may have that name.
        """
        theirs, superseded = tokens.seats_by_digest(campaign), self.superseded(campaign)
        seats = {key: seat if seat in self.seats else SPECTATOR for key, seat in theirs.items()}
        return seats | {key: seat for key, seat in own.items() if seat not in superseded}


def shared_seats(seats: Iterable[str], campaign: Mapping[str, bytes]) -> dict[str, bytes | None]:
    return {seat: campaign.get(tokens.token_name(seat)) for seat in (GM, SPECTATOR, *seats)}


def origin_in(secrets: Mapping[str, bytes]) -> Origin | None:
    packed = secrets.get(ORIGIN)
    return None if packed is None else msgspec.msgpack.decode(packed, type=Origin)
