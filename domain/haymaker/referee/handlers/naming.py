"""Finds the fighters whom an encounter or a command means."""

from collections.abc import Iterable, Sequence

from haymaker.kernel.parsing import nearest, within
from haymaker.kernel.refusals import Refusal, invalid
from haymaker.kernel.state import State


def fighters_meant(state: State, words: Iterable[str], field: str) -> list[str]:
    """Read each word as a fighter's id or name, or a whole side, or all of a numbered lot."""
    everyone, meant = state.fighters.values(), []
    for word in words:
        folded = word.strip().casefold()
        found = (
            [each.id for each in everyone if each.id == word]
            or [each.id for each in everyone if folded in (each.id, each.name.casefold())]
            or [each.id for each in everyone if each.side.casefold() == folded]
            or [each.id for each in everyone if _lot_of(each.name) == folded]
        )
        if not found:
            hint = nearest(word, (each.name.lower() for each in everyone))
            raise invalid(field, f"no fighter or side is called {word!r}{hint}")
        meant += found
    return meant


def _lot_of(name: str) -> str | None:
    lot, _, number = name.casefold().rpartition(" ")
    return lot if number.isdecimal() else None


def one_or_several(fighter: str | None, fighters: Sequence[str]) -> list[str]:
    """Read a ruling's `fighter` or `fighters`, whichever it has."""
    if fighter is not None and fighters:
        raise invalid("fighters", "give either one fighter or several, not both")
    if fighter is None and not fighters:
        raise invalid("command.fighter", "is required")
    return list(dict.fromkeys(fighters)) if fighter is None else [fighter]


def within_refusal(where: str, refusal: Refusal) -> Refusal:
    if refusal.field is None:
        return refusal
    return refusal.pointing_at(within(where, refusal.field))
