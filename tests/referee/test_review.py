"""Disputes, unsealing and forks."""

import pytest

from haymaker.kernel import events, views
from haymaker.log.memory import MemoryLog
from haymaker.referee.handlers import creation
from haymaker.referee.scheduled import next_scheduled
from tests.audit.forgery import Scene, verify
from tests.flurry.bouts import FAILURE, SUCCESS, duel, melee
from tests.referee.refusing import refusal

HIDDEN = {"hidden": True}


def number(fight, purpose):
    return next(x.record.seq for x in fight.logged if x.event is fight.rolls(purpose)[0])


def seen_by(fight, seat):
    viewer = views.Viewer.in_seat(seat, fight.fight.table)
    return MemoryLog([viewer.record(logged) for logged in fight.logged])


@pytest.mark.parametrize(("verdict", "health"), [("stands", 0), ("upheld", 0), ("rewound", 3)])
def test_a_roll_can_be_disputed_and_ruled_on_after_the_fight(verdict, health):
    fight = duel(bo={"health": 3})
    fight.ana.chooses("flurry:bo", [*SUCCESS, 3])
    dispute = {"roll": number(fight, "damage"), "reason": "Rigged"}
    fight.command("bo", "dispute", **dispute)
    assert refusal(fight, "bo", "dispute", **dispute)[0] == "not_now"
    fight.gm("rule_on_dispute", dispute=fight.fight.seq, verdict=verdict, reason="I looked")
    assert (fight.fight.table.disputes, fight.bo.health) == ((), health)
    assert fight.asks == (("ana", "turn") if health else None)


def test_a_roll_with_no_prompt_before_it_cannot_be_rewound():
    fight = duel()
    fight.command("bo", "dispute", roll=number(fight, "initiative"), reason="Rigged")
    ruling = {"dispute": fight.fight.seq, "verdict": "rewound", "reason": "Again"}
    assert refusal(fight, "gm", "rule_on_dispute", **ruling) == ("invalid", "verdict")


def test_unsealing_a_roll_opens_its_arithmetic_and_nothing_else():
    fight = duel(bo=HIDDEN)
    fight.ana.chooses("flurry:bo", FAILURE)
    roll = number(fight, "flurry")
    assert seen_by(fight, "ana").logged[roll - 1].event.total is None
    fight.gm("unseal", roll=roll)
    seen = seen_by(fight, "ana")
    assert seen.logged[roll - 1].event.total == 10
    assert seen.latest().state.fighters["bo"].known_sheet is None
    assert refusal(fight, "gm", "unseal", roll=number(fight, "initiative")) == ("invalid", "roll")


def test_a_roll_between_two_hidden_fighters_stays_sealed_until_both_are_open():
    fight = duel(HIDDEN, HIDDEN)
    fight.ana.chooses("flurry:bo", FAILURE)
    roll = number(fight, "flurry")
    assert seen_by(fight, "ana").logged[roll - 1].event.total is None
    fight.gm("unseal", fighter="ana")
    seen = seen_by(fight, "spectator")
    assert (seen.latest().state.fighters["ana"], seen.logged[roll - 1].event.total) == (
        fight.state.fighters["ana"],
        None,
    )
    fight.gm("unseal", fighter="bo")
    assert seen_by(fight, "spectator").logged == fight.logged


def test_unseal_at_end_opens_everything_down_to_the_last_blow():
    fight = duel(bo=HIDDEN | {"health": 3}, unseal_at_end=True)
    fight.ana.chooses("flurry:bo", [*SUCCESS, 3])
    assert seen_by(fight, "spectator").logged == fight.logged


def test_many_seals_are_opened_in_events_of_bounded_size():
    fight = duel(ana=HIDDEN)
    for _ in range(30):
        fight.gm("heal", fighter="ana", amount=1)
    *earlier, last = fight.gm("unseal", fighter="ana")
    assert ({each.fighters for each in earlier}, last.fighters) == ({()}, ("ana",))
    assert max(len(record.body) for record in fight.records) < 10_000
    assert seen_by(fight, "spectator").logged == fight.logged


def test_the_id_of_a_hidden_fighter_who_was_rewound_away_cannot_be_given_to_another():
    fight = duel()
    prompt = fight.prompt.id
    fight.gm("add_fighters", [1, 1], fighters=[{"id": "cy", **HIDDEN}])
    fight.gm("rewind", prompt=prompt)
    again = [{"id": "cy", "control": "player", "seat": "bo"}]
    assert refusal(fight, "gm", "add_fighters", fighters=again) == ("invalid", "fighters[0].id")


def test_a_fork_keeps_the_past_and_its_secrets_and_starts_the_table_afresh():
    fight = melee(ana=HIDDEN, bo={})
    prompt, parent = fight.prompt.id, fight.fight.id
    fight.ana.chooses("flurry:bo", [*SUCCESS, 3])
    fight.command("bo", "set_orders", kind="turn", option="flurry")
    fight.command("bo", "enlist", commitment=bytes(32))
    fight.ana.chooses("extra_blow")
    fight.gm("pause")
    forked, *_ = fight.act("gm", lambda tx: creation.fork(tx, "twin", prompt, None))
    table = fight.fight.table
    assert (forked.event.fight, forked.event.parent) == ("twin", parent)
    assert (table.witnesses, table.draw, table.paused_at, table.orders) == ((), None, None, {})
    assert (table.title, table.hidden) == ("What if: Ana v Bo", ("ana",))
    assert len({each.anchor for each in fight.events(events.DiceAnchored)}) == 2
    assert seen_by(fight, "bo").latest().prompt.whole.options is None
    fight.ana.chooses("flurry:bo", [*SUCCESS, 1])
    assert fight.bo.health == 19


@pytest.mark.parametrize("more", [{}, HIDDEN, {"seat": "zoe"}])
def test_a_latecomer_who_is_rewound_away_and_added_again_keeps_their_seat(more):
    fight = duel()
    prompt, cy = fight.prompt.id, {"name": "Cy", "control": "player"}
    fight.gm("add_fighters", [1, 1], fighters=[cy | more])
    seats = list(fight.fight.table.seats)
    fight.gm("rewind", prompt=prompt)
    fight.gm("add_fighters", [1, 1, 1, 1], fighters=[cy, {"name": "Cy", "control": "bot"}])
    again, namesake = list(fight.state.fighters)[2:]
    assert list(fight.fight.table.seats) == seats
    assert fight.fight.table.control[again].seat == seats[-1]
    assert fight.fight.table.control[namesake].seat is None


def test_a_wave_that_is_rewound_away_and_added_again_keeps_its_numbers():
    fight = duel()
    prompt, wave = fight.prompt.id, [{"name": "Rat", "count": 2}]
    fight.gm("add_fighters", [1] * 4, fighters=wave)
    fight.gm("rewind", prompt=prompt)
    fight.gm("add_fighters", [1] * 8, fighters=wave * 2)
    names = [fighter.name for fighter in fight.state.fighters.values()]
    assert names[2:] == ["Rat 1", "Rat 2", "Rat 3", "Rat 4"]


def test_a_fork_of_a_timed_fight_waits_for_an_answer_and_leaves_open_disputes_behind():
    scene = Scene(options={"time_limit": 30})
    prompt = scene.fight.prompt.id
    scene.do("ana", "dispute", roll=scene.last(events.DiceRolled), reason="Too low")
    scene.fork(prompt)
    assert next_scheduled(scene.fight) is None
    report = verify(scene)
    assert (report.verdict, report.disputes) == ("pass", [])
    scene.now += 600_000
    scene.do("bo", "chat", text="I am here")
    assert next_scheduled(scene.fight) is None
    asked = scene.fight.prompt
    scene.do(asked.whole.fighter, "answer", prompt=asked.id, option="end_turn")
    assert next_scheduled(scene.fight)[:2] == ("timeout", scene.now + 30_000)
