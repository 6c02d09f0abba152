"""The two fighters of `haymaker demo`: a quick one and a strong one."""

_QUICK = {"str": 16, "dft": 18, "spd": 18, "hlh": 14, "unarmed_combat": 75}
_STRONG = {"str": 22, "dft": 15, "spd": 14, "hlh": 14, "brawling": 90, "offhand": 4}
_ARMOUR = {"1": {"value": 5, "rigid": True}, "4-12": 3}

DEMO_FIGHTERS = (
    {"at": [-2, 0], "sheet": _QUICK},
    {"at": [1, 0], "sheet": {**_STRONG, "armour": _ARMOUR}},
)
