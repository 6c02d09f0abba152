"""The table's own Good Things and Bad Things, each a label and an effect."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field, StrictStr

from haymaker.kernel.events.effects import EffectBegan
from haymaker.kernel.improvising.effects import MOST_EFFECTS
from haymaker.kernel.improvising.forms import EffectForm
from haymaker.kernel.parsing import NO_UNKNOWN_KEYS
from haymaker.kernel.procedures import Procedure, look
from haymaker.kernel.prompts import Option
from haymaker.kernel.state import Effect, FighterId, State

Kind = Literal["good_things", "bad_things"]


@dataclass(frozen=True, slots=True)
class OwnThing:
    """A Good Thing falls on the foe, and a Bad Thing on the attacker, unless `target` says."""

    __pydantic_config__ = NO_UNKNOWN_KEYS

    label: Annotated[StrictStr, Field(min_length=1, max_length=80)]
    effect: EffectForm = EffectForm()  # noqa: RUF009
    target: Annotated[
        Literal["foe", "self"] | None,
        Field(description="With none, the foe for a Good Thing and the attacker for a Bad one"),
    ] = None


OwnThings = Annotated[
    tuple[OwnThing, ...], Field(max_length=8, description="The table's own: a label and an effect")
]


def own_options(state: State, kind: Kind, attacker: FighterId, foe: FighterId) -> list[Option]:
    """Offer each one whose effect has someone to fall on."""
    offered = []
    for number, thing in enumerate(getattr(state.options, kind, ()), 1):
        bearer = state.fighters[_bearer(thing, kind, attacker, foe)]
        if not bearer.out and len(bearer.effects) < MOST_EFFECTS:
            offered.append(Option(f"own:{number}", thing.label, "own", key=str(number)))
    return offered


def own_thing(kind: Kind, key: str, attacker: FighterId, foe: FighterId) -> Procedure[None]:
    options: Any = (yield from look()).options
    thing = getattr(options, kind)[int(key) - 1]
    form = thing.effect
    numbers = (form.rounds, form.modifier or None, form.favour or None, form.damage)
    effect = Effect(form.name or thing.label, *numbers)
    yield EffectBegan(_bearer(thing, kind, attacker, foe), effect)


def _bearer(thing: OwnThing, kind: Kind, attacker: FighterId, foe: FighterId) -> FighterId:
    target = thing.target or ("foe" if kind == "good_things" else "self")
    return foe if target == "foe" else attacker
