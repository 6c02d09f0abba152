"""Flurry in words: each rule with its standing, for explanations and for clients' forms."""

from haymaker.kernel.ruleset import Action, ConditionKind, PromptKind, Rule

RULES = (
    Rule("check", "Core", "A check adds BOD to its dice."),
    Rule("check_dice", "Ref", "A check rolls 2d10, unless the fight sets other dice."),
    Rule(
        "bands",
        "Ref",
        "From 24 up is a Complete Success, from 20 a Success, from 13 a Partial Success and from "
        "9 a Failure. Anything lower is a Complete Failure. A fight may set other bands.",
    ),
    Rule(
        "favour",
        "Ref",
        "Favours and slights cancel in pairs. Each that remains adds a die, and the usual number "
        "count: the best with favour, the worst with slight.",
    ),
    Rule("attack_favour", "Core", "A fighter's own favour or slight applies to each attack roll."),
    Rule("weapon_or_shield", "Core", "A target with a weapon, a shield or both gives one slight."),
    Rule("target_open", "House", "Attacking an Open target gives one favour."),
    Rule("target_prone", "Ref", "Attacking a Prone target gives one favour."),
    Rule("attacker_prone", "Ref", "Attacking while Prone gives one slight."),
    Rule("dazed", "House", "A Dazed fighter's checks take one slight."),
    Rule(
        "flurry",
        "Core",
        "Attack a foe in reach. A Complete Success deals two damage dice and a Success one, and "
        "either allows a Good Thing. A Partial Success deals one, to which the attacker may add "
        "a Good Thing and a Bad Thing together. A Complete Failure costs a Bad Thing.",
    ),
    Rule(
        "damage",
        "Core",
        "A blow is 1d6 Blunt unless the sheet differs. Dice are rolled and applied one at a time.",
    ),
    Rule("armour", "Core", "Armour's slights fall on every damage die by itself."),
    Rule("good_thing", "Core", "A Good Thing is a free Grab, Shove or Trip, or one more blow."),
    Rule(
        "bad_thing",
        "Core",
        "A Bad Thing gives the foe a Counterattack, leaves the attacker Open until their next "
        "turn starts, or turns one of the attacker's damage dice on themselves.",
    ),
    Rule("grab", "House", "An attack roll, with a free hand, that leaves the foe Grabbed."),
    Rule("shove", "House", "An attack roll that drives the foe one hex directly away."),
    Rule("trip", "House", "An attack roll that leaves the foe Prone."),
    Rule("escape", "House", "A check that frees a Grabbed fighter."),
    Rule(
        "manoeuvre",
        "House",
        "Grab, Shove, Trip and Escape work on a Success, and also Daze the foe on a Complete "
        "Success. A Partial Success works only at the price of a Bad Thing. A Complete Failure "
        "costs a Bad Thing.",
    ),
    Rule(
        "counterattack",
        "Ref",
        "A Counterattack takes a reaction, a target in reach, and a fighter who is not Prone.",
    ),
    Rule("counterattack_chain", "House", "A Counterattack is a Flurry, so it can provoke another."),
    Rule(
        "initiative",
        "House",
        "Everyone rolls the check dice plus initiative, once. The highest goes first.",
    ),
    Rule("turn", "House", "A turn is one movement and one action, and restores the reaction."),
    Rule(
        "movement",
        "House",
        "Move up to speed, or stand. Going two hexes or more lets a foe Counterattack, if it "
        "takes the mover out of their reach.",
    ),
)

ACTIONS = (
    Action("flurry", "Flurry", "Strike a foe in reach with a rain of blows."),
    Action("grab", "Grab", "Take hold of a foe, so that they cannot move."),
    Action("shove", "Shove", "Drive a foe back one hex."),
    Action("trip", "Trip", "Bring a foe to the ground."),
    Action("escape", "Escape", "Break out of a grab."),
)

CONDITIONS = (
    ConditionKind("open", "Open", "Attacks on them have favour, until their next turn starts."),
    ConditionKind(
        "prone",
        "Prone",
        "Attacks on them have favour and their own have slight. They can only crawl, and cannot "
        "Counterattack, until they stand.",
    ),
    ConditionKind("dazed", "Dazed", "Their checks have slight, until their next turn ends."),
    ConditionKind(
        "grabbed",
        "Grabbed",
        "They cannot move or stand until they escape, are let go or are out of reach.",
        needs_source=True,
    ),
    ConditionKind(
        "counterattack",
        "Counterattack",
        "They may spend their reaction on a Flurry at whoever provoked it.",
        needs_source=True,
    ),
    ConditionKind("fallen", "Fallen", "They are out of the fight.", out=True),
)

PROMPTS = (
    PromptKind(
        "turn",
        "Your turn",
        ("flurry", "grab", "shove", "trip", "escape", "approach", "stand", "end_turn"),
    ),
    PromptKind("partial_success", "A partial Flurry", ("settle", "press")),
    PromptKind("partial_manoeuvre", "A partial Grab, Shove, Trip or Escape", ("settle", "press")),
    PromptKind("good_thing", "A Good Thing", ("extra_blow", "grab", "shove", "trip", "none")),
    PromptKind("bad_thing", "A Bad Thing", ("open", "counterattack", "self_damage")),
    PromptKind("counterattack", "A Counterattack", ("counterattack", "decline")),
)
