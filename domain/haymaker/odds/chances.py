"""What may come of one choice."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from haymaker.kernel.rolls import Roll
from haymaker.kernel.study import Study
from haymaker.odds.branching import Ending
from haymaker.odds.dice import chances_of, readings_of

NEVER = Fraction(0)


class Spread(NamedTuple):
    chances: Mapping[int, Fraction]
    """By amount, lowest first."""

    @property
    def mean(self) -> Fraction:
        return sum((amount * chance for amount, chance in self.chances.items()), NEVER)


class Chances(NamedTuple):
    """Each part is None where there is no such thing, or where it is not known."""

    roll: str | None = None
    """The purpose of the first roll."""
    outcomes: Mapping[str, Fraction] | None = None
    """Of the first roll, if its readings have names."""
    success: Fraction | None = None
    """Of the first roll, if it can fail."""
    damage: Spread | None = None
    """To others, over the whole action."""
    damage_taken: Spread | None = None
    conditions: Mapping[str, Mapping[str, Fraction]] | None = None
    """By fighter, those that they newly have when it is over."""
    rows: Mapping[str, Fraction] | None = None
    roller: str | None = None
    """Who makes the first roll. It is not always the fighter who chooses."""
    least_success: str | None = None
    """The worst outcome that `success` counts."""

    def written(self) -> dict[str, Any]:
        """Return the chances for JSON. A fraction is text, such as "7/50"."""
        written = {
            "roll": self.roll,
            "roller": self.roller,
            "least_success": self.least_success,
            "outcomes": _as_text(self.outcomes),
            "success": _as_text(self.success),
        }
        for key, spread in (("damage", self.damage), ("damage_taken", self.damage_taken)):
            written[key] = spread and _as_text(spread.chances)
            written[f"mean_{key}"] = spread and _as_text(spread.mean)
        written["conditions"] = _as_text(self.conditions)
        return written | ({"rows": _as_text(self.rows)} if self.rows else {})


def of_first_roll(roll: Roll[Any] | None, study: Study) -> Chances:
    if roll is None:
        return Chances()
    readings = readings_of(roll)
    outcomes = None
    if all(isinstance(reading, str) for reading in readings):
        outcomes = dict.fromkeys(
            study.outcomes if set(readings) <= set(study.outcomes) else (), NEVER
        )
        outcomes |= {str(reading): chance for reading, chance in readings.items()}
    if roll.read_faces is not None:
        return Chances(roll.purpose, outcomes, roller=roll.fighter)
    verdicts = chances_of(roll, partial(study.succeeds, roll))
    success = None if None in verdicts else verdicts.get(True, NEVER)
    good = chances_of(roll, lambda total: study.succeeds(roll, total) and roll.read(total))
    least = next((outcome for outcome in reversed(list(outcomes or ())) if outcome in good), None)
    return Chances(roll.purpose, outcomes, success, roller=roll.fighter, least_success=least)


def with_endings(
    chances: Chances, endings: Mapping[Ending, Fraction], every_row: tuple[str, ...]
) -> Chances:
    rows = defaultdict(Fraction, dict.fromkeys(every_row, NEVER))
    conditions: dict[str, dict[str, Fraction]] = defaultdict(lambda: defaultdict(Fraction))
    for ending, chance in endings.items():
        if ending.row is not None:
            rows[ending.row] += chance
        for fighter, condition in ending.gained:
            conditions[fighter][condition] += chance
    return chances._replace(
        damage=_spread(endings, lambda ending: ending.dealt),
        damage_taken=_spread(endings, lambda ending: ending.taken),
        conditions={who: dict(sorted(conditions[who].items())) for who in sorted(conditions)},
        rows=dict(rows) or None,
    )


def _spread(endings: Mapping[Ending, Fraction], amount: Callable[[Ending], int]) -> Spread:
    chances: dict[int, Fraction] = defaultdict(Fraction)
    for ending, chance in endings.items():
        chances[amount(ending)] += chance
    return Spread(dict(sorted(chances.items())))


def _as_text(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {str(key): _as_text(each) for key, each in value.items()}
    return None if value is None else f"{value.numerator}/{value.denominator}"
