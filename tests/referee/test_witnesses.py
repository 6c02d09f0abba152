"""Witnessed draws."""

import random
from hashlib import sha256

import pytest

from haymaker.kernel import events, views
from haymaker.kernel.parsing import parse
from haymaker.kernel.table import SERVER
from haymaker.referee.encounters import Encounter
from haymaker.referee.handlers import witnesses
from haymaker.referee.in_memory import InMemoryFight
from haymaker.referee.referee import Referee
from haymaker.referee.scheduled import next_scheduled
from haymaker.referee.transaction import DiceSource
from tests.audit.forgery import time_out_draw, verify
from tests.referee.refusing import refusal
from tests.support.ring import encounter, fair_fight


def secret(letter):
    return letter.encode() * 32


def sealed(letter):
    return sha256(secret(letter)).digest()


def table_for_two(**options):
    return fair_fight(encounter("flurry", options, ana={}, bo={}))


def enlist(table, seat, letter, absent=()):
    table.send(seat, {"type": "enlist", "commitment": sealed(letter)}, absent)
    return table.fight.seq


def attack(table, absent=()):
    prompt = table.fight.prompt
    answer = {"type": "answer", "prompt": prompt.id, "option": prompt.whole.default}
    return table.send("gm", answer, absent)


def reveal(table, seat, witness, letter):
    answer = {"witness": witness, "secret": secret(letter), "next": sealed("z")}
    return table.send(seat, {"type": "reveal", **answer})


def give_up(table):
    return table.act(SERVER, lambda tx: witnesses.degrade(tx, "timeout"))


def names(logged):
    return [each.event.wire_name() for each in logged]


def test_dice_wait_for_every_witness_and_take_their_secrets_in_order():
    table = table_for_two()
    ana, bo = enlist(table, "ana", "a"), enlist(table, "bo", "b")
    assert names(attack(table)) == ["option_chosen", "draw_opened"]
    assert names(reveal(table, "bo", bo, "b")) == ["secret_revealed"]
    assert views.draw(table.fight).waiting_for == (ana,)
    _, draw, roll, *_ = reveal(table, "ana", ana, "a")
    assert (draw.event.secrets, roll.event.purpose) == ((secret("a"), secret("b")), "flurry")
    assert {each.commitment for each in table.fight.table.witnesses} == {sealed("z")}


def test_the_same_secrets_give_the_same_dice_whatever_the_time_or_the_talk():
    def faces(letter, chat):
        table = table_for_two()
        for _ in range(chat):
            table.now += 999
            table.send("bo", {"type": "chat", "text": "Hmm"})
        ana = enlist(table, "ana", letter)
        table.send("bo", {"type": "roll", "dice": "20d20"})
        return reveal(table, "ana", ana, letter)[-1].event.faces

    assert faces("a", chat=0) == faces("a", chat=3) != faces("b", chat=0)


@pytest.mark.parametrize(
    ("command", "fields"),
    [
        ("yield", {"fighter": "bo"}),
        ("roll", {"dice": "d6"}),
        ("damage", {"fighter": "bo", "amount": 1}),
        ("grant", {"fighter": "bo", "name": "luck", "value": 1}),
        ("add_fighters", {"fighters": [{"name": "Cy"}]}),
        ("edit_options", {"options": {"favour_step": 1}}),
    ],
)
def test_nothing_that_could_change_the_fight_is_taken_while_a_draw_is_open(command, fields):
    table = table_for_two()
    enlist(table, "ana", "a")
    attack(table)
    assert refusal(table, "gm", command, **fields)[0] == "draw_open"


def test_a_free_rolls_draw_holds_up_the_open_prompt_and_then_gives_it_back():
    table = table_for_two()
    ana, prompt = enlist(table, "ana", "a"), views.EVERYTHING.prompt(table.fight)
    table.send("bo", {"type": "roll", "dice": "d6"})
    assert views.EVERYTHING.prompt(table.fight) is None
    assert refusal(table, "gm", "answer", prompt=prompt.id, option="end_turn")[0] == "draw_open"
    assert refusal(table, "gm", "rewind", prompt=prompt.id)[0] == "draw_open"
    assert names(table.send("bo", {"type": "chat", "text": "Well?"})) == ["chat_posted"]
    reveal(table, "ana", ana, "a")
    assert views.EVERYTHING.prompt(table.fight) == prompt


def test_a_reveal_must_be_the_witnesss_own_true_and_first():
    table = table_for_two()
    ana, _ = enlist(table, "ana", "a"), enlist(table, "bo", "b")
    answer = {"witness": ana, "secret": secret("a"), "next": sealed("z")}
    assert refusal(table, "ana", "reveal", **answer)[0] == "not_now"
    attack(table)
    assert refusal(table, "gm", "reveal", **answer)[0] == "forbidden"
    assert refusal(table, "ana", "reveal", **answer | {"secret": secret("x")})[1] == "secret"
    assert refusal(table, "ana", "reveal", **answer | {"next": sealed("a")})[1] == "next"
    reveal(table, "ana", ana, "a")
    assert refusal(table, "ana", "reveal", **answer)[0] == "not_now"


def test_enlisting_and_leaving_count_from_the_next_draw():
    table = table_for_two()
    ana, bo = enlist(table, "ana", "a"), enlist(table, "bo", "b")
    attack(table)
    reveal(table, "ana", ana, "a")
    table.send("bo", {"type": "withdraw", "witness": bo})
    again = enlist(table, "bo", "c")
    assert reveal(table, "bo", bo, "b")[1].event.secrets == (secret("a"), secret("b"))
    table.send("bo", {"type": "roll", "dice": "d6"})
    assert views.draw(table.fight).waiting_for == (ana, again)


def test_an_open_draw_survives_a_restart_and_its_witness_carries_on():
    table = table_for_two()
    ana = enlist(table, "ana", "a")
    attack(table)
    table.referee = Referee(table.dice_source, table.limits)
    assert refusal(table, "bo", "carry_on", witness=ana)[0] == "forbidden"
    table.send("ana", {"type": "carry_on", "witness": ana})
    assert "dice_rolled" in names(reveal(table, "ana", ana, "a"))


def test_a_witness_with_no_connection_is_dropped_before_the_draw_and_degrades_nothing():
    table = table_for_two()
    logged = attack(table, absent=[enlist(table, "ana", "a")])
    assert names(logged)[:3] == ["option_chosen", "witness_left", "draw_revealed"]
    assert table.fight.table.seats["ana"].strikes == 0


def test_a_seat_has_two_witnesses_at_most_not_counting_those_that_are_lost():
    table = table_for_two()
    first, second = enlist(table, "ana", "a"), enlist(table, "ana", "b")
    assert refusal(table, "ana", "enlist", commitment=sealed("c"))[0] == "limit_reached"
    third = enlist(table, "ana", "c", absent=[first])
    assert [each.id for each in table.fight.table.witnesses] == [second, third]


def test_a_silent_witness_leaves_out_every_secret_and_is_dropped():
    table = table_for_two()
    ana, bo = enlist(table, "ana", "a"), enlist(table, "bo", "b")
    attack(table)
    reveal(table, "ana", ana, "a")
    assert next_scheduled(table.fight)[:2] == ("give_up_on_draw", table.now + 3000)
    degraded, left, draw = (each.event for each in give_up(table)[:3])
    assert (degraded.silent, left.witness, draw.secrets) == ((bo,), bo, ())
    assert [(w.id, w.commitment) for w in table.fight.table.witnesses] == [(ana, sealed("z"))]


def test_after_two_silences_only_the_gm_readmits_a_seat():
    table = table_for_two()
    for letter in "ab":
        enlist(table, "bo", letter)
        table.send("ana", {"type": "roll", "dice": "d6"})
        give_up(table)
    assert refusal(table, "bo", "enlist", commitment=sealed("c"))[0] == "forbidden"
    table.send("gm", {"type": "readmit", "seat": "bo"})
    again = enlist(table, "bo", "c")
    assert table.fight.table.witness(again).seat == "bo"


def test_a_barred_seat_loses_its_other_witness_too():
    table = table_for_two()
    ana, kept = enlist(table, "ana", "a"), enlist(table, "bo", "b")
    for letter, held, following in (("c", "ab", "de"), ("f", "de", "gh")):
        assert table.fight.table.witness(kept)
        enlist(table, "bo", letter)
        table.send("ana", {"type": "roll", "dice": "d6"})
        for seat, witness, old, new in zip(
            ("ana", "bo"), (ana, kept), held, following, strict=True
        ):
            answer = {"witness": witness, "secret": secret(old), "next": sealed(new)}
            table.send(seat, {"type": "reveal", **answer})
        logged = time_out_draw(table)
    left = [each.event for each in logged if isinstance(each.event, events.WitnessLeft)]
    assert [each.reason for each in left] == ["silent", "barred"]
    assert [witness.id for witness in table.fight.table.witnesses] == [ana]
    assert verify(table).first_bad is None


@pytest.mark.parametrize("command", ["drop_witness", "end"])
def test_a_fight_that_waits_is_freed_by_the_gm_which_degrades_the_draw_first(command):
    table = table_for_two(witness_wait=None)
    bo = enlist(table, "bo", "b")
    attack(table)
    assert next_scheduled(table.fight) is None
    logged = table.send("gm", {"type": command} | ({} if command == "end" else {"witness": bo}))
    assert names(logged)[:4] == ["draw_degraded", "witness_left", "draw_revealed", "dice_rolled"]
    assert table.fight.finished == (command == "end")


@pytest.mark.parametrize("seed", range(12))
def test_a_refused_end_tells_the_gm_nothing_about_the_dice_that_wait(seed):
    table = fair_fight(encounter("flurry", ana={"health": 1}, bo={"health": 1}), seed)
    enlist(table, "bo", "b")
    attack(table)
    assert refusal(table, "gm", "end", winner="nobody") == ("invalid", "winner")


def test_a_used_up_chain_is_anchored_anew_before_the_answer_that_it_serves():
    entropy = random.Random(0).randbytes
    setup = parse(Encounter, encounter("flurry", ana={}, bo={}))
    table = InMemoryFight(setup, entropy, DiceSource(b"key", entropy, length=2))
    anchored = attack(table)[-1].event
    assert (type(anchored), anchored.reason) == (events.DiceAnchored, "used_up")
    table.referee = Referee(DiceSource(b"key", entropy), table.limits)
    revealed = table.send("gm", {"type": "roll", "dice": "d6"})[1].event
    assert sha256(revealed.link).digest() == anchored.anchor
