"""Hints that tell the pages and the terminal how to show a rule set, which they know nothing of.

Every hint is optional, and none changes play, so they may be edited without a new version.
"""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

Tone = Literal["good", "warn", "bad"]


class TurnOrderHint(Struct, frozen=True):
    """The fighters take turns, in an order that the state holds."""

    order: str
    """The field of the state that lists the fighters' ids."""
    current: str
    """The field of the state that holds the id of whoever has the turn."""


class CountdownHint(Struct, frozen=True):
    """Each round counts down through numbered steps to 0, and actions fall due on the way."""

    name: str
    """What one step is called."""
    current: str
    """The field of the state that holds the present step."""
    first: str
    """The derived figure that gives the highest step in which a fighter acts."""
    declared: str
    """The field of a fighter that holds the `action` under way, and its `target`."""
    due: str
    """The field of a fighter that holds the step in which that action is due."""


class BodyPart(Struct, frozen=True):
    """A hit location, drawn as a box. The figure is scaled to fit, so any unit will do."""

    location: int
    name: str
    x: float
    y: float
    width: float
    height: float


class BodyHint(Struct, frozen=True):
    """Hits land on a figure of the body."""

    event: str
    """The type of the event that gives a hit's `fighter` and `location`."""
    parts: tuple[BodyPart, ...]


class ConditionHint(Struct, frozen=True):
    drawn: Literal["lying", "held"] | None = None
    """On the board, the token lies down, or is hooked to the condition's source."""
    preposition: str = "by"
    """The word between the condition and its source, as in "Grabbed by Ana"."""
    source_label: str = "Caused by"
    """What the GM's form calls the source."""
    remedy: str | None = None
    """The action that ends it, which is kept in sight whatever the target."""


class FlagHint(Struct, frozen=True):
    """A label that a fighter wears while one of their fields has a certain value."""

    field: str
    value: bool | int | str
    label: str
    text: str


class PlanHint(Struct, frozen=True):
    """The actions of a plain plan, in order. Any that the fight's version lacks is left out."""

    first: tuple[str, ...] = ()
    """What comes before any attack, such as standing up."""
    attacks: tuple[str, ...] = ()
    """What "attack" means, the best first."""
    arming: tuple[str, ...] = ()
    """What gets a weapon fit to use again."""
    closing: tuple[str, ...] = ()
    """What brings the target into reach."""
    last: tuple[str, ...] = ()
    """What gives up the turn."""
    more: tuple[str, ...] = ()
    """Actions that a plan may name, although a standing order may not."""


class Display(Struct, frozen=True, kw_only=True):
    round_name: str = "Round"
    turn_order: TurnOrderHint | None = None
    countdown: CountdownHint | None = None
    body: BodyHint | None = None
    conditions: Mapping[str, ConditionHint] = {}
    flags: tuple[FlagHint, ...] = ()
    derived: Mapping[str, str] = {}
    """The labels of the figures that are worked out from a sheet."""
    outcomes: Mapping[str, Tone] = {}
    """How each outcome of a roll is for the one who rolled, besides `success` and `failure`."""
    suited_to: Mapping[str, str] = {}
    """For an option that should be changed along with another, that other option."""
    headings: tuple[str, ...] = ()
    """The types of event that begin a passage of the log."""
    bookkeeping: tuple[str, ...] = ()
    """The types of event that the log leaves out, unless it is asked for all."""
    consequences: tuple[str, ...] = ()
    """The types of event that are told beside the last roll, as damage and conditions are."""
    gear: Mapping[str, str] = {}
    """The labels of the sheet's fields that are listed with what is in hand, while they are set."""
    plan: PlanHint = PlanHint()
    softens_blows: bool = True
    """Damage that the GM deals as a blow differs from other damage, as it does with armour."""
