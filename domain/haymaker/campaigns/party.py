"""Decides what happens to the party between fights: joining, edits, retirement and rest."""

import re
from collections.abc import Iterator, Sequence
from itertools import count

from msgspec.structs import replace

from haymaker import rules
from haymaker.campaigns import events
from haymaker.campaigns.characters import appraised, drafted, gone_for_good, rules_of, with_damage
from haymaker.campaigns.events import CampaignEvent
from haymaker.campaigns.requests import CharacterEdit, NewCampaign, Rest
from haymaker.campaigns.state import Campaign, Character, Resting
from haymaker.kernel.refusals import Code, Refusal, invalid, label_for
from haymaker.kernel.ruleset import RuleSet
from haymaker.kernel.state import Effect
from haymaker.kernel.table import Control
from haymaker.referee.encounters import Entrant
from haymaker.referee.handlers.control import control_for, morale_for
from haymaker.referee.handlers.naming import within_refusal
from haymaker.referee.handlers.recruits import free_id, side_meant
from haymaker.referee.limits import Limits
from haymaker.referee.namesakes import numbered

USUAL_SIDE = "party"
_PART = re.compile(r"(.*), part ([0-9]{1,6})")


def create(key: str, plan: NewCampaign, limits: Limits) -> list[CampaignEvent]:
    ruleset = rules.named(plan.ruleset)
    title = limits.name(plan.title or f"{ruleset.title} campaign", "title")
    created = events.CampaignCreated(key, ruleset.name, title)
    return [created, *add(Campaign(ruleset=ruleset.name), plan.characters, limits)]


def carry_on(campaign: Campaign, key: str, limits: Limits) -> list[CampaignEvent]:
    """Begin a new campaign with this one's characters, as they are."""
    for character in campaign.active:
        require_free(campaign, character)
    stem, part = (
        found.groups() if (found := _PART.fullmatch(campaign.title)) else (campaign.title, 1)
    )
    title = with_suffix(stem, f", part {int(part) + 1}", limits)
    created = events.CampaignCreated(key, campaign.ruleset, title, campaign.id)
    return [created, *map(events.CharacterAdded, campaign.active)]


def with_suffix(title: str, suffix: str, limits: Limits) -> str:
    return (title[: max(1, limits.name_length - len(suffix))] + suffix)[: limits.name_length]


def rename(campaign: Campaign, title: str, limits: Limits) -> list[CampaignEvent]:
    title = limits.name(title, "title")
    return [] if title == campaign.title else [events.CampaignRenamed(title)]


def add(campaign: Campaign, entrants: Sequence[Entrant], limits: Limits) -> list[CampaignEvent]:
    require_room(len(campaign.active) + sum(each.count or 1 for each in entrants), limits)
    ruleset, drafts = rules_of(campaign.ruleset), list(_drafts(campaign, entrants, limits))
    present = [each.name for each in campaign.active]
    names = numbered([each.name for _, each in drafts], present, limits.name_length)
    everyone = [*campaign.active, *(each for _, each in drafts)]
    added: list[CampaignEvent] = []
    for (index, draft), name in zip(drafts, names, strict=True):
        entrant, where = entrants[index], f"characters[{index}]"
        try:
            if entrant.reserve:
                raise invalid("reserve", "is for a fight's own fighters")
            morale = morale_for(entrant.morale, everyone)
            by = entrant.control or "player"
            control = control_for(draft.id, by, entrant.seat, entrant.policy, morale)
        except Refusal as refusal:
            raise within_refusal(where, refusal.about(name)) from None
        character = replace(
            draft,
            name=name,
            control=control,
            hidden=entrant.hidden,
            sheet=entrant.sheet,
            wounds=with_damage(ruleset, entrant.wounds, entrant.damage),
            conditions=entrant.conditions,
        )
        added.append(events.CharacterAdded(appraised(ruleset, character, where)))
    return added


def edit(
    campaign: Campaign, key: str, changes: CharacterEdit, limits: Limits
) -> list[CampaignEvent]:
    was, reason = campaign.find(key), limits.optional_text(changes.reason, "reason")
    require_free(campaign, was)
    decided: list[CampaignEvent] = []
    if changes.retired is False and key in campaign.retired:
        require_room(len(campaign.active) + 1, limits)
        decided.append(events.CharacterReturned(key, reason))
    if changes.model_fields_set - {"retired", "reason"}:
        try:
            now = _edited(campaign, was, changes, limits)
        except Refusal as refusal:
            named = refusal.wording.subjects[:1] in ((was.name,), (changes.name,))
            raise refusal if named else refusal.about(was.name) from None
        decided += [events.CharacterEdited(now, reason)] if now != was else []
    if changes.retired and key not in campaign.retired:
        decided.append(events.CharacterRetired(key, reason))
    return decided


def rest(campaign: Campaign, plan: Rest) -> list[CampaignEvent]:
    ruleset, minutes = rules_of(campaign.ruleset), round(plan.hours * 60)
    if not minutes:
        raise invalid("hours", "should be at least a minute")
    resting = chosen(campaign, plan.characters, "characters")
    if not resting:
        raise Refusal(Code.NOT_NOW, "Nobody is free to rest; anyone in a fight must finish it")
    recoveries = {each.id: _recovery(ruleset, campaign, each, minutes) for each in resting}
    return [events.PartyRested(minutes, recoveries)]


def chosen(campaign: Campaign, named: Sequence[str] | None, where: str) -> list[Character]:
    """Return the characters who are named, or with None all who are free and not gone for good."""
    ruleset = rules_of(campaign.ruleset)
    if named is None:
        free = [each for each in campaign.active if not campaign.fight_of(each.id)]
        return [each for each in free if not gone_for_good(ruleset, each)]
    if not named:
        raise invalid(where, "should name at least one character")
    characters = [campaign.find(key, where) for key in dict.fromkeys(named)]
    for character in characters:
        require_free(campaign, character, where)
        if character.id in campaign.retired:
            raise Refusal(Code.NOT_NOW, f"{character.name} has retired", where)
        if gone_for_good(ruleset, character):
            message = f"{character.name} is {character.out}; edit them to change that"
            raise Refusal(Code.NOT_NOW, message, where)
    return characters


def require_free(campaign: Campaign, character: Character, where: str | None = None) -> None:
    if outing := campaign.fight_of(character.id):
        message = f"{character.name} is in the fight “{outing.title}”; end that first"
        raise Refusal(Code.NOT_NOW, message, where)


def require_room(characters: int, limits: Limits) -> None:
    if characters > limits.characters:
        message = (
            f"A campaign holds {limits.characters} characters at most, not counting the retired"
        )
        raise Refusal(Code.LIMIT_REACHED, message, "characters")


def _drafts(
    campaign: Campaign, entrants: Sequence[Entrant], limits: Limits
) -> Iterator[tuple[int, Character]]:
    """Give each newcomer an id, a name and a side, with their entrant's place in the request."""
    used = set(campaign.characters)
    # A made-up id is never that of a seat, or the newcomer would go to another player's link.
    taken = used | set(campaign.seats) | {each.seat for each in entrants if each.seat}
    taken |= {each.id for each in entrants if each.id and not each.count}
    sides = [each.side for each in campaign.active]
    for index, entrant in enumerate(entrants):
        where = f"characters[{index}]"
        if entrant.name is None and entrant.id is None:
            raise invalid(f"{where}.name", "is required").about(f"Character {index + 1}")
        name = limits.name(entrant.name or entrant.id or "", f"{where}.name")
        side = USUAL_SIDE if entrant.side is None else limits.name(entrant.side, f"{where}.side")
        sides.append(side := side_meant(side, sides))
        if entrant.count is None:
            own_seat = {entrant.seat} - used if entrant.seat else set()
            bearers = [(entrant.id or free_id(name, taken - own_seat), name)]
        else:
            stem = entrant.id or free_id(name, ())
            numbers = (number for number in count(1) if f"{stem}{number}" not in taken)
            each = zip(range(entrant.count), numbers, strict=False)
            bearers = [(f"{stem}{number}", f"{name} {number}") for _, number in each]
        for key, called in bearers:
            if key in used:
                raise invalid(f"{where}.id", f"{key!r} is taken").about(called)
            used.add(key)
            taken.add(key)
            yield index, drafted(key, called, side, Control("gm"))


def _edited(
    campaign: Campaign, was: Character, changes: CharacterEdit, limits: Limits
) -> Character:
    ruleset, others = rules_of(campaign.ruleset), [c for c in campaign.active if c.id != was.id]
    now = replace(was, control=_control(was, changes), wounds=was.wounds | changes.wounds)
    if changes.name is not None and changes.name != was.name:
        name = limits.name(changes.name, "name")
        if name != next(numbered([name], [each.name for each in others], limits.name_length)):
            raise invalid("name", "is already another character's")
        now = replace(now, name=name)
    if changes.side is not None:
        side = side_meant(limits.name(changes.side, "side"), [each.side for each in others])
        now = replace(now, side=side)
    if changes.sheet:
        sheet = ruleset.state_type.sheet_type.read(was.sheet, "sheet")
        now = replace(now, sheet=sheet.amended(changes.sheet, "sheet").written())
    if changes.damage is not None:
        if ruleset.wound_kinds[0] in changes.wounds:
            raise invalid("damage", "is also given under wounds; keep one")
        now = replace(now, wounds=now.wounds | {ruleset.wound_kinds[0]: changes.damage})
    if changes.hidden is not None:
        now = replace(now, hidden=changes.hidden)
    if changes.conditions is not None:
        now = replace(now, conditions=changes.conditions)
    if changes.effects is not None:
        effects = [
            Effect(limits.name(e.name, "name"), None, e.modifier, e.favour, e.damage, e.kind)
            for e in changes.effects
        ]
        now = replace(now, effects=tuple(effects))
    worked_out = appraised(ruleset, now)
    for lifted in set(was.conditions) - set(now.conditions):
        if lifted in worked_out.conditions:
            problem = f"would still include {label_for(lifted)} with those wounds; heal them too"
            raise invalid("conditions", problem)
    return worked_out


def _control(was: Character, changes: CharacterEdit) -> Control:
    by = changes.control or ("player" if changes.seat else was.control.by)
    kept = was.control if by == was.control.by else Control(by)
    seat, policy = changes.seat or kept.seat, changes.policy or kept.policy
    return control_for(was.id, by, seat, policy, kept.morale)


def _recovery(
    ruleset: RuleSet, campaign: Campaign, character: Character, minutes: int
) -> events.Recovery:
    """Work out what a rest heals. Unbroken rests add up, so three of eight hours make a day."""
    so_far = campaign.resting.get(character.id, Resting(0, character.wounds))
    try:
        sheet = ruleset.state_type.sheet_type.read(character.sheet, "sheet")
    except Refusal as refusal:
        raise refusal.about(character.name) from None
    wounds = ruleset.rested(sheet, so_far.wounds, so_far.minutes + minutes)
    lasting = tuple(each for each in character.conditions if each in ruleset.lasting_conditions)
    now = appraised(ruleset, replace(character, wounds=wounds, conditions=lasting))
    return events.Recovery(now.health, now.wounds, now.shape, now.conditions, now.out)
