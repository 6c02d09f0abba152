"""Real Flurry logs of any length, and the stores that hold them."""

import os
import random
from collections.abc import AsyncIterator, Sequence
from functools import cache

from haymaker.kernel.parsing import parse
from haymaker.kernel.table import GM
from haymaker.referee.encounters import Encounter
from haymaker.referee.in_memory import InMemoryFight
from haymaker.referee.transaction import DiceSource
from haymaker_server.auth import tokens
from haymaker_server.stores.contract import Entry, Store
from haymaker_server.stores.log_reader import PAGE, entries

SHORT, LONG = 1_000, 100_000

_DICE_KEY = os.urandom(32)
_HEAL_BELOW = 400
_ENDLESS_DUEL = {
    "ruleset": "flurry",
    "options": {"round_limit": 100_000},
    "fighters": [{"id": each, "sheet": {"health": 999, "armour": 1}} for each in ("ana", "bo")],
}


@cache
def duel_of(events: int) -> InMemoryFight:
    """Both take every default, and the GM heals them now and then so that it goes on."""
    entropy = random.Random(events).randbytes
    table = InMemoryFight(parse(Encounter, _ENDLESS_DUEL), entropy, DiceSource(_DICE_KEY, entropy))
    while table.fight.seq < events:
        prompt = table.fight.prompt
        assert prompt is not None
        fighter = prompt.whole.fighter or GM
        if (table.fight.state.fighters[fighter].health or 0) < _HEAL_BELOW:
            table.send(GM, {"type": "heal", "fighter": fighter, "amount": 999})
        else:
            table.send(
                fighter, {"type": "answer", "prompt": prompt.id, "option": prompt.whole.default}
            )
    return table


async def install(store: Store, table: InMemoryFight) -> str:
    """Gives the GM's token."""

    async def pages() -> AsyncIterator[Sequence[Entry]]:
        for start in range(0, len(table.logged), PAGE):
            yield entries(table.logged[start : start + PAGE])

    issued, hashes = tokens.issue([GM])
    dice = {tokens.DICE_KEY: _DICE_KEY, tokens.EPOCH: (await store.epoch()).encode()}
    await store.logs.install(table.fight.id, pages(), hashes | dice)
    return issued[GM]
