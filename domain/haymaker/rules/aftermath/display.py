"""How the pages and the terminal show Aftermath."""

from collections.abc import Iterator

from haymaker.kernel.display import (
    BodyHint,
    BodyPart,
    ConditionHint,
    CountdownHint,
    Display,
    PlanHint,
)
from haymaker.rules.aftermath.locations import NAMES
from haymaker.rules.aftermath.state import COUNTERATTACK, HOLDS, MOTIONLESS, PRONE

# Each box is x, y, width and height, with x measured from the middle of the body.
_SINGLE = {1: (-8, 0, 16, 7), 2: (-7, 8, 14, 9), 3: (-4, 18, 8, 4), 12: (-3, 52, 6, 9)}
_PAIRED = {
    (4, 5): (0.5, 23, 12, 10),
    (6, 7): (0.5, 34, 11, 8),
    (8, 9): (0.5, 43, 10, 8),
    (10, 11): (4, 52, 8, 9),
    (13, 14): (2, 62, 10, 17),
    (15, 16): (3, 80, 8, 6),
    (17, 18): (3, 87, 8, 16),
    (19, 20): (3, 104, 12, 5),
    (21, 22): (13.5, 23, 9, 7),
    (23, 24): (15, 31, 8, 11),
    (25, 26): (16, 43, 7, 5),
    (27, 28): (17, 49, 7, 11),
    (29, 30): (17, 61, 8, 8),
}
_ATTRIBUTES = ("wt", "wl", "str", "dft", "spd", "hlh")
_ABBREVIATIONS = (
    *("bcs", "wda", "cda", "bap", "mna", "pca", "drt"),
    *(f"{attribute}_{throw}" for attribute in _ATTRIBUTES for throw in ("ast", "cst")),
)


def _body_parts() -> Iterator[BodyPart]:
    """Yield every hit location. Of each pair, the odd one is drawn on the left."""
    for location, box in _SINGLE.items():
        yield BodyPart(location, NAMES[location], *box)
    for pair, (x, y, width, height) in _PAIRED.items():
        for location in pair:
            left = -x - width if location % 2 else x
            yield BodyPart(location, NAMES[location], left, y, width, height)


DISPLAY = Display(
    round_name="Turn",
    countdown=CountdownHint(
        name="Phase", current="phase", first="bap", declared="declared", due="resolves"
    ),
    body=BodyHint("hit_located", tuple(_body_parts())),
    conditions={
        PRONE: ConditionHint(drawn="lying", remedy="stand"),
        MOTIONLESS: ConditionHint(source_label="Held by"),
        COUNTERATTACK: ConditionHint(preposition="on", source_label="Against"),
        **dict.fromkeys(
            HOLDS, ConditionHint(drawn="held", source_label="Held by", remedy="escape")
        ),
    },
    gear={"shield": "Shield"},
    derived={figure: figure.replace("_", " ").upper() for figure in _ABBREVIATIONS}
    | {"average_bcs": "Average BCS", "brawling_bcs": "Brawling BCS", "str_group": "STR group"},
    outcomes={"critical": "good", "hit": "good", "miss": "bad"},
    headings=("phase_began",),
    bookkeeping=("walk_ended", "group_ruled", "fighter_slowed"),
    consequences=("hit_located", "item_dropped", "shot_spent"),
    plan=PlanHint(
        first=("escape", "stand", "tighten"),
        attacks=("strike", "shoot", "kick"),
        arming=("reload",),
        closing=("approach",),
        last=("pass",),
        more=("wait", "release"),
    ),
)
