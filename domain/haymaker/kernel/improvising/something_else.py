"""Something else: a player says what their fighter tries, and play waits for the GM."""

from collections.abc import Callable, Mapping

from haymaker.kernel.procedures import Ask, Procedure, look
from haymaker.kernel.prompts import Choice, Option, plain
from haymaker.kernel.ruleset import Rule
from haymaker.kernel.state import FighterId, State

PROMPT = "ruling"
RULE = Rule(
    "something_else",
    "House",
    "A fighter may try anything as their action. The GM may call for checks and make rulings "
    "before play goes on.",
)

_GO_ON = plain("go_on", "Play on")
_CHOOSE_AGAIN = plain("choose_again", "Have them choose something different")

Checks = Mapping[str, str]
"""The checks that the GM may call for, each with its name."""


def await_ruling(
    fighter: FighterId,
    attempt: str | None,
    checks: Callable[[State], Checks],
    roll: Callable[[str], Procedure[object]],
) -> Procedure[bool]:
    """Ask the GM until they let play go on. Return whether the fighter's action is spent."""
    rolled = False

    def options(state: State) -> list[Option]:
        if state.fighters[fighter].out:
            return []
        calls = [
            Option(f"check:{key}", f"Call for {name}", "check", fighter, key=key)
            for key, name in checks(state).items()
        ]
        return [_GO_ON, *calls] if rolled else [_GO_ON, *calls, _CHOOSE_AGAIN]

    while True:
        name = (yield from look()).fighters[fighter].name
        question = f'{name} tries something else: "{attempt}". What comes of it?'
        answer: Choice | None = yield Ask(None, PROMPT, question, options, always=True)
        if answer is None or answer.key is None:
            return answer is None or answer.action != _CHOOSE_AGAIN.action
        yield from roll(answer.key)
        rolled = True
