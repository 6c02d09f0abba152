import json

import msgspec
import pytest

from haymaker.kernel.parsing import adapter
from haymaker.kernel.refusals import Refusal
from haymaker.rules.aftermath import Aftermath
from haymaker.rules.aftermath.armour import Piece, piece_at
from haymaker.rules.aftermath.attributes import effect_die, group
from haymaker.rules.aftermath.locations import HOUSE_TABLE, NAMES, location_at
from haymaker.rules.aftermath.options import AftermathOptions
from haymaker.rules.aftermath.sheet import ATTRIBUTES, AftermathSheet
from tests.aftermath.bouts import duel


def sheet(**fields):
    return AftermathSheet.read(fields, "sheet")


def refusal(form, where, **fields):
    with pytest.raises(Refusal) as refused:
        form.read(fields, where)
    return refused.value


def test_the_published_sheet_comes_out_as_printed():
    derived = sheet(wt=18, wl=8, str=15, dft=15, spd=14, hlh=20).derived()
    assert [derived[f"{name}_ast"] for name in ATTRIBUTES] == [9, 4, 7, 7, 7, 10]
    assert [derived[f"{name}_cst"] for name in ATTRIBUTES] == [6, 3, 5, 5, 5, 7]
    figures = ("bap", "mna", "pca", "cda", "drt", "shock_factor")
    assert [derived[name] for name in figures] == [7, 3, 2, 1, 32, 13]


def test_a_blank_sheet_is_an_untrained_brawler():
    blank = sheet().written()
    assert [blank[name] for name in ATTRIBUTES] == [12] * 6
    assert (blank["unarmed_combat"], blank["brawling"], blank["offhand"]) == (0, 50, 8)
    assert (blank["armour"], blank["holding"]) == (0, [])


@pytest.mark.parametrize(
    ("edges", "its_group", "die"),
    [
        ((1, 4), 1, (1, 3, 0)),
        ((5, 14), 2, (1, 6, 0)),
        ((15, 24), 3, (1, 10, 0)),
        ((25, 34), 4, (2, 6, 0)),
        ((35, 44), 5, (2, 10, 0)),
        ((45, 54), 6, (2, 10, 1)),
        ((55, 64), 7, (2, 10, 2)),
        ((65, 74), 8, (2, 10, 2)),
    ],
)
def test_each_group_has_its_effect_die(edges, its_group, die):
    assert [(group(each), effect_die(each)) for each in edges] == [(its_group, die)] * 2


def test_groups_above_the_eighth_roll_as_it_does():
    assert effect_die(74, groups_higher=2) == (2, 10, 2)


@pytest.mark.parametrize(
    ("fields", "figure", "value"),
    [
        ({"unarmed_combat": 64}, "bcs", 12),
        ({"unarmed_combat": 65}, "bcs", 13),
        ({"unarmed_combat": 65}, "average_bcs", 6),
        ({"brawling": 49}, "wda", 2),
        ({"brawling": 50}, "wda", 3),
        ({"brawling": 10, "unarmed_combat": 70}, "wda", 4),
        ({"dft": 15, "spd": 14}, "cda", 1),
        ({"dft": 15, "spd": 15}, "cda", 2),
        ({"spd": 1}, "bap", 1),
        ({"spd": 2, "dft": 30}, "pca", 1),
        ({"str": 13, "wl": 13}, "drt", 25),
        ({"str": 13, "wl": 12}, "drt", 25),
    ],
)
def test_derived_figures_round_as_the_rules_say(fields, figure, value):
    assert sheet(**fields).derived()[figure] == value


def test_printed_figures_win_and_feed_the_later_formulas():
    derived = sheet(bap=12, mna=3, cda=0, drt=40, shock_factor=5).derived()
    assert [derived[name] for name in ("pca", "cda", "drt", "shock_factor")] == [4, 0, 40, 5]
    assert sheet(drt=40).most_lethal == 42
    assert sheet(pca=6).pace == (6, 2, 6)


@pytest.mark.parametrize(
    ("field", "lowest", "highest"),
    [
        *[(name, 1, 74) for name in ATTRIBUTES],
        ("unarmed_combat", 0, 100),
        ("brawling", 0, 100),
        ("offhand", 0, 20),
        ("armour", 0, 30),
        ("drt", 1, 999),
        ("shock_factor", 1, 999),
        ("cda", 0, 20),
        ("bap", 1, 50),
        ("mna", 1, 50),
        ("pca", 1, 6),
    ],
)
def test_a_figure_out_of_range_is_refused_by_name(field, lowest, highest):
    for good in (lowest, highest):
        assert sheet(**{field: good}).written()[field] == good
    for bad in (lowest - 1, highest + 1, True, 1.5):
        assert refusal(AftermathSheet, "sheet", **{field: bad}).field == f"sheet.{field}"


def test_two_hands_hold_two_objects_at_most():
    assert refusal(AftermathSheet, "sheet", holding=["a", "b", "c"]).field == "sheet.holding"


@pytest.mark.parametrize(
    "written",
    [
        {"1": {"value": 5, "rigid": True}, "4-12": 3, "all": 1},
        {1: {"value": 5, "rigid": True}, "4 - 12": {"value": 3}, "All": "1"},
        "1: 5 rigid, 4-12: 3; 1",
    ],
)
def test_armour_is_read_by_location_and_range(written):
    suit = sheet(armour=written).armour
    found = [piece_at(suit, location) for location in (1, 3, 4, 12, 13)]
    assert found == [Piece(5, rigid=True), Piece(1), Piece(3), Piece(3), Piece(1)]


@pytest.mark.parametrize(
    ("written", "piece"),
    [
        (4, Piece(4)),
        ("4", Piece(4)),
        ({}, Piece(0)),
        ({"value": 4, "rigid": True}, Piece(4, rigid=True)),
        ("4 Rigid", Piece(4, rigid=True)),
    ],
)
def test_armour_can_be_given_for_all_over(written, piece):
    assert {piece_at(sheet(armour=written).armour, at) for at in range(1, 31)} == {piece}


@pytest.mark.parametrize(
    ("written", "complaint"),
    [
        ({"31": 1}, "'31' is not a location"),
        ({"0-3": 1}, "'0-3' is not a location"),
        ({"12-4": 1}, "'12-4' is not a location"),
        ({"head": 1}, "'head' is not a location"),
        ({"4-12": 1, "12-13": 2}, "location 12 is given twice"),
        ("1, 2", "all locations is given twice"),
        ({"4-12": 31}, "at 4-12, the value should be"),
        ({"4": {"rigid": True}}, "at 4, the value should be"),
        ({"4": {"value": 1, "rigid": "yes"}}, "rigid should be true or false"),
        ({"4": {"value": 1, "ridgid": True}}, "did you mean rigid?"),
        ([3], "should be a number, or a map"),
    ],
)
def test_bad_armour_is_refused_with_what_is_wrong(written, complaint):
    refused = refusal(AftermathSheet, "sheet", armour=written)
    assert refused.field == "sheet.armour"
    assert complaint in refused.message


@pytest.mark.parametrize(
    "form",
    [
        sheet(),
        sheet(armour="1: 5 rigid, 4-12: 3", holding=["torch"], drt=30, cda=0),
        sheet(armour="2 rigid"),
        AftermathOptions.read({"hit_locations": [[1, 100, 3]], "pin_locations": [4, 12]}, ""),
    ],
)
def test_a_written_form_reads_back_the_same(form):
    written = json.loads(json.dumps(form.written()))
    assert type(form).read(written, "") == form == msgspec.convert(written, type(form))


def test_every_field_of_the_sheet_has_a_title_and_a_description():
    fields = adapter(AftermathSheet).json_schema()["properties"]
    assert fields["str"]["title"] == "Strength"
    assert all(field["title"] and field["description"] for field in fields.values())


@pytest.mark.parametrize(
    ("lowest", "highest", "locations", "name"),
    [
        (1, 3, [1], "skull"),
        (4, 5, [2], "face"),
        (6, 6, [3], "neck"),
        (7, 18, [4, 5], "upper chest"),
        (19, 30, [6, 7], "lower chest"),
        (31, 36, [21, 22], "shoulder"),
        (37, 42, [23, 24], "upper arm"),
        (43, 44, [25, 26], "elbow"),
        (45, 48, [27, 28], "forearm"),
        (49, 50, [29, 30], "hand"),
        (51, 62, [8, 9], "abdomen"),
        (63, 72, [10, 11], "hip"),
        (73, 76, [12], "groin"),
        (77, 86, [13, 14], "thigh"),
        (87, 90, [15, 16], "knee"),
        (91, 96, [17, 18], "shin"),
        (97, 100, [19, 20], "foot"),
    ],
)
def test_a_pair_of_locations_splits_its_range_evenly(lowest, highest, locations, name):
    rolls = range(lowest, highest + 1)
    evenly = sorted(locations * (len(rolls) // len(locations)))
    assert [location_at(HOUSE_TABLE, d100) for d100 in rolls] == evenly
    assert {NAMES[location] for location in locations} == {name}


@pytest.mark.parametrize(
    ("table", "complaint"),
    [
        ([[1, 99, 4]], "100 is in no row"),
        ([[1, 50, 4], [50, 100, 5]], "50 is in 2 rows"),
        ([[1, 100, 4], [9, 8, 5]], "runs backwards"),
        ([], "1 is in no row"),
        ([[1, 100, 31]], "should be at most 30"),
    ],
)
def test_a_location_table_must_cover_each_roll_once(table, complaint):
    refused = refusal(AftermathOptions, "options", hit_locations=table)
    assert refused.field.startswith("options.hit_locations")
    assert complaint in refused.message


@pytest.mark.parametrize("locations", [[12, 10], [3, 12], [10, 13], [10]])
def test_pins_must_lie_between_the_neck_and_the_limbs(locations):
    refused = refusal(AftermathOptions, "options", pin_locations=locations)
    assert refused.field.startswith("options.pin_locations")


def test_a_skill_too_low_to_give_a_bcs_draws_a_warning():
    (warning,) = Aftermath().warnings(duel(bo={"brawling": 4}).state)
    assert warning.startswith("Bo has a BCS of 0")
    assert Aftermath().warnings(duel().state) == []


@pytest.mark.parametrize(
    ("holding", "field", "saying"),
    [
        (["axe", "rope", "lamp"], "holding", "two objects at most"),
        (["axe", "  "], "holding[1]", "should name the object"),
        (["a\x1b[2J\nxe"], "holding[0]", "control characters"),
    ],
)
def test_what_is_held_is_one_or_two_plain_names(holding, field, saying):
    with pytest.raises(Refusal, match=saying) as refused:
        duel(ana={"holding": holding})
    assert refused.value.field == f"fighters[0].sheet.{field}"
