"""`make disturbances` runs the whole seeded run for each client, and prints what happened.

The server is a real process, and each restart begins with SIGKILL.
"""

import argparse
import asyncio
import tempfile
import time
from pathlib import Path

from tests.disturbances.devices import DEVICES
from tests.disturbances.run import disturb
from tests.support.server import ServerProcess

COUNTS = {"python": 1000, "typescript": 1000, "page": 100}


async def main(arguments):
    for client in arguments.client or COUNTS:
        began, count = time.monotonic(), arguments.count or COUNTS[client]
        with tempfile.TemporaryDirectory() as folder:
            kept = Path(folder, "receipts")
            async with ServerProcess(folder) as server, DEVICES[client](kept) as device:
                tally = await disturb(server, device, count, arguments.seed)
        print(f"{client}, seed {arguments.seed}: no fault in {time.monotonic() - began:.0f} s")
        print(
            "".join(f"  {number:>5} {what}\n" for what, number in tally.most_common()), flush=True
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--client", action="append", choices=COUNTS)
    parser.add_argument("--count", type=int)
    parser.add_argument("--seed", type=int, default=1)
    asyncio.run(main(parser.parse_args()))
