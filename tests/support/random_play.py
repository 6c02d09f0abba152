"""Seeded random fights under any rule set.

    random_fight("flurry", 7)                               legal answers only
    random_fight("flurry", 7, EVERYTHING)                   with all that a table can do
    random_fight("flurry", 7, {"rulings", "witnesses"}, hidden=False, table_dice=False)

Each gives a finished `InMemoryFight`. `RandomPlay` goes one command at a time.
"""

import random
from collections import Counter

from haymaker.kernel import events
from haymaker.kernel.board import CENTRE, around
from haymaker.kernel.dice import commitment
from haymaker.kernel.parsing import parse
from haymaker.kernel.prompts import NOTHING
from haymaker.kernel.refusals import Refusal
from haymaker.kernel.table import GM, SERVER
from haymaker.referee.encounters import Encounter
from haymaker.referee.handlers import player, witnesses
from haymaker.referee.in_memory import InMemoryFight
from haymaker.referee.scheduled import next_scheduled
from haymaker.referee.transaction import DiceSource
from tests.support.random_encounters import (
    OPTION_VALUES,
    SIDES,
    random_encounter,
    random_entrant,
    random_form,
    random_sheet,
    unpaired,
)

EVERYTHING = frozenset(
    {
        "rulings", "yields", "free_rolls", "chat", "disputes", "unsealing", "orders",
        "witnesses", "silent_witnesses", "rewinds",
    }
)  # fmt: skip
"""The kinds of meddling. Without `silent_witnesses`, no draw is ever degraded."""

MOST_COMMANDS = 20_000
SELDOM_OFFERED = {"reload": 12, "escape": 12, "tighten": 12}
"""Weights for the actions that would otherwise hardly ever be taken."""


def random_fight(ruleset, seed, meddling=(), *, after_each=None, **shape):
    """Play to the end. `shape` is as for `random_encounter`; `after_each(table)` sees each step."""
    play = RandomPlay(ruleset, seed, meddling, **shape)
    return play.finish(after_each)


def random_answer(prompt, rng):
    """A legal `answer` command for an `OpenPrompt`. It would rather fight than pass."""
    options = prompt.whole.options
    weights = [4 if option.target or option is options[0] else 1 for option in options]
    weights = [SELDOM_OFFERED.get(o.action, w) for o, w in zip(options, weights, strict=True)]
    (option,) = rng.choices(options, weights)
    command = {"type": "answer", "prompt": prompt.id, "option": option.id}
    for extras in (option.needs or NOTHING, rng.choice([option.allows or NOTHING, NOTHING])):
        if extras.hex:
            command["hex"] = rng.choice(extras.hex)
        if extras.text:
            command["text"] = "Swings from the lamp"
        if extras.faces:
            dice = extras.faces
            command["faces"] = [rng.randint(1, dice.sides) for _ in range(dice.count)]
        if extras.keep_movement:
            command["keep_movement"] = True
    return command


class RandomPlay:
    """`step` sends one command. Meddling may be refused; a legal answer must not be."""

    def __init__(self, ruleset, seed, meddling=(), *, encounter=None, meddles=25, **shape):
        assert EVERYTHING.issuperset(meddling), f"choose from {sorted(EVERYTHING)}"
        self.ruleset, self.meddling, self.meddles_left = ruleset, sorted(meddling), meddles
        self.rng = rng = random.Random(seed)
        self.may_hide = shape.get("hidden") is not False
        self.fixed_options = {"dice", "round_limit", *(shape.get("options") or ())}
        self.encounter = encounter or random_encounter(ruleset, rng, **shape)
        entropy = random.Random(rng.random()).randbytes
        # A short chain, so that it is used up.
        dice_source = DiceSource(entropy(32), entropy, length=rng.choice([8, 64]))
        self.table = InMemoryFight(parse(Encounter, self.encounter), entropy, dice_source)
        self.secrets = {}
        """Each witness's secret, by its commitment."""
        self.refused = Counter()

    @property
    def done(self):
        return self.table.fight.finished and self.table.fight.table.draw is None

    def finish(self, after_each=None):
        for _ in range(MOST_COMMANDS):
            # A finished fight can be meddled with too, and even brought back.
            if self.done and not (self.meddling and self.meddles_left and self.rng.random() < 0.6):
                return self.table
            self.step()
            if after_each:
                after_each(self.table)
        raise AssertionError("the fight does not end")

    def step(self):
        """Gives what was logged, which is nothing if some meddling was refused."""
        table, rng = self.table, self.rng
        table.now += rng.randint(1, 2000)
        if self.meddling and self.meddles_left and (self.done or rng.random() < 0.3):
            self.meddles_left -= 1
            return self._meddle()
        if table.fight.table.draw is not None:
            return self._attend_to_draw()
        if table.fight.table.paused_at is not None:
            return table.send(GM, {"type": "resume"})
        prompt = table.fight.prompt
        assert prompt is not None, f"the fight has stalled at event {table.fight.seq}"
        action = next_scheduled(table.fight)
        if action and action.answer and (action.kind == "standing_order" or rng.random() < 0.1):
            table.now = max(table.now, action.due)
            return table.act(SERVER, lambda tx: player.choose(tx, action.answer, action.kind))
        return table.send(self._seat_of(prompt.whole.fighter), random_answer(prompt, rng))

    def _attend_to_draw(self):
        action = next_scheduled(self.table.fight)
        if "silent_witnesses" in self.meddling and action and self.rng.random() < 0.15:
            self.table.now = max(self.table.now, action.due)
            return self.table.act(SERVER, lambda tx: witnesses.degrade(tx, "timeout"))
        witness = self.rng.choice(self.table.fight.table.draw.silent)
        command = {"type": "reveal", "witness": witness.id, "next": self._commit()}
        return self.table.send(witness.seat, command | {"secret": self.secrets[witness.commitment]})

    def _meddle(self):
        weights = [{"rulings": 8, "yields": 0.4}.get(kind, 1) for kind in self.meddling]
        (kind,) = self.rng.choices(self.meddling, weights)
        seat, command = getattr(self, f"_{kind}")()
        try:
            return self.table.send(seat, command)
        except Refusal:
            self.refused[command["type"]] += 1
            return []

    def _rulings(self):
        rng, fight = self.rng, self.table.fight
        fighter, kind = self._fighter(), rng.choice(fight.rules.conditions)
        held = [each.name for each in fight.state.fighters[fighter].conditions] or ["prone"]
        wound = rng.choice([None, *fight.rules.wound_kinds])
        of = {"fighter": fighter}
        makers = {
            "damage": lambda: (
                of | {"amount": rng.randint(1, 15), "kind": wound, "as_blow": rng.random() < 0.5}
            ),
            "heal": lambda: of | {"amount": rng.randint(1, 30), "kind": wound},
            "apply_condition": lambda: (
                of
                | {"condition": kind.id, "source": self._fighter() if kind.needs_source else None}
            ),
            "lift_condition": lambda: of | {"condition": rng.choice(held)},
            "move_fighter": lambda: (
                of
                | {"hex": rng.choice(list(around(CENTRE, 3))), "facing": rng.choice([None, 0, 3])}
            ),
            "edit_sheet": lambda: (
                of
                | {"sheet": random_sheet(self.ruleset, rng)}
                | ({"side": rng.choice(SIDES)} if rng.random() < 0.2 else {})
            ),
            "grant": lambda: (
                of
                | {"name": "high ground", "value": rng.choice([-2, -1, 1, 3])}
                | {"kind": rng.choice(list(fight.rules.grants))}
            ),
            "take_back": lambda: of | {"name": "high ground"},
            "hand_over": lambda: {
                "fighters": [fighter],
                "control": rng.choice(["player", "gm", "bot"]),
            },
            "edit_options": lambda: {"options": self._option_changes()},
            "add_fighters": lambda: {"fighters": [self._latecomer()]},
            "remove_fighter": lambda: of,
            "apply_effect": self._effect,
            "lift_effect": self._lifting,
            "set_order": lambda: {"order": self._some(len(fight.state.fighters))},
            "set_door": lambda: {
                "hex": rng.choice(sorted(fight.state.options.layout.doors) or [CENTRE]),
                "state": rng.choice(["open", "shut", "locked"]),
            },
            "pause": dict,
            "publish": lambda: {"public": not fight.table.public},
            "end": dict,
        }
        rare = {"end": 0.1, "publish": 0.2, "pause": 0.4, "remove_fighter": 0.5}
        weights = [3 if "condition" in name else rare.get(name, 1) for name in makers]
        (name,) = rng.choices(list(makers), weights)
        if name == "end" and fight.table.draw and "silent_witnesses" not in self.meddling:
            name = "publish"
        command = {"type": name, **makers[name]()}
        if name in ("damage", "heal") and rng.random() < 0.4:
            del command["fighter"]
            command |= {"fighters": self._some(1), "amount": rng.choice([3, "1d6+1d4"])}
        return GM, command

    def _effect(self):
        rng = self.rng
        effect = {"name": rng.choice(["Poison", "Dark"]), "fighters": self._some(0)}
        numbers = {"modifier": -2, "favour": 1, "damage": "1d4", "rounds": rng.randint(1, 3)}
        return effect | {key: value for key, value in numbers.items() if rng.random() < 0.5}

    def _lifting(self):
        state, missing = self.table.fight.state, {"name": "Poison", "fighters": self._some(0)}
        borne = [(each, e) for each in (None, *state.fighters) for e in state.effects_on(each)]
        return next(({"name": e.name, "fighters": [f] if f else []} for f, e in borne), missing)

    def _some(self, least):
        fighters = list(self.table.fight.state.fighters)
        return self.rng.sample(fighters, self.rng.randint(least, max(least, 2)))

    def _option_changes(self):
        options_type = self.table.fight.rules.state_type.options_type
        leave = {"unseal_at_end", *self.fixed_options, *unpaired(self.ruleset)}
        return random_form(options_type, self.rng, OPTION_VALUES, leave)

    def _latecomer(self):
        fighter, side = f"late{self.table.fight.seq}", self.rng.choice(SIDES)
        entrant = random_entrant(self.ruleset, self.rng, fighter, side, self.may_hide)
        return entrant | ({"count": 2} if self.rng.random() < 0.2 else {})

    def _yields(self):
        fighter = self._fighter()
        return self._seat_of(fighter), {"type": "yield", "fighter": fighter}

    def _free_rolls(self):
        command = {"type": "roll", "dice": "2d6+1", "label": "Notice"}
        if self.table.fight.seq % 2:
            command["dice"] = "(1d8+1d6kh1)*2"
        command["needed"] = self.rng.choice([None, 8])
        if self.table.fight.state.options.dice == "table" and self.rng.random() < 0.5:
            command["faces"] = [self.rng.randint(1, 6), self.rng.randint(1, 6)]
        return self._seat(), command

    def _chat(self):
        return self._seat(), {"type": "chat", "text": "Nice one"}

    def _disputes(self):
        if disputes := self.table.fight.table.disputes:
            verdicts = ["stands", "upheld", *(["rewound"] if "rewinds" in self.meddling else [])]
            ruling = {"dispute": disputes[0].id, "verdict": self.rng.choice(verdicts)}
            return GM, {"type": "rule_on_dispute", "reason": "I saw it", **ruling}
        roll = self._earlier(events.DiceRolled)
        return self._seat(), {"type": "dispute", "roll": roll, "reason": "Rigged"}

    def _unsealing(self):
        hidden = self.table.fight.table.hidden
        if hidden and self.rng.random() < 0.4:
            return GM, {"type": "unseal", "fighter": self.rng.choice(hidden)}
        return GM, {"type": "unseal", "roll": self._earlier(events.DiceRolled)}

    def _orders(self):
        fighter = self._fighter()
        kind = self.rng.choice(self.table.fight.rules.prompts)
        order = {"kind": kind.id, "option": self.rng.choice([*kind.orders, None])}
        return self._seat_of(fighter), {"type": "set_orders", "fighter": fighter, **order}

    def _witnesses(self):
        witnesses = self.table.fight.table.witnesses
        if witnesses and self.rng.random() < 0.4:
            witness = self.rng.choice(witnesses)
            kind = self.rng.choice(["withdraw", "carry_on"])
            return witness.seat, {"type": kind, "witness": witness.id}
        return self._seat(), {"type": "enlist", "commitment": self._commit()}

    def _silent_witnesses(self):
        witnesses = self.table.fight.table.witnesses
        if not witnesses:
            return self._witnesses()
        witness = self.rng.choice(witnesses)
        if self.rng.random() < 0.3:
            return GM, {"type": "readmit", "seat": witness.seat}
        return GM, {"type": "drop_witness", "witness": witness.id}

    def _rewinds(self):
        return GM, {"type": "rewind", "prompt": self._earlier(events.PromptOpened)}

    def _commit(self):
        secret = self.rng.randbytes(32)
        self.secrets[commitment(secret)] = secret
        return commitment(secret)

    def _earlier(self, kind):
        found = [each.record.seq for each in self.table.logged if isinstance(each.event, kind)]
        return self.rng.choice(found or [0])

    def _fighter(self):
        """Often whoever is being asked, since that is where a change does most harm."""
        fight = self.table.fight
        asked = fight.prompt and fight.prompt.whole.fighter
        if asked and self.rng.random() < 0.35:
            return asked
        return self.rng.choice(list(fight.state.fighters))

    def _seat(self):
        return self.rng.choice([GM, *self.table.fight.table.seats])

    def _seat_of(self, fighter):
        return (fighter and self.table.fight.table.control[fighter].seat) or GM
