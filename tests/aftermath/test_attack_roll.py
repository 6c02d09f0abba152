import pytest

from haymaker.kernel.procedures import LOOK
from haymaker.rules.aftermath import resolve_attack
from haymaker.rules.aftermath.events import HitLocated
from tests.aftermath.bouts import CHEST, HIT, MISS, QUICK, duel, hold, pass_until_turn, terms

DEFENCE = [("WDA", -3), ("CDA", -1)]


def missed_kick(ring, kicker="ana", target="bo", **extras):
    getattr(ring, kicker).chooses(f"kick:{target}", dice=[MISS], **extras)
    getattr(ring, kicker).chooses("decline")
    return ring.rolls("kick")[-1]


def test_the_narration_gives_the_chance_term_by_term():
    ring = duel(bo={"conditions": ["prone"]})
    missed_kick(ring)
    assert any("BCS 12, +2 target Prone, -3 WDA, -1 CDA: needs 10" in s for s in ring.narration())


@pytest.mark.parametrize(
    ("face", "outcome"), [(1, "critical"), (2, "hit"), (8, "hit"), (9, "miss")]
)
def test_a_d20_at_or_under_the_chance_hits(face, outcome):
    ring = duel()
    ring.ana.chooses("grapple:bo", dice=[face] if outcome == "miss" else [face, CHEST])
    assert (ring.rolls()[0].needed, ring.rolls()[0].outcome) == (8, outcome)


def test_a_one_hits_whatever_the_chance():
    ring = duel(bo={"cda": 20})
    ring.ana.chooses("grapple:bo", dice=[1, CHEST])
    assert (ring.rolls()[0].needed, ring.rolls()[0].outcome) == (-11, "critical")


def test_a_twenty_misses_whatever_the_chance():
    roll = missed_kick(duel(bo={"facing": 0}))
    assert (roll.needed, roll.outcome) == (21, "miss")


@pytest.mark.parametrize(
    ("facing", "expected"),
    [
        (2, DEFENCE),
        (3, DEFENCE),
        (4, DEFENCE),
        (1, [("from the side", 5), ("CDA", -1)]),
        (5, [("from the side", 5), ("CDA", -1)]),
        (0, [("from the rear", 10), ("CDA", -1)]),
    ],
)
def test_wda_guards_only_the_three_front_hexes(facing, expected):
    assert terms(missed_kick(duel(bo={"facing": facing})))[1:] == expected


def test_the_arc_is_judged_from_before_the_combat_move():
    ring = duel(bo={"facing": 4})
    assert terms(missed_kick(ring, hex=[1, -1]))[1:] == DEFENCE
    assert ring.ana.at == (1, -1)
    assert ("from the side", 5) in terms(missed_kick(ring))


def test_an_open_target_has_no_wda():
    assert terms(missed_kick(duel(bo={"conditions": ["open"]})))[1:] == [("CDA", -1)]


def test_a_held_target_has_no_wda():
    ring = duel(cy={"side": "red", "at": [2, 0]})
    hold(ring, "choked", holder="cy")
    assert terms(missed_kick(ring))[1:] == [("CDA", -1)]


@pytest.mark.parametrize(
    ("score", "holding", "penalised"), [(0, [], True), (60, [], False), (60, ["knife"], True)]
)
def test_only_the_trained_fight_well_from_the_ground_and_not_against_an_object(
    score, holding, penalised
):
    ring = duel({"unarmed_combat": score, "conditions": ["prone"]}, {"holding": holding})
    assert (("attacker Prone", -10) in terms(missed_kick(ring))) == penalised


@pytest.mark.parametrize(("damage", "needed"), [(12, 8), (13, 6), (18, 6), (19, 4), (24, 4)])
def test_wounds_past_half_and_three_quarters_of_drt_hinder(damage, needed):
    assert missed_kick(duel({"damage": damage})).needed == needed


def test_a_held_attacker_has_five_less():
    ring = duel()
    hold(ring, "choked", victim="ana", holder="bo")
    assert terms(missed_kick(ring)) == [("BCS", 12), ("attacker held", -5), *DEFENCE]


def test_dazed_halves_the_bcs_before_any_averaging():
    ring = duel({"unarmed_combat": 75, "conditions": ["dazed"], "offhand": 2})
    ring.ana.chooses("hand_blows:bo", dice=[MISS, MISS])
    assert terms(ring.rolls()[1]) == [("BCS", 15), ("Dazed", -8), ("off hand", -3), *DEFENCE]


def test_dazed_halves_the_whole_defence_rounding_down():
    roll = missed_kick(duel(bo={"cda": 2, "conditions": ["dazed"]}))
    assert roll.needed == 12 - 2


def test_dazed_ends_at_the_close_of_the_next_turn_and_keeps_the_later_ending():
    ring = duel()
    ring.gm("apply_condition", fighter="ana", condition="dazed")
    ring.gm("apply_condition", fighter="bo", condition="dazed")
    pass_until_turn(ring, 2)
    assert (ring.ana.condition_names, ring.bo.condition_names) == (["dazed"], ["dazed"])
    ring.gm("apply_condition", fighter="bo", condition="dazed")
    pass_until_turn(ring, 3)
    assert (ring.ana.condition_names, ring.bo.condition_names) == ([], ["dazed"])
    pass_until_turn(ring, 4)
    assert ring.bo.condition_names == []


def test_a_step_doubles_cda_for_that_phase_and_the_next():
    ring = duel(bo=QUICK | {"bap": 11, "at": [2, -1]})
    ring.bo.chooses("move", hex=[2, 0])
    ring.bo.chooses("pass")
    assert ("CDA doubled by a step", -2) in terms(missed_kick(ring))
    assert ("CDA", -1) in terms(missed_kick(ring))


def test_a_step_in_the_last_turn_does_not_count():
    ring = duel({"bap": 1}, {"bap": 1, "at": [2, -1]})
    ring.ana.chooses("wait")
    ring.bo.chooses("move", hex=[2, 0])
    ring.ana.chooses("kick:bo")
    ring.bo.chooses("wait", dice=[MISS])
    assert ("CDA", -1) in terms(ring.rolls()[0])


def test_a_granted_modifier_counts_once():
    ring = duel()
    ring.gm("grant", fighter="ana", name="high ground", value=3)
    assert terms(missed_kick(ring))[-1] == ("high ground", 3)
    assert [ring.rolls()[0].needed, missed_kick(ring).needed] == [11, 8]


def test_a_fight_can_bring_its_own_location_table():
    ring = duel(options={"hit_locations": [[1, 7, 30], [8, 100, 1]]})
    ring.ana.chooses("kick:bo", dice=[HIT, 7, 1])
    assert [(e.fighter, e.location, e.name) for e in ring.events(HitLocated)] == [
        ("bo", 30, "hand")
    ]


def test_one_attack_can_be_resolved_by_itself_outside_the_countdown():
    state = duel().state
    attack = resolve_attack("ana", "throw", "bo", end=(0, 0))
    request = attack.send(None)
    while request is LOOK:
        request = attack.send(state)
    d20 = request.roll(state)
    assert (d20.purpose, [d20.read(face) for face in (1, 8, 9)]) == (
        "throw",
        ["critical", "hit", "miss"],
    )
