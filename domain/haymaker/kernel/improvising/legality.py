"""Whether an effect makes sense. Live play and the audit both ask here."""

from haymaker.kernel.arms.weapon import MOST_DAMAGE_DICE, canonical_dice
from haymaker.kernel.events.effects import EffectApplied, EffectLifted
from haymaker.kernel.improvising.effects import MOST_EFFECTS
from haymaker.kernel.improvising.forms import MOST_FAVOUR
from haymaker.kernel.refusals import Code, Refusal, invalid
from haymaker.kernel.ruleset import RuleSet
from haymaker.kernel.state import State


def check_application(rules: RuleSet, state: State, ruling: EffectApplied) -> None:
    for kind in ("modifier", "favour"):
        if getattr(ruling, kind) and kind not in rules.grants:
            raise invalid(kind, f"{rules.title} has no {kind}")
    if abs(ruling.favour or 0) > MOST_FAVOUR or (ruling.rounds is not None and ruling.rounds < 1):
        raise invalid(
            "rounds", f"should be at least 1, with {MOST_FAVOUR} favours or slights at most"
        )
    if ruling.damage is not None:
        require_dice(ruling.damage, "damage")
    crowded = len(state.effects_on(ruling.fighter)) >= MOST_EFFECTS
    if crowded and state.effect(ruling.fighter, ruling.name) is None:
        message = f"A fighter, or the scene, bears {MOST_EFFECTS} effects at most; lift one first"
        raise Refusal(Code.LIMIT_REACHED, message)


def check_lifting(state: State, ruling: EffectLifted) -> None:
    if state.effect(ruling.fighter, ruling.name) is not None:
        return
    bearer = "the whole scene" if ruling.fighter is None else state.fighters[ruling.fighter].name
    bearers = [each.name for each in state.fighters.values() if state.effect(each.id, ruling.name)]
    bearers += ["the whole scene"] if state.effect(None, ruling.name) else []
    elsewhere = f", but on {', '.join(bearers)}" if bearers else ""
    raise invalid("name", f"{ruling.name!r} is not on {bearer}{elsewhere}")


def require_dice(text: str, field: str, most: int = MOST_DAMAGE_DICE) -> str:
    try:
        return canonical_dice(text, most)
    except ValueError as error:
        raise invalid(field, str(error)) from None
