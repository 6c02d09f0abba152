"""A rule set from outside gets rosters and a demo by what it declares."""

from haymaker import rules
from haymaker.rosters import read_encounter
from haymaker_server.cli import main
from tests.support import third_ruleset


def test_its_aliases_head_columns_and_tell_the_rule_set(monkeypatch):
    third_ruleset.install(monkeypatch)
    tag = rules.RULESETS[-1]
    field, default = next(iter(tag.state_type.sheet_type().written().items()))
    monkeypatch.setattr(type(tag), "aliases", {field: ("puff",)})
    found = read_encounter(f"Name,Puff\nAna,{default}".encode())
    assert (found.ruleset, found.fighters[0].sheet) == (tag.name, {field: default})


def test_the_demo_plays_it_on_default_sheets(monkeypatch, capsys):
    third_ruleset.install(monkeypatch)
    assert main(["demo", "--ruleset", rules.RULESETS[-1].name]) == 0
    assert "Both bots checked every record" in capsys.readouterr().out
