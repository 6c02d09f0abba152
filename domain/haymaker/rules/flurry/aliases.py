"""Other names that rosters give to the fields of Flurry's sheet."""

ALIASES = {
    "bod": ("body",),
    "health": ("hp", "hit points"),
    "armour": ("av", "armour value"),
    "damage_die": ("damage dice", "dmg die"),
    "damage_type": ("dmg type",),
    "attack_favour": ("favour",),
    "initiative": ("init",),
}
