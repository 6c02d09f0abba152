"""Decides how characters join one of the campaign's fights after it has been made."""

from collections.abc import Sequence

from msgspec.structs import replace

from haymaker.campaigns import events
from haymaker.campaigns.characters import veteran
from haymaker.campaigns.events import CampaignEvent
from haymaker.campaigns.party import chosen
from haymaker.campaigns.requests import Latecomers
from haymaker.campaigns.state import Campaign, Character, Outing
from haymaker.kernel.events.effects import EffectApplied
from haymaker.kernel.fight import Fight
from haymaker.kernel.refusals import Code, Refusal, invalid
from haymaker.referee.handlers.fighters import bring_in
from haymaker.referee.transaction import Transaction


def due(campaign: Campaign, fight: Fight, plan: Latecomers) -> list[Character]:
    """Return those who are named and not yet on the board, as they will stand there.

    The campaign may hold some of them already, after a rewind or a try that was cut short.
    """
    outing = _under_way(campaign, fight)
    for field, given in (("places", plan.places), ("sides", plan.sides)):
        if strangers := given.keys() - plan.party:
            raise invalid(field, f"{min(strangers)!r} is not in the party")
    held, fighters = campaign.tied_to(outing), fight.state.fighters
    for character in _free(campaign, outing, plan.party):
        if character.id in outing.party:
            message = f"{character.name} has been in this fight, and has moved on since"
            raise Refusal(Code.NOT_NOW, message, "party")
        if character.id in fight.table.control:
            message = f"A guest in this fight has {character.name}'s id, so they cannot join it"
            raise Refusal(Code.NOT_NOW, message, "party")
    # The fight may have given the party another side than their own.
    sides = {campaign.characters[key].side: fighters[key].side for key in held if key in fighters}
    absent = [campaign.characters[key] for key in dict.fromkeys(plan.party) if key not in fighters]
    for character in absent:
        if character.id in fight.table.hidden:
            message = f"{character.name} has a hidden sheet, so cannot enter this fight twice"
            raise Refusal(Code.NOT_NOW, message, "party")
    return [replace(c, side=plan.sides.get(c.id, sides.get(c.side, c.side))) for c in absent]


def hold(campaign: Campaign, fight: Fight, plan: Latecomers) -> list[CampaignEvent]:
    """Tie them to the fight before they enter it, so that no crash can lose their results."""
    coming = [each.id for each in due(campaign, fight, plan)]
    party = tuple(each for each in coming if each not in campaign.fights[fight.id].party)
    return [events.FightJoined(fight.id, party)] if party else []


def enter(tx: Transaction, campaign: Campaign, plan: Latecomers) -> None:
    """Put them on the board with their wounds and lasting effects, in one command of the fight."""
    if not (coming := due(campaign, tx.fight, plan)):
        return
    party = [*campaign.fights[tx.fight.id].party, *plan.party]
    entrants = [veteran(each, plan.places.get(each.id), party) for each in coming]
    effects = [
        EffectApplied(c.id, e.name, None, e.modifier or None, e.favour or None, e.damage, e.kind)
        for c in coming
        for e in c.effects
    ]
    bring_in(tx, entrants, "player", effects=effects)


def _under_way(campaign: Campaign, fight: Fight) -> Outing:
    outing = campaign.fights[fight.id]
    if fight.finished:
        raise Refusal(Code.NOT_NOW, f"“{outing.title}” is over")
    return outing


def _free(campaign: Campaign, outing: Outing, named: Sequence[str]) -> list[Character]:
    others = [key for key in named if key not in campaign.tied_to(outing)]
    return chosen(campaign, others, "party") if others else []
