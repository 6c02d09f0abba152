"""The events that are sealed for a seat: whispers, secret rolls and reserves."""

from collections.abc import Callable, Container
from typing import ClassVar, Self

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from haymaker.kernel.board import show
from haymaker.kernel.events.base import Names, TableEvent, title
from haymaker.kernel.expressions import DiceRequest, read_expression
from haymaker.kernel.reserves import Reserve, SealedReserve
from haymaker.kernel.rolls import made_or_missed
from haymaker.kernel.table import GM, SecretDice, Table, for_seat


class Whispered(TableEvent, frozen=True, tag="whispered"):
    """Words between the GM and `seat`, from whichever of them `by` names."""

    private: ClassVar = ("text",)

    seat: str
    text: str | None = None

    def readers(self, hidden: Container[str]) -> tuple[str, ...]:
        return (for_seat(self.seat),)

    def narrate(self, name: Names) -> str:
        said = f"{name.seat(self.by)} whispers to "
        said += name.seat(self.seat) if self.by == GM else "the GM"
        return f"{said}." if self.text is None else f"{said}: {self.text}"


class SecretDiceCommitted(TableEvent, frozen=True, tag="secret_dice_committed"):
    """The first commitment for secret rolls, in a fight whose anchor came without one."""

    commitment: bytes
    nonce: bytes

    def enter(self, table: Table, seq: int) -> Table:
        return replace(table, secret_dice=SecretDice(self.commitment, self.nonce))

    def narrate(self, name: Names) -> str:
        return "The server commits to its dice for secret rolls."


class SecretThrow(Struct, frozen=True):
    """One pool of a secret roll, or one wave of its explosions."""

    sides: int
    faces: tuple[int, ...]


class SecretRolled(TableEvent, frozen=True, tag="secret_rolled"):
    """A roll that only `seat` and the GM can read. No rewind voids it."""

    private: ClassVar = (
        "fighter", "expression", "label", "needed", "under", "link", "throws", "working", "total",
        "outcome",
    )  # fmt: skip

    seat: str
    next: bytes | None = None
    """The commitment for the next secret roll. Real dice spend none, and have none."""
    fighter: str | None = None
    expression: str | None = None
    label: str | None = None
    needed: int | None = None
    under: bool | None = None
    link: bytes | None = None
    throws: tuple[SecretThrow, ...] | None = None
    working: str | None = None
    total: int | None = None
    outcome: str | None = None

    def readers(self, hidden: Container[str]) -> tuple[str, ...]:
        return (for_seat(self.seat),)

    def rolled(self, faces_for: Callable[[DiceRequest], tuple[int, ...]]) -> Self:
        """Fill in the throws that its expression calls for, and what they come to."""
        throws: list[SecretThrow] = []

        def throw(wanted: DiceRequest) -> tuple[int, ...]:
            throws.append(SecretThrow(wanted.sides, faces_for(wanted)))
            return throws[-1].faces

        result = read_expression(self.expression or "", "dice").rolled(throw)
        needed, under = self.needed, bool(self.under)
        outcome = None if needed is None else made_or_missed(result.total, needed, under)
        return replace(
            self, throws=tuple(throws), working=result.working, total=result.total, outcome=outcome
        )

    def enter(self, table: Table, seq: int) -> Table:
        dice = table.secret_dice
        if dice is not None and self.next is not None:
            dice = SecretDice(self.next, dice.nonce, dice.used + 1)
        return replace(table, secret_dice=dice, shut=(*table.shut, seq))

    def narrate(self, name: Names) -> str:
        real = " with real dice" if self.next is None else ""
        said = f"{name.seat(self.seat)} makes a secret roll{real}"
        return f"{said}." if self.expression is None else f"{said}{self.result(name)}"

    def result(self, name: Names) -> str:
        said = f" for {name(self.fighter)}" if self.fighter else ""
        said += f" ({self.label})" if self.label else ""
        said += f" of {self.expression}: {self.working}"
        if self.needed is not None:
            said += f" (needs {self.needed} or {'less' if self.under else 'more'})"
        return f"{said}. {title(self.outcome)}." if self.outcome else f"{said}."


def secret_roll_in(sealed: bytes) -> SecretRolled | None:
    """Read a sealed part by itself, if it is that of a secret roll."""
    try:
        fields = {**msgspec.msgpack.decode(sealed), "seat": GM}
        roll = msgspec.convert(fields, SecretRolled, builtin_types=(bytes,))
    except (msgspec.MsgspecError, TypeError):
        return None
    return roll if roll.throws else None


class SecretKept(TableEvent, frozen=True, tag="secret_kept"):
    """The GM lays reserves, moves one or calls one off. Others cannot tell which, nor how many."""

    private: ClassVar = ("reserves", "seed", "called_off", "reason")
    names_its_maker: ClassVar = True

    root: bytes
    reserves: tuple[Reserve, ...] | None = None
    seed: bytes | None = None
    called_off: str | None = None
    reason: str | None = None

    def readers(self, hidden: Container[str]) -> tuple[str, ...]:
        return (for_seat(GM),)

    def enter(self, table: Table, seq: int) -> Table:
        table = replace(table, shut=(*table.shut, seq))
        if self.reserves is None:
            return table
        kept = [each for each in table.reserves or () if each.reserve.id != self.called_off]
        return replace(
            table, reserves=(*kept, *(SealedReserve(seq, each) for each in self.reserves))
        )

    def narrate(self, name: Names) -> str:
        why = f": {self.reason}" if self.reason else "."
        if self.called_off is not None and not self.reserves:
            return f"{name.seat(self.by)} secretly calls off the reserve {self.called_off}{why}"
        if not self.reserves:
            return f"{name.seat(self.by)} puts something on record, sealed."
        held = ", ".join(f"{each.name} at {show(each.hex)}" for each in self.reserves)
        return f"{name.seat(self.by)} secretly holds in reserve {held}{why}"


class ReserveRevealed(TableEvent, frozen=True, tag="reserve_revealed"):
    """Shows that the fighter who joins next was sealed in event `laid`."""

    private: ClassVar = ("numbers",)
    names_its_maker: ClassVar = True

    fighter: str
    reserve: str
    """Their id as it was laid. `fighter` differs only if someone has taken that since."""
    laid: int
    leaf: bytes
    path: tuple[bytes, ...]
    numbers: bytes | None = None

    def enter(self, table: Table, seq: int) -> Table:
        if table.reserves is None:
            return table
        reserves = [
            replace(each, joined_as=self.fighter)
            if (each.seq, each.reserve.id) == (self.laid, self.reserve)
            else each
            for each in table.reserves
        ]
        return replace(table, reserves=tuple(reserves))

    def narrate(self, name: Names) -> str:
        who = name(self.fighter)
        return f"{name.seat(self.by)} sends in {who}, who has lain in wait since event {self.laid}."
