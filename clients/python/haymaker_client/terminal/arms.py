"""Lists what a fighter carries."""

from collections.abc import Iterator, Mapping
from typing import Any

from haymaker.kernel.display import Display


def carried(fighter: Mapping[str, Any], display: Display) -> Iterator[str]:
    """List what is ready, and then what is put away."""
    sheet, fired = fighter.get("sheet") or {}, fighter.get("fired") or {}
    weapons = {each["name"]: each for each in sheet.get("weapons") or ()}

    def named(name: str) -> str:
        shots = weapons.get(name, {}).get("shots")
        return f"{name} ({max(0, shots - fired.get(name, 0))}/{shots})" if shots else name

    natural = [name for name, weapon in weapons.items() if weapon.get("hands") == 0]
    held = [*(sheet.get("holding") or ()), *natural]
    worn = [label for field, label in display.gear.items() if sheet.get(field)]
    if ready := [*map(named, held), *worn]:
        yield f"ready: {', '.join(ready)}"
    if others := [named(name) for name in weapons if name not in held]:
        yield f"put away: {', '.join(others)}"
