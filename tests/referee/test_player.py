"""Rights, answers, real dice, free rolls, standing orders and the clock."""

import pytest

from haymaker.kernel.refusals import Refusal
from haymaker.kernel.table import SERVER
from haymaker.referee.commands import COMMANDS
from haymaker.referee.handlers import player
from haymaker.referee.limits import Limits
from haymaker.referee.referee import Referee, dispatch
from haymaker.referee.scheduled import next_scheduled
from tests.flurry.bouts import COMPLETE_FAILURE, FAILURE, PARTIAL, SUCCESS, duel, melee
from tests.referee.refusing import refusal

OPEN_TO_PLAYERS = {
    "answer", "yield", "chat", "roll", "set_orders", "edit_sheet", "dispute",
    "enlist", "carry_on", "withdraw", "reveal", "whisper", "set_plan",
}  # fmt: skip


@pytest.mark.parametrize("seat", ["ana", "spectator", "invite"])
def test_a_player_has_no_gm_command_and_a_watcher_has_none_at_all(seat):
    fight = duel()
    for name in COMMANDS.keys() - (OPEN_TO_PLAYERS if seat == "ana" else set()):
        with pytest.raises(Refusal) as refused:
            fight.act(seat, dispatch(COMMANDS[name].model_construct(type=name)))
        assert refused.value.code == "forbidden"


def test_a_seat_acts_only_for_its_own_fighters_and_the_gm_for_anyone():
    fight = duel()
    answer = {"prompt": fight.prompt.id, "option": "end_turn"}
    assert refusal(fight, "bo", "answer", **answer)[0] == "forbidden"
    assert refusal(fight, "bo", "yield", fighter="ana")[0] == "forbidden"
    assert refusal(fight, "bo", "roll", fighter="ana", dice="d6")[0] == "forbidden"
    orders = {"fighter": "ana", "kind": "turn", "option": "end_turn"}
    assert refusal(fight, "bo", "set_orders", **orders)[0] == "forbidden"
    assert fight.gm("answer", **answer)[0].by == "gm"


def test_a_double_click_is_stale_even_when_the_same_seat_is_asked_next():
    fight = duel({"seat": "pat"}, {"seat": "pat"})
    answer = {"prompt": fight.prompt.id, "option": "end_turn"}
    fight.command("pat", "answer", **answer)
    assert refusal(fight, "pat", "answer", **answer) == ("stale_prompt", "prompt")
    assert refusal(fight, "pat", "yield") == ("invalid", "fighter")


@pytest.mark.parametrize(
    ("answer", "field"),
    [
        ({"option": "flurry:ana"}, "option"),
        ({"option": "move"}, "hex"),
        ({"option": "move", "hex": [1, 0]}, "hex"),
        ({"option": "move", "hex": [-6, 0]}, "hex"),
        ({"option": "flurry:bo", "hex": [0, 1]}, "hex"),
        ({"option": "flurry:bo", "faces": [10, 10]}, "faces"),
        ({"option": "something_else", "text": "  "}, "text"),
        ({"option": "end_turn", "keep_movement": True}, "keep_movement"),
    ],
)
def test_an_illegal_answer_is_refused_and_play_goes_on(answer, field):
    fight = duel()
    refused = refusal(fight, "ana", "answer", prompt=fight.prompt.id, **answer)
    assert refused == ("illegal_choice", field)
    fight.ana.chooses("flurry:bo", FAILURE)


def test_a_fighter_may_yield_out_of_turn_but_only_once():
    fight = melee(ana={}, bo={}, cy={})
    fight.command("cy", "yield", reason="Enough")
    assert (fight.cy.out, fight.asks) == ("yielded", ("ana", "turn"))
    assert refusal(fight, "cy", "yield")[0] == "not_now"


def test_chat_is_logged_and_leaves_the_prompt_open():
    fight = duel()
    prompt = fight.prompt
    fight.command("bo", "chat", text=" Go on, then ")
    assert (fight.narration()[-1], fight.prompt) == ("Bo says: Go on, then", prompt)
    assert refusal(fight, "bo", "chat", text=" ") == ("invalid", "text")
    assert refusal(fight, "bo", "chat", text="a" * 2001) == ("too_large", "text")


def with_real_dice(**fighters):
    fight = duel(**fighters)
    fight.gm("edit_options", options={"dice": "table"})
    fight.ana.chooses("flurry:bo")
    return fight


def test_real_dice_are_asked_for_checked_and_marked_and_use_no_draw():
    fight = with_real_dice(bo={"shield": True})
    assert (fight.asks, fight.prompt.default) == (("ana", "dice"), "roll")
    for faces in ([8, 8], [8, 8, 11], [0, 8, 8], None):
        answer = {"prompt": fight.prompt.id, "option": "enter", "faces": faces}
        assert refusal(fight, "ana", "answer", **answer) == ("illegal_choice", "faces")
    _, roll, prompt = fight.ana.chooses("enter", faces=[8, 9, 8])
    assert (roll.entered, roll.total, prompt.question) == (True, 20, "Roll 1d6 for damage.")


def test_the_server_rolls_one_roll_for_a_player_who_has_no_dice_to_hand():
    fight = with_real_dice()
    fight.ana.chooses("roll", SUCCESS)
    assert (fight.rolls("flurry")[0].entered, fight.asks) == (False, ("ana", "dice"))


def test_a_ruling_changes_the_real_dice_that_are_asked_for():
    fight = with_real_dice()
    fight.gm("apply_condition", fighter="bo", condition="open")
    assert fight.option("enter").needs.faces.count == 3
    fight.gm("edit_options", [1, 3, 3], options={"dice": "server"})
    assert fight.asks == ("bo", "turn")


@pytest.mark.parametrize(
    ("called", "dice", "total", "outcome"),
    [
        ({"dice": "2d6+1"}, [3, 4], 8, None),
        ({"dice": "2D6 - 1", "needed": 6}, [3, 4], 6, "success"),
        ({"dice": "d20", "needed": 6}, [5], 5, "failure"),
        ({"dice": "d%", "needed": 60, "under": True}, [60], 60, "success"),
        ({"dice": "d%", "needed": 60, "under": True}, [100], 100, "failure"),
    ],
)
def test_a_free_roll_is_a_draw_of_its_own_and_leaves_the_prompt_open(called, dice, total, outcome):
    fight = duel()
    prompt = fight.prompt
    fight.dice_source.loaded.extend(dice)
    _, draw, roll = (x.event for x in fight.send("bo", {"type": "roll", **called}))
    assert (draw.wire_name(), fight.prompt) == ("draw_revealed", prompt)
    assert (roll.fighter, roll.total, roll.outcome) == ("bo", total, outcome)


@pytest.mark.parametrize("dice", ["", "2d", "0d6", "101d6", "1d1", "1d1001", "2d6**2", "٢d6"])
def test_a_free_roll_that_cannot_be_read_is_refused(dice):
    assert refusal(duel(), "bo", "roll", dice=dice) == ("invalid", "dice")


def test_a_free_roll_takes_real_dice_only_where_the_fight_does():
    assert refusal(duel(), "bo", "roll", dice="d6", faces=[6]) == ("invalid", "faces")
    fight = with_real_dice()
    assert refusal(fight, "bo", "roll", dice="d6", faces=[7]) == ("illegal_choice", "faces")
    assert fight.send("bo", {"type": "roll", "dice": "d6", "faces": [6]})[-1].event.entered


def do_duty(fight, dice=()):
    duty = next_scheduled(fight.fight)
    fight.dice_source.loaded.extend(dice)
    return fight.act(SERVER, lambda tx: player.choose(tx, duty.answer, duty.kind))[0].event


def test_a_standing_order_answers_its_kind_of_prompt_and_is_logged_as_such():
    fight = duel()
    fight.command("bo", "set_orders", kind="counterattack", option="counterattack")
    fight.ana.chooses("flurry:bo", COMPLETE_FAILURE)
    assert next_scheduled(fight.fight) is None
    fight.ana.chooses("counterattack")
    chosen = do_duty(fight, FAILURE)
    assert (chosen.fighter, chosen.option, chosen.how) == ("bo", "counterattack", "standing_order")


def test_a_standing_order_that_is_not_on_offer_leaves_the_player_to_choose():
    fight = duel()
    fight.command("ana", "set_orders", kind="turn", option="approach")
    assert next_scheduled(fight.fight) is None


def test_a_standing_order_strikes_an_ally_only_if_it_names_them():
    fight = melee({"friendly_fire": True}, ana={}, cy={"side": "red"}, bo={"at": [8, 0]})
    fight.command("ana", "set_orders", kind="turn", option="flurry")
    assert next_scheduled(fight.fight) is None
    fight.command("ana", "set_orders", kind="turn", option="flurry:cy")
    assert next_scheduled(fight.fight).answer.option == "flurry:cy"


def test_a_standing_order_ends_when_cancelled_or_when_the_fighter_changes_hands():
    fight = duel()
    fight.command("ana", "set_orders", kind="turn", option="flurry")
    fight.command("ana", "set_orders", kind="turn", option=None)
    assert next_scheduled(fight.fight) is None
    fight.command("ana", "set_orders", kind="turn", option="flurry")
    fight.gm("hand_over", fighters=["ana"], control="bot")
    assert next_scheduled(fight.fight).kind == "bot"


@pytest.mark.parametrize(
    ("kind", "option", "field"),
    [("nap", "flurry", "kind"), ("turn", "move", "option"), ("turn", "flurry:eve", "option")],
)
def test_a_standing_order_that_could_never_be_used_is_refused(kind, option, field):
    assert refusal(duel(), "ana", "set_orders", kind=kind, option=option) == ("invalid", field)


def test_a_prompt_times_out_to_its_default_and_talk_does_not_move_the_deadline():
    fight = duel(time_limit=60)
    fight.now = 5_000
    fight.ana.chooses("flurry:bo", PARTIAL)
    fight.now = 30_000
    fight.command("ana", "chat", text="Wait")
    assert next_scheduled(fight.fight)[:2] == ("timeout", 65_000)
    chosen = do_duty(fight, [2])
    assert (chosen.option, chosen.how) == ("settle", "timeout")


def test_a_pause_stops_answers_bots_and_the_clock():
    fight = duel(time_limit=60)
    deadline = fight.prompt.deadline
    assert refusal(fight, "gm", "resume")[0] == "not_now"
    fight.now += 10_000
    fight.gm("pause")
    assert refusal(fight, "gm", "pause")[0] == "not_now"
    assert refusal(fight, "ana", "answer", prompt=fight.prompt.id, option="end_turn")[0] == "paused"
    fight.gm("hand_over", fighters=["ana"], control="bot")
    assert (next_scheduled(fight.fight), fight.prompt.deadline) == (None, None)
    fight.now += 500_000
    fight.gm("resume")
    assert fight.prompt.deadline == deadline + 500_000


def test_the_gm_is_never_timed_out_of_sending_another_wave():
    fight = duel(time_limit=1, gm_ends=True)
    fight.command("bo", "yield")
    assert (fight.asks, next_scheduled(fight.fight)) == ((None, "end"), None)


def test_a_fight_at_its_limit_of_events_can_only_be_left_and_ended():
    fight = duel()
    fight.command("bo", "enlist", commitment=bytes(32))
    fight.referee = Referee(fight.dice_source, Limits(events=fight.fight.seq))
    assert refusal(fight, "bo", "chat", text="Hello")[0] == "limit_reached"
    fight.command("bo", "withdraw", witness=fight.fight.seq)
    fight.gm("end")
    assert fight.fight.finished
