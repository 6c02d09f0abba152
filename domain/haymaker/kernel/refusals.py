"""Says why something was not done.

A refusal's `code` and `field` are stable, for programs. Its `message` is for people: it uses the
words of the form and the names of fighters, and says what to do.
"""

import re
from enum import StrEnum
from typing import NamedTuple


class Code(StrEnum):
    MALFORMED = "malformed"
    INVALID = "invalid"
    TOO_LARGE = "too_large"
    UNAUTHORIZED = "unauthorized"
    FORBIDDEN = "forbidden"
    NOT_FOUND = "not_found"
    STALE_PROMPT = "stale_prompt"
    ILLEGAL_CHOICE = "illegal_choice"
    NOT_NOW = "not_now"
    PAUSED = "paused"
    DRAW_OPEN = "draw_open"
    READ_ONLY = "read_only"
    DIVERGED = "diverged"
    LIMIT_REACHED = "limit_reached"
    RATE_LIMITED = "rate_limited"
    UNSUPPORTED_VERSION = "unsupported_version"
    DAMAGED = "damaged"
    UNAVAILABLE = "unavailable"
    INTERNAL = "internal"


RETRYABLE = frozenset({Code.DRAW_OPEN, Code.RATE_LIMITED, Code.UNAVAILABLE})


_PREDICATE = re.compile(r"(should|is|must|has|holds|cannot|does|needs|already)\b")
_LABELS = {
    "at": "Position",
    "control": "Run by",
    "count": "How many",
    "hidden": "Hidden sheet",
    "typed_faces": "Faces",
    "ruleset": "Rule set",
    "url": "URL",
}
_INDEX = re.compile(r"\[\d+\]")


class Wording(NamedTuple):
    """The parts of a message such as "row 4: Thug: Armour should be at most 5"."""

    problem: str
    label: str = ""
    subjects: tuple[str, ...] = ()
    """Whose field it is, from the outside in: a fighter, and then perhaps their weapon."""
    place: str = ""

    def __str__(self) -> str:
        joint = " " if _PREDICATE.match(self.problem) else ": "
        clause = f"{self.label}{joint}{self.problem}" if self.label else self.problem
        return ": ".join(filter(None, (self.place, *self.subjects, clause)))


class Refusal(Exception):
    def __init__(self, code: Code, message: str | Wording, field: str | None = None) -> None:
        """A message that begins with the field's path gets the field's label in its place."""
        if isinstance(message, Wording):
            self.wording = message
        elif field and message.startswith(f"{field}: "):
            self.wording = Wording(message.removeprefix(f"{field}: "), label_for(field))
        else:
            self.wording = Wording(message)
        self.code = code
        self.message = str(self.wording)
        self.field = field
        super().__init__(self.message)

    def about(self, subject: str) -> "Refusal":
        """Return the same refusal, saying whose field it is."""
        subjects = (printable_name(subject), *self.wording.subjects)
        return Refusal(self.code, self.wording._replace(subjects=subjects), self.field)

    def labelled(self, label: str) -> "Refusal":
        return Refusal(self.code, self.wording._replace(label=label), self.field)

    def pointing_at(self, field: str | None) -> "Refusal":
        """Return the same refusal, with the path that its field has in the whole request."""
        return Refusal(self.code, self.wording, field)

    def __reduce__(self) -> tuple[type, tuple[Code, Wording, str | None]]:
        return type(self), (self.code, self.wording, self.field)


def invalid(field: str, problem: str) -> Refusal:
    return Refusal(Code.INVALID, f"{field}: {problem}", field)


def label_for(field: str, title: str | None = None) -> str:
    """Name a field as a form does: by its schema's title, or else by the end of its path."""
    key = _INDEX.sub("", field).rpartition(".")[2]
    words = key.replace("_", " ")
    if title and title != words.title():
        return title
    return _LABELS.get(key) or words[:1].upper() + words[1:]


def printable_name(name: str) -> str:
    """Fit a name that may not have been checked yet on one short line."""
    return " ".join("".join(c if c.isprintable() else " " for c in name[:60]).split())
