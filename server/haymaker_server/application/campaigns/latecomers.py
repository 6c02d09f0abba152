"""Sends characters into one of a campaign's fights that is under way."""

from functools import partial

from msgspec.structs import replace

from haymaker.campaigns import latecomers
from haymaker.campaigns.requests import Latecomers
from haymaker.kernel.refusals import Code, Refusal
from haymaker.referee.transaction import Transaction
from haymaker_server.application.campaigns import changes
from haymaker_server.application.campaigns.repository import OpenedCampaign
from haymaker_server.application.service import Service
from haymaker_server.auth import tokens
from haymaker_server.auth.access import Access
from haymaker_server.auth.origin import Origin, shared_seats
from haymaker_server.live.fight import LiveFight
from haymaker_server.live.writer import rehearse, submit

__all__ = ["send_in"]


async def send_in(
    service: Service, key: str, access: Access, fight: str, plan: Latecomers
) -> OpenedCampaign:
    """Have the campaign hold them, and then put them on the board. A retry finishes the job."""
    opened = await service.campaigns.open(key)
    if fight not in opened.campaign.fights:
        raise Refusal(Code.NOT_FOUND, "This campaign has no such fight")
    if opened.under_way.get(fight) is None:
        raise Refusal(Code.NOT_NOW, f"“{opened.campaign.fights[fight].title}” is not under way")
    live = await service.registry.open(fight)
    # Nobody should be held by a fight that would turn them away.
    await rehearse(live, access, partial(latecomers.enter, campaign=opened.campaign, plan=plan))
    _seated(live, opened, plan)
    hold = partial(latecomers.hold, fight=live.fight, plan=plan)
    opened = await changes.change(service, key, access, hold, tokens.RANDOM)
    before, after = live.origin, _seated(live, opened, plan)

    def enter(tx: Transaction) -> None:
        if live.origin != before:
            raise Refusal(Code.UNAVAILABLE, "Others joined just then; send the same thing again")
        latecomers.enter(tx, opened.campaign, plan)

    await submit(live, access, None, enter, after.secret())
    return await service.campaigns.open(key)


def _seated(live: LiveFight, opened: OpenedCampaign, plan: Latecomers) -> Origin:
    """Return the fight's tie to the campaign, with the seats that are newer than the fight."""
    origin, characters = live.origin, opened.campaign.characters
    if origin is None:
        raise Refusal(Code.NOT_FOUND, "This campaign has no such fight")
    seats = {seat for key in plan.party if (seat := characters[key].control.seat)}
    if taken := (seats - origin.seats.keys()) & live.fight.table.seats.keys():
        message = f"A guest in this fight has the seat {min(taken)!r}; give the character another"
        raise Refusal(Code.NOT_NOW, message, "party")
    return replace(origin, seats=shared_seats(sorted(seats), opened.secrets) | origin.seats)
