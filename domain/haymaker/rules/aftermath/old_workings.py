"""Works out the steps after a roll of version 1, which logs their terms only as its `detail`."""

import re

from haymaker.kernel.adjustments import Adjustment, at_least, plus
from haymaker.rules.aftermath.strength import HALVED, skill_multiplier

_FORCE = re.compile(r"multiplied by 1 \+ (\d{1,4})/20(?:;.*armour stops (\d{1,4}))?")
_RIGID = re.compile(r"halved by rigid armour, then less (\d{1,4})")


def adjustments_in(detail: str) -> tuple[Adjustment, ...]:
    if found := _FORCE.match(detail):
        first, armour = skill_multiplier(int(found[1])), found[2]
    elif found := _RIGID.match(detail):
        first, armour = HALVED, found[1]
    else:
        return ()
    return first, plus("armour", -int(armour or 0)), at_least(0)
