"""Looking back: disputes, rewinds and unsealing."""

from collections.abc import Iterator

from haymaker.kernel import events
from haymaker.kernel.codec import envelope, wire_name
from haymaker.kernel.events.keeping import Opened
from haymaker.kernel.records import Record
from haymaker.kernel.refusals import Code, Refusal, invalid
from haymaker.referee import commands
from haymaker.referee.desk import Desk

# Small enough for a backlog frame, even as JSON that carries each byte twice over in hex.
_OPENED_BYTES_AN_EVENT = 8 * 1024


def dispute(desk: Desk, command: commands.Dispute) -> None:
    reason = desk.limits.text(command.reason, "reason")
    _roll(desk, command.roll)
    disputes = desk.table.disputes
    if any((each.roll, each.seat) == (command.roll, desk.call.by) for each in disputes):
        raise Refusal(Code.NOT_NOW, f"Your dispute of roll {command.roll} awaits the GM's ruling")
    if len(disputes) >= desk.limits.open_disputes:
        raise Refusal(Code.LIMIT_REACHED, "Too many disputes await the GM's ruling")
    desk.write(events.RollDisputed(command.roll, reason))


def rule_on_dispute(desk: Desk, command: commands.RuleOnDispute) -> None:
    reason = desk.limits.text(command.reason, "reason")
    disputed = next((each for each in desk.table.disputes if each.id == command.dispute), None)
    if disputed is None:
        raise invalid("dispute", f"{command.dispute} is not an open dispute")
    desk.write(events.DisputeRuled(disputed.id, disputed.roll, command.verdict, reason))
    if command.verdict == "rewound":
        prompt = desk.call.history.fight_at(disputed.roll).last_prompt
        if prompt is None:
            raise invalid("verdict", "no prompt came before that roll; uphold it instead")
        go_back(desk, events.Rewound(prompt))


def rewind(desk: Desk, command: commands.Rewind) -> None:
    reason = desk.limits.optional_text(command.reason, "reason")
    go_back(desk, events.Rewound(command.prompt, reason))


def go_back(desk: Desk, rewound: events.Rewound) -> None:
    desk.require_no_draw()
    prompt = prompt_to_reopen(desk, rewound.prompt)
    desk.standing_runner = None
    desk.write(rewound)
    desk.write(prompt)


def prompt_to_reopen(desk: Desk, seq: int) -> events.PromptOpened:
    record = _earlier(desk, seq)
    prompt = record and desk.fight.rules.codec.read(record).event
    if not isinstance(prompt, events.PromptOpened):
        raise invalid("prompt", f"event {seq} is not a prompt")
    return prompt.bare()


def unseal(desk: Desk, command: commands.Unseal) -> None:
    if command.roll is not None and command.fighter is None:
        record = _roll(desk, command.roll)
        if record.sealed is None:
            raise invalid("roll", f"nothing in roll {command.roll} is sealed")
        desk.write(events.Unsealed((Opened(record.seq, record.sealed),)))
    elif command.fighter is not None and command.roll is None:
        if command.fighter not in desk.table.hidden:
            raise invalid("fighter", f"{command.fighter!r} is not hidden")
        unseal_fighters(desk, (command.fighter,))
    else:
        raise invalid("roll", "give either a roll or a fighter")


def unseal_fighters(desk: Desk, fighters: tuple[str, ...]) -> None:
    """Open each seal that concerns them, unless it also concerns someone who stays hidden."""
    staying_hidden = set(desk.table.hidden) - set(fighters)
    just_written = [each.record for each in desk.logged if each.record.sealed is not None]
    opened = []
    for record in (*desk.call.history.sealed_records(), *just_written):
        concerned = set(envelope(record).sealed_for)
        if record.sealed and concerned.intersection(fighters) and not concerned & staying_hidden:
            opened.append(Opened(record.seq, record.sealed))
    *earlier, last = _in_batches(opened)
    for batch in earlier:
        desk.write(events.Unsealed(batch))
    desk.write(events.Unsealed(last, fighters))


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


def _roll(desk: Desk, seq: int) -> Record:
    record = _earlier(desk, seq)
    if record is None or wire_name(record) != events.DiceRolled.wire_name():
        raise invalid("roll", f"event {seq} is not a roll")
    return record


def _earlier(desk: Desk, seq: int) -> Record | None:
    stored = desk.fight.seq - len(desk.logged)
    return desk.call.history.record(seq) if 1 <= seq <= stored else None
