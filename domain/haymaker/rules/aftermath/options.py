"""What a fight may set."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field, StrictBool, StrictInt

from haymaker.kernel.forms import Options
from haymaker.kernel.parsing import within
from haymaker.kernel.refusals import invalid
from haymaker.rules.aftermath.locations import HOUSE_TABLE, flaw_in

D100 = Annotated[StrictInt, Field(ge=1, le=100)]
Location = Annotated[StrictInt, Field(ge=1, le=30)]
Trunk = Annotated[StrictInt, Field(ge=4, le=12)]


@dataclass(frozen=True, slots=True)
class AftermathOptions(Options):
    hit_locations: Annotated[
        tuple[tuple[D100, D100, Location], ...],
        Field(
            max_length=100,
            description="Rows of lowest roll, highest roll and location, which cover 1 to 100 once",
        ),
    ] = HOUSE_TABLE
    pin_locations: Annotated[
        tuple[Trunk, Trunk],
        Field(description="The first and last location at which a grapple is a pin"),
    ] = (10, 12)
    hold_totals: Annotated[
        StrictBool, Field(description="A choke or pin compares all its force so far, not each roll")
    ] = False
    leap_penalty: Annotated[
        StrictBool, Field(description="A leaping kick takes -1 for each hex leapt")
    ] = False

    def check(self, where: str) -> None:
        Options.check(self, where)
        if self.hit_locations != HOUSE_TABLE and (flaw := flaw_in(self.hit_locations)):
            raise invalid(within(where, "hit_locations"), flaw)
        if self.pin_locations[0] > self.pin_locations[1]:
            raise invalid(within(where, "pin_locations"), "should give the lower location first")
