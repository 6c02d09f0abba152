"""What holds of Aftermath in particular, however it is played."""

from collections import Counter

from haymaker.kernel import events
from haymaker.rules.aftermath import Aftermath, AftermathV2
from haymaker.rules.aftermath.events import ActionResolved, ThrowResolved
from haymaker.rules.aftermath.state import HOLDS
from haymaker.rules.aftermath.throw import ROWS
from tests.support.random_play import RandomPlay, random_fight


def makes_sense(table):
    state = table.fight.state
    fighting = [fighter for fighter in state.fighters.values() if not fighter.out]
    assert max(Counter(fighter.at for fighter in fighting).values(), default=0) <= 2
    if table.fight.finished:
        return
    holders = [state.holder_of(fighter) for fighter in state.fighters if state.holder_of(fighter)]
    assert len(holders) == len(set(holders))
    for fighter in state.fighters.values():
        assert sum(fighter.has(name) for name in HOLDS) <= 1
        if holder := state.holder_of(fighter.id):
            assert state.reaches(holder, fighter.id)
            assert fighter.id not in holders
        assert fighter.has("pinned") or not fighter.has("motionless")
        assert fighter.has("prone") or not fighter.has("pinned")
        assert fighter.can_act or not fighter.declared
        assert state.is_able(fighter.id) or not fighter.heading
        assert not fighter.declared or 1 <= fighter.resolves <= state.phase
        assert all(c.until is None or c.until >= state.round for c in fighter.conditions)


def brawl(fighters):
    """Trained, tough and of every strength, so that holds and throws are many."""
    sheets = [
        {"unarmed_combat": 90, "str": 5 + 4 * (n % 6), "drt": 60, "spd": 8 + n, "dft": 16}
        for n in range(fighters)
    ]
    entrants = [{"id": f"f{n}", "side": "ab"[n % 2], "sheet": s} for n, s in enumerate(sheets)]
    options = {"round_limit": 6, "board_radius": 4, "pin_locations": [4, 12]}
    return {"ruleset": "aftermath", "options": options, "fighters": entrants}


def test_random_play_reaches_every_action_hold_row_and_prompt():
    logged = []
    for seed, fighters in enumerate([2, 3, 4, 6, 8, 12] * 3):
        logged += (
            RandomPlay("aftermath", seed, encounter=brawl(fighters)).finish(makes_sense).logged
        )

    def seen(kind, field):
        return {getattr(each.event, field) for each in logged if isinstance(each.event, kind)}

    unarmed = {action.id for action in Aftermath.actions} | {"defend", "something_else"}
    assert seen(ActionResolved, "action") == unarmed
    assert seen(events.ConditionBegan, "condition") >= {*HOLDS, "motionless", "unconscious"}
    assert seen(ThrowResolved, "row") == set(ROWS)
    assert seen(ThrowResolved, "sweep") == {True, False}
    assert seen(events.PromptOpened, "kind") == {k.id for k in Aftermath.prompts} | {"ruling"}
    assert seen(events.OptionChosen, "option") >= {"walk", "release", "move", "wait", "pass"}
    rolls = [each.event for each in logged if isinstance(each.event, events.DiceRolled)]
    cited = {term.rule for roll in rolls for term in roll.modifiers} | {r.rule for r in rolls}
    assert cited <= AftermathV2().rulebook.keys()


def test_no_ruling_at_any_roll_leaves_the_fight_senseless():
    for seed in range(20):
        meddling = {"rulings", "yields"}
        table = random_fight("aftermath", seed, meddling, table_dice=True, after_each=makes_sense)
        assert table.fight.finished
