"""How a rule set words the events that all rule sets share."""

from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct

from haymaker.kernel.adjustments import Adjustment

_KERNEL_CAUSES = {
    "gm": ", by the GM's ruling",
    "from_the_start": " from the start",
    "healed": ", having been healed",
    "yielded": ": they have yielded",
    "removed": ": they have been removed",
    "surprise": "",
    "recovered": "",
}
_KERNEL_MOVES = {"gm": "is now at {hex}", "making_room": "gets up at {hex}, where there is room"}


class Wording(Struct, frozen=True, kw_only=True):
    """Each phrase follows a fighter's name. Whatever is left out is told plainly, in brackets."""

    moves: Mapping[str, str] = {}
    """By cause, with `{hex}`."""
    harms: Mapping[str, str] = {}
    """By cause, where damage came from. It may name the `{source}`."""
    beginnings: Mapping[str, str] = {}
    """By `condition:cause` or by condition, with `{source}` and `{why}`."""
    endings: Mapping[str, str] = {}
    """By `condition:cause` or by condition, with `{why}`."""
    causes: Mapping[str, str] = {}
    """The `{why}` of a condition's beginning or end."""
    origins: Mapping[str, str] = {}
    """Of a condition that stacks, by what began it: how to tell that one from the others."""
    hexes: Mapping[str, str] = {}
    """By action, what the `{hex}` in an answer means."""
    implied_adjustments: Callable[[str], tuple[Adjustment, ...]] | None = None
    """For a version that logs no `worked_out`: the steps that a roll's `detail` stands for."""

    def move(self, cause: str, where: str) -> str:
        phrase = self.moves.get(cause) or _KERNEL_MOVES.get(cause)
        return phrase.format(hex=where) if phrase else f"moves to {where}{_aside(cause)}"

    def harm(self, cause: str, source: str | None) -> str:
        if cause == "gm":
            return " by the GM's ruling"
        if cause == "effect":
            return ""
        if cause in self.harms:
            return self.harms[cause].format(source=source)
        return f" from {source}" if source else _aside(cause)

    def beginning(self, condition: str, cause: str, source: str | None) -> str:
        if phrase := _closest(self.beginnings, condition, cause):
            return phrase.format(source=source, why=self._why(cause))
        return f"is {title(condition)}{f' by {source}' if source else ''}{self._why(cause)}"

    def ending(self, condition: str, cause: str, only: str | None) -> str:
        if phrase := _closest(self.endings, condition, cause):
            return phrase.format(why=self._why(cause))
        origin = self.origins.get(only, "") if only else ""
        return f"is no longer {title(condition)}{origin}{self._why(cause)}"

    def hex(self, action: str, where: str) -> str:
        return self.hexes.get(action, ", to {hex}").format(hex=where)

    def _why(self, cause: str) -> str:
        return self.causes.get(cause, _KERNEL_CAUSES.get(cause, _aside(cause)))


PLAIN = Wording()


def words(identifier: str) -> str:
    return identifier.replace("_", " ")


def title(identifier: str) -> str:
    return words(identifier).title()


def listed(parts: Sequence[str], most: int | None = None) -> str:
    """Join parts as in "Ana, Bo and Cy". Past `most`, the last one counts the rest."""
    if most is not None and len(parts) > most:
        parts = [*parts[: most - 1], f"{len(parts) - most + 1} more"]
    *first, last = parts
    return f"{', '.join(first)} and {last}" if first else last


def _aside(cause: str) -> str:
    return f" ({words(cause)})"


def _closest(phrases: Mapping[str, str], condition: str, cause: str) -> str | None:
    return phrases.get(f"{condition}:{cause}") or phrases.get(condition)
