"""Scripted fights at limits that random play does not reach. Each catches a mutant."""

from haymaker.kernel.table import GM
from tests.support.random_play import RandomPlay

EXPERT = {"unarmed_combat": 100}


class Script:
    """A short fight in which the GM gives every command. Fighters stand in a row, a to d."""

    def __init__(self, ruleset, *sheets, **options):
        fighters = [
            {"id": "abcd"[place], "sheet": sheet, "at": [place, 0]}
            for place, sheet in enumerate(sheets)
        ]
        options = {"round_limit": 2} | options
        encounter = {"ruleset": ruleset, "options": options, "fighters": fighters}
        self.table = RandomPlay(ruleset, 0, encounter=encounter).table

    def rule(self, kind, /, **fields):
        self.table.send(GM, {"type": kind, **fields})

    def answer(self, option, **extras):
        self.rule("answer", prompt=self.table.fight.prompt.id, option=option, **extras)

    def enter(self, *rolls):
        for faces in rolls:
            self.answer("enter", faces=faces)

    def finish(self, *preferred):
        """Play to the end, taking a preferred option where one is offered."""
        while prompt := self.table.fight.prompt:
            offered = [option.id for option in prompt.whole.options]
            wanted = [each for each in (*preferred, "pass", "end_turn") if each in offered]
            self.answer(wanted[0] if wanted else prompt.whole.default)
        return self.table


def the_most_that_can_be_granted():
    script = Script("flurry", {}, {})
    for value in (5, -5, 5, 1, -1, 1, -1, -1):
        script.rule("grant", fighter="a", name="luck", value=value, kind="favour")
    return script.finish("flurry:b")


def initiative_totals_round_zero():
    script = Script("flurry", *({"initiative": n} for n in (-2, -10, -3, -10)), dice="table")
    script.enter([1, 1], [5, 6], [1, 1], [5, 5])
    return script.finish()


def a_move_of_two_hexes_provokes():
    script = Script("flurry", {"initiative": 10}, {"initiative": -10})
    script.answer("move", hex=[-2, 0])
    return script.finish("decline")


def one_side_starts_alone():
    return Script("aftermath", {}, gm_ends=True).finish()


def armour_stops_more_than_the_damage():
    script = Script("aftermath", EXPERT, {"armour": "30 rigid", "brawling": 0})
    script.rule("damage", fighter="b", amount=1, as_blow=True)
    return script.finish("leaping_kick:b")


def armour_stops_more_than_the_force_of_a_choke():
    script = Script("aftermath", EXPERT, {"armour": 30, "hlh": 40})
    script.rule("apply_condition", fighter="b", condition="choked", source="a")
    return script.finish("tighten:b", "tighten")


def a_pin_too_weak_to_tighten():
    script = Script("aftermath", EXPERT, {"str": 12})
    script.rule("apply_condition", fighter="b", condition="pinned", source="a")
    return script.finish()


def a_breakfall_loses_its_die_to_a_ruling():
    script = Script("aftermath", EXPERT | {"spd": 20}, EXPERT | {"spd": 2}, dice="table")
    script.answer("throw:b")
    script.enter([2], [10], [20], [20], [5])
    script.answer("breakfall")
    script.enter([2])
    script.rule("edit_sheet", fighter="b", sheet={"unarmed_combat": 0})
    return script.finish()


EDGES = {
    "flurry": [
        the_most_that_can_be_granted,
        initiative_totals_round_zero,
        a_move_of_two_hexes_provokes,
    ],
    "aftermath": [
        one_side_starts_alone,
        armour_stops_more_than_the_damage,
        armour_stops_more_than_the_force_of_a_choke,
        a_pin_too_weak_to_tighten,
        a_breakfall_loses_its_die_to_a_ruling,
    ],
}
