"""The odds of one action between two sheets, outside any fight."""

from collections.abc import Mapping
from typing import Any

from haymaker.kernel.board import CENTRE, neighbour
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


def action_odds(
    rules: RuleSet,
    action: str,
    attacker: Mapping[str, Any],
    defender: Mapping[str, Any],
    options: Mapping[str, Any] | None = None,
) -> Chances:
    """Both stand face to face and unhurt, as near as the action wants them."""
    study = study_of(rules)
    if not study.actions:
        raise invalid("ruleset", f"{rules.title} gives odds only in play")
    if action not in study.actions:
        known = ", ".join(study.actions)
        raise invalid("action", f"{action!r} is not one of {known}{nearest(action, study.actions)}")
    sheets = {ATTACKER: attacker, DEFENDER: defender}
    hexes = {
        ATTACKER: neighbour(CENTRE, 3, study.apart(action) - 1),
        DEFENDER: neighbour(CENTRE, 0),
    }
    for role, sheet in sheets.items():
        rules.state_type.sheet_type.read(sheet, role)
    fighters = [{"id": role, "sheet": dict(sheets[role]), "at": hexes[role]} for role in sheets]
    written = {"ruleset": rules.name, "options": dict(options or {}), "fighters": fighters}
    lobby = parse(Encounter, written | {"start": False})
    state = InMemoryFight(lobby, bytes).fight.state
    attempt = study.between(state, ATTACKER, DEFENDER, action)
    branching = Branching(Scene(ATTACKER, state, attempt), study, Budget())
    first = of_first_roll(branching.first_roll, study)
    return with_endings(first, branching.endings(), study.rows(action))
