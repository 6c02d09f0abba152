"""What narration calls people, and what it does without a rule set's wording."""

from haymaker.kernel import events
from haymaker.kernel.events import Names
from tests.support.ring import Ring, encounter


def test_a_rule_set_with_no_wording_is_still_told():
    names = Names({"ana": "Ana", "bo": "Bo"}, {})
    began = events.ConditionBegan("bo", "tied_up", "rope_trick", source="ana")
    assert began.narrate(names) == "Bo is Tied Up by Ana (rope trick)."
    moved = events.FighterMoved("bo", ((1, 2),), "gust")
    assert moved.narrate(names) == "Bo moves to [1, 2] (gust)."


def test_a_name_is_never_read_as_a_template():
    ring = Ring(encounter("aftermath", ana={"name": "{why}"}, bo={"name": "{0}"}, cy={}))
    ring.gm("apply_condition", fighter="bo", condition="motionless", source="ana")
    assert "{0} is held Motionless by {why}, by the GM's ruling." in ring.narration()


def test_the_gm_is_said_to_answer_only_for_fighters_whom_others_run():
    ring = Ring(encounter("aftermath", ana={}, bo={"control": "gm"}))
    for _ in "ab":
        ring.gm("answer", prompt=ring.prompt.id, option="wait")
    assert [line for line in ring.narration() if "chooses" in line] == [
        "Ana chooses: Wait a phase (answered by the GM).",
        "Bo chooses: Wait a phase.",
    ]


def test_a_latecomer_who_was_rewound_away_keeps_their_name():
    ring = Ring(encounter("aftermath", ana={}, bo={}))
    before = ring.prompt.id
    ring.gm("add_fighters", fighters=[{"id": "x1", "name": "The Ogre"}])
    ring.gm("damage", fighter="x1", amount=1)
    ring.gm("rewind", prompt=before)
    assert "x1" not in ring.state.fighters
    assert "The GM deals 1 damage to The Ogre." in ring.narration()
