"""Surprise. When it ends, and what it forbids, is for the rule set to say."""

from haymaker.kernel.ruleset import Rule
from haymaker.kernel.state import FighterId, State

SURPRISED = "surprised"

RULE = Rule("surprise", "House", "A Surprised fighter loses a round, and cannot hit back in it.")


def caught_unawares(state: State) -> list[FighterId]:
    """List the fighters on the sides that the option `surprised` names."""
    sides = {side.casefold() for side in getattr(state.options, "surprised", ())}
    return [f.id for f in state.fighters.values() if f.side.casefold() in sides and not f.out]


def warnings(state: State) -> list[str]:
    sides = {fighter.side.casefold() for fighter in state.fighters.values()}
    named = getattr(state.options, "surprised", ()) if state.round == 0 else ()
    unknown = [side for side in named if side.casefold() not in sides]
    return [f"Nobody is on the side {side}, which is to be surprised." for side in unknown]
