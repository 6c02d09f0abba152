"""However often a command is repeated, what is stored for it grows in a straight line."""

import inspect

import pytest

from haymaker.kernel.dice import commitment
from haymaker.kernel.refusals import Refusal
from haymaker.log.memory import MemoryLog
from haymaker.referee.commands import COMMANDS
from haymaker.referee.limits import Limits
from haymaker_server.stores import log_reader
from haymaker_server.stores.log_reader import StoredLog, wants_snapshot
from haymaker_server.stores.snapshot_allowance import CREDIT, SnapshotAllowance
from tests.archive.past import install
from tests.production.probes import until
from tests.support.ring import fair_fight
from tests.support.server import LONG_DUEL

TIMES = 60
DOOR = [0, 3]
SCENE = LONG_DUEL | {
    "options": {"round_limit": 100_000, "terrain": [{"kind": "door", "hexes": [DOOR]}]},
    "fighters": [*LONG_DUEL["fighters"], {"id": "cy", "side": "blue", "sheet": {"health": 999}}],
}
ONCE = {"start"}


def secret(n):
    return n.to_bytes(32)


def prompt(table):
    return table.fight.prompt.id


# Each of these yields the commands of one repetition, as seat, type and fields.


def play(table, n):
    yield "gm", "answer", {"prompt": prompt(table), "option": table.fight.prompt.whole.default}
    yield "gm", "heal", {"fighters": ["ana", "bo", "cy"], "amount": 99}


def talk(table, n):
    yield "ana", "chat", {"text": "Again"}
    yield "ana", "whisper", {"text": "Again"}
    yield "ana", "set_orders", {"kind": "dice", "option": "roll" if n % 2 else None}
    yield "ana", "set_plan", {"steps": [{"action": "flurry", "target": "@nearest"}] * (n % 2)}


def lobby_edits(table, n):
    yield "ana", "edit_sheet", {"sheet": {"bod": n % 5}}


def edits(table, n):
    yield "gm", "edit_sheet", {"fighter": "ana", "sheet": {"bod": n % 5}}
    yield "gm", "edit_options", {"options": {"round_limit": 1000 + n}}


def disputes(table, n):
    yield "ana", "roll", {"dice": "1d6"}
    yield "ana", "dispute", {"roll": table.fight.seq, "reason": "Too low"}
    yield "gm", "rule_on_dispute", {"dispute": table.fight.seq, "verdict": "stands", "reason": "No"}


def secret_rolls(table, n):
    yield "ana", "roll", {"dice": "1d6", "secret": True}
    yield "ana", "roll", {"dice": "1d6", "secret": True}
    yield "gm", "unseal", {"roll": table.fight.seq}


def witnesses(table, n):
    yield "ana", "enlist", {"commitment": commitment(secret(n))}
    witness = {"witness": table.fight.seq}
    yield "ana", "carry_on", witness
    yield "ana", "roll", {"dice": "1d6"}
    yield "ana", "reveal", witness | {"secret": secret(n), "next": commitment(secret(n + 1))}
    yield ("ana", "withdraw", witness) if n % 2 else ("gm", "drop_witness", witness)
    yield "gm", "readmit", {"seat": "ana"}


def housekeeping(table, n):
    yield "gm", "pause", {}
    yield "gm", "resume", {}
    yield "gm", "publish", {"public": bool(n % 2)}
    yield "gm", "hand_over", {"fighters": ["cy"], "control": "player", "seat": f"seat{n}"}


def wounds(table, n):
    yield "gm", "damage", {"fighter": "bo", "amount": 1}
    yield "gm", "heal", {"fighter": "bo", "amount": 1}


def conditions(table, n):
    yield "gm", "apply_condition", {"fighter": "cy", "condition": "open"}
    yield "gm", "lift_condition", {"fighter": "cy", "condition": "open"}
    yield "cy", "yield", {}
    yield "gm", "lift_condition", {"fighter": "cy", "condition": "yielded"}


def improvising(table, n):
    yield "gm", "grant", {"fighter": "bo", "name": "Luck", "value": 1}
    yield "gm", "take_back", {"fighter": "bo", "name": "Luck"}
    yield "gm", "apply_effect", {"name": "Smoke"}
    yield "gm", "lift_effect", {"name": "Smoke"}


def staging(table, n):
    yield "gm", "move_fighter", {"fighter": "cy", "hex": [3, n % 2]}
    yield "gm", "set_door", {"hex": DOOR, "state": "shut" if n % 2 else "open"}
    yield "gm", "set_order", {"order": ["ana", "bo", "cy"][:: -1 if n % 2 else 1]}


def waves(table, n):
    yield "gm", "add_fighters", {"fighters": [{"id": f"r{n}", "side": "blue", "reserve": True}]}
    yield "gm", "send_in", {"fighters": [f"r{n}"]}
    yield "gm", "remove_fighter", {"fighter": f"r{n}"}


def rewinds(table, n):
    yield "gm", "rewind", {"prompt": prompt(table)}


def endings(table, n):
    last = prompt(table)
    yield "gm", "end", {}
    yield "gm", "rewind", {"prompt": last}


REPEATABLE = [
    play, talk, lobby_edits, edits, disputes, secret_rolls, witnesses, housekeeping, wounds,
    conditions, improvising, staging, waves, rewinds, endings,
]  # fmt: skip


def repeat(table, cycle, times):
    """Yield each command's type and the head before it, once it has been carried out."""
    for n in range(times):
        for seat, kind, fields in cycle(table, n):
            before = table.fight.seq
            table.send(seat, {"type": kind, **fields})
            yield kind, before


def scene(cycle, **more):
    return fair_fight(SCENE | {"start": cycle is not lobby_edits}, **more)


def test_every_command_that_can_be_repeated_is():
    sent = {kind for cycle in REPEATABLE for kind, _ in repeat(scene(cycle), cycle, 2)}
    assert sent == COMMANDS.keys() - ONCE


@pytest.mark.parametrize("cycle", REPEATABLE)
def test_the_log_grows_evenly_and_snapshots_no_faster(cycle, monkeypatch):
    monkeypatch.setattr(log_reader, "SNAPSHOT_EVERY", 3)
    table, allowance = scene(cycle), SnapshotAllowance(credit=0)
    sizes, taken = [], []
    for _, before in repeat(table, cycle, TIMES):
        sizes.append(table.fight.size)
        if wants_snapshot(before, table.logged[before:]) and (kept := allowance.take(table.fight)):
            taken.append(len(kept.data))
    half = sizes[len(sizes) // 2]
    assert sizes[-1] - half < 1.2 * (half - sizes[0])
    assert 0 < sum(taken[:-1]) <= sizes[-1]


def test_edits_in_the_lobby_leave_nothing_to_run_again():
    table = scene(lobby_edits)
    assert {len(table.fight.trail) for _ in repeat(table, lobby_edits, 20)} == {1}


def test_fighters_who_come_and_go_are_bounded_and_only_those_present_fill_the_board():
    table = scene(waves, limits=Limits(fighters=4))
    with pytest.raises(Refusal, match="20 in all"):
        list(repeat(table, waves, 20))
    assert len(table.fight.state.fighters) == 20
    back = {"type": "lift_condition", "condition": "removed"}
    table.send("gm", back | {"fighter": "r0"})
    with pytest.raises(Refusal, match="4 at once"):
        table.send("gm", back | {"fighter": "r1"})


async def stored_snapshots(store, fight):
    found, upto = {}, 10**9
    while snapshot := await store.snapshots.latest(fight, upto):
        found[snapshot.seq], upto = len(snapshot.data), snapshot.seq - 1
    return found


async def test_a_server_keeps_to_that_through_rulings_rewinds_reloads_and_seeks(site):
    fight, service = await site.create(LONG_DUEL), site.service
    for _ in range(3):
        async with fight.socket("gm", after=None) as gm:
            for _ in range(30):
                await gm.command(
                    {"type": "heal", "fighter": "bo", "amount": 1, "reason": "x" * 500}
                )
                await gm.command({"type": "rewind", "prompt": gm.prompt["id"]})
        await service.registry.evict(live := service.registry.fights[fight.id])
    await until(lambda: not service.node._tasks)
    for at in range(1, gm.head, 37):
        assert (await fight.read(at=at))["head"] == at
    sizes = (await stored_snapshots(service.store, fight.id)).values()
    assert 0 < sum(sizes) <= 2 * (live.fight.size + max(sizes)) + CREDIT


async def test_a_long_chain_of_rewinds_with_few_snapshots_folds_on_a_short_stack(site, monkeypatch):
    table, store = scene(rewinds), site.service.store
    prompts = [prompt(table)] * 2
    for _ in range(60):
        table.send("gm", {"type": "rewind", "prompt": prompts[-2]})
        prompts.append(prompt(table))
    await install(store, table)
    log, depths = StoredLog(store, table.fight.id, table.fight.seq), []
    await log.fold(table.fight.seq)
    latest = store.snapshots.latest

    async def watched(*arguments):
        depths.append(len(inspect.stack(0)))
        return await latest(*arguments)

    monkeypatch.setattr(store.snapshots, "latest", watched)
    for _, fight in MemoryLog(table.records).moments():
        assert fight.seq % 10 or await log.fold(fight.seq) == fight
    assert max(depths) - min(depths) < 5
