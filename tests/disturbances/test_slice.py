"""A short slice of `make disturbances`. To save time, its server restarts inside this process."""

import pytest

from tests.disturbances.devices import DEVICES
from tests.disturbances.host import Host
from tests.disturbances.run import disturb


@pytest.mark.parametrize(("client", "count"), [("python", 12), ("typescript", 12), ("page", 2)])
async def test_an_honest_host_is_not_accused_and_every_proof_passes(tmp_path, client, count):
    async with Host(tmp_path) as server, DEVICES[client](tmp_path / "kept") as device:
        tally = await disturb(server, device, count, seed=1)
    assert tally["all"] == count
    assert tally["proofs that pass"]
    assert tally["in an open draw"]
