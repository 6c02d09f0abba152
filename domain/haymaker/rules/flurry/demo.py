"""The two fighters of `haymaker demo`: a quick one and a strong one."""

DEMO_FIGHTERS = (
    {"sheet": {"bod": 6, "health": 25, "initiative": 3}},
    {"sheet": {"bod": 5, "health": 20, "armour": 1, "damage_die": 8}},
)
