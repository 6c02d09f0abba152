"""Draws the fighters and the board in plain characters, following the rule set's display hints."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count
from typing import Any

from rich.cells import cell_len, set_cell_size

from haymaker.kernel.board import CENTRE, Hex, distance, show
from haymaker.kernel.display import Display
from haymaker.kernel.events.base import title, words
from haymaker.kernel.plaintext import printable
from haymaker_client.terminal.arms import carried
from haymaker_client.terminal.commands.improvising import effects_on
from haymaker_client.terminal.ground import Ground
from haymaker_client.terminal.lines import BAD, BOLD, DIM, GOOD, WARNING, Line, Piece, said

State = Mapping[str, Any]
Fighter = Mapping[str, Any]

_SIDE_STYLES = ("ansimagenta", "ansicyan", "ansiyellow", "ansigreen", "ansiblue", "ansired")
_SHAPES = {"unhurt": GOOD, "hurt": WARNING}
_FACINGS = ("E", "NE", "NW", "W", "SW", "SE")
_BAR = 10
_LONGEST_NAME = 20
# In rows and half-hexes from the one in focus: 80 columns hold nine hexes to either side.
_MOST_ROWS, _MOST_COLUMNS = 9, 18


def scene(state: State, acting: str | None, display: Display) -> list[Line]:
    top = [[], said(heading(state, display), BOLD)]
    if effects := list(effects_on(state)):
        top.append(said(f"On the scene: {', '.join(effects)}", WARNING))
    if not _present(state):
        return [*top, said("Nobody has joined yet.")]
    return [*top, *roster(state, acting, display), [], *board(state, acting)]


def heading(state: State, display: Display) -> str:
    if state["status"] != "live":
        return f"{state['title']} ({state['status']})"
    moment = f"{display.round_name} {state['round']}"
    if countdown := display.countdown:
        moment += f", {countdown.name} {state[countdown.current]}"
    return f"{state['title']}: {moment.lower()}"


def roster(state: State, acting: str | None, display: Display) -> Iterator[Line]:
    fighters, marks = _present(state), _marks(state)
    order = state[display.turn_order.order] if display.turn_order else ()
    place = {key: nth for nth, key in enumerate(order)}
    fighters.sort(key=lambda fighter: place.get(fighter["id"], len(place)))
    gone = _have_gone(state, display)
    names, sides = (_column(fighters, key) for key in ("name", "side"))
    for fighter, name, side in zip(fighters, names, sides, strict=True):
        style, mark = marks[fighter["id"]]
        yield [
            (BOLD, "> " if fighter["id"] == acting else "- " if fighter["id"] in gone else "  "),
            (style, f"{set_cell_size(mark, 3)} {name}  "),
            (DIM, f"{side}  "),
            _health(fighter),
            (DIM, f" {show(fighter['at']):<8} {_FACINGS[fighter['facing'] % 6]:<2}  "),
            (WARNING, ", ".join(_circumstances(state, fighter, display))),
        ]
        if not fighter.get("out") and (arms := "; ".join(carried(fighter, display))):
            yield said(f"      {arms}", DIM)


def _have_gone(state: State, display: Display) -> set[str]:
    """Find who has had their turn, in a round whose order has changed. Otherwise place tells."""
    if not display.turn_order or state.get("to_come") is None:
        return set()
    return {*state[display.turn_order.order]} - {*state["to_come"], state["turn"]}


def board(
    state: State,
    focus: str | Hex | None,
    offered: Sequence[Hex] = (),
    floor: Mapping[Hex, Piece] | None = None,
) -> Iterator[Line]:
    """Draw the map with east to the right and a row for each `r`, and then its legend.

    Offered hexes are numbered, and `floor` marks hexes on which there is nothing else to show.
    """
    options, marks, ground = state["options"], _marks(state), Ground(state)
    terrain = ground.cells()
    cells = {**(floor or {}), **terrain}
    fighters = sorted(_present(state), key=lambda fighter: not fighter.get("out"))
    places = {fighter["id"]: (fighter["at"][0], fighter["at"][1]) for fighter in fighters}
    cells |= {where: marks[key] for key, where in places.items()}
    cells |= {where: (GOOD, str(number)) for number, where in enumerate(offered, start=1)}
    shown, centre = [*places.values(), *offered, *terrain], focus or CENTRE
    if isinstance(centre, str):
        centre = places.get(centre, CENTRE)
    elif focus:
        shown.append(centre)
    rows = _span([r for _, r in shown], 1, centre[1], _MOST_ROWS)
    columns = _span([2 * q + r for q, r in shown], 4, 2 * centre[0] + centre[1], _MOST_COLUMNS)
    drawn: set[Hex] = set()
    for r in rows:
        row = [((x - r) // 2, r) for x in columns if (x - r) % 2 == 0]
        drawn.update(row)
        pieces = [
            cells.get(
                where, (DIM, "." if distance(CENTRE, where) <= options["board_radius"] else "")
            )
            for where in row
        ]
        if any(text for _, text in pieces):
            indent = "    " if (columns[0] - r) % 2 else "  "
            yield [("", indent), *((style, _centred(text)) for style, text in pieces)]
    yield from ground.legend(drawn)
    if not drawn.issuperset(shown):
        yield said("  The map goes on; /where 12,-3 shows the part round that hex.", DIM)


def _span(values: list[int], margin: int, centre: int, most: int) -> range:
    low, high = min(values) - margin, max(values) + margin
    if high - low > 2 * most:
        low = max(low, min(centre - most, high - 2 * most))
        high = low + 2 * most
    return range(low, high + 1)


def _centred(text: str) -> str:
    return set_cell_size(text if cell_len(text) > 2 else f" {text}", 4)


def _present(state: State) -> list[Fighter]:
    return [fighter for fighter in state["fighters"].values() if fighter.get("out") != "removed"]


def _marks(state: State) -> dict[str, Piece]:
    """Pick what stands for each fighter on the map, such as `An`, or `D12` for Drunk 12."""
    marks: dict[str, Piece] = {}
    taken: set[str] = set()
    sides = list(dict.fromkeys(fighter["side"] for fighter in state["fighters"].values()))
    for key, fighter in state["fighters"].items():
        letters = "".join(filter(str.isalpha, fighter["name"])).capitalize() or "F"
        number = fighter["name"].rpartition(" ")[2]
        options = [letters[0] + number] if number.isdecimal() else [letters[:2], letters[:3]]
        fitting = [wish for wish in (*options, letters[0]) if cell_len(wish) <= 3]
        spare = (f"{letters[0]}{nth}" for nth in count(2))
        mark = next(each for each in chain(fitting, spare) if each not in taken)
        taken.add(mark)
        style = f"{BOLD} {_side_style(fighter['side'], sides)}"
        marks[key] = (DIM, mark.lower()) if fighter.get("out") else (style, mark)
    return marks


def _side_style(side: str, sides: list[str]) -> str:
    named = f"ansi{side.lower()}"
    return named if named in _SIDE_STYLES else _SIDE_STYLES[sides.index(side) % len(_SIDE_STYLES)]


def _column(fighters: list[Fighter], key: str) -> list[str]:
    texts = [printable(fighter[key]) for fighter in fighters]
    width = min(_LONGEST_NAME, max(map(cell_len, texts), default=0))
    return [set_cell_size(text, width) for text in texts]


def _health(fighter: Fighter) -> Piece:
    health, most = fighter.get("health"), fighter.get("max_health")
    text = words(fighter["shape"])
    if health is not None and most:
        filled = -(-max(0, health) * _BAR // most)
        text = f"[{'=' * filled:<{_BAR}}] {health}/{most}"
    return _SHAPES.get(fighter["shape"], BAD), f"{text:<{_BAR + 8}}"


def _circumstances(state: State, fighter: Fighter, display: Display) -> Iterator[str]:
    def naming(text: str, other: str | None) -> str:
        return f"{text} ({state['fighters'][other]['name']})" if other else text

    for condition in fighter.get("conditions", ()):
        yield naming(title(condition["name"]), condition.get("source"))
    if (countdown := display.countdown) and (declared := fighter.get(countdown.declared)):
        step = fighter.get(countdown.due)
        due = f" in {countdown.name.lower()} {step}" if step else ""
        yield naming(words(declared["action"]), declared.get("target")) + due
    if not fighter.get("out"):
        yield from (flag.label for flag in display.flags if fighter.get(flag.field) == flag.value)
    if len(wounds := fighter.get("wounds") or {}) > 1:
        yield from (f"{amount} {kind}" for kind, amount in wounds.items() if amount)
    yield from effects_on(fighter)
    for granted in fighter.get("granted", ()):
        yield f"{granted['value']:+} {granted['source']}"
