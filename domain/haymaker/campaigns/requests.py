"""Defines what can be asked of a campaign."""

from typing import Annotated, Any

from pydantic import Field, StrictBool, StrictStr

from haymaker.kernel.improvising.forms import Bonus, Damage, Favour
from haymaker.kernel.parsing import HexField, Model
from haymaker.kernel.table import Controller, Policy
from haymaker.referee.encounters import Amount, Encounter, Entrant, Id, Webhook

Named = Annotated[StrictStr, Field(max_length=128)]
Several = Annotated[tuple[Named, ...], Field(max_length=1000)]


class NewCampaign(Model):
    ruleset: StrictStr
    title: StrictStr | None = None
    characters: tuple[Entrant, ...] = Field((), description="Their side is `party` if left out")
    webhook: Webhook | None = Field(None, description="For each of its fights")


class PartyCampaign(Model):
    """A campaign for the party of a finished fight."""

    title: StrictStr | None = None
    party: Several | None = Field(None, description="By default, the players' fighters")


class CampaignTitle(Model):
    title: StrictStr


class NewCharacters(Model):
    characters: Annotated[tuple[Entrant, ...], Field(min_length=1)]


class LastingEffect(Model):
    """An effect that goes with a character from fight to fight, until it is lifted."""

    name: StrictStr
    modifier: Bonus = 0
    favour: Favour = 0
    damage: Damage = None
    kind: StrictStr | None = Field(None, description="The kind of wound that its damage is")


class CharacterEdit(Model):
    """Changes to a character. What is left out stays as it is."""

    name: StrictStr | None = None
    side: StrictStr | None = None
    sheet: dict[str, Any] = Field({}, description="The fields that change")
    damage: Amount | None = Field(None, description="All that they carry of the first kind")
    wounds: dict[str, Amount] = Field({}, description="All that they carry, by kind of wound")
    conditions: Annotated[tuple[StrictStr, ...], Field(max_length=16)] | None = None
    effects: Annotated[tuple[LastingEffect, ...], Field(max_length=64)] | None = None
    hidden: StrictBool | None = None
    control: Controller | None = None
    seat: Id | None = None
    policy: Policy | None = None
    retired: StrictBool | None = None
    reason: StrictStr | None = None


class Rest(Model):
    hours: Annotated[float, Field(strict=True, gt=0, le=366 * 24)]
    characters: Several | None = Field(None, description="By default, all who are not in a fight")


class CampaignFight(Encounter):
    """An encounter, whose `fighters` are those whom the party meets."""

    ruleset: StrictStr = Field("", description="The campaign's, if it is given")
    party: Several | None = Field(None, description="By default, all who are free and can fight")
    places: dict[Named, HexField] = Field({}, description="Where any of the party stand, by id")
    sides: dict[Named, StrictStr] = Field({}, description="Their sides in this fight alone, by id")


class Latecomers(Model):
    """Characters who join a fight that is under way."""

    party: Annotated[Several, Field(min_length=1)]
    places: dict[Named, HexField] = Field({}, description="Where any of them stand, by id")
    sides: dict[Named, StrictStr] = Field({}, description="By default, that of their companions")
