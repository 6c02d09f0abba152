"""What is wrong or ambiguous gets a message that names the place and the cause."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from haymaker.kernel.refusals import Refusal
from haymaker.rosters import LARGEST_FILE, read_encounter

HEADER = "Our party\n\nname,side,bod,weapon\nAna,red,1,no\n"
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))
MERGES = "a0: &a0 {x: 1}\n" + "".join(
    f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(60)
)


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        (HEADER + "Bo,blue,three,no", "row 5: Bo: BOD", "a whole number, not 'three'"),
        (HEADER + "Bo,blue,2.5,no", "row 5: Bo: BOD", "whole number"),
        (HEADER + 'Bo,blue,"1,000",no', "row 5: Bo: BOD", "whole number"),
        (HEADER + "Bo,blue,#N/A,no", "row 5: the cell under 'bod'", "holds #N/A"),
        (HEADER + "Bo,blue,n/a,no", "row 5: Bo: BOD", "whole number"),
        (HEADER + "Bo,blue,99,no", "row 5: Bo: BOD", "should be at most 15, not 99"),
        (HEADER + "Bo,blue,1,knife", "row 5: Bo: knife", "Damage is required"),
        (HEADER + "Bo,,1,no", "row 5: Side", "is blank"),
        (HEADER + ",blue,1,no", "row 5: Fighter 2: Name", "is required"),
        (HEADER + "Bo,blue,1,no,7", "row 5", "column 5, which has no heading"),
        (HEADER + '"Bo,blue,1,no\nCy,blue,1,no', "row 5", "quotation mark"),
        ("name,bod,helth\nAna,1,", "row 1", "did you mean Health?"),
        ("name,dft,Strenght\nAna,1,2", "row 1", "did you mean Strength?"),
        ("name,bod,Health (current)\nAna,1,2", "row 1", "not a column of Flurry"),
        ("name,bod,armor,Armour\nAna,1,2,2", "row 1", "'Armour' repeats 'armor'"),
        ("name,bod,damage\nAna,1,1d8\nBo,1,6", "row 3: Damage", "is among dice"),
        ("name,damage die\nAna,2d6", "row 2: Ana: Damage die", "should be one die"),
        ("name,str,armour\nAna,9,31: 2", "row 2: Ana: Armour", "not a location"),
        ('name,bod,at\nAna,1,"0,0"\nBo,1,"0,0"', "row 3: Bo: Position", "is taken"),
        ("id,bod\nana,1\nana,2", "row 3: ", "Id: 'ana' is taken"),
        ("name,bod,conditions\nAna,1,pron", "row 2: Ana: Conditions", "did you mean prone?"),
        ("Cy,red,2\nname,side,bod\nAna,red,1", "row 1", "above the header"),
        ("Who,bod\nAna,1", "row 1: Name is required", "the headings are 'Who' and 'bod'"),
        ("name,weapons\nAna,Knife", "These fighters", "Flurry or Aftermath"),
        ("name,side,bod\n\n", "row 1", "no fighters"),
        ("Ana,red,1\n", "No fighters", "header row"),
        ("name,side,health\nAna,red,9", "These fighters", "Flurry or Aftermath"),
        ("fighters:\n- name: Ana\n  bod: 1\n  BOD: 2", "line 4", "'BOD' repeats 'bod' of line 3"),
        ("fighters:\n- name: Ana\n  bod: 1\n  sheet: {bod: 2}", "line 3", "also under sheet"),
        ("ruleset: flurry\nfighters: []\nfighters: []", "line 3", "repeats"),
        ("ruleset: flurry\noptions:\n  time_limit: 1:30", "line 3: Time limit", "whole"),
        ("ruleset: flurry\noptions:\n  round_limt: 3", "line 3", "did you mean round_limit?"),
        ("ruleset: flurry\noptions:\n  bands: [1, 2, 3, 4]", "line 3: Bands", "highest"),
        ("ruleset: flury\nfighters: []", "line 1: Rule set", "did you mean flurry?"),
        ("ruleset: flurry\nfigthers: []", "line 2", "did you mean fighters?"),
        ("fighters:\n\t- name: Ana", "line 2", "not tabs"),
        ("fighters: !!python/object:os.system []", "line 1", "YAML tag"),
        ("fighters: &a [*a]", "line 1", "no anchor"),
        ("fighters: []\n---\nfighters: []", "line 3", "second document"),
        (BOMB + "fighters: []", "line 14", "50000 values"),
        (MERGES + "fighters: []", "line 14", "50000 values"),
        ('{"ruleset": "flurry",\n"fighters": [{"name": "A",\n"bod": true}]}', "line 3", "whole"),
        ('{"ruleset": "flurry",\n"ruleset": "flurry"}', "line 2", "repeats"),
        ('{"ruleset": "flurry"\n"fighters": []}', "line 2", "not valid JSON"),
        ('[{"name": "\\ud800", "bod": 1}]', "", "not valid Unicode"),
        ('{"a":' * 50_000, "line 1", "nested too deeply"),
        (" \n", "The file", "empty"),
    ],
    ids=lambda text: repr(text[-30:]),
)
def test_the_place_and_the_cause_are_named(text, place, cause):
    with pytest.raises(Refusal) as refused:
        read_encounter(text.encode())
    assert refused.value.message.startswith(place)
    assert cause in refused.value.message


def test_a_damaged_workbook_or_a_huge_file_is_turned_away():
    with pytest.raises(Refusal, match="damaged workbook"):
        read_encounter(b"PK\x03\x04\x14\x00", "party.xlsx")
    with pytest.raises(Refusal, match="larger than"):
        read_encounter(b"x" * (LARGEST_FILE + 1))


def test_a_file_cannot_be_read_under_another_rule_set_than_its_own():
    with pytest.raises(Refusal, match="line 1: Rule set is Flurry, but the fight is Aftermath"):
        read_encounter(b"ruleset: flurry\nfighters: []", ruleset="aftermath")


SAMPLES = [
    b'name,side,bod,at,damage,sheet,conditions\nAna,red,+1,"0,0",1d8,{reach: 2},prone\n',
    b'Name;STR;Armor;Holding;count\nBo;9;"1: 5 rigid, 4-12: 3";torch;2\n',
    b"ruleset: aftermath\noptions: {blocked: [[1, 1]], pin_locations: [4, 12]}\nfighters:\n"
    b"- &a {name: Ana, armour: {1: {value: 2}}, wounds: {lethal: 1}}\n- {<<: *a, id: b}\n",
    b'{"ruleset": "flurry", "webhook": {"url": "u", "mentions": {"a": "1"}}, "fighters": ["A"]}',
]
SPLICES = st.binary(max_size=3) | st.sampled_from(
    [bytes([mark]) for mark in b"[]{}:,;\"'\n\t#&*!-|?\\ "]
    + [b"null", b"[]", b"{}", b"<<", b"9" * 30, b"\\U9", b"\\ud800", "\u00b2\u0663\u2028".encode()]
)


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from(SAMPLES),
    st.lists(st.tuples(st.integers(0, 170), st.integers(0, 12), SPLICES), max_size=3),
    st.sampled_from(["", "a.csv", "a.yaml"]),
)
def test_nothing_but_a_refusal_comes_of_a_mangled_file(data, edits, name):
    for at, cut, splice in edits:
        data = data[:at] + splice + data[at + cut :]
    with suppress(Refusal):
        encounter = read_encounter(data, name)
        assert read_encounter(encounter.model_dump_json().encode()) == encounter
