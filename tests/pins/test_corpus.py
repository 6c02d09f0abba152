"""Fights that a release recorded replay to the same state, verify, and go on."""

import pytest

from tests.pins.corpus import (
    RecordedFight,
    check_fight,
    check_forms,
    recorded_rule_sets,
    summary_of,
)
from tests.pins.going_on import assert_goes_on
from tests.pins.hosted import forked, imported
from tests.pins.recordings import assert_unchanged, plain
from tests.support.internals import verify

each_rule_set = pytest.mark.parametrize(
    "recorded", recorded_rule_sets(), ids=lambda each: f"{each['name']}-{each['version']}"
)


def fights_of(recorded):
    return map(RecordedFight, recorded["fights"])


@each_rule_set
def test_each_fight_replays_to_the_same_state(recorded):
    for fight in fights_of(recorded):
        check_fight(fight)


@each_rule_set
def test_each_fight_verifies_with_the_same_grades(recorded):
    for fight in fights_of(recorded):
        report = plain(verify(fight.file()))
        assert report["verdict"] == "pass", (fight.name, report["first_bad"])
        assert_unchanged(summary_of(report), fight.report, fight.name)


@each_rule_set
def test_a_spectators_copy_of_a_fight_with_hidden_sheets_is_not_accused(recorded):
    hiding = [fight for fight in fights_of(recorded) if any(part[1] for part in fight.parts)]
    assert hiding
    for fight in hiding:
        report = plain(verify(fight.file(sealed_parts=False)))
        assert report["first_bad"] is None, fight.name


@each_rule_set
def test_sheets_and_options_are_still_accepted_and_mean_the_same(recorded):
    check_forms(recorded)


@each_rule_set
async def test_each_unfinished_fight_goes_on_from_its_open_prompt(recorded, site):
    unfinished = [fight for fight in fights_of(recorded) if fight.ending["prompt"]]
    assert unfinished
    for fight in unfinished:
        shelved = await imported(site, fight.file())
        moment = await shelved.read()
        assert_unchanged(moment["state"]["fighters"], fight.ending["state"]["fighters"], fight.name)
        await assert_goes_on(await forked(shelved, fight.ending["prompt"]["id"]))
