import random

import pytest

from haymaker.kernel.board import CENTRE, DIRECTIONS, Ground, around, bearing, distance, neighbour


def ground(radius, *taken):
    return Ground(radius, frozenset(taken))


@pytest.mark.parametrize(("to", "apart"), [((0, 0), 0), ((1, -1), 1), ((1, 1), 2), ((-3, 1), 3)])
def test_distance_counts_hexes(to, apart):
    assert distance(CENTRE, to) == distance(to, CENTRE) == apart


@pytest.mark.parametrize("radius", [0, 1, 8])
def test_a_board_is_every_hex_within_its_radius_lowest_first(radius):
    square = [(q, r) for q in range(-9, 10) for r in range(-9, 10)]
    assert list(around(CENTRE, radius)) == [h for h in square if distance(CENTRE, h) <= radius]


def test_each_facing_is_next_to_the_last_and_is_the_bearing_along_it():
    for facing, step in enumerate(DIRECTIONS):
        assert distance(step, DIRECTIONS[facing - 1]) == 1
        assert bearing((2, 1), neighbour((2, 1), facing, 3)) == facing


def test_of_equal_paths_the_one_through_the_lowest_q_then_r_is_taken():
    assert ground(3).path(CENTRE, (1, 1)) == ((0, 1), (1, 1))
    assert ground(3).path(CENTRE, (2, -1)) == ((1, -1), (2, -1))


def test_a_walled_in_hex_has_no_path_and_no_destinations():
    walled = ground(3, *DIRECTIONS)
    assert (walled.path(CENTRE, (2, 0)), walled.destinations(CENTRE, 5)) == ((), ())


def test_an_approach_that_cannot_arrive_gets_as_near_as_it_can():
    wall = ground(2, (1, -2), (1, -1), (1, 0), (1, 1))
    assert wall.approach((-2, 0), (2, 0), within=1) == ((-1, 0), (0, 0))


def test_the_nearest_free_hex_is_the_lowest_of_equals_or_none_on_a_full_board():
    assert ground(1, CENTRE).nearest_free(CENTRE) == (-1, 0)
    assert ground(1, CENTRE, *DIRECTIONS).nearest_free(CENTRE) is None


@pytest.mark.parametrize("seed", range(10))
def test_paths_are_free_and_as_short_as_a_flood_finds(seed):
    hexes = [where for where in around(CENTRE, 4) if where != CENTRE]
    board = ground(4, *random.Random(seed).sample(hexes, 20))
    reached = {CENTRE}
    for steps in range(1, 10):
        edge = {h for h in hexes if board.is_free(h) and any(distance(h, r) == 1 for r in reached)}
        for goal in edge - reached:
            path = board.path(CENTRE, goal)
            assert (len(path), path[-1]) == (steps, goal)
            assert all(map(board.is_free, path))
            assert set(map(distance, (CENTRE, *path), path)) == {1}
        reached |= edge
        assert set(board.destinations(CENTRE, steps)) == reached - {CENTRE}
