"""The Python client of release 0.1.0 plays and witnesses on today's server, with no false alarm.

A new feature gets a scenario like these in its own test file. See tests/support/released.py.
"""

import pytest

from tests.support.released import PATIENT, released_player

SHEETS = {
    "flurry": {"bod": 6, "health": 200, "armour": 1},
    "aftermath": {"unarmed_combat": 80, "str": 16, "drt": 200, "shock_factor": 99},
}


@pytest.mark.parametrize("ruleset", SHEETS)
async def test_it_plays_a_seat_through_rulings_and_a_rewind_to_the_end(site, ruleset):
    fighters = [
        {"id": "ana", "side": "red", "sheet": SHEETS[ruleset], "at": [0, 0]},
        {"id": "bo", "side": "blue", "sheet": SHEETS[ruleset], "at": [1, 0], "hidden": True},
    ]
    options = PATIENT | {"round_limit": 8, "unseal_at_end": True}
    fight = await site.create(ruleset=ruleset, fighters=fighters, options=options)
    async with released_player(fight, "ana") as ana:
        opening = (await fight.read())["prompt"]["id"]
        await ana.play(3)
        await ana.send("chat", text="Nice one")
        await ana.send("roll", dice="2d6+1", label="Notice")
        await ana.send("dispute", roll=ana.seen["vouched"][-1], reason="Cocked")
        (dispute,) = (await fight.read())["state"]["disputes"]
        await fight.do(
            "gm", "rule_on_dispute", dispute=dispute["id"], verdict="stands", reason="No"
        )
        await fight.do("gm", "rewind", prompt=opening)
        rulings = {
            "grant": {"fighter": "bo", "name": "high ground", "value": 1},
            "damage": {"fighter": "bo", "amount": 3, "as_blow": True},
            "heal": {"fighter": "bo", "amount": 1},
            "apply_condition": {"fighter": "ana", "condition": "dazed"},
            "edit_sheet": {"fighter": "ana", "name": "Ana the Bold"},
            "add_fighters": {"fighters": [{"id": "cy", "side": "blue", "hidden": True}]},
            "remove_fighter": {"fighter": "cy"},
            "edit_options": {"options": {"round_limit": 3}},
        }
        for kind, fields in rulings.items():
            await ana.catch_up()
            await fight.do("gm", kind, **fields)
        await ana.play()
    assert (await fight.read())["finished"]
    assert len(ana.seen["vouched"]) > 3
    assert any("Nice one" in line for line in ana.seen["narration"])
    answers = [event for event in await fight.events() if event["type"] == "option_chosen"]
    assert "ana" in {event.get("by") for event in answers}
