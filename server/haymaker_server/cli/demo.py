"""`haymaker demo`: two bots fight over real sockets, on a server that lasts as long as they do."""

import argparse
import asyncio
import secrets
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from haymaker import bots, rules
from haymaker.kernel.ruleset import RuleSet
from haymaker_client import Link, LiveFight, Server, connect
from haymaker_client.terminal import event_log, scene
from haymaker_client.terminal.console import show
from haymaker_client.terminal.lines import said
from haymaker_server.application.service import running
from haymaker_server.auth.tokens import new_token
from haymaker_server.cli import Failure
from haymaker_server.cli.support.flags import opened_store
from haymaker_server.config import Config
from haymaker_server.process import web_server

_FIGHTERS = ({"name": "Ana", "side": "red"}, {"name": "Bo", "side": "blue"})
_MOST_ROUNDS = 40
_MOST_SECONDS = 120


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--ruleset", default="flurry", help=" or ".join(rules.current()))
    # Not read from HAYMAKER_STORE: a demo must not land in a real archive unasked.
    parser.add_argument("--store", metavar="URL", help="keep the fight in this Redis")
    parser.add_argument("--out", type=Path, metavar="FILE.fight", help="save the signed log")


def run(arguments: argparse.Namespace) -> None:
    ruleset, out = rules.named(arguments.ruleset.lower()), arguments.out
    if out and (out.is_dir() or not out.parent.is_dir()):
        raise Failure(f"cannot write {out}: name a file in a folder that exists")
    with TemporaryDirectory(prefix="haymaker-demo-", ignore_cleanup_errors=True) as folder:
        arguments.data = Path(folder)
        exported = web_server.run(_host(arguments, ruleset))
    if out:
        try:
            out.write_bytes(exported)
        except OSError as error:
            raise Failure(f"cannot write {out}: {error.strerror}") from None
        show([said(f"Saved. Check it with: haymaker verify {out}")])


async def _host(arguments: argparse.Namespace, ruleset: RuleSet) -> bytes:
    # This key is never stored, so the store's first real server still makes and shows its own.
    key = new_token()
    config = Config(arguments.data, arguments.store, host_keys=(key,), stored_host_key=False)
    fighters = zip(_FIGHTERS, ruleset.demo_fighters, strict=True)
    encounter = {
        "ruleset": ruleset.name,
        "start": False,
        # The bots share this process, so a draw that is slow is only ever a busy machine.
        "options": {"round_limit": _MOST_ROUNDS, "witness_wait": 60},
        "fighters": [{**fighter, **more} for fighter, more in fighters],
    }
    with web_server.listen("127.0.0.1", 0) as listener:
        async with (
            opened_store(arguments) as store,
            running(config, store) as service,
            web_server.in_background(service, listener),
        ):
            server = Server(f"http://127.0.0.1:{listener.getsockname()[1]}", key)
            created = await server.create(encounter)
            try:
                async with asyncio.timeout(_MOST_SECONDS):
                    await _fight(dict(created.links), ruleset)
            except TimeoutError:
                raise Failure("the fight has stalled; is the store answering?") from None
            return await server.export(created.id)


async def _fight(links: dict[str, Link], ruleset: RuleSet) -> None:
    async with (
        connect(links["ana"]) as ana,
        connect(links["bo"]) as bo,
        connect(links["gm"], witness=False) as gm,
    ):
        # Started only now, so that even the first roll is witnessed.
        await gm.send("start")
        await asyncio.gather(_bot(ana, ruleset), _bot(bo, ruleset), _narrate(gm))
    levels = Counter(event.level for event in ana.events if event.level)
    rolls = ", ".join(f"{count} {level}" for level, count in levels.items())
    checked = said(f"Rolls: {rolls}. Both bots checked every record and every die as it came.")
    show([*scene.scene(gm.state, None, gm.display), [], event_log.ending_line(gm), checked])


async def _bot(fight: LiveFight, ruleset: RuleSet) -> None:
    async for prompt in fight.prompts():
        state = msgspec.convert(fight.state, ruleset.state_type)
        answer = bots.decide("sensible", ruleset, state, prompt, secrets.randbelow)
        await fight.answer(prompt, **msgspec.structs.asdict(answer))


async def _narrate(fight: LiveFight) -> None:
    async for update in fight.follow():
        show(event_log.event_lines(fight, update.events))
        if any(event.type == "fight_ended" for event in update.events):
            return
