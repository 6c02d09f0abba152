"""Runs the terminal client, which may join a lobby and follow its party to later fights."""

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
from haymaker_client.terminal.repl import Repl

_WITHDRAWING_SECONDS = 3


@dataclass(frozen=True)
class TerminalOptions:
    receipt: Path
    """The file for the receipt, or a folder to keep it in."""
    witness: bool = True
    follow: bool = True
    name: str | None = None
    side: str | None = None
    sheet: bytes | None = None


async def run_terminal(link: Link, options: TerminalOptions) -> None:
    console, receipt = _console(), options.receipt
    onward: Link | None = link
    async with console.opened():
        while onward is not None:
            if onward.fight != link.fight and not options.receipt.is_dir():
                sequel = quote(onward.fight, safe="")
                receipt = options.receipt.with_stem(f"{options.receipt.stem}-{sequel}")
            onward = await _play_fight(onward, console, options, receipt)


def _console() -> Console:
    streams = (sys.stdin, sys.stdout)
    if all(each and each.isatty() for each in streams) and os.environ.get("TERM") != "dumb":
        # Loaded only here, since it takes as long as all the rest.
        from haymaker_client.terminal.editor import Editor

        return Editor()
    return Console()


async def _play_fight(
    link: Link, console: Console, options: TerminalOptions, receipt: Path
) -> Link | None:
    join = partial(_join, console, options)
    async with connect(link, witness=options.witness, receipt=receipt, pulse=True) as fight:
        if fight.seat == INVITE and options.name:
            return await join(fight, options.name)
        with _handling_signals(fight, console):
            onward = await Repl(fight, console, join, options.follow).run()
    if onward is None and fight.seat != INVITE:
        console.show([said(f"Your receipt is saved in {fight.receipt_path}", DIM)])
    return onward


async def _join(console: Console, options: TerminalOptions, fight: LiveFight, name: str) -> Link:
    more: dict[str, Any] = {"side": options.side} if options.side else {}
    if options.sheet is not None:
        from haymaker.rosters import read_form

        ruleset, version = fight.state["ruleset"], fight.state["rules_version"]
        own_rules = rules.exact(ruleset, version) or rules.named(ruleset)
        more["sheet"] = read_form(options.sheet, own_rules, "sheet")
    own = await Server.of(fight.link).join(fight.link.fight, name, **more)
    console.show([said("Keep your own link, to come back by:", BOLD), said(str(own))])
    return own


@contextmanager
def _handling_signals(fight: LiveFight, console: Console) -> Iterator[None]:
    """Withdraw the witness before the process stops, so that it does not degrade a draw."""
    if sys.platform == "win32":
        yield
        return
    loop, main_task = asyncio.get_running_loop(), asyncio.current_task()
    assert main_task is not None
    stopping: set[asyncio.Task[None]] = set()

    async def suspend(whom: int) -> None:
        wanted = fight.wants_to_witness
        await asyncio.wait([loop.create_task(fight.witness(False))], timeout=_WITHDRAWING_SECONDS)
        handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
        os.kill(whom, signal.SIGTSTP)
        signal.signal(signal.SIGTSTP, handler)
        stopping.add(loop.create_task(fight.witness(wanted)))

    # The key must stop the whole job, as the terminal would have.
    console.suspend = partial(suspend, 0)
    handlers: dict[int, Callable[[], object]] = {
        signal.SIGTSTP: lambda: stopping.add(loop.create_task(suspend(os.getpid()))),
        signal.SIGTERM: main_task.cancel,
        signal.SIGHUP: main_task.cancel,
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
