"""A client that a common generator makes from the OpenAPI document can play."""

import asyncio
import importlib
import json
import re
import subprocess
from pathlib import Path

from tests.production.probes import chat
from tests.support.server import DUEL, HOST_KEY, frame

GENERATOR = Path(__file__).parents[2] / ".tools/openapi/bin/openapi-python-client"
"""tests/get_generator.sh installs it."""


async def test_a_generated_client_creates_commands_and_lists_a_fight(site, tmp_path, monkeypatch):
    document = (await site.request("GET", "/openapi.json")).text
    assert not re.search(r'"items": ?false|"discriminator"', document)
    row = json.loads(document)["components"]["schemas"]["Row"]
    assert row["properties"]["created"]["format"] == "int64"
    (tmp_path / "api.json").write_text(document)
    (tmp_path / "config.yaml").write_text("post_hooks: []")
    flags = [
        "--path",
        "api.json",
        "--config",
        "config.yaml",
        "--meta",
        "none",
        "--output-path",
        "generated",
    ]
    done = await asyncio.to_thread(
        subprocess.run,
        [GENERATOR, "generate", *flags],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    left_out = re.findall(r".*(?:will not be|omitted|Unable to).*", done.stdout + done.stderr)
    assert (done.returncode, left_out) == (0, []), done.stderr

    monkeypatch.syspath_prepend(tmp_path)

    def generated(name):
        return importlib.import_module(f"generated.{name}")

    models = generated("models")
    options = {"httpx_args": {"trust_env": False}}
    async with generated("client").AuthenticatedClient(site.url, HOST_KEY, **options) as host:
        encounter = models.Encounter.from_dict(DUEL)
        made = await generated("api.fights.create_fight").asyncio(client=host, body=encounter)
        listing = await generated("api.archive.list_fights").asyncio(client=host, fighter="an")
    assert [fight.id for fight in listing.fights] == [made.id]
    async with generated("client").AuthenticatedClient(site.url, made.tokens.gm, **options) as gm:
        said = models.CommandFrame.from_dict(frame(chat("Hello")))
        update = await generated("api.fights.send_command").asyncio(made.id, client=gm, body=said)
    assert [event.text for event in update.events] == ["Hello"]
