"""What the tests of plans share."""

from haymaker.kernel import events, views
from haymaker.kernel.table import SERVER
from haymaker.referee.handlers import player
from haymaker.referee.scheduled import next_scheduled

DEFAULTS = {"*": "@default"}


def steps(*written):
    """Read steps such as `flurry @nearest`."""
    return [dict(zip(("action", "target", "weapon"), s.split(), strict=False)) for s in written]


def plan(table, seat, *written, **more):
    return table.send(seat, {"type": "set_plan", "steps": steps(*written), **more})


def due(table):
    """Give the option that a plan is about to take, or None."""
    action = next_scheduled(table.fight)
    return action.answer.option if action and action.kind == "plan" else None


def take_step(table, dice=None):
    action = next_scheduled(table.fight)
    if dice is not None:
        table.dice_source.loaded.extend(dice)
    return table.act(SERVER, lambda tx: player.choose(tx, action.answer, action.kind))


def run_on(table):
    """Let plans and standing orders answer until a person is needed. Give how often they did."""
    answers = 0
    while (action := next_scheduled(table.fight)) and action.kind in ("plan", "standing_order"):
        take_step(table)
        answers += 1
    return answers


def viewer(table, seat):
    return views.Viewer.in_seat(seat, table.fight.table)


def why(table, seat):
    return viewer(table, seat).prompt(table.fight).why


def planned_answers(table):
    chosen = [e.event for e in table.logged if isinstance(e.event, events.OptionChosen)]
    return [each for each in chosen if each.how == "plan"]
