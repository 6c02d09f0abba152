import pytest

from haymaker.kernel import events
from tests.aftermath.bouts import (
    CHEST,
    CRITICAL,
    FAILED,
    FOREARM,
    HIT,
    MISS,
    QUICK,
    SAVED,
    SKULL,
    TRAINED,
    duel,
    hold,
    now,
    terms,
)

TOUGH = {"drt": 99, "shock_factor": 99}


def armed(weapon, ana=None, bo=None, options=None, apart=1, **others):
    ana = {"weapons": weapon, "at": [0, 0]} | (ana or {})
    return duel(ana, TOUGH | {"at": [apart, 0]} | (bo or {}), options, **others)


def wounds(ring):
    return [event.kinds for event in ring.events(events.DamageTaken)]


def test_a_weapons_bcs_comes_from_its_score_and_an_improvised_one_from_brawling():
    ring = armed("Axe score 79; Chair", {"holding": ["Axe", "Chair"], "brawling": 55})
    ring.ana.chooses("strike:bo:1", dice=[MISS])
    ring.ana.chooses("strike:bo:2", dice=[MISS])
    assert [roll.needed for roll in ring.rolls()] == [15 - 4, 5 - 4]


@pytest.mark.parametrize(
    ("bo", "wda"),
    [
        ({"weapons": "Sword score 90"}, 5),
        ({"weapons": "Sword score 90", "holding": []}, 3),
        ({"weapons": "Sword score 20"}, 3),
        ({"weapons": "Sword score 20 2h"}, 1),
        ({"weapons": "Rifle 2d6 range 9 score 90 2h"}, 0),
        ({"holding": ["torch", "map"]}, 3),
    ],
)
def test_a_fighter_defends_with_their_best_wda(bo, wda):
    ring = duel(bo=bo)
    ring.ana.chooses("kick:bo", dice=[MISS])
    assert ring.rolls()[0].needed == 12 - wda - 1
    assert ring.bo.derived["wda"] == wda


def test_damage_is_the_effect_die_times_wdm_to_the_nearest_less_armour():
    ring = armed([{"name": "Axe", "score": 60, "wdm": 1.5}], bo={"armour": 2})
    ring.ana.chooses("strike:bo:1", dice=[HIT, CHEST, 5])
    assert ring.damage_to("bo") == [8 - 2]


@pytest.mark.parametrize(
    ("kind", "lethal", "on_a_critical"), [("L", 12, 12), ("B", 6, 12), ("C", 3, 6), ("S", 0, 3)]
)
def test_a_weapons_type_says_how_much_is_lethal(kind, lethal, on_a_critical):
    ring = armed(f"Club score 60 wdm 2 type {kind}")
    for face in (HIT, CRITICAL):
        ring.ana.chooses("strike:bo:1", dice=[face, CHEST, 6])
    assert wounds(ring) == [{"subdual": 12 - n, "lethal": n} for n in (lethal, on_a_critical)]


@pytest.mark.parametrize(("length", "reach"), [("S", 1), ("A", 1), ("L", 2), ("XL", 2)])
def test_a_weapons_length_gives_its_reach(length, reach):
    weapon = f"Pole length {length}"
    assert armed(weapon, apart=reach).option("strike:bo:1").allows.hex[0] == (0, 0)
    assert (0, 0) not in armed(weapon, apart=reach + 1).option("strike:bo:1").allows.hex
    assert "strike:bo:1" not in armed(weapon, apart=reach + 2).options


@pytest.mark.parametrize(
    ("length", "asked"), [("L", ("ana", "turn")), ("XL", ("bo", "counterattack"))]
)
def test_only_the_longest_weapons_have_a_zone_of_two(length, asked):
    ring = armed([], bo={"weapons": f"Pike length {length}"}, apart=3)
    ring.ana.chooses("move", hex=[1, 0])
    assert ring.asks == asked
    assert length == "L" or ring.options == ["strike:ana:1", "decline"]


def test_a_free_attack_may_use_a_weapon_that_does_not_shoot_and_has_no_second_attack():
    both = {"weapons": "Knife score 60 second full; Gun 1d6 range 9", "holding": ["Knife", "Gun"]}
    ring = armed([], bo=both, apart=2)
    ring.ana.chooses("move", hex=[1, 0])
    assert ring.options == ["strike:ana:1", "kick:ana", "decline"]
    ring.bo.chooses("strike:ana:1", dice=[HIT, CHEST, 4])
    assert wounds(ring) == [{"subdual": 0, "lethal": 4}]


def test_a_full_second_attack_always_follows():
    ring = armed("Knife score 60 second full")
    ring.ana.chooses("strike:bo:1", dice=[HIT, CHEST, 1, HIT, CHEST, 2])
    assert ([roll.needed for roll in ring.rolls("strike")], ring.damage_to("bo")) == (
        [8, 8],
        [1, 2],
    )


def test_an_average_second_attack_follows_only_a_miss_and_costs_the_wda():
    ring = armed("Longsword score 60 second average")
    ring.ana.chooses("strike:bo:1", dice=[HIT, CHEST, 1])
    ring.ana.chooses("strike:bo:1", dice=[MISS])
    ring.ana.chooses("try_again", dice=[HIT, CHEST, 3])
    assert (ring.rolls("strike")[-1].needed, ring.ana.condition_names) == (6 - 4, ["open"])
    assert ring.damage_to("bo") == [1, 3]


def defending(ana):
    """Ana declares a long Defend in phase 10, and Bo acts next."""
    ring = duel(
        {"pca": 3, "cda": 2} | ana, QUICK | TRAINED | {"dft": 1, "holding": ["map"], "offhand": 20}
    )
    ring.ana.chooses("defend")
    return ring


def test_defend_makes_the_defence_half_as_much_again_until_its_phase_ends():
    ring = defending({"unarmed_combat": 0, "brawling": 60})
    for _ in range(3):
        ring.bo.chooses("hand_blows:ana", dice=[MISS])
    ring.ana.chooses("pass")
    ring.bo.chooses("hand_blows:ana", dice=[MISS])
    assert [roll.needed for roll in ring.rolls()] == [12 - 8, 12 - 8, 12 - 8, 12 - 5]


def test_a_trained_defender_gets_a_free_attack_on_whoever_misses():
    ring = defending({})
    ring.bo.chooses("hand_blows:ana", dice=[HIT, CHEST, 1])
    ring.bo.chooses("hand_blows:ana", dice=[MISS])
    assert ring.asks == ("ana", "counterattack")
    ring.ana.chooses("kick:bo", dice=[HIT, CHEST, 4])
    assert (ring.damage_to("bo"), ring.asks) == ([4], ("bo", "turn"))


@pytest.mark.parametrize(
    ("facing", "d100", "damage"), [(3, CHEST, 1), (3, SKULL, 5), (0, CHEST, 5)]
)
@pytest.mark.parametrize("option", ["strike:bo:1", "kick:bo"])
def test_a_shield_adds_to_some_locations_against_the_front(option, facing, d100, damage):
    shield = {"value": 4, "locations": "4-9, 21"}
    ring = armed("Axe score 60", bo={"armour": 1, "shield": shield, "facing": facing})
    ring.ana.chooses(option, dice=[HIT, d100, 6])
    assert ring.damage_to("bo") == [damage]


def test_a_shield_takes_a_hand():
    shielded = {"shield": {"value": 4, "locations": [4, 5]}}
    assert "grapple:bo" not in duel(shielded).options
    assert "hand_blows:bo" not in armed("Axe", shielded).options


GUN = "Gun 2d10 range 4 score 60"


@pytest.mark.parametrize(
    ("apart", "to_hit", "damage"),
    [
        (1, 1, 20),
        (2, 1, 20),
        (4, 0, 20),
        (5, -1, 18),
        (8, -1, 18),
        (16, -2, 15),
        (17, -5, 10),
        (30, -5, 10),
    ],
)
def test_the_range_steps_and_that_only_cda_defends(apart, to_hit, damage):
    ring = armed(GUN, bo={"conditions": ["prone"]}, options={"board_radius": 30}, apart=apart)
    ring.ana.chooses("shoot:bo:1", dice=[HIT, CHEST, 10, 10])
    assert (ring.rolls("shoot")[0].needed, ring.damage_to("bo")) == (12 + to_hit + 2 - 1, [damage])


def test_a_shot_carries_eight_times_its_range_and_one_combat_move():
    def offered(apart):
        return (
            "shoot:bo:1"
            in armed("Gun 1d6 range 1", options={"board_radius": 10}, apart=apart).options
        )

    assert (offered(9), offered(10)) == (True, False)


def test_a_combat_move_and_cover_spoil_a_shot():
    ring = armed(GUN, options={"blocked": [[3, 0]]}, apart=4)
    ring.ana.chooses("shoot:bo:1", hex=[1, 0], dice=[MISS])
    assert terms(ring.rolls()[0])[1:3] == [("combat move", -1), ("cover from an obstacle", -5)]


def test_a_shooter_in_a_foes_zone_needs_a_dft_ast_or_loses_the_action():
    ring = armed(GUN + " shots 1")
    ring.ana.chooses("shoot:bo:1", dice=[FAILED])
    ring.ana.chooses("shoot:bo:1", dice=[SAVED, MISS])
    assert [(roll.purpose, roll.needed) for roll in ring.rolls()] == [
        ("a_steady_aim", 6), ("a_steady_aim", 6), ("shoot", 12)
    ]  # fmt: skip


def test_reloading_and_readying_are_actions_and_dropping_is_free():
    ring = armed(GUN + " shots 1 2h; Knife", apart=4)
    ring.ana.chooses("shoot:bo:1", dice=[MISS])
    assert "shoot:bo:1" not in ring.options
    ring.ana.chooses("reload:1")
    assert "shoot:bo:1" in ring.options
    ring.ana.chooses("ready:2")
    ring.ana.chooses("drop:1")
    assert (now(ring), ring.ana.actions_used, ring.ana.sheet.holding) == ((1, 7), 3, ())
    ring.ana.chooses("ready:lying:1")
    assert (now(ring), ring.ana.sheet.holding) == ((1, 6), ("Knife",))


def test_a_limblock_leaves_the_weapon_on_the_victims_hex():
    ring = duel(bo={"weapons": "Knife"})
    hold(ring, "limblocked")
    assert (ring.bo.sheet.weapons, [each.hex for each in ring.state.lying]) == ((), [(1, 0)])


def test_a_beast_only_uses_its_natural_weapons_and_its_limbs_are_legs():
    beast = {"body": "beast"}
    ring = armed("Bite score 60", beast, beast)
    assert [option for option in ring.options if ":" in option] == ["strike:bo:1"]
    ring.ana.chooses("strike:bo:1", dice=[HIT, FOREARM, 1])
    assert "Bo is hit on the foreleg (location 27)." in ring.narration()


def test_a_step_onto_rough_ground_takes_two_phases():
    ring = armed([], options={"terrain": [{"kind": "rough", "hexes": [[-1, 0]]}]})
    ring.ana.chooses("move", hex=[-1, 0])
    assert now(ring) == (1, 8)


def test_a_door_takes_a_phase_and_an_approach_opens_it():
    wall = {"kind": "wall", "hexes": [[1, r] for r in range(-4, 4) if r]}
    options = {"terrain": [wall, {"kind": "door", "hexes": [[1, 0]]}], "board_radius": 4}
    ring = armed([], options=options, apart=4)
    ring.ana.chooses("open_door:1,0")
    ring.ana.chooses("shut_door:1,0")
    ring.ana.chooses("approach:bo")
    ring.ana.chooses("approach:bo")
    assert (ring.ana.at, now(ring)) == ((2, 0), (1, 5))


def test_a_fighter_on_an_exit_may_flee():
    ring = armed([], options={"terrain": [{"kind": "exit", "hexes": [[0, 0]]}]})
    ring.ana.chooses("flee")
    assert (ring.ana.out, ring.state.winner) == ("fled", "blue")


def test_health_below_0_is_shown():
    ring = duel(options={"gm_ends": True})
    ring.gm("damage", fighter="bo", amount=27)
    assert (ring.bo.health, ring.bo.shape) == (-3, "spent")
    assert any("has -3 health left" in line for line in ring.narration())


@pytest.mark.parametrize(
    ("minutes", "left"), [(59, (5, 9)), (24 * 60 - 1, (0, 9)), (48 * 60, (0, 3))]
)
def test_rest_heals_subdual_damage_by_the_ten_minutes_and_lethal_by_the_day(minutes, left):
    ring = duel({"hlh": 20})
    rested = ring.fight.rules.rested(ring.ana.sheet, {"subdual": 10, "lethal": 9}, minutes)
    assert tuple(rested.values()) == left


@pytest.mark.parametrize(("own", "score"), [([], None), ("Axe score 70", None), ("sword 40%", 40)])
def test_whoever_picks_up_anothers_weapon_uses_their_own_skill_with_it(own, score):
    ring = armed("Sword score 95 x2", bo=QUICK | {"weapons": own, "holding": []})
    ring.ana.chooses("drop:1")
    ring.ana.chooses("pass")
    ring.bo.chooses("ready:lying:1")
    (held,) = ring.bo.sheet.ready_weapons
    assert (held.score, held.wdm) == (score, "2")


def test_a_weapon_that_comes_back_to_its_owner_has_their_skill_again():
    ring = armed("Sword score 95", bo=QUICK)
    ring.ana.chooses("drop:1")
    ring.ana.chooses("wait")
    ring.bo.chooses("ready:lying:1")
    ring.ana.chooses("wait")
    ring.bo.chooses("drop:1")
    ring.bo.chooses("pass")
    ring.ana.chooses("ready:lying:1")
    assert [each.score for each in ring.ana.sheet.ready_weapons] == [95]


SHIELD = {"shield": {"value": 3, "locations": "4-9"}}


def test_a_shield_is_something_held_against_a_trained_attacker_who_is_prone():
    ring = armed([], TRAINED | {"conditions": ["prone"]}, SHIELD)
    ring.ana.chooses("hand_blows:bo", dice=[MISS, MISS])
    assert ("attacker Prone", -10) in terms(ring.rolls()[0])


def test_a_shield_and_an_object_leave_no_hand_to_defend_with():
    assert armed([], SHIELD).ana.sheet.weapon_defence > 0
    assert armed([], SHIELD | {"holding": ["torch"]}).ana.sheet.weapon_defence == 0
