"""The rules. Fighters go in the order in which they joined, and everyone is in reach."""

from collections import Counter
from typing import Any

from fistful.state import FistfulState, SwingBegan
from haymaker.kernel.effects import check_for_end, check_round_limit, end_condition, wound
from haymaker.kernel.events import ConditionBegan
from haymaker.kernel.procedures import Procedure, ask, check, look
from haymaker.kernel.prompts import Option, plain
from haymaker.kernel.rolls import Roll


def hits_and_triple(faces: tuple[int, ...]) -> tuple[int, bool]:
    return sum(face >= 5 for face in faces), max(Counter(faces).values()) >= 3


def swing(attacker: str, foe: str) -> Procedure[None]:
    def pool(state: Any) -> Roll[tuple[int, bool]] | None:
        one, other = state.fighters[attacker], state.fighters[foe]
        if one.out or other.out:
            return None
        return Roll(
            fighter=attacker,
            purpose="swing",
            rule="swing",
            count=one.sheet.brawn + other.has("prone"),
            sides=6,
            modifiers=one.granted,
            read_faces=hits_and_triple,
            target=foe,
            sheets=(attacker,),
        )

    if result := (yield from check(attacker, pool)):
        hits, triple = result
        yield from wound(foe, {"hits": hits}, "swing", attacker)
        if triple and not (yield from look()).fighters[foe].has("prone"):
            yield ConditionBegan(foe, "prone", "triple")
        yield from knock_out_the_spent()


def knock_out_the_spent() -> Procedure[None]:
    for fighter in (yield from look()).fighters.values():
        if fighter.shape == "spent" and not fighter.has("out_cold"):
            yield ConditionBegan(fighter.id, "out_cold", "hits", out=True)


def take_turn(fighter: str) -> Procedure[None]:
    def options(state: FistfulState) -> list[Option]:
        if state.fighters[fighter].out:
            return []
        foes = [state.fighters[each] for each in state.targets(fighter)]
        swings = [Option(f"swing:{f.id}", f"Swing at {f.name}", "swing", f.id) for f in foes]
        return [*swings, plain("recover", "Get your breath, and get up")]

    choice = yield from ask(fighter, "turn", "What do you do?", options)
    if choice and choice.target:
        yield from swing(fighter, choice.target)
    elif choice:
        yield from end_condition(fighter, "prone", "recovered")


def play() -> Procedure[None]:
    state: Any = yield from look()
    if state.turn is not None:
        yield from take_turn(state.turn)
    yield from check_for_end(lambda fighter: not fighter.out)
    state = yield from look()
    everyone = list(state.fighters)
    for fighter in everyone[everyone.index(state.turn) + 1 :] if state.turn else ():
        if not state.fighters[fighter].out:
            yield SwingBegan(fighter, state.round)
    yield from check_round_limit()
    yield SwingBegan(next(f for f in everyone if not state.fighters[f].out), state.round + 1)
