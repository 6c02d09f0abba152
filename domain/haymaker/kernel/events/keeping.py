"""The life of a fight's record: its making, pauses, rewinds, disputes and secrets."""

from typing import Any, ClassVar, Literal

from msgspec import Struct
from msgspec.structs import replace

from haymaker.kernel.events.base import Names, TableEvent, because
from haymaker.kernel.events.secrets import secret_roll_in
from haymaker.kernel.plans.terms import PlanStop
from haymaker.kernel.table import Dispute, Table

Verdict = Literal["stands", "upheld", "rewound"]

_VERDICTS = {
    "stands": "the roll stands",
    "upheld": "it is upheld, and will be put right by hand",
    "rewound": "the fight goes back to before the roll",
}


class FightCreated(TableEvent, frozen=True, tag="fight_created"):
    fight: str
    ruleset: str
    rules_version: int
    title: str
    options: dict[str, Any]
    previous: str | None = None
    """The fight from which the party has come."""

    def narrate(self, name: Names) -> str:
        return f"A new fight under the {self.ruleset.title()} rules: {self.title}"


class FightPaused(TableEvent, frozen=True, tag="fight_paused"):
    def enter(self, table: Table, seq: int) -> Table:
        return replace(table, paused_at=self.at)

    def narrate(self, name: Names) -> str:
        return f"{name.seat(self.by)} pauses the fight."


class FightResumed(TableEvent, frozen=True, tag="fight_resumed"):
    def enter(self, table: Table, seq: int) -> Table:
        return replace(table, paused_at=None)

    def narrate(self, name: Names) -> str:
        return f"{name.seat(self.by)} resumes the fight."


class FightContinued(TableEvent, frozen=True, tag="fight_continued"):
    next: str

    def enter(self, table: Table, seq: int) -> Table:
        return replace(table, next=self.next)

    def narrate(self, name: Names) -> str:
        return "The party goes on to its next fight."


class FightPublished(TableEvent, frozen=True, tag="fight_published"):
    public: bool

    def enter(self, table: Table, seq: int) -> Table:
        return replace(table, public=self.public)

    def narrate(self, name: Names) -> str:
        return f"{name.seat(self.by)} makes the fight {'public' if self.public else 'private'}."


class Rewound(TableEvent, frozen=True, tag="rewound"):
    names_its_maker: ClassVar = True

    prompt: int
    reason: str | None = None

    def enter(self, table: Table, seq: int) -> Table:
        """Stop every plan, or it would play the fight straight back to where it was."""
        if not table.plans:
            return table
        stop = PlanStop("rewound")
        return replace(table, plans={k: replace(v, stopped=stop) for k, v in table.plans.items()})

    def narrate(self, name: Names) -> str:
        return f"{name.seat(self.by)} rewinds to prompt {self.prompt}{because(self.reason)}"


class FightForked(Rewound, frozen=True, kw_only=True, tag="fight_forked"):
    fight: str
    parent: str
    title: str
    omitted: int = 0
    """How many of the parent's last events were not copied, because they open seals."""
    exposed: tuple[str, ...] = ()
    """The fighters whose seals those events open. They are shut here, but may have been read."""

    def enter(self, table: Table, seq: int) -> Table:
        return Table(
            fight=self.fight,
            title=self.title,
            created=self.at,
            parent=self.parent,
            hidden=table.hidden,
            reserves=table.reserves,
            shut=table.shut,
            clock_held=True,
        )

    def narrate(self, name: Names) -> str:
        began = f"A new fight branches from {self.parent} at prompt {self.prompt}: {self.title}"
        return f"{began}. {caveat}" if (caveat := self.caveat(name)) else began

    def caveat(self, name: Names) -> str | None:
        """Say that the parent has published what this fork keeps sealed, if it has."""
        if not self.omitted:
            return None
        whose = f" about {' and '.join(name(f) for f in self.exposed)}" if self.exposed else ""
        return (
            f"Something{whose} that is sealed here was later unsealed in the parent, so others "
            "may have seen it. The parent's log from that point on is left out of this fork."
        )


class RollDisputed(TableEvent, frozen=True, tag="roll_disputed"):
    roll: int
    reason: str

    def enter(self, table: Table, seq: int) -> Table:
        dispute = Dispute(seq, self.roll, self.by or "", self.reason)
        return replace(table, disputes=(*table.disputes, dispute))

    def narrate(self, name: Names) -> str:
        return f"{name.seat(self.by)} disputes roll {self.roll}: {self.reason}"


class DisputeRuled(TableEvent, frozen=True, tag="dispute_ruled"):
    dispute: int
    roll: int
    verdict: Verdict
    reason: str

    def enter(self, table: Table, seq: int) -> Table:
        return replace(table, disputes=tuple(d for d in table.disputes if d.id != self.dispute))

    def narrate(self, name: Names) -> str:
        verdict = _VERDICTS[self.verdict]
        return f"On the dispute of roll {self.roll}, the GM rules that {verdict}: {self.reason}"


class FighterConcealed(TableEvent, frozen=True, tag="fighter_concealed"):
    fighter: str

    def enter(self, table: Table, seq: int) -> Table:
        return replace(table, hidden=(*table.hidden, self.fighter))

    def narrate(self, name: Names) -> str:
        return f"The sheet of {name(self.fighter)} is hidden."


class Opened(Struct, frozen=True):
    seq: int
    sealed: bytes


class Unsealed(TableEvent, frozen=True, tag="unsealed"):
    opened: tuple[Opened, ...]
    fighters: tuple[str, ...] = ()
    """Hidden no longer. Many seals take several events, and the last of them names these."""

    def enter(self, table: Table, seq: int) -> Table:
        opened = {each.seq for each in self.opened}
        return replace(
            table,
            hidden=tuple(f for f in table.hidden if f not in self.fighters),
            shut=tuple([each for each in table.shut if each not in opened]),
        )

    def narrate(self, name: Names) -> str:
        rolls = [
            f"Secret roll {each.seq} is unsealed. It was a roll{roll.result(name)}"
            for each in self.opened
            if (roll := secret_roll_in(each.sealed))
        ]
        only_rolls = rolls and len(rolls) == len(self.opened) and not self.fighters
        return " ".join(rolls if only_rolls else [self._in_brief(name), *rolls])

    def _in_brief(self, name: Names) -> str:
        if self.fighters:
            return f"The sheet of {' and '.join(name(each) for each in self.fighters)} is unsealed."
        if len(self.opened) == 1:
            return f"Event {self.opened[0].seq} is unsealed."
        return f"{len(self.opened)} events are unsealed."
