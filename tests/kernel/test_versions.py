"""Which edits to a rule set are free, and what becomes of a log that this release cannot play."""

import dataclasses
from collections.abc import Mapping
from typing import ClassVar

import msgspec
import pytest
from msgspec.structs import replace

from haymaker import audit, bots, rules
from haymaker.bots import policies
from haymaker.kernel import events
from haymaker.kernel.codec import encode
from haymaker.kernel.procedures import Ask, Throw
from haymaker.kernel.records import EMPTY, Head, Record, Unsupported, chain_hash
from haymaker.kernel.refusals import Refusal
from haymaker.kernel.study import Study
from haymaker.kernel.views import EVERYTHING
from haymaker.log import fightfile
from haymaker.log.memory import MemoryLog
from haymaker.odds import prompt_odds, studies
from haymaker.referee.referee import Referee
from haymaker_server.wire import schemas
from haymaker_server.wire.errors import as_refusal
from tests.archive.past import ELSEWHERE
from tests.support import third_ruleset
from tests.support.random_play import RandomPlay, random_fight
from tests.support.third_ruleset import Tag, TagFighter, TagSheet, TagState

MEDDLING = {"rulings", "rewinds", "witnesses"}


def verified(fight, records):
    header = fightfile.signed_header(fight, Head(records[-1].seq, records[-1].hash), ELSEWHERE)
    return audit.verify(fightfile.FightFile(header, records))


def verdicts(table, records=None):
    report = verified(table.fight.id, records or table.records)
    return {name: report.checks[name].verdict for name in ("log", "dice", "rules")}


def restart(table):
    table.fight, table._log = MemoryLog(table.records).latest(), None
    table.referee = Referee(table.dice_source, table.limits)


def tag_fight(monkeypatch, ruleset, answers=3):
    """Its fighters are hardy, so it is still going after the answers."""
    monkeypatch.setattr(rules, "RULESETS", [ruleset])
    fighters = [each | {"sheet": {"puff": 9}} for each in third_ruleset.ENCOUNTER["fighters"]]
    play = RandomPlay("tag", 1, encounter={"ruleset": "tag", "fighters": fighters})
    for _ in range(answers):
        play.step()
    return play


def reworded(ruleset):
    """The same rules, with every question, label, term and detail in other words."""

    def other_options(options, state):
        return [replace(each, label=each.label[::-1]) for each in options(state)]

    def other_roll(roll):
        terms = roll and tuple(replace(each, source="a term") for each in roll.modifiers)
        return roll and replace(roll, modifiers=terms, detail="in other words")

    def reword(request):
        if isinstance(request, Ask):
            return replace(
                request, question="Well?", options=lambda s: other_options(request.options, s)
            )
        if isinstance(request, Throw):
            return Throw(lambda state: other_roll(request.roll(state)))
        return request

    class Reworded(type(ruleset)):
        def play(self):
            procedure, reply = super().play(), None
            while True:
                reply = yield reword(procedure.send(reply))

    return Reworded()


@pytest.mark.parametrize("ruleset", rules.current().values(), ids=lambda each: each.name)
def test_wording_is_free_to_change_in_the_middle_of_a_fight(ruleset, monkeypatch):
    play = RandomPlay(ruleset.name, 3, MEDDLING, fighters=3, options={"round_limit": 3})
    while len(play.table.logged) < 60 or not play.table.fight.prompt or play.table.fight.table.draw:
        play.step()
    monkeypatch.setattr(rules, "RULESETS", [reworded(ruleset)])
    restart(play.table)
    play.meddles_left = 0
    table = play.finish()
    asked = [each.event for each in table.logged if isinstance(each.event, events.PromptOpened)]
    assert {"Well?", "What do you do?"} <= {each.question for each in asked}
    assert verified(table.fight.id, table.records).verdict == "pass"


@dataclasses.dataclass(frozen=True, slots=True)
class LongerSheet(TagSheet):
    luck: int = 0

    def derived(self):
        return {"fortune": self.luck + 1}


class LongerFighter(TagFighter, frozen=True, kw_only=True):
    known_sheet: LongerSheet | None = msgspec.field(name="sheet")


class LongerState(TagState, frozen=True, kw_only=True):
    fighter_type: ClassVar = LongerFighter
    sheet_type: ClassVar = LongerSheet

    fighters: Mapping[str, LongerFighter] = {}


class Longer(Tag):
    state_type = LongerState


def test_a_sheet_field_with_a_default_is_free_to_add(monkeypatch):
    play = tag_fight(monkeypatch, Tag())
    play.table.send("gm", {"type": "edit_sheet", "fighter": "bo", "sheet": {"dash": 2}})
    monkeypatch.setattr(rules, "RULESETS", [Longer()])
    restart(play.table)
    assert set(verdicts(play.finish()).values()) == {"pass"}


@pytest.mark.parametrize(
    ("wrote", "reads", "lacks"),
    [
        (Longer(), [Tag()], "the sheet field 'luck'"),
        (type("Later", (Tag,), {"version": 2})(), [Tag()], "version 2 of Tag"),
        (Tag(), [], "version 1 of Tag"),
    ],
)
def test_a_log_that_cannot_be_played_is_read_and_its_dice_verify(wrote, reads, lacks, monkeypatch):
    play = tag_fight(monkeypatch, wrote, answers=8)
    table, health = play.table, [each.health for each in play.table.fight.state.fighters.values()]
    monkeypatch.setattr(rules, "RULESETS", reads)
    restart(table)
    assert [each.health for each in table.fight.state.fighters.values()] == health != [9, 9]
    with pytest.raises(Refusal, match=f"lacks {lacks}") as refused:
        play.step()
    assert refused.value.code == "unsupported_version"
    assert verdicts(table) == {"log": "pass", "dice": "pass", "rules": "unchecked"}
    assert verdicts(table, rewritten(table.records, with_a_loaded_die))["dice"] == "fail"


def rewritten(records, change):
    bodies = change([msgspec.msgpack.decode(record.body) for record in records])
    head, changed = EMPTY, []
    for body in map(encode, bodies):
        head = Head(head.seq + 1, chain_hash(head.hash, body))
        changed.append(Record(head.seq, body, head.hash))
    return changed


def with_a_loaded_die(bodies):
    last = [each for each in bodies if each["type"] == "dice_rolled"][-1]
    last["faces"] = [last["faces"][0] % 6 + 1]
    return bodies


def test_the_dice_are_checked_past_an_event_of_a_later_release(monkeypatch):
    def renamed(bodies):
        return [b | {"type": "dawn"} if b["type"] == "bout_began" else b for b in bodies]

    table = tag_fight(monkeypatch, Tag(), answers=8).table
    later = rewritten(table.records, renamed)
    assert verdicts(table, later) == {"log": "pass", "dice": "pass", "rules": "unchecked"}
    assert verdicts(table, rewritten(later, with_a_loaded_die))["dice"] == "fail"


def test_a_log_that_the_rules_no_longer_give_is_unsupported_and_not_damaged(monkeypatch):
    class Changed(Tag):
        def play(self):
            yield events.FightEnded(None, "round_limit")

    play = tag_fight(monkeypatch, Tag())
    monkeypatch.setattr(rules, "RULESETS", [Changed()])
    restart(play.table)
    with pytest.raises(Unsupported) as raised:
        play.step()
    assert as_refusal(raised.value).code == "unsupported_version"


class Patient(Study):
    def succeeds(self, roll, total):
        return False


class Second(Tag):
    version = 2
    study = Patient

    def tactics(self, state, menu):
        return menu.first("rest")


def advice(table):
    chance = prompt_odds(table.fight, EVERYTHING).options[0].chances.success
    return bots.choose("sensible", table.fight, int).option, str(chance)


def test_bots_and_odds_follow_the_version_of_each_fight(monkeypatch):
    old, new = (tag_fight(monkeypatch, each, answers=0).table for each in (Tag(), Second()))
    monkeypatch.setattr(rules, "RULESETS", [Tag(), Second()])
    for table in (old, new):
        restart(table)
    assert [table.fight.state.rules_version for table in (old, new)] == [1, 2]
    assert [advice(old), advice(new)] == [("tag:bo", "2/3"), ("rest", "0")]


def test_hints_can_still_be_registered_by_name(monkeypatch):
    monkeypatch.setitem(policies.TACTICS, "tag", Second().tactics)
    monkeypatch.setitem(studies.STUDIES, "tag", Patient)
    assert advice(tag_fight(monkeypatch, Tag(), answers=0).table) == ("rest", "0")


def test_a_third_rule_set_changes_no_published_schema(monkeypatch):
    before = schemas.protocol()["$defs"]
    third_ruleset.install(monkeypatch)
    after = schemas.protocol()["$defs"]
    assert {name for name in before if after[name] != before[name]} == {"State", "Event"}
    assert "bout" in after["TagV1TurnBegan"]["properties"]


def test_a_third_rule_set_survives_random_play(monkeypatch):
    third_ruleset.install(monkeypatch)
    for seed in range(5):
        table = random_fight("tag", seed, MEDDLING, encounter=third_ruleset.ENCOUNTER)
        assert set(verdicts(table).values()) == {"pass"}
