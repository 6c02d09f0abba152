"""Doors, as fighters and the GM change them."""

import dataclasses
from typing import Any, ClassVar, Literal

from msgspec.structs import replace

from haymaker.kernel.board import Hex, show
from haymaker.kernel.events.base import Names, PlayEvent
from haymaker.kernel.events.rulings import Ruling
from haymaker.kernel.ground.terrain import with_door
from haymaker.kernel.state import State

DoorState = Literal["open", "shut", "locked"]

_DEEDS = {"open": "opens", "shut": "shuts, but does not lock,", "locked": "locks"}


class DoorMoved(PlayEvent, frozen=True, tag="door_moved"):
    prose: ClassVar = ("door",)

    fighter: str
    hex: Hex
    open: bool
    door: str

    def apply(self, state: State) -> State:
        return _changed(state, self.hex, self.open, locked=False)

    def narrate(self, name: Names) -> str:
        verb = "opens" if self.open else "shuts"
        return f"{name(self.fighter)} {verb} {self.door} at {show(self.hex)}."


class DoorRuled(Ruling, frozen=True, tag="door_ruled"):
    prose: ClassVar = ("door",)

    hex: Hex
    state: DoorState
    door: str

    def apply(self, state: State) -> State:
        return _changed(state, self.hex, self.state == "open", self.state == "locked")

    def deed(self, name: Names) -> str:
        return f"{_DEEDS[self.state]} {self.door} at {show(self.hex)}"


def _changed(state: State, door: Hex, is_open: bool, locked: bool) -> State:
    options: Any = state.options
    terrain = with_door(options.layout.features, door, is_open, locked)
    return replace(state, options=dataclasses.replace(options, terrain=terrain))
