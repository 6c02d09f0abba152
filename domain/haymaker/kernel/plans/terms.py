"""Defines what a plan says, and how far it has got."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

NEAREST = "@nearest"
WEAKEST = "@weakest"
DEFAULT = "@default"
"""As a standing answer: whichever option the prompt would take if time ran out."""
ANY_KIND = "*"
"""Stands for each kind of reaction that neither a plan nor a standing order names."""

MOST_IDLE_ANSWERS = 60
MOST_EVENTS = 10_000

Cause = Literal[
    "badly_hurt", "new_foes", "condition", "target_down", "rounds", "rewound", "idle", "too_long"
]  # fmt: skip


class PlanStep(Struct, frozen=True, omit_defaults=True):
    action: str
    target: str | None = None
    """A fighter, `@nearest` or `@weakest`. With none, it is the first on offer who is no ally."""
    weapon: str | None = None


class Until(Struct, frozen=True):
    badly_hurt: bool = True
    new_foes: bool = True
    target_down: bool = False
    rounds: int | None = None
    conditions: tuple[str, ...] = ()


class PlanStop(Struct, frozen=True, omit_defaults=True):
    cause: Cause
    about: str | None = None
    """The condition, the newcomer or the target."""
    heeded: bool = False
    """The fighter has had a turn since."""

    @property
    def holds_answers(self) -> bool:
        """Return whether reactions are asked too, as they are for causes that nobody chose."""
        return self.cause in ("rewound", "idle", "too_long")


class Plan(Struct, frozen=True):
    id: int
    """The number of its `plan_set`."""
    seat: str
    kind: str
    """The kind of prompt that its steps answer."""
    upto: int
    """It answers no prompt after this event."""
    steps: tuple[PlanStep, ...]
    """Empty in a copy of the log that lacks the sealed part."""
    until: Until
    answers: Mapping[str, tuple[str, ...]]
    """For each kind of reaction, the actions to choose from, in order of preference."""
    first_round: int | None = None
    """The round of the fighter's first turn under it."""
    stopped: PlanStop | None = None
