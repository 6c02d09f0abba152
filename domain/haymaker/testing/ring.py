"""A fight in memory whose dice a test can force."""

import random
from collections import deque
from collections.abc import Iterable
from typing import Any, TypeVar

from haymaker.kernel import views
from haymaker.kernel.events import DamageTaken, DiceRolled, Event
from haymaker.kernel.parsing import parse
from haymaker.referee.encounters import Encounter, Entrant
from haymaker.referee.in_memory import InMemoryFight
from haymaker.referee.transaction import DiceSource, Entropy

E = TypeVar("E", bound=Event)
Written = dict[str, Any]


class LoadedDice(DiceSource):
    """Shows the faces that it is given, and fails if the rules want others."""

    def __init__(self, entropy: Entropy) -> None:
        super().__init__(entropy(32), entropy, length=64)
        self.loaded: deque[int] = deque()

    def draw(self, link: bytes, secrets: tuple[bytes, ...]) -> Any:
        return self

    def faces(self, sides: int, dice: int) -> tuple[int, ...]:
        assert len(self.loaded) >= dice, f"the rules want {dice}d{sides}; {list(self.loaded)} left"
        faces = tuple(self.loaded.popleft() for _ in range(dice))
        assert all(1 <= face <= sides for face in faces), f"{faces} cannot come from d{sides}"
        return faces


def fair_fight(encounter: object, seed: int = 0, **more: Any) -> InMemoryFight:
    """Set a fight up with the real dice, from a seed."""
    return InMemoryFight(parse(Encounter, encounter), random.Random(seed).randbytes, **more)


def encounter(
    ruleset: str, options: Written | None = None, start: bool = True, **fighters: Written
) -> Written:
    """Write an encounter for a test.

    Each keyword is a fighter: their sheet, with any of an entrant's own keys mixed in. The first is
    on the side red and the rest on blue, unless they say otherwise.
    """
    entrants = []
    for number, (fighter, given) in enumerate(fighters.items()):
        own = {key: value for key, value in given.items() if key in Entrant.model_fields}
        sheet = {key: value for key, value in given.items() if key not in own}
        side = "blue" if number else "red"
        entrants.append(
            {"id": fighter, "name": fighter.title(), "side": side, "sheet": sheet} | own
        )
    return {"ruleset": ruleset, "start": start, "options": options or {}, "fighters": entrants}


class Ring(InMemoryFight):
    """`ring.ana.chooses("flurry:bo", dice=[10, 10])`, `ring.gm("heal", fighter="bo", amount=3)`."""

    dice_source: LoadedDice

    def __init__(self, encounter: object, dice: Iterable[int] = ()) -> None:
        entropy = random.Random(0).randbytes
        dice_source = LoadedDice(entropy)
        dice_source.loaded.extend(dice)
        super().__init__(parse(Encounter, encounter), entropy, dice_source)
        self._require_dice_used()

    def __getattr__(self, fighter: str) -> "Corner":
        if "fight" in self.__dict__ and fighter in self.state.fighters:
            return Corner(self, fighter)
        raise AttributeError(fighter)

    @property
    def state(self) -> Any:
        return self.fight.state

    @property
    def prompt(self) -> Any:
        return views.EVERYTHING.prompt(self.fight)

    @property
    def asks(self) -> Any:
        """Who is being asked, and what kind of thing."""
        return self.prompt and (self.prompt.fighter, self.prompt.kind)

    @property
    def options(self) -> list[str]:
        return [option.id for option in self.prompt.options]

    def option(self, option_id: str) -> Any:
        return next(option for option in self.prompt.options if option.id == option_id)

    def command(
        self, seat: str, type: str, /, dice: Iterable[int] = (), **fields: Any
    ) -> list[Event]:
        """Send a command that must use exactly these faces. Gives its events."""
        self.dice_source.loaded = deque(dice)
        logged = self.send(seat, {"type": type, **fields})
        self._require_dice_used()
        return [each.event for each in logged]

    def gm(self, type: str, /, dice: Iterable[int] = (), **fields: Any) -> list[Event]:
        return self.command("gm", type, dice, **fields)

    def events(self, kind: type[E]) -> list[E]:
        return [logged.event for logged in self.logged if isinstance(logged.event, kind)]

    def rolls(self, purpose: str | None = None) -> list[DiceRolled]:
        return [e for e in self.events(DiceRolled) if purpose in (None, e.purpose)]

    def damage_to(self, fighter: str) -> list[int]:
        return [e.amount for e in self.events(DamageTaken) if e.fighter == fighter]

    def narration(self) -> list[str]:
        return [logged.event.narrate(views.names(self.fight)) for logged in self.logged]

    def _require_dice_used(self) -> None:
        assert not self.dice_source.loaded, (
            f"the rules never rolled {list(self.dice_source.loaded)}"
        )


class Corner:
    """One fighter of a ring: their present state, and their answers."""

    def __init__(self, ring: Ring, fighter: str) -> None:
        self._ring, self._id = ring, fighter

    def __getattr__(self, name: str) -> Any:
        return getattr(self._ring.state.fighters[self._id], name)

    @property
    def condition_names(self) -> list[str]:
        return [condition.name for condition in self.conditions]

    def chooses(self, option: str, dice: Iterable[int] = (), **extras: Any) -> list[Event]:
        prompt = self._ring.prompt
        assert prompt is not None, "nobody is being asked"
        assert prompt.fighter == self._id, f"{prompt.fighter} is being asked, about {prompt.kind}"
        seat = self._ring.fight.table.control[self._id].seat or "gm"
        return self._ring.command(seat, "answer", dice, prompt=prompt.id, option=option, **extras)
