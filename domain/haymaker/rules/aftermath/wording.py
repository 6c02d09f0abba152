"""How Aftermath's moves, wounds, conditions and Actions are narrated."""

from haymaker.kernel.events import Wording
from haymaker.rules.aftermath.old_workings import adjustments_in

_ATTACKS = ("hand_blows", "kick", "leaping_kick", "grapple", "throw", "strike", "shoot")
_LANDINGS = ("straight", "left", "right", "straight_far", "left_far", "right_far")

_GONE = {
    "unconscious": ": they are unconscious",
    "dead": ": they are dead",
    "yielded": ": they have yielded",
    "removed": ": they have been removed",
    "fled": ": they have fled",
}

WORDING = Wording(
    moves={
        "combat_move": "makes a combat move to {hex}",
        "leap": "leaps to {hex}",
        "thrown": "lands at {hex}",
        "walked_in_a_limblock": "is walked to {hex}",
        "walking_a_victim": "keeps the hold and moves to {hex}",
    },
    harms={
        "hand_blows": " from {source}'s blow",
        "kick": " from {source}'s kick",
        "leaping_kick": " from {source}'s leaping kick",
        "strike": " from {source}'s strike",
        "shoot": " from {source}'s shot",
        "choke": " from {source}'s choke",
        "limblock": " from {source}'s limblock",
        "throw": " from {source}'s throw",
        "sweep": " from {source}'s foot sweep",
    },
    beginnings={
        "counterattack": "may Counterattack {source} with a free attack{why}",
        "counterattack:zone_entered": "may Counterattack {source}, who has stepped into their zone",
        "counterattack:throw": "may follow the throw with a free Counterattack on {source}",
        "counterattack:sweep": "may follow the sweep with a free Counterattack on {source}",
        "counterattack:defend": "may Counterattack {source}, who has missed them",
        "fled": "has Fled{why}",
        "motionless": "is held Motionless by {source}{why}",
        "open:leaping_kick": "is Open while they leap, with no WDA",
        "leaping:leaping_kick": "is Leaping, which doubles their CDA",
    },
    endings={
        "counterattack:taken": "takes the free attack",
        "counterattack:declined": "lets the free attack go by",
        "counterattack": "loses the free attack",
        "prone:stood_up": "stands up, and is no longer Prone",
        "leaping:phase_ended": "is no longer Leaping",
    },
    causes={
        "grapple": "",
        "pin": "",
        "defend": "",
        "exit": " by the exit",
        "second_strike": " after the second try, with no WDA",
        "holder_fled": ": their holder has fled",
        "throw": " from the throw",
        "sweep": " from the foot sweep",
        "second_kick": " after the second kick, with no WDA",
        "damage": ": their damage is more than their DRT",
        "lethal_damage": " of their wounds",
        "system_shock": " from System Shock",
        "action_resolved": ", now that their next Action has come",
        "phase_ended": "",
        "combat_turn_closed": ", as the Combat Turn closes",
        "escape": ": they break free",
        "released": ": they are let go",
        "out_of_reach": ": they are out of their holder's reach",
        "not_prone": ": they are back on their feet",
        "holder_unconscious": ": their holder is unconscious",
        "holder_dead": ": their holder is dead",
        "holder_yielded": ": their holder has yielded",
        "holder_removed": ": their holder has been removed",
        **_GONE,
    },
    origins={
        "second_kick": " from the second kick",
        "second_strike": " from the second try",
        "leaping_kick": " from the leap",
        "gm": " from the GM's ruling",
    },
    # The label of a landing already names its hex.
    hexes=dict.fromkeys(_ATTACKS, ", attacking from {hex}") | dict.fromkeys(_LANDINGS, ""),
    implied_adjustments=adjustments_in,
)

DEEDS = {
    "hand_blows": "hand blows",
    "kick": "a kick",
    "leaping_kick": "a leaping kick",
    "grapple": "a grapple",
    "throw": "a throw",
    "strike": "a strike",
    "shoot": "a shot",
    "ready": "readying a weapon",
    "reload": "reloading",
    "defend": "defending",
    "tighten": "a tighter hold",
    "escape": "an escape",
    "stand": "standing up",
    "something_else": "something else",
}
"""Each Action, as a thing declared, resolved or lost."""

TOWARDS = {"tighten": "on", "escape": "from"}
"""What comes before the target's name, where it is not `against`."""

INTERRUPTIONS = {
    "no_longer_possible": ": it can no longer be done",
    "held": ": they are held",
    "surprised": ": they are surprised",
    "pressed": ": a foe is too close for them to aim",
    "motionless": ": they cannot move",
    "throw": ": the throw upsets them",
    "sweep": ": the foot sweep upsets them",
    "attacked": ": they are attacked",
    "blocked": ": they cannot go on",
    "cannot_step": ": they cannot step",
    "as_near_as_can_be": ": they can get no nearer",
    **_GONE,
}
"""Why an Action or a walk was cut short."""

THROW_ROWS = {
    "0-1": "{target} stays up, but loses any Action under way",
    "2-3": "{target} stays up, but is shaken",
    "4-6": "{target} goes down",
    "7-9": "{target} goes down hard",
    "10+": "{target} crashes down",
}
