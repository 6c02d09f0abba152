"""A small armed fight on a map, for the tests of the pages and the terminal.

Ana goes first. Bo has cover behind the bar, and Cy is out of sight behind the cellar door.
"""

TERRAIN = [
    {"kind": "obstacle", "hexes": [[1, 0]], "label": "bar"},
    {"kind": "wall", "hexes": [[-1, -2], [1, -2], [2, -2]]},
    {"kind": "door", "hexes": [[0, -2]], "label": "cellar door"},
    {"kind": "rough", "hexes": [[-1, 2], [0, 2]], "label": "broken glass"},
    {"kind": "exit", "hexes": [[-3, 0]], "label": "street"},
]
WEAPONS = "Crossbow 1d8 range 10 shots 1 two-handed; Knife 1d4"


def tavern(more=(), **options):
    def fighter(name, side, at, **sheet):
        sheet = {"health": 99, "initiative": -10} | sheet
        return {"id": name.lower(), "name": name, "side": side, "at": at, "sheet": sheet}

    fighters = [
        fighter("Ana", "red", [0, 0], initiative=10, weapons=WEAPONS),
        fighter("Bo", "blue", [2, 0], weapons="Club 1d6", shield=True),
        fighter("Cy", "blue", [0, -3], weapons="Stiletto 1d4") | {"hidden": True},
        *more,
    ]
    options = {"witness_wait": 60, "board_radius": 5, "terrain": TERRAIN} | options
    return {"ruleset": "flurry", "title": "The tavern", "fighters": fighters, "options": options}


def crowd(count):
    """Make foes who stand in the open, within a shot of Ana."""
    sheet = {"initiative": -10}
    return [{"name": "Thug", "side": "blue", "count": count, "at": [-3, 4], "sheet": sheet}]
