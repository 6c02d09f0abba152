from itertools import takewhile

import pytest

from haymaker.kernel import events
from haymaker.kernel.board import neighbours
from tests.support.armoury import play_with_bots
from tests.support.ring import encounter, fair_fight

pytestmark = pytest.mark.parametrize("ruleset", ["flurry", "aftermath"])

KNIFE = {"flurry": "Knife 1d6", "aftermath": "Knife score 70"}
CROSSBOW = {
    "flurry": "Crossbow 1d4 range 8 shots 1 2h",
    "aftermath": "Crossbow 1d4 range 8 shots 1 2h score 70",
}
BOW = {"flurry": "Bow 1d6 range 8 2h", "aftermath": "Bow 1d6 range 8 2h score 70"}


def fought(ruleset, ana, bo, seed=0, **options):
    written = encounter(ruleset, {"round_limit": 60} | options, ana=ana, bo=bo)
    return play_with_bots(fair_fight(written, seed))


def choices(table, fighter="ana"):
    chosen = [each.event for each in table.logged if isinstance(each.event, events.OptionChosen)]
    return [e.option.partition(":")[0] for e in chosen if (e.fighter, e.kind) == (fighter, "turn")]


def test_a_bot_draws_its_weapon_and_uses_it(ruleset):
    table = fought(ruleset, {"weapons": KNIFE[ruleset], "holding": []}, {})
    assert choices(table)[:2] == ["ready", "strike"]


def test_a_shooter_reloads_and_draws_a_knife_once_a_foe_is_at_hand(ruleset):
    ana = {"weapons": [CROSSBOW[ruleset], KNIFE[ruleset]], "at": [-8, 0]}
    made = choices(fought(ruleset, ana, {"at": [8, 0]}))
    assert made.index("shoot") < made.index("reload") < made.index("ready") < made.index("strike")


def test_a_shooter_keeps_their_distance(ruleset):
    slow = {"speed": 1} if ruleset == "flurry" else {"bap": 1}
    table = fought(ruleset, {"weapons": BOW[ruleset], "at": [0, 0]}, slow | {"at": [3, 0]})
    assert ("move" in choices(table), "approach" in choices(table)) == (True, False)
    assert table.fight.state.winner == "red"


def test_a_shooter_under_fire_takes_cover(ruleset):
    bar = [{"kind": "obstacle", "hexes": [[-2, 2]], "label": "bar"}]
    archer = {"weapons": BOW[ruleset]}
    table = fought(ruleset, archer | {"at": [-3, 0]}, archer | {"at": [3, 0]}, terrain=bar)
    moves = [each.event for each in table.logged if isinstance(each.event, events.FighterMoved)]
    shots = [e.event for e in table.logged if getattr(e.event, "purpose", "") == "shoot"]
    assert moves
    assert any(term.source == "cover from the bar" for shot in shots for term in shot.modifiers)


@pytest.mark.parametrize("weapons", [KNIFE, BOW, CROSSBOW], ids=["knife", "bow", "crossbow"])
@pytest.mark.parametrize("seed", range(3))
def test_bots_find_each_other_round_walls_and_through_doors(ruleset, weapons, seed):
    terrain = [
        {"kind": "wall", "hexes": [[-1, r] for r in range(-4, 5)] + [[1, r] for r in range(-4, 5)]},
        {"kind": "door", "hexes": [[-1, 5], [1, -5]]},
        {"kind": "rough", "hexes": [[0, r] for r in range(-2, 2)]},
    ]
    ana, bo = ({"weapons": weapons[ruleset], "at": [q, 0]} for q in (-3, 3))
    table = fought(ruleset, ana, bo, seed, terrain=terrain, board_radius=5, round_limit=200)
    assert table.fight.state.winner is not None


def test_a_bot_goes_for_the_foe_it_can_walk_to_and_not_a_nearer_one_who_is_walled_in(ruleset):
    cell = [{"kind": "wall", "hexes": [list(each) for each in neighbours((-7, 0))]}]
    rooted = {"speed": 0} if ruleset == "flurry" else {"conditions": ["prone"], "bap": 1}
    ana = {"weapons": KNIFE[ruleset], "at": [-5, 0]}
    fighters = {"ana": ana, "bo": rooted | {"at": [-7, 0]}, "cy": rooted | {"at": [8, 0]}}
    written = encounter(ruleset, {"terrain": cell, "round_limit": 5}, **fighters)
    table = play_with_bots(fair_fight(written))
    chosen = [each.event for each in table.logged if isinstance(each.event, events.OptionChosen)]
    before_striking = takewhile(lambda e: e.option != "strike:cy:1", chosen)
    assert "approach:bo" not in [e.option for e in before_striking if e.fighter == "ana"]
    assert "strike" in choices(table)
