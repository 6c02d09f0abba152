"""A working spreadsheet holds more than fighters."""

import pytest

from haymaker.kernel.refusals import Refusal
from haymaker.rosters import read_encounter

HEADER, ANA, CY, BO = "Name,Side,BOD,HP\n", "Ana,red,5,22\n", "Cy,red,4,18\n", "Bo,blue,3,9\n"
CLEAN = HEADER + ANA + CY + BO


def read(text, ruleset=None):
    return read_encounter(text.encode(), "", ruleset)


@pytest.mark.parametrize(
    ("row", "looks_like"),
    [
        ("Red total,red,9,40", "totals"),
        ("TOTAL:,,9,40", "totals"),
        ("Sub-total,,9,40", "totals"),
        ("Total red,,,40", "totals"),
        ("Average,,4.5,20", "totals"),
        (",Total,9,40", "totals"),
        (",,9,40", "totals"),
        ("Reinforcements,,,", "a note or a heading"),
        (",,,They flee at half health", "a note or a heading"),
        ("Note:,Bo arrives late", "a note or a heading"),
    ],
)
def test_a_row_that_is_no_fighter_is_skipped_with_a_warning(row, looks_like):
    found = read(f"{HEADER}{ANA}{CY}{row}\n{BO}")
    assert found.fighters == read(CLEAN).fighters
    (warning,) = found.warnings
    assert warning.startswith("Skipped row 4 (")
    assert warning.endswith(f"which looks like {looks_like}.")


@pytest.mark.parametrize("name", ["Total Recall", "Sumi", "Average Joe", "Notary", "Teetotal"])
def test_a_fighter_with_a_name_like_those_is_kept(name):
    found = read(f"{CLEAN}{name},blue,3,9\n")
    assert (found.fighters[-1].name, found.warnings) == (name, ())


def test_with_no_sides_a_lone_name_is_a_fighter_and_a_heading_is_not():
    found = read("name,bod\nPARTY\nAna,1\nBo\nFoes:\nCy,2")
    assert [each.name for each in found.fighters] == ["Ana", "Bo", "Cy"]
    assert found.warnings[1] == "Read row 4 ('Bo') as a fighter, though it has only a name."
    assert len(found.warnings) == 3
    assert len(read("name,bod\nAna,1\nPrinted on Friday").fighters) == 1


def test_a_row_that_sums_the_others_under_any_name_is_pointed_out():
    assert read(f"{HEADER}{ANA}{CY}Everyone,red,9,40").warnings == (
        "Read row 4 ('Everyone') as a fighter, though it sums the others.",
    )


def test_other_columns_are_named_in_one_warning():
    found = read("Name,Player,BOD,XP,Notes,Size,Side\nAna,Sam,5,300,Limps,M,red\n")
    assert found.fighters == read("name,bod,side\nAna,5,red").fighters
    assert found.warnings == (
        "Skipped the columns 'Player', 'XP', 'Notes' and 'Size', which Flurry has no use for.",
    )


@pytest.mark.parametrize(
    ("heading", "meant"),
    [("Helth", "Health"), ("Sied", "Side"), ("Current HP", "Health"), ("Wepons", "Weapons")],
)
def test_a_near_miss_is_still_an_error(heading, meant):
    with pytest.raises(Refusal, match=f"is not a column of Flurry; did you mean {meant}"):
        read(f"name,bod,Notes,{heading}\nAna,1,,2")


def test_numbers_under_a_hash_are_pointed_out_unless_they_count_the_rows():
    assert "head it Count" in read("#,name,bod\n6,Rat,1").warnings[0]
    assert read("#,name,bod\n1,Rat,1\n2,Cat,1").warnings == ()


@pytest.mark.parametrize("corner", ["Name", "", "Stat", "Friday,,,\n\nCharacter"])
def test_a_column_for_each_fighter(corner):
    turned = f"{corner},Ana,Cy,Bo\nSide,red,red,blue\nBOD,5,4,3\n\nHP,22,18,9\n"
    assert read(turned) == read(CLEAN)
    with pytest.raises(Refusal, match=r"^column C: Cy: BOD should be at most 15, not 44$"):
        read(turned.replace(",4,", ",44,"))


@pytest.mark.parametrize("nothing", ["Unarmed", "nothing", "None", "empty hands"])
def test_hands_can_be_empty(nothing):
    assert read(f"name,str,holding\nAna,9,{nothing}").fighters[0].sheet == {"str": 9}
    armed = read(f"name,weapons,holding\nAna,Knife 1d4,{nothing}\nBo,Knife 1d4,").fighters
    assert [each.sheet.get("holding") for each in armed] == [[], None]


@pytest.mark.parametrize(
    ("name", "encoding", "seen"),
    [("Zoë", "cp1252", "Zoë"), ("Ярослав", "cp1251", "ßðîñëàâ"), ("Paweł", "cp1250", "Pawe³")],
)
def test_a_file_that_is_not_unicode_draws_a_warning_that_shows_the_guess(name, encoding, seen):
    (warning,) = read_encounter(f"name,bod\n{name},1\n".encode(encoding)).warnings
    assert f"read as Windows-1252. If '{seen}' is wrong, save the file as UTF-8" in warning


def test_a_tick_mark_in_utf_8_is_not_taken_for_windows_1252():
    found = read("Name;Side;BOD;Health\nAna;party;3;20\n✓;gang;4;8\n")
    assert (found.fighters[1].name, found.warnings) == ("✓", ())
