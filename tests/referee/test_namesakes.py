"""Fighters who share a name are numbered as they join."""

import pytest

from tests.support.ring import fair_fight


def lobby(*fighters):
    return fair_fight({"ruleset": "flurry", "start": False, "fighters": fighters})


def names(fight):
    return [fighter.name for fighter in fight.fight.state.fighters.values()]


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        (["Thug", "Thug", "Thug"], ["Thug", "Thug 2", "Thug 3"]),
        (["Thug", "Thug", "Thug 2"], ["Thug", "Thug 3", "Thug 2"]),
        (["Thug 1", "Thug 1"], ["Thug 1", "Thug 2"]),
        (["Old Tom", "old  tom"], ["Old Tom", "old  tom 2"]),
        (["Zo\u00eb", "Zoe\u0308", "Zoe"], ["Zo\u00eb", "Zoe\u0308 2", "Zoe"]),
        (["7", "7"], ["7", "7 2"]),
        (["W" * 120] * 2, ["W" * 120, "W" * 118 + " 2"]),
    ],
)
def test_namesakes_in_an_encounter(given, shown):
    assert names(lobby(*({"name": name} for name in given))) == shown


def test_latecomers_groups_and_renamed_fighters_are_numbered_too():
    fight = lobby({"id": "boss", "name": "Thug 1"}, {"name": "Ana"})
    more = [{"name": "Thug", "count": 2}, {"name": "Ana"}]
    fight.send("gm", {"type": "add_fighters", "fighters": more})
    assert names(fight) == ["Thug 1", "Ana", "Thug 3", "Thug 2", "Ana 2"]
    for fighter, name in (("boss", "Ana"), ("ana", "ANA")):
        fight.send("gm", {"type": "edit_sheet", "fighter": fighter, "name": name})
    assert names(fight)[:2] == ["Ana 3", "ANA"]


def test_no_two_options_or_seats_read_the_same_and_ids_are_as_they_were():
    jackals = [{"name": "Jackal", "side": "blue", "at": at} for at in ([1, 0], [0, 1])]
    ana = {"name": "Ana", "at": [0, 0], "sheet": {"initiative": 10}}
    slow = [each | {"sheet": {"initiative": -10}} for each in jackals]
    fight = fair_fight({"ruleset": "flurry", "fighters": [ana, *slow]}).fight
    labels = {option.id: option.label for option in fight.prompt.whole.options}
    assert labels["flurry:jackal-2"] == "Flurry at Jackal 2"
    assert len(set(labels.values())) == len(labels)
    assert [seat.name for seat in fight.table.seats.values()] == ["Ana", "Jackal", "Jackal 2"]
