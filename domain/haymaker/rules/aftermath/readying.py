"""Readying and reloading, which are Actions."""

from collections.abc import Iterator

from haymaker.kernel.arms import handling
from haymaker.kernel.prompts import Option
from haymaker.kernel.state import FighterId
from haymaker.rules.aftermath.state import LIMBLOCKED, AftermathState


def options(state: AftermathState, fighter: FighterId) -> Iterator[Option]:
    """Yield the options to ready a weapon.

    A holder has none, since their hands are busy, and nor has a limblock's victim, who would drop
    it again.
    """
    own = state.fighters[fighter]
    if (own.sheet.arms or state.lying) and not (own.has(LIMBLOCKED) or state.victim_of(fighter)):
        yield from handling.reload_options(own)
        yield from handling.ready_options(state, own)


def is_possible(
    state: AftermathState, fighter: FighterId, action: str, weapon: str | None, item: int | None
) -> bool:
    wanted = (action, weapon, item)
    return any((each.action, each.weapon, each.item) == wanted for each in options(state, fighter))
