"""Defines a campaign's events. Applying an event reads no rule."""

from collections.abc import Container, Iterable

from msgspec import Struct
from msgspec.structs import replace

from haymaker.campaigns.state import Campaign, Character, Outing, Resting, Tie
from haymaker.kernel.events.base import because, words
from haymaker.kernel.state import Shape
from haymaker.kernel.table import GM, HOST, SPECTATOR


class CampaignEvent(Struct, frozen=True, kw_only=True, omit_defaults=True, tag_field="type"):
    at: int = 0
    by: str | None = None
    command: str | None = None

    @classmethod
    def wire_name(cls) -> str:
        return str(cls.__struct_config__.tag)

    def apply(self, campaign: Campaign) -> None:
        """Change the campaign in place."""

    def narrate(self, before: Campaign, barred: Container[str]) -> str:
        """Say what happened, giving no figure of a character who is barred from the reader."""
        raise NotImplementedError

    @property
    def _maker(self) -> str:
        return "The host" if self.by == HOST else "The GM"


class CampaignCreated(CampaignEvent, frozen=True, tag="campaign_created"):
    campaign: str
    ruleset: str
    title: str
    previous: str | None = None
    """The campaign that this one carries on."""

    def apply(self, campaign: Campaign) -> None:
        campaign.id, campaign.ruleset, campaign.title = self.campaign, self.ruleset, self.title
        campaign.created, campaign.previous = self.at, self.previous

    def narrate(self, before: Campaign, barred: Container[str]) -> str:
        return f"A new campaign under the {self.ruleset.title()} rules: {self.title}"


class CampaignRenamed(CampaignEvent, frozen=True, tag="campaign_renamed"):
    title: str

    def apply(self, campaign: Campaign) -> None:
        campaign.title = self.title

    def narrate(self, before: Campaign, barred: Container[str]) -> str:
        return f"The campaign is now called {self.title}."


class CampaignContinued(CampaignEvent, frozen=True, tag="campaign_continued"):
    next: str

    def apply(self, campaign: Campaign) -> None:
        campaign.next, campaign.ties = self.next, {}

    def narrate(self, before: Campaign, barred: Container[str]) -> str:
        return "The party carries on in a new campaign."


class CampaignImported(CampaignEvent, frozen=True, tag="campaign_imported"):
    campaign: str
    key: bytes
    """Who signed the events before this one."""
    fights: dict[str, str]
    """The id that each fight in the file has here."""

    def apply(self, campaign: Campaign) -> None:
        campaign.id, campaign.created, campaign.commands = self.campaign, self.at, set()
        campaign.previous = campaign.next = None
        # An imported fight cannot be played, so it holds nobody.
        campaign.ties = {}
        outings = [
            replace(each, id=self.fights.get(each.id, each.id), deleted=each.id not in self.fights)
            for each in campaign.fights.values()
        ]
        campaign.fights = {each.id: each for each in outings}

    def narrate(self, before: Campaign, barred: Container[str]) -> str:
        said = f"The campaign is imported from a file of {before.id}."
        if fighting := [each for each in before.characters if before.fight_of(each)]:
            said += f" Back from an unfinished fight, as they went in: {_names(before, fighting)}."
        return said


class CharacterAdded(CampaignEvent, frozen=True, tag="character_added"):
    character: Character

    def apply(self, campaign: Campaign) -> None:
        campaign.put(self.character)

    def narrate(self, before: Campaign, barred: Container[str]) -> str:
        return f"{self.character.name} joins the campaign."


class CharacterEdited(CampaignEvent, frozen=True, tag="character_edited"):
    character: Character
    reason: str | None = None

    def apply(self, campaign: Campaign) -> None:
        campaign.put(self.character)
        campaign.move_on(self.character.id)

    def narrate(self, before: Campaign, barred: Container[str]) -> str:
        was, now = before.characters[self.character.id], self.character
        changes = "" if now.id in barred else "; ".join(_differences(was, now))
        edits = f"The GM edits {was.name}{f' ({changes})' if changes else ''}"
        return f"{edits}{because(self.reason)}"


class CharacterRetired(CampaignEvent, frozen=True, tag="character_retired"):
    character: str
    reason: str | None = None

    def apply(self, campaign: Campaign) -> None:
        campaign.retired.add(campaign.characters[self.character].id)
        campaign.move_on(self.character)

    def narrate(self, before: Campaign, barred: Container[str]) -> str:
        return f"{before.characters[self.character].name} retires{because(self.reason)}"


class CharacterReturned(CampaignEvent, frozen=True, tag="character_returned"):
    character: str
    reason: str | None = None

    def apply(self, campaign: Campaign) -> None:
        campaign.retired.remove(self.character)

    def narrate(self, before: Campaign, barred: Container[str]) -> str:
        name = before.characters[self.character].name
        return f"{name} comes out of retirement{because(self.reason)}"


class Recovery(Struct, frozen=True):
    """Holds the state in which a rest leaves one character."""

    health: int
    wounds: dict[str, int]
    shape: Shape
    conditions: tuple[str, ...]
    out: str | None


class PartyRested(CampaignEvent, frozen=True, tag="party_rested"):
    minutes: int
    characters: dict[str, Recovery]

    def apply(self, campaign: Campaign) -> None:
        for key, recovery in self.characters.items():
            was = campaign.characters[key]
            so_far = campaign.resting.get(key, Resting(0, was.wounds))
            campaign.move_on(key)
            campaign.resting[key] = replace(so_far, minutes=so_far.minutes + self.minutes)
            fields = {name: getattr(recovery, name) for name in recovery.__struct_fields__}
            campaign.put(replace(was, **fields))

    def narrate(self, before: Campaign, barred: Container[str]) -> str:
        healed = [
            f" {was.name} heals from {was.health} to {recovery.health}."
            for key, recovery in self.characters.items()
            if key not in barred and (was := before.characters[key]).health != recovery.health
        ]
        who, verb = (
            _names(before, self.characters),
            "rests" if len(self.characters) == 1 else "rest",
        )
        return f"{who} {verb} for {_duration(self.minutes)}.{''.join(healed)}"


class FightBegun(CampaignEvent, frozen=True, tag="fight_begun"):
    fight: str
    title: str
    party: tuple[str, ...]

    def apply(self, campaign: Campaign) -> None:
        outing = Outing(id=self.fight, title=self.title, party=self.party, began=self.at)
        campaign.fights[self.fight] = outing
        for key in self.party:
            campaign.move_on(key)
            campaign.ties[key] = Tie(self.fight, campaign.characters[key])

    def narrate(self, before: Campaign, barred: Container[str]) -> str:
        verb = "goes" if len(self.party) == 1 else "go"
        return f"{_names(before, self.party)} {verb} into a fight: {self.title}"


class FightJoined(CampaignEvent, frozen=True, tag="fight_joined"):
    fight: str
    party: tuple[str, ...]
    """Those who come late."""

    def apply(self, campaign: Campaign) -> None:
        outing = campaign.fights[self.fight]
        campaign.fights[self.fight] = replace(outing, party=(*outing.party, *self.party))
        for key in self.party:
            campaign.move_on(key)
            campaign.ties[key] = Tie(self.fight, campaign.characters[key])

    def narrate(self, before: Campaign, barred: Container[str]) -> str:
        verb = "joins" if len(self.party) == 1 else "join"
        return f"{_names(before, self.party)} {verb} “{before.fights[self.fight].title}” late."


class FightSettled(CampaignEvent, frozen=True, tag="fight_settled"):
    """Records or corrects a fight's results. They replace figures, and never add to any."""

    fight: str
    head: int
    hash: bytes
    """With `head`, the moment of the fight from which they were taken."""
    winner: str | None
    characters: tuple[Character, ...]
    """Those whom it changes."""

    def apply(self, campaign: Campaign) -> None:
        outing = campaign.fights[self.fight]
        campaign.fights[self.fight] = replace(
            outing,
            status="finished",
            deleted=False,
            winner=self.winner,
            head=self.head,
            passed_over=_moved_on(campaign, outing),
        )
        for character in self.characters:
            campaign.put(replace(character, id=campaign.characters[character.id].id))

    def narrate(self, before: Campaign, barred: Container[str]) -> str:
        outing = before.fights[self.fight]
        ending = f"won by {self.winner}" if self.winner else "a draw"
        changed = (
            "has changed since it ended, and is" if outing.status == "finished" else "is over,"
        )
        said = [f"“{outing.title}” {changed} {ending}."]
        for now in self.characters:
            was = before.characters[now.id]
            if now.id not in barred and (changes := _differences(was, now)):
                said.append(f"{was.name}: {'; '.join(changes)}.")
        if left := _moved_on(before, outing):
            said.append(f"This does not reach {_names(before, left)}, who had moved on.")
        return " ".join(said)


class FightReopened(CampaignEvent, frozen=True, tag="fight_reopened"):
    """A fight is under way again, after a rewind, or because it was restored."""

    fight: str
    head: int

    def apply(self, campaign: Campaign) -> None:
        outing = campaign.fights[self.fight]
        campaign.fights[self.fight] = replace(
            outing,
            status="open",
            deleted=False,
            winner=None,
            head=self.head,
            passed_over=_moved_on(campaign, outing),
        )
        for key in campaign.tied_to(outing):
            campaign.put(campaign.ties[key].before)

    def narrate(self, before: Campaign, barred: Container[str]) -> str:
        outing = before.fights[self.fight]
        how = "was restored" if outing.deleted else "was rewound after it had ended"
        said = [f"“{outing.title}” {how}, and is under way again."]
        if tied := before.tied_to(outing):
            said.append(f"Back in it, to take its new results: {_names(before, tied)}.")
        if left := _moved_on(before, outing):
            said.append(
                f"{_names(before, left)} had moved on, by a rest, an edit or another fight, so "
                "nothing more in it reaches them."
            )
        return " ".join(said)


class FightDeleted(CampaignEvent, frozen=True, tag="fight_deleted"):
    fight: str

    def apply(self, campaign: Campaign) -> None:
        campaign.fights[self.fight] = replace(campaign.fights[self.fight], deleted=True)

    def narrate(self, before: Campaign, barred: Container[str]) -> str:
        outing = before.fights[self.fight]
        if outing.status == "finished":
            return f"“{outing.title}” is deleted. Its results stand."
        tied = before.tied_to(outing)
        back = f" Back as they went in: {_names(before, tied)}." if tied else ""
        return f"“{outing.title}” is deleted before its end.{back}"


class LinkIssued(CampaignEvent, frozen=True, tag="link_issued"):
    seat: str

    def narrate(self, before: Campaign, barred: Container[str]) -> str:
        return f"{self._maker} issues a new link for {_holder(before, self.seat)}."


class LinkRevoked(CampaignEvent, frozen=True, tag="link_revoked"):
    seat: str

    def narrate(self, before: Campaign, barred: Container[str]) -> str:
        return f"{self._maker} revokes the link for {_holder(before, self.seat)}."


class WebhookChanged(CampaignEvent, frozen=True, tag="webhook_changed"):
    active: bool

    def narrate(self, before: Campaign, barred: Container[str]) -> str:
        return f"The GM {'sets' if self.active else 'removes'} the webhook for new fights."


AnyEvent = (
    CampaignCreated | CampaignRenamed | CampaignContinued | CampaignImported
    | CharacterAdded | CharacterEdited | CharacterRetired | CharacterReturned | PartyRested
    | FightBegun | FightJoined | FightSettled | FightReopened | FightDeleted
    | LinkIssued | LinkRevoked | WebhookChanged
)  # fmt: skip


def _moved_on(campaign: Campaign, outing: Outing) -> tuple[str, ...]:
    tied = campaign.tied_to(outing)
    return tuple(each for each in outing.party if each not in tied)


def _names(campaign: Campaign, characters: Iterable[str]) -> str:
    *others, last = [campaign.characters[each].name for each in characters] or ["nobody"]
    return f"{', '.join(others)} and {last}" if others else last


def _holder(campaign: Campaign, seat: str) -> str:
    return {GM: "the GM", SPECTATOR: "spectators"}.get(seat) or campaign.seats.get(seat, seat)


def _duration(minutes: int) -> str:
    parts = {"day": minutes // 1440, "hour": minutes // 60 % 24, "minute": minutes % 60}
    return " and ".join(f"{n} {unit}{'s' * (n != 1)}" for unit, n in parts.items() if n)


def _differences(was: Character, now: Character) -> list[str]:
    old, new = _particulars(was), _particulars(now)
    changed = [key for key in new if old.get(key) != new[key]]
    # A figure that is nested, such as a weapon's, is shown by no more than its heading.
    return [
        f"{key} changed" if _shown(old.get(key)) == (after := _shown(new[key]))
        else f"{key} {_shown(old.get(key))} → {after}"
        for key in changed
    ]  # fmt: skip


def _particulars(character: Character) -> dict[str, object]:
    sheet = {
        f"most {key}" if key == "health" else words(key): value
        for key, value in character.sheet.items()
    }
    several = len(character.wounds) > 1
    return {
        "name": character.name,
        "side": character.side,
        "run by": character.control.seat or character.control.by,
        "hidden sheet": character.hidden,
        "health": character.health,
        **{f"{kind} damage": amount for kind, amount in character.wounds.items() if several},
        "conditions": character.conditions,
        "effects": character.effects,
    } | sheet


def _shown(value: object) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case list() | tuple():
            named = [
                each.get("name", "…") if isinstance(each, dict) else getattr(each, "name", each)
                for each in value
            ]
            return ", ".join(map(str, named)) or "none"
        case dict():
            return ", ".join(f"{key} {_shown(each)}" for key, each in value.items()) or "none"
    return "none" if value is None else str(value)
