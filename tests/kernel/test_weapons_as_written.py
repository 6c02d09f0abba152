import pytest

from haymaker import rules
from haymaker.kernel.refusals import Refusal


def sheet(ruleset, **given):
    return rules.named(ruleset).state_type.sheet_type.read(given, "sheet")


def figures(ruleset, text):
    return [weapon.figures() for weapon in sheet(ruleset, weapons=text).weapons]


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("Spear 1d8+1 reach 2", {"name": "Spear", "damage": "1d8+1", "reach": 2}),
        ("Spear (1D8 + 1, Reach: 2)", {"name": "Spear", "damage": "1d8+1", "reach": 2}),
        (
            "Short sword d6 edged bonus +1",
            {"name": "Short sword", "damage": "1d6", "type": "edged", "bonus": 1},
        ),
        (
            "Knife 1d4 \u2212 1 thrown range 4m",
            {"name": "Knife", "damage": "1d4-1", "thrown": True, "range": 4},
        ),
        (
            "Crossbow: 2d6 range 8, 1 shot, two-handed",
            {"name": "Crossbow", "damage": "2d6", "range": 8, "shots": 1, "hands": 2},
        ),
        (
            "Colt 45 2d6 range 9 shots 6",
            {"name": "Colt 45", "damage": "2d6", "range": 9, "shots": 6},
        ),
        ("Two-handed axe 1d10", {"name": "Two-handed axe", "damage": "1d10", "hands": 2}),
        ("10 ft pole 1d4*2", {"name": "10 ft pole", "damage": "1d4*2"}),
        ('"Natural 20" 1d4', {"name": "Natural 20", "damage": "1d4"}),
    ],
)
def test_a_flurry_weapon_in_brief(text, read):
    assert figures("flurry", text) == [read]


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("Chair leg", {"name": "Chair leg"}),
        (
            "Knife score 60 length s second Full",
            {"name": "Knife", "score": 60, "length": "S", "second": "full"},
        ),
        ("Axe 55% x1,5 type b", {"name": "Axe", "score": 55, "wdm": "1.5", "type": "B"}),
        (
            "Pike wdm 2.0 length XL hands 2",
            {"name": "Pike", "wdm": "2", "length": "XL", "hands": 2},
        ),
    ],
)
def test_an_aftermath_weapon_in_brief(text, read):
    assert figures("aftermath", text) == [read]


@pytest.mark.parametrize(
    ("ruleset", "given", "said"),
    [
        ("flurry", "Spear 1d8, Knife", "semicolon"),
        ("flurry", "Spear 1d8 raech 2", "did you mean reach"),
        ("flurry", "Spear 1d8 reach", "no value after 'reach'"),
        ("flurry", "Spear", "Spear"),
        ("flurry", "Bow 1d8 range 30 ft", "distance in ft; give it in metres"),
        ("flurry", "Knife 1d4 x2", "could be a count"),
        ("flurry", "Sword 1d8/1d10", "would divide"),
        ("flurry", "Sword 2 d6", "followed by '2'"),
        ("flurry", "Spear 1d8, shield", "give that under Shield"),
        ("flurry", "Spear 1d8 and Knife 1d4", "semicolon"),
        ("flurry", "1d8", "needs a name"),
        ("flurry", "Spear 1d8 2", "not understood"),
        ("flurry", [{"name": "Spear", "damage": "1d8 2"}], r"^Spear: .*1d8\+2"),
        ("flurry", "Dart 1d4 thrown", "Dart: .*is thrown"),
        ("flurry", "; ".join(["Dart 1d4"] * 9), "8 at most"),
        ("aftermath", "Knife 60", "name the figure"),
        ("aftermath", "Club, Knife", "two weapons"),
        ("aftermath", "Knife 1d4", "Knife: .*wdm instead"),
        ("aftermath", "Bow range 20", "Bow: Damage is required"),
        ("aftermath", [{"name": "Axe", "wdm": 0}], "Axe: WDM .*above 0"),
    ],
)
def test_a_weapon_that_could_be_misread_is_refused(ruleset, given, said):
    with pytest.raises(Refusal, match=said):
        sheet(ruleset, weapons=given)


@pytest.mark.parametrize(
    ("given", "held"),
    [
        ({}, ("Spear",)),
        ({"holding": []}, ()),
        ({"holding": ["knife", "KNIFE"]}, ("Knife", "Knife 2")),
        ({"holding": ["lantern"]}, ("lantern",)),
        ({"shield": True}, ()),
    ],
)
def test_a_sheet_holds_its_first_weapon_unless_it_says_otherwise(given, held):
    read = sheet("flurry", weapons="Spear 1d8 2h; Knife 1d4; Knife 1d4", **given)
    assert read.holding == held
    assert type(read).read(read.written(), "") == read


def test_more_than_two_hands_are_refused():
    with pytest.raises(Refusal, match="more than two hands"):
        sheet("flurry", weapons="Spear 1d8 2h; Knife 1d4", holding=["Spear", "Knife"])


def test_a_beasts_weapons_are_natural_and_always_ready():
    dog = sheet("aftermath", body="beast", weapons="Bite score 50")
    assert (dog.holding, dog.hands_free, dog.ready("Bite").hands) == ((), 0, 0)
    with pytest.raises(Refusal, match="a beast has no hands"):
        sheet("aftermath", body="beast", weapons="Knife hands 1")


def test_editing_the_weapons_keeps_the_hands_in_step():
    armed = sheet("flurry").amended({"weapons": "Club 1d6"}, "")
    assert armed.holding == ("Club",)
    assert armed.amended({"weapons": "Axe 1d8; Club 1d6"}, "").holding == ("Club",)
    assert armed.amended({"weapons": "Axe 1d8"}, "").holding == ("Axe",)
    assert armed.amended({"weapons": []}, "").holding == ()


def test_version_1_has_no_weapons():
    with pytest.raises(Refusal, match="not a known key"):
        rules.exact("flurry", 1).state_type.sheet_type.read({"weapons": "Club 1d6"}, "sheet")
