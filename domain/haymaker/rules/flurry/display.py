"""How the pages and the terminal show Flurry."""

from haymaker.kernel.display import ConditionHint, Display, FlagHint, PlanHint, TurnOrderHint
from haymaker.rules.flurry.state import COUNTERATTACK, GRABBED, PRONE

DISPLAY = Display(
    turn_order=TurnOrderHint(order="order", current="turn"),
    conditions={
        PRONE: ConditionHint(drawn="lying", remedy="stand"),
        GRABBED: ConditionHint(drawn="held", source_label="Held by", remedy="escape"),
        COUNTERATTACK: ConditionHint(preposition="on", source_label="Against"),
    },
    flags=(
        FlagHint(
            "reaction", False, "No reaction", "They cannot Counterattack until their next turn."
        ),
    ),
    gear={"shield": "Shield"},
    outcomes={"complete_success": "good", "partial_success": "warn", "complete_failure": "bad"},
    suited_to={"bands": "check_dice"},
    headings=("turn_began",),
    bookkeeping=("initiative_taken", "reaction_spent", "group_ruled"),
    consequences=("item_dropped", "shot_spent", "effect_began"),
    plan=PlanHint(
        first=("stand",),
        attacks=("strike", "shoot", "flurry"),
        arming=("reload",),
        closing=("approach",),
        last=("escape", "end_turn"),
        more=("release",),
    ),
)
