"""A bot whose nerve breaks yields, or makes for an exit."""

from haymaker.kernel.events import MoraleBroke
from haymaker.kernel.ground.moves import ground_for
from haymaker.kernel.prompts import Answer, Prompt
from haymaker.kernel.ruleset import RuleSet
from haymaker.kernel.state import State
from haymaker.kernel.table import Morale


def lose_heart(
    morale: Morale | None, rules: RuleSet, state: State, prompt: Prompt
) -> Answer | MoraleBroke | None:
    """Give the next step of a flight, or the yielding, or None while the bot fights on."""
    why = morale and _why_broken(morale, rules, state, prompt)
    if not (morale and why):
        return None
    return _way_out(morale, state, prompt) or MoraleBroke(prompt.fighter or "", reason=why)


def _why_broken(morale: Morale, rules: RuleSet, state: State, prompt: Prompt) -> str | None:
    """Say why the bot has had enough, if it has. It asks itself only on its own turn."""
    if prompt.fighter is None or prompt.kind != rules.prompts[0].id:
        return None
    if morale.badly_hurt and state.fighters[prompt.fighter].shape in ("badly_hurt", "spent"):
        return "badly hurt"
    leader = state.fighters.get(morale.leader or "")
    return f"{leader.name} is down" if leader and not rules.still_in(leader) else None


def _way_out(morale: Morale, state: State, prompt: Prompt) -> Answer | None:
    """Give the next step of a flight, or None if it yields: as told, or with no exit to reach."""
    exits, fighter = state.options.layout.exits, prompt.fighter or ""
    if morale.then == "yield" or not exits:
        return None
    deserted = ground_for(state, fighter)._replace(taken=frozenset())
    if exits.isdisjoint(deserted.paths(state.fighters[fighter].at)):
        return None
    plain = [option for option in prompt.options if option.needs is None]
    for action in ("flee", "escape", "stand", "head_for", "release", "end_turn", "wait"):
        for option in plain:
            if option.action == action and (action != "head_for" or option.place in exits):
                return Answer(option.id)
    return None
