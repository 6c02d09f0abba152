"""A typed command does what was meant, or asks."""

import pytest

from haymaker.kernel.refusals import Refusal
from haymaker_client.terminal.commands import command_parser, free_roll

NAMES = {"jackal": "Jackal", "jackal-2": "Jackal 2", "tom": "Old Tom"}


@pytest.mark.parametrize(
    ("typed", "fields"),
    [
        ("damage Jackal 2 5", {"fighter": "jackal-2", "amount": 5}),
        ("damage Jackal 2", {"fighter": "jackal", "amount": 2}),
        ("damage Jackal 2 a beam", {"fighter": "jackal", "amount": 2, "reason": "a beam"}),
        ('damage "Jackal" 2 5 arrows', {"fighter": "jackal", "amount": 2, "reason": "5 arrows"}),
        ("damage fighter=Jackal 2 5", {"fighter": "jackal-2", "amount": 5}),
        ("heal old tom 3", {"fighter": "tom", "amount": 3}),
        ("remove_fighter Jackal 2 fled", {"fighter": "jackal-2", "reason": "fled"}),
        ("move_fighter Jackal 2 3,1", {"fighter": "jackal-2", "hex": [3, 1]}),
        ("edit_sheet Jackal 2 sheet.bod=5", {"fighter": "jackal-2", "sheet": {"bod": 5}}),
        ("hand_over Jackal 2 bot", {"fighters": ["jackal-2"], "control": "bot"}),
        (
            "apply_condition Jackal 2 Grabbed source=Old Tom",
            {"fighter": "jackal-2", "condition": "grabbed", "source": "tom"},
        ),
        (
            "damage Jackal 2 2d6 + 1 fire",
            {"fighter": "jackal-2", "amount": "2d6+1", "reason": "fire"},
        ),
        ("damage Jackal 2, Jackal 2", {"fighters": ["jackal-2", "jackal"], "amount": 2}),
        (
            "heal tom,Jackal and Jackal 2 d8",
            {"fighters": ["tom", "jackal", "jackal-2"], "amount": "d8"},
        ),
        ("damage fighters=tom,jackal 3", {"fighters": ["tom", "jackal"], "amount": 3}),
        (
            "apply_condition the watch Surprised",
            {"fighters": ["jackal", "jackal-2"], "condition": "surprised"},
        ),
        (
            "grant Old Tom, Jackal cover -1",
            {"fighters": ["tom", "jackal"], "name": "cover", "value": -1},
        ),
        ("remove_fighter tom and good riddance", {"fighter": "tom", "reason": "and good riddance"}),
        ("hand_over Jackal, Jackal 2 bot", {"fighters": ["jackal", "jackal-2"], "control": "bot"}),
        ("end The Watch", {"winner": "The Watch"}),
    ],
)
def test_a_name_of_several_words_is_not_split(typed, fields):
    command, _, text = typed.partition(" ")
    assert (
        command_parser.read(command, text, NAMES, {"The Watch": ["jackal", "jackal-2"]}) == fields
    )


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Jackal 2 5 arrows", 'Type /damage "Jackal" 2 5 arrows or /damage "Jackal 2" 5 arrows'),
        ("Old Tom, Jakal 5", "no fighter or side is called 'Jakal'; did you mean"),
        ("Old Tom Jackal 5", "put a comma between"),
        ("Old Tom 2 d6", "write dice as one word, such as 2d6"),
        ("Jackal 3 5", "'5' is left over"),
        ("Old Tom 2 + 5", "'+ 5' is left over"),
    ],
)
def test_damage_that_could_be_misread_is_asked_about(text, question):
    with pytest.raises(Refusal) as refused:
        command_parser.read("damage", text, NAMES)
    assert question in refused.value.message


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("2D6 + 1", {"dice": "2d6+1"}),
        ("1d20 - 1 climb", {"dice": "1d20-1", "label": "climb"}),
        ("needed=8 9 + 2d6 a b", {"dice": "9+2d6", "label": "a b", "needed": 8}),
        ("d20 fighter=Jackal 2 spot", {"dice": "1d20", "fighter": "jackal-2", "label": "spot"}),
        ("2d10 faces=0 7 luck", {"dice": "2d10", "typed_faces": "0 7", "label": "luck"}),
        ("4dF faces=+,-,0,+", {"dice": "4dF", "typed_faces": "+,-,0,+"}),
        ('1d20 "x=1 +1 sword"', {"dice": "1d20", "label": "x=1 +1 sword"}),
    ],
)
def test_a_roll_is_read_whole(text, fields):
    assert free_roll.read(text, NAMES) == fields


@pytest.mark.parametrize("text", ["", "1d20 5", "1d20 neded=5", "1d20 needed=5 5"])
def test_a_roll_that_could_be_misread_is_refused(text):
    with pytest.raises(Refusal):
        free_roll.read(text, NAMES)
