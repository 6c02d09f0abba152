"""Bad input gets a refusal that names the field, and never any other exception."""

import random
from contextlib import suppress

import pytest

from haymaker.kernel.refusals import Refusal
from haymaker.referee.commands import COMMANDS, read_command
from haymaker.referee.encounters import Entrant
from haymaker.rules.flurry.forms import FlurryOptions, FlurrySheet
from tests.support.ring import encounter, fair_fight

ANSWER = {"type": "answer", "prompt": 9, "option": "move"}


def test_a_whole_float_is_taken_for_its_integer():
    command = read_command(ANSWER | {"prompt": 9.0, "hex": [1.0, -2.0]})
    assert repr((command.prompt, command.hex)) == "(9, (1, -2))"


@pytest.mark.parametrize(
    ("data", "field", "message"),
    [
        ([], "command", "Command should be a map"),
        ({}, "command.type", "Type is required"),
        ({"type": "anser"}, "command.type", "Type: 'anser' is not a command; did you mean answer?"),
        ({"type": "answer"}, "command.prompt", "Prompt is required"),
        (
            ANSWER | {"promt": 1},
            "command.promt",
            "'promt' is not a known key; did you mean prompt?",
        ),
        *[
            (ANSWER | {"prompt": bad}, "command.prompt", "Prompt should be ")
            for bad in (9.5, "9", True, -1, 2**53, float("nan"), float("inf"))
        ],
        (ANSWER | {"hex": [1, "2"]}, "command.hex[1]", "Hex should be a whole number"),
        (ANSWER | {"hex": 3}, "command.hex", "Hex should be a list"),
        (ANSWER | {"text": "\ud800"}, "command", "Command holds text that is not valid Unicode"),
        (
            {"type": "enlist", "commitment": "zz"},
            "command.commitment",
            "Commitment should be 32 bytes",
        ),
    ],
)
def test_a_refusal_names_the_field_and_the_problem(data, field, message):
    with pytest.raises(Refusal) as refused:
        read_command(data)
    assert refused.value.field == field
    assert refused.value.message.startswith(message)


def test_deep_nesting_is_refused_before_it_is_walked():
    nested = []
    for _ in range(5000):
        nested = [nested]
    with pytest.raises(Refusal, match="nested too deeply"):
        read_command(ANSWER | {"hex": nested})


def test_a_digest_is_raw_or_hex():
    raw, spelled = ({"type": "enlist", "commitment": c} for c in (b"\xab" * 32, "ab" * 32))
    assert read_command(raw) == read_command(spelled)


ODD = [
    None, True, 0, -1, 1, 2, 14, 2**64, 0.5, "", " ", "ana", "bo", "gm", "prone", "2d6", "x²", "\0",
    "player", "bot", "turn", b"b" * 32, [], [0, 0], [2, 2], [[1]], ["bo"], {}, {1: 2},
    {"damage": 3},
]  # fmt: skip


def scrambled(rng, fields):
    given = {name: rng.choice(ODD) for name in fields if rng.random() < 1.5 / len(fields)}
    return given | {
        name: rng.choice(ODD)
        for name, field in fields.items()
        if getattr(field, "is_required", bool)()
    }


def test_odd_values_in_any_field_of_any_command_are_refused_or_obeyed():
    rng, obeyed = random.Random(1), set()
    for name, kind in COMMANDS.items():
        table = fair_fight(encounter("flurry", ana={}, bo={"hidden": True}))
        for _ in range(300):
            command = scrambled(rng, kind.model_fields) | {"type": name}
            if name == "add_fighters":
                command["fighters"] = [{"name": "Cy"} | scrambled(rng, Entrant.model_fields)]
            if name == "edit_options":
                option = rng.choice(list(FlurryOptions.__dataclass_fields__))
                command["options"] = {option: rng.choice(ODD)}
            if name == "roll" and rng.random() < 0.7:
                command["dice"] = "2d6"
            if name == "edit_sheet":
                sheet = scrambled(rng, FlurrySheet.__dataclass_fields__)
                command |= {"fighter": "bo", "sheet": sheet}
            with suppress(Refusal):
                table.send(rng.choice(["gm", "gm", "ana"]), command)
                obeyed.add(name)
    assert obeyed >= {"add_fighters", "edit_options", "edit_sheet", "chat", "roll", "end"}
