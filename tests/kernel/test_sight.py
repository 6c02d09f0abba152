import math
import random

import pytest

from haymaker.kernel.board import CENTRE, Ground, around, distance
from haymaker.kernel.ground.sight import crossings
from haymaker.kernel.ground.terrain import Feature, Layout


def layout(**kinds):
    return Layout([Feature(kind, tuple(hexes)) for kind, hexes in kinds.items() if hexes])


def random_layout(rng, radius=6):
    hexes = rng.sample(list(around(CENTRE, radius)), 45)
    return layout(wall=hexes[:20], obstacle=hexes[20:27], rough=hexes[27:42], door=hexes[42:])


def test_a_line_exactly_between_two_hexes_is_blocked_only_if_both_are():
    assert crossings((0, 0), (1, 1)) == [((0, 1), (1, 0))]
    assert layout(wall=[(1, 0)]).sees((0, 0), (1, 1))
    assert layout(wall=[(0, 1)]).sees((0, 0), (1, 1))
    assert not layout(wall=[(1, 0), (0, 1)]).sees((0, 0), (1, 1))
    assert layout(obstacle=[(1, 0)]).cover((0, 0), (1, 1)) is None
    assert layout(obstacle=[(1, 0)], wall=[(0, 1)]).cover((0, 0), (1, 1)) == (1, 0)


@pytest.mark.parametrize("seed", range(4))
def test_sight_and_cover_are_mutual(seed):
    rng = random.Random(seed)
    ground, hexes = random_layout(rng), list(around(CENTRE, 6))
    pairs = [rng.sample(hexes, 2) for _ in range(1500)]
    assert {ground.sees(a, b) for a, b in pairs} == {True, False}
    for a, b in pairs:
        assert ground.sees(a, b) == ground.sees(b, a)
        assert (ground.cover(a, b) is None) == (ground.cover(b, a) is None)


def test_a_line_crosses_the_hexes_that_a_ruler_would():
    def centre(q, r):
        return (q + r / 2, r * math.sqrt(3) / 2)

    for goal in [(5, 0), (2, 1), (3, 1), (-4, 5), (2, -7), (-6, 1)]:
        x, y = centre(*goal)
        hexes = list(around(CENTRE, distance(CENTRE, goal)))
        points = [(x * (n + 0.37) / 150, y * (n + 0.37) / 150) for n in range(150)]
        nearest = {min(hexes, key=lambda h: math.dist(centre(*h), point)) for point in points}
        assert {h for crossing in crossings(CENTRE, goal) for h in crossing} == nearest - {
            CENTRE,
            goal,
        }


@pytest.mark.parametrize("seed", range(4))
def test_every_path_is_a_cheapest_one(seed):
    terrain = random_layout(random.Random(seed))
    ground = Ground(6, frozenset(), terrain, opens_doors=True)
    paths = ground.paths(ground.nearest_free(CENTRE))
    assert len(paths) > 40
    for here, path in paths.items():
        assert not set(path) & (terrain.solid - terrain.doors)
        for step in (each for each in paths if distance(each, here) == 1):
            assert terrain.cost(paths[step]) <= terrain.cost((*path, step))
