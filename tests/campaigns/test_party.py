"""A campaign's own rules, with no server."""

import random
from contextlib import suppress

import pytest

from haymaker import bots, rules
from haymaker.campaigns import fights, log, party, views
from haymaker.campaigns.characters import appraised
from haymaker.campaigns.requests import (
    CampaignFight,
    CharacterEdit,
    NewCampaign,
    NewCharacters,
    Rest,
)
from haymaker.campaigns.state import Campaign
from haymaker.kernel.parsing import parse
from haymaker.kernel.refusals import Refusal
from haymaker.referee.in_memory import InMemoryFight
from haymaker.referee.limits import Limits
from haymaker_server.encounters import ready_made
from tests.support.campaigns import THUG


class Saga:
    def __init__(self, ruleset, *characters, **limits):
        self.campaign, self.records, self.limits = Campaign(), [], Limits(**limits)
        self.rng = random.Random(1)
        plan = parse(NewCampaign, {"ruleset": ruleset, "characters": characters})
        self.write(party.create("c-1", plan, self.limits))

    def __getitem__(self, key):
        return self.campaign.characters[key]

    def write(self, events):
        records, self.campaign = log.extend(self.campaign, events, "gm", f"{len(self.records)}", 1)
        self.records += records
        return [log.read(record).wire_name() for record in records]

    def add(self, *characters):
        entrants = parse(NewCharacters, {"characters": characters}).characters
        self.write(party.add(self.campaign, entrants, self.limits))

    def edit(self, key, **changes):
        return self.write(
            party.edit(self.campaign, key, parse(CharacterEdit, changes), self.limits)
        )

    def rest(self, hours, **more):
        self.write(party.rest(self.campaign, parse(Rest, {"hours": hours, **more})))

    def start(self, *who, **more):
        plan = parse(CampaignFight, {"party": who or None, "fighters": [THUG], **more})
        encounter, ids = fights.encounter_for(self.campaign, plan, self.limits)
        table = InMemoryFight(encounter, self.rng.randbytes)
        made_from = fights.fingerprint(self.campaign, ids)
        self.write(fights.begin(self.campaign, table.fight, ids, made_from))
        table.first_prompt = table.fight.last_prompt
        return table

    def rule(self, table, type, **fields):
        table.send("gm", {"type": type, **fields})
        return self.write(fights.follow(self.campaign, table.fight.id, table.fight))

    def told(self, seat="gm"):
        narrator = views.Narrator(self.campaign, seat, 0)
        narrator.read(self.records)
        return [entry.narration for entry in narrator.entries]


ANA, BO = {"name": "Ana"}, {"name": "Bo"}


@pytest.mark.parametrize(
    ("ruleset", "hurt", "rests", "left"),
    [
        ("flurry", {"damage": 15}, [7.9], {"damage": 15}),
        ("flurry", {"damage": 15}, [8], {"damage": 7}),
        ("flurry", {"damage": 15}, [4, 4], {"damage": 7}),
        ("flurry", {"damage": 15}, [8, 8], {"damage": 0}),
        ("freeform", {"damage": 15}, [8], {"damage": 7}),
        ("aftermath", {"subdual": 9, "lethal": 5}, [0.5], {"subdual": 6, "lethal": 5}),
        ("aftermath", {"subdual": 9, "lethal": 5}, [8, 8, 8], {"subdual": 0, "lethal": 2}),
    ],
)
def test_rest_heals_by_the_rule_sets_own_rules(ruleset, hurt, rests, left):
    sheet = {"hlh": 15} if ruleset == "aftermath" else {"health": 15}
    saga = Saga(ruleset, ANA | {"wounds": hurt, "sheet": sheet})
    for hours in rests:
        saga.rest(hours)
    assert saga["ana"].wounds == left


def test_a_fight_breaks_a_rest():
    saga = Saga("flurry", ANA | {"damage": 10})
    saga.rest(4)
    saga.rule(saga.start(), "end")
    saga.rest(4)
    assert saga["ana"].health == 10


def test_the_fallen_stay_behind_until_they_have_rested():
    saga = Saga("flurry", ANA | {"damage": 99}, BO)
    assert (saga["ana"].health, saga["ana"].out) == (0, "fallen")
    assert "ana" not in saga.start().fight.state.fighters
    saga.rest(8)
    assert (saga["ana"].health, saga["ana"].out) == (10, None)
    assert saga.campaign.resting.keys() == {"ana"}


def test_death_lasts_until_the_gm_edits_it_away():
    saga = Saga("aftermath", ANA, BO)
    table = saga.start()
    saga.rule(table, "apply_condition", fighter="bo", condition="prone")
    saga.rule(table, "damage", fighter="ana", amount=200, kind="lethal")
    saga.rule(table, "end")
    saga.rest(8000)
    assert (saga["ana"].conditions, saga["ana"].out, saga["bo"].conditions) == (
        ("dead",),
        "dead",
        (),
    )
    with pytest.raises(Refusal, match="Ana is dead"):
        saga.start("ana")
    with pytest.raises(Refusal, match=r"Ana: Conditions.* heal them too"):
        saga.edit("ana", conditions=[])
    saga.edit("ana", conditions=[], wounds={"lethal": 3})
    assert not saga.start("ana").fight.state.fighters["ana"].out


def test_sheets_weapons_and_effects_with_no_end_come_back_and_go_on():
    saga = Saga("flurry", ANA | {"sheet": {"weapons": "Spear 1d8"}})
    table = saga.start()
    saga.rule(table, "apply_effect", fighters=["ana"], name="Cursed", modifier=-2)
    saga.rule(table, "apply_effect", fighters=["ana"], name="Blessed", modifier=1, rounds=9)
    saga.rule(table, "edit_sheet", fighter="ana", sheet={"weapons": "Spear 1d8; Axe 1d10"})
    saga.rule(table, "end")
    assert "weapons Spear → Spear, Axe" in saga.told()[-1]
    ana = saga.start().fight.state.fighters["ana"]
    assert [(each.name, each.modifier) for each in ana.effects] == [("Cursed", -2)]
    assert [each.name for each in ana.sheet.arms] == ["Spear", "Axe"]


def test_a_rewind_takes_results_back_from_those_who_have_not_moved_on():
    saga = Saga("flurry", ANA, BO)
    table = saga.start()
    saga.rule(table, "damage", fighters=["ana", "bo"], amount=12)
    assert saga.rule(table, "end", winner="party") == ["fight_settled"]
    assert saga.rule(table, "chat", text="Well fought") == []
    saga.rest(8, characters=["bo"])

    assert saga.rule(table, "rewind", prompt=table.first_prompt) == ["fight_reopened"]
    assert (saga["ana"].health, saga["bo"].health) == (20, 18)
    assert "new results: Ana. Bo had moved on" in saga.told()[-1]
    with pytest.raises(Refusal, match="Ana is in the fight"):
        saga.edit("ana", damage=0)

    saga.rule(table, "damage", fighters=["ana", "bo"], amount=5)
    saga.rule(table, "end")
    assert (saga["ana"].health, saga["bo"].health) == (15, 18)
    assert "does not reach Bo" in saga.told()[-1]
    assert saga.rule(table, "heal", fighter="ana", amount=2) == ["fight_settled"]
    assert saga["ana"].health == 17


def test_a_fight_is_not_taken_up_by_a_party_that_has_changed_since_it_was_made():
    saga = Saga("flurry", ANA)
    encounter, ids = fights.encounter_for(
        saga.campaign, parse(CampaignFight, {"fighters": [THUG]}), saga.limits
    )
    fight, made_from = (
        InMemoryFight(encounter, saga.rng.randbytes).fight,
        fights.fingerprint(saga.campaign, ids),
    )
    saga.edit("ana", damage=3)
    with pytest.raises(Refusal, match="changed just then"):
        fights.begin(saga.campaign, fight, ids, made_from)


def test_no_stranger_comes_by_the_seat_of_someone_who_misses_the_fight():
    saga = Saga("flurry", ANA, BO)
    table = saga.start("ana", fighters=[BO | {"side": "foes", "hidden": True}]).fight.table
    assert {key: each.seat for key, each in table.control.items()} == {"ana": "ana", "bo-2": "bo-2"}
    with pytest.raises(Refusal, match="one of the campaign's characters"):
        saga.start("bo", fighters=[{"id": "ana"}])


def test_a_drawn_map_places_the_party():
    saga = Saga("flurry", ANA)
    state = saga.start(map=["A . . T", " . . . ."], legend={"A": "Ana", "T": "Thug"}).fight.state
    assert abs(state.fighters["ana"].at[0] - state.fighters["thug"].at[0]) == 3


def test_characters_are_added_edited_and_retired_on_the_record():
    saga = Saga("flurry", ANA, {"name": "Guard", "count": 2, "control": "bot"}, characters=4)
    saga.add(ANA)
    assert [(c.id, c.name) for c in saga.campaign.active] == [
        ("ana", "Ana"), ("guard1", "Guard 1"), ("guard2", "Guard 2"), ("ana-2", "Ana 2"),
    ]  # fmt: skip
    with pytest.raises(Refusal, match="4 characters at most, not counting the retired"):
        saga.add(BO)
    saga.edit("ana", sheet={"bod": 6}, reason="Level 2")
    assert saga.edit("ana", sheet={"bod": 6}) == []
    saga.edit("ana", retired=True)
    saga.add(BO | {"seat": "ana"})
    assert saga.told()[-3:] == [
        "The GM edits Ana (bod 4 → 6): Level 2", "Ana retires.", "Bo joins the campaign.",
    ]  # fmt: skip
    with pytest.raises(Refusal, match="at most"):
        saga.edit("ana", retired=False)
    with pytest.raises(Refusal, match="Ana has retired"):
        saga.start("ana")


@pytest.mark.parametrize(
    ("second", "field", "message"),
    [
        (BO | {"sheet": {"armour": 99}}, "characters[1].sheet.armour", "Bo: Armour should be"),
        (BO | {"id": "ana"}, "characters[1].id", "'ana' is taken"),
        (BO | {"seat": "gm"}, "characters[1].seat", "is reserved"),
        (BO | {"reserve": True}, "characters[1].reserve", "a fight's own fighters"),
        (BO | {"conditions": ["sleepy"]}, "characters[1].conditions", "is not one of"),
        (BO | {"wounds": {"burns": 1}}, "characters[1].wounds", "not a kind of wound"),
        ({}, "characters[1].name", "Character 2: Name is required"),
    ],
)
def test_a_refusal_names_the_character_and_the_field(second, field, message):
    with pytest.raises(Refusal, match=message) as refused:
        Saga("flurry", ANA | {"id": "ana"}, second)
    assert refused.value.field == field


@pytest.mark.parametrize("made", ready_made().values(), ids=ready_made())
def test_whatever_a_fight_does_to_the_party_comes_back_and_goes_into_the_next(made):
    written = made[2].model_dump(mode="json", exclude_defaults=True)
    own = [
        each for each in written["fighters"] if "control" not in each or each["control"] == "player"
    ]
    foes = [each | {"at": None} for each in written["fighters"] if each not in own]
    saga = Saga(written["ruleset"], *own)
    for _ in range(2):
        if all(each.out for each in saga.campaign.active):
            saga.add(*(each | {"id": None} for each in own))
        table = saga.start(fighters=foes, options={"gm_ends": True})
        (*_, outing) = saga.campaign.fights.values()
        for key in outing.party:
            fighter = table.fight.state.fighters[key]
            assert (fighter.sheet.written(), fighter.wounds) == (saga[key].sheet, saga[key].wounds)
        for _ in range(40):
            if (prompt := table.fight.prompt) and prompt.whole.fighter:
                policy = saga.rng.choice(["sensible", "random"])
                answer = bots.choose(policy, table.fight, saga.rng.randrange)
                chosen = {"prompt": prompt.id, "option": answer.option, "hex": answer.hex}
                saga.rule(table, "answer", **chosen)
        if not table.fight.finished:
            saga.rule(table, "end")
        for key in outing.party:
            fighter = table.fight.state.fighters[key]
            assert (fighter.health, fighter.wounds) == (saga[key].health, saga[key].wounds)
            assert appraised(rules.named(written["ruleset"]), saga[key]) == saga[key]
        with suppress(Refusal):
            saga.rest(saga.rng.choice([1, 8, 48]))
    assert len(saga.told("spectator")) == len(saga.records)
