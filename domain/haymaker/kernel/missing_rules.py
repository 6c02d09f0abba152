"""Stands in for a rule set that is not installed, so that its fights can still be read."""

from functools import cached_property, lru_cache
from typing import Any, ClassVar, NoReturn

from haymaker.kernel.codec import Codec, Logged, UnknownEvent, read_opaque
from haymaker.kernel.events import KERNEL_EVENTS
from haymaker.kernel.events.wording import title
from haymaker.kernel.records import Record
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.ruleset import RuleSet
from haymaker.kernel.state import State

_MOST_STAND_INS = 64


class _KernelCodec(Codec):
    def read(self, record: Record) -> Logged:
        try:
            return super().read(record)
        except UnknownEvent:
            return read_opaque(record)


class MissingRules(RuleSet):
    """It folds the kernel's events: fighters, wounds, conditions, prompts and dice."""

    version = 0
    state_type = State
    events = wound_kinds = rules = actions = conditions = prompts = ()
    grants: ClassVar = {}

    @cached_property
    def codec(self) -> Codec:
        return _KernelCodec(KERNEL_EVENTS, {})

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise Refusal(Code.UNSUPPORTED_VERSION, f"The rule set {self.title} is not installed")

    play = welcome = inflict = impose = lift = revive = tidy = _refuse


@lru_cache(_MOST_STAND_INS)
def missing_rules(name: str) -> RuleSet:
    stand_in: type[RuleSet] = type("Missing", (MissingRules,), {"name": name, "title": title(name)})
    return stand_in()
