"""The thirty hit locations, and the d100 table that picks one."""

Row = tuple[int, int, int]
"""The lowest roll, the highest roll, and the location that they hit."""

LOCATIONS = range(1, 31)
HEAD_AND_NECK = range(1, 4)
BELOW_THE_BELT = range(10, 21)
LIMBS = range(13, 31)

NAMES = {
    1: "skull",
    2: "face",
    3: "neck",
    4: "upper chest", 5: "upper chest",
    6: "lower chest", 7: "lower chest",
    8: "abdomen", 9: "abdomen",
    10: "hip", 11: "hip",
    12: "groin",
    13: "thigh", 14: "thigh",
    15: "knee", 16: "knee",
    17: "shin", 18: "shin",
    19: "foot", 20: "foot",
    21: "shoulder", 22: "shoulder",
    23: "upper arm", 24: "upper arm",
    25: "elbow", 26: "elbow",
    27: "forearm", 28: "forearm",
    29: "hand", 30: "hand",
}  # fmt: skip

BEAST_NAMES = NAMES | {
    **dict.fromkeys(range(13, 21), "hind leg"),
    **dict.fromkeys(range(21, 31), "foreleg"),
}

HOUSE_TABLE: tuple[Row, ...] = (
    (1, 3, 1),
    (4, 5, 2),
    (6, 6, 3),
    (7, 12, 4), (13, 18, 5),
    (19, 24, 6), (25, 30, 7),
    (31, 33, 21), (34, 36, 22),
    (37, 39, 23), (40, 42, 24),
    (43, 43, 25), (44, 44, 26),
    (45, 46, 27), (47, 48, 28),
    (49, 49, 29), (50, 50, 30),
    (51, 56, 8), (57, 62, 9),
    (63, 67, 10), (68, 72, 11),
    (73, 76, 12),
    (77, 81, 13), (82, 86, 14),
    (87, 88, 15), (89, 90, 16),
    (91, 93, 17), (94, 96, 18),
    (97, 98, 19), (99, 100, 20),
)  # fmt: skip


def location_at(table: tuple[Row, ...], d100: int) -> int:
    for lowest, highest, location in table:
        if lowest <= d100 <= highest:
            return location
    raise LookupError(d100)


def flaw_in(table: tuple[Row, ...]) -> str | None:
    """Say why the table does not cover 1 to 100 exactly once, if it does not."""
    for lowest, highest, _ in table:
        if lowest > highest:
            return f"the row from {lowest} to {highest} runs backwards"
    for d100 in range(1, 101):
        rows = sum([lowest <= d100 <= highest for lowest, highest, _ in table])
        if rows != 1:
            covered = f"is in {rows} rows" if rows else "is in no row"
            return f"should cover 1 to 100 exactly once, but {d100} {covered}"
    return None
