import json
import logging
import re

import pytest

from haymaker_server.process.log_setup import LogSettings
from tests.production.probes import chat, exit_status, logged, scrape, until
from tests.support.server import HOST_KEY, ServerProcess

PASSWORD = "a-redis-password"


async def test_metrics_count_play_and_name_no_fight(site):
    fight = await site.create()
    async with fight.socket("ana") as ana:
        for command, id in [(chat("a secret plan"), "1"), (chat("again"), "1"), (chat(""), "2")]:
            await ana.command(command, id)
        samples = await scrape(site)
    for outcome, count in {"stored": 1, "repeat": 1, "invalid": 1, "internal": 0}.items():
        assert samples["haymaker_commands_total", outcome, "0"] == count
    assert samples["haymaker_command_seconds_count", "0"] == 3
    for name in ("haymaker_sockets", "haymaker_fights_in_memory", "haymaker_events_total"):
        assert samples[name, "0"] == 1
    assert not re.search(f"{fight.id}|secret plan", str(samples))


@pytest.mark.parametrize("key", [None, "the-metrics-key"])
async def test_metrics_need_a_key_through_a_proxy_or_once_one_is_set(node, key):
    site = await node(metrics_key=key)

    async def allowed(token, **headers):
        return (await site.request("GET", "/metrics", token, headers=headers)).is_success

    assert await allowed(None) == (key is None)
    assert not await allowed(None, **{"X-Forwarded-For": "127.0.0.1"})
    assert await allowed(HOST_KEY, **{"X-Forwarded-For": "127.0.0.1"})
    assert await allowed("the-metrics-key") == (key is not None)
    assert (await site.request("GET", "/v1/fights", "the-metrics-key")).status_code == 401


async def test_json_logs_tell_of_trouble_and_hold_no_secret(tmp_path, own_redis, stack):
    redis = own_redis("redis", {"requirepass": PASSWORD})
    url = redis.url.replace("//", f"//:{PASSWORD}@")
    server = ServerProcess(tmp_path, url, HAYMAKER_LOG_FORMAT="json")
    await stack.enter_async_context(server)
    issued = (await server.request("POST", "/v1/keys", json={"name": "A guest"})).json()
    fight = await server.create()
    await fight.play(3)
    await fight.request("GET", f"?token={fight.tokens['gm']}", "a-mistyped-token")
    with redis.client(password=PASSWORD) as client:
        dice_key = client.hget(f"haymaker:{{{fight.id}}}:secrets", "dice_key")
        signing_key = client.hget("haymaker:settings", "signing_key")
        client.xdel(f"haymaker:{{{fight.id}}}:events", "3-0")
    assert (await fight.request("GET", "/export")).json()["code"] == "damaged"
    redis.kill()
    await until(lambda: "not answering" in server.output)
    server.process.terminate()
    assert await exit_status(server) == 0

    lines = logged(server)
    assert len(lines) == len(server.output.splitlines()) - 2, "all but the banner is JSON"
    assert all({"time", "level", "message", "pid"} <= line.keys() for line in lines)
    assert [line["fight"] for line in lines if line["level"] == "error"] == [fight.id]
    assert issued["id"] in [line.get("key") for line in lines]
    secrets = [PASSWORD, HOST_KEY, "a-mistyped-token", issued["key"], *fight.tokens.values()]
    assert not [s for s in [*secrets, dice_key.hex(), signing_key.hex()] if s in server.output]


@pytest.mark.parametrize("form", ["text", "json"])
def test_a_secret_that_an_exception_quotes_is_scrubbed(form, capsys, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    LogSettings(form, "warning").open([HOST_KEY])
    logging.captureWarnings(False)
    quoted = ["ab" * 24, b"\xabwords" * 5, HOST_KEY, "redis://:words@host", "/webhooks/1/words"]
    logging.getLogger("haymaker").error("one\nline\x1b[2J", exc_info=ValueError(quoted))
    written = capsys.readouterr().err
    assert not re.search(f"abab|words|{HOST_KEY}|\x1b|^line", written, re.MULTILINE)
    assert "ValueError" in (json.loads(written)["exception"] if form == "json" else written)
