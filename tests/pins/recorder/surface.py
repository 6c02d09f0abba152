"""Records the public surface of the source, which is the working directory."""

import lzma
from pathlib import Path

from tests.pins.surface import FILE, commands, protocol, python, typescript
from tests.support.server import ServerProcess


async def record(folder, scratch):
    async with ServerProcess(scratch) as site:
        facts = await protocol.facts(site)
    facts.update(python.facts(python.public_names()))
    facts.update(commands.facts())
    facts.update(typescript.facts(Path.cwd() / "clients" / "web"))
    (folder / FILE).write_bytes(lzma.compress("\n".join(sorted(facts)).encode()))
