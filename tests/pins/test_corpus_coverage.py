"""The corpus reaches all that the recorded rules can do. This reads the recordings alone."""

from functools import cache
from itertools import product

import pytest

from tests.pins.corpus import RecordedFight, recorded_rule_sets
from tests.pins.features import features

RECORDED = {(each["name"], each["version"]): each for each in recorded_rule_sets()}

# Only a server writes these, so the recorded stores hold them.
IN_THE_STORES = {"fight_continued", "link_issued", "link_revoked", "webhook_changed"}

each_rule_set = pytest.mark.parametrize("key", RECORDED, ids=lambda key: f"{key[0]}-{key[1]}")


@cache
def reached(key):
    recorded = RECORDED[key]
    fights = map(RecordedFight, recorded["fights"])
    return set().union(*(features(fight.events, recorded["options"]) for fight in fights))


def unreached(key, *columns):
    """Return each combination of one value from every column that no fight reaches."""
    return set(product(*columns)) - reached(key)


def test_the_first_version_of_both_rule_sets_is_recorded():
    assert {("flurry", 1), ("aftermath", 1)} <= RECORDED.keys()


@each_rule_set
def test_every_action_and_every_answer_is_chosen(key):
    assert not unreached(key, ["action"], RECORDED[key]["actions"])
    for kind, answers in RECORDED[key]["prompts"].items():
        assert not unreached(key, ["answer"], [kind], answers)
    hows = ["answered", "only_option", "timeout", "standing_order"]
    assert not unreached(key, ["option_chosen"], ["how"], hows)


@each_rule_set
def test_every_condition_begins_ends_and_is_imposed(key):
    kinds = ["condition_began", "condition_ended", "condition_imposed"]
    assert not unreached(key, kinds, RECORDED[key]["conditions"])


@each_rule_set
def test_every_type_of_event_occurs_and_so_every_ruling(key):
    assert not unreached(key, ["event"], set(RECORDED[key]["events"]) - IN_THE_STORES)


@each_rule_set
def test_every_option_is_set(key):
    assert not unreached(key, ["option"], RECORDED[key]["options"])


@each_rule_set
def test_there_are_witnesses_hidden_sheets_rewinds_forks_and_unfinished_fights(key):
    fights = RECORDED[key]["fights"]
    levels = {level for fight in fights for _, level, _ in fight["report"]["rolls"]}
    assert {"witnessed", "committed", "degraded", "entered"} <= levels
    assert not unreached(key, ["sealed"], ["fighter_joined", "dice_rolled", "prompt_opened"])
    assert not unreached(key, ["event"], ["rewound", "fight_forked", "unsealed"])
    assert {fight["ending"]["state"]["status"] for fight in fights} >= {"live", "finished"}


def test_every_flurry_check_has_every_outcome():
    checks = ["flurry", "grab", "shove", "trip", "escape"]
    outcomes = ["complete_success", "success", "partial_success", "failure", "complete_failure"]
    assert not unreached(("flurry", 1), ["outcome"], checks, outcomes)


def test_every_aftermath_roll_has_every_outcome_and_every_table_every_row():
    key = ("aftermath", 1)
    attacks = ["hand_blows", "kick", "leaping_kick", "grapple", "throw"]
    saves = "a_free_attack an_extra_metre avoiding_daze breakfall escape resisting_shock"
    assert not unreached(key, ["outcome"], attacks, ["critical", "hit", "miss"])
    assert not unreached(key, ["outcome"], saves.split(), ["success", "failure"])
    assert not unreached(key, ["throw_resolved"], ["row"], ["0-1", "2-3", "4-6", "7-9", "10+"])
    assert not unreached(key, ["effect"], range(12))
    assert not unreached(key, ["located"], ["grapple", "throw"], range(1, 31))
