"""Bots play an encounter many times, under the real rules but with no log, hashes or seals."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate
from math import sqrt
from typing import Any, Self

from msgspec.structs import replace

from haymaker import bots
from haymaker.bots.morale import lose_heart
from haymaker.kernel import events
from haymaker.kernel.fight import Fight
from haymaker.kernel.legality import check_ruling
from haymaker.kernel.prompts import Answer
from haymaker.kernel.runner import Runner
from haymaker.kernel.state import State
from haymaker.kernel.table import GM, Policy
from haymaker.kernel.views import Prompt, Viewer
from haymaker.referee.encounters import Encounter
from haymaker.referee.in_memory import InMemoryFight

__all__ = ["Simulation", "Tally", "wilson_interval"]

_Z_95 = 1.959964


@dataclass
class Tally:
    """Whole numbers only, so that the order in which tallies are added makes no difference."""

    winners: Counter[str | None] = field(default_factory=Counter)
    lengths: Counter[int] = field(default_factory=Counter)
    dealt: Counter[str] = field(default_factory=Counter)
    taken: Counter[str] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)

    @property
    def fights(self) -> int:
        return self.winners.total()

    def __iadd__(self, other: Self) -> Self:
        for name, counter in vars(self).items():
            counter.update(getattr(other, name))
        return self


class _Ledger:
    """Keeps the two folds that a viewer needs, and nothing else of the fight."""

    def __init__(self, lobby: Fight, tally: Tally) -> None:
        self.fight = lobby.copy()
        self.state: State = lobby.state
        self._hidden = frozenset(lobby.table.hidden)
        self._tally = tally

    def write(self, event: events.PlayEvent) -> int:
        self.state = self.fight.state = event.apply(self.state)
        if isinstance(event, events.DamageTaken):
            self._tally.taken[event.fighter] += event.amount
            if event.source and event.source != event.fighter:
                self._tally.dealt[event.source] += event.amount
        if self._hidden:
            if event.private and not self._hidden.isdisjoint(event.concerns()):
                event = replace(event, **dict.fromkeys(event.private))
            self.fight.public = event.apply(self.fight.public)
        return 0


class Simulation:
    def __init__(self, encounter: Encounter, policy: Policy = "sensible") -> None:
        """`policy` plays everyone who is not a bot already. Nobody waits for real dice or a GM."""
        options = encounter.options | {"dice": "server", "gm_ends": False}
        unstarted = encounter.model_copy(update={"start": False, "options": options})
        table = InMemoryFight(unstarted, bytes)
        self._reserves = [each.reserve.id for each in table.fight.table.reserves or ()]
        if self._reserves:
            table.send(GM, {"type": "send_in", "fighters": self._reserves})
        self._lobby = lobby = table.fight
        check_ruling(lobby.rules, lobby.state, events.FightStarted())
        self._players: dict[str | None, tuple[Policy, Viewer]] = {
            fighter: (control.policy or policy, Viewer.as_fighter(fighter, lobby.table))
            for fighter, control in lobby.table.control.items()
        }

    def play(self, pick: bots.Pick, tally: Tally) -> None:
        """Play one fight. `pick` gives the dice and the bots' random choices."""
        rules, ledger = self._lobby.rules, _Ledger(self._lobby, tally)
        runner, control = Runner(rules, ledger), self._lobby.table.control
        runner.rule(events.FightStarted())
        while ledger.state.status == "live":
            if runner.asked is not None and runner.asked.prompt.fighter is None:
                runner.choose(Answer(runner.asked.prompt.default or ""))
            elif runner.asked is not None:
                asked = runner.asked.prompt
                policy, viewer = self._players[asked.fighter]
                prompt = Prompt(
                    0, asked.fighter, asked.kind, asked.question, asked.options or (),
                    asked.default, None,
                )  # fmt: skip
                seen, morale = viewer.play(ledger.fight), control[asked.fighter or ""].morale
                move = lose_heart(morale, rules, seen, prompt)
                if isinstance(move, events.MoraleBroke):
                    runner.rule(move)
                else:
                    runner.choose(move or bots.decide(policy, rules, seen, prompt, pick))
            else:
                roll = runner.awaited_roll
                assert roll is not None
                runner.roll(tuple([pick(roll.sides) + 1 for _ in range(roll.dice)]))
        end = ledger.state
        tally.winners[end.winner] += 1
        tally.lengths[end.round] += 1
        tally.dropped.update(each.id for each in end.fighters.values() if not rules.still_in(each))

    def summary(self, tally: Tally) -> dict[str, Any]:
        """Return the results for JSON.

        Intervals are at 95%, and damage is the mean for one fight.
        """
        fights, lobby = tally.fights, self._lobby
        fighters = lobby.state.fighters.values()
        sides = dict.fromkeys(fighter.side for fighter in fighters)
        total_rounds = sum(rounds * count for rounds, count in tally.lengths.items())
        return {
            "title": lobby.table.title,
            "ruleset": lobby.rules.name,
            "fights": fights,
            "sides": {side: _share(tally.winners[side], fights) for side in sides},
            **({"reserves": self._reserves} if self._reserves else {}),
            "draws": _share(tally.winners[None], fights),
            "rounds": {
                "mean": round(total_rounds / fights, 2),
                "least": min(tally.lengths),
                **{name: _percentile(tally.lengths, n) for name, n in _PERCENTILES.items()},
                "most": max(tally.lengths),
            },
            "fighters": {
                fighter.id: {
                    "name": fighter.name,
                    "side": fighter.side,
                    "policy": self._players[fighter.id][0],
                    "damage_dealt": round(tally.dealt[fighter.id] / fights, 2),
                    "damage_taken": round(tally.taken[fighter.id] / fights, 2),
                    "out": _share(tally.dropped[fighter.id], fights),
                }
                for fighter in fighters
            },
        }


_PERCENTILES = {"p10": 10, "median": 50, "p90": 90}


def wilson_interval(count: int, trials: int) -> tuple[float, float]:
    """Return the 95% interval of a rate, which holds even for a side that always or never wins."""
    squared = _Z_95**2
    centre = (count + squared / 2) / (trials + squared)
    margin = _Z_95 * sqrt(count * (trials - count) / trials + squared / 4) / (trials + squared)
    return max(0.0, centre - margin), min(1.0, centre + margin)


def _share(count: int, trials: int) -> dict[str, Any]:
    interval = [round(end, 4) for end in wilson_interval(count, trials)]
    return {"count": count, "rate": round(count / trials, 4), "interval": interval}


def _percentile(counts: Counter[int], percent: int) -> int:
    values, wanted = sorted(counts), percent * counts.total()
    running = accumulate(counts[value] for value in values)
    return next(value for value, seen in zip(values, running, strict=True) if seen * 100 >= wanted)
