"""Plays one seat with whichever `haymaker_client` is on the path. See `released_player`.

It reads one JSON request a line, and prints one JSON reply to each. An alarm ends the process.
"""

import asyncio
import json
import sys

import haymaker_client
from haymaker_client import Diverged, Refusal, connect


async def catch_up(fight, head):
    await fight.until(lambda: fight.head.seq >= head and not fight.awaited_witnesses)


async def carry_out(fight, request):
    await catch_up(fight, request["head"])
    if command := request.get("command"):
        try:
            if (kind := command.pop("type")) == "answer":
                await fight.answer(fight.prompt, command.pop("option"), **command)
            else:
                await fight.send(kind, **command)
        except Diverged:
            raise
        except Refusal as refusal:
            return {"refused": refusal.code, "message": refusal.message}
        await catch_up(fight, fight.head.seq)
    return {
        "prompt": fight.my_prompt and fight.my_prompt.id,
        "notices": [[notice.kind, notice.message] for notice in fight.notices],
        "narration": [fight.narrate(event) for event in fight.events] if request["last"] else None,
        "vouched": [event.seq for event in fight.events if event.level and event.vouched],
    }


async def main(link, receipt):
    async with connect(link, receipt=receipt, patience=60) as fight:
        print(json.dumps({"client": haymaker_client.__file__}), flush=True)
        while line := await asyncio.to_thread(sys.stdin.readline):
            print(json.dumps(await carry_out(fight, json.loads(line))), flush=True)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
