"""The state of the table: seats, the dice chain, disputes. A rewind leaves all of it alone."""

from collections.abc import Container, Mapping
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from haymaker.kernel.plans.terms import Plan
from haymaker.kernel.reserves import SealedReserve
from haymaker.kernel.rolls import FREE_PART, FREE_ROLL, Modifier, Roll, made_or_missed

GM = "gm"
SPECTATOR = "spectator"
INVITE = "invite"
RESERVED_SEATS = (GM, SPECTATOR, INVITE)

# Those who act without a seat. No seat's id can start with @.
BOT = "@bot"
HOST = "@host"
SERVER = "@server"

STRIKES_TO_BAR = 2

Controller = Literal["player", "gm", "bot"]
Policy = Literal["sensible", "random"]


def for_seat(seat: str) -> str:
    """Return what `sealed_for` holds for a seat. No fighter's id can have a colon in it."""
    return f"seat:{seat}"


class Seat(Struct, frozen=True):
    name: str
    strikes: int = 0
    """Draws that its witnesses have degraded since the GM last readmitted it."""


class Morale(Struct, frozen=True, omit_defaults=True):
    """When a bot has had enough, and what it does then."""

    then: Literal["yield", "flee"]
    badly_hurt: bool = False
    leader: str | None = None


class Control(Struct, frozen=True, omit_defaults=True):
    by: Controller
    seat: str | None = None
    policy: Policy | None = None
    morale: Morale | None = None


class Chain(Struct, frozen=True):
    nonce: bytes
    length: int
    used: int


class SecretDice(Struct, frozen=True):
    """The commitment that the next secret roll will spend."""

    commitment: bytes
    nonce: bytes
    used: int = 0


class Witness(Struct, frozen=True):
    id: int
    seat: str
    commitment: bytes
    node: str


class Pledge(Struct, frozen=True):
    """A witness's part in one draw."""

    id: int
    commitment: bytes


class OpenDraw(Struct, frozen=True):
    id: int
    opened: int
    witnesses: tuple[Witness, ...]
    secrets: tuple[bytes | None, ...]

    @property
    def silent(self) -> list[Witness]:
        return [w for w, secret in zip(self.witnesses, self.secrets, strict=True) if not secret]


class FreeRoll(Struct, frozen=True, omit_defaults=True):
    count: int
    sides: int
    bonus: int = 0
    label: str = ""
    needed: int | None = None
    under: bool = False
    """Succeed at or under the number needed, not at or over it."""
    fighter: str | None = None
    part: bool = False
    """These are some of the dice of an expression."""

    def as_roll(self) -> Roll[str | int]:
        return Roll(
            fighter=self.fighter,
            purpose=FREE_PART if self.part else FREE_ROLL,
            rule="free_roll",
            sides=self.sides,
            count=self.count,
            read=self._read,
            modifiers=(Modifier("as called", self.bonus, "bonus"),) if self.bonus else (),
            needed=self.needed,
            detail=self.label or None,
        )

    def _read(self, total: int) -> str | int:
        return total if self.needed is None else made_or_missed(total, self.needed, self.under)


class FreeExpression(Struct, frozen=True):
    """A free roll of any dice expression, as event `seq` called for it."""

    seq: int
    fighter: str | None
    expression: str
    label: str | None
    needed: int | None
    under: bool


class Dispute(Struct, frozen=True):
    id: int
    roll: int
    seat: str
    reason: str


class Table(Struct, frozen=True, kw_only=True):
    fight: str
    title: str
    created: int
    parent: str | None = None
    next: str | None = None
    public: bool = False
    seats: Mapping[str, Seat] = {}
    control: Mapping[str, Control] = {}
    orders: Mapping[str, Mapping[str, str]] = {}
    """Standing orders: by fighter and kind of prompt, the option or action to choose."""
    hidden: tuple[str, ...] = ()
    paused_at: int | None = None
    disputes: tuple[Dispute, ...] = ()
    """Those that await a ruling."""
    chain: Chain | None = None
    witnesses: tuple[Witness, ...] = ()
    draw: OpenDraw | None = None
    free_roll: FreeRoll | None = None
    """One that has been called for and not yet rolled."""
    free_expression: FreeExpression | None = None
    secret_dice: SecretDice | None = None
    reserves: tuple[SealedReserve, ...] | None = None
    """Every reserve, whether waiting or sent in. None, unless the sealed parts tell of any."""
    shut: tuple[int, ...] = ()
    """The `secret_rolled` and `secret_kept` events that have not been unsealed."""
    clock_held: bool = False
    """It is a fork in which nobody has answered yet, so its links may still be going round."""
    plans: Mapping[str, Plan] = {}
    idle_answers: Mapping[str, int] = {}
    """By fighter, the answers that their plan has given since anyone was hurt."""

    def without_plans(self, fighters: Container[str]) -> "Table":
        if not self.plans:
            return self
        plans = {key: plan for key, plan in self.plans.items() if key not in fighters}
        idle = {key: count for key, count in self.idle_answers.items() if key not in fighters}
        return replace(self, plans=plans, idle_answers=idle)

    def waiting(self, present: Container[str | None]) -> list[SealedReserve]:
        """List the reserves who are not among those present. A rewind puts one back in wait."""
        return [each for each in self.reserves or () if each.joined_as not in present]

    def runs(self, seat: str, fighter: str | None) -> bool:
        """Say whether a seat may act for a fighter, and see their secrets."""
        if seat == GM:
            return True
        control = self.control.get(fighter or "")
        return control is not None and control.seat == seat

    def bars(self, seat: str) -> bool:
        """Say whether a seat has degraded too many draws to go on witnessing."""
        return seat in self.seats and self.seats[seat].strikes >= STRIKES_TO_BAR

    def witness(self, number: int) -> Witness | None:
        return next((each for each in self.witnesses if each.id == number), None)
