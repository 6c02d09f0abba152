"""Lays fighters in wait, sends them in, moves them, and calls them off."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from haymaker.kernel import events
from haymaker.kernel.board import Ground, Hex, show
from haymaker.kernel.dice import SECRET_BYTES
from haymaker.kernel.legality import check_ruling
from haymaker.kernel.parsing import nearest
from haymaker.kernel.refusals import Code, Refusal, invalid
from haymaker.kernel.reserves import Reserve, ReserveTree, SealedReserve
from haymaker.kernel.table import Controller
from haymaker.referee import commands
from haymaker.referee.encounters import Entrant
from haymaker.referee.handlers import fighters
from haymaker.referee.handlers.control import control_for, morale_for
from haymaker.referee.handlers.recruits import (
    free_id,
    ids_in_use,
    positions,
    recruits_among,
    refusing_about,
)
from haymaker.referee.handlers.secret_rolls import require_room_for_a_secret
from haymaker.referee.transaction import Transaction

_REACH_RESERVES = (commands.SendIn, commands.MoveFighter, commands.RemoveFighter)
_IN_A_RESERVE = {
    "id", "name", "side", "at", "facing", "conditions", "hidden", "sheet", "wounds", "damage",
    "count", "reserve",
}  # fmt: skip


def bring(
    tx: Transaction, entrants: Sequence[Entrant], control: Controller, reason: str | None = None
) -> None:
    """Seal the reserves among the entrants, and let the others join."""
    if any(entrant.reserve for entrant in entrants):
        tx.require_no_draw()
        fighters.require_room(tx, entrants, besides=len(_waiting(tx)))
        _keep(tx, _reserves_among(tx, entrants, control), reason=reason)
    fighters.bring_in(tx, entrants, control, reason)


def send_in(tx: Transaction, command: commands.SendIn) -> None:
    tx.require_no_draw()
    reason = tx.limits.optional_text(command.reason, "reason")
    ground = tx.state.ground()
    called = [_find(tx, key) for key in dict.fromkeys(command.fighters)]
    # Those who have to stand elsewhere come last, so that they take no other reserve's hex.
    called.sort(key=lambda each: not ground.is_free(each.reserve.hex))
    trees = {seq: _tree(tx, seq) for seq in {each.seq for each in called}}
    keys = {each.reserve.id: _id_to_join_as(tx, each) for each in called}
    entrants, proofs = [], {}
    for sealed in called:
        reserve, seq, tree = sealed.reserve, sealed.seq, trees[sealed.seq]
        key, at = keys[reserve.id], ground.nearest_free(reserve.hex)
        if at is None:
            raise invalid("fighters", "the board is full; raise the option board_radius")
        ground = _with_taken(ground, [at])
        entrants.append(_as_entrant(reserve, _running(tx, reserve, keys), key, at))
        proofs[key] = events.ReserveRevealed(
            key, reserve.id, seq, tree.leaf(reserve), tree.path(reserve), tree.numbers(reserve)
        )
    fighters.bring_in(tx, entrants, "gm", reason, proofs)


def call_off(tx: Transaction, reserve: str, reason: str | None) -> None:
    tx.require_no_draw()
    _keep(tx, (), reserve, reason)


def move(tx: Transaction, command: commands.MoveFighter, reason: str | None) -> None:
    """Seal a reserve afresh at another hex. The audit then dates them from this event."""
    tx.require_no_draw()
    waiting = _waiting(tx)
    reserve = waiting.pop(command.fighter).reserve
    ground = _with_taken(tx.state.ground(), [each.reserve.hex for each in waiting.values()])
    if not ground.is_free(command.hex):
        raise invalid("hex", f"{show(command.hex)} is taken, blocked or off the board")
    facing = reserve.facing if command.facing is None else command.facing
    _keep(tx, (replace(reserve, hex=command.hex, facing=facing),), reserve.id, reason)


def is_waiting(tx: Transaction, key: object) -> bool:
    """Say whether an id is that of a reserve, and of nobody who is in the fight."""
    return isinstance(key, str) and key not in tx.state.fighters and key in _waiting(tx)


def require_in_play(tx: Transaction, command: commands.Command) -> None:
    """Tell the GM why a ruling cannot reach a reserve. Players must never be told this."""
    if tx.table.reserves is None or isinstance(command, _REACH_RESERVES):
        return
    for key in (getattr(command, "fighter", None), *(getattr(command, "fighters", None) or ())):
        if is_waiting(tx, key):
            message = f"{_waiting(tx)[str(key)].reserve.name} is in reserve; send them in first"
            raise Refusal(Code.NOT_NOW, message)


def start_fight(tx: Transaction) -> None:
    """Start the fight. If the only foes lie in wait, it must not end before they are sent in."""
    options = tx.state.options
    seen = {each.side for each in tx.state.fighters.values() if not each.out}
    unseen = {each.reserve.side for each in _waiting(tx).values()} - seen
    if tx.state.status == "lobby" and len(seen) == 1 and unseen and not options.gm_ends:
        patient = options.amended({"gm_ends": True}, "options").written()
        tx.rule(events.OptionsEdited(patient, ("gm_ends",)))
    tx.rule(events.FightStarted())


def _waiting(tx: Transaction) -> dict[str, SealedReserve]:
    return {each.reserve.id: each for each in tx.table.waiting(tx.state.fighters)}


def _find(tx: Transaction, key: str) -> SealedReserve:
    waiting = _waiting(tx)
    if key in waiting:
        return waiting[key]
    if key in tx.state.fighters:
        raise Refusal(Code.NOT_NOW, f"{tx.state.fighters[key].name} is already in the fight")
    raise invalid("fighters", f"no reserve has the id {key!r}{nearest(key, waiting)}")


def _keep(
    tx: Transaction,
    reserves: tuple[Reserve, ...],
    called_off: str | None = None,
    reason: str | None = None,
) -> None:
    require_room_for_a_secret(tx)
    seed = tx.dice_source.entropy(SECRET_BYTES)
    root = ReserveTree(reserves, seed).root
    tx.write(events.SecretKept(root, reserves, seed, called_off, reason))


def _reserves_among(
    tx: Transaction, entrants: Sequence[Entrant], control: Controller
) -> tuple[Reserve, ...]:
    """Name and place the reserves round everyone else, so that nothing in view depends on them."""
    seen = recruits_among(tx, entrants, control)
    waiting = [each.reserve for each in _waiting(tx).values()]
    held = recruits_among(tx, entrants, control, [*seen, *waiting])
    sides = [each.side for each in tx.state.fighters.values()]
    sides = list(dict.fromkeys([*sides, *(each.side for each in seen)]))
    ground = tx.state.ground()
    taken = [*positions(ground, seen, sides).values(), *(each.hex for each in waiting)]
    sides = list(dict.fromkeys([*sides, *(r.side for r in waiting), *(r.side for r in held)]))
    hexes = positions(_with_taken(ground, taken), held, sides)
    ids = {*(each.id for each in seen), *_ids_of_reserves(tx)}
    everyone = [*tx.state.fighters.values(), *seen, *waiting, *held]
    reserves = []
    for recruit in held:
        entrant = recruit.entrant
        with refusing_about(recruit):
            if recruit.id in ids:
                raise invalid("id", f"{recruit.id!r} is taken")
            joined = fighters.arrival(tx, recruit, hexes[recruit.id], 0)
            check_ruling(tx.fight.rules, tx.state, joined)
            morale = morale_for(entrant.morale, everyone)
            by = entrant.control or "gm"
            control_for(recruit.id, by, entrant.seat, entrant.policy, morale)
        running = entrant.model_dump(mode="json", exclude=_IN_A_RESERVE, exclude_defaults=True)
        if morale and morale.leader:
            running["morale"]["leader"] = morale.leader
        ids.add(recruit.id)
        reserves.append(
            Reserve(
                id=recruit.id,
                name=recruit.name,
                side=recruit.side,
                hex=joined.hex,
                facing=entrant.facing,
                conditions=entrant.conditions,
                hidden=entrant.hidden,
                sheet=joined.sheet or {},
                wounds=joined.wounds or {},
                running=running,
            )
        )
    return tuple(reserves)


def _ids_of_reserves(tx: Transaction) -> set[str]:
    reserves = tx.table.reserves or ()
    return {key for each in reserves for key in (each.reserve.id, each.joined_as) if key}


def _id_to_join_as(tx: Transaction, sealed: SealedReserve) -> str:
    """Give a reserve another id if theirs has gone. To keep it for them would give them away."""
    key = sealed.reserve.id
    if sealed.joined_as or not (key in tx.state.fighters or key in tx.table.hidden):
        return sealed.joined_as or key
    return free_id(key, ids_in_use(tx) | _ids_of_reserves(tx))


def _running(tx: Transaction, reserve: Reserve, coming: Mapping[str, str]) -> dict[str, Any]:
    """Say how a reserve is run. Their morale is public, so it can name only a leader in view."""
    morale = reserve.running.get("morale") or {}
    leader = morale.get("leader")
    if leader and leader in coming:
        return reserve.running | {"morale": morale | {"leader": coming[leader]}}
    if leader is None or leader in tx.state.fighters:
        return reserve.running
    if waits := _waiting(tx).get(leader):
        problem = f"{reserve.name} follows {waits.reserve.name}; send them in together"
        raise invalid("fighters", problem)
    leaderless = morale | {"leader": None} if morale.get("badly_hurt") else None
    return reserve.running | {"morale": leaderless}


def _as_entrant(reserve: Reserve, running: dict[str, Any], key: str, at: Hex) -> Entrant:
    kept = ("name", "side", "facing", "conditions", "hidden", "sheet", "wounds")
    fields = {"id": key, "at": at, **{name: getattr(reserve, name) for name in kept}}
    return Entrant.model_validate(running).model_copy(update=fields)


def _tree(tx: Transaction, seq: int) -> ReserveTree:
    kept = tx.fight.rules.codec.read(tx.context.history.record(seq)).event
    assert isinstance(kept, events.SecretKept)
    return ReserveTree(kept.reserves or (), kept.seed or b"")


def _with_taken(ground: Ground, hexes: Sequence[Hex]) -> Ground:
    return ground._replace(taken=ground.taken.union(hexes))
