"""How Flurry's moves, wounds and conditions are narrated."""

from haymaker.kernel.events import Wording

WORDING = Wording(
    moves={"move": "moves to {hex}", "shove": "is shoved back to {hex}"},
    harms={"blow": " from {source}", "self_damage": " from their own blow"},
    beginnings={
        "counterattack": "may Counterattack {source}",
        "fallen": "has Fallen{why}",
        "fled": "has Fled{why}",
    },
    endings={
        "counterattack:taken": "hits back",
        "counterattack:declined": "does not hit back",
        "counterattack": "loses the chance to hit back",
    },
    causes={
        "bad_thing": ", as their Bad Thing",
        "no_health_left": ", with no health left",
        "grab": "",
        "exit": " by the exit",
        "wild_shot": " after a wild shot",
        "disarm": " from the Disarm",
        "fled": ": they have fled",
        "grabber_fled": ": their grabber has fled",
        "trip": " from the Trip",
        "shove": " from the Shove",
        "escape": " after the Escape",
        "turn_began": ", now that their turn has come",
        "turn_ended": ", now that their turn is over",
        "stood_up": ": they stand up",
        "released": ": they are let go",
        "out_of_reach": ": they are out of reach",
        "fallen": ": they have fallen",
        "grabber_fallen": ": their grabber has fallen",
        "grabber_yielded": ": their grabber has yielded",
        "grabber_removed": ": their grabber has been removed",
    },
)
