"""Other names that rosters give to the fields of Aftermath's sheet."""

ALIASES = {
    "armour": ("av", "armour value"),
    "unarmed_combat": ("unarmed",),
    "shock_factor": ("sf",),
}
