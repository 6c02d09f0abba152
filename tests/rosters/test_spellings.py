"""Each file gives the same fight as a clean one."""

import json

import pytest

from haymaker.rosters import read_encounter
from tests.support.ring import fair_fight

CLEAN = {
    "ruleset": "flurry",
    "fighters": [
        {"name": "Zoë", "side": "red", "sheet": {"bod": 3, "damage_die": 8, "weapon": True}},
        {"name": "Bo", "side": "blue", "sheet": {"bod": -1, "armour": 1}},
    ],
}
TABLE = "name,side,bod,armour,damage_die,weapon\nZoë,red,3,0,8,true\nBo,blue,-1,1,6,false\n"
YAML = """\
Ruleset: Flurry
Fighters:
  - {Name: Zoë, Team: red, Sheet: {BOD: +3, Damage: 1D8, Weapon: x}}
  - name: Bo
    side: blue
    Body: "\u22121"
    Armor: 1.0
    weapon: No
    health:
"""


def fight(encounter):
    written = encounter if isinstance(encounter, dict) else encounter.model_dump()
    return fair_fight(written | {"start": False}).records


def read(text, name="", ruleset=None):
    return read_encounter(text.encode(), name, ruleset)


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        TABLE.replace(",", ";"),
        TABLE.replace(",", "\t"),
        TABLE.replace(",", " , "),
        TABLE.replace("\n", "\r\n"),
        TABLE.replace("\n", "\r").rstrip(),
        TABLE.replace("\n", ",,\n,,,,,,,\n\n"),
        TABLE.replace("ë", "e\u0308"),
        "sep=;\n" + TABLE.replace(",", ";"),
        "Friday's fighters, by side\n\n" + TABLE,
        "Name of the game: brawl;;;;;\n" + TABLE.replace(",", ";"),
        "".join(f",{line}\n" for line in TABLE.splitlines()),
        "".join(f"{n},{line}\n" for n, line in zip(("", 0, 1), TABLE.splitlines(), strict=True)),
        TABLE.replace("Bo,", TABLE.splitlines()[0] + "\n# the other side\nBo,"),
        "FIGHTER;Team;Body;Armor;Damage Die;Weapon?\nZoë;red;+3;;1d8;X\nBo;blue;\u22121;1,0;d6;\n",
        "name,side,BOD (Body),armour,Damage,weapon,# n\nZoë,red,'+3,-,1d8,YES,a\nBo,blue,-1,1\n",
        "name,side,sheet.bod,sheet.armour,sheet.damage_die,sheet.weapon" + TABLE[38:],
        "|name|side|bod|av|damage|weapon|\n|---|---|\n|Zoë|red|3||d8|✓|\n|Bo|blue|-1|1|\n",
        "```csv\n" + TABLE.replace(",3,0,", ",3E+00,n/a,") + "```\n",
        YAML,
        YAML.replace(" ", "\xa0"),
        "// Friday\n" + json.dumps(CLEAN),
        "---\n" + YAML.replace("Ruleset: Flurry\n", ""),
        "- &z {name: Zoë, side: red, bod: 3, damage_die: 8, weapon: on}\n"
        "- {<<: *z, name: Bo, side: blue, BOD: -1, armor: 1, damage_die: 6, weapon: off}",
        "fighters:\n  Zoë: {side: red, bod: 3, damage: d8, weapon: y}\n"
        "  Bo: {side: blue, bod: -1, armour: 1}",
        json.dumps(CLEAN),
        json.dumps(CLEAN, indent="\t", ensure_ascii=False).replace("armour", "Armor"),
        json.dumps(CLEAN).replace("}}]", "},},]"),
    ],
)
def test_however_it_is_written(text):
    assert fight(read(text)) == fight(CLEAN)


@pytest.mark.parametrize("text", [TABLE, YAML.replace("\u2212", "-"), json.dumps(CLEAN)])
@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_however_it_is_encoded(text, encoding):
    assert fight(read_encounter(text.encode(encoding))) == fight(CLEAN)


@pytest.mark.parametrize("name", ["D\u2019Arcy", "François", "Müßig", "Þórður", "Guðrún", "JOÃO"])
def test_western_names_survive_windows_1252(name):
    data = f"name,bod\n{name},1\n".encode("cp1252")
    assert read_encounter(data).fighters[0].name == name


@pytest.mark.parametrize(
    "name", ["武蔵", "Ярослав", "ليلى", "अर्जुन", "🥊", "no", "Null", "NA", "007", "1:30"]
)
@pytest.mark.parametrize("form", ["name,bod\n{},1\n", "fighters:\n- name: {}\n  bod: 1\n"])
def test_a_name_is_only_ever_a_name(form, name):
    assert read(form.format(name)).fighters[0].name == name


def test_json_escapes_make_whole_characters():
    assert read(json.dumps([{"name": "🥊", "bod": 1}])).fighters[0].name == "🥊"


def test_a_leading_zero_is_not_octal():
    assert read("- {name: Ana, bod: 010}").fighters[0].sheet == {"bod": 10}


def test_sides_that_differ_only_in_case_are_one():
    found = read("name,side,bod\nAna,Red,1\nBo,RED ,1\nCy,\uff52ed.,1\n")
    assert [each.side for each in found.fighters] == ["Red"] * 3


def test_aftermaths_columns_tell_the_rule_set():
    found = read(
        "Name,Strength,DFT,Speed,Health,Unarmed Combat,Off-hand,Armor,Holding,SF,Lethal\n"
        'Ana,15,16,14,20,70,9,"1: 5 Rigid; 4\u201312: 3","Torch, Rope",,2\n'
        "Bo,,,,,,,+2,none,13,\n"
    )
    ana, bo = found.fighters
    assert found.ruleset == "aftermath"
    assert ana.sheet == {
        "str": 15, "dft": 16, "spd": 14, "hlh": 20, "unarmed_combat": 70, "offhand": 9,
        "armour": "1: 5 rigid; 4-12: 3", "holding": ["Torch", "Rope"],
    }  # fmt: skip
    assert (ana.wounds, bo.sheet) == ({"lethal": 2}, {"armour": 2, "shock_factor": 13})


def test_armour_by_location_in_yaml():
    found = read(
        "- {name: Ana, STR: 9, armor: {1: {Value: 5, Rigid: yes}, 4-12: +3, all: 1 rigid}}"
    )
    expected = {"1": {"value": 5, "rigid": True}, "4-12": 3, "all": "1 rigid"}
    assert found.fighters[0].sheet["armour"] == expected


def test_a_row_can_say_all_that_an_entrant_can():
    (drunk,) = read(
        "ruleset,name,count,control,policy,hidden,position,damage,conditions\n"
        'Flurry,Drunk,3,Bot,Random,x,"(2, -1)",4,Prone; Dazed\n'
    ).fighters
    assert drunk.model_dump(exclude_unset=True) == {
        "name": "Drunk", "count": 3, "control": "bot", "policy": "random", "hidden": True,
        "at": (2, -1), "damage": 4, "conditions": ("prone", "dazed"),
    }  # fmt: skip


def test_options_and_webhooks_are_forgiven_too():
    found = read(
        "ruleset: flurry\nstart: no\nwebhook: {url: 'https://a.example/B', mentions: {Ana: 0123}}\n"
        "options: {Check Dice: 3D6, bands: '18, 15, 10, 6', witness_wait: null, favor_step: +2}"
    )
    assert found.options == {
        "check_dice": "3d6", "bands": [18, 15, 10, 6], "witness_wait": None, "favour_step": 2,
    }  # fmt: skip
    assert (found.start, found.webhook.url) == (False, "https://a.example/B")
    assert found.webhook.mentions == {"Ana": "0123"}


def test_columns_that_suit_both_rule_sets_go_by_the_one_asked_for():
    assert read("name,health\nAna,9\n", ruleset="aftermath").fighters[0].sheet == {"hlh": 9}
    assert read("name,health\nAna,9\n", ruleset="flurry").fighters[0].sheet == {"health": 9}
