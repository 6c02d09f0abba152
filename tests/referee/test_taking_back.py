"""The GM can take back a granted modifier that no check has spent."""

import pytest

from haymaker.kernel import events
from haymaker.kernel.table import GM
from tests.audit.forgery import Scene, verify
from tests.flurry.bouts import duel
from tests.referee.refusing import refusal


def granted(scene, fighter):
    return [(each.source, each.value) for each in scene.fight.state.fighters[fighter].granted]


@pytest.mark.parametrize("ruleset", ["flurry", "aftermath"])
@pytest.mark.parametrize("hidden", [False, True])
def test_the_latest_of_that_name_goes_and_the_audit_lists_it(ruleset, hidden):
    scene = Scene(ruleset, bo={"hidden": hidden})
    for name, value in (("Cover", 1), ("Luck", 3), ("Cover", 2), ("Cover", 4)):
        scene.do(GM, "grant", fighter="bo", name=name, value=value)
    scene.do(GM, "take_back", fighter="bo", name="cover", reason="He stepped out")
    scene.do(GM, "take_back", fighter="bo", name="Cover", value=1)
    assert granted(scene, "bo") == [("Luck", 3), ("Cover", 2)]

    report = verify(scene)
    assert report.verdict == "pass"
    assert "takes back +4 (Cover) from Bo" in report.changes[-2].text
    assert ("Cover" in verify(scene, "ana").changes[-1].text) != hidden


def test_it_leaves_the_next_check_and_a_rewind_brings_it_back():
    scene = Scene()
    scene.do(GM, "grant", fighter="ana", name="Cover", value=2)
    before = scene.fight.prompt.id
    scene.do(GM, "take_back", fighter="ana", name="Cover")
    roll = scene.event(scene.play_until(events.DiceRolled, fighter="ana", purpose="flurry"))
    assert "Cover" not in [term.source for term in roll.modifiers]
    scene.do(GM, "rewind", prompt=before)
    assert granted(scene, "ana") == [("Cover", 2)]


def test_only_what_is_held_can_be_taken_back():
    fight = duel()
    fight.gm("grant", fighter="bo", name="Luck", value=1)
    assert refusal(fight, "gm", "take_back", fighter="bo", name="Cover")[1] == "name"
    assert refusal(fight, "gm", "take_back", fighter="bo", name="Luck", value=2)[1] == "name"
    assert refusal(fight, "gm", "take_back", fighter="cy", name="Luck")[1] == "fighter"
    assert refusal(fight, "bo", "take_back", fighter="bo", name="Luck")[0] == "forbidden"
