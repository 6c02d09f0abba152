from fractions import Fraction

import pytest

from haymaker import rules
from haymaker.kernel.adjudication import heal
from haymaker.kernel.effects import wound
from haymaker.kernel.procedures import look, roll, self_contained
from haymaker.kernel.refusals import Refusal
from haymaker.kernel.rolls import Roll, as_total
from haymaker.kernel.study import Study
from haymaker.odds import action_odds
from haymaker.odds.branching import Branching, Budget, Scene
from haymaker.odds.merge_keys import MergeKeys
from haymaker.rules.aftermath.odds import AftermathStudy
from haymaker_server.cli import main
from tests.support.ring import encounter, fair_fight

LOBBY = fair_fight(encounter("flurry", start=False, ana={}, bo={"health": 999})).fight


@self_contained
def die(sides):
    return roll(lambda _: Roll(fighter="ana", purpose="", rule="", sides=sides, read=as_total))


def hurt(amount):
    return wound("bo", {"damage": amount}, "test")


def endings(rule, steps=10**6):
    return Branching(Scene("ana", LOBBY.state, rule), Study(LOBBY.rules), Budget(steps)).endings()


@pytest.fixture
def stop_merging(monkeypatch):
    def stop():
        monkeypatch.setattr(MergeKeys, "of", lambda *_: object())
        monkeypatch.setattr(AftermathStudy, "lump", Study.lump)

    return stop


def on_the_stack():
    yield from hurt((yield from die(3)) * (yield from die(3)))


def in_a_loops_iterator():
    for _ in range((yield from die(3))):
        yield from hurt((yield from die(2)) - 1)


def in_a_closure():
    secret = yield from die(3)

    def tell():
        return secret

    yield from die(2)
    yield from hurt(tell())


def for_the_next_time_round():
    last = 0
    for _ in range(3):
        yield from die(2)
        yield from hurt(last)
        last = yield from die(3)


def for_an_exception():
    kept = yield from die(3)
    try:
        yield from hurt(1 // ((yield from die(2)) - 1))
    except ZeroDivisionError:
        yield from hurt(kept)


def in_a_list():
    rolled = [(yield from die(3))]
    yield from die(2)
    yield from hurt(rolled[0])


def in_a_state_that_it_looked_at():
    @self_contained
    def scratch():
        yield from hurt((yield from die(3)))

    @self_contained
    def mend():
        yield from heal("bo", 9, ("damage",))

    yield from scratch()
    lost = 999 - (yield from look()).fighters["bo"].health
    yield from mend()
    yield from die(2)
    yield from hurt(lost * lost)


@pytest.mark.parametrize(
    "rule",
    [
        in_a_state_that_it_looked_at,
        on_the_stack,
        in_a_loops_iterator,
        in_a_closure,
        for_the_next_time_round,
        for_an_exception,
        in_a_list,
    ],
)
def test_branches_stay_apart_wherever_a_rule_keeps_a_reading(rule, stop_merging):
    merged = endings(rule)
    stop_merging()
    assert merged == endings(rule)
    assert len(merged) > 2


@pytest.mark.parametrize("action", ["kick", "leaping_kick", "grapple", "throw"])
def test_merging_changes_no_figure(action, stop_merging):
    armour = {"1-3": "1 rigid", "8-14": 1, "21": 2}
    table = [[1, 20, 2], [21, 40, 5], [41, 60, 9], [61, 70, 11], [71, 90, 15], [91, 100, 22]]
    given = (
        rules.named("aftermath"), action, {"unarmed_combat": 70, "str": 4},
        {"armour": armour, "hlh": 3, "drt": 4, "shock_factor": 2}, {"hit_locations": table},
    )  # fmt: skip
    merged = action_odds(*given)
    stop_merging()
    assert merged == action_odds(*given)


def test_twelve_dice_in_a_row_are_not_two_thousand_million_branches():
    @self_contained
    def blow():
        yield from hurt((yield from die(6)))

    def twelve():
        for _ in range(12):
            yield from blow()

    chances = {ending.dealt: chance for ending, chance in endings(twelve).items()}
    assert (chances[72], sum(chances.values())) == (Fraction(1, 6**12), 1)


def test_a_rule_that_may_never_end_is_refused():
    def exploding():
        while (yield from die(6)) == 6:
            pass

    with pytest.raises(Refusal, match="too many ways"):
        endings(exploding)


def test_work_past_the_bound_is_refused():
    with pytest.raises(Refusal, match="too many ways"):
        endings(for_the_next_time_round, steps=500)


@pytest.mark.parametrize("action", ["hand_blows", "throw"])
def test_the_worst_legal_sheets_are_within_the_bound(action):
    armour = {str(location): location - 1 for location in range(1, 31)}
    giant = {"unarmed_combat": 100, "str": 74, "drt": 999, "armour": armour}
    chances = action_odds(rules.named("aftermath"), action, giant, giant)
    assert sum(chances.damage.chances.values()) == 1


def test_the_text_form_reads_a_sheet_from_a_file(tmp_path, capsys):
    (tmp_path / "ana.yaml").write_text("BOD: +5\nDamage: 1d8\n")
    flags = ["--ruleset", "Flurry", "--action", "flurry", "--attacker", str(tmp_path / "ana.yaml")]
    assert main(["odds", *flags]) == 0
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["Partial", "Success", "58.0%", "29/50", "#" * 17] in lines
    assert ["24", "<0.1%", "3/51200"] in lines


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--action", "trow"], "did you mean throw?"),
        (["--action", "throw"], "throw needs Unarmed Combat above 0"),
        (["--action", "kick", "--attacker", '{"strenght": 9}'], "did you mean str?"),
        (["--action", "kick", "--defender", '{"str": 99}'], "--defender: line 1"),
        (["--action", "kick", "--options", "missing.json"], "missing.json cannot be read"),
    ],
)
def test_a_question_that_makes_no_sense_is_refused(flags, said, capsys):
    assert main(["odds", "--ruleset", "aftermath", *flags]) == 1
    assert said in capsys.readouterr().err
