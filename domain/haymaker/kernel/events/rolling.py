"""Dice on the table."""

from typing import Any, ClassVar, Self

from haymaker.kernel.events.base import Names, PlayEvent, title, words
from haymaker.kernel.rolls import FREE_ROLL, Modifier, Roll
from haymaker.kernel.state import State


class DiceRolled(PlayEvent, frozen=True, tag="dice_rolled"):
    private: ClassVar = ("modifiers", "total", "needed", "detail")
    prose: ClassVar = ("detail",)

    fighter: str | None
    purpose: str
    rule: str
    sides: int
    faces: tuple[int, ...]
    kept: tuple[int, ...]
    target: str | None = None
    outcome: str | None = None
    entered: bool = False
    sheets: tuple[str, ...] = ()
    modifiers: tuple[Modifier, ...] | None = None
    total: int | None = None
    needed: int | None = None
    detail: str | None = None

    @classmethod
    def of(cls, roll: Roll[Any], faces: tuple[int, ...], entered: bool) -> tuple[Self, Any]:
        """The event for these faces, and the reading."""
        kept = roll.kept(faces)
        total = roll.total(sum([faces[index] for index in kept]))
        reading = roll.read(total)
        outcome = str(reading) if isinstance(reading, str) else None
        event = cls(
            roll.fighter, roll.purpose, roll.rule, roll.sides, faces, kept, roll.target, outcome,
            entered, roll.sheets, roll.modifiers, total, roll.needed, roll.detail,
        )  # fmt: skip
        return event, reading

    def concerns(self) -> tuple[str, ...]:
        return self.sheets

    def narrate(self, name: Names) -> str:
        purpose = "a free roll" if self.purpose == FREE_ROLL else words(self.purpose)
        if self.detail:
            purpose += f" ({self.detail})"
        if self.target:
            target = "themselves" if self.target == self.fighter else name(self.target)
            purpose += f" against {target}"
        outcome = f". {title(self.outcome)}" if self.outcome else ""
        dice = f"{len(self.faces)}d{self.sides}{' with real dice' if self.entered else ''}"
        who = name(self.fighter) if self.fighter else "The table"
        return f"{who} rolls {dice} for {purpose}: {self.arithmetic()}{outcome}."

    def arithmetic(self) -> str:
        """Such as `[9, 7, (2)] (favour: Bo is Open) +4 BOD = 20`; dropped dice are in brackets."""
        faces = [str(f) if i in self.kept else f"({f})" for i, f in enumerate(self.faces)]
        said = f"[{', '.join(faces)}]"
        terms = self.modifiers or ()
        if favours := [_favour(term) for term in terms if term.kind == "favour"]:
            said += f" ({'; '.join(favours)})"
        bonuses = [f" {term.value:+} {term.source}" for term in terms if term.kind == "bonus"]
        if self.total is not None and (bonuses or len(self.kept) > 1):
            said += f"{''.join(bonuses)} = {self.total}"
        if chance := [term for term in terms if term.kind == "chance"]:
            base, *rest = chance
            steps = [f"{base.source} {base.value}", *(f"{t.value:+} {t.source}" for t in rest)]
            said += f" ({', '.join(steps)}: needs {self.needed})"
        elif self.needed is not None:
            said += f" (needs {self.needed})"
        return said


def _favour(term: Modifier) -> str:
    kind = "favour" if term.value > 0 else "slight"
    many = abs(term.value)
    return f"{kind}: {term.source}" if many == 1 else f"{many} {kind}s: {term.source}"


class ModifiersSpent(PlayEvent, frozen=True, tag="modifiers_spent"):
    fighter: str

    def apply(self, state: State) -> State:
        return state.altering(self.fighter, granted=())

    def narrate(self, name: Names) -> str:
        return f"{name(self.fighter)} has used up what the GM granted."
