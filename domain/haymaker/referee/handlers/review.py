"""Handles disputes, rewinds and unsealing."""

from collections.abc import Iterator

from haymaker.kernel import events, rolls
from haymaker.kernel.codec import envelope, wire_name
from haymaker.kernel.events.keeping import Opened
from haymaker.kernel.legality import find_fighter
from haymaker.kernel.records import Record
from haymaker.kernel.refusals import Code, Refusal, invalid
from haymaker.referee import commands
from haymaker.referee.transaction import Transaction

# Small enough for a backlog frame, even as JSON that carries each byte twice over in hex.
_OPENED_BYTES_AN_EVENT = 8 * 1024
_ROLLS = (events.DiceRolled.wire_name(), events.SecretRolled.wire_name())


def dispute(tx: Transaction, command: commands.Dispute) -> None:
    reason = tx.limits.text(command.reason, "reason")
    _roll(tx, command.roll)
    disputes = tx.table.disputes
    if any((each.roll, each.seat) == (command.roll, tx.context.by) for each in disputes):
        raise Refusal(Code.NOT_NOW, f"Your dispute of roll {command.roll} awaits the GM's ruling")
    if len(disputes) >= tx.limits.open_disputes:
        raise Refusal(Code.LIMIT_REACHED, "Too many disputes await the GM's ruling")
    tx.write(events.RollDisputed(command.roll, reason))


def rule_on_dispute(tx: Transaction, command: commands.RuleOnDispute) -> None:
    reason = tx.limits.text(command.reason, "reason")
    disputed = next((each for each in tx.table.disputes if each.id == command.dispute), None)
    if disputed is None:
        raise invalid("dispute", f"{command.dispute} is not an open dispute")
    tx.write(events.DisputeRuled(disputed.id, disputed.roll, command.verdict, reason))
    if command.verdict == "rewound":
        prompt = tx.context.history.fight_at(disputed.roll).last_prompt
        if prompt is None:
            raise invalid("verdict", "no prompt came before that roll; uphold it instead")
        go_back(tx, events.Rewound(prompt))


def rewind(tx: Transaction, command: commands.Rewind) -> None:
    reason = tx.limits.optional_text(command.reason, "reason")
    go_back(tx, events.Rewound(command.prompt, reason))


def go_back(tx: Transaction, rewound: events.Rewound) -> None:
    tx.require_no_draw()
    prompt = prompt_to_reopen(tx, rewound.prompt)
    tx.standing_runner = None
    tx.write(rewound)
    tx.write(prompt)


def prompt_to_reopen(tx: Transaction, seq: int) -> events.PromptOpened:
    record = _earlier(tx, seq)
    prompt = record and tx.fight.rules.codec.read(record).event
    if not isinstance(prompt, events.PromptOpened):
        raise invalid("prompt", f"event {seq} is not a prompt")
    return prompt.bare()


def unseal(tx: Transaction, command: commands.Unseal) -> None:
    if command.roll is not None and command.fighter is None:
        roll = _roll(tx, command.roll)
        is_secret = wire_name(roll) == events.SecretRolled.wire_name()
        if is_secret and roll.seq not in tx.table.shut:
            raise Refusal(Code.NOT_NOW, f"Roll {roll.seq} has already been unsealed")
        records = [roll] if is_secret else _with_its_sum(tx, roll)
        opened = tuple([Opened(each.seq, each.sealed) for each in records if each.sealed])
        if not opened:
            raise invalid("roll", f"nothing in roll {command.roll} is sealed")
        tx.write(events.Unsealed(opened))
    elif command.fighter is not None and command.roll is None:
        if command.fighter not in tx.table.hidden:
            name = find_fighter(tx.state, command.fighter).name
            raise Refusal(Code.INVALID, f"{name} is not hidden", "fighter")
        unseal_fighters(tx, (command.fighter,))
    else:
        raise invalid("roll", "give either a roll or a fighter")


def _with_its_sum(tx: Transaction, roll: Record) -> list[Record]:
    """Return a roll's record, with those that hold what it was called as and what it came to."""
    seq = roll.seq
    while record := _earlier(tx, seq := seq + 1):
        match tx.fight.rules.codec.read(record).event:
            case events.WorkedOut():
                return [roll, record]
            case events.ExpressionRolled(call=call):
                return [tx.context.history.record(call), roll, record]
            case events.DiceRolled(purpose=rolls.FREE_PART):
                continue
            case events.FreeRollCalled(roll=called) if called.part:
                continue
        break
    return [roll]


def unseal_everything(tx: Transaction) -> None:
    """Open the hidden sheets, the secret rolls and the reserves. Whispers stay private."""
    if shut := set(tx.table.shut):
        records = [each for each in _sealed_so_far(tx) if each.seq in shut]
        for batch in _in_batches([Opened(each.seq, each.sealed or b"") for each in records]):
            tx.write(events.Unsealed(batch))
    if tx.table.hidden:
        unseal_fighters(tx, tx.table.hidden)


def _sealed_so_far(tx: Transaction) -> list[Record]:
    just_written = [each.record for each in tx.logged if each.record.sealed is not None]
    return [*tx.context.history.sealed_records(), *just_written]


def unseal_fighters(tx: Transaction, fighters: tuple[str, ...]) -> None:
    """Open each seal that concerns them, unless it also concerns someone who stays hidden."""
    staying_hidden = set(tx.table.hidden) - set(fighters)
    opened = []
    for record in _sealed_so_far(tx):
        concerned = set(envelope(record).sealed_for)
        if record.sealed and concerned.intersection(fighters) and not concerned & staying_hidden:
            opened.append(Opened(record.seq, record.sealed))
    *earlier, last = _in_batches(opened)
    for batch in earlier:
        tx.write(events.Unsealed(batch))
    tx.write(events.Unsealed(last, fighters))


def _in_batches(opened: list[Opened]) -> Iterator[tuple[Opened, ...]]:
    batch: list[Opened] = []
    size = 0
    for each in opened:
        if batch and size + len(each.sealed) > _OPENED_BYTES_AN_EVENT:
            yield tuple(batch)
            batch, size = [], 0
        batch.append(each)
        size += len(each.sealed)
    yield tuple(batch)


def _roll(tx: Transaction, seq: int) -> Record:
    record = _earlier(tx, seq)
    if record is None or wire_name(record) not in _ROLLS:
        raise invalid("roll", f"event {seq} is not a roll")
    return record


def _earlier(tx: Transaction, seq: int) -> Record | None:
    stored = tx.fight.seq - len(tx.logged)
    return tx.context.history.record(seq) if 1 <= seq <= stored else None
