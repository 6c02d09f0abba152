"""Stamps, seals, chains and applies one command's events, and deals its dice."""

import hmac
from collections.abc import Callable, Collection, Sequence

from msgspec import Struct
from msgspec.structs import replace

from haymaker.kernel import events
from haymaker.kernel.codec import SALT_BYTES, Logged, encode, seal
from haymaker.kernel.dice import CHAIN_LENGTH, Draw, SecretChain, commitment
from haymaker.kernel.events.drawing import AnchorReason
from haymaker.kernel.events.free_rolls import roll_called
from haymaker.kernel.fight import Fight, History
from haymaker.kernel.forms import MappedOptions
from haymaker.kernel.records import Record, chain_hash
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.rerun import rerun
from haymaker.kernel.runner import Runner
from haymaker.kernel.state import State
from haymaker.kernel.table import Pledge, SecretDice, Table
from haymaker.referee.limits import Limits

Entropy = Callable[[int], bytes]
"""A function that returns that many unguessable bytes."""

_NONCE_BYTES = 16


class CommandContext(Struct, frozen=True):
    """Who sent a command and when, with the history that deciding it may need."""

    by: str
    id: str
    at: int
    history: History
    node: str | None = None
    """The server process, if the command came by a socket."""
    absent: Collection[int] = ()
    """Witnesses who are known to have no connection."""
    key_is_spent: bool = False
    """The creator key that made the fight has used up its storage."""


class DiceSource:
    """Keeps one fight's secret chain."""

    def __init__(self, key: bytes, entropy: Entropy, length: int = CHAIN_LENGTH) -> None:
        self.entropy = entropy
        self._key = key
        self._length = length
        self._chain: SecretChain | None = None

    def anchor(self, reason: AnchorReason) -> events.DiceAnchored:
        self._chain = SecretChain(self._key, self.entropy(_NONCE_BYTES), self._length)
        nonce = self._chain.nonce
        secret = commitment(self.secret_link(nonce, 0))
        return events.DiceAnchored(self._chain.link(0), self._length, reason, nonce, secret)

    def secret_link(self, nonce: bytes, number: int) -> bytes:
        """Return the link of one secret roll. It tells nothing of any other link."""
        return hmac.digest(self._key, b"haymaker/secret/1" + nonce + number.to_bytes(8), "sha256")

    def secret_dice(self) -> SecretDice:
        nonce = self.entropy(_NONCE_BYTES)
        return SecretDice(commitment(self.secret_link(nonce, 0)), nonce)

    def next_link(self, table: Table) -> bytes:
        chain = table.chain
        assert chain is not None
        if self._chain is None or self._chain.nonce != chain.nonce:
            self._chain = SecretChain(self._key, chain.nonce, chain.length)
        return self._chain.link(chain.used + 1)

    def draw(self, link: bytes, secrets: tuple[bytes, ...]) -> Draw:
        return Draw(link, secrets)


class Transaction:
    def __init__(
        self,
        fight: Fight,
        context: CommandContext,
        dice_source: DiceSource,
        limits: Limits,
        runner: Runner | None,
    ) -> None:
        self.fight = fight
        self.state: State = fight.state
        self.table: Table = fight.table
        self.context = context
        self.dice_source = dice_source
        self.limits = limits
        self.logged: list[Logged] = []
        self.standing_runner = runner

    @property
    def runner(self) -> Runner:
        """Return the rules' runner, resumed where the log leaves it."""
        fight = self.fight
        if self.standing_runner is None:
            fight.require_playable()
            self.standing_runner = rerun(fight.rules, fight.checkpoint, fight.trail)
        self.standing_runner.ledger = self
        return self.standing_runner

    def write(self, event: events.Event) -> int:
        fight, context = self.fight, self.context
        if isinstance(fight.state.options, MappedOptions):
            event = event.placed(fight.state)
        if not self.logged:
            event = replace(event, at=context.at, by=context.by, command=context.id)
        elif event.names_its_maker:
            event = replace(event, at=context.at, by=context.by)
        else:
            event = replace(event, at=context.at)
        public, sealed = event, None
        if event.private and (readers := event.readers(fight.table.hidden)):
            event, public, sealed = seal(event, readers, self.dice_source.entropy(SALT_BYTES))
        body = encode(public)
        record = Record(fight.seq + 1, body, chain_hash(fight.hash, body), sealed)
        logged = Logged(record, event, public)
        fight.apply(logged, context.history)
        self.state, self.table = fight.state, fight.table
        self.logged.append(logged)
        return record.seq

    def require_no_draw(self) -> None:
        if self.fight.table.draw is not None:
            raise Refusal(Code.DRAW_OPEN, "The dice are waiting for witnesses; try again shortly")

    def rule(self, *rulings: events.Ruling) -> None:
        self.require_no_draw()
        for ruling in rulings:
            self.runner.rule(ruling)
        self.deal()

    def rule_together(self, rulings: Sequence[events.Ruling]) -> None:
        """Make rulings on several fighters as one, so that none ends the fight before the rest."""
        if len(rulings) > 1:
            *earlier, last = events.GroupRuled(len(rulings)), *rulings
            rulings = [*[replace(each, more=True) for each in earlier], last]
        self.rule(*rulings)

    def deal(self) -> None:
        """Open a draw if dice are wanted, and complete it at once if there are no witnesses."""
        called = self.table.free_roll or self.table.free_expression
        if called is None and self.runner.awaited_roll is None:
            return
        self.drop_absent_witnesses()
        if witnesses := self.table.witnesses:
            self.write(events.DrawOpened(tuple([Pledge(w.id, w.commitment) for w in witnesses])))
        else:
            self.reveal(())

    def drop_absent_witnesses(self) -> None:
        for witness in self.table.witnesses:
            if witness.id in self.context.absent:
                self.write(events.WitnessLeft(witness.id, witness.seat, "lost"))

    def reveal(self, secrets: tuple[bytes, ...]) -> None:
        free_roll, expression = self.table.free_roll, self.table.free_expression
        link = self.dice_source.next_link(self.table)
        self.write(events.DrawRevealed(link, secrets))
        draw = self.dice_source.draw(link, secrets)
        if free_roll is not None:
            faces = draw.faces(free_roll.sides, free_roll.count)
            self.write(events.DiceRolled.of(free_roll.as_roll(), faces, entered=False)[0])
        elif expression is not None:
            for event in roll_called(expression, lambda due: draw.faces(due.sides, due.dice)):
                self.write(event)
        else:
            runner = self.runner
            while (roll := runner.awaited_roll) is not None:
                runner.roll(draw.faces(roll.sides, roll.dice))
        chain = self.table.chain
        if chain is not None and chain.used == chain.length:
            self.write(self.dice_source.anchor("used_up"))
