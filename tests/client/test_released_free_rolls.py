"""The clients of release 0.1.0, and today's, prove every face of every kind of free roll."""

import asyncio
import json
import sys

from haymaker_client import connect
from tests.support import history, released
from tests.support.server import DUEL

ROLLS = [
    {"dice": "4d6kh3 + 20d2! - 1d8"},
    {"dice": "1d20+73", "fighter": "bo"},
    {"dice": "2d10+4dF", "typed_faces": "0 7 + - 0 +"},
    {"dice": "1d20+73", "fighter": "bo", "faces": [9]},
]
PYTHON_CLIENT = """
import asyncio, json, sys
from haymaker_client import connect

async def main():
    async with connect(sys.argv[1]) as fight:
        print("seated", flush=True)
        await fight.until(lambda: fight.events[-1].type == "chat_posted")
        [fight.narrate(event) for event in fight.events]
        print(json.dumps([event.level for event in fight.events if event.level]))

asyncio.run(main())
"""
TYPESCRIPT_CHECKER = """
import { readFileSync } from "node:fs";
import { fromHex } from "./bytes.js";
import { DiceCheck } from "./draws.js";
import { History } from "./history.js";

const [history, dice] = [new History(), new DiceCheck()];
for (const [seq, body, hash] of JSON.parse(readFileSync(0, "utf8"))) {
  dice.see(history.extend([seq, fromHex(body), fromHex(hash)]));
}
if (dice.fault) throw dice.fault;
console.log(JSON.stringify([...dice.proofs.values()].map((proof) => proof.level)));
"""


async def started(*command, **more):
    pipes = dict.fromkeys(("stdin", "stdout"), asyncio.subprocess.PIPE)
    return await asyncio.create_subprocess_exec(*command, **pipes, **more)


async def output(process, given=b""):
    printed, _ = await process.communicate(given)
    assert process.returncode == 0
    return printed


async def typescript_levels(source, records, bundle):
    modules = history.ROOT / "clients/web/node_modules"
    build = await started(
        modules / ".bin/esbuild", "--bundle", "--platform=node", f"--outfile={bundle}",
        "--log-level=error",
        cwd=source / "clients/web/src/client",
        env=released.environment_for(source) | {"NODE_PATH": str(modules)},
    )  # fmt: skip
    await output(build, TYPESCRIPT_CHECKER.encode())
    written = json.dumps([[each.seq, each.body.hex(), each.hash.hex()] for each in records])
    return json.loads(await output(await started("node", bundle), written.encode()))


async def test_no_client_raises_an_alarm_at_a_free_roll(site, tmp_path):
    source = released.unpack(released.RELEASE, tmp_path, *history.PACKAGES, "clients/web/src")
    fighters = [{"id": "ana"}, {"id": "bo", "hidden": True}]
    options = {"dice": "table", "witness_wait": 60}
    fight = await site.create(DUEL, fighters=fighters, options=options, start=True)
    old = await started(
        sys.executable, "-c", PYTHON_CLIENT, fight.link("ana"), env=released.environment_for(source)
    )
    try:
        assert await old.stdout.readline() == b"seated\n"
        async with connect(fight.link("gm")) as gm:
            for roll in ROLLS:
                await gm.send("roll", **roll)
                await gm.until(lambda: gm.prompt)
            await gm.answer(gm.prompt, "roll")
            await gm.until(lambda: gm.events[-1].type == "prompt_opened")
            await gm.send("chat", text="Done")
            levels = [event.level for event in gm.events if event.level]
            records = [event.record for event in gm.events]
        assert json.loads(await output(old)) == levels
    finally:
        if old.returncode is None:
            old.kill()
            await old.wait()
    assert levels[-4:] == ["entered"] * 3 + ["witnessed"]
    assert levels[:-4] == ["witnessed"] * max(5, len(levels) - 4)
    for checker in (source, history.ROOT):
        assert await typescript_levels(checker, records, tmp_path / "check.cjs") == levels
