"""The four things that shape the runner, and running the rules again from a log."""

from hashlib import sha256

import msgpack
import pytest
from msgspec.structs import replace

from haymaker.kernel import events
from haymaker.kernel.prompts import Answer
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.rerun import Departed, rerun
from haymaker.kernel.runner import Runner
from haymaker.log.memory import MemoryLog
from haymaker.referee.referee import Referee
from haymaker.rules.flurry import checks
from tests.flurry.bouts import FAILURE, PARTIAL, SUCCESS, duel
from tests.support.ring import encounter, fair_fight


class Notebook:
    def __init__(self, state):
        self.state, self.written = state, []

    def write(self, event):
        self.state = event.apply(self.state)
        self.written.append(event.wire_name())
        return len(self.written)


def test_the_runner_suspends_until_a_draw_gives_it_faces():
    fight = duel().fight
    notebook = Notebook(fight.checkpoint)
    runner = Runner(fight.rules, notebook)
    runner.begin()
    runner.choose(Answer("flurry:bo"))
    assert notebook.written == ["prompt_opened", "option_chosen"]
    assert (runner.asked, runner.awaited_roll.dice, runner.awaited_roll.sides) == (None, 2, 10)
    runner.roll((8, 8))
    assert runner.awaited_roll.purpose == "damage"
    runner.roll((3,))
    assert (runner.awaited_roll, runner.asked.prompt.kind) == (None, "good_thing")


def test_a_ruling_in_mid_action_withdraws_the_prompt_and_asks_it_afresh():
    fight = duel()
    fight.ana.chooses("flurry:bo", [*SUCCESS, 3])
    withdrawn = fight.prompt.id
    logged = fight.gm("apply_condition", fighter="bo", condition="prone")
    assert [event.wire_name() for event in logged] == [
        "condition_imposed", "prompt_withdrawn", "condition_began", "prompt_opened",
    ]  # fmt: skip
    assert (logged[1].prompt, fight.options) == (withdrawn, ["extra_blow", "grab", "shove", "none"])


def test_a_prompt_that_a_ruling_leaves_with_no_options_is_void():
    fight = duel()
    fight.ana.chooses("flurry:bo", PARTIAL)
    fight.gm("move_fighter", fighter="bo", hex=[4, 0])
    assert (fight.asks, fight.bo.health) == (("bo", "turn"), 20)


def test_a_rewind_reopens_a_prompt_in_mid_action_under_a_new_id():
    fight = duel()
    fight.ana.chooses("flurry:bo", PARTIAL)
    asked = fight.prompt.id
    fight.ana.chooses("settle", [6])
    fight.gm("rewind", prompt=asked)
    assert (fight.prompt.id, fight.bo.health) == (fight.fight.seq, 20)
    fight.ana.chooses("press", [1])
    assert (fight.asks, fight.bo.health) == (("ana", "good_thing"), 19)


def test_a_rewind_can_go_to_a_prompt_that_another_rewind_voided():
    fight = duel()
    first = fight.prompt.id
    fight.ana.chooses("flurry:bo", [*SUCCESS, 6])
    second = fight.prompt.id
    fight.gm("rewind", prompt=first)
    assert fight.fight.is_voided(second)
    fight.ana.chooses("trip:bo", SUCCESS)
    tripped = fight.fight.seq
    fight.gm("rewind", prompt=second)
    assert (fight.bo.health, fight.bo.conditions, fight.asks) == (14, (), ("ana", "good_thing"))
    assert (fight.fight.is_voided(second), fight.fight.is_voided(tripped)) == (False, True)


def test_a_rewind_leaves_the_table_alone_and_never_deals_a_link_twice():
    table = fair_fight(encounter("flurry", ana={}, bo={}))
    asked = table.fight.prompt
    answer = {"type": "answer", "option": asked.whole.default}
    table.send("gm", answer | {"prompt": asked.id})
    table.send("gm", {"type": "hand_over", "fighters": ["bo"], "control": "gm"})
    kept = table.fight.table
    table.send("gm", {"type": "rewind", "prompt": asked.id})
    assert table.fight.table == kept
    table.send("gm", answer | {"prompt": table.fight.prompt.id})
    links = [x.event.link for x in table.logged if isinstance(x.event, events.DrawRevealed)]
    assert len(set(links)) == len(links) == 3


def test_a_hidden_fighters_numbers_are_sealed_and_the_rest_of_the_roll_is_public():
    fight = duel(ana={"hidden": True, "bod": 5})
    fight.ana.chooses("flurry:bo", FAILURE)
    record = next(x.record for x in fight.logged if x.event is fight.rolls("flurry")[0])
    body, private = msgpack.unpackb(record.body), msgpack.unpackb(record.sealed)
    assert (body["faces"], body["outcome"], body["sealed_for"]) == ([3, 3], "failure", ["ana"])
    assert not body.keys() & {"modifiers", "total", "needed"}
    assert (body["seal"], private["total"]) == (sha256(record.sealed).digest(), 11)
    salts = [msgpack.unpackb(each.sealed)["salt"] for each in fight.sealed_records()]
    assert ({len(salt) for salt in salts}, len(set(salts))) == ({16}, len(salts))


def test_the_public_state_folds_from_bodies_alone():
    fight = duel(bo={"hidden": True, "health": 9})
    fight.ana.chooses("flurry:bo", [*SUCCESS, 5])
    public = MemoryLog([each.with_sealed(None) for each in fight.records]).latest().state
    bo = public.fighters["bo"]
    assert public == fight.fight.public
    assert (bo.known_sheet, bo.health, bo.shape) == (None, None, "badly_hurt")


@pytest.mark.parametrize(
    ("kind", "change", "problem"),
    [
        (events.DamageTaken, {"amount": 9}, "a different value for amount"),
        (events.DiceRolled, {"modifiers": ()}, "a different value for modifiers"),
        (events.DiceRolled, {"faces": (11, 5)}, "it is not legal"),
        (events.OptionChosen, {"option": "escape"}, "it is not legal"),
    ],
)
def test_a_log_that_the_rules_would_not_give_is_caught_at_its_first_bad_event(
    kind, change, problem
):
    ring = duel()
    ring.ana.chooses("flurry:bo", [*SUCCESS, 3])
    fight = ring.fight
    bad = next(seq for seq, event in fight.trail if isinstance(event, kind))
    trail = [(seq, replace(e, **change) if seq == bad else e) for seq, e in fight.trail]
    with pytest.raises(Departed, match=f"event {bad}: .*{problem}"):
        rerun(fight.rules, fight.checkpoint, trail)


def test_a_change_to_a_rule_does_not_change_a_replay(monkeypatch):
    fight = duel()
    fight.ana.chooses("flurry:bo", [*SUCCESS, 3])
    monkeypatch.setattr(checks, "outcome", lambda bands, total: checks.Outcome.FAILURE)
    assert MemoryLog(fight.records).latest().state == fight.state


def test_a_fight_under_an_unknown_version_of_its_rules_is_not_played_on():
    fight = duel()
    fight.fight.lacks = "version 99 of Flurry"
    fight.referee = Referee(fight.dice_source, fight.limits)
    with pytest.raises(Refusal) as refused:
        fight.ana.chooses("end_turn")
    assert refused.value.code == Code.UNSUPPORTED_VERSION


def test_a_decision_that_was_never_stored_leaves_no_trace():
    fight = duel()
    before, logged = fight.fight, list(fight.logged)
    fight.ana.chooses("flurry:bo", PARTIAL)
    fight.fight, fight.logged = before, logged
    fight.ana.chooses("trip:bo", SUCCESS)
    assert MemoryLog(fight.records).latest() == fight.fight
