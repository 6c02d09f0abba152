"""Judges a secret roll, and lays out the hashes behind it."""

from haymaker.audit.engine import AuditRun
from haymaker.audit.explain.workings import Workings, words_read
from haymaker.audit.report import RollEntry
from haymaker.kernel import dice, events

HOLDS = (
    "It holds. Its link was committed to before it was called, the dice follow from that link, "
    "and the total follows from the dice."
)


def doubt_about(roll: RollEntry) -> str | None:
    if roll.sealed:
        return "It cannot be checked: it is a secret roll, and still sealed. The GM can unseal it."
    if roll.level == "entered":
        return "Its fairness cannot be checked. The dice are as typed in, and give this total."
    return None


def secret_workings(run: AuditRun, seq: int, roll: events.SecretRolled) -> Workings | None:
    spent = run.secret_rolls.spent.get(seq)
    if spent is None or roll.link is None or seq not in run.secret_rolls.levels:
        return None
    draw, words = dice.Draw(roll.link), []
    for throw in roll.throws or ():
        first = draw.words_read
        draw.faces(throw.sides, len(throw.faces))
        words += words_read(dice.Draw(roll.link), first, draw.words_read, throw.sides)
    return Workings(
        anchored=spent.seq,
        anchor=spent.digest.hex(),
        opened=None,
        revealed=seq,
        previous=spent.digest.hex(),
        link=roll.link.hex(),
        witnesses=[],
        secrets=[],
        seed=draw.seed.hex(),
        words=words,
    )
