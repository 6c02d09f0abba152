"""Decides how the party goes into a fight, and what comes back from one."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Any

from msgspec.structs import replace

from haymaker.campaigns import events
from haymaker.campaigns.characters import after_fight, drafted, lasting_effects, rules_of, veteran
from haymaker.campaigns.events import CampaignEvent
from haymaker.campaigns.party import chosen, require_room, with_suffix
from haymaker.campaigns.requests import CampaignFight, PartyCampaign
from haymaker.campaigns.state import Campaign
from haymaker.kernel.codec import encode
from haymaker.kernel.fight import Fight
from haymaker.kernel.legality import find_fighter
from haymaker.kernel.refusals import Code, Refusal, invalid
from haymaker.referee.encounters import Encounter, SeatedEncounter, Veteran
from haymaker.referee.handlers.creation import players_of
from haymaker.referee.limits import Limits


def encounter_for(
    campaign: Campaign, plan: CampaignFight, limits: Limits
) -> tuple[SeatedEncounter, list[str]]:
    """Build a fight's encounter, and return it with the ids of the party."""
    if plan.ruleset not in ("", campaign.ruleset):
        raise invalid("ruleset", f"should be {campaign.ruleset}, as the campaign's is")
    party = chosen(campaign, plan.party, "party")
    if plan.party is None and not (party := [each for each in party if not each.out]):
        message = "Nobody is free and fit to fight; end their fight, or let them rest"
        raise Refusal(Code.NOT_NOW, message, "party")
    if plan.start and all(each.out for each in party):
        message = f"{party[0].name} is {party[0].out}, and nobody fit is going; let them rest"
        raise Refusal(Code.NOT_NOW, message, "party")
    ids = [each.id for each in party]
    for field, given in (("places", plan.places), ("sides", plan.sides)):
        if strangers := given.keys() - ids:
            raise invalid(field, f"{min(strangers)!r} is not in the party")
    party = [replace(each, side=plan.sides.get(each.id, each.side)) for each in party]
    met = [each for each in plan.fighters if not isinstance(each, Veteran)]
    for index, entrant in enumerate(met):
        if entrant.id in campaign.characters and not entrant.count:
            problem = f"{entrant.id!r} is one of the campaign's characters; put them in the party"
            raise invalid(f"fighters[{index}].id", problem)
    # Those who miss the fight have a seat too, so that nobody in it can come by their name.
    seats = {seat: campaign.seats[seat] for c in campaign.active if (seat := c.control.seat)}
    fields: dict[str, Any] = {name: getattr(plan, name) for name in Encounter.model_fields} | {
        "ruleset": campaign.ruleset,
        "title": plan.title
        or with_suffix(campaign.title, f", fight {len(campaign.fights) + 1}", limits),
        "fighters": (*(veteran(c, plan.places.get(c.id), ids) for c in party), *plan.fighters),
        "effects": (*plan.effects, *(effect for c in party for effect in lasting_effects(c))),
    }
    return SeatedEncounter.model_construct(**fields, seats=seats), ids


def fingerprint(campaign: Campaign, party: Sequence[str]) -> bytes:
    """Hash the party's state, so that a fight can show which state it was made from."""
    return sha256(encode([campaign.characters.get(each) for each in party])).digest()


def begin(
    campaign: Campaign, fight: Fight, party: Sequence[str], made_from: bytes
) -> list[CampaignEvent]:
    """Send the party into a fight that was made for them, unless they have changed since."""
    if fight.id in campaign.fights:
        return []
    chosen(campaign, party, "party")
    if fingerprint(campaign, party) != made_from:
        raise Refusal(Code.UNAVAILABLE, "The party changed just then; send the same thing again")
    return [events.FightBegun(fight.id, fight.table.title, tuple(party))]


def follow(campaign: Campaign, key: str, fight: Fight | None) -> list[CampaignEvent]:
    """Bring the campaign in line with one of its fights, which is None if it has gone.

    This gives nothing once they agree, so it can be asked at any time, and by anyone.
    """
    outing = campaign.fights[key]
    if fight is None:
        return [] if outing.deleted else [events.FightDeleted(key)]
    if not fight.finished:
        agreed = outing.status == "open" and not outing.deleted
        return [] if agreed else [events.FightReopened(key, fight.seq)]
    ruleset, fighters = rules_of(campaign.ruleset), fight.state.fighters
    results = [
        after_fight(ruleset, campaign.ties[each].before, fighters[each])
        for each in campaign.tied_to(outing)
        if each in fighters
    ]
    changed = tuple(each for each in results if each != campaign.characters[each.id])
    ending = ("finished", fight.state.winner, False)
    if not changed and (outing.status, outing.winner, outing.deleted) == ending:
        return []
    return [events.FightSettled(key, *fight.head, fight.state.winner, changed)]


def found(key: str, fight: Fight, plan: PartyCampaign, limits: Limits) -> list[CampaignEvent]:
    """Begin a campaign with a finished fight's party, and with that fight as its first."""
    if not fight.finished:
        raise Refusal(Code.NOT_NOW, "The fight is not over; end it first")
    fight.require_playable()
    party = tuple(dict.fromkeys(players_of(fight) if plan.party is None else plan.party))
    if not party:
        raise invalid("party", "should name at least one fighter")
    require_room(len(party), limits)
    ruleset, table, added = rules_of(fight.rules.name), fight.table, []
    for member in party:
        fighter, hidden = find_fighter(fight.state, member, "party"), member in table.hidden
        draft = drafted(member, fighter.name, fighter.side, table.control[member], hidden=hidden)
        added.append(events.CharacterAdded(after_fight(ruleset, draft, fighter)))
    title = table.title if plan.title is None else limits.name(plan.title, "title")
    return [
        events.CampaignCreated(key, ruleset.name, title),
        *added,
        events.FightBegun(fight.id, table.title, party),
        events.FightSettled(fight.id, *fight.head, fight.state.winner, ()),
    ]
