"""A refusal's message uses the form's words and fighters' names; its field stays a path."""

import pickle
import re

import pytest

from haymaker import rules
from haymaker.kernel.refusals import Refusal, invalid
from haymaker.referee.commands import COMMANDS, read_command
from tests.support.ring import fair_fight

ANA = {"name": "Ana"}
A_PATH = re.compile(r"\w_\w|\w\[\d|[a-z]\.[a-z]")


def refusal_of(act, *arguments):
    with pytest.raises(Refusal) as refused:
        act(*arguments)
    return refused.value


@pytest.mark.parametrize(
    ("ruleset", "given", "field", "message"),
    [
        ("flurry", {"sheet": {"armour": 9}}, "sheet.armour", "Armour should be at most 5"),
        ("flurry", {"sheet": {"damage_die": 1}}, "sheet.damage_die",
         "Damage die should be at least 2"),
        ("flurry", {"count": 0}, "count", "How many should be at least 1"),
        ("flurry", {"id": "a b"}, "id", "Id should be written like ana or thug-2"),
        ("flurry", {"at": [40, 0]}, "at", "Position: [40, 0] is taken, blocked or off the board"),
        ("flurry", {"sheet": {"bdo": 1}}, "sheet.bdo",
         "'bdo' is not a known key; did you mean bod?"),
        ("aftermath", {"sheet": {"str": "9"}}, "sheet.str", "Strength should be a whole number"),
        ("aftermath", {"sheet": {"weapons": "Axe score 200"}}, "sheet.weapons[0].score",
         "Axe: Score should be at most 100"),
        ("aftermath", {"sheet": {"pca": 7}}, "sheet.pca", "Phases Consumed in Action should be "
         "no more than the BAP, which is 6, or no Action could resolve"),
    ],
)  # fmt: skip
def test_a_fighter_is_named_and_so_is_the_field(ruleset, given, field, message):
    encounter = {"ruleset": ruleset, "fighters": [ANA, {"name": "Thug", **given}]}
    refusal = refusal_of(fair_fight, encounter)
    assert (refusal.code, refusal.field) == ("invalid", f"fighters[1].{field}")
    assert refusal.message == f"Thug: {message}"


@pytest.mark.parametrize("ruleset", rules.current().values(), ids=lambda each: each.name)
@pytest.mark.parametrize("wrong", [-(10**9), 10**9, "?", [[]], {"a": None}])
def test_no_field_of_a_sheet_or_the_options_is_refused_by_its_path(ruleset, wrong):
    refused = {}
    for form in (ruleset.state_type.sheet_type, ruleset.state_type.options_type):
        for key in form().written():
            try:
                form.read({key: wrong}, "fighters[3].sheet")
            except Refusal as refusal:
                refused[key] = refusal
    assert len(refused) > 15
    for key, refusal in refused.items():
        assert refusal.field.startswith(f"fighters[3].sheet.{key}")
        assert not A_PATH.search(refusal.message), refusal.message


@pytest.mark.parametrize("name", COMMANDS)
def test_no_field_of_a_command_is_refused_by_its_path(name):
    for key in set(COMMANDS[name].model_fields) - {"type"}:
        refusal = refusal_of(read_command, {"type": name, key: 1.5})
        assert refusal.field.startswith("command.")
        assert not A_PATH.search(refusal.message), refusal.message


def test_a_refusal_keeps_its_parts_on_the_way_from_a_worker():
    sent = pickle.loads(pickle.dumps(invalid("sheet.damage_die", "is odd").about("Bo\x1b[2J\n")))
    assert (sent.message, sent.field) == ("Bo [2J: Damage die is odd", "sheet.damage_die")
