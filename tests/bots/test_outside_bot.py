import asyncio
import runpy
from pathlib import Path

from tests.support.server import PATIENCE

EXAMPLE = Path(__file__).parents[2] / "examples" / "outside_bot.py"


async def test_the_example_is_short_and_plays_its_seat_to_the_end(site, capsys):
    assert len(EXAMPLE.read_text().splitlines()) < 40
    fighters = [
        {"id": "ana", "side": "red", "sheet": {"bod": 15, "health": 999}},
        {"id": "thug", "side": "blue", "sheet": {"health": 1}, "control": "bot", "count": 2},
    ]
    fight = await site.create(fighters=fighters)
    async with asyncio.timeout(PATIENCE):
        await runpy.run_path(str(EXAMPLE))["play"](fight.link("ana"))
    assert capsys.readouterr().out == "Winner: 'red'\n"
    assert "ana" in {e.get("by") for e in await fight.events() if e["type"] == "option_chosen"}
