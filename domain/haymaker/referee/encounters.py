"""Defines the requests that set up a fight."""

from typing import Annotated, Any, Literal

from pydantic import Field, PlainValidator, StrictBool, StrictInt, StrictStr

from haymaker.kernel.ground.terrain import Kind
from haymaker.kernel.improvising.forms import Bonus, Damage, Favour, Rounds
from haymaker.kernel.parsing import HexField, Model
from haymaker.kernel.table import Controller, Policy
from haymaker.referee.morale import WrittenMorale

Id = Annotated[StrictStr, Field(pattern=r"^\w[\w-]*$", max_length=48, examples=["ana", "thug-2"])]
Facing = Annotated[StrictInt, Field(ge=0, le=5)]
Amount = Annotated[StrictInt, Field(ge=0, le=100_000)]


class Entrant(Model):
    """A fighter, or with `count` several alike."""

    id: Id | None = Field(None, description="Made from the name if left out")
    name: StrictStr | None = None
    side: StrictStr | None = Field(None, description="A side of their own if left out")
    sheet: dict[str, Any] = Field({}, description="See the rule set's `sheet` schema")
    at: HexField | None = Field(None, description="Placed by side if left out")
    facing: Facing | None = Field(None, description="Towards the nearest foe if left out")
    hidden: StrictBool = Field(False, description="Only the GM and the owner see the sheet")
    control: Controller | None = Field(
        None, description="By default a player, but for a latecomer the GM"
    )
    seat: Id | None = Field(None, description="Lets one player run several; by default the id")
    policy: Policy | None = Field(None, description="For a bot; sensible by default")
    morale: WrittenMorale | None = Field(None, description="For a bot: when it yields or flees")
    count: Annotated[StrictInt, Field(ge=1, le=1000)] | None = Field(
        None, description="Makes this many, numbered from 1"
    )
    damage: Amount = Field(0, description="Damage already taken")
    wounds: dict[str, Amount] = Field({}, description="More of it, by kind of wound")
    conditions: Annotated[tuple[StrictStr, ...], Field(max_length=16)] = ()
    reserve: StrictBool = Field(False, description="Only the GM knows of them until `send_in`")


class Veteran(Entrant):
    """One of the party that a sequel carries over, who is not among the request's `fighters`."""


class NamedEffect(Model):
    name: StrictStr
    fighters: Annotated[
        tuple[Annotated[StrictStr, Field(max_length=128)], ...], Field(max_length=1000)
    ] = ()
    modifier: Bonus = 0
    favour: Favour = 0
    damage: Damage = None
    rounds: Rounds = None
    kind: StrictStr | None = Field(None, description="The kind of wound that its damage is")


class EncounterEffect(NamedEffect):
    """An effect that is in force from the start. Its `fighters` may be names or whole sides."""

    prepared: StrictBool = Field(
        False, description="It waits in the GM's panel until it is applied"
    )


Effects = Annotated[tuple[EncounterEffect, ...], Field(max_length=64)]


class Webhook(Model):
    """Where to post each hand-over. It is kept with the fight's secrets, never in its log."""

    url: Annotated[StrictStr, Field(max_length=2000)]
    format: Literal["json", "discord"] = Field(
        "json", description="A Discord webhook's address is recognised without this"
    )
    mentions: dict[Id, Annotated[StrictStr, Field(pattern=r"^[0-9]{1,20}$")]] = Field(
        {}, description="Discord user ids, by seat"
    )


class LegendEntry(Model):
    """What one character of a drawn map stands for: some terrain, or a fighter's place."""

    kind: Kind | Literal["floor"] | None = None
    label: StrictStr | None = None
    open: StrictBool = False
    locked: StrictBool = False
    fighter: StrictStr | None = Field(None, description="A name or an id")


def _read_later(written_as: Any) -> PlainValidator:
    """Publish a shape, but leave it to `referee.maps`, which can name a row and a column."""
    return PlainValidator(lambda value: value, json_schema_input_type=written_as)


Legend = dict[StrictStr, Annotated[Any, _read_later(str | LegendEntry)]]


class DrawnMap(Model):
    rows: Annotated[Any, _read_later(str | list[str])]
    legend: Legend = Field({})


class Encounter(Model):
    ruleset: StrictStr
    title: StrictStr | None = None
    start: StrictBool = Field(True, description="False opens a lobby")
    options: dict[str, Any] = Field({}, description="See the rule set's `options` schema")
    fighters: tuple[Entrant, ...] = ()
    effects: Effects = ()
    webhook: Webhook | None = None
    map: Annotated[Any, _read_later(str | list[str] | DrawnMap | None)] = Field(
        default=None,
        description="Rows of characters, which give the terrain and the fighters' places",
    )
    legend: Legend = Field(default={}, description="What the map's characters stand for")
    warnings: tuple[StrictStr, ...] = Field(
        default=(), description="What was skipped or guessed in reading a file; ignored in requests"
    )


class SeatedEncounter(Encounter):
    """An encounter whose seats are opened before anyone joins, as a campaign's are."""

    seats: dict[str, str] = Field({})


class Joining(Model):
    """A player who comes to a lobby by its invite."""

    name: StrictStr
    side: StrictStr = "party"
    sheet: dict[str, Any] = Field({})
    hidden: StrictBool = False


class Sequel(Model):
    """The next fight for a party."""

    title: StrictStr | None = None
    start: StrictBool = False
    party: tuple[Id, ...] | None = Field(None, description="By default, the players' fighters")
    options: dict[str, Any] = Field({}, description="Changes to the last fight's options")
    fighters: tuple[Entrant, ...] = Field((), description="Those whom the party meets")
    places: dict[Id, HexField] = Field({}, description="Where any of the party stand, by id")
    effects: Effects = ()
