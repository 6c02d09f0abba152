"""Tells a stretch of a fight in a few lines, for someone who was not watching.

Blows are added up, a condition that came and went is left out, and places are said in words. If
that is still too long, the lines that matter least are dropped.
"""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from enum import IntEnum

from msgspec import Struct

from haymaker.kernel import events, views
from haymaker.kernel.codec import Logged
from haymaker.kernel.events.arms import ItemDropped, WeaponPickedUp, WeaponReadied
from haymaker.kernel.events.base import words
from haymaker.kernel.events.doors import DoorMoved, DoorRuled
from haymaker.kernel.events.effects import EffectApplied, EffectBegan, EffectLifted, EffectWaned
from haymaker.kernel.events.planning import PlanSet
from haymaker.kernel.events.secrets import secret_roll_in
from haymaker.kernel.events.wording import listed
from haymaker.kernel.fight import Fight
from haymaker.kernel.ground.places import place
from haymaker.kernel.rolls import FREE_ROLL
from haymaker.kernel.table import SPECTATOR
from haymaker.kernel.views import Viewer

__all__ = ["MOST_EVENTS", "Recap", "RecapBuilder", "recap", "since_own_answer"]

MOST_EVENTS = 2000
"""How far back a recap need look."""

_LONGEST_LINE = 300
_MOST_NAMED = 8
# In words, since a name may end in a number, as in "Guard 1 five times".
_COUNTS = ("three", "four", "five", "six", "seven", "eight", "nine")
_TIMES = {1: "", 2: " twice", **{n: f" {word} times" for n, word in enumerate(_COUNTS, 3)}}
_WEIGHTY = (
    events.Rewound, events.FightEnded, events.FightPaused, events.FightResumed,
    events.FighterYielded, events.FighterRemoved, events.RollDisputed, events.DisputeRuled,
)  # fmt: skip
# What comes of these is told instead.
_UNTOLD_RULINGS = (
    events.DamageRuled, events.HealingRuled, events.DiceRuled, events.GroupRuled, events.EndRuled,
    events.ConditionImposed, events.ConditionLifted, events.MoveRuled, events.SheetEdited,
)  # fmt: skip
_ASIDES = (
    events.SecretRolled, events.ExpressionRolled, WeaponPickedUp, WeaponReadied,
)  # fmt: skip


class Recap(Struct, frozen=True):
    after: int
    head: int
    """The recap covers the events past `after`, up to this one."""
    lines: list[str]
    omitted: int
    """How many lesser lines there was no room for."""


class _Weight(IntEnum):
    ASIDE = 0
    TALK = 1
    CONDITION = 2
    PLAY = 3
    TURNING_POINT = 4


@dataclass
class _Blows:
    """Adds up what one fighter has done to another."""

    attacks: int = 0
    hits: int = 0
    damage: int = 0

    def told(self, target: str) -> str:
        count = self.attacks
        times = _TIMES.get(count, f" ({count} times)")
        if not count:
            return f"deals {target} {self.damage or 'no'} damage"
        if self.damage:
            return f"attacks {target}{times} for {self.damage} damage"
        return f"attacks {target}{times} for no damage" if self.hits else f"misses {target}{times}"


def since_own_answer(recent: Iterable[Logged], seat: str) -> int:
    """Return the last event in which this seat answered a prompt or made a plan, or 0."""
    own = (
        record.seq
        for record, _, event in recent
        if event.by == seat and (isinstance(event, PlanSet) or _is_answer(event))
    )
    return max(own, default=0)


def _is_answer(event: events.Event) -> bool:
    return isinstance(event, events.OptionChosen) and event.how == "answered"


def recap(
    fight: Fight, recent: Iterable[Logged], after: int, most: int, seat: str = SPECTATOR
) -> Recap:
    """Tell the events past `after` in `most` lines at most, as this seat may see them."""
    builder = RecapBuilder(fight, after, seat)
    builder.read(recent)
    return builder.recap(most)


class RecapBuilder:
    """Builds a recap from events that are read a few at a time."""

    def __init__(self, fight: Fight, after: int, seat: str) -> None:
        self._fight, self._after, self._seat = fight, after, seat
        self._viewer = Viewer.in_seat(seat, fight.table)
        self._state = self._viewer.play(fight)
        self._name = views.names(fight)
        self._seq = 0
        self._lines: dict[Hashable, tuple[int, _Weight, str]] = {}
        """By topic, so that a later line takes the place of an earlier one."""
        self._blows: dict[str, dict[str, _Blows]] = {}
        self._first_blow: dict[str, int] = {}
        self._unexplained: dict[str, int] = {}
        self._had_condition: dict[tuple[str, str], bool] = {}
        self._sufferers: dict[str, dict[str, None]] = {}
        self._arrived: list[str] = []
        self._moved: dict[str, None] = {}
        self._hurt_or_healed: dict[str, None] = {}

    def read(self, recent: Iterable[Logged]) -> None:
        for logged in recent:
            seq, event = logged.record.seq, self._viewer.event(logged)
            voided = isinstance(event, events.PlayEvent) and self._fight.is_voided(seq)
            if seq > self._after and not voided:
                self._add(seq, event)

    def recap(self, most: int) -> Recap:
        lines = self._all_lines()
        kept = sorted(lines, key=lambda line: (line[1], line[0]))[-most:]
        told = [_clipped(text) for _, _, text in sorted(kept)]
        return Recap(self._after, self._fight.seq, told, len(lines) - len(kept))

    def _add(self, seq: int, event: events.Event) -> None:
        self._seq = seq
        if isinstance(event, events.PlayEvent) and (attack := event.as_attack()):
            self._add_blows(attack.fighter, attack.target, _Blows(1, attack.hit))
        elif not (self._add_to_fighter(event) or self._add_in_own_words(event)):
            self._add_as_narrated(event)

    def _all_lines(self) -> list[tuple[int, _Weight, str]]:
        """Return each line with its place in the story and its weight."""
        fighters = self._state.fighters
        still_in = {id for id, each in fighters.items() if not each.out}
        standing = [self._standing(id) for id in self._hurt_or_healed if id in still_in]
        moved = [(id, self._place(id)) for id in self._moved if id in still_in]
        places = [f"{self._name(id)} is now {where}" for id, where in moved if where]
        lines = list(self._lines.values())
        if self._state.status == "live":
            for step, weight, parts in ((1, _Weight.TALK, places), (2, _Weight.PLAY, standing)):
                if parts:
                    lines.append((self._seq + step, weight, f"{'; '.join(parts[-_MOST_NAMED:])}."))
        return lines

    def _say(self, weight: _Weight, text: str, topic: Hashable = None) -> None:
        self._lines[topic or self._seq] = (self._seq, weight, text)

    def _add_to_fighter(self, event: events.Event) -> bool:
        """Add the event to what is summed up for each fighter, and return whether it belongs."""
        match event:
            case events.DamageTaken():
                self._add_damage(event)
            case events.DamageHealed():
                self._hurt_or_healed[event.fighter] = None
                self._say(_Weight.PLAY, f"{self._name(event.fighter)} heals {event.amount} damage.")
            case events.FighterMoved():
                self._moved[event.fighter] = None
            case events.FighterJoined():
                self._add_arrival(event.fighter)
            case events.FightStarted():
                self._arrived = []
                self._lines.pop("arrivals", None)
                self._say(_Weight.PLAY, "The fight begins.")
            case events.ConditionBegan() | events.ConditionEnded():
                self._add_condition(event)
            case _:
                return False
        return True

    def _add_in_own_words(self, event: events.Event) -> bool:
        """Tell an event whose narration names a hex or a number, and return whether it is one."""
        name = self._name
        match event:
            case events.OptionChosen():
                self._add_choice(event)
            case DoorMoved():
                deed = "opens" if event.open else "shuts"
                self._say(_Weight.TALK, f"{name(event.fighter)} {deed} {event.door}.", event.hex)
            case DoorRuled():
                self._say(_Weight.TALK, f"The GM leaves {event.door} {event.state}.", event.hex)
            case ItemDropped(cause="thrown"):
                pass
            case ItemDropped():
                self._say(_Weight.TALK, event.narrate(name))
            case events.Rewound() if not isinstance(event, events.FightForked):
                why = f": {event.reason}" if event.reason else "."
                self._say(_Weight.TURNING_POINT, f"The GM rewinds the fight{why}", "rewind")
            case _:
                return False
        return True

    def _add_as_narrated(self, event: events.Event) -> None:
        topic: Hashable = None
        match event:
            case events.FightPaused() | events.FightResumed():
                weight, topic = _Weight.TURNING_POINT, "pause"
            case _ if isinstance(event, _WEIGHTY):
                weight = _Weight.TURNING_POINT
            case events.Whispered() if event.text is not None and event.by != self._seat:
                weight = _Weight.TURNING_POINT
            case events.ChatPosted() if event.by != self._seat:
                weight = _Weight.TALK
            case EffectApplied() | EffectLifted() | EffectWaned(rounds=0):
                weight, topic = _Weight.PLAY, ("effect", event.fighter, event.name)
            case EffectBegan():
                weight, topic = _Weight.PLAY, ("effect", event.fighter, event.effect.name)
            case events.Ruling() if not isinstance(event, _UNTOLD_RULINGS):
                weight = _Weight.TALK
            case events.DiceRolled() if event.purpose == FREE_ROLL:
                weight = _Weight.ASIDE
            case events.Unsealed() if any(secret_roll_in(each.sealed) for each in event.opened):
                weight = _Weight.ASIDE
            case _ if isinstance(event, _ASIDES):
                weight = _Weight.ASIDE
            case _:
                return
        self._say(weight, event.narrate(self._name), topic)

    def _add_blows(self, fighter: str, target: str, more: _Blows) -> None:
        by_target = self._blows.setdefault(fighter, {})
        so_far = by_target.setdefault(target, _Blows())
        so_far.attacks += more.attacks
        so_far.hits += more.hits
        so_far.damage += more.damage
        deeds = [blows.told(self._name(each)) for each, blows in by_target.items()]
        # The line stays where the first blow fell, ahead of whatever came of any of them.
        seq = self._first_blow.setdefault(fighter, self._seq)
        said = f"{self._name(fighter)} {listed(deeds, _MOST_NAMED)}."
        self._lines["deed", fighter] = (seq, _Weight.PLAY, said)

    def _add_damage(self, event: events.DamageTaken) -> None:
        hurt = event.fighter
        if event.amount:
            self._hurt_or_healed[hurt] = None
        if event.source not in (None, hurt):
            self._add_blows(event.source or "", hurt, _Blows(damage=event.amount))
        elif event.amount:
            total = self._unexplained[hurt] = self._unexplained.get(hurt, 0) + event.amount
            earlier = total != event.amount
            how = " in all" if earlier else self._harm(event)
            self._say(
                _Weight.PLAY, f"{self._name(hurt)} takes {total} damage{how}.", ("harm", hurt)
            )

    def _harm(self, event: events.DamageTaken) -> str:
        if event.cause == "effect":
            return " from an effect"
        return self._name.wording.harm(event.cause, event.source and self._name(event.source))

    def _add_arrival(self, fighter: str) -> None:
        self._arrived.append(fighter)
        first, *others = self._arrived
        who = listed([self._name(each) for each in self._arrived], _MOST_NAMED)
        where = self._place(first) if self._state.status == "live" and not others else None
        joins = f"{who} {'join' if others else 'joins'} the fight"
        said = f"{joins}, and is now {where}." if where else f"{joins}."
        self._say(_Weight.TURNING_POINT, said, "arrivals")

    def _add_condition(self, event: events.ConditionBegan | events.ConditionEnded) -> None:
        """Tell only of a change that has lasted, to a fighter who is still in or is put out."""
        began, topic = isinstance(event, events.ConditionBegan), (event.fighter, event.condition)
        had = self._had_condition.setdefault(topic, not began)
        fighter = self._state.fighters.get(event.fighter)
        if fighter is None or had == began or fighter.has(event.condition) != began:
            return
        if isinstance(event, events.ConditionBegan) and event.out:
            self._say(_Weight.TURNING_POINT, event.narrate(self._name), topic)
        elif fighter.out or self._state.status == "finished":
            return
        elif began:
            sufferers = self._sufferers.setdefault(event.condition, {})
            sufferers[fighter.name] = None
            who = listed([*sufferers], _MOST_NAMED)
            shared = f"{who} are {words(event.condition).title()}."
            said = shared if len(sufferers) > 1 else event.narrate(self._name)
            self._say(_Weight.CONDITION, said, ("condition", event.condition))
        else:
            ended = f"{fighter.name} is no longer {words(event.condition).title()}."
            self._say(_Weight.ASIDE, ended, topic)

    def _add_choice(self, event: events.OptionChosen) -> None:
        who = self._name(event.fighter)
        if event.fighter is None:
            return
        if event.text:
            self._say(_Weight.PLAY, f'{who} tries: "{event.text}"')
            if event.fighter not in self._blows:
                self._lines.pop(("deed", event.fighter), None)
        elif event.how == "timeout":
            self._say(_Weight.PLAY, f"Time runs out for {who}.", ("timeout", event.fighter))
        elif event.hex is None and event.fighter not in self._blows:
            # It gives way to anything else that they do, as ending a turn says little.
            self._lines.setdefault(
                ("deed", event.fighter),
                (self._seq, _Weight.ASIDE, f"{who} chooses: {event.label}."),
            )

    def _place(self, fighter: str) -> str | None:
        known = self._state.fighters.get(fighter)
        return None if known is None else place(self._state, known.at, fighter)

    def _standing(self, id: str) -> str:
        fighter = self._state.fighters[id]
        if fighter.health is None:
            return f"{fighter.name} looks {words(fighter.shape)}"
        return f"{fighter.name} has {fighter.health} of {fighter.max_health} health"


def _clipped(line: str) -> str:
    return line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}…"
