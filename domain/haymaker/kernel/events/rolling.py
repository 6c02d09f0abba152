"""The events that record dice, and the arithmetic that follows them."""

from typing import Any, ClassVar, Self

from haymaker.kernel.adjustments import Adjustment, adjusted, worth_showing
from haymaker.kernel.events.base import AttackMade, Names, PlayEvent, title, words
from haymaker.kernel.rolls import FREE_PART, FREE_ROLL, Modifier, Roll
from haymaker.kernel.state import State

_FREE_PURPOSES = {FREE_ROLL: "a free roll", FREE_PART: "part of a free roll"}
_MISSES = frozenset({"miss", "failure", "complete_failure"})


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
        """Return the event for these faces, and the reading."""
        kept = roll.kept(faces)
        if roll.read_faces is None:
            total = roll.unadjusted(sum([faces[index] for index in kept]))
            reading = roll.read(adjusted(total, roll.adjustments))
        else:
            total, reading = None, roll.read_faces(tuple(sorted([faces[index] for index in kept])))
        outcome = str(reading) if isinstance(reading, str) else None
        event = cls(
            roll.fighter, roll.purpose, roll.rule, roll.sides, faces, kept, roll.target, outcome,
            entered, roll.sheets, roll.modifiers, total, roll.needed, roll.detail,
        )  # fmt: skip
        return event, reading

    def concerns(self) -> tuple[str, ...]:
        return self.sheets

    def as_attack(self) -> AttackMade | None:
        """Count a roll as an attack if it is judged against another fighter's sheet."""
        if self.fighter and self.outcome and self.target in set(self.sheets) - {self.fighter}:
            return AttackMade(self.fighter, self.target or "", self.outcome not in _MISSES)
        return None

    def narrate(self, name: Names) -> str:
        purpose = _FREE_PURPOSES.get(self.purpose) or words(self.purpose)
        if self.detail:
            purpose += f" ({self.detail})"
        if self.target:
            target = "themselves" if self.target == self.fighter else name(self.target)
            purpose += f" against {target}"
        outcome = f". {title(self.outcome)}" if self.outcome else ""
        dice = f"{len(self.faces)}d{self.sides}{' with real dice' if self.entered else ''}"
        who = name(self.fighter) if self.fighter else "The table"
        said = f"{who} rolls {dice} for {purpose}: {self.arithmetic()}{outcome}."
        working = self.implied_working(name)
        return f"{said} Worked out: {working.arithmetic()}." if working else said

    def implied_working(self, name: Names) -> "WorkedOut | None":
        """Return the steps that a later version of the rules would have logged after this roll."""
        implied = name.wording.implied_adjustments
        if not (implied and self.detail) or self.total is None or self.purpose == FREE_ROLL:
            return None
        return WorkedOut.of(self.fighter, self.purpose, (), self.total, implied(self.detail))

    def arithmetic(self) -> str:
        """Spell out the sum, with dropped dice in brackets: `[9, 7, (2)] +4 BOD = 20`."""
        faces = [str(f) if i in self.kept else f"({f})" for i, f in enumerate(self.faces)]
        said = f"[{', '.join(faces)}]"
        if self.purpose == FREE_PART:
            return said
        terms = self.modifiers or ()
        if favours := [_favour(term) for term in terms if term.kind == "favour"]:
            said += f" ({'; '.join(favours)})"
        bonuses = [f" {term.value:+} {term.source}" for term in terms if term.kind == "bonus"]
        if self.total is not None and (bonuses or len(self.kept) > 1):
            added = sum([face for index, face in enumerate(self.faces) if index in self.kept])
            added += sum([term.value for term in terms if term.kind == "bonus"])
            floor = "" if added == self.total else f", raised to {self.total}"
            said += f"{''.join(bonuses)} = {added}{floor}"
        if chance := [term for term in terms if term.kind == "chance"]:
            base, *rest = chance
            steps = [f"{base.source} {base.value}", *(f"{t.value:+} {t.source}" for t in rest)]
            said += f" ({', '.join(steps)}: needs {self.needed} or less)"
        elif self.needed is not None:
            said += f" (needs {self.needed})"
        return said


def _favour(term: Modifier) -> str:
    kind = "favour" if term.value > 0 else "slight"
    many = abs(term.value)
    return f"{kind}: {term.source}" if many == 1 else f"{many} {kind}s: {term.source}"


class WorkedOut(PlayEvent, frozen=True, tag="worked_out"):
    """The steps from what was rolled to the number that a rule goes on with."""

    private: ClassVar = ("start", "adjustments", "total", "detail")
    prose: ClassVar = ("detail",)

    fighter: str | None
    purpose: str
    sheets: tuple[str, ...] = ()
    start: int | None = None
    adjustments: tuple[Adjustment, ...] | None = None
    total: int | None = None
    detail: str | None = None
    """How several rolls add up to `start`."""

    @classmethod
    def of(
        cls,
        fighter: str | None,
        purpose: str,
        sheets: tuple[str, ...],
        start: int,
        adjustments: tuple[Adjustment, ...],
        detail: str = "",
    ) -> Self | None:
        """Return None if there is nothing to show."""
        shown = tuple(worth_showing(start, adjustments))
        if not (shown or detail):
            return None
        return cls(fighter, purpose, sheets, start, shown, adjusted(start, shown), detail or None)

    def concerns(self) -> tuple[str, ...]:
        return self.sheets

    def narrate(self, name: Names) -> str:
        whose = f"{name(self.fighter)}'s" if self.fighter else "The"
        return f"{whose} {words(self.purpose)}: {self.arithmetic()}."

    def arithmetic(self) -> str:
        if self.start is None:
            return "the working is sealed"
        number, steps = self.start, [self.detail] if self.detail else []
        for adjustment in self.adjustments or ():
            steps.append(adjustment.shown(number))
            number = adjustment.applied_to(number)
        return "; ".join(steps)


class ModifiersSpent(PlayEvent, frozen=True, tag="modifiers_spent"):
    fighter: str

    def apply(self, state: State) -> State:
        return state.altering(self.fighter, granted=())

    def narrate(self, name: Names) -> str:
        return f"{name(self.fighter)} has used up what the GM granted."
