"""What the fuzzers share: a real server with a blocking client, and values of every kind."""

import asyncio
import os
from contextlib import contextmanager

import httpx
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from haymaker_server.wire.errors import STATUS
from tests.production.probes import logged
from tests.support.server import DUEL, HOST_KEY, PATIENCE, ServerProcess

# HAYMAKER_TEST_FUZZ=20 tries twenty times as many examples.
_EFFORT = int(os.environ.get("HAYMAKER_TEST_FUZZ", 1))
REFUSALS = {code.value for code, status in STATUS.items() if status < 500}
RULESETS = ("flurry", "aftermath")

NUMBERS = [-(2**63), -1, 0, 1, 2, 7, 1000, 100_000, 2**31, 2**53, 2**64 - 1, 1.0, 0.5, 1e308]
WORDS = ["", " ", "ana", "bo", "gm", "@server", "{a}", "\0", "\u202e", "\u00b2", "x" * 3000]
SCALARS = st.none() | st.booleans() | st.sampled_from(NUMBERS + WORDS) | st.text(max_size=5)


def seeded(examples):
    return settings(
        max_examples=examples * _EFFORT,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )


def nested(leaves, keys=None):
    keys = st.sampled_from(WORDS) if keys is None else keys
    return st.recursive(
        leaves,
        lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=2),
        max_leaves=4,
    )


def places(value):
    """Each container within a value, with each of its keys."""
    keys = value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


@st.composite
def spliced(draw, data):
    # The length depends on the server's dice, and what is drawn must not.
    at = draw(st.integers(0, 999)) % (len(data) + 1)
    return data[:at] + draw(st.binary(max_size=4)) + data[at + draw(st.integers(0, 4)) :]


class Target:
    def __init__(self, url, http):
        self.url, self.http = url, http

    def request(self, method, path, token=HOST_KEY, **more):
        return self.http.request(method, path, headers={"Authorization": f"Bearer {token}"}, **more)

    def create(self, ruleset="flurry", **changes):
        ana, bo = ({**each, "sheet": {}} for each in DUEL["fighters"])
        fighters = [ana, bo | {"hidden": True}]
        encounter = {"ruleset": ruleset, "fighters": fighters} | changes
        return self.request("POST", "/v1/fights", json=encounter).raise_for_status().json()

    def create_campaign(self):
        party = {"ruleset": "flurry", "characters": [{"name": "Ana"}, {"name": "Bo"}]}
        return self.request("POST", "/v1/campaigns", json=party).raise_for_status().json()


@contextmanager
def target_in(folder):
    server = asyncio.run(ServerProcess(folder, None, "--log-format", "json").start())
    try:
        with httpx.Client(base_url=server.url, timeout=PATIENCE, trust_env=False) as http:
            yield Target(server.url, http)
    finally:
        server.kill()
    assert [line for line in logged(server) if line["level"] == "error"] == []
