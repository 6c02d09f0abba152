"""Drives the rules. It stops wherever they need an answer or dice, and takes rulings there."""

from typing import Any, Protocol

from msgspec import Struct

from haymaker.kernel import events
from haymaker.kernel.adjudication import adjudicate
from haymaker.kernel.events.base import words
from haymaker.kernel.legality import check_ruling
from haymaker.kernel.procedures import LOOK, Ask, Call, Procedure, Throw
from haymaker.kernel.prompts import Answer, Dice, Extras, How, Option, choice, chosen, plain
from haymaker.kernel.rolls import Roll
from haymaker.kernel.ruleset import RuleSet
from haymaker.kernel.state import State

DICE_PROMPT = "dice"


class Ledger(Protocol):
    """Where a runner's events go: a live log, or a check against an old one."""

    @property
    def state(self) -> State: ...

    def write(self, event: events.PlayEvent) -> int:
        """Apply an event, and give its sequence number."""


class Asked(Struct, frozen=True):
    id: int
    prompt: events.PromptOpened


class _Frame:
    __slots__ = ("procedure", "waiting")

    def __init__(self, procedure: Procedure[None]) -> None:
        self.procedure = procedure
        self.waiting: Ask | Throw | None = None


class Runner:
    """Rulings run on top of what they interrupt, which is then asked afresh."""

    def __init__(self, rules: RuleSet, ledger: Ledger) -> None:
        self.rules = rules
        self.ledger = ledger
        self.asked: Asked | None = None
        self._roll: Roll[Any] | None = None
        self._stack: list[_Frame] = []
        self._rulings: list[events.Ruling] = []

    @property
    def awaited_roll(self) -> Roll[Any] | None:
        """The roll for which the rules are suspended until a draw gives its faces."""
        return None if self.asked else self._roll

    @property
    def awaits_ruling(self) -> bool:
        return bool(self._rulings)

    def begin(self) -> None:
        """Start from a restart point."""
        self._restart()
        self._run(None)

    def choose(self, answer: Answer, how: How = "answered") -> None:
        assert self.asked is not None
        number, prompt = self.asked.id, self.asked.prompt
        option = chosen(prompt.options or (), answer)
        self.asked = None
        self.ledger.write(
            events.OptionChosen(
                prompt.fighter, prompt.kind, option.id, option.told or option.label, how, number,
                answer.hex, answer.text, answer.faces, answer.keep_movement,
            )
        )  # fmt: skip
        if self._roll is None:
            self._resume(choice(option, answer))
        elif answer.faces:
            self.roll(answer.faces, entered=True)

    def roll(self, faces: tuple[int, ...], entered: bool = False) -> None:
        assert self._roll is not None
        roll, self._roll = self._roll, None
        rolled, reading = events.DiceRolled.of(roll, faces, entered)
        self.ledger.write(rolled)
        if roll.adjustments and rolled.total is not None:
            what = (roll.fighter, roll.purpose, roll.sheets, rolled.total, roll.adjustments)
            if working := events.WorkedOut.of(*what):
                self._show(working)
        self._resume(reading)

    def rule(self, ruling: events.Ruling) -> None:
        check_ruling(self.rules, self.ledger.state, ruling)
        self.ledger.write(ruling)
        if self.asked is not None:
            self.ledger.write(events.PromptWithdrawn(self.asked.id))
        self.asked = self._roll = None
        if ruling.restart_point:
            self.begin()
            return
        self._rulings.append(ruling)
        if not ruling.more:
            rulings, self._rulings = self._rulings, []
            self._stack.append(_Frame(adjudicate(self.rules, rulings)))
            self._run(None)

    def _show(self, working: events.WorkedOut) -> None:
        if self.rules.version >= self.rules.workings_since:
            self.ledger.write(working)

    def _restart(self) -> None:
        live = self.ledger.state.status == "live"
        self._stack = [_Frame(self.rules.play())] if live else []

    def _resume(self, reply: object) -> None:
        self._stack[-1].waiting = None
        self._run(reply)

    def _run(self, reply: object) -> None:
        ledger = self.ledger
        while self._stack:
            frame = self._stack[-1]
            try:
                request = frame.waiting or frame.procedure.send(reply)
                while request is LOOK or type(request) is Call:
                    request = frame.procedure.send(ledger.state if request is LOOK else None)
            except StopIteration:
                self._stack.pop()
                reply = None
                continue
            frame.waiting = reply = None
            if type(request) is events.WorkedOut:
                self._show(request)
            elif isinstance(request, events.PlayEvent):
                ledger.write(request)
                if request.restart_point:
                    self._restart()
            elif isinstance(request, Ask):
                reply = self._ask(request)
                if self.asked:
                    frame.waiting = request
                    return
            elif isinstance(request, Throw):
                self._roll = request.roll(ledger.state)
                if self._roll is not None:
                    frame.waiting = request
                    if ledger.state.options.dice == "table":
                        self._ask(_for_real_dice(self._roll))
                    return
        assert ledger.state.status != "live", "the rules stopped short of a restart point"

    def _ask(self, ask: Ask) -> object:
        options = tuple(ask.options(self.ledger.state))
        if not options:
            return None
        first = options[0]
        if len(options) == 1 and not (ask.always or first.needs or first.allows):
            self.ledger.write(
                events.OptionChosen(
                    ask.fighter, ask.kind, first.id, first.told or first.label, "only_option"
                )
            )
            return choice(first)
        prompt = events.PromptOpened(ask.fighter, ask.kind, ask.question, options, first.id)
        self.asked = Asked(self.ledger.write(prompt), prompt)
        return None


def _for_real_dice(roll: Roll[Any]) -> Ask:
    dice = Dice(roll.dice, roll.sides)
    options = (
        plain("roll", "Let the server roll"),
        Option("enter", "Enter real dice", "enter", needs=Extras(faces=dice)),
    )
    question = f"Roll {dice.count}d{dice.sides} for {words(roll.purpose)}."
    return Ask(roll.fighter, DICE_PROMPT, question, lambda _: options)
