"""Freeform in words. It is nobody's game, so every rule is House."""

from haymaker.kernel.display import ConditionHint, Display, PlanHint, TurnOrderHint
from haymaker.kernel.events import Wording
from haymaker.kernel.ground import moves
from haymaker.kernel.improvising import effects, something_else, surprise
from haymaker.kernel.ruleset import Action, ConditionKind, PromptKind, Rule
from haymaker.rules.freeform.state import DOWN, PRONE, STUNNED

RULES = (
    Rule("initiative", "House", "Everyone rolls once. The highest goes first."),
    Rule("turn", "House", "A turn is one action, and movement up to speed before or after it."),
    Rule(
        "attack",
        "House",
        "An attack hits if its roll is at least the number needed, or at most that if low is good.",
    ),
    Rule("damage", "House", "A hit rolls the attack's damage. At 0 health a fighter is Down."),
    Rule("adjust_damage", "House", "A fight may have the GM say how much of each hit counts."),
    effects.RULE,
    surprise.RULE,
    something_else.RULE,
    *moves.RULES,
)
ACTIONS = (Action("attack", "Attack", "Use one of your attacks on a foe."), *moves.ACTIONS)
CONDITIONS = (
    ConditionKind(PRONE, "Prone", "They cannot move until they stand, for half of their speed."),
    ConditionKind(STUNNED, "Stunned", "They lose their turns until the GM lifts it."),
    ConditionKind(surprise.SURPRISED, "Surprised", "They lose their next turn."),
    ConditionKind(DOWN, "Down", "They are out of the fight.", out=True),
    *moves.CONDITIONS,
)
PROMPTS = (PromptKind("turn", "Your turn", ("attack", "approach", "stand", "flee", "end_turn")),)

WORDING = Wording(
    moves={"move": "moves to {hex}"},
    harms={"attack": " from {source}"},
    beginnings={"fled": "has Fled{why}"},
    causes={
        "no_health_left": ", with no health left",
        "stood_up": ": they stand up",
        "exit": " by the exit",
    },
)
DISPLAY = Display(
    turn_order=TurnOrderHint(order="order", current="turn"),
    conditions={PRONE: ConditionHint(drawn="lying", remedy="stand")},
    outcomes={"hit": "good", "miss": "bad"},
    headings=("turn_opened",),
    bookkeeping=("place_taken",),
    consequences=("attack_judged",),
    softens_blows=False,
    plan=PlanHint(first=("stand",), attacks=("attack",), closing=("approach",), last=("end_turn",)),
)
ALIASES = {
    "health": ("hp", "hit points", "max hp"),
    "speed": ("move", "movement"),
    "initiative": ("init",),
    "attacks": ("attack", "weapon", "weapons"),
}
