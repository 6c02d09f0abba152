"""Starts a campaign's fights."""

from collections.abc import Mapping

from haymaker.campaigns import events, fights
from haymaker.campaigns.requests import CampaignFight
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.table import GM
from haymaker.referee.encounters import Encounter, Veteran
from haymaker_server.application.campaigns.changes import require_current, require_room
from haymaker_server.application.campaigns.lifecycle import require_active_key
from haymaker_server.application.service import Service
from haymaker_server.auth import tokens
from haymaker_server.auth.access import Access, system_access
from haymaker_server.auth.origin import Origin, shared_seats
from haymaker_server.live.fight import LiveFight

__all__ = ["start_fight", "start_sequel"]

_ATTEMPTS = 4


async def start_fight(
    service: Service,
    key: str,
    access: Access,
    plan: CampaignFight,
    issuer: tokens.Issuer,
    previous: str | None = None,
    inherited: Mapping[str, bytes] | None = None,
    base: str | None = None,
) -> tuple[LiveFight, dict[str, str]]:
    """Make the fight, and only then send the party into it, so that a crash strands nobody."""
    attempts = _ATTEMPTS
    while True:
        campaign, secrets, _ = await service.campaigns.open(key)
        if issuer.seed and issuer.fight_id() in campaign.fights:
            return await service.made_earlier(issuer.fight_id(), issuer)
        await require_current(service, campaign)
        creator = await require_active_key(service, key, secrets)
        encounter, party = fights.encounter_for(campaign, plan, service.limits)
        begun = events.FightBegun("", encounter.title or "", tuple(party))
        require_room(campaign, [begun], service.limits)
        seats, made_from = (
            shared_seats(encounter.seats, secrets),
            fights.fingerprint(campaign, party),
        )
        origin = Origin(key, seats, tuple(party), made_from)
        webhook = {name: value for name, value in secrets.items() if name == tokens.WEBHOOK}
        given = {**webhook, **(inherited or {}), **origin.secret()}
        live, issued = await service.create(encounter, creator, previous, given, issuer, base)
        try:
            await service.campaigns.begin(live, live.origin or origin, access)
        except Refusal as refusal:
            if live.id not in (await service.campaigns.load(key)).campaign.fights:
                await service.delete(live.id)
            attempts -= 1
            if refusal.code != Code.UNAVAILABLE or not attempts:
                raise
        else:
            return live, issued


async def start_sequel(
    service: Service, live: LiveFight, key: str, sequel: Encounter, inherited: Mapping[str, bytes]
) -> tuple[LiveFight, dict[str, str]]:
    """Make a fight's sequel as its campaign's next, with the characters as they are there."""
    characters = (await service.campaigns.load(key)).campaign.characters
    own = [e for e in sequel.fighters if isinstance(e, Veteran) and e.id in characters]
    plan = CampaignFight.model_construct(
        title=sequel.title,
        start=sequel.start,
        options=sequel.options,
        effects=sequel.effects,
        party=tuple(each.id or "" for each in own),
        places={each.id or "": each.at for each in own if each.at},
        sides={each.id or "": each.side or "" for each in own},
        fighters=tuple(each for each in sequel.fighters if each not in own),
    )
    access = system_access(GM)
    return await start_fight(service, key, access, plan, tokens.RANDOM, live.id, inherited)
