"""Shows a campaign as one seat may see it."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

from msgspec import Struct

from haymaker import rules
from haymaker.campaigns import log
from haymaker.campaigns.state import Campaign, Character, Outing
from haymaker.kernel.fight import Fight
from haymaker.kernel.records import Record
from haymaker.kernel.state import Effect, Shape
from haymaker.kernel.table import GM, Control
from haymaker.kernel.views import Viewer


class CampaignCharacter(Struct, kw_only=True):
    """A character. One who is hidden from you has null for `sheet` to `wounds`."""

    id: str
    name: str
    side: str
    control: Control
    hidden: bool
    retired: bool
    fight: str | None
    """The fight that they are in. Until it ends, the rest is as they went into it."""
    sheet: dict[str, Any] | None
    derived: dict[str, int] | None
    health: int | None
    max_health: int | None
    wounds: dict[str, int] | None
    shape: Shape
    conditions: tuple[str, ...]
    effects: tuple[Effect, ...]
    out: str | None
    """The condition that would keep them out of a fight."""
    lost: bool
    """That condition is one that no rest ends, such as death."""
    rested: int
    """The minutes of their unbroken rest so far."""


class AwaitedMove(Struct):
    seat: str | None
    """Whose move it is: a player's seat, `gm`, or null for a bot."""
    fighter: str | None
    name: str | None
    since: int
    deadline: int | None


class PartyMember(Struct):
    """How a character is doing in a fight that is under way."""

    health: int | None
    max_health: int | None
    shape: Shape
    out: str | None


class CampaignOuting(Struct, kw_only=True):
    """One of a campaign's fights."""

    id: str
    title: str
    status: Literal["lobby", "live", "finished", "abandoned"]
    """It is `abandoned` if it was deleted or exported before its end."""
    deleted: bool
    began: int
    party: tuple[str, ...]
    reaches: list[str]
    """Those of the party who would take new results from it. The others have moved on."""
    passed_over: tuple[str, ...]
    """Those who had already moved on when it was rewound."""
    winner: str | None
    round: int | None = None
    paused: bool = False
    awaiting: AwaitedMove | None = None
    standing: dict[str, PartyMember] = {}


class CampaignView(Struct, kw_only=True):
    id: str
    title: str
    ruleset: str
    created: int
    head: int
    hash: bytes
    seat: str
    """Yours."""
    rules_version: int
    """The version that its next fight will take."""
    lasting_conditions: tuple[str, ...]
    """Those that outlast a fight."""
    rest: str
    """How rest heals under its rules."""
    seats: dict[str, str]
    """Each seat's name."""
    characters: dict[str, CampaignCharacter]
    fights: list[CampaignOuting]
    """The oldest first."""
    previous: str | None
    next: str | None
    """The campaign in which the party has carried on. Your token opened it when it was made."""


class CampaignEntry(Struct):
    """One event, in words."""

    seq: int
    type: str
    at: int
    by: str | None
    hash: bytes | None
    """Only for the GM, since a hidden sheet could be guessed from the hashes on either side."""
    narration: str


def view(campaign: Campaign, seat: str, under_way: Mapping[str, Fight | None]) -> CampaignView:
    """Build a seat's view. `under_way` has the unfinished fights, with None if unplayable."""
    barred, ruleset = _barred(campaign, seat), rules.current().get(campaign.ruleset)
    lasting = ruleset.lasting_conditions if ruleset else ()
    return CampaignView(
        id=campaign.id,
        title=campaign.title,
        ruleset=campaign.ruleset,
        created=campaign.created,
        head=campaign.head.seq,
        hash=campaign.head.hash,
        seat=seat,
        rules_version=ruleset.version if ruleset else 1,
        lasting_conditions=lasting,
        rest=ruleset.rest if ruleset else "",
        seats=campaign.seats,
        characters={
            k: _character(campaign, c, k in barred, lasting) for k, c in campaign.characters.items()
        },
        fights=[_outing(campaign, each, seat, under_way) for each in campaign.fights.values()],
        previous=campaign.previous,
        next=campaign.next,
    )


class Narrator:
    """Words a campaign's events for one seat, from a log that is read a page at a time."""

    def __init__(self, present: Campaign, seat: str, after: int) -> None:
        self._barred, self._seat, self._after = _barred(present, seat), seat, after
        self._past = Campaign()
        self.entries: list[CampaignEntry] = []

    def read(self, records: Iterable[Record]) -> None:
        for record in records:
            if record.seq > self._after:
                event = log.read(record)
                said, kind = event.narrate(self._past, self._barred), event.wire_name()
                digest = record.hash if self._seat == GM else None
                entry = CampaignEntry(record.seq, kind, event.at, event.by, digest, said)
                self.entries.append(entry)
            log.apply(self._past, record)


def _barred(campaign: Campaign, seat: str) -> set[str]:
    hidden = [each for each in campaign.characters.values() if each.hidden]
    return set() if seat == GM else {each.id for each in hidden if each.control.seat != seat}


def _character(
    campaign: Campaign, character: Character, barred: bool, lasting: tuple[str, ...]
) -> CampaignCharacter:
    outing, resting = campaign.fight_of(character.id), campaign.resting.get(character.id)
    known = None if barred else character
    return CampaignCharacter(
        id=character.id,
        name=character.name,
        side=character.side,
        control=character.control,
        hidden=character.hidden,
        retired=character.id in campaign.retired,
        fight=outing.id if outing else None,
        sheet=known.sheet if known else None,
        derived=known.derived if known else None,
        health=known.health if known else None,
        max_health=known.max_health if known else None,
        wounds=known.wounds if known else None,
        shape=character.shape,
        conditions=character.conditions,
        effects=known.effects if known else tuple(Effect(e.name) for e in character.effects),
        out=character.out,
        lost=character.out in lasting,
        rested=resting.minutes if resting else 0,
    )


def _outing(
    campaign: Campaign, outing: Outing, seat: str, under_way: Mapping[str, Fight | None]
) -> CampaignOuting:
    unfinished: Literal["live", "abandoned"] = "live" if outing.id in under_way else "abandoned"
    shown = CampaignOuting(
        id=outing.id,
        title=outing.title,
        status="finished" if outing.status == "finished" else unfinished,
        deleted=outing.deleted,
        began=outing.began,
        party=outing.party,
        reaches=campaign.tied_to(outing),
        passed_over=outing.passed_over,
        winner=outing.winner,
    )
    if (fight := under_way.get(outing.id)) and outing.status == "open":
        state = Viewer.in_seat(seat, fight.table).play(fight)
        shown.status = "lobby" if state.status == "lobby" else "live"
        shown.round, shown.paused = state.round, fight.table.paused_at is not None
        shown.awaiting = _awaited(fight)
        shown.standing = {
            key: PartyMember(each.health, each.max_health, each.shape, each.out)
            for key, each in state.fighters.items()
            if key in outing.party
        }
    return shown


def _awaited(fight: Fight) -> AwaitedMove | None:
    if fight.prompt is None:
        return None
    asked = fight.prompt.public
    if asked.fighter is None:
        return AwaitedMove(GM, None, None, asked.at, None)
    control, name = fight.table.control[asked.fighter], fight.public.fighters[asked.fighter].name
    seat = GM if control.by == "gm" else control.seat
    return AwaitedMove(seat, asked.fighter, name, asked.at, fight.deadline)
