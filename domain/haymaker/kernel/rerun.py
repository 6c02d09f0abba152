"""Runs the rules again on recorded choices and faces: to resume a fight, and to audit one."""

from collections import deque
from collections.abc import Iterable, Iterator

from haymaker.kernel import events
from haymaker.kernel.comparison import differing_fields
from haymaker.kernel.prompts import Dice, check_faces
from haymaker.kernel.records import Unsupported
from haymaker.kernel.refusals import Refusal
from haymaker.kernel.ruleset import RuleSet
from haymaker.kernel.runner import Asked, Runner
from haymaker.kernel.state import State

Step = tuple[int, events.PlayEvent]
"""A play event with its sequence number."""


class Departed(Unsupported):
    """The log is not what the rules give."""

    def __init__(self, seq: int, problem: str, expected: events.PlayEvent | None = None) -> None:
        super().__init__(seq, problem)
        self.expected = expected


class _Comparison:
    def __init__(self, state: State, trail: Iterable[Step]) -> None:
        self.state = state
        self.ahead = deque(trail)
        self.seq = 0
        self.last: events.PlayEvent | None = None

    def write(self, event: events.PlayEvent) -> int:
        if not self.ahead:
            raise Departed(self.seq, f"the rules call for {event.wire_name()} after it", event)
        self.seq, recorded = self.ahead.popleft()
        found, expected = recorded.bare(), event.bare()
        if found != expected:
            _require_alike(self.seq, found, expected)
        self.last = recorded
        self.state = recorded.apply(self.state)
        return self.seq


def rerun(rules: RuleSet, checkpoint: State, trail: Iterable[Step]) -> Runner:
    """Run the rules again over the trail, and return the runner as it stands at the end.

    It must give exactly the trail's events. The checkpoint is the state at a restart point. The
    trail has no free rolls, and no seals shut.
    """
    *_, runner = rerun_in_steps(rules, checkpoint, trail)
    return runner


def rerun_in_steps(rules: RuleSet, checkpoint: State, trail: Iterable[Step]) -> Iterator[Runner]:
    """Do as `rerun` does, and yield the runner before each answer, roll or ruling, and last."""
    ledger = _Comparison(checkpoint, trail)
    runner = Runner(rules, ledger)
    runner.begin()
    while ledger.ahead:
        yield runner
        seq, event = ledger.ahead[0]
        try:
            _feed(runner, seq, event)
        except Refusal as refusal:
            raise Departed(seq, f"it is not legal: {refusal.message}") from None
    if runner.awaits_ruling:
        raise Departed(ledger.seq, "it promises a further ruling, and none follows")
    if runner.asked and isinstance(ledger.last, events.PromptOpened):
        # The answer must be logged in the words in which the question was put.
        runner.asked = Asked(runner.asked.id, ledger.last)
    yield runner


def _feed(runner: Runner, seq: int, event: events.PlayEvent) -> None:
    roll = runner.awaited_roll
    if roll is not None and isinstance(event, events.DiceRolled):
        check_faces(Dice(roll.dice, roll.sides), event.faces)
        runner.roll(event.faces)
    elif roll is None and isinstance(event, events.Ruling):
        runner.rule(event)
    elif runner.asked and isinstance(event, events.OptionChosen) and event.how != "only_option":
        if event.how == "timeout" and event.option != runner.asked.prompt.default:
            raise Departed(seq, "a timeout must choose the default")
        runner.choose(event.answer, event.how)
    else:
        wanted = "dice" if roll else "an answer" if runner.asked else "nothing"
        raise Departed(seq, f"it is {event.wire_name()}, where the rules call for {wanted}")


def _require_alike(seq: int, found: events.PlayEvent, expected: events.PlayEvent) -> None:
    if type(found) is not type(expected):
        problem = f"it is {found.wire_name()}, where the rules give {expected.wire_name()}"
        raise Departed(seq, problem, expected)
    if fields := differing_fields(found, expected):
        raise Departed(seq, f"the rules give a different value for {', '.join(fields)}", expected)
