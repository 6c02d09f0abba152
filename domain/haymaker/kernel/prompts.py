"""The options of a prompt, and whether an answer is one of them."""

from collections.abc import Sequence
from typing import ClassVar, Literal

from msgspec import Struct

from haymaker.kernel.board import Hex, show
from haymaker.kernel.refusals import Code, Refusal

How = Literal["answered", "only_option", "timeout", "standing_order", "plan"]


class Dice(Struct, frozen=True, gc=False):
    count: int
    sides: int


class Extras(Struct, frozen=True, gc=False, omit_defaults=True):
    """What an answer carries beside its option. Each is named as the answer's field is."""

    hex: tuple[Hex, ...] | None = None
    text: bool = False
    faces: Dice | None = None
    keep_movement: bool = False


class Option(Struct, frozen=True, gc=False, omit_defaults=True):
    prose: ClassVar = ("label", "told")

    id: str
    label: str
    """Public once chosen, unless there is a `told`."""
    action: str
    target: str | None = None
    needs: Extras | None = None
    """What the answer must carry."""
    allows: Extras | None = None
    """What the answer may carry."""
    weapon: str | None = None
    """The name of the weapon that it uses, or of the object that it drops."""
    item: int | None = None
    """The thing on the ground that it picks up."""
    place: Hex | None = None
    """The door that it opens or shuts, or the hex that it leads to."""
    told: str | None = None
    """What the log says in place of a label that names something from a sheet."""
    key: str | None = None
    """Which one it is, of several options that have the same action and target."""


class Prompt(Struct, frozen=True, omit_defaults=True):
    id: int
    fighter: str | None
    kind: str
    question: str
    options: tuple[Option, ...]
    """Empty where the fighter is hidden from the viewer."""
    default: str | None
    deadline: int | None
    planned: bool = False
    """A plan that the viewer may read is about to answer it."""
    why: str | None = None
    """Why a person is asked in spite of such a plan."""


class Answer(Struct, frozen=True, gc=False):
    option: str
    hex: Hex | None = None
    text: str | None = None
    faces: tuple[int, ...] | None = None
    keep_movement: bool = False


class Choice(Struct, frozen=True, gc=False):
    """A legal answer, as a rule sees it."""

    action: str
    target: str | None = None
    hex: Hex | None = None
    keep_movement: bool = False
    weapon: str | None = None
    item: int | None = None
    key: str | None = None
    text: str | None = None


NOTHING = Extras()
SOMETHING_ELSE = Option(
    "something_else", "Something else", "something_else", needs=Extras(text=True)
)


def plain(action: str, label: str) -> Option:
    return Option(action, label, action)


def choice(option: Option, answer: Answer | None = None) -> Choice:
    given = answer or Answer(option.id)
    return Choice(
        option.action, option.target, given.hex or option.place, given.keep_movement,
        option.weapon, option.item, option.key, given.text,
    )  # fmt: skip


def chosen(options: Sequence[Option], answer: Answer) -> Option:
    """Return the option that an answer picks, or refuse one with missing or extra input."""
    for option in options:
        if option.id == answer.option:
            if option.needs or answer != Answer(answer.option):
                _check_extras(option, answer)
            return option
    offered = ", ".join(f"{option.label} ({option.id})" for option in options[:20])
    raise _illegal("option", f"{answer.option!r} is not on offer; choose from {offered}")


def _check_extras(option: Option, answer: Answer) -> None:
    needs, allows = option.needs or NOTHING, option.allows or NOTHING
    for name in Extras.__struct_fields__:
        given = getattr(answer, name)
        if getattr(needs, name) and not given:
            raise _illegal(name, f"is needed for {option.label}")
        if given and not (getattr(needs, name) or getattr(allows, name)):
            raise _illegal(name, f"is not for {option.label}")
    if answer.hex and answer.hex not in (needs.hex or allows.hex or ()):
        raise _illegal("hex", f"{show(answer.hex)} is not among the hexes on offer")
    if answer.faces and needs.faces:
        check_faces(needs.faces, answer.faces)


def check_faces(dice: Dice, faces: Sequence[int]) -> None:
    if len(faces) != dice.count or not all(1 <= face <= dice.sides for face in faces):
        raise _illegal("faces", f"give {dice.count} of them, each from 1 to {dice.sides}")


def _illegal(field: str, problem: str) -> Refusal:
    return Refusal(Code.ILLEGAL_CHOICE, f"{field}: {problem}", field)
