import io
import json
import random
import subprocess

import pytest

from haymaker import bots
from haymaker.bots.simulation import Simulation, Tally, wilson_interval
from haymaker.kernel import events
from haymaker.kernel.parsing import parse
from haymaker.referee.encounters import Encounter
from haymaker.referee.handlers import player
from haymaker.referee.in_memory import InMemoryFight
from haymaker.referee.transaction import DiceSource
from haymaker_server.cli import main
from tests.support.ring import encounter
from tests.support.server import HAYMAKER


class PickedDice(DiceSource):
    def __init__(self, pick):
        super().__init__(bytes(32), bytes)
        self.pick = pick

    def draw(self, link, secrets):
        return self

    def faces(self, sides, dice):
        return tuple(self.pick(sides) + 1 for _ in range(dice))


@pytest.mark.parametrize("policy", ["sensible", "random"])
@pytest.mark.parametrize(
    ("ruleset", "sheet"), [("flurry", {"health": 9}), ("aftermath", {"unarmed_combat": 70})]
)
def test_a_simulated_fight_is_the_fight_that_the_same_dice_give_at_the_table(
    ruleset, sheet, policy
):
    hidden = sheet | {"hidden": True, "armour": 2}
    written = encounter(ruleset, {"board_radius": 2}, ana=sheet, bo=hidden, cy=sheet)
    given, tally, pick = parse(Encounter, written), Tally(), random.Random(5).randrange
    Simulation(given, policy).play(random.Random(5).randrange, tally)

    table = InMemoryFight(given, bytes, PickedDice(pick))
    while not table.fight.finished:
        table.act("bot", lambda tx: player.choose(tx, bots.choose(policy, tx.fight, pick)))
    end = table.fight.state
    wounds = [each.event for each in table.logged if isinstance(each.event, events.DamageTaken)]
    assert (tally.winners, tally.lengths) == ({end.winner: 1}, {end.round: 1})
    for fighter in end.fighters.values():
        assert tally.taken[fighter.id] == sum(fighter.wounds.values())
    assert tally.dealt.total() == sum(w.amount for w in wounds if w.source != w.fighter) > 0


def test_the_interval_is_wilsons():
    # Newcombe (1998), "Two-sided confidence intervals for the single proportion".
    assert wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert wilson_interval(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)


def simulate(capsys, *words):
    assert main(["simulate", *words, "--json", "--jobs", "1"]) == 0
    return json.loads(capsys.readouterr().out)


def test_a_seed_gives_the_same_result_on_any_number_of_cores(capsys):
    words = ["sparring", "-n", "120", "--seed", "7"]
    spread = subprocess.run(
        [*HAYMAKER, "simulate", *words, "--json", "--jobs", "2"], capture_output=True, check=True
    )
    alone = simulate(capsys, *words)
    assert (json.loads(spread.stdout), spread.stderr) == (alone, b"")
    assert sum(side["count"] for side in alone["sides"].values()) + alone["draws"]["count"] == 120
    assert simulate(capsys, *words[:-1], "8")["fighters"] != alone["fighters"]


def test_a_lobby_with_real_dice_and_a_gm_who_ends_it_is_played_out(capsys, tmp_path):
    options = {"dice": "table", "gm_ends": True}
    written = encounter("flurry", options, False, ana={"bod": 15, "health": 999}, bo={"health": 1})
    (tmp_path / "rout.json").write_text(json.dumps(written))
    summary = simulate(capsys, str(tmp_path / "rout.json"), "-n", "20")
    assert summary["sides"]["red"] == {"count": 20, "rate": 1, "interval": [0.8389, 1]}
    assert summary["rounds"]["most"] == 1
    assert summary["fighters"]["bo"]["out"]["count"] == 20


def test_the_report_shows_names_as_they_were_written(capsys, tmp_path):
    (tmp_path / "r.csv").write_text("name,side,bod\n[bold]Ana[/],:smile:,4\nBo,blue,4\n")
    assert main(["simulate", str(tmp_path / "r.csv"), "-n", "5"]) == 0
    shown = capsys.readouterr().out
    assert all(part in shown for part in ("[bold]Ana[/]", ":smile:", "95% interval", "rounds"))


def test_one_side_cannot_be_simulated(capsys, tmp_path):
    (tmp_path / "r.csv").write_text("name,side,bod\nAna,red,4\n")
    assert main(["simulate", str(tmp_path / "r.csv")]) == 1
    assert "two sides" in capsys.readouterr().err


def test_a_terminal_is_shown_the_progress(monkeypatch, capsys):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr("os.environ", {"TERM": "xterm"})
    monkeypatch.setattr("sys.stderr", terminal := Terminal())
    assert main(["simulate", "sparring", "-n", "3", "--json"]) == 0
    assert "3/3" in terminal.getvalue()
    assert json.loads(capsys.readouterr().out)["fights"] == 3
