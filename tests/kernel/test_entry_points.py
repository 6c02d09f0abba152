import sys
from importlib.metadata import EntryPoint
from types import SimpleNamespace

import pytest

from haymaker import rules
from haymaker.kernel import entry_points
from haymaker.rosters import read_encounter
from tests.support.third_ruleset import Tag


class SecondTag(Tag):
    version = 2


def offer(monkeypatch, **offered):
    monkeypatch.setitem(sys.modules, "guest", SimpleNamespace(**offered))
    listed = [EntryPoint(name, f"guest:{name}", entry_points.GROUP) for name in offered]
    monkeypatch.setattr(entry_points, "entry_points", lambda group: listed)
    return [(each.name, each.version) for each in entry_points.load(rules.RULESETS)]


@pytest.mark.parametrize("offered", [Tag, Tag(), [Tag], (Tag(),)])
def test_an_entry_point_names_a_class_an_instance_or_a_list(monkeypatch, offered):
    assert offer(monkeypatch, tag=offered) == [("tag", 1)]


@pytest.mark.parametrize(
    ("broken", "why"),
    [
        (7, "7 is not a RuleSet"),
        (type("Usurper", (Tag,), {"name": "flurry", "version": 9}), "the name flurry is taken"),
        (type("Spaced", (Tag,), {"name": "My Game"}), "lower-case letters"),
        (type("Zero", (Tag,), {"version": 0}), "a whole number from 1"),
        (type("Exits", (Tag,), {"__init__": lambda _: sys.exit(1)}), "SystemExit"),
        ([Tag, Tag], "the name tag is taken"),
    ],
)
def test_one_that_cannot_load_is_named_and_stops_no_other(monkeypatch, caplog, broken, why):
    assert offer(monkeypatch, broken=broken, tag=[Tag, SecondTag]) == [("tag", 1), ("tag", 2)]
    (warning,) = caplog.messages
    assert warning.startswith("The rule set broken (guest:broken) was not loaded")
    assert why in warning


def test_an_installed_one_claims_only_rosters_with_a_key_of_its_own(monkeypatch):
    monkeypatch.setattr(rules, "_installed", lambda: [Tag()])
    assert read_encounter(b"name,puff\nAna,3\nBo,2\n").ruleset == "tag"
    assert read_encounter(b"name,bod\nAna,3\nBo,2\n").ruleset == "flurry"
