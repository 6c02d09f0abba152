"""What a rule set gives the kernel."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from typing import Any, ClassVar, Literal

from msgspec import Struct

from haymaker.kernel.codec import Codec, Upcast
from haymaker.kernel.display import Display
from haymaker.kernel.events import KERNEL_EVENTS, DamageRuled, Event, Ruling, Wording
from haymaker.kernel.menu import Menu
from haymaker.kernel.procedures import Procedure
from haymaker.kernel.prompts import Option
from haymaker.kernel.state import FighterId, State
from haymaker.kernel.study import Study

Standing = Literal["Core", "Ref", "House"]


class Rule(Struct, frozen=True):
    id: str
    standing: Standing
    text: str


class Action(Struct, frozen=True):
    id: str
    name: str
    text: str


class ConditionKind(Struct, frozen=True):
    id: str
    name: str
    text: str
    out: bool = False
    """It puts a fighter out of the fight."""
    needs_source: bool = False
    """It ties the fighter to another, as a hold does."""


class PromptKind(Struct, frozen=True):
    id: str
    name: str
    orders: tuple[str, ...]
    """The actions that a standing order may name."""


SITUATIONAL = Rule(
    "situational", "House", "The GM may give a named modifier to a fighter's next check."
)
FREE = Rule("free_roll", "House", "Anyone seated may roll dice for what the rules leave out.")
RULED = Rule("ruled_dice", "House", "The GM may give damage or healing as dice.")


class RuleSet(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    version: ClassVar[int]
    """Once released, a change to any id or number in the events needs a new version."""
    workings_since: ClassVar[int] = 1
    """The first version that logs `worked_out`. Older ones do the same sums and log no steps."""
    state_type: ClassVar[type[State]]
    events: ClassVar[tuple[type[Event], ...]]
    upcasts: ClassVar[Mapping[str, Upcast]] = {}
    wound_kinds: ClassVar[tuple[str, ...]]
    """The first is what plain damage means, and what heals first."""
    grants: ClassVar[Mapping[str, Literal["bonus", "favour", "chance"]]]
    """What the GM can grant (`modifier`, `favour`), and the kind of modifier that each is."""
    rules: ClassVar[tuple[Rule, ...]]
    actions: ClassVar[tuple[Action, ...]]
    conditions: ClassVar[tuple[ConditionKind, ...]]
    prompts: ClassVar[tuple[PromptKind, ...]]
    wording: ClassVar[Wording] = Wording()
    display: ClassVar[Display] = Display()
    study: ClassVar[type[Study]] = Study
    aliases: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    """Other names that a roster may give to a field of the sheet or of the options."""
    free_numbers: ClassVar[str | None] = None
    """A sheet field that maps names to numbers. It takes a roster's other columns of numbers."""
    demo_fighters: ClassVar[tuple[Mapping[str, Any], Mapping[str, Any]]] = ({}, {})
    """The `sheet`, and perhaps the `at`, of each fighter in `haymaker demo`."""
    lasting_conditions: ClassVar[tuple[str, ...]] = ()
    """Those that a campaign's character keeps after a fight, and that no rest ends."""
    rest: ClassVar[str] = "Each eight hours heal half of the most health, rounded up."
    """What `rested` does, in a sentence for the GM."""

    @cached_property
    def codec(self) -> Codec:
        return Codec((*KERNEL_EVENTS, *self.events), self.upcasts)

    @cached_property
    def rulebook(self) -> Mapping[str, Rule]:
        return {rule.id: rule for rule in (*self.rules, SITUATIONAL, FREE, RULED)}

    @abstractmethod
    def play(self) -> Procedure[None]:
        """Play from a restart point to the next. `fight_started` is the first."""

    @abstractmethod
    def welcome(self, fighter: FighterId) -> Procedure[None]:
        """Find a latecomer their place in a fight that is under way."""

    @abstractmethod
    def inflict(self, damage: DamageRuled) -> Procedure[None]:
        """Deal the GM's damage."""

    @abstractmethod
    def impose(
        self, fighter: FighterId, condition: str, source: FighterId | None, cause: str
    ) -> Procedure[None]:
        """Begin a condition from outside the rules, for as long as it usually lasts."""

    @abstractmethod
    def lift(self, fighter: FighterId, condition: str) -> Procedure[None]:
        """End a condition at the GM's word, so that `tidy` does not bring it back."""

    @abstractmethod
    def revive(self, fighter: FighterId) -> Procedure[None]:
        """After healing, end whatever the fighter's wounds no longer call for."""

    @abstractmethod
    def tidy(self) -> Procedure[None]:
        """After any ruling: drop those who should drop, and end holds that cannot last."""

    def still_in(self, fighter: Any) -> bool:
        """Say whether the fighter keeps their side from losing."""
        return not fighter.out

    def object_to(self, state: Any, ruling: Ruling) -> None:  # noqa: B027
        """Raise a refusal for a ruling that makes no sense under these rules."""

    def rested(self, sheet: Any, wounds: Mapping[str, int], minutes: int) -> dict[str, int]:
        """Give the wounds that are left after one unbroken rest."""
        left, healing = dict(wounds), minutes // (8 * 60) * ((sheet.max_health + 1) // 2)
        for kind in self.wound_kinds:
            healed = min(left[kind], healing)
            left[kind], healing = left[kind] - healed, healing - healed
        return left

    def tactics(self, state: Any, menu: Menu) -> Option | None:
        """Choose for a sensible bot, from the state that it may see. None takes the default."""
        return None

    def warnings(self, state: Any) -> list[str]:
        """List what is legal about a new fight, but probably not meant."""
        return []
