"""Lays out the hashes behind one roll, so that any SHA-256 tool can check them."""

from itertools import islice

from msgspec import Struct

from haymaker.audit.engine import AuditRun
from haymaker.kernel import dice, events

_WORDS = 2**32


class Testimony(Struct, frozen=True):
    witness: int
    seat: str
    commitment: str
    secret: str | None
    """None if the witness was silent."""


class Word(Struct, frozen=True):
    block: int
    place: int
    """Among the block's eight words, from 0."""
    word: int
    face: int | None
    """None where the word is skipped, to keep the die fair."""
    sides: int = 0


class Workings(Struct, frozen=True, kw_only=True):
    anchored: int
    anchor: str
    opened: int | None
    revealed: int
    previous: str
    """The link or anchor before, which is the SHA-256 of `link`."""
    link: str
    witnesses: list[Testimony]
    secrets: list[str]
    """Those in the seed: all of them, or none."""
    seed: str
    words: list[Word]


def workings(run: AuditRun, seq: int, sides: int) -> Workings | None:
    source = run.draws.sources.get(seq)
    if source is None or source.draw is None:
        return None
    drawn = source.draw
    anchored = run.logged[drawn.anchored - 1].event
    assert isinstance(anchored, events.DiceAnchored)
    given = {witness: answer.secret.hex() for witness, answer in drawn.answers.items()}
    draw = dice.Draw(drawn.link, drawn.secrets)
    return Workings(
        anchored=drawn.anchored,
        anchor=anchored.anchor.hex(),
        opened=drawn.opened,
        revealed=drawn.revealed,
        previous=drawn.previous.hex(),
        link=drawn.link.hex(),
        witnesses=[
            Testimony(w.id, w.seat, w.commitment.hex(), given.get(w.id)) for w in drawn.witnesses
        ],
        secrets=[secret.hex() for secret in drawn.secrets],
        seed=dice.seed(drawn.link, drawn.secrets).hex(),
        words=words_read(draw, source.first_word, source.first_word + source.words, sides),
    )


def words_read(fresh: dice.Draw, first: int, end: int, sides: int) -> list[Word]:
    """List some of the words of a draw that has dealt nothing yet, with the face of each."""
    # A die with as many sides as there are words shows the word itself, plus one.
    shown = fresh.faces(_WORDS, end)
    fair_below = _WORDS - _WORDS % sides
    return [
        Word(nth // 8, nth % 8, word, word % sides + 1 if word < fair_below else None, sides)
        for nth, word in islice(enumerate(face - 1 for face in shown), first, None)
    ]
