"""`haymaker serve` as its host meets it."""

import re
import socket
import subprocess

from haymaker_server.auth.tokens import new_run_key
from tests.support.redis_server import free_port
from tests.support.server import DUEL, HAYMAKER, ServerProcess, clean_environment


def fails(*flags, **environment):
    done = subprocess.run(
        [*HAYMAKER, "serve", *flags],
        env=clean_environment(**environment),
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert done.returncode != 0
    return done.stderr


async def test_the_host_key_is_made_and_shown_once_and_the_store_is_named(tmp_path):
    async with ServerProcess(tmp_path, HAYMAKER_HOST_KEY="") as server:
        (key,) = set(re.findall(r"\b[0-9a-f]{48}\b", server.output))
        assert server.url.startswith("http://127.0.0.1:")
        assert "SQLite" in server.output
        assert str(tmp_path / "data") in server.output
        first_run = server.output
        await server.restart()
        assert key not in server.output.removeprefix(first_run)
        assert (await server.request("POST", "/v1/fights", key, json=DUEL)).status_code == 201
        assert (await server.request("POST", "/v1/fights", "other", json=DUEL)).status_code == 401


async def test_a_public_url_starts_every_link_and_may_come_from_a_variable(tmp_path):
    async with ServerProcess(tmp_path, HAYMAKER_PUBLIC_URL="https://example.org/") as server:
        fight = await server.create()
    link = f"https://example.org/fights/{fight.id}#{fight.tokens['ana']}"
    assert fight.created["links"]["seats"]["ana"] == link


async def test_a_change_of_address_is_explained_once_there_are_links(tmp_path):
    async def warned(address):
        earlier = len(server.output)
        server._flags = ["--public-url", address]
        await server.restart()
        return re.findall("address has changed.*", server.output[earlier:])

    async with ServerProcess(tmp_path, None, "--public-url", "https://old.example") as server:
        fight = await server.create()
        (warning,) = await warned("https://new.example")
        assert re.search("https://old.example .* https://new.example ", warning)
        assert (await fight.request("GET", "/links")).json()["base"] == "https://new.example"
        assert await warned("https://new.example") == []


async def test_a_key_from_an_earlier_run_is_refused_with_the_reason(site):
    fight = await site.create()
    for path in ("/v1/fights", f"/v1/fights/{fight.id}"):
        refused = await site.request("GET", path, new_run_key())
        assert refused.status_code == 401
        assert "only until the server stopped" in refused.json()["message"]


async def test_only_sharing_listens_beyond_the_loopback_address(tmp_path):
    def answers_elsewhere(port):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.2", port)) == 0

    async with ServerProcess(tmp_path / "private") as server:
        assert not answers_elsewhere(server.port)
    async with ServerProcess(tmp_path / "shared", None, "--share") as server:
        assert answers_elsewhere(server.port)
        base = re.search(r"links will start with (\S+)", server.output)[1]
        assert "0.0.0.0" not in base
        assert (await server.create()).created["links"]["gm"].startswith(f"{base}/fights/")


async def test_a_redis_that_could_lose_fights_draws_a_warning_that_names_the_setting(
    tmp_path, redis_url
):
    async with ServerProcess(tmp_path, redis_url) as server:
        assert re.search(r"(?i)warning.*appendonly", server.output)


def test_a_redis_that_cannot_be_reached_is_one_line_without_its_password():
    port = free_port()
    (line,) = fails("--port", "0", "--store", f"redis://:hunter2@127.0.0.1:{port}").splitlines()
    assert str(port) in line
    assert "hunter2" not in line


def test_a_port_that_is_taken_is_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        (line,) = fails("--data", str(tmp_path), HAYMAKER_PORT=port).splitlines()
    assert f"port {port}" in line
