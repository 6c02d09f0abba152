"""The part of a sheet that lists weapons, and says which are in hand."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, StrictStr

from haymaker.kernel.arms import brief
from haymaker.kernel.arms.weapon import LONGEST_NAME, MOST_WEAPONS, Weapon
from haymaker.kernel.forms import HANDS, Sheet
from haymaker.kernel.parsing import within
from haymaker.kernel.refusals import Refusal, invalid

Body = Annotated[
    Literal["humanoid", "beast"],
    Field(description="A beast has no hands, and fights with natural weapons"),
]
Holding = Annotated[
    tuple[Annotated[StrictStr, Field(min_length=1, max_length=LONGEST_NAME)], ...],
    Field(
        title="Holding",
        description="The weapons and objects in hand; by default the first weapon",
        json_schema_extra={"maxItems": HANDS},
    ),
]


def weapons_field(kind: type[Weapon], example: str) -> tuple[Any, Any]:
    """Give the annotations of a sheet's `weapons`, which may also be written briefly."""
    written: Any = list[kind | str] | str  # type: ignore[valid-type]
    return (
        BeforeValidator(lambda weapons: weapons, json_schema_input_type=written),
        Field(title="Weapons", description=f"Up to {MOST_WEAPONS}, such as: {example}"),
    )


class ArmedSheet(Sheet):
    """A sheet with the fields `weapons`, `holding` and `body`. It goes first among the bases."""

    __slots__ = ()

    weapon_type: ClassVar[type[Weapon]]
    weapons: tuple[Any, ...]
    holding: tuple[str, ...]
    body: Literal["humanoid", "beast"]

    @property
    def arms(self) -> tuple[Any, ...]:
        return self.weapons

    @property
    def in_hand(self) -> tuple[str, ...]:
        return self.holding

    @property
    def is_beast(self) -> bool:
        return self.body == "beast"

    @classmethod
    def read(cls, data: object, where: str) -> Self:
        if not isinstance(data, dict) or data.keys().isdisjoint(("weapons", "holding")):
            return super().read(data, where)
        weapons = list(cls._read_weapons(data, within(where, "weapons")))
        written = [each.written() for each in weapons]
        for each, name in zip(written, numbered(each.name for each in weapons), strict=True):
            each["name"] = name
        data = {**data, "weapons": written}
        if isinstance(held := data.get("holding"), list | tuple):
            data["holding"] = list(_as_listed(held, weapons, [each["name"] for each in written]))
        elif held is None:
            empty_handed = super().read(data | {"holding": []}, where)
            fits = weapons and 0 < weapons[0].hands <= empty_handed.hands_free
            data["holding"] = [written[0]["name"]] if fits else []
        return super().read(data, where)

    def amended(self, changes: Mapping[str, Any], where: str) -> Self:
        """Apply the changes.

        A change of weapons empties the hand of those that are gone, and fills an empty one.
        """
        if "weapons" in changes and "holding" not in changes:
            sheet = super().amended({**changes, "holding": []}, where)
            kept = [name for name in self.holding if sheet.armed(name) or not self.armed(name)]
            unarmed_by_choice = not kept and not self.holding and self.weapons
            changes = {**changes, "holding": kept or ([] if unarmed_by_choice else None)}
        return super().amended(changes, where)

    @classmethod
    def _read_weapons(cls, data: Mapping[str, Any], where: str) -> Iterator[Weapon]:
        listed = data.get("weapons") or ()
        listed = [listed] if isinstance(listed, str | dict) else listed
        if not isinstance(listed, list | tuple):
            raise invalid(where, "should be a list of weapons, or text that lists them")
        items = [i for each in listed for i in (brief.items(each) if type(each) is str else [each])]
        if len(items) > MOST_WEAPONS:
            raise invalid(where, f"should list {MOST_WEAPONS} at most")
        for index, item in enumerate(items):
            field = f"{where}[{index}]"
            given = brief.read_brief(item, cls.weapon_type, field) if type(item) is str else item
            if isinstance(given, dict) and data.get("body") == "beast":
                given = {"hands": 0} | given
            try:
                yield cls.weapon_type.read(given, field)
            except Refusal as refusal:
                raise _naming(given, refusal) from None

    def check_hands(self, where: str) -> None:
        field = within(where, "holding")
        for index, name in enumerate(self.holding):
            if not (name.strip() and name.isprintable()):
                problem = "should name the object, on one line and with no control characters"
                raise invalid(f"{field}[{index}]", problem)
        if not self.is_beast:
            if self.hands_free < 0:
                held = " and ".join(self.holding)
                raise invalid(field, f"{held}, with any shield, would take more than two hands")
            return
        for index, weapon in enumerate(self.weapons):
            if weapon.hands:
                problem = f"should be 0 for {weapon.name!r}, since a beast has no hands"
                raise invalid(within(where, f"weapons[{index}].hands"), problem)
        if self.holding or self.hands_tied:
            raise invalid(field, "should be empty, with no shield, since a beast has no hands")


def numbered(names: Iterable[str]) -> Iterator[str]:
    """Tell weapons of one name apart: a second Knife is Knife 2."""
    names = list(names)
    taken: set[str] = set()
    given = {name.casefold() for name in names}
    for name in names:
        if name.casefold() in taken:
            others = (f"{name[: LONGEST_NAME - 3]} {number}" for number in count(2))
            name = next(each for each in others if each.casefold() not in taken | given)
        taken.add(name.casefold())
        yield name


def _as_listed(held: Iterable[Any], weapons: list[Weapon], names: list[str]) -> Iterator[Any]:
    """Spell held weapons as their list does. Teeth and claws are ready without being held."""
    unheld = dict(zip(names, weapons, strict=True))
    for each in held:
        word = each.strip().casefold() if isinstance(each, str) else None
        alike = (
            n for n, weapon in unheld.items() if word in (n.casefold(), weapon.name.casefold())
        )
        if (name := next(alike, None)) is None:
            if any(word == name.casefold() for name in names):
                continue
            yield each
        elif unheld.pop(name).hands:
            yield name


def _naming(given: object, refusal: Refusal) -> Refusal:
    name = given.get("name") if isinstance(given, dict) else None
    return refusal.about(name) if isinstance(name, str) else refusal
