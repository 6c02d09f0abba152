"""Matches a webhook's Discord ids to seats. People write `Ana` for the seat `ana`."""

from haymaker.kernel.fight import Fight
from haymaker.kernel.parsing import nearest
from haymaker.kernel.table import GM
from haymaker_server.webhooks.hooks import Hook


def mention_of(webhook: Hook, seat: str) -> str | None:
    alike = (user for key, user in webhook.mentions.items() if key.casefold() == seat.casefold())
    return webhook.mentions.get(seat) or next(alike, None)


def stray_mentions(webhook: Hook, fight: Fight) -> list[str]:
    """Return a warning for each id that no post would mention, as its seat does not exist."""
    if fight.state.status == "lobby":
        return []
    seats = [GM, *fight.table.seats]
    known = {seat.casefold() for seat in seats}
    return [
        f"there is no seat {key!r} to mention{nearest(key, seats)}"
        for key in webhook.mentions
        if key.casefold() not in known
    ]
