"""Plays an encounter at random, with rulings, rewinds and restarts, and checks what must hold."""

import random
from contextlib import suppress
from typing import Any

from haymaker import audit, bots
from haymaker.kernel import views
from haymaker.kernel.codec import encode
from haymaker.kernel.events import PromptOpened
from haymaker.kernel.refusals import Refusal
from haymaker.kernel.signing import Signer
from haymaker.kernel.table import GM, SPECTATOR
from haymaker.log import fightfile
from haymaker.log.memory import MemoryLog
from haymaker.odds import prompt_odds
from haymaker.referee.in_memory import InMemoryFight
from haymaker.referee.referee import Referee
from haymaker.testing.ring import fair_fight

_MOST_COMMANDS = 5000
_MOST_RULINGS = 12


def check_random_fights(encounter: dict[str, Any], fights: int = 20) -> None:
    """Raise an AssertionError unless each fight ends, resumes, can be told, and verifies.

    Every other fight hides its first fighter, and every third uses real dice.
    """
    for seed in range(fights):
        first, *rest = encounter["fighters"]
        options = encounter.get("options", {}) | {"dice": "server" if seed % 3 else "table"}
        varied = {"fighters": [first | {"hidden": seed % 2 == 1}, *rest], "options": options}
        try:
            table = fair_fight(encounter | varied, seed)
            if seed == 1:
                prompt_odds(table.fight, views.EVERYTHING)
            _check_record(_play(table, random.Random(seed)))
        except Exception as error:
            raise AssertionError(f"the fight of seed {seed} went wrong: {error!r}") from error


def _play(table: InMemoryFight, rng: random.Random) -> InMemoryFight:
    rulings = _MOST_RULINGS
    for _ in range(_MOST_COMMANDS):
        if table.fight.finished:
            return table
        prompt = table.fight.prompt
        assert prompt is not None, f"nobody is asked anything after event {table.fight.seq}"
        if rng.random() < 0.2:
            # As after a restart, the rules must find their place again from the log.
            table.referee = Referee(table.dice_source, table.limits)
        if rulings and rng.random() < 0.15:
            rulings -= 1
            with suppress(Refusal):
                table.send(GM, _ruling(table, rng))
            continue
        answer = bots.choose(rng.choice(["sensible", "random"]), table.fight, rng.randrange)
        chosen = {"prompt": prompt.id, "option": answer.option, "hex": answer.hex}
        table.send(GM, {"type": "answer", **chosen})
    raise AssertionError("the fight does not end")


def _ruling(table: InMemoryFight, rng: random.Random) -> dict[str, Any]:
    fight = table.fight
    fighter = {"fighter": rng.choice(list(fight.state.fighters))}
    condition = fighter | {"condition": rng.choice([c.id for c in fight.rules.conditions] or [""])}
    prompts = [each.record.seq for each in table.logged if isinstance(each.event, PromptOpened)]
    rulings: list[dict[str, Any]] = [
        {"type": "damage", "amount": rng.randint(1, 5), **fighter},
        {"type": "heal", "amount": rng.randint(1, 5), **fighter},
        {"type": "grant", "name": "Luck", "value": 1, **fighter},
        {"type": "apply_effect", "name": "Smoke", "modifier": -1, "damage": "1d2", "rounds": 1},
        {"type": "apply_condition", **condition},
        {"type": "lift_condition", **condition},
        {"type": "remove_fighter", **fighter},
        {"type": "rewind", "prompt": rng.choice(prompts)},
    ]
    return rng.choice(rulings)


def _check_record(table: InMemoryFight) -> None:
    fight, names = table.fight, views.names(table.fight)
    replayed = MemoryLog(table.records).latest()
    assert encode(replayed.state) == encode(fight.state), "its log replays to another state"
    assert all(e.event.narrate(names) and e.public.narrate(names) for e in table.logged)
    header = fightfile.signed_header(fight.id, fight.head, Signer(bytes(32)))
    for seat in (GM, SPECTATOR):
        records = views.Viewer.in_seat(seat, fight.table).records(table.logged)
        report = audit.verify(fightfile.FightFile(header, records))
        assert report.first_bad is None, f"the copy of the seat {seat} fails: {report.first_bad}"
