import pytest

from haymaker.kernel.refusals import Refusal
from haymaker.rosters import read_encounter
from haymaker.rules.freeform.forms import FreeformSheet

ROSTER = """\
Name;HP;Armor Class;STR;CON;Notes;Attacks
Ana;12;15;+3;1;tall;Sword: 1d20+STR vs Armor_Class, 1d8+STR
Bo;7;12;-1;;;"Bite: 1d6; Spit: 1d4, range 3"
"""


def test_other_columns_of_numbers_become_the_sheets_own():
    read = read_encounter(ROSTER.encode())
    ana, bo = (FreeformSheet.read(each.sheet, "sheet") for each in read.fighters)
    assert read.ruleset == "freeform"
    assert read.warnings == ("Skipped the column 'Notes', which Freeform has no use for.",)
    assert (ana.health, ana.numbers) == (12, {"Armor_Class": 15, "STR": 3, "CON": 1})
    assert (ana.attacks[0].name, ana.attacks[0].damage) == ("Sword", "1d8+STR")
    assert bo.numbers == {"Armor_Class": 12, "STR": -1}
    assert [(each.name, each.range) for each in bo.attacks] == [("Bite", 1), ("Spit", 3)]


@pytest.mark.parametrize(
    ("clean", "typed", "message"),
    [
        (";15;", ";15 (mail);", r"row 2: Ana: .* should be a whole number, not '15 \(mail\)'"),
        ("HP", "Helth", "did you mean Health"),
        ("Sword:", "Sword", "row 2: Ana: Attacks has 'Sword 1d20.*should read like"),
        ("1d8+STR", "1d8+STT", "row 2: Ana: .*STT"),
    ],
)
def test_a_slip_is_refused_by_name(clean, typed, message):
    with pytest.raises(Refusal, match=message):
        read_encounter(ROSTER.replace(clean, typed).encode())


def test_a_column_that_is_nearly_numbers_is_skipped_with_the_reason():
    read = read_encounter(b"Name,AC,Attacks\nAna,15 (mail),Bite: 1d6\n")
    assert read.warnings == (
        "Skipped the column 'AC', because '15 (mail)' in row 2 is not a whole number.",
    )


def test_a_flurry_roster_with_a_column_of_attacks_is_still_flurrys():
    read = read_encounter(b"name,bod,attacks\nAna,3,2\nBo,2,1\n")
    assert read.ruleset == "flurry"
    assert read.warnings == ("Skipped the column 'attacks', which Flurry has no use for.",)
