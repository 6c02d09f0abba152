"""The hints that a rule set gives the odds. The defaults serve for any rule set."""

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, ClassVar

from haymaker.kernel.events import PlayEvent
from haymaker.kernel.procedures import Ask, Procedure
from haymaker.kernel.prompts import Option
from haymaker.kernel.rolls import Roll

if TYPE_CHECKING:
    from haymaker.kernel.ruleset import RuleSet

Attempt = Callable[[], Procedure[Any]]


class Study:
    actions: ClassVar[tuple[str, ...]] = ()
    """Those that can be weighed between two sheets, outside any fight."""
    outcomes: ClassVar[tuple[str, ...]] = ()
    """An attack roll's readings, best first."""
    next_business: ClassVar[tuple[type[PlayEvent], ...]] = ()
    """Events which show that the action being weighed is over, and another has begun."""

    def __init__(self, rules: "RuleSet") -> None:
        self.rules = rules

    def begins_afresh(self, ask: Ask) -> bool:
        """Say whether this is a new decision, rather than part of the one being weighed."""
        return ask.fighter is None or any(ask.kind == kind.id for kind in self.rules.prompts[:1])

    def succeeds(self, roll: Roll[Any], total: int) -> bool | None:
        if roll.needed is None:
            return None
        under = any(term.kind == "chance" for term in roll.modifiers)
        return total <= roll.needed if under else total >= roll.needed

    def lump(self, state: Any, roll: Roll[Any], reading: Any) -> Hashable:
        """Return a key for the reading.

        Readings with equal keys lead to the same result, so only one is followed.
        """
        lump: Hashable = reading
        return lump

    def row(self, event: PlayEvent) -> str | None:
        """Return the row of a results table that this event settles."""
        return None

    def rows(self, action: str) -> tuple[str, ...]:
        return ()

    def resolution(self, state: Any, fighter: str, kind: str, option: Option) -> Attempt | None:
        """Return the rule that resolves an option which is declared now and resolved later."""
        return None

    def apart(self, action: str) -> int:
        """Return how far apart two fighters stand for `between`."""
        return 1

    def between(self, state: Any, attacker: str, foe: str, action: str) -> Attempt:
        """Return the rule for one of `actions`, made from where they stand, or refuse it."""
        raise NotImplementedError
