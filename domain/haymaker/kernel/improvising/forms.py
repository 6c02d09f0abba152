"""An effect, as a command, an encounter or an option gives it."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import BeforeValidator, Field, StrictInt, StrictStr

from haymaker.kernel.arms.weapon import DamageDice
from haymaker.kernel.forms import Form

MOST_FAVOUR = 5

Bonus = Annotated[StrictInt, Field(ge=-100, le=100, description="Added to every check")]
Favour = Annotated[
    StrictInt,
    Field(ge=-MOST_FAVOUR, le=MOST_FAVOUR, description="On every check; negative is slight"),
]
Damage = Annotated[
    Annotated[
        DamageDice,
        BeforeValidator(
            lambda dice: str(dice) if type(dice) is int else dice, json_schema_input_type=str | int
        ),
    ]
    | None,
    Field(description="Dice, rolled once a round and past armour"),
]
Rounds = Annotated[
    Annotated[StrictInt, Field(ge=1, le=100_000)] | None,
    Field(description="How long it lasts; blank is until it is lifted"),
]
Sides = Annotated[
    tuple[Annotated[StrictStr, Field(min_length=1, max_length=120)], ...],
    Field(max_length=16, description="The sides that lose their first round"),
]


@dataclass(frozen=True, slots=True)
class EffectForm(Form):
    name: Annotated[
        Annotated[StrictStr, Field(min_length=1, max_length=80)] | None,
        Field(description="Of the effect, if it is not the label"),
    ] = None
    modifier: Bonus = 0
    favour: Favour = 0
    damage: Damage = None
    rounds: Rounds = None
