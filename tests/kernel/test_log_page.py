"""docs/log.md is what outside programs are written from."""

import re
from pathlib import Path

import pytest

from haymaker.kernel import events
from haymaker.kernel.signing import Signer
from haymaker.log import fightfile
from tests.flurry.bouts import duel

PAGE = (Path(__file__).parents[2] / "docs" / "log.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("kind", events.KERNEL_EVENTS, ids=lambda kind: kind.wire_name())
def test_every_kernel_event_is_listed_with_its_fields(kind):
    play, _, table = PAGE.partition("### Table events")
    section = play if issubclass(kind, events.PlayEvent) else table
    (cell,) = re.findall(rf"^\| `{kind.wire_name()}` \|([^|]*)\|", section, re.MULTILINE)
    own = set(kind.__struct_fields__) - set(events.Ruling.__struct_fields__)
    assert set(re.findall(r"`(\w+)`", cell)) - {"reason"} == own
    assert set(re.findall(r"\*`(\w+)`\*", cell)) == set(kind.private)


def test_the_example_reads_a_fight_file(tmp_path, monkeypatch, capsys):
    fight = duel()
    header = fightfile.signed_header(fight.fight.id, fight.fight.head, Signer(bytes(32)))
    (tmp_path / "duel.fight").write_bytes(fightfile.pack(header, fight.records))
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], {})
    assert capsys.readouterr().out.endswith(f"{fight.fight.seq} prompt_opened\n")
