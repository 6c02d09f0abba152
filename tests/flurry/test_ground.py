import pytest

from haymaker.kernel import events
from haymaker.kernel.arms.aim import reach_of
from haymaker.kernel.refusals import Refusal
from tests.flurry.bouts import FAILURE, duel, end_turns, melee

DOOR = [1, 0]
PARTITION = [[1, r] for r in range(-4, 4) if r]


def rooms(ana=None, bo=None, more=(), **door):
    """A wall runs right across the board between the two, with one door in it."""
    terrain = [
        {"kind": "wall", "hexes": PARTITION},
        {"kind": "door", "hexes": [DOOR], **door},
        *more,
    ]
    return duel(
        {"at": [0, 0]} | (ana or {}), {"at": [4, 0]} | (bo or {}), terrain=terrain, board_radius=4
    )


def reachable(fight):
    return fight.option("move").needs.hex


def test_walls_obstacles_and_shut_doors_stop_movement():
    hexes = reachable(rooms(more=[{"kind": "obstacle", "hexes": [[-1, 0]]}]))
    assert (max(q for q, _ in hexes), (-1, 0) in hexes, (-2, 0) in hexes) == (0, False, True)


def test_a_door_opens_for_one_hex_of_movement():
    fight = rooms({"speed": 3})
    fight.ana.chooses("open_door:1,0")
    assert ((2, 0) in reachable(fight), (3, 0) in reachable(fight)) == (True, False)


def test_a_door_can_be_shut_after_running_through_it_while_movement_is_left():
    fight = rooms({"speed": 3}, open=True)
    fight.ana.chooses("move", hex=[2, 0])
    fight.ana.chooses("shut_door:1,0")
    assert not fight.state.options.layout.sees((0, 0), (2, 0))
    assert "open_door:1,0" not in fight.options


def test_a_door_cannot_be_shut_on_someone():
    fight = rooms(bo={"at": DOOR}, open=True)
    assert "shut_door:1,0" not in fight.options
    with pytest.raises(Refusal, match="stands in the doorway"):
        fight.gm("set_door", hex=DOOR, state="locked")


def test_a_beast_opens_no_door_and_a_locked_one_opens_only_for_the_gm():
    assert "open_door:1,0" not in rooms({"body": "beast"}).options
    fight = rooms()
    fight.gm("set_door", hex=DOOR, state="locked")
    assert not {"open_door:1,0", "approach:bo"} & set(fight.options)
    fight.gm("set_door", hex=DOOR, state="open")
    assert (3, 0) in reachable(fight)


def test_an_approach_finds_the_door_and_opens_it():
    fight = rooms({"at": [0, -3], "speed": 7})
    fight.ana.chooses("approach:bo")
    assert (fight.ana.at, fight.state.options.layout.shut) == ((3, 0), frozenset())


def test_an_approach_queues_at_a_doorway_that_is_blocked():
    terrain = [{"kind": "wall", "hexes": [[1, r] for r in range(-4, 3)]}]
    fight = melee(
        {"terrain": terrain, "board_radius": 4},
        ana={"at": [0, -2]}, bo={"at": [2, -3]}, cy={"at": [1, 3], "side": "red"},
    )  # fmt: skip
    fight.ana.chooses("approach:bo")
    assert fight.ana.at == (0, 3)


def test_rough_ground_costs_double():
    everywhere = [[q, r] for q in range(-3, 0) for r in range(-3, 5)]
    fight = duel({"speed": 5}, terrain=[{"kind": "rough", "hexes": everywhere}])
    assert min(q for q, _ in reachable(fight)) == -2


def test_a_fighter_on_an_exit_may_flee_and_keeps_their_wounds():
    fight = rooms({"damage": 7}, more=[{"kind": "exit", "hexes": [[-3, 0]], "label": "alley"}])
    assert "flee" not in fight.options
    fight.ana.chooses("head_for:3")
    fight.ana.chooses("flee")
    assert (fight.ana.out, fight.ana.health, fight.state.winner) == ("fled", 13, "blue")


def test_there_is_time_to_flee_after_acting_and_then_moving():
    fight = duel(terrain=[{"kind": "exit", "hexes": [[-1, 0]]}])
    fight.ana.chooses("flurry:bo", dice=FAILURE, keep_movement=True)
    fight.ana.chooses("move", hex=[-1, 0])
    assert fight.options == ["end_turn", "flee"]


def test_places_are_told_by_terrain_and_fighters():
    bar = [{"kind": "obstacle", "hexes": [[0, 0], [0, 1]], "label": "bar"}]
    fight = duel({"at": [-1, -2]}, {"at": [3, 0]}, terrain=bar)
    assert fight.option("head_for:1").label == "Head behind the bar"
    fight.ana.chooses("head_for:1")
    end_turns(fight, 1)
    fight.bo.chooses("move", hex=[2, -3])
    places = [each.place for each in fight.events(events.FighterMoved)]
    assert places == ["behind the bar, four metres from Bo", "three metres from Ana"]
    assert "Ana moves to [-1, 0] (behind the bar, four metres from Bo)." in fight.narration()


def test_the_gm_changes_the_map_in_mid_fight_but_not_onto_a_fighter():
    fight = duel()
    fight.gm("edit_options", options={"terrain": [{"kind": "wall", "hexes": [[-1, 0]]}]})
    assert (-1, 0) not in reachable(fight)
    assert "The GM changes the map." in fight.narration()
    with pytest.raises(Refusal, match="Bo is at"):
        fight.gm("edit_options", options={"terrain": [{"kind": "wall", "hexes": [[1, 0]]}]})


@pytest.mark.parametrize(
    ("feature", "said"),
    [
        ({"kind": "wall", "hexes": [[9, 0]]}, "off the board"),
        ({"kind": "rough", "hexes": [[3, 3], [3, 3]]}, "already"),
        ({"kind": "wall", "hexes": [[3, 3]], "open": True}, "only a door"),
    ],
)
def test_terrain_that_makes_no_sense_is_refused(feature, said):
    with pytest.raises(Refusal, match=said):
        duel(terrain=[feature])


def test_a_weapons_reach_says_why_a_target_cannot_be_hit():
    fight = rooms({"weapons": "Bow 1d6 range 9; Spear 1d8 reach 2"}, label="cellar door")
    assert (
        reach_of(fight.state, "ana")[0].targets["bo"].prevented
        == "Bo is out of sight behind the cellar door."
    )
    fight.ana.chooses("open_door:1,0")
    bow, spear = reach_of(fight.state, "ana")
    assert (bow.targets["bo"].prevented, (4, 0) in bow.hexes, (2, -3) in bow.hexes) == (
        None,
        True,
        False,
    )
    assert spear.targets["bo"].prevented == "Bo is four metres away, and Spear reaches two metres."
