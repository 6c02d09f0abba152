import random

import pytest

from haymaker import bots
from haymaker.bots.simulation import Simulation, Tally
from haymaker.kernel.parsing import parse
from haymaker.kernel.refusals import Refusal
from haymaker.kernel.table import BOT, Morale
from haymaker.referee.encounters import Encounter
from haymaker.referee.handlers.automatic import perform_scheduled
from tests.audit.forgery import verify
from tests.support.ring import encounter, fair_fight

every_rule_set = pytest.mark.parametrize("ruleset", ["flurry", "aftermath"])

WAY_OUT = [
    {"kind": "wall", "hexes": [[5, r] for r in range(-8, 4) if r]},
    {"kind": "door", "hexes": [[5, 0]]},
    {"kind": "exit", "hexes": [[8, -2]]},
]


def gang(ruleset, morale, terrain=(), **bandit):
    bot = {"control": "bot"}
    return encounter(
        ruleset,
        {"terrain": list(terrain)},
        ana={"at": [-8, 0]},
        bandit=bot | {"at": [2, 0], "morale": morale} | bandit,
        chief={"at": [2, 1], "control": "gm"},
    )


def play(table, rounds=6):
    """Everyone but the bots stands still."""

    def bot(policy, fight):
        return bots.choose_or_yield(policy, fight, int)

    while (prompt := table.fight.prompt) and table.fight.state.round <= rounds:
        if prompt.whole.fighter == "bandit":
            table.act(BOT, lambda tx: perform_scheduled(tx, lambda _: 0, bot))
        else:
            still = [o.id for o in prompt.whole.options if o.id in ("end_turn", "pass", "decline")]
            option = (still or [prompt.whole.default])[0]
            table.send("gm", {"type": "answer", "prompt": prompt.id, "option": option})
    return table.fight.state.fighters["bandit"].out


@every_rule_set
@pytest.mark.parametrize(
    ("morale", "terrain", "out"),
    [
        ("yield when badly hurt", WAY_OUT, "yielded"),
        ("flee when badly hurt", WAY_OUT, "fled"),
        ("flee", (), "yielded"),
        ("flee when Chief is down", WAY_OUT, None),
    ],
)
def test_a_badly_hurt_bot_does_as_it_was_told(ruleset, morale, terrain, out):
    table = fair_fight(gang(ruleset, morale, terrain, damage=13))
    assert play(table) == out
    assert verify(table).verdict == "pass"


@every_rule_set
def test_a_bot_fights_on_until_its_leader_is_down(ruleset):
    table = fair_fight(gang(ruleset, {"then": "flee", "leader": "chief"}, WAY_OUT))
    assert play(table, rounds=1) is None
    table.send("gm", {"type": "remove_fighter", "fighter": "chief"})
    assert (play(table), table.fight.state.winner) == ("fled", "red")


def test_the_gm_gives_morale_in_mid_fight():
    table = fair_fight(gang("flurry", None))
    morale = "Yields if hurt, or if the chief falls."
    table.send(
        "gm", {"type": "hand_over", "fighters": ["bandit"], "control": "bot", "morale": morale}
    )
    assert table.fight.table.control["bandit"].morale == Morale("yield", True, "chief")


@pytest.mark.parametrize(
    ("morale", "said"), [("panic", "should read like"), ("flee when Boss is down", "'Boss'")]
)
def test_morale_that_is_not_understood_is_refused(morale, said):
    with pytest.raises(Refusal, match=said):
        fair_fight(gang("flurry", morale))


def test_a_simulation_follows_morale():
    tally = Tally()
    simulation = Simulation(parse(Encounter, gang("flurry", "yield", damage=13)))
    simulation.play(random.Random(1).randrange, tally)
    assert (tally.dropped["bandit"], tally.dealt["bandit"], tally.taken["bandit"]) == (1, 0, 0)
