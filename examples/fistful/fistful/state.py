"""The sheet, the state and the events."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, ClassVar

from msgspec import field
from msgspec.structs import replace
from pydantic import Field, StrictInt

from haymaker.kernel.events import Names, PlayEvent
from haymaker.kernel.forms import Sheet
from haymaker.kernel.state import Fighter
from haymaker.kernel.turn_order import OrderedState


@dataclass(frozen=True, slots=True)
class FistfulSheet(Sheet):
    brawn: Annotated[StrictInt, Field(ge=1, le=8, description="Dice in their pool")] = 4
    grit: Annotated[StrictInt, Field(ge=1, le=20, description="Hits that they can take")] = 5

    @property
    def max_health(self) -> int:
        return self.grit


class FistfulFighter(Fighter, frozen=True, kw_only=True):
    known_sheet: FistfulSheet | None = field(name="sheet")


class FistfulState(OrderedState, frozen=True, kw_only=True):
    fighter_type: ClassVar = FistfulFighter
    sheet_type: ClassVar = FistfulSheet

    fighters: Mapping[str, FistfulFighter] = {}


class SwingBegan(PlayEvent, frozen=True, tag="swing_began"):
    restart_point: ClassVar = True

    fighter: str
    round: int

    def apply(self, state: FistfulState) -> FistfulState:
        return replace(state, order=tuple(state.fighters), turn=self.fighter, round=self.round)

    def narrate(self, name: Names) -> str:
        return f"Round {self.round}: {name(self.fighter)} is up."
