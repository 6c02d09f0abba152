"""Plays a fight in memory, with no server or store, for simulations and tests."""

from collections.abc import Collection

from haymaker.kernel.codec import Logged
from haymaker.kernel.dice import SECRET_BYTES
from haymaker.kernel.fight import Fight
from haymaker.kernel.records import Record
from haymaker.kernel.table import GM
from haymaker.log.memory import MemoryLog
from haymaker.referee.commands import read_command
from haymaker.referee.encounters import Encounter
from haymaker.referee.limits import Limits
from haymaker.referee.referee import Act, Referee, dispatch
from haymaker.referee.transaction import CommandContext, DiceSource, Entropy


class InMemoryFight:
    def __init__(
        self,
        encounter: Encounter,
        entropy: Entropy,
        dice_source: DiceSource | None = None,
        limits: Limits | None = None,
    ) -> None:
        self.now = 1
        self.logged: list[Logged] = []
        self.dice_source = dice_source or DiceSource(entropy(SECRET_BYTES), entropy)
        self.limits = limits or Limits()
        self.referee = Referee(self.dice_source, self.limits)
        self._log: MemoryLog | None = None
        self.logged, self.fight = self.referee.create(
            entropy(8).hex(), encounter, self._context(GM)
        )

    @property
    def records(self) -> list[Record]:
        return [logged.record for logged in self.logged]

    def send(self, seat: str, command: object, absent: Collection[int] = ()) -> list[Logged]:
        """Carry out a command, given as the wire would carry it."""
        return self.act(seat, dispatch(read_command(command)), absent)

    def act(self, by: str, act: Act, absent: Collection[int] = ()) -> list[Logged]:
        logged, self.fight = self.referee.decide(self.fight, self._context(by, absent), act)
        self.logged += logged
        return logged

    def record(self, seq: int) -> Record:
        return self.logged[seq - 1].record

    def fight_at(self, seq: int) -> Fight:
        if self._log is None:
            self._log = MemoryLog(self.records)
        self._log.extend(self.logged[len(self._log.logged) :])
        return self._log.fight_at(seq)

    def sealed_records(self) -> list[Record]:
        return [record for record in self.records if record.sealed is not None]

    def _context(self, by: str, absent: Collection[int] = ()) -> CommandContext:
        return CommandContext(by, f"c{len(self.logged)}", self.now, self, "tabletop", absent)
