"""Tests whether each fighter's faces look like those of fair dice.

Which die is rolled next depends on the last result, and people ask just when a run looks bad.
Both break a chi-squared or z test. So the evidence here is a likelihood ratio against fair dice,
which by Ville's inequality ever reaches 1/p with a chance of at most p: for any number of dice,
of any sizes, however often anyone looks.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from math import exp, fsum, lgamma, log, sinh, sqrt
from typing import Literal

from msgspec import Struct

from haymaker.kernel.events import DiceRolled

FEWEST_ROLLS = 20
SIGNIFICANCE = 0.01

# How far a loaded die might lean, in standard deviations.
_LEANS = tuple(sign * size for size in (0.05, 0.1, 0.2, 0.4, 0.8, 1.6) for sign in (1, -1))

Finding = Literal["too_few", "ordinary", "high", "low", "uneven"]
_Tally = Mapping[int, Counter[int]]


class Die(Struct, frozen=True):
    sides: int
    dice: int
    mean: float
    expected_mean: float
    faces: dict[int, int]
    """How often each face came up. One that never did is left out."""
    expected_each: float


class Luck(Struct, frozen=True):
    fighter: str | None
    """None for free rolls that were made for no fighter."""
    name: str
    entered: bool
    """Real dice that were typed in, which are judged apart from the server's."""
    rolls: int
    dice: list[Die]
    finding: Finding
    p: float | None
    """At most the chance that fair dice would ever look so odd for anyone in this fight."""
    text: str


def luck(rolls: Iterable[DiceRolled], names: Mapping[str, str]) -> list[Luck]:
    """Judge each fighter's dice. Dropped and voided ones count, or the rest would be biased."""
    groups: dict[tuple[str | None, bool], list[DiceRolled]] = defaultdict(list)
    for roll in rolls:
        if roll.sides > 1 and roll.faces and all(1 <= face <= roll.sides for face in roll.faces):
            groups[roll.fighter, roll.entered].append(roll)
    comparisons = len(groups)
    rolled = {fighter for fighter, _ in groups}
    groups.update({(fighter, False): [] for fighter in names if fighter not in rolled})
    return [
        _judge(who, names.get(who, who) if who else "The table", entered, own, comparisons)
        for (who, entered), own in groups.items()
    ]


def _judge(
    fighter: str | None, name: str, entered: bool, rolls: list[DiceRolled], comparisons: int
) -> Luck:
    tally: dict[int, Counter[int]] = defaultdict(Counter)
    for roll in rolls:
        tally[roll.sides].update(roll.faces)
    dice = [_die(sides, tally[sides]) for sides in sorted(tally)]
    count = len(rolls)
    if count < FEWEST_ROLLS:
        are = "1 roll is" if count == 1 else f"{count} rolls are"
        text = f"{are} too few to tell; it takes at least {FEWEST_ROLLS}"
        return Luck(fighter, name, entered, count, dice, "too_few", None, text)
    height = fsum(die.dice * (die.mean - die.expected_mean) / _spread(die.sides) for die in dice)
    leaning = _log_mean([_leaning(dice, height, lean) for lean in _LEANS])
    uneven = _unevenness(tally)
    p = max(1e-300, exp(min(0.0, log(comparisons) - _log_mean([leaning, uneven]))))
    if p > SIGNIFICANCE:
        text = f"{count} rolls show nothing that fair dice would not do"
        return Luck(fighter, name, entered, count, dice, "ordinary", p, text)
    finding: Finding = "uneven" if leaning < log(1 / SIGNIFICANCE) else "high"
    finding = "low" if finding == "high" and height < 0 else finding
    odds = "a million" if p < 1e-6 else f"{int(1 / p):,}"
    text = f"{count} rolls are oddly {finding}: fair dice do that in under 1 fight in {odds}"
    return Luck(fighter, name, entered, count, dice, finding, p, text)


def _die(sides: int, faces: Counter[int]) -> Die:
    dice = faces.total()
    mean = sum(face * times for face, times in faces.items()) / dice
    return Die(sides, dice, mean, (sides + 1) / 2, dict(sorted(faces.items())), dice / sides)


def _spread(sides: int) -> float:
    return sqrt((sides * sides - 1) / 12)


def _leaning(dice: list[Die], height: float, lean: float) -> float:
    """Give the log likelihood ratio for faces weighted by exp(lean x standard score)."""

    def log_mean_weight(sides: int) -> float:
        half_step = lean / _spread(sides) / 2
        return log(sinh(sides * half_step) / (sides * sinh(half_step)))

    return lean * height - fsum(die.dice * log_mean_weight(die.sides) for die in dice)


def _unevenness(tally: _Tally) -> float:
    """Give the log likelihood ratio for dice with any weights, under a flat Dirichlet prior."""
    return fsum(
        faces.total() * log(sides)
        + lgamma(sides)
        - lgamma(sides + faces.total())
        + fsum(lgamma(1 + times) for times in faces.values())
        for sides, faces in tally.items()
    )


def _log_mean(logs: list[float]) -> float:
    top = max(logs)
    return top + log(fsum(exp(each - top) for each in logs) / len(logs))
