"""Rolls the dice that a seat asks for outside the rules."""

from collections.abc import Collection

from haymaker.kernel import events
from haymaker.kernel.events.free_rolls import part_of, roll_called
from haymaker.kernel.expressions import Expression, Pool, read_expression, split_expression
from haymaker.kernel.expressions.tree import Operation
from haymaker.kernel.real_dice import read_faces
from haymaker.kernel.refusals import invalid
from haymaker.kernel.table import FreeRoll
from haymaker.referee import commands
from haymaker.referee.handlers.player import entered_faces, fighters_of, own_fighter
from haymaker.referee.handlers.secret_rolls import roll_in_secret
from haymaker.referee.transaction import Transaction

Throws = list[tuple[int, ...]]


def free_roll(tx: Transaction, command: commands.Roll) -> None:
    named = command.fighter or len(fighters_of(tx)) == 1
    fighter = own_fighter(tx, command.fighter) if named else None
    numbers = tx.state.fighters[fighter].sheet.named_numbers() if fighter else {}
    expression, label = _read(command, numbers)
    label = tx.limits.name(label, "label") if label else ""
    if expression.names:
        # The log holds plain numbers, which any verifier can check, so the label keeps the names.
        used = ", ".join(sorted(expression.names))
        label = (f"{label}, with {used}" if label else used)[: tx.limits.name_length]
        expression = read_expression(str(expression.filled_in(numbers)), "dice")
    tx.require_no_draw()
    typed = entered_faces(command)
    if typed is not None and tx.state.options.dice != "table":
        raise invalid("faces", "real dice need the option Dice to be set to table")
    throws = None if typed is None else read_faces(typed, expression.pools)
    if command.secret:
        secret = events.SecretRolled(
            tx.context.by, None, fighter, str(expression), label or None, command.needed,
            command.under or None,
        )  # fmt: skip
        roll_in_secret(tx, secret, throws)
    # Of the others, only the events of an expression can seal a bonus.
    elif fighter not in tx.table.hidden and (plain := _as_plain(expression)):
        roll = FreeRoll(*plain, label, command.needed, command.under, fighter)
        _roll_plain(tx, roll, throws)
    else:
        call = events.ExpressionCalled(
            fighter, expression.pools, throws is not None, command.under, str(expression),
            label or None, command.needed,
        )  # fmt: skip
        _roll_expression(tx, call, throws)


def _read(command: commands.Roll, names: Collection[str]) -> tuple[Expression, str]:
    """Return the dice and the label. Words after the dice are the label, if none was given."""
    if command.label:
        expression, label = read_expression(command.dice, "dice", names), command.label
    else:
        expression, label = split_expression(command.dice, "dice", names)
    if not expression.pools:
        raise invalid("dice", f"{str(expression)!r} has no dice in it; try something like 2d6+1")
    return expression, label


def _as_plain(expression: Expression) -> tuple[int, int, int] | None:
    """Return the count, sides and bonus, if they are all that there is to it."""
    match expression.root:
        case Pool() as pool:
            bonus = 0
        case Operation(Pool() as pool, "+" | "-" as sign, int(number)):
            bonus = number if sign == "+" else -number
        case _:
            return None
    return (pool.count, pool.sides, bonus) if pool == Pool(pool.count, pool.sides) else None


def _roll_plain(tx: Transaction, roll: FreeRoll, throws: Throws | None) -> None:
    tx.write(events.FreeRollCalled(roll, entered=throws is not None))
    if throws is None:
        tx.deal()
    else:
        tx.write(events.DiceRolled.of(roll.as_roll(), throws[0], entered=True)[0])


def _roll_expression(tx: Transaction, call: events.ExpressionCalled, throws: Throws | None) -> None:
    called = call.called(tx.write(call))
    assert called is not None
    if throws is None:
        tx.deal()
        return
    for event in roll_called(called, lambda _: throws.pop(0), entered=True):
        if isinstance(event, events.DiceRolled):
            # Clients accept entered faces only straight after the event that announces them.
            part = part_of(event.fighter, event.faces, event.sides)
            tx.write(events.FreeRollCalled(part, entered=True))
        tx.write(event)
