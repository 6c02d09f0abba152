"""Handles the GM's effects and turn order."""

from collections.abc import Sequence

from haymaker.kernel.events.effects import EffectApplied, EffectLifted, EffectPrepared
from haymaker.kernel.legality import check_ruling
from haymaker.kernel.refusals import Refusal
from haymaker.kernel.turn_order import OrderSet
from haymaker.referee import commands
from haymaker.referee.encounters import EncounterEffect, NamedEffect
from haymaker.referee.handlers.naming import fighters_meant, within_refusal
from haymaker.referee.transaction import Transaction


def apply_effect(tx: Transaction, command: commands.ApplyEffect) -> None:
    reason = tx.limits.optional_text(command.reason, "reason")
    tx.rule_together(_applications(tx, command, command.fighters, reason))


def lift_effect(tx: Transaction, command: commands.LiftEffect) -> None:
    reason = tx.limits.optional_text(command.reason, "reason")
    name = tx.limits.name(command.name, "name")
    bearers = dict.fromkeys(command.fighters or (None,))
    tx.rule_together([EffectLifted(bearer, name, reason=reason) for bearer in bearers])


def set_order(tx: Transaction, command: commands.SetOrder) -> None:
    tx.rule(OrderSet(command.order, reason=tx.limits.optional_text(command.reason, "reason")))


def set_up_effects(tx: Transaction, effects: Sequence[EncounterEffect]) -> None:
    """Apply an encounter's effects, or only put them on the record if they are `prepared`."""
    for index, effect in enumerate(effects):
        try:
            bearers = fighters_meant(tx.state, effect.fighters, "fighters")
            rulings = _applications(tx, effect, bearers, None)
            if effect.prepared:
                check_ruling(tx.fight.rules, tx.state, rulings[0])
                tx.write(EffectPrepared(rulings[0].effect))
            else:
                tx.rule_together(rulings)
        except Refusal as refusal:
            raise within_refusal(f"effects[{index}]", refusal) from None


def _applications(
    tx: Transaction, effect: NamedEffect, fighters: Sequence[str], reason: str | None
) -> list[EffectApplied]:
    name = tx.limits.name(effect.name, "name")
    numbers = (effect.rounds, effect.modifier or None, effect.favour or None, effect.damage)
    bearers: Sequence[str | None] = fighters or [None]
    return [
        EffectApplied(bearer, name, *numbers, effect.kind, reason=reason)
        for bearer in dict.fromkeys(bearers)
    ]
