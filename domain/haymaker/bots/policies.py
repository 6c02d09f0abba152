"""The two policies. A rule set with no tactics of its own still gets both."""

from collections.abc import Callable
from typing import Any

from haymaker.bots.morale import lose_heart
from haymaker.kernel.events import MoraleBroke
from haymaker.kernel.fight import Fight
from haymaker.kernel.menu import Menu
from haymaker.kernel.prompts import Answer, Option
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.ruleset import RuleSet
from haymaker.kernel.state import State
from haymaker.kernel.table import Policy
from haymaker.kernel.views import Prompt, Viewer

Pick = Callable[[int], int]
"""Gives a number from 0 up to, but not including, its argument."""

Tactics = Callable[[Any, Menu], Option | None]

TACTICS: dict[str, Tactics] = {}
"""The older way to give a rule set `tactics`: by its name, for all of its versions."""


def choose_or_yield(policy: Policy, fight: Fight, pick: Pick) -> Answer | MoraleBroke:
    """Play the open prompt as `choose` does, unless the bot's morale has broken."""
    fighter = fight.prompt and fight.prompt.public.fighter
    viewer = Viewer.as_fighter(fighter or "", fight.table)
    control, prompt = fight.table.control.get(fighter or ""), viewer.prompt(fight)
    retreat = (
        control and prompt and lose_heart(control.morale, fight.rules, viewer.play(fight), prompt)
    )
    return retreat or choose(policy, fight, pick)


def choose(policy: Policy, fight: Fight, pick: Pick) -> Answer:
    """Answer the open prompt as its fighter would, blind to what is hidden from them."""
    fighter = fight.prompt and fight.prompt.public.fighter
    viewer = Viewer.as_fighter(fighter or "", fight.table)
    prompt = viewer.prompt(fight)
    if prompt is None:
        raise Refusal(Code.NOT_NOW, "No prompt is open for a bot to answer")
    return decide(policy, fight.rules, viewer.play(fight), prompt, pick)


def decide(policy: Policy, rules: RuleSet, state: State, prompt: Prompt, pick: Pick) -> Answer:
    """Choose an answer, given the state as the prompt's fighter sees it."""
    if policy == "random":
        return _at_random([each for each in prompt.options if _playable(each)], pick)
    menu = Menu(state, prompt)
    tactics = TACTICS.get(rules.name, rules.tactics)
    wanted = tactics(state, menu) if prompt.fighter else None
    wanted = wanted or menu.default
    return Answer(wanted.id, wanted.place if wanted.needs else None)


def _playable(option: Option) -> bool:
    """Say whether a bot can take the option: it must need no text and no real dice."""
    return option.needs is None or not (option.needs.text or option.needs.faces)


def _at_random(options: list[Option], pick: Pick) -> Answer:
    option = options[pick(len(options))]
    hexes = option.needs.hex if option.needs else None
    if option.allows and option.allows.hex and pick(2):
        hexes = option.allows.hex
    return Answer(option.id, hexes[pick(len(hexes))] if hexes else None)
