"""deploy/: Redis and the proxy are run as Compose would run them, and the rest is linted."""

import asyncio
import os
import re
import shlex
import shutil
import ssl
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import httpx
import pytest
import yaml
from hatchling.builders.wheel import WheelBuilder

from tests.chaos.tables import insist
from tests.production.probes import chat, chats, logged, stored_in_the_end, verdict
from tests.support.redis_server import TOOLS, free_port, with_redis_cli
from tests.support.server import (
    HOST_KEY,
    ServerProcess,
    Site,
    clean_environment,
    eventually,
    frame,
)

ROOT = Path(__file__).resolve().parents[2]
DEPLOY = ROOT / "deploy"
PASSWORD = "the-redis-password"
_SEARCHED = os.pathsep.join([str(TOOLS), str(Path(sys.executable).parent), os.environ["PATH"]])


def tool(name):
    return shutil.which(name, path=_SEARCHED) or pytest.fail(f"No {name}; run make tools")


def run(*command, **more):
    return subprocess.run(command, capture_output=True, text=True, **more)


def composed(folder, file="compose.yaml", **settings):
    """Compose's own reading of the file, with env.example filled in."""
    filled = folder / "filled.env"
    lines = [f"{name}={value}\n" for name, value in settings.items()]
    filled.write_text((DEPLOY / "env.example").read_text() + "".join(lines))
    alone = shutil.which("docker-compose", path=_SEARCHED)
    compose = [alone] if alone else [tool("docker"), "compose"]
    files = ["--env-file", filled, "--file", DEPLOY / file]
    return run(*compose, *files, "config", env=clean_environment())


def dockerfile(instruction):
    text = (DEPLOY / "Dockerfile").read_text().replace("\\\n", "")
    return [line.split() for line in re.findall(rf"^{instruction} (.*)", text, re.MULTILINE)]


def redis_settings(service):
    _, _, *flags = service["command"]
    given = {flag[2:]: value for flag, value in zip(flags[::2], flags[1::2], strict=True)}
    return {"include": f'"{DEPLOY / "redis.conf"}"', **given}


def node_environment(service):
    built_in = dict(each.split("=") for each in dockerfile("ENV")[-1] if "HAYMAKER" in each)
    return built_in | service["environment"] | {"HAYMAKER_HOST": "127.0.0.1"}


def start_proxy(stack, folder, environment, certificate):
    """With our certificate and on loopback, where a deployment fetches its own and is public."""
    own = {
        "CADDY_OPTIONS": "auto_https off",
        "CADDY_TLS": f"tls {certificate} {certificate}\nbind 127.0.0.1",
        **dict.fromkeys(["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"], str(folder)),
    }
    command = [tool("caddy"), "run", "--adapter", "caddyfile", "--config", DEPLOY / "Caddyfile"]
    proxy = stack.enter_context(subprocess.Popen(command, env=environment | own))
    stack.callback(proxy.kill)
    return proxy


async def test_the_deployment_plays_over_tls_and_outlives_a_node_and_its_redis(
    tmp_path, stack, own_redis, certificates
):
    ca, certificate = certificates
    domain = f"127.0.0.1:{free_port()}"
    read = composed(
        tmp_path, HAYMAKER_DOMAIN=domain, HAYMAKER_HOST_KEY=HOST_KEY, REDIS_PASSWORD=PASSWORD
    )
    assert read.returncode == 0, read.stderr
    services = yaml.safe_load(read.stdout)["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]

    redis = own_redis("redis", redis_settings(services["redis"]))
    nodes = []
    for address in services["proxy"]["environment"]["HAYMAKER_NODES"].split():
        name = address.partition(":")[0]
        environment = node_environment(services[name])
        store = environment["HAYMAKER_STORE"].replace("@redis:6379", f"@127.0.0.1:{redis.port}")
        nodes.append(ServerProcess(tmp_path / name, **environment | {"HAYMAKER_STORE": store}))
    await asyncio.gather(*map(stack.enter_async_context, nodes))
    upstreams = " ".join(f"127.0.0.1:{node.port}" for node in nodes)
    environment = services["proxy"]["environment"] | {"HAYMAKER_NODES": upstreams}
    proxy = start_proxy(stack, tmp_path, environment, certificate)
    site = Site()
    site.url, site.tls = f"https://{domain}", ssl.create_default_context(cafile=ca)

    async def ready():
        assert proxy.poll() is None
        with suppress(httpx.TransportError):
            return (await site.request("GET", "/readyz")).is_success

    await eventually(ready)
    assert [line for node in nodes for line in logged(node) if "Redis has" in line["message"]] == []
    assert (await site.request("GET", "/metrics")).status_code == 404
    fight = await site.create()
    assert fight.created["links"]["gm"] == fight.link("gm")
    async with fight.socket("ana") as ana, fight.connect(origin=site.url):
        await ana.command(chat("before"))

    nodes[0].kill()
    async with fight.socket("ana") as ana:
        redis.kill()
        path = f"/v1/fights/{fight.id}/commands"
        refused = await site.request("POST", path, fight.tokens["ana"], json=frame(chat("no")))
        assert (refused.status_code, refused.json()["retry"]) == (503, True)
        await asyncio.to_thread(redis.start)
        await stored_in_the_end(ana, chat("after"), "after")
    await insist(site, "GET", "/readyz")
    await fight.play()
    assert chats(await fight.events()) == ["before", "after"]
    assert await verdict(fight) == "pass"

    nodes[1].kill()
    refused = await site.request("GET", "/v1/fights")
    assert (refused.status_code, refused.headers["retry-after"]) == (503, "1")
    assert (refused.json()["code"], refused.json()["retry"]) == ("unavailable", True)


async def test_the_cluster_deployment_forms_once_and_plays(tmp_path, stack, own_redis):
    read = composed(
        tmp_path, "compose.cluster.yaml", HAYMAKER_HOST_KEY=HOST_KEY, REDIS_PASSWORD=PASSWORD
    )
    assert read.returncode == 0, read.stderr
    services = yaml.safe_load(read.stdout)["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]

    places = {}
    for name, service in services.items():
        if name.startswith("redis"):
            place = f"127.0.0.1:{own_redis(name, redis_settings(service)).port}"
            address = service["networks"]["store"]["ipv4_address"]
            places |= {f"{name}:6379": place, f"{address}:6379": place}
    forming = services["form-cluster"]
    shell, script, *members = forming["command"]
    command = [shell, DEPLOY / script.lstrip("/"), *map(places.get, members)]
    for first in (True, False):
        formed = run(*command, env=with_redis_cli(forming["environment"]), timeout=60)
        assert formed.returncode == 0, formed.stdout + formed.stderr
        assert ("All 16384 slots covered" in formed.stdout) == first

    environment = node_environment(services["node1"])
    store = re.sub(r"redis\d:6379", lambda seed: places[seed[0]], environment["HAYMAKER_STORE"])
    node = ServerProcess(tmp_path / "node", **environment | {"HAYMAKER_STORE": store})
    await stack.enter_async_context(node)
    assert [line for line in logged(node) if line["level"] != "info"] == []
    fight = await node.create()
    await fight.play(3)
    assert await verdict(fight) == "pass"


@pytest.mark.parametrize("file", ["compose.yaml", "compose.cluster.yaml"])
def test_compose_will_not_start_without_its_secrets(tmp_path, file):
    refused = composed(tmp_path, file)
    assert refused.returncode != 0
    assert "set it in .env" in refused.stderr


def test_the_dockerfile_is_clean_and_not_root():
    linted = run(tool("hadolint"), DEPLOY / "Dockerfile")
    assert (linted.returncode, linted.stdout) == (0, "")
    assert int(dockerfile("USER")[-1][0]) > 0


def test_what_the_dockerfile_copies_builds_the_whole_package(tmp_path):
    for *sources, destination in dockerfile("COPY"):
        for source in () if sources[0].startswith("--from") else sources:
            copy = shutil.copytree if (ROOT / source).is_dir() else shutil.copy
            copy(ROOT / source, tmp_path / destination)

    def packaged(root):
        (wheel,) = WheelBuilder(str(root)).build(directory=tmp_path / "dist", versions=["standard"])
        with zipfile.ZipFile(wheel) as packed:
            return {name for name in packed.namelist() if "__pycache__" not in name}

    assert packaged(tmp_path) == packaged(ROOT)


def test_the_systemd_unit_is_clean(tmp_path):
    """systemd insists that the program exists, so the copy names this installation."""
    text = (DEPLOY / "haymaker.service").read_text()
    program, subcommand = shlex.split(re.search("^ExecStart=(.*)", text, re.MULTILINE)[1])
    assert subcommand == "serve"
    unit = tmp_path / "haymaker.service"
    unit.write_text(text.replace(program, tool("haymaker")))
    if sys.platform == "linux":
        linted = run(tool("systemd-analyze"), "verify", "--man=no", unit)
        assert linted.returncode == 0, linted.stderr
        assert "haymaker.service" not in linted.stderr
