"""The terminal whispers, rolls in secret and sends reserves in, and the client checks the dice."""

import pytest

from haymaker.kernel.refusals import Refusal
from haymaker_client import connect
from haymaker_client.terminal.slash import run_command

FIGHTERS = [
    {"id": "ana", "name": "Old Ana"},
    {"id": "bo"},
    {"name": "Grey Wolf", "count": 4, "reserve": True},
]


async def typed(fight, line):
    name, _, text = line.partition(" ")
    lines = await run_command(fight, name[1:], text, None)
    return ["".join(words for _, words in each) for each in lines]


async def test_secrets_from_the_terminal(site):
    hosted = await site.create(fighters=FIGHTERS)
    async with (
        connect(hosted.link("gm"), witness=False) as gm,
        connect(hosted.link("ana"), witness=False) as ana,
    ):
        await typed(gm, "/whisper old ana Look  behind you")
        await typed(gm, "/secret 2d6+1 Spot needed=8")
        await ana.until(lambda: ana.events[-1].type == "secret_rolled")
        whisper, roll = ana.events[-2:]
        assert (whisper["text"], roll.level) == ("Look  behind you", "sealed")
        assert (gm.events[-1].level, gm.events[-1]["label"]) == ("committed", "Spot")
        await typed(gm, f"/unseal roll={roll.seq}")
        await ana.until(lambda: roll.level == "committed")
        assert roll["total"] == gm.events[roll.seq - 1]["total"]
        assert "(Spot) of 2d6+1" in ana.narrate(ana.events[-1])

        for seat, line in [
            (gm, "/send_in Grey Wolf 1 Gray Wolf 2"),
            (gm, "/whisper Look out"),
            (gm, "/roll d20 secret"),
            (ana, "/reserves"),
        ]:
            with pytest.raises(Refusal):
                await typed(seat, line)
        await typed(gm, "/send_in Grey Wolf 1, grey-wolf2 reason=From the trees")
        assert (await typed(gm, "/reserves"))[1].startswith("  Grey Wolf 3 (grey-wolf3)")
        await typed(gm, "/remove_fighter Grey Wolf 4")
        await typed(gm, "/move_fighter Grey Wolf 3 4,0")
        await typed(gm, "/send_in all")
        assert await typed(gm, "/reserves") == ["Nobody lies in wait."]
        await ana.until(lambda: len(ana.state["fighters"]) == 5)
