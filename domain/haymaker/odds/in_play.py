"""The odds of each option of the open prompt, as one viewer can work them out."""

from functools import cached_property
from typing import Any, Literal, NamedTuple

from haymaker.kernel.events.effects import EffectStruck
from haymaker.kernel.fight import Fight
from haymaker.kernel.prompts import Option, choice
from haymaker.kernel.refusals import Refusal
from haymaker.kernel.runner import DICE_PROMPT
from haymaker.kernel.state import Concealed
from haymaker.kernel.views import Prompt, Viewer
from haymaker.odds.branching import MOST_STEPS, Branching, Budget, Scene
from haymaker.odds.chances import Chances, of_first_roll, with_endings
from haymaker.odds.retracing import Trace, retrace
from haymaker.odds.studies import study_of

Unknown = Literal["hidden", "depends_on_answer", "too_many_branches"]


class OptionOdds(NamedTuple):
    option: Option
    chances: Chances
    unknown: Unknown | None = None
    """Why some or all of the figures are missing."""

    def written(self) -> dict[str, Any]:
        named = {"id": self.option.id, "label": self.option.label, "unknown": self.unknown}
        return named | self.chances.written()


class PromptOdds(NamedTuple):
    prompt: int | None
    fighter: str | None
    options: tuple[OptionOdds, ...]

    def written(self) -> dict[str, Any]:
        options = [each.written() for each in self.options]
        return {"prompt": self.prompt, "fighter": self.fighter, "options": options}


def prompt_odds(fight: Fight, viewer: Viewer, steps: int = MOST_STEPS) -> PromptOdds:
    """Work out the odds of each option of the open prompt.

    `steps` bounds the work on all the options together.
    """
    prompt = viewer.prompt(fight)
    if prompt is None or prompt.fighter is None:
        return PromptOdds(prompt.id if prompt else None, None, ())
    fight.require_playable()
    calculator = _OddsCalculator(fight, viewer, prompt, steps)
    return PromptOdds(prompt.id, prompt.fighter, tuple(map(calculator.odds, prompt.options)))


class _OddsCalculator:
    """Works out the options of one prompt, which share a trace and a budget of steps."""

    def __init__(self, fight: Fight, viewer: Viewer, prompt: Prompt, steps: int) -> None:
        self._fight = fight
        self._viewer = viewer
        self._kind = prompt.kind
        self._fighter = prompt.fighter or ""
        self._state = viewer.play(fight)
        self._study = study_of(fight.rules)
        self._budget = Budget(steps)

    def odds(self, option: Option) -> OptionOdds:
        chances = Chances()
        if option.needs and self._kind != DICE_PROMPT:
            return OptionOdds(option, chances, "depends_on_answer")
        try:
            branching = Branching(self._scene(option), self._study, self._budget)
            chances = of_first_roll(branching.first_roll, self._study)
            endings = branching.endings()
        except Concealed:
            return OptionOdds(option, chances, "hidden")
        except Refusal:
            return OptionOdds(option, chances, "too_many_branches")
        return OptionOdds(option, with_endings(chances, endings, self._study.rows(option.action)))

    @cached_property
    def _trace(self) -> Trace:
        return retrace(self._fight, self._viewer)

    def _scene(self, option: Option) -> Scene:
        fighter, state = self._fighter, self._state
        if resolution := self._study.resolution(state, fighter, self._kind, option):
            return Scene(fighter, state, resolution)
        # Real dice and the server's fall alike: the roll that is waiting is the first roll.
        answer = () if self._kind == DICE_PROMPT else (choice(option),)
        # What an effect does as the round passes is no part of the option.
        stops_at: tuple[Any, ...] = (*self._study.next_business, EffectStruck)
        replies = (*self._trace.replies, *answer)
        return Scene(fighter, state, self._trace.attempt, replies, stops_at)
