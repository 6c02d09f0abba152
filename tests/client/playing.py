"""Encounters and moves that the client's tests share."""

import asyncio

from haymaker import audit
from haymaker.log import fightfile
from tests.support.server import DUEL, HAYMAKER, HOST_KEY, PATIENCE, clean_environment

PATIENT = {"witness_wait": 60}
SOLO = {
    "ruleset": "flurry",
    "start": True,
    "options": PATIENT,
    "fighters": [f | {"seat": "ana", "sheet": {"health": 999}} for f in DUEL["fighters"]],
}
"""Ana's seat runs both, and neither will fall."""


async def until(fight, condition):
    async with asyncio.timeout(PATIENCE):
        await fight.until(condition)


async def answer(fight):
    """Give the open prompt its default, and wait for what comes of it."""
    await until(fight, lambda: fight.prompt)
    await fight.answer(fight.prompt)
    await until(fight, lambda: fight.prompt or fight.finished)


async def roll(fight):
    """A free roll's event, once it is made."""
    called = (await fight.send("roll", dice="2d6"))[0].seq

    def made():
        return next((event for event in fight.events[called:] if event.level), None)

    await until(fight, made)
    return made()


async def play_out(fight):
    async for prompt in fight.prompts():
        await fight.answer(prompt)


def of_type(fight, kind):
    return [event for event in fight.events if event.type == kind]


def notices(fight):
    return [notice.kind for notice in fight.notices]


async def audited(hosted, *receipts):
    exported = (await hosted.request("GET", "/export")).content
    return audit.verify(fightfile.read(exported), receipts=receipts)


async def started(*words, folder, program=HAYMAKER, **more):
    """A command whose home is `folder`, so that it keeps nothing in the user's own."""
    home = {"HOME": str(folder), "XDG_DATA_HOME": str(folder), "TERM": "xterm"}
    environment = clean_environment(HAYMAKER_HOST_KEY=HOST_KEY, **home)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE)
    return await asyncio.create_subprocess_exec(
        *program, *map(str, words), cwd=folder, env=environment, **pipes | more
    )


async def run(*words, typed="", **setting):
    """Gives the exit status, the output and the errors."""
    process = await started(*words, **setting)
    try:
        output, errors = await process.communicate(typed.encode())
    finally:
        if process.returncode is None:
            process.kill()
    return process.returncode, output.decode(), errors.decode()
