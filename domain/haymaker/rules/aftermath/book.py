"""Aftermath in words: each rule with its standing, for explanations and for clients' forms."""

from haymaker.kernel.ruleset import Action, ConditionKind, PromptKind, Rule
from haymaker.rules.aftermath.landing import LABELS

_SHEET = (
    Rule("bcs", "Ref", "A skill's BCS is a fifth of its score, rounded down."),
    Rule("average_bcs", "Ref", "Average BCS is half the BCS, rounded down."),
    Rule("saving_throw", "Ref", "An AST is a d20 at or under half the attribute, rounded down."),
    Rule(
        "effect_die",
        "Ref",
        "An attribute's group gives its Effect Die: 1d3, 1d6, 1d10, 2d6, 2d10, 2d10+1, and from "
        "the seventh group on 2d10+2.",
    ),
    Rule(
        "skills",
        "House",
        "The better of Unarmed Combat and Brawling serves for hand blows, kicks and WDA. Every "
        "other roll takes Unarmed Combat, and the untrained have no other attack.",
    ),
    Rule(
        "derived",
        "Ref",
        "To the nearest, WDA is a twentieth of the skill score, CDA a twentieth of DFT + SPD, and "
        "DRT is HLH plus half of STR + WL. Rounded down, BAP is half of SPD and PCA is BAP over "
        "MNA. MNA is the group of DFT, and the Shock Factor is 10 more than the group of HLH.",
    ),
)

_TIME_AND_POSITION = (
    Rule(
        "combat_turn",
        "Ref",
        "Phases count down from the highest BAP to 1, and phase 0 is for bookkeeping. A fighter "
        "takes part from the phase of their own BAP.",
    ),
    Rule(
        "actions",
        "House",
        "In a phase the idle declare, and then what is due resolves, both by BAP, DFT and order "
        "of joining. An Action fills PCA phases, and a turn has room for MNA of them at most.",
    ),
    Rule(
        "steps",
        "House",
        "An idle fighter may step a hex in place of an Action. An attack on them that the step "
        "would put out of range resolves first.",
    ),
    Rule("facing", "House", "A fighter has three front hexes, two side hexes and one rear hex."),
    Rule("combat_move", "Ref", "An attack may bring a move of one hex, which provokes nothing."),
    Rule(
        "free_attack", "Ref", "A foe who is able may strike for free at whoever enters their zone."
    ),
    Rule(
        "zone",
        "House",
        "The zone is the three front hexes of someone who is standing and in no hold. They "
        "strike once, with a hand or a foot.",
    ),
    Rule("stand", "House", "Standing up is an Action, and cannot be done in a hold."),
)

_THE_ATTACK_ROLL = (
    Rule(
        "d20", "House", "On a d20, 20 always fails and 1 always succeeds. A 1 to hit is critical."
    ),
    Rule("defence", "Ref", "The target's WDA and CDA come off the chance to hit."),
    Rule("guard", "House", "The Open, the held and those attacked from side or rear have no WDA."),
    Rule("movement_factor", "House", "A step in this phase or the one before doubles CDA."),
    Rule("target_prone", "Ref", "An attack on a Prone target has +2."),
    Rule("flanking", "Ref", "An attack has +5 from the side and +10 from the rear."),
    Rule(
        "attacker_prone",
        "Ref",
        "A Prone attacker has -10, unless they are trained and the target's hands are empty.",
    ),
    Rule(
        "wound_penalty",
        "Ref",
        "Damage past half of DRT gives attacks -2. Past three quarters, it gives -4 instead.",
    ),
    Rule("attacker_held", "Ref", "An attacker who is held has -5."),
    Rule("dazed", "Ref", "The Dazed have half their BCS, and half their defence."),
    Rule("daze_length", "House", "Dazed wears off as the following Combat Turn closes."),
    Rule(
        "hit_location",
        "House",
        "A hit rolls d100 for one of thirty locations. A fight may set its own table.",
    ),
)

_BLOWS = (
    Rule(
        "damage",
        "Ref",
        "A blow deals the STR Effect Die. A quarter of what gets through is lethal, or half on a "
        "critical, and the rest is subdual.",
    ),
    Rule("armour", "Ref", "The armour value of the location comes off the damage."),
    Rule("hand_blows", "Core", "Each free hand makes one attack, and the off hand is averaged."),
    Rule("off_hand", "Ref", "The off hand uses the mean of BCS and Off-hand Dexterity, if lower."),
    Rule(
        "kick",
        "Core",
        "It rolls the next group's Effect Die. After a miss the kicker may try again "
        "at Average BCS, which costs them their WDA.",
    ),
    Rule(
        "second_kick",
        "House",
        "A second try leaves the kicker Open until their next Action, or at the latest until the "
        "following Combat Turn closes.",
    ),
    Rule(
        "leaping_kick",
        "Core",
        "A single kick, up two groups, after a leap of up to two metres and perhaps a combat "
        "move. It provokes nothing, and rigid armour halves its damage.",
    ),
    Rule("leaping_defence", "Core", "Declaring a leaping kick sets WDA to 0 and doubles CDA."),
    Rule("leap_penalty", "Ref", "If the fight says so, each hex leapt is -1 to hit."),
)

_HOLDS = (
    Rule(
        "grapple",
        "Core",
        "One attack, whose location picks the hold. Its force is the STR Effect Die multiplied "
        "by 1 + BCS/20.",
    ),
    Rule(
        "choke",
        "Core",
        "At locations 1 to 3. The force is damage, and System Shock if it is more than HLH.",
    ),
    Rule(
        "pin",
        "Core",
        "At locations 10 to 12, and only on a Prone target. It does no damage, but force of more "
        "than their STR holds them motionless.",
    ),
    Rule(
        "limblock",
        "Core",
        "On a limb. The force is damage, at once and each round. The victim drops what they hold "
        "and can be walked a hex a phase.",
    ),
    Rule("both_hands", "Ref", "It takes two empty hands to grapple or to throw."),
    Rule(
        "holds",
        "House",
        "A hold aborts its victim's Action and deals subdual damage, less armour. Neither fighter "
        "can step, and the holder cannot attack. A side whose last fighter is Motionless has lost.",
    ),
    Rule("tighten", "House", "An Action that rolls the force of a choke or a pin again."),
    Rule("escape", "House", "An Action: a d20 at or under the better of BCS and STR AST."),
)

_THROWS = (
    Rule("throw", "Core", "A hit above the belt is a throw, and one below it is a foot sweep."),
    Rule("same_hex", "Core", "A throw has +1 from inside the target's hex."),
    Rule("throw_free_attack", "Core", "A thrower who makes a DFT AST earns a free attack."),
    Rule("extra_metre", "Core", "A thrower who makes a STR AST may throw a metre farther."),
    Rule("effect_number", "Core", "The thrower's STR Effect Die, with 10 more on a critical."),
    Rule(
        "breakfall",
        "Core",
        "A trained target who makes their Average BCS takes a STR Effect Die off the "
        "effect number.",
    ),
    Rule("landing", "Core", "The target lands on the far side, or 60 degrees either way of it."),
    Rule(
        "falling",
        "House",
        "The thrower picks the landing hex. Someone swept, or with no free hex to land in, falls "
        "on the spot. Any fall aborts their Action.",
    ),
    Rule(
        "throw_rows",
        "Core",
        "0-1 aborts the target's Action and 2-3 Dazes them. From 4 they are Prone, and Dazed "
        "unless they make a DFT AST. From 7 they also take the Effect Die as subdual damage, "
        "whatever their armour. From 10 they also need a HLH AST against System Shock.",
    ),
)

_HARM = (
    Rule(
        "harm",
        "Ref",
        "More damage than DRT is unconsciousness. More lethal damage than DRT and the HLH group "
        "together is death.",
    ),
    Rule(
        "shock_factor",
        "House",
        "A blow or a limblock that deals more than the Shock Factor at once calls for a HLH AST. "
        "Failing it is System Shock, which is unconsciousness.",
    ),
)

RULES = (*_SHEET, *_TIME_AND_POSITION, *_THE_ATTACK_ROLL, *_BLOWS, *_HOLDS, *_THROWS, *_HARM)

ACTIONS = (
    Action("hand_blows", "Hand blows", "Strike once with each free hand."),
    Action("kick", "Kick", "Hit harder, with a second try at the price of your guard."),
    Action("leaping_kick", "Leaping kick", "Leap in and hit hardest, with no guard meanwhile."),
    Action("grapple", "Grapple", "Go for a choke, a pin or a limblock, as the location falls."),
    Action("throw", "Throw", "Throw or sweep a standing foe to the ground."),
    Action("tighten", "Tighten", "Roll the force of your choke or pin again."),
    Action("escape", "Escape", "Break out of a hold."),
    Action("stand", "Stand up", "Get back on your feet."),
)

CONDITIONS = (
    ConditionKind("open", "Open", "Their WDA does not count."),
    ConditionKind(
        "prone",
        "Prone",
        "Attacks on them have +2, and their own may have -10. They cannot move, leap, throw or "
        "be thrown until they stand.",
    ),
    ConditionKind(
        "dazed", "Dazed", "Their BCS and defence are halved until the next Combat Turn closes."
    ),
    ConditionKind("leaping", "Leaping", "Their CDA is doubled until the leap's last phase ends."),
    ConditionKind(
        "choked",
        "Choked",
        "Held by the head or neck. Each tightening does damage and may bring System Shock.",
        needs_source=True,
    ),
    ConditionKind(
        "pinned",
        "Pinned",
        "Held on the ground. Enough force will leave them motionless.",
        needs_source=True,
    ),
    ConditionKind(
        "limblocked",
        "Limblocked",
        "Held by a limb. They take damage each Combat Turn, and can be walked.",
        needs_source=True,
    ),
    ConditionKind(
        "motionless",
        "Motionless",
        "Pinned fast. They can do nothing, and do not keep their side in the fight.",
        needs_source=True,
    ),
    ConditionKind(
        "counterattack",
        "Counterattack",
        "They are owed a free attack: one hand blow or one kick.",
        needs_source=True,
    ),
    ConditionKind("unconscious", "Unconscious", "Out, from damage or System Shock.", out=True),
    ConditionKind("dead", "Dead", "Out, from lethal damage.", out=True),
)

PROMPTS = (
    PromptKind("turn", "Your phase", (*[action.id for action in ACTIONS], "approach", "pass")),
    PromptKind("second_kick", "A kick that missed", ("try_again", "decline")),
    PromptKind("counterattack", "A free attack", ("hand_blows", "kick", "decline")),
    PromptKind("breakfall", "Being thrown", ("breakfall", "decline")),
    PromptKind("landing", "Where a throw lands", tuple(LABELS)),
)
