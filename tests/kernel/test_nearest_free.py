"""Finding room for a fighter traces few lines of sight, and finds what tracing them all would."""

import random

from haymaker.kernel.board import CENTRE, Ground, around, distance, neighbours
from haymaker.kernel.ground.terrain import Feature, Layout


def test_a_full_cell_on_the_largest_board_traces_no_line_through_its_walls(monkeypatch):
    traced, sees = [], Layout.sees
    monkeypatch.setattr(Layout, "sees", lambda *line: traced.append(line) or sees(*line))
    cell = Layout([Feature("wall", tuple(neighbours(CENTRE)))])
    assert Ground(30, frozenset({CENTRE}), cell).nearest_free(CENTRE) == (-2, 0)
    assert not traced


def test_the_nearest_free_hex_in_sight_is_found_on_any_map():
    chance, board = random.Random(1), list(around(CENTRE, 4))
    for _ in range(300):
        walls = Layout([Feature("wall", tuple(chance.sample(board, chance.randint(1, 35))))])
        to = chance.choice(list(around(CENTRE, 5)))
        ground = Ground(4, frozenset({to, *chance.sample(board, 45)}), walls)
        free = sorted(filter(ground.is_free, board), key=lambda where: distance(where, to))
        best = [*(where for where in free if walls.sees(to, where)), *free, None][0]
        assert ground.nearest_free(to) == best
