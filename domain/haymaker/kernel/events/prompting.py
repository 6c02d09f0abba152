"""Prompts and their answers."""

from typing import ClassVar, Self

from msgspec.structs import replace

from haymaker.kernel.board import Hex
from haymaker.kernel.events.base import Names, PlacedEvent, PlayEvent, located
from haymaker.kernel.ground.places import place
from haymaker.kernel.prompts import Answer, How, Option
from haymaker.kernel.state import State
from haymaker.kernel.table import GM

_HOW = {
    "only_option": " (the only option)",
    "timeout": " (time ran out)",
    "standing_order": " (a standing order)",
    "plan": " (from a plan)",
}


class PromptOpened(PlayEvent, frozen=True, tag="prompt_opened"):
    private: ClassVar = ("options", "default")
    prose: ClassVar = ("question",)

    fighter: str | None
    """None asks the GM."""
    kind: str
    question: str
    options: tuple[Option, ...] | None = None
    default: str | None = None

    def narrate(self, name: Names) -> str:
        return f"{name(self.fighter)} is asked: {self.question}"


class PromptWithdrawn(PlayEvent, frozen=True, tag="prompt_withdrawn"):
    prompt: int

    def narrate(self, name: Names) -> str:
        return f"Prompt {self.prompt} is withdrawn."


class OptionChosen(PlacedEvent, frozen=True, tag="option_chosen"):
    prose: ClassVar = ("label", "place")

    fighter: str | None
    kind: str
    option: str
    label: str
    how: How
    prompt: int | None = None
    """None where there was nothing to ask."""
    hex: Hex | None = None
    text: str | None = None
    faces: tuple[int, ...] | None = None
    keep_movement: bool = False

    def placed(self, state: State) -> Self:
        return replace(self, place=place(state, self.hex, self.fighter)) if self.hex else self

    @property
    def answer(self) -> Answer:
        return Answer(self.option, self.hex, self.text, self.faces, self.keep_movement)

    def narrate(self, name: Names) -> str:
        said = f"{name(self.fighter)} chooses: {self.label}"
        if self.hex:
            said += name.wording.hex(self.option.partition(":")[0], located(self.hex, self.place))
        if self.keep_movement:
            said += ", keeping their movement"
        if self.text:
            said += f', "{self.text}"'
        stood_in = self.by == GM and self.fighter and self.fighter not in name.run_by_gm
        for_them = " (answered by the GM)" if stood_in else ""
        return f"{said}{_HOW.get(self.how, for_them)}."
