"""An encounter's map, drawn in characters."""

import textwrap

import pytest

from haymaker.kernel.ground.hexes import CENTRE, around, distance
from haymaker.kernel.refusals import Refusal
from haymaker.rosters import read_encounter
from tests.support.ring import fair_fight

FIGHTERS = "ruleset: flurry\nfighters: [{name: Ana}, {name: Bo}]\n"


def read(rows, more="", fighters=FIGHTERS, style="|"):
    text = f"{fighters}map: {style}\n{textwrap.indent(rows, '  ')}\n{more}"
    return read_encounter(text.encode())


def terrain(encounter):
    features = encounter.options["terrain"]
    return {tuple(at): each["kind"] for each in features for at in each["hexes"]}


@pytest.mark.parametrize("style", ["|", "|-", ">", "", "| # the room"])
@pytest.mark.parametrize(
    "rows",
    [
        " # +\nA ~ B\n > =",
        "  #   +\nA   ~   B\n  >   =",
        " #+\nA~B\n >=",
        "\n    # +  \n   A ~ B\n    > =\n",
    ],
)
def test_a_hexagon_is_the_same_however_it_is_spaced(rows, style):
    found = read(rows, style=style)
    assert found.options["board_radius"] == 1
    assert [each.at for each in found.fighters] == [(-1, 0), (1, 0)]
    assert terrain(found) == {
        (0, -1): "wall", (1, -1): "door", (0, 0): "rough", (-1, 1): "exit", (0, 1): "obstacle",
    }  # fmt: skip


@pytest.mark.parametrize(
    "rows",
    [
        "#####\n#A..#\n#..B#\n##+##",
        "#####\n#A  #\n#  B#\n##+##",
        "#####\n #A..#\n#..B#\n ##+##",
        "# # # # #\n# A . . #\n# . . B #\n# # + # #",
        "# # # # #\n # A     #\n#     B #\n # # + # #",
        "#\t#\t#\t#\t#\n#\tA\t.\t.\t#\n#\t.\t.\tB\t#\n#\t#\t+\t#\t#",
    ],
)
def test_a_room_is_the_same_as_squares_or_as_hexes(rows):
    found = read(rows)
    assert found == read("# # # # #\n # A . . #\n# . . B #\n # # + # #")
    assert distance(*[each.at for each in found.fighters]) == 2
    assert len(set(around(CENTRE, found.options["board_radius"])) - set(terrain(found))) == 6


def test_a_wall_that_is_indented_less_than_the_first_row_is_not_a_comment():
    assert list(terrain(read(" A B\n# # #", "options: {board_radius: 4}")).values()) == ["wall"] * 3


@pytest.mark.parametrize(
    ("entry", "meant"),
    [
        ("Obstacle", {"kind": "obstacle"}),
        ("rough ground", {"kind": "rough"}),
        ("bar (obstacle)", {"kind": "obstacle", "label": "bar"}),
        ("obstacle, bar", {"kind": "obstacle", "label": "bar"}),
        ("{obstacle: bar}", {"kind": "obstacle", "label": "bar"}),
        ("low wall (obstacle)", {"kind": "obstacle", "label": "low wall"}),
        ("wall of fire", {"kind": "wall", "label": "wall of fire"}),
        ("locked cellar door", {"kind": "door", "label": "cellar door", "locked": True}),
        ("gate (open door)", {"kind": "door", "label": "gate", "open": True}),
        ("door (closed and locked)", {"kind": "door", "locked": True}),
        ("half-open door", {"kind": "door", "open": True}),
        ("rough stone wall", {"kind": "wall", "label": "rough stone wall"}),
        ("rough ground by the wall", {"kind": "rough", "label": "by the wall"}),
        ("hole in the wall (exit)", {"kind": "exit", "label": "hole in the wall"}),
        ("{Kind: door, locked: yes}", {"kind": "door", "locked": True}),
    ],
)
def test_the_legend_gives_a_kind_and_a_label(entry, meant):
    found = read(" . .\nA x B\n . .", f"legend:\n  x: {entry}")
    assert found.options["terrain"] == [{**meant, "hexes": [[0, 0]]}]


def test_a_legend_entry_for_the_wall_sign_is_not_a_comment():
    found = read(" . .\nA # B\n . .", "legend:\n  # The cellar\n  #: pillar (obstacle)")
    assert found.options["terrain"] == [{"kind": "obstacle", "label": "pillar", "hexes": [[0, 0]]}]


def test_several_alike_have_a_mark_each_or_gather_round_one():
    fighters = "ruleset: flurry\nfighters: [{name: Thug, count: 2}, {name: Rat, count: 2}]\n"
    found = read(" . r\nx . y\n . .", "legend: {y: Thug 1, x: thugs}", fighters)
    placed = fair_fight(found.model_dump() | {"start": False}).fight.state.fighters
    assert [(key, each.name, each.at) for key, each in placed.items()][:3] == [
        ("thug1", "Thug 1", (1, 0)), ("thug2", "Thug 2", (-1, 0)), ("rat1", "Rat 1", (1, -1)),
    ]  # fmt: skip
    assert distance(placed["rat1"].at, placed["rat2"].at) == 1


@pytest.mark.parametrize(
    ("rows", "more", "said"),
    [
        ("A . .\n . ? B", "", "row 2, column 4: '?' is not in the legend"),
        ("A . . . .\n . .. . B\n. . . . .", "", "row 2, column 5: '.' is out of step"),
        ("A .\n . B\n. .\n . .\n . .\n . .", "", "row 5, column 2: the row is out of step"),
        ("A..\n.AB", "", "row 2, column 2: Ana is drawn 2 times, but has a count of 1"),
        ("A..\n\n..B", "", "row 2, column 1: the row is blank"),
        ("A......\n......B", "options: {board_radius: 1}", "row 1, column 1: this is off the"),
        ("A.\n.B", "legend: {x: bar}", "write its kind too, such as: bar (obstacle)"),
        ("A.\n.B", "legend: {x: hole in the wall}", "write its kind too"),
        ("A.\n.B", "legend: {x: no exit}", "write its kind too"),
        ("A.\n.B", "legend: {x: door (not locked)}", "write door, open door or locked door"),
        ("A.\n.B", "legend: {x: obstacel}", "did you mean obstacle?"),
        ("A.\n.B", "legend: {wall: x}", "'wall' should be one character"),
        ("A.\n.B", "legend:\n  >: exit", "put > in quotes"),
        ("A.B", "", "two rows or more"),
        ("A" + "." * 70 + "\nB", "", "too large"),
    ],
)
def test_a_mistake_is_named(rows, more, said):
    with pytest.raises(Refusal) as refused:
        read(rows, more)
    assert said in refused.value.message


def test_a_row_that_yaml_took_for_a_comment_is_missed():
    with pytest.raises(Refusal, match="row 1, column 1: the row should be text; put it in quotes"):
        read_encounter(f"{FIGHTERS}map:\n  - ####\n  - A..B\n".encode())


async def test_the_server_takes_a_drawn_map(site):
    drawn = {"rows": [" t t", "A b .", " . ."], "legend": {"b": "bar (obstacle)"}}
    thugs, ana = {"name": "Thug", "count": 2}, {"name": "Ana"}
    body = {"ruleset": "aftermath", "map": drawn, "fighters": [thugs, ana]}
    state = (await (await site.create(body)).read())["state"]
    assert [each["at"] for each in state["fighters"].values()] == [[0, -1], [1, -1], [-1, 0]]
    assert [(each["label"], each["hexes"]) for each in state["options"]["terrain"]] == [
        ("bar", [[0, 0]])
    ]
    body["fighters"] = [thugs, ana | {"sheet": {"str": 0}}]
    refused = await site.request("POST", "/v1/fights", json=body)
    assert refused.json()["field"] == "fighters[1].sheet.str"
