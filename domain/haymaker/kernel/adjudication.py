"""What follows from a ruling."""

from haymaker.kernel import events
from haymaker.kernel.arms.weapon import dice_of
from haymaker.kernel.effects import check_for_end
from haymaker.kernel.procedures import Procedure, look
from haymaker.kernel.rolls import Roll, as_total
from haymaker.kernel.ruleset import RULED, RuleSet
from haymaker.kernel.state import REMOVED, YIELDED, FighterId, shape_of
from haymaker.kernel.workings import roll_expression


def adjudicate(rules: RuleSet, rulings: list[events.Ruling]) -> Procedure[None]:
    for ruling in rulings:
        yield from _carry_out(rules, ruling)
    yield from rules.tidy()
    if (yield from look()).status == "live" and any(each.may_end_fight for each in rulings):
        yield from check_for_end(rules.still_in)


def _carry_out(rules: RuleSet, ruling: events.Ruling) -> Procedure[None]:
    match ruling:
        case events.FighterJoined():
            if (yield from look()).status == "live":
                yield from rules.welcome(ruling.fighter)
            for condition in ruling.conditions:
                yield from rules.impose(ruling.fighter, condition, None, "from_the_start")
        case events.EndRuled():
            yield events.FightEnded(ruling.winner, "gm")
        case events.DamageRuled():
            yield from rules.inflict(ruling)
        case events.HealingRuled():
            kinds = (ruling.kind,) if ruling.kind else rules.wound_kinds
            yield from heal(ruling.fighter, ruling.amount, kinds)
            yield from _with_room_to_return(ruling.fighter, rules.revive(ruling.fighter))
        case events.DiceRuled():
            amount = yield from roll_expression(dice_of(ruling.dice), lambda _: _ruled_dice(ruling))
            for each in ruling.as_amount(amount, rules.wound_kinds[0]):
                yield from _carry_out(rules, each)
        case events.ConditionImposed():
            yield from rules.impose(ruling.fighter, ruling.condition, ruling.source, "gm")
        case events.ConditionLifted():
            yield from _with_room_to_return(ruling.fighter, _lift(rules, ruling))
        case events.MoveRuled():
            yield events.FighterMoved(ruling.fighter, (ruling.hex,), "gm", ruling.facing)


def _ruled_dice(ruling: events.DiceRuled) -> Roll[int]:
    return Roll(fighter=None, purpose=ruling.deals, rule=RULED.id, sides=1, least=0, read=as_total)


def heal(fighter: FighterId, amount: int, kinds: tuple[str, ...]) -> Procedure[None]:
    patient = (yield from look()).fighters[fighter]
    wounds, healed = dict(patient.known_wounds), 0
    for kind in kinds:
        part = min(wounds[kind], amount - healed)
        wounds[kind] -= part
        healed += part
    most = patient.sheet.max_health
    health = patient.sheet.health_with(wounds)
    yield events.DamageHealed(
        fighter=fighter,
        amount=healed,
        cause="gm",
        shape=shape_of(health, most),
        health=health,
        wounds=wounds,
    )


def _lift(rules: RuleSet, ruling: events.ConditionLifted) -> Procedure[None]:
    if ruling.condition in (YIELDED, REMOVED):
        yield events.ConditionEnded(ruling.fighter, ruling.condition, "gm")
    else:
        yield from rules.lift(ruling.fighter, ruling.condition)


def _with_room_to_return(fighter: FighterId, recovery: Procedure[None]) -> Procedure[None]:
    """Run a recovery, and make room if the fighter gets up on a hex that someone has taken."""
    before = yield from look()
    yield from recovery
    now = (yield from look()).fighters[fighter]
    if before.fighters[fighter].out and not now.out:
        room = before.ground().nearest_free(now.at)
        if room is not None and room != now.at:
            yield events.FighterMoved(fighter, (room,), "making_room")
