"""Seats the Python client of release 0.1.0, from git history, in a fight on today's server.

    fight = await site.create(options=PATIENT)
    async with released_player(fight, "ana") as ana:
        await ana.play(3)
        await fight.do("gm", "damage", fighter="bo", amount=1)
        await ana.send("roll", dice="2d6")
        await ana.play()

Leaving the block fails the test if the client raised an alarm or gave a notice, or if today's
`haymaker verify` does not pass the fight against the client's receipt.
"""

import asyncio
import json
import subprocess
import sys
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.history import environment_for, unpack
from tests.support.internals import verify

RELEASE = "da229f7"
PATIENT = {"witness_wait": 60}
"""Options under which a busy machine does not degrade a draw."""

_SEAT = Path(__file__).with_name("released_seat.py")


@cache
def _released_client():
    """Unpack the client once for each test process. The folder goes when the process ends."""
    folder = TemporaryDirectory()
    unpack(RELEASE, folder.name, "domain", "clients/python")
    return folder


class ReleasedPlayer:
    """A seat that the released Python client plays and witnesses."""

    def __init__(self, fight, process):
        self._fight, self._process = fight, process
        self.seen = None
        """Its latest reply: `prompt`, `notices`, `vouched`, and at the end `narration`."""

    async def catch_up(self):
        """Wait until it has checked the whole log, and no draw is open."""
        return await self._ask(None)

    async def send(self, kind, /, **fields):
        """Send a command from its seat, and wait for any dice that follow."""
        reply = await self._ask({"type": kind, **fields})
        assert "refused" not in reply, reply

    async def play(self, answers=10_000):
        """Give so many default answers, or play to the end. The GM answers for other seats."""
        for _ in range(answers):
            await self.catch_up()
            moment = await self._fight.read()
            if moment["finished"]:
                return
            if not (prompt := moment["prompt"]):
                continue
            answer = {"type": "answer", "option": prompt["default"]}
            if self.seen["prompt"] == prompt["id"]:
                refused = (await self._ask(answer)).get("refused")
            else:
                settled = await self._fight.command("gm", answer | {"prompt": prompt["id"]})
                refused = settled.get("code")
            # A bot or a standing order may have answered first.
            assert refused in (None, "stale_prompt", "draw_open"), refused
        await self.catch_up()

    async def _ask(self, command, last=False):
        request = {"head": (await self._fight.read())["head"], "command": command, "last": last}
        self._process.stdin.write(json.dumps(request).encode() + b"\n")
        reply = await self._reply()
        if "refused" not in reply:
            self.seen = reply
        return reply

    async def _reply(self):
        async with asyncio.timeout(60):
            line = await self._process.stdout.readline()
        assert line, "the released client stopped; its traceback is in the captured stderr"
        return json.loads(line)


@asynccontextmanager
async def released_player(fight, seat):
    """Seat the released client in a `Hosted` fight, and hold it to no false alarm."""
    source = Path(_released_client().name)
    with TemporaryDirectory() as folder:
        receipt = Path(folder, "receipt.json")
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", _SEAT, fight.link(seat), receipt),
            env=environment_for(source),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            limit=2**24,
        )
        try:
            player = ReleasedPlayer(fight, process)
            assert Path((await player._reply())["client"]).is_relative_to(source)
            yield player
            assert (await player._ask(None, last=True))["notices"] == []
            process.stdin.close()
            assert await process.wait() == 0
        finally:
            if process.returncode is None:
                process.kill()
                await process.wait()
        report = verify((await fight.request("GET", "/export")).content, receipt.read_bytes())
    assert report.verdict == "pass", (report.first_bad, report.checks)
    assert report.checks["receipt"].verdict == "pass"
