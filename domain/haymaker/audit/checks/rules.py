"""The recorded rules, run again on the recorded choices and faces, give these same events."""

from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from haymaker.audit.checks.invariants import check_forms, check_invariants
from haymaker.audit.context import EventContext
from haymaker.audit.report import Check, counted
from haymaker.kernel import events
from haymaker.kernel.events.free_rolls import is_free_roll
from haymaker.kernel.fight import Fight
from haymaker.kernel.records import BrokenLog
from haymaker.kernel.rerun import Departed, Step, rerun
from haymaker.kernel.ruleset import RuleSet
from haymaker.kernel.state import Concealed, Fighter, State

# No rules ever give this step, so to stumble on it is to have agreed with all before it.
_CHANGE_NO_FIGHTER = (
    events.DiceRolled, events.WorkedOut, events.ExpressionRolled, events.PromptOpened,
)  # fmt: skip
_BEYOND = 2**63
_STOP: Step = (_BEYOND, events.PromptWithdrawn(0))

_ALWAYS_PUBLIC = frozenset(
    {"id", "name", "side", "at", "facing", "shape", "conditions", "out", "has", "condition"}
)


class _HiddenFighter:
    """Stands in for a hidden fighter, so that no rule takes an unknown number for a missing one."""

    def __init__(self, fighter: Fighter) -> None:
        self._fighter = fighter

    def __getattr__(self, name: str) -> Any:
        # Everyone knows when a fighter bears no effect.
        if name == "effects" and not self._fighter.effects:
            return ()
        if name not in _ALWAYS_PUBLIC:
            raise Concealed(self._fighter.id)
        return getattr(self._fighter, name)


class RulesChecker:
    """Runs the rules a stretch at a time: from a restart point to a rewind or the log's end.

    Once anything is withheld, each stretch is one turn, and is followed until the rules need a
    secret. So a blow between two open sheets is checked even if a third is hidden.
    """

    def __init__(self, fight: Fight) -> None:
        self.confirmed: set[int] = set()
        """The play events that the rules gave again."""
        self._rules: RuleSet = fight.rules
        self._played: list[int] = []
        self._withheld: set[int] = set()
        self._veiled: set[str] = set()
        self._begin(1, fight.checkpoint, ())

    def see(self, now: EventContext) -> None:
        event = now.event
        if isinstance(event, events.PlayEvent):
            self._play(now, event)
        elif isinstance(event, events.Rewound):
            # A fork may be taken while its parent waits for dice.
            forked = isinstance(event, events.FightForked)
            self._run(whole=not forked, draw_open=now.table.draw is not None)
            self._begin(now.seq, now.after.checkpoint, now.after.trail)
        elif isinstance(event, events.FightCreated):
            check_forms(now)

    def conclude(self, last: EventContext, whole: bool) -> Check:
        self._run(whole, draw_open=last.after.table.draw is not None)
        rules = f"{self._rules.title} version {self._rules.version}"
        played = counted(len(self._played), "event")
        doubtful = [seq for seq in self._played if seq not in self.confirmed]
        if not doubtful:
            return Check("pass", f"{rules} gives the same {played} of play from the same choices")
        detail = (
            f"{len(doubtful)} of {played} of play turn on sealed numbers; "
            f"{rules} gives the rest, and the arithmetic in view is right"
        )
        return Check("unchecked", detail, doubtful[0])

    def _begin(self, seq: int, checkpoint: State, trail: Sequence[Step]) -> None:
        self._from = seq
        self._blind = bool(self._veiled)
        if self._blind:
            fighters: dict[str, Any] = {
                key: _HiddenFighter(fighter) if key in self._veiled else fighter
                for key, fighter in checkpoint.fighters.items()
            }
            checkpoint = replace(checkpoint, fighters=fighters)
        self._checkpoint = checkpoint
        self._steps: list[Step] = []
        self._cut_short = False
        for step in trail:
            self._take(step)

    def _take(self, step: Step) -> None:
        self._cut_short = self._cut_short or step[0] in self._withheld
        if not self._cut_short:
            self._steps.append(step)

    def _play(self, now: EventContext, event: events.PlayEvent) -> None:
        if now.withheld:
            self._withheld.add(now.seq)
            if not isinstance(event, _CHANGE_NO_FIGHTER):
                self._veiled.update(event.sealed_for, event.concerns())
        if is_free_roll(event):
            self.confirmed.add(now.seq)
        else:
            self._take((now.seq, event))
        self._played.append(now.seq)
        try:
            check_invariants(now, self._veiled)
        except Exception:
            # The rules may know of an earlier fault, and can say more about this one.
            self._run(whole=False, draw_open=False)
            raise
        if event.restart_point and self._withheld:
            self._run(whole=False, draw_open=False)
            self._begin(now.seq, now.after.checkpoint, ())

    def _run(self, whole: bool, draw_open: bool) -> None:
        steps, whole = self._steps, whole and not self._cut_short
        last = max(self._from, steps[-1][0] if steps else 0)
        agreed = len(steps)
        try:
            runner = rerun(self._rules, self._checkpoint, steps if whole else [*steps, _STOP])
            if runner.awaited_roll is not None and not draw_open:
                raise Departed(last, "the rules call for dice after it, and none were drawn")
        except Departed as departure:
            if departure.seq != _BEYOND:
                seq = max(departure.seq, self._from)
                self.confirmed.update(number for number, _ in steps if number < seq)
                raise BrokenLog(seq, departure.problem) from None
        except Exception as error:
            agreed = bisect_left(range(1, len(steps) + 1), True, key=self._breaks_off)
            if not self._blind:
                seq = steps[agreed][0] if agreed < len(steps) else last
                raise BrokenLog(seq, f"the rules cannot go on from it ({error!r})") from None
        self.confirmed.update(number for number, _ in steps[:agreed])

    def _breaks_off(self, steps: int) -> bool:
        """Say whether the rules break off before they have given the last of so many steps."""
        earlier = self._steps[: steps - 1]
        try:
            with suppress(Departed):
                rerun(self._rules, self._checkpoint, [*earlier, _STOP])
        except Exception:
            return True
        return False
