"""`haymaker serve` in a process whose clock can be stepped, and whose store can be broken.

Each is forked from one that has already imported the server, since a run starts hundreds.
"""

import multiprocessing
import os
import re
import signal
import time

from haymaker_server.cli import main
from haymaker_server.stores.redis.log_scripts import APPEND
from haymaker_server.stores.redis.pipeline import Script
from tests.support.server import HOST_KEY, Site, clean_environment, eventually

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload(
    ["haymaker_server.cli.serve", "haymaker_server.stores.redis.store", __name__]
)

_HEAD_CHECK = "if seq ~= after[1] or hash ~= after[2] then return {'conflict', seq} end"
_OVERWRITE = """
if after[1] > 0 and after[1] < seq then
  for n = after[1] + 1, seq do redis.call('XDEL', events, n .. '-0') end
  redis.call('XSETID', events, after[1] .. '-0', 'MAXDELETEDID', '0-1')
  seq, hash = after[1], after[2]
end
"""
SABOTAGES = {
    # A node that is behind writes over what it has missed.
    "fencing": (_HEAD_CHECK, _OVERWRITE + _HEAD_CHECK),
    # A command that is sent again is stored again.
    "ids": ("if command and known[2] then", "if false then"),
}


def sabotaged(how):
    """The script that appends, with one of its checks broken."""
    sound, broken = SABOTAGES[how]
    assert sound in APPEND.source
    return Script(APPEND.source.partition("\n")[2].replace(sound, broken))


class Node(Site):
    def __init__(self, folder, flags, sabotage=None):
        self._log = folder / "output.log"
        self._flags = ["serve", "--port", "0", "--data", str(folder / "data"), *flags]
        self._sabotage = sabotage
        self.clock = _forks.RawValue("d", 0)
        """The seconds by which its time of day is ahead. It keeps them across a restart."""
        self.process = None
        folder.mkdir(parents=True)
        self._log.touch()

    @property
    def output(self):
        return self._log.read_text()

    async def start(self):
        """Return whether it came up. One that finds no Redis exits."""
        earlier = len(self.output)
        arguments = (self._flags, self._log, self.clock, self._sabotage)
        self.process = _forks.Process(target=_serve, args=arguments)
        self.process.start()

        def announced():
            return re.search(r"serving at (http://\S+:(\d+))", self.output[earlier:])

        async def settled():
            return announced() or not self.process.is_alive()

        await eventually(settled)
        if found := announced():
            self.url, self.port = found[1], int(found[2])
        return bool(found)

    def kill(self):
        if self.process is not None:
            self.process.kill()
            self.process.join()

    def pause(self):
        os.kill(self.process.pid, signal.SIGSTOP)

    def resume(self):
        os.kill(self.process.pid, signal.SIGCONT)


def _serve(words, log, clock, sabotage):
    output = os.open(log, os.O_WRONLY | os.O_APPEND)
    for stream in (1, 2):
        os.dup2(output, stream)
    environment = clean_environment(HAYMAKER_HOST_KEY=HOST_KEY)
    os.environ.clear()
    os.environ.update(environment)
    true_ns = time.time_ns
    time.time_ns = lambda: true_ns() + int(clock.value * 1e9)
    time.time = lambda: time.time_ns() / 1e9
    if sabotage:
        vars(APPEND).update(vars(sabotaged(sabotage)))
    raise SystemExit(main(words))
