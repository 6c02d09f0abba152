"""Finds what is legal about a fight, but probably not meant."""

from haymaker.kernel.events.wording import listed
from haymaker.kernel.fight import Fight


def warnings_about(fight: Fight) -> list[str]:
    return [*fight.rules.warnings(fight.state), *_nowhere_to_flee(fight)]


def _nowhere_to_flee(fight: Fight) -> list[str]:
    state, control = fight.state, fight.table.control
    if state.options.layout.exits:
        return []
    names = [
        fighter.name
        for fighter in state.fighters.values()
        if not fighter.out and (morale := control[fighter.id].morale) and morale.then == "flee"
    ]
    waiting = [each.reserve for each in fight.table.waiting(state.fighters)]
    names += [r.name for r in waiting if (r.running.get("morale") or {}).get("then") == "flee"]
    if not names:
        return []
    return [f"The map has no exit, so {listed(names, 4)} will yield instead of fleeing."]
