"""A whole visit, from the first link to leaving: it may join a lobby, and follow its party on."""

import asyncio
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from haymaker import rules
from haymaker.kernel.table import INVITE
from haymaker_client.links import Link
from haymaker_client.live import LiveFight, connect
from haymaker_client.server import Server
from haymaker_client.terminal.console import Console
from haymaker_client.terminal.lines import BOLD, DIM, said
from haymaker_client.terminal.sitting import Sitting

_STEPPING_AWAY_SECONDS = 3


@dataclass(frozen=True)
class Wishes:
    receipt: Path
    """A file, or a folder."""
    witness: bool = True
    follow: bool = True
    name: str | None = None
    side: str | None = None
    sheet: bytes | None = None


async def visit(link: Link, wishes: Wishes) -> None:
    console, receipt = _console(), wishes.receipt
    onward: Link | None = link
    async with console.opened():
        while onward is not None:
            if onward.fight != link.fight and not wishes.receipt.is_dir():
                sequel = quote(onward.fight, safe="")
                receipt = wishes.receipt.with_stem(f"{wishes.receipt.stem}-{sequel}")
            onward = await _sit(onward, console, wishes, receipt)


def _console() -> Console:
    streams = (sys.stdin, sys.stdout)
    if all(each and each.isatty() for each in streams) and os.environ.get("TERM") != "dumb":
        # Loaded only here, since it takes as long as all the rest.
        from haymaker_client.terminal.editor import Editor

        return Editor()
    return Console()


async def _sit(link: Link, console: Console, wishes: Wishes, receipt: Path) -> Link | None:
    join = partial(_join, console, wishes)
    async with connect(link, witness=wishes.witness, receipt=receipt, pulse=True) as fight:
        if fight.seat == INVITE and wishes.name:
            return await join(fight, wishes.name)
        with _minding_signals(fight, console):
            onward = await Sitting(fight, console, join, wishes.follow).run()
    if onward is None and fight.seat != INVITE:
        console.show([said(f"Your receipt is saved in {fight.receipt_path}", DIM)])
    return onward


async def _join(console: Console, wishes: Wishes, fight: LiveFight, name: str) -> Link:
    more: dict[str, Any] = {"side": wishes.side} if wishes.side else {}
    if wishes.sheet is not None:
        from haymaker.rosters import read_form

        ruleset, version = fight.state["ruleset"], fight.state["rules_version"]
        own_rules = rules.exact(ruleset, version) or rules.named(ruleset)
        more["sheet"] = read_form(wishes.sheet, own_rules, "sheet")
    own = await Server.of(fight.link).join(fight.link.fight, name, **more)
    console.show([said("Keep your own link, to come back by:", BOLD), said(str(own))])
    return own


@contextmanager
def _minding_signals(fight: LiveFight, console: Console) -> Iterator[None]:
    """A witness that is stopped or hung up on without withdrawing would degrade the next draw."""
    if sys.platform == "win32":
        yield
        return
    loop, sitter = asyncio.get_running_loop(), asyncio.current_task()
    assert sitter is not None
    stopping: set[asyncio.Task[None]] = set()

    async def suspend(whom: int) -> None:
        wanted = fight.wants_to_witness
        await asyncio.wait([loop.create_task(fight.witness(False))], timeout=_STEPPING_AWAY_SECONDS)
        handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
        os.kill(whom, signal.SIGTSTP)
        signal.signal(signal.SIGTSTP, handler)
        stopping.add(loop.create_task(fight.witness(wanted)))

    # The key must stop the whole job, as the terminal would have.
    console.suspend = partial(suspend, 0)
    handlers: dict[int, Callable[[], object]] = {
        signal.SIGTSTP: lambda: stopping.add(loop.create_task(suspend(os.getpid()))),
        signal.SIGTERM: sitter.cancel,
        signal.SIGHUP: sitter.cancel,
    }
    for number, handle in handlers.items():
        loop.add_signal_handler(number, handle)
    try:
        yield
    finally:
        console.suspend = None
        for number in handlers:
            loop.remove_signal_handler(number)
        for task in stopping:
            task.cancel()
