"""Honest logs with all that a table can do in them. Neither client may find fault with one.

`python -m tests.client.honest COUNT` writes them as msgpack, for the TypeScript client's tests.
"""

import sys

import msgspec

from haymaker import rules
from haymaker.kernel.table import GM, SPECTATOR
from haymaker.kernel.views import Viewer
from haymaker.referee.handlers import creation
from tests.support.random_play import EVERYTHING, RandomPlay


def honest_logs(count):
    """For each rule set, so many fights. Some are forks, and some are seen without their seals."""
    for ruleset in rules.current():
        for seed in range(count):
            play = RandomPlay(ruleset, seed, EVERYTHING, fighters=2 + seed % 2)
            if seed % 3 == 0:
                _fork(play)
            table = play.finish()
            viewer = Viewer.in_seat(GM if seed % 2 else SPECTATOR, table.fight.table)
            yield [viewer.record(each) for each in table.logged]


def _fork(play):
    for _ in range(10):
        if not play.done:
            play.step()
    prompt = play.table.fight.last_prompt
    play.table.act(GM, lambda tx: creation.fork(tx, "what-if", prompt, None))


if __name__ == "__main__":
    sys.stdout.buffer.write(msgspec.msgpack.encode(list(honest_logs(int(sys.argv[1])))))
