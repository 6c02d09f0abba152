from collections import defaultdict
from fractions import Fraction

import icepool
import pytest

from haymaker import rules
from haymaker.kernel.adjudication import heal
from haymaker.kernel.effects import wound
from haymaker.kernel.events import DamageTaken, PlayEvent
from haymaker.kernel.procedures import LOOK, Ask, Throw, look, roll, self_contained
from haymaker.kernel.prompts import choice
from haymaker.kernel.refusals import Refusal
from haymaker.kernel.rolls import Roll, as_total
from haymaker.kernel.study import Study
from haymaker.kernel.views import EVERYTHING
from haymaker.odds import action_odds, prompt_odds
from haymaker.odds.branching import Branching, Budget, Ending, Scene
from haymaker.odds.dice import readings_of
from haymaker_server.cli import main
from tests.support.ring import Ring, encounter, fair_fight

LOBBY = fair_fight(encounter("flurry", start=False, ana={}, bo={"health": 999})).fight
FOES_AROUND = {"bo": [1, 0], "cy": [1, -1], "dee": [-5, 0]}


@self_contained
def die(sides):
    return roll(lambda _: Roll(fighter="ana", purpose="", rule="", sides=sides, read=as_total))


def hurt(amount):
    return wound("bo", {"damage": amount}, "test")


def endings(rule, steps=10**6):
    return Branching(Scene("ana", LOBBY.state, rule), Study(LOBBY.rules), Budget(steps)).endings()


def one_by_one(self):
    """Follow every sequence of readings from the start, and share nothing between them."""
    scene, study, found = self._scene, self._study, defaultdict(Fraction)
    waiting = [((), Fraction(1))]
    while waiting:
        readings, chance = waiting.pop()
        ahead, state, procedure = list(readings), scene.state, scene.attempt()
        ending = Ending()
        try:
            for reply in scene.replies:
                request = procedure.send(reply)
            while not isinstance(request, scene.stops_at):
                reply = None
                if request is LOOK:
                    reply = state
                elif isinstance(request, Throw) and (wanted := request.roll(state)):
                    if not ahead:
                        onward = readings_of(wanted).items()
                        waiting += [((*readings, read), chance * share) for read, share in onward]
                        ending = None
                        break
                    reply = ahead.pop(0)
                elif isinstance(request, Ask):
                    if study.begins_afresh(request):
                        break
                    reply = next(map(choice, request.options(state)), None)
                elif isinstance(request, PlayEvent):
                    state = request.apply(state)
                    ending = ending._replace(row=study.row(request) or ending.row)
                    if isinstance(request, DamageTaken):
                        key = "taken" if request.fighter == scene.fighter else "dealt"
                        ending = ending._replace(**{key: getattr(ending, key) + request.amount})
                    if request.restart_point:
                        break
                request = procedure.send(reply)
        except StopIteration:
            pass
        if ending is not None:
            found[ending._replace(gained=self._gained(state))] += chance
    return found


@pytest.fixture
def stop_merging(monkeypatch):
    return lambda: monkeypatch.setattr(Branching, "endings", one_by_one)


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


def in_a_variable_that_a_called_rule_reads():
    @self_contained
    def again():
        yield from die(2)
        return last

    total = 0
    for _ in range(2):
        last = yield from die(3)
        total += yield from again()
    yield from hurt(total)


@self_contained
def first_of(readings, *, times=1):
    yield from die(2)
    return readings[0] * times


def in_an_argument_that_cannot_be_hashed():
    yield from hurt((yield from first_of([(yield from die(3))])))


def in_a_keyword():
    yield from hurt((yield from first_of((1,), times=(yield from die(3)))))


@pytest.mark.parametrize(
    "rule",
    [
        in_a_variable_that_a_called_rule_reads,
        in_an_argument_that_cannot_be_hashed,
        in_a_keyword,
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


def test_merging_changes_no_figure_of_a_move_that_provokes_two_foes(stop_merging):
    weak = {"damage_die": 2}
    fighters = {
        "ana": {"at": [0, 0], "health": 5},
        **{name: {"at": at, "side": "foes", **weak} for name, at in FOES_AROUND.items()},
    }
    fight = Ring(encounter("flurry", **fighters), [10, 10, 1, 1, 2, 2, 3, 3]).fight
    merged = prompt_odds(fight, EVERYTHING)
    stop_merging()
    assert merged == prompt_odds(fight, EVERYTHING)
    approach = next(each for each in merged.options if each.option.id == "approach:dee")
    assert max(approach.chances.damage_taken.chances) == 6


def test_a_default_three_against_three_takes_few_steps():
    sides = {f"{side}{n}": {"side": side} for side in ("red", "blue") for n in range(3)}
    found = prompt_odds(fair_fight(encounter("flurry", **sides), 1).fight, EVERYTHING, steps=40_000)
    assert "too_many_branches" not in [each.unknown for each in found.options]
    assert max(max(e.chances.damage_taken.chances) for e in found.options if not e.unknown) > 18


@pytest.mark.parametrize(
    ("damage", "pool"),
    [
        ("2d6!", icepool.d6.explode(depth=10).pool(2).sum()),
        ("1d4!+1d8!", icepool.d4.explode(depth=10) + icepool.d8.explode(depth=10)),
    ],
)
def test_exploding_dice_merge_by_their_sum(damage, pool):
    sheet = {"attacks": [{"name": "Axe", "damage": damage}]}
    found = action_odds(rules.named("freeform"), "attack", sheet, {}).damage.chances
    assert found == {total: Fraction(ways, pool.denominator()) for total, ways in pool.items()}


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


def test_a_rule_that_may_call_itself_for_ever_is_refused():
    with pytest.raises(Refusal, match="too many ways"):
        endings(until_it_is_low)


@self_contained
def until_it_is_low():
    if (yield from die(6)) == 6:
        yield from until_it_is_low()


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
