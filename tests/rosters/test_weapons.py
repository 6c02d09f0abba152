"""Weapons, as they are typed in YAML, JSON and a roster's cell."""

import pytest

from haymaker.kernel.refusals import Refusal
from haymaker.rosters import read_encounter
from tests.support.ring import fair_fight

SPEAR, KNIFE = {"name": "Spear", "damage": "1d8+1", "reach": 2}, {"name": "Knife", "damage": "1d4"}


def sheet(encounter):
    return fair_fight(encounter | {"start": False}).fight.state.fighters["ana"].sheet


def read(text):
    return read_encounter(text.encode()).model_dump()


@pytest.mark.parametrize(
    "text",
    [
        "Name,Weapons\nAna,Spear 1d8+1 reach 2; Knife 1d4",
        'Name,Weapon,Holding\nAna,"Spear (1D8 + 1, Reach 2)\nKnife: d4",',
        'Name,Weapons,Holding\nAna,"Spear 1d8+1 reach 2, Knife 1d4",spear',
        "Name,Weapon 1,Weapon 2,Weapon 3\nAna,Spear 1d8+1 reach 2,Knife 1d4,-",
        "Name,Weapon 2,Weapon 1\nAna,Knife 1d4,Spear 1d8+1 reach 2",
        'Name,Weapons\nAna,"- Spear - 1d8+1 reach 2 metres\n- Knife - 1d4"',
        'Name,Weapons\nAna,"1. Spear 1d8+1 reach 2\n2. Knife 1d4"',
        "- name: Ana\n  weapons:\n  - Spear 1d8+1 reach 2\n  - Knife: 1d4",
        "- name: Ana\n  Weapons:\n    Spear: {Damage: 1D8+1, reach: +2}\n    Knife: 1d4",
        "- name: Ana\n  weapons: |\n    Spear 1d8+1 reach 2\n    Knife 1d4",
        '[{"name": "Ana", "sheet": {"weapons": [{"name": "Spear", "damage": "1d8+1", "reach": 2},'
        ' "Knife 1d4"]}}]',
    ],
)
def test_however_they_are_written(text):
    clean = [{"name": "Ana", "sheet": {"weapons": [SPEAR, KNIFE]}}]
    assert sheet(read(text)) == sheet({"ruleset": "flurry", "fighters": clean})
    assert sheet(read(text)).holding == ("Spear",)


@pytest.mark.parametrize(
    ("table", "ruleset", "given"),
    [
        ("Body\nAna,3", "flurry", {"bod": 3}),
        ("Shield\nAna,yes", "flurry", {"shield": True}),
        ("Weapon\nAna,yes", "flurry", {"weapon": True}),
        ("Holding\nAna,Torch", "aftermath", {"holding": ["Torch"]}),
        ("BOD,Body\nAna,3,Beast", "flurry", {"bod": 3, "body": "beast"}),
        ("Weapon\nAna,Knife 60%", "aftermath", {"weapons": ["Knife 60%"]}),
        ("STR,Shield\nAna,9,no", "aftermath", {"str": 9, "shield": None}),
        (
            "STR,Shield\nAna,9,4-9: 3",
            "aftermath",
            {"str": 9, "shield": {"locations": "4-9", "value": 3}},
        ),
    ],
)
def test_a_column_tells_its_field_and_the_rule_set(table, ruleset, given):
    found = read(f"Name,{table}")
    assert (found["ruleset"], found["fighters"][0]["sheet"]) == (ruleset, given)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("name,bod,weapon\nAna,4,Knife", "row 2: Ana: Knife: Damage is required"),
        (
            "name,bod,weapons\nAna,4,Knife 1d4; Spear 1d8 reach 9",
            "row 2: Ana: Spear: Reach should be at most 5",
        ),
        (
            "- name: Ana\n  bod: 4\n  weapons:\n  - {name: Pike, damage: 1d8, reach: far}",
            "line 4: Ana: Pike: Reach should be a whole number, not 'far'",
        ),
        (
            "name,str,weapons\nAna,9,Axe wdm 99",
            "row 2: Ana: Axe: WDM should be a number above 0 and up to 20, such as 1.5",
        ),
    ],
)
def test_a_bad_one_names_the_fighter_the_weapon_and_the_cause(text, said):
    with pytest.raises(Refusal) as refused:
        read(text)
    assert refused.value.message == said
