"""Decides which of a table's columns to read, to skip with a warning, or to refuse."""

import difflib
import re
from collections.abc import Sequence

from haymaker import rules
from haymaker.kernel.ruleset import RuleSet
from haymaker.rosters import scalars
from haymaker.rosters.nodes import Entry, Map, Text, listing, quoted
from haymaker.rosters.schemas import FighterKeys, keys_of
from haymaker.rosters.vocabulary import fold

_BOOKKEEPING = re.compile(
    r"players?|notes?|comments?|description|xp|level|race|class|size|status|gold|loot|treasure"
    r"|source|page|tactics|background|portrait|type|role|date|done"
)
"""Common headings that are no slip for a key, however alike they are, as Size is to Side."""
_NEAR = 0.75


def usual_rule_sets() -> list[RuleSet]:
    """List the built-in rule sets whose sheets are fixed.

    The others claim a file only by a key of their own, so installing one changes no other file.
    """
    return [r for r in rules.current().values() if r in rules.RULESETS and not r.free_numbers]


def is_key(heading: str) -> bool:
    """Say whether any of the usual rule sets has this column."""
    return any(keys_of(each).find(heading) for each in usual_rule_sets())


def select_columns(
    fighters: Sequence[Map], ruleset: RuleSet, noun: str, warnings: list[str]
) -> list[Map]:
    """Return the fighters without the columns that mean nothing to the rule set."""
    keys = keys_of(ruleset)
    kept, skipped, numbers = [], [], []
    for column, (heading, _) in enumerate(fighters[0].entries):
        cells = [cell for each in fighters if isinstance(cell := each.entries[column][1], Text)]
        if key := keys.find(heading.text):
            _check_cells(keys, key, heading, cells)
            kept.append(column)
        elif ruleset.free_numbers and _holds_free_numbers(heading, cells, keys):
            numbers.append(column)
        elif (meant := _near_miss(heading.text, keys)) or (
            is_key(heading.text) and not ruleset.free_numbers
        ):
            hint = f"; did you mean {meant}?" if meant else "."
            problem = f"{quoted(heading.text)} is not a {noun} of {ruleset.title}{hint}"
            raise heading.refusal("", f"{problem} To skip a {noun}, start its heading with #")
        elif ruleset.free_numbers and (odd := _nearly_a_number(cells)):
            why = f"{quoted(odd.text)} in {odd.where} is not a whole number"
            warnings.append(f"Skipped the {noun} {quoted(heading.text)}, because {why}.")
        else:
            skipped.append(heading.text)
    if skipped:
        which = f"{noun}{'s' * (len(skipped) > 1)} {listing(skipped)}"
        warnings.append(f"Skipped the {which}, which {ruleset.title} has no use for.")
    selected = [Map(each.where, tuple(each.entries[n] for n in kept)) for each in fighters]
    if not (ruleset.free_numbers and numbers):
        return selected
    return [
        _with_numbers(each, ruleset.free_numbers, [whole.entries[n] for n in numbers])
        for each, whole in zip(selected, fighters, strict=True)
    ]


def _holds_free_numbers(heading: Text, cells: list[Text], keys: FighterKeys) -> bool:
    """Say whether a column is one of the GM's own numbers. One wrong cell is refused later."""
    # Short headings such as CON and INT are near to keys, and no slips for them.
    if len(fold(heading.text)) > 4 and _near_miss(heading.text, keys):
        return False
    return any(scalars.whole_number(cell.text) is not None for cell in cells)


def _nearly_a_number(cells: list[Text]) -> Text | None:
    """Find a cell such as `15 (mail)`, `65%` or `#REF!`."""
    return next((cell for cell in cells if re.match(r"[-+]?\d|#[A-Z]", cell.text)), None)


def _with_numbers(fighter: Map, field: str, cells: list[Entry]) -> Map:
    named = [(Text(k.where, "_".join(re.findall(r"\w+", k.text))), cell) for k, cell in cells]
    gathered = Text(cells[0][0].where, field), Map(fighter.where, tuple(named))
    return Map(fighter.where, (*fighter.entries, gathered))


def _near_miss(heading: str, keys: FighterKeys) -> str | None:
    """Find the key that a heading misspells, or qualifies as `Current HP` does."""
    words, folded = re.findall(r"[^\W\d_]+", heading[:200].lower()), fold(heading)
    qualified = [key for word in words if word != "at" and (key := keys.find(word))]
    if any(map(_BOOKKEEPING.fullmatch, words)) and not (qualified and "type" in words):
        return None
    spellings = keys.anywhere.spellings
    swapped = [each for each in spellings if sorted(each) == sorted(folded)]
    near = swapped or difflib.get_close_matches(folded, list(spellings), n=1, cutoff=_NEAR)
    key = spellings[near[0]] if near else next(iter(qualified), None)
    return key and keys.label(key)


def _check_cells(keys: FighterKeys, key: str, heading: Text, cells: list[Text]) -> None:
    """Refuse a column that could be read in two ways."""
    filled = [cell for cell in cells if not scalars.is_blank(cell.text)]
    if key == "side" and filled and (blanks := [cell for cell in cells if not cell.text]):
        raise blanks[0].refusal("side", "is blank; give every fighter a side, or none of them")
    plain = [cell for cell in filled if not keys.die_meant(heading.text, cell)]
    if plain and len(plain) < len(filled):
        problem = f"{quoted(plain[0].text)} is among dice; write it as one, such as 1d8"
        raise plain[0].refusal(key, problem)
