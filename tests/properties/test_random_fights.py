"""What holds of every fight, under every rule set, whatever the table does."""

import random

import msgpack
import msgspec
import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from haymaker import rules
from haymaker.kernel import events, views
from haymaker.kernel.board import CENTRE, distance
from haymaker.kernel.codec import encode
from haymaker.kernel.records import EMPTY, follow
from haymaker.kernel.table import GM, SERVER, SPECTATOR
from haymaker.kernel.views import Viewer
from haymaker.log import snapshots
from haymaker.log.memory import MemoryLog, first_moment
from haymaker.referee.handlers import creation, player
from haymaker.referee.referee import Referee
from tests.support.random_play import EVERYTHING, RandomPlay, random_fight

pytestmark = pytest.mark.parametrize("ruleset", rules.current())

seeds = st.integers(0, 2**32)
meddling = st.sampled_from([EVERYTHING, EVERYTHING, {"rulings", "rewinds"}, ()])
few = st.integers(2, 4)

SHARE_HEXES = {"aftermath"}


def fights(examples):
    """A seed cannot be shrunk to anything simpler, so no time goes on trying."""
    return settings(
        max_examples=examples,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )


def as_sent(value):
    return msgspec.msgpack.decode(encode(value))


def whole(fight):
    fields = msgspec.structs.asdict(fight)
    del fields["rules"]
    return as_sent(fields)


def seats(table):
    return [GM, SPECTATOR, *table.seats]


@fights(60)
@given(seed=seeds, meddling=meddling)
def test_a_fight_always_ends_and_never_stalls(ruleset, seed, meddling):
    def is_playable(table):
        fight, state = table.fight, table.fight.state
        if fight.finished:
            assert fight.prompt is None
            return
        assert fight.prompt or fight.table.draw
        standing = [fighter.at for fighter in state.fighters.values() if not fighter.out]
        assert ruleset in SHARE_HEXES or len(set(standing)) == len(standing)
        assert not set(standing) & set(state.options.blocked)
        assert all(distance(CENTRE, at) <= state.options.board_radius for at in standing)
        if fight.prompt:
            prompt = fight.prompt.whole
            offered = [option.id for option in prompt.options]
            assert len(set(offered)) == len(offered)
            assert (offered[0], prompt.options[0].needs) == (prompt.default, None)
            assert prompt.fighter is None or not state.fighters[prompt.fighter].has("removed")

    table = random_fight(ruleset, seed, meddling, after_each=is_playable)
    assert table.fight.finished
    assert follow(EMPTY, table.records) == table.fight.head


@fights(10)
@given(seed=seeds, fighters=few)
def test_a_fight_ends_if_nobody_ever_answers(ruleset, seed, fighters):
    table = RandomPlay(ruleset, seed, fighters=fighters).table

    def time_out(tx):
        player.choose(tx, player.Answer(tx.fight.prompt.whole.default), "timeout")

    for _ in range(5000):
        if table.fight.prompt:
            table.act(SERVER, time_out)
    assert table.fight.finished


@fights(15)
@given(seed=seeds, meddling=meddling)
def test_the_folded_log_is_the_live_fight_at_every_step(ruleset, seed, meddling):
    live = {}
    table = random_fight(
        ruleset, seed, meddling, after_each=lambda t: live.update({t.fight.seq: whole(t.fight)})
    )
    moments = MemoryLog(table.records).moments()
    assert {fight.seq: whole(fight) for _, fight in moments if fight.seq in live} == live


@fights(15)
@given(seed=seeds, meddling=meddling, fighters=few)
def test_rebuilding_the_runner_before_every_command_changes_no_byte(
    ruleset, seed, meddling, fighters
):
    def restart(table):
        table.fight = snapshots.unpack(first_moment(table.record(1)), snapshots.pack(table.fight))
        table.referee = Referee(table.dice_source, table.limits)

    steady = random_fight(ruleset, seed, meddling, fighters=fighters)
    restarted = random_fight(ruleset, seed, meddling, fighters=fighters, after_each=restart)
    assert restarted.records == steady.records


@fights(6)
@given(seed=seeds, fighters=few)
def test_a_snapshot_at_any_event_gives_back_the_same_fight(ruleset, seed, fighters):
    table = random_fight(ruleset, seed, EVERYTHING, fighters=fighters)
    first = first_moment(table.record(1))
    for _, fight in MemoryLog(table.records).moments():
        assert snapshots.unpack(first, snapshots.pack(fight)) == fight


@fights(10)
@given(seed=seeds, fighters=few)
def test_changes_take_each_viewer_from_one_state_to_the_next(ruleset, seed, fighters):
    play = RandomPlay(ruleset, seed, EVERYTHING, fighters=fighters, hidden=True)
    last = [play.table.fight]

    def compare(table):
        before, after = last.pop(), table.fight
        last.append(after)
        for seat in seats(after.table):
            was, now = Viewer.in_seat(seat, before.table), Viewer.in_seat(seat, after.table)
            state = as_sent(was.state(before))
            changes = as_sent(views.changes(was, before, now, after))
            merged = state["fighters"] | changes.pop("fighters", {})
            state |= changes | {"fighters": {key: f for key, f in merged.items() if f is not None}}
            assert state == as_sent(now.state(after))

    play.finish(compare)


@fights(10)
@given(seed=seeds, fighters=few)
def test_a_viewers_state_is_the_fold_of_their_own_records(ruleset, seed, fighters):
    pick = random.Random(seed)

    def compare(table):
        fight = table.fight
        if pick.random() > 0.1 and not fight.finished:
            return
        viewer = Viewer.in_seat(pick.choice(seats(fight.table)), fight.table)
        theirs = MemoryLog([viewer.record(logged) for logged in table.logged]).latest()
        assert as_sent(views.EVERYTHING.state(theirs)) == as_sent(viewer.state(fight))
        assert views.EVERYTHING.prompt(theirs) == viewer.prompt(fight)

    random_fight(ruleset, seed, EVERYTHING, fighters=fighters, hidden=True, after_each=compare)


MARKER = "xyzzy_plugh"
MARKED_SHEETS = {
    "flurry": {"damage_type": MARKER},
    "aftermath": {"holding": [MARKER]},
    "freeform": {"numbers": {MARKER: 1}},
}


@fights(10)
@given(seed=seeds, fighters=few)
def test_a_marker_in_a_hidden_sheet_reaches_nobody_else(ruleset, seed, fighters):
    shape = {"fighters": fighters, "options": {"unseal_at_end": False}}
    encounter = RandomPlay(ruleset, seed, **shape).encounter
    encounter["fighters"][0] |= {"hidden": True, "control": "gm", "sheet": MARKED_SHEETS[ruleset]}
    play = RandomPlay(ruleset, seed, EVERYTHING - {"unsealing"}, encounter=encounter)
    marker = MARKER.encode()

    def others(table):
        return [Viewer.in_seat(s, table) for s in seats(table) if not table.runs(s, "f0")]

    def search(table):
        fight = table.fight
        for viewer in others(fight.table):
            assert marker not in encode([viewer.state(fight), viewer.prompt(fight)])

    table = play.finish(search)
    prompts = [each for each in table.logged if isinstance(each.event, events.PromptOpened)]
    table.act(GM, lambda tx: creation.fork(tx, "fork", prompts[0].record.seq, None))
    search(table)
    names = views.names(table.fight)
    assert marker in encode([views.EVERYTHING.record(logged) for logged in table.logged])
    for viewer in others(table.fight.table):
        for logged in table.logged:
            event = viewer.event(logged)
            assert marker not in encode([viewer.record(logged), event, event.narrate(names)])


@fights(25)
@given(seed=seeds)
def test_every_event_keeps_the_contract_and_can_be_told(ruleset, seed):
    table = random_fight(ruleset, seed, EVERYTHING)
    joined = [each.event for each in table.logged if isinstance(each.event, events.FighterJoined)]
    # A rewind may have taken some of them out of the state.
    names = views.names(table.fight)._replace(fighters={j.fighter: j.name for j in joined})
    rulebook = table.fight.rules.rulebook
    for record, event, public in table.logged:
        body = msgpack.unpackb(record.body, object_pairs_hook=unique_text_keys)
        assert {"type", "at"} <= body.keys()
        assert_plain(body)
        if record.sealed:
            assert_plain(msgpack.unpackb(record.sealed, object_pairs_hook=unique_text_keys))
        for told in (event.narrate(names), public.narrate(names)):
            assert told[0].isupper() or told[0].isdigit(), told
            assert "None" not in told
            assert "_" not in told
        if isinstance(event, events.DiceRolled):
            cited = {event.rule, *(term.rule for term in event.modifiers if term.rule)}
            assert cited <= rulebook.keys()
        if isinstance(event, events.Ruling):
            assert event.by is not None


def unique_text_keys(pairs):
    assert all(isinstance(key, str) for key, _ in pairs)
    assert len(dict(pairs)) == len(pairs)
    return dict(pairs)


def assert_plain(value):
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            assert_plain(item)
    elif isinstance(value, int):
        assert abs(value) < 2**53
    else:
        assert value is None or isinstance(value, str | bytes)
