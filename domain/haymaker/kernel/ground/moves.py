"""What any rule set can offer on a map: doors, exits, and going to a place by its name."""

from collections.abc import Iterator

from haymaker.kernel.board import Ground, Hex, distance, neighbours
from haymaker.kernel.events import ConditionBegan
from haymaker.kernel.events.doors import DoorMoved
from haymaker.kernel.ground.places import called
from haymaker.kernel.ground.terrain import Feature
from haymaker.kernel.procedures import Procedure, look
from haymaker.kernel.prompts import Option
from haymaker.kernel.ruleset import Action, ConditionKind, Rule
from haymaker.kernel.state import Fighter, FighterId, State

FLED = "fled"
MOST_LANDMARKS = 6

RULES = (
    Rule(
        "ground",
        "House",
        "Walls and shut doors stop movement, reach and sight. Obstacles stop only movement. "
        "Rough ground costs double.",
    ),
    Rule(
        "sight",
        "House",
        "A line runs from centre to centre. Where it runs exactly between two hexes, it is "
        "blocked only if both are. A shot has cover if the line crosses an obstacle or a fighter.",
    ),
    Rule("doors", "House", "Anyone with hands opens or shuts a door for one hex of movement."),
    Rule("exits", "House", "A fighter on an exit may flee, and keeps their wounds."),
)
ACTIONS = (
    Action("open_door", "Open a door", "Open a door beside you."),
    Action("shut_door", "Shut a door", "Shut a door beside you."),
    Action("flee", "Flee", "Leave the fight by the exit that you stand on."),
)
CONDITIONS = (ConditionKind(FLED, "Fled", "They have left the fight by an exit.", out=True),)


def ground_for(state: State, fighter: FighterId) -> Ground:
    """Give the board as this fighter finds it when they open doors on their way."""
    ground = state.ground()
    if ground.layout.unlocked and not state.fighters[fighter].sheet.is_beast:
        return ground._replace(opens_doors=True)
    return ground


def door_options(state: State, fighter: FighterId) -> Iterator[Option]:
    layout, mover = state.options.layout, state.fighters[fighter]
    if not layout.doors or mover.sheet.is_beast:
        return
    doors = [where for where in neighbours(mover.at) if where in layout.doors]
    for door in doors:
        name = called(layout.at[door]) + (f" at [{door[0]}, {door[1]}]" if len(doors) > 1 else "")
        key = f"{door[0]},{door[1]}"
        if door in layout.unlocked:
            yield Option(f"open_door:{key}", f"Open {name}", "open_door", place=door)
        elif state.ground().is_free(door):
            yield Option(f"shut_door:{key}", f"Shut {name}", "shut_door", place=door)


def move_door(fighter: FighterId, door: Hex) -> Procedure[None]:
    """Open a door that is shut, or shut one that is open."""
    layout = (yield from look()).options.layout
    yield DoorMoved(fighter, door, door in layout.shut, called(layout.at[door]))


def flee_options(state: State, fighter: FighterId) -> Iterator[Option]:
    layout, here = state.options.layout, state.fighters[fighter].at
    if here in layout.exits:
        yield Option("flee", f"Flee by {called(layout.at[here])}", "flee")


def flee(fighter: FighterId) -> Procedure[None]:
    yield ConditionBegan(fighter, FLED, "exit", out=True)


def landmark_options(state: State, fighter: FighterId) -> list[Option]:
    """Offer the nearest exits and labelled features, so that nobody has to name a hex."""
    features = state.options.layout.features
    if not features:
        return []
    mover, paths = (
        state.fighters[fighter],
        ground_for(state, fighter).paths(state.fighters[fighter].at),
    )
    found = []
    for number, feature in enumerate(features, 1):
        if feature.kind == "exit" or (feature.kind != "wall" and feature.label):
            spots, preposition = _spots(state, mover, feature)
            goal = min((h for h in spots if h in paths), key=lambda h: len(paths[h]), default=None)
            if goal is not None and goal != mover.at:
                label = f"Head {preposition} {called(feature)}"
                option = Option(f"head_for:{number}", label, "head_for", place=goal)
                found.append((feature.kind != "exit", len(paths[goal]), number, option))
    return [option for *_, option in sorted(found)[:MOST_LANDMARKS]]


def _spots(state: State, mover: Fighter, feature: Feature) -> tuple[list[Hex], str]:
    """List the hexes that count as being at a feature. At an obstacle, those with cover do."""
    if feature.kind in ("exit", "rough"):
        return list(feature.hexes), "for"
    beside = sorted({each for where in feature.hexes for each in neighbours(where)})
    beside = [where for where in beside if where not in feature.hexes]
    foes = [each.at for each in state.fighters.values() if each.side != mover.side and not each.out]
    if feature.kind == "obstacle" and foes:
        threat, layout = min(foes, key=lambda at: distance(at, mover.at)), state.options.layout
        if behind := [where for where in beside if layout.cover(threat, where) in feature.hexes]:
            return behind, "behind"
    return beside, "for"
