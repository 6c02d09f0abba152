"""Defines the commands that a seat can send to a fight."""

from typing import Annotated, Any, ClassVar, Literal, get_args

from pydantic import (
    BeforeValidator,
    Field,
    PlainValidator,
    StrictBool,
    StrictInt,
    StrictStr,
    WithJsonSchema,
)

from haymaker.kernel.dice import SECRET_BYTES
from haymaker.kernel.events.doors import DoorState
from haymaker.kernel.events.keeping import Verdict
from haymaker.kernel.expressions.parser import LONGEST_TEXT
from haymaker.kernel.ground.terrain import MOST_FEATURES
from haymaker.kernel.parsing import DEEPEST_NESTING, HexField, Model, Seq, nearest, parse
from haymaker.kernel.refusals import invalid
from haymaker.kernel.table import Controller, Policy
from haymaker.referee.encounters import Entrant, Facing, Id, NamedEffect
from haymaker.referee.morale import WrittenMorale
from haymaker.referee.plan_forms import MOST_STEPS, StepForm, Words, WrittenUntil


def _raw_or_hex(value: object) -> bytes:
    try:
        raw = bytes.fromhex(value) if isinstance(value, str) else value
    except ValueError:
        raw = None
    if not isinstance(raw, bytes) or len(raw) != SECRET_BYTES:
        raise ValueError(f"should be {SECRET_BYTES} bytes: raw in msgpack, hex in JSON")
    return raw


def _number_or_dice(value: object) -> int | str:
    if isinstance(value, str) and not value.strip().isdecimal():
        return value
    number = int(value) if isinstance(value, str) and len(value) < 20 else value
    if type(number) is not int or not 1 <= number <= 100_000:
        raise ValueError("should be a whole number from 1 to 100,000, or dice such as 2d6")
    return number


Digest = Annotated[
    bytes,
    BeforeValidator(_raw_or_hex),
    WithJsonSchema({"type": "string", "pattern": "^[0-9a-f]{64}$"}),
]
Word = Annotated[StrictStr, Field(max_length=128)]
TypedFaces = Annotated[
    StrictStr,
    Field(max_length=2000, description="Instead of faces: real dice as printed, such as `0 7`"),
]
Small = Annotated[StrictInt, Field(ge=-100_000, le=100_000)]
Positive = Annotated[StrictInt, Field(ge=1, le=100_000)]
Several = Annotated[tuple[Word, ...], Field(max_length=1000)]
Amount = Annotated[
    int | str,
    PlainValidator(_number_or_dice, json_schema_input_type=Positive | str),
    Field(description="A number, or dice such as 2d6+1"),
]
Faces = Annotated[tuple[Small, ...], Field(max_length=100)]


class SeatCommand(Model):
    gm_only: ClassVar[bool] = False


class GmCommand(SeatCommand):
    gm_only: ClassVar[bool] = True


class Reasoned(GmCommand):
    reason: StrictStr | None = None


class Answer(SeatCommand):
    """Choose an option of the open prompt, with whatever it `needs` or `allows`."""

    type: Literal["answer"]
    prompt: Seq
    option: Word
    hex: HexField | None = None
    text: StrictStr | None = None
    faces: Faces | None = None
    typed_faces: TypedFaces | None = None
    keep_movement: StrictBool = False


class Yield(SeatCommand):
    """Give up. A seat that runs one fighter need not name them."""

    type: Literal["yield"]
    fighter: Word | None = None
    reason: StrictStr | None = None


class Chat(SeatCommand):
    type: Literal["chat"]
    text: StrictStr


class Whisper(SeatCommand):
    """Say something that only the GM and one seat can read. The GM names the seat in `to`."""

    type: Literal["whisper"]
    text: StrictStr
    to: Word | None = None


class Roll(SeatCommand):
    """A free roll, such as `4d6kh3+1`. `faces` enters real dice, where the fight uses them."""

    type: Literal["roll"]
    dice: Annotated[StrictStr, Field(max_length=LONGEST_TEXT)]
    label: StrictStr | None = None
    needed: Small | None = None
    under: StrictBool = False
    fighter: Word | None = None
    faces: Faces | None = None
    typed_faces: TypedFaces | None = None
    secret: StrictBool = Field(False, description="Only this seat and the GM, until `unseal`")


class SetOrders(SeatCommand):
    """Always answer this kind of prompt with this action, option or `@default`; null cancels."""

    type: Literal["set_orders"]
    fighter: Word | None = None
    kind: Word
    option: Word | None


class SetPlan(SeatCommand):
    """At each of the fighter's turns, take the first step on offer. No `steps` cancels."""

    type: Literal["set_plan"]
    fighter: Word | None = None
    fighters: Several = ()
    steps: Annotated[tuple[StepForm, ...], Field(max_length=MOST_STEPS)]
    until: WrittenUntil | None = None
    answers: dict[Word, Words] = Field(
        {},
        max_length=64,
        description="By kind of reaction, or `*` for the rest: actions to try, or `@default`",
    )


class EditSheet(SeatCommand):
    """Change the given fields. A player may edit their own in the lobby; the GM, any."""

    type: Literal["edit_sheet"]
    fighter: Word | None = None
    sheet: dict[str, Any] = Field({})
    name: StrictStr | None = None
    side: StrictStr | None = None
    reason: StrictStr | None = None


class Dispute(SeatCommand):
    type: Literal["dispute"]
    roll: Seq
    reason: StrictStr


class Enlist(SeatCommand):
    """Witness the dice from this socket."""

    type: Literal["enlist"]
    commitment: Digest


class CarryOn(SeatCommand):
    """Move a witness whose connection was lost to this socket."""

    type: Literal["carry_on"]
    witness: Seq


class Withdraw(SeatCommand):
    type: Literal["withdraw"]
    witness: Seq


class Reveal(SeatCommand):
    """Answer the open draw, and commit to the next secret."""

    type: Literal["reveal"]
    witness: Seq
    secret: Digest
    next: Digest


class Start(GmCommand):
    type: Literal["start"]


class Pause(GmCommand):
    type: Literal["pause"]


class Resume(GmCommand):
    type: Literal["resume"]


class End(Reasoned):
    """End the fight. With no `winner`, the last side in wins, or else it is a draw."""

    type: Literal["end"]
    winner: StrictStr | None = None


class AddFighters(Reasoned):
    type: Literal["add_fighters"]
    fighters: Annotated[tuple[Entrant, ...], Field(min_length=1)]


class SendIn(Reasoned):
    """Bring reserves into the fight."""

    type: Literal["send_in"]
    fighters: Annotated[tuple[Word, ...], Field(min_length=1, max_length=1000)]


class RemoveFighter(Reasoned):
    """Take a fighter out, or call off a reserve unseen."""

    type: Literal["remove_fighter"]
    fighter: Word | None = None
    fighters: Several = ()


class Damage(Reasoned):
    """With `as_blow`, armour and shock apply."""

    type: Literal["damage"]
    fighter: Word | None = None
    fighters: Several = ()
    amount: Amount
    kind: Word | None = None
    as_blow: StrictBool = False
    location: Positive | None = None


class Heal(Reasoned):
    type: Literal["heal"]
    fighter: Word | None = None
    fighters: Several = ()
    amount: Amount
    kind: Word | None = None


class ApplyCondition(Reasoned):
    type: Literal["apply_condition"]
    fighter: Word | None = None
    fighters: Several = ()
    condition: Word
    source: Word | None = None


class LiftCondition(Reasoned):
    type: Literal["lift_condition"]
    fighter: Word | None = None
    fighters: Several = ()
    condition: Word


class MoveFighter(Reasoned):
    type: Literal["move_fighter"]
    fighter: Word
    hex: HexField
    facing: Facing | None = None


class SetDoor(Reasoned):
    """Open, shut or lock the door on a hex. Only the GM can open a locked one."""

    type: Literal["set_door"]
    hex: HexField
    state: DoorState


class EditOptions(Reasoned):
    type: Literal["edit_options"]
    options: dict[str, Any]
    keep_doors: Annotated[
        tuple[HexField, ...],
        Field(
            max_length=MOST_FEATURES,
            description="Doors that stay as they now are, whatever the new `terrain` says of them",
        ),
    ] = ()


class Grant(GmCommand):
    """Give a named modifier or favour to a fighter's next check."""

    type: Literal["grant"]
    fighter: Word | None = None
    fighters: Several = ()
    name: StrictStr
    value: Annotated[StrictInt, Field(ge=-100, le=100)]
    kind: Literal["modifier", "favour"] = "modifier"


class TakeBack(Reasoned):
    """Take back the latest unspent grant of this name. `value` and `kind` tell namesakes apart."""

    type: Literal["take_back"]
    fighter: Word
    name: StrictStr
    value: Annotated[StrictInt, Field(ge=-100, le=100)] | None = None
    kind: Literal["modifier", "favour"] | None = None


class ApplyEffect(NamedEffect, Reasoned):
    """With no `fighters`, it is on the whole scene. With only a `name`, it is a label."""

    type: Literal["apply_effect"]


class LiftEffect(Reasoned):
    type: Literal["lift_effect"]
    fighters: Several = ()
    name: StrictStr


class SetOrder(Reasoned):
    """Set the turn order. Nobody is skipped or goes twice in this round."""

    type: Literal["set_order"]
    order: Several


class HandOver(GmCommand):
    """For a player, a `seat` that does not exist yet is set, and needs a link issued."""

    type: Literal["hand_over"]
    fighters: Annotated[tuple[Word, ...], Field(min_length=1, max_length=1000)]
    control: Controller
    seat: Id | None = None
    policy: Policy | None = None
    morale: WrittenMorale | None = None


class Rewind(Reasoned):
    type: Literal["rewind"]
    prompt: Seq


class RuleOnDispute(GmCommand):
    type: Literal["rule_on_dispute"]
    dispute: Seq
    verdict: Verdict
    reason: StrictStr


class Unseal(GmCommand):
    """Open one roll, which may be a secret roll, or everything about one fighter."""

    type: Literal["unseal"]
    roll: Seq | None = None
    fighter: Word | None = None


class DropWitness(GmCommand):
    type: Literal["drop_witness"]
    witness: Seq


class Readmit(GmCommand):
    type: Literal["readmit"]
    seat: Word


class Publish(GmCommand):
    """Let anyone read the fight without a token, or stop that."""

    type: Literal["publish"]
    public: StrictBool = True


Command = (
    Answer | Yield | Chat | Roll | SetOrders | EditSheet | Dispute
    | Enlist | CarryOn | Withdraw | Reveal
    | Start | Pause | Resume | End | AddFighters | RemoveFighter | Damage | Heal
    | ApplyCondition | LiftCondition | MoveFighter | SetDoor | EditOptions | Grant | TakeBack
    | ApplyEffect | LiftEffect | SetOrder
    | HandOver | Rewind | RuleOnDispute | Unseal | DropWitness | Readmit | Publish
    | Whisper | SendIn | SetPlan
)  # fmt: skip

COMMANDS: dict[str, type[Command]] = {
    get_args(kind.__annotations__["type"])[0]: kind for kind in get_args(Command)
}


def read_command(data: object, depth: int = DEEPEST_NESTING) -> Command:
    if not isinstance(data, dict):
        raise invalid("command", "should be a map with a type")
    name = data.get("type")
    if not isinstance(name, str):
        raise invalid("command.type", "is required, as text")
    if name not in COMMANDS:
        raise invalid("command.type", f"{name[:80]!r} is not a command{nearest(name, COMMANDS)}")
    return parse(COMMANDS[name], data, "command", depth)
