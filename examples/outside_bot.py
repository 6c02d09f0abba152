"""A bot that plays one seat from outside the server: python examples/outside_bot.py LINK"""

import asyncio
import sys

from haymaker_client import Code, LiveFight, Option, Prompt, Refusal, connect


def choose(fight: LiveFight, prompt: Prompt) -> Option:
    """Take the rules' first suggestion, but aim it at the foe who looks worst."""
    fighters, first = fight.state["fighters"], prompt.options[0]
    shapes = ["spent", "badly_hurt", "hurt", "unhurt"]
    side = fighters[prompt.fighter]["side"] if prompt.fighter else None
    foes = {key for key, them in fighters.items() if them["side"] != side}
    alike = [each for each in prompt.options if each.action == first.action and each.target in foes]
    return min(alike, key=lambda each: shapes.index(fighters[each.target]["shape"]), default=first)


async def play(link: str) -> None:
    async with connect(link) as fight:
        async for prompt in fight.prompts():
            try:
                await fight.answer(prompt, choose(fight, prompt))
            except Refusal as refusal:
                # The GM may get in first, with a ruling or a pause.
                if refusal.code not in (Code.STALE_PROMPT, Code.PAUSED):
                    raise
        print(f"Winner: {fight.state['winner']!r}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        asyncio.run(play(sys.argv[1]))
    except Refusal as refusal:
        sys.exit(str(refusal))
