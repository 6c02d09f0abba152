"""Ways to look at a running server."""

import asyncio
import json

from prometheus_client.parser import text_string_to_metric_families

from haymaker import audit
from haymaker.log import fightfile
from tests.support.server import eventually


async def until(condition):
    async def probe():
        return condition()

    return await eventually(probe)


async def scrape(site):
    """Each sample's value, by its name and its labels' values."""
    response = await site.request("GET", "/metrics")
    assert response.status_code == 200
    return {
        (sample.name, *(value for _, value in sorted(sample.labels.items()))): sample.value
        for family in text_string_to_metric_families(response.text)
        for sample in family.samples
    }


def logged(server):
    return [json.loads(line) for line in server.output.splitlines() if line.startswith("{")]


async def exit_status(server):
    return await asyncio.to_thread(server.process.wait, 30)


async def verdict(fight):
    return audit.verify(fightfile.read((await fight.request("GET", "/export")).content)).verdict


def chat(text):
    return {"type": "chat", "text": text}


def chats(events):
    return [event["text"] for event in events if event["type"] == "chat_posted"]


async def stored_in_the_end(socket, command, id):
    """Send it until it is not refused. Each refusal must say that this may work."""

    async def settled():
        frame = await socket.command(command, id)
        assert frame["type"] != "refused" or frame["retry"], frame
        return frame["type"] != "refused" and frame

    return await eventually(settled)
