import pytest

from haymaker.kernel import events
from haymaker.rules.aftermath.events import ActionAborted, ActionResolved, PhaseBegan
from tests.aftermath.bouts import CHEST, HIT, MISS, duel, fight, now, pass_until_turn


def potter(ring):
    """Spend an Action on nothing. Gives who did, and in which phase."""
    asked = (ring.prompt.fighter, ring.state.phase)
    getattr(ring, asked[0]).chooses("something_else", text="Looks about")
    ring.gm("answer", prompt=ring.prompt.id, option="go_on")
    return asked


def a_turn_of_pottering(ring):
    asked, turn = [], ring.state.round
    while ring.state.round == turn:
        asked.append(potter(ring))
    return asked


def test_the_count_starts_at_the_highest_bap_and_each_joins_at_their_own():
    ring = fight(ana={}, bo={"spd": 16})
    assert a_turn_of_pottering(ring) == [("bo", 8), ("ana", 6), ("bo", 4), ("ana", 3)]
    assert now(ring) == (2, 8)


def test_idle_phases_cost_neither_prompts_nor_events():
    ring = fight(ana={"spd": 74}, bo={"spd": 74})
    assert len(a_turn_of_pottering(ring)) == 4
    assert [e.phase for e in ring.events(PhaseBegan)] == [37, 20, 19, 2, 37]


def test_both_declaring_and_resolving_go_by_bap_then_deftness_then_joining():
    pace = {"mna": 1, "pca": 2, "bap": 2, "side": "blue"}
    ring = fight(
        ana=pace | {"side": "red"}, bo=pace, cy=pace | {"dft": 13}, di=pace | {"bap": 3, "pca": 3}
    )
    asked = [potter(ring)[0] for _ in range(4)]
    assert asked == [e.fighter for e in ring.events(ActionResolved)] == ["di", "cy", "ana", "bo"]


def test_an_action_fills_pca_phases_and_the_state_shows_it():
    ring = fight(ana={}, bo={})
    ring.ana.chooses("kick:bo")
    declared = ring.ana.declared
    assert (declared.action, declared.target, declared.phase) == ("kick", "bo", 6)
    assert (ring.ana.resolves, ring.ana.actions_used) == (4, 1)
    ring.bo.chooses("pass", dice=[HIT, CHEST, 1])
    assert (ring.asks, now(ring), ring.ana.declared) == (("ana", "turn"), (1, 3), None)


def test_everyone_declares_before_anything_in_that_phase_resolves():
    ring = duel(bo={"bap": 10})
    ring.ana.chooses("grapple:bo")
    ring.bo.chooses("wait", dice=[MISS])
    assert len(ring.rolls()) == 1


def test_nothing_is_simultaneous():
    ring = fight(ana={}, bo={"damage": 24}, cy={"bap": 1})
    ring.ana.chooses("kick:bo")
    ring.bo.chooses("kick:ana", dice=[HIT, CHEST, 1])
    assert [(e.fighter, e.cause) for e in ring.events(ActionAborted)] == [("bo", "unconscious")]


def test_an_action_that_could_not_resolve_by_phase_one_is_not_offered():
    ring = fight(ana={}, bo={"bap": 1})
    for phase in (6, 5, 4, 3):
        assert (ring.asks, now(ring)) == (("ana", "turn"), (1, phase))
        ring.ana.chooses("wait")
    assert ring.asks == ("bo", "turn")


def test_a_fighter_declares_at_most_mna_actions_a_turn():
    ring = duel({"mna": 2})
    assert a_turn_of_pottering(ring) == [("ana", 10), ("ana", 9), ("bo", 1)]
    assert ring.ana.actions_used == 0


def test_with_no_action_left_and_no_foe_adjacent_a_fighter_may_still_step():
    ring = duel({"mna": 1}, {"at": [5, 0]})
    potter(ring)
    assert ring.options == ["approach:bo", "pass", "wait", "move"]


def test_with_no_action_left_someone_who_cannot_step_waits_unasked():
    ring = duel({"mna": 1, "conditions": ["prone"]}, {"at": [5, 0]})
    assert ring.prompt.default == "stand"
    potter(ring)
    assert ring.asks == ("bo", "turn")


def test_passing_lasts_for_that_turn_only():
    ring = duel()
    ring.ana.chooses("pass")
    ring.bo.chooses("wait")
    assert (ring.asks, now(ring)) == (("ana", "turn"), (2, 10))


def test_an_attack_that_is_no_longer_possible_is_lost_but_counts():
    ring = fight(ana={}, bo={})
    ring.ana.chooses("kick:bo")
    ring.gm("move_fighter", fighter="bo", hex=[5, 0])
    ring.bo.chooses("pass")
    assert ring.events(ActionAborted)[0].cause == "no_longer_possible"
    assert (now(ring), ring.ana.actions_used) == ((1, 3), 1)


@pytest.mark.parametrize(
    ("ana", "apart", "default"),
    [
        ({}, 1, "hand_blows:bo"),
        ({}, 2, "hand_blows:bo"),
        ({}, 3, "leaping_kick:bo"),
        ({"unarmed_combat": 0}, 3, "approach:bo"),
        ({}, 5, "approach:bo"),
    ],
)
def test_the_default_is_the_plainest_attack_or_else_an_approach(ana, apart, default):
    assert duel(ana, {"at": [apart, 0]}).prompt.default == default


@pytest.mark.parametrize("friendly_fire", [False, True])
def test_allies_are_targets_only_under_friendly_fire_and_never_the_default(friendly_fire):
    ring = duel(bo={"at": [6, 0]}, options={"friendly_fire": friendly_fire}, cy={"side": "red"})
    assert ("kick:cy" in ring.options, ring.prompt.default) == (friendly_fire, "approach:bo")


def test_the_round_limit_counts_combat_turns():
    ring = duel(options={"round_limit": 2})
    pass_until_turn(ring, 3)
    (ended,) = ring.events(events.FightEnded)
    assert (ring.state.round, ended.winner, ended.cause) == (2, None, "round_limit")


def test_with_gm_ends_another_wave_can_come_in_the_middle_of_a_turn():
    ring = duel(bo={"damage": 24}, options={"gm_ends": True})
    ring.ana.chooses("kick:bo", dice=[HIT, CHEST, 1])
    assert ring.asks == (None, "end")
    ring.gm("add_fighters", fighters=[{"id": "cy", "side": "blue"}])
    assert (ring.asks, now(ring)) == (("ana", "turn"), (1, 9))
