"""A fight played in memory, with no server or store: for simulations and tests."""

from collections.abc import Collection

from haymaker.chronicle import Chronicle
from haymaker.kernel.codec import Logged
from haymaker.kernel.dice import SECRET_BYTES
from haymaker.kernel.fight import Fight
from haymaker.kernel.records import Record
from haymaker.kernel.table import GM
from haymaker.referee.commands import read_command
from haymaker.referee.desk import Call, Dealer, Entropy
from haymaker.referee.encounters import Encounter
from haymaker.referee.limits import Limits
from haymaker.referee.referee import Act, Referee, obey


class Tabletop:
    def __init__(
        self,
        encounter: Encounter,
        entropy: Entropy,
        dealer: Dealer | None = None,
        limits: Limits | None = None,
    ) -> None:
        self.now = 1
        self.logged: list[Logged] = []
        self.dealer = dealer or Dealer(entropy(SECRET_BYTES), entropy)
        self.limits = limits or Limits()
        self.referee = Referee(self.dealer, self.limits)
        self._chronicle: Chronicle | None = None
        self.logged, self.fight = self.referee.create(entropy(8).hex(), encounter, self._call(GM))

    @property
    def records(self) -> list[Record]:
        return [logged.record for logged in self.logged]

    def send(self, seat: str, command: object, absent: Collection[int] = ()) -> list[Logged]:
        """A command as the wire would carry it."""
        return self.act(seat, obey(read_command(command)), absent)

    def act(self, by: str, act: Act, absent: Collection[int] = ()) -> list[Logged]:
        logged, self.fight = self.referee.decide(self.fight, self._call(by, absent), act)
        self.logged += logged
        return logged

    def record(self, seq: int) -> Record:
        return self.logged[seq - 1].record

    def fight_at(self, seq: int) -> Fight:
        if self._chronicle is None:
            self._chronicle = Chronicle(self.records)
        self._chronicle.extend(self.logged[len(self._chronicle.logged) :])
        return self._chronicle.fight_at(seq)

    def sealed_records(self) -> list[Record]:
        return [record for record in self.records if record.sealed is not None]

    def _call(self, by: str, absent: Collection[int] = ()) -> Call:
        return Call(by, f"c{len(self.logged)}", self.now, self, "tabletop", absent)
