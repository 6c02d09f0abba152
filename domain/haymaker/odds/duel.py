"""The odds of one action between two sheets, outside any fight."""

from collections.abc import Mapping
from typing import Any

from haymaker.kernel.board import CENTRE, neighbour
from haymaker.kernel.forms import Options
from haymaker.kernel.parsing import nearest, parse
from haymaker.kernel.refusals import invalid
from haymaker.kernel.ruleset import RuleSet
from haymaker.odds.branching import Branching, Budget, Scene
from haymaker.odds.chances import Chances, of_first_roll, with_endings
from haymaker.odds.studies import study_of
from haymaker.referee.encounters import Encounter
from haymaker.referee.in_memory import InMemoryFight

ATTACKER = "attacker"
DEFENDER = "defender"
_FARTHEST = 60


def action_odds(
    rules: RuleSet,
    action: str,
    attacker: Mapping[str, Any],
    defender: Mapping[str, Any],
    options: Mapping[str, Any] | None = None,
    apart: int | None = None,
) -> Chances:
    """Work out the exact chances of one action.

    Both stand face to face and unhurt, as near as the action wants unless `apart` says.
    """
    study = study_of(rules)
    if not study.actions:
        raise invalid("ruleset", f"{rules.title} gives odds only in play")
    if action not in study.actions:
        known = ", ".join(study.actions)
        raise invalid("action", f"{action!r} is not one of {known}{nearest(action, study.actions)}")
    sheets = {ATTACKER: attacker, DEFENDER: defender}
    apart = apart or study.apart(action)
    if not 1 <= apart <= _FARTHEST:
        raise invalid("distance", f"should be from 1 to {_FARTHEST} metres")
    room = {"board_radius": (apart + 1) // 2} if apart > 2 * Options().board_radius else {}
    hexes = {
        ATTACKER: neighbour(CENTRE, 3, apart // 2),
        DEFENDER: neighbour(CENTRE, 0, apart - apart // 2),
    }
    for role, sheet in sheets.items():
        rules.state_type.sheet_type.read(sheet, role)
    fighters = [{"id": role, "sheet": dict(sheets[role]), "at": hexes[role]} for role in sheets]
    written = {"ruleset": rules.name, "options": room | dict(options or {}), "fighters": fighters}
    lobby = parse(Encounter, written | {"start": False})
    state = InMemoryFight(lobby, bytes).fight.state
    attempt = study.between(state, ATTACKER, DEFENDER, action)
    branching = Branching(Scene(ATTACKER, state, attempt), study, Budget())
    first = of_first_roll(branching.first_roll, study)
    return with_endings(first, branching.endings(), study.rows(action))
