"""`haymaker serve`."""

import argparse
import asyncio
import logging
import os
import re
import socket
import sys
import threading
from contextlib import suppress
from dataclasses import replace
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import urlsplit

from haymaker import rules
from haymaker_server.application.service import running
from haymaker_server.auth.keys import make_host_key_once
from haymaker_server.auth.tokens import new_run_key
from haymaker_server.cli import Failure
from haymaker_server.cli.support.flags import (
    add_replicas_flag,
    add_store_flags,
    flag,
    one_of,
    opened_store,
    switch,
    variable,
    whole_number,
)
from haymaker_server.cli.support.limits import add_limit_flags, read_limits
from haymaker_server.config import (
    ANY_ORIGIN,
    DEFAULT_PORT,
    LONGEST_HEARTBEAT_SECONDS,
    Config,
    ServerLimits,
    origin_of,
)
from haymaker_server.maintenance.link_address import record_link_address
from haymaker_server.process import web_server
from haymaker_server.process.log_setup import FORMATS, LEVELS, LogSettings
from haymaker_server.process.supervisor import Supervisor, WorkersFailed
from haymaker_server.stores.contract import Store

log = logging.getLogger("haymaker")

_LOOPBACK = "127.0.0.1"
_EVERYWHERE = ("0.0.0.0", "::")
_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://([a-z0-9._-]+|\[[0-9a-f:.]+\])(:[0-9]{1,5})?/?")
_NEW_KEY = "Host key (shown this once; it creates fights): "
_MOVED = (
    "This server's address has changed, so links that start with %s may no longer reach it."
    " They work again with %s in its place; the GM's Invite button shows them that way."
)
# Windows waits on 63 pipes at most.
_MOST_WORKERS = 60


class _Startup(NamedTuple):
    config: Config
    banner: str
    new_key: str | None


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Each flag is also a variable: --public-url is HAYMAKER_PUBLIC_URL."
    flag(parser, "--host", help=f"the address to listen on (default {_LOOPBACK})")
    flag(parser, "--port", _port, DEFAULT_PORT, help=f"default {DEFAULT_PORT}; 0 picks a free one")
    switch(parser, "--share", help="open the server to the local network")
    flag(parser, "--public-url", _public_url, metavar="URL", help="what links start with")
    flag(
        parser,
        "--webhook-hosts",
        default="",
        metavar="HOSTS",
        help="where webhooks may go, such as discord.com,localhost:9000 (default: nowhere)",
    )
    add_store_flags(parser)
    add_replicas_flag(parser)
    workers = whole_number(1, _MOST_WORKERS)
    flag(parser, "--workers", workers, 1, metavar="N", help="run N processes; needs Redis")
    parser.add_argument(
        "--allow-origin",
        type=_origins,
        action="extend",
        metavar="ORIGIN",
        help="let another site's pages in, such as https://vtt.example.org; repeatable; * for any",
    )
    flag(
        parser,
        "--heartbeat-seconds",
        _period,
        Config.heartbeat_seconds,
        metavar="S",
        help=f"between signed heads (default %(default)s; at most {LONGEST_HEARTBEAT_SECONDS})",
    )
    flag(parser, "--log-format", one_of(FORMATS), "text", metavar="FORMAT", help="text or json")
    flag(parser, "--log-level", one_of(LEVELS), metavar="LEVEL", help=", ".join(LEVELS))
    add_limit_flags(parser)


def run(arguments: argparse.Namespace) -> None:
    stop = web_server.stop_on_signals()
    if arguments.workers > 1 and not arguments.store:
        raise Failure("several workers need a Redis to share; add --store redis://HOST")
    log_settings = LogSettings(arguments.log_format, arguments.log_level)
    config = _config(arguments)
    log_settings.open(config.secrets)
    if config.heartbeat_seconds > LONGEST_HEARTBEAT_SECONDS:
        message = "Heartbeats will go every %d s, since clients give up on a quieter socket"
        log.warning(message, LONGEST_HEARTBEAT_SECONDS)
    config = replace(config, limits=_fitted_to_open_files(config.limits))
    host = arguments.host or (_EVERYWHERE[0] if arguments.share else _LOOPBACK)
    try:
        listener = web_server.listen(host, arguments.port)
    except (OSError, UnicodeError) as error:
        reason = os.strerror(error.errno) if getattr(error, "errno", 0) > 0 else error  # type: ignore
        raise Failure(f"cannot listen on {host} port {arguments.port}: {reason}") from None
    with listener:
        if arguments.workers == 1:
            web_server.run(_serve(arguments, config, listener, stop))
        else:
            _supervise(arguments, config, log_settings, listener, stop)


def _config(arguments: argparse.Namespace) -> Config:
    given_key = variable("host-key")
    try:
        origins = arguments.allow_origin or _origins(variable("allow-origin") or "")
    except argparse.ArgumentTypeError as error:
        raise Failure(f"HAYMAKER_ALLOW_ORIGIN: {error}", 2) from None
    return Config(
        data=arguments.data,
        store=arguments.store,
        replicas=arguments.replicas,
        public_url=arguments.public_url,
        host_keys=(given_key,) if given_key else (),
        stored_host_key=not given_key,
        heartbeat_seconds=arguments.heartbeat_seconds,
        webhook_hosts=tuple(arguments.webhook_hosts.replace(",", " ").split()),
        allowed_origins=tuple(origins),
        metrics_key=variable("metrics-key"),
        limits=read_limits(arguments),
    )


def _fitted_to_open_files(limits: ServerLimits) -> ServerLimits:
    """Fit the limits to the open files allowed, so that some are left for the store."""
    room = web_server.allow_sockets(limits.sockets)
    if room < limits.sockets:
        level = logging.INFO if limits.sockets == ServerLimits.sockets else logging.WARNING
        log.log(level, "The limit on open files leaves room for only %d sockets", room)
    return replace(limits, sockets=room)


async def _serve(
    arguments: argparse.Namespace, config: Config, listener: socket.socket, stop: threading.Event
) -> None:
    async with opened_store(arguments, replicas=config.replicas) as store:
        startup = await _open(arguments, config, listener, store)
        async with running(startup.config, store) as service:
            server = web_server.WebServer(service, stop)
            print(startup.banner, flush=True)
            web_server.tune_gc()
            await server.serve_on(listener)


def _supervise(
    arguments: argparse.Namespace,
    config: Config,
    log_settings: LogSettings,
    listener: socket.socket,
    stop: threading.Event,
) -> None:
    async def prepare() -> _Startup:
        async with opened_store(arguments, replicas=config.replicas) as store:
            return await _open(arguments, config, listener, store)

    startup = asyncio.run(prepare())
    supervisor = Supervisor(startup.config, log_settings, listener)
    try:
        supervisor.run(arguments.workers, stop, lambda: print(startup.banner, flush=True))
    except WorkersFailed as error:
        raise Failure(str(error)) from None
    finally:
        if startup.new_key and not supervisor.began:
            print(_NEW_KEY + startup.new_key)


async def _open(
    arguments: argparse.Namespace, config: Config, listener: socket.socket, store: Store
) -> _Startup:
    host, port = listener.getsockname()[:2]
    here = _url(_LOOPBACK if host in _EVERYWHERE else host, port)
    if arguments.share and host in _EVERYWHERE and not config.public_url:
        config = replace(config, public_url=_url(_lan_address(), port))
    rules.every()  # So that one which cannot be loaded is reported now.
    for warning in await store.warnings():
        log.warning("%s", warning)
    # Nodes that share a Redis each have an address of their own, which links need not use.
    if config.public_url or not config.store:
        address = config.public_url or here
        if before := await record_link_address(store, address):
            log.warning(_MOVED, before, address)
    new_key = await make_host_key_once(store.settings) if config.stored_host_key else None
    # Only the hash of the host key is kept, so someone at a terminal gets a key for this run.
    run_key = new_run_key() if sys.stdout.isatty() and not new_key else None
    if run_key:
        config = replace(config, host_keys=(*config.host_keys, run_key))
    return _Startup(config, _banner(config, here, store.description, new_key, run_key), new_key)


def _banner(config: Config, here: str, store: str, new_key: str | None, run_key: str | None) -> str:
    lines = [f"Haymaker is serving at {here}", f"Fights are kept in {store}"]
    if config.public_url:
        lines.append(f"Players' links will start with {config.public_url}")
    if new_key:
        lines.append(_NEW_KEY + new_key)
    if run_key:
        lines.append(f"Host key, until this server stops: {run_key}")
    if key := new_key or run_key:
        lines.append(f"\nOpen {config.public_url or here}/#{key}")
    return "\n".join(lines)


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _lan_address() -> str:
    """Find the address that leads outwards. Connecting a UDP socket sends nothing."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(("192.0.2.1", 9))
        return str(probe.getsockname()[0])
    with suppress(OSError):
        for address in socket.gethostbyname_ex(socket.gethostname())[2]:
            if not ip_address(address).is_loopback:
                return address
    log.warning("Found no network address; set --public-url")
    return _LOOPBACK


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)


def _public_url(text: str) -> str:
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.netloc or parts.query or parts.fragment:
        raise argparse.ArgumentTypeError(f"{text!r} should look like https://fights.example.org")
    return text.rstrip("/")


def _origins(text: str) -> list[str]:
    given = text.lower().replace(",", " ").split()
    for origin in given:
        if origin != ANY_ORIGIN and not _ORIGIN.fullmatch(origin):
            raise argparse.ArgumentTypeError(f"{origin!r} should look like https://vtt.example.org")
    return [origin if origin == ANY_ORIGIN else origin_of(origin) for origin in given]


def _period(text: str) -> float:
    with suppress(ValueError):
        if 0.05 <= float(text) <= 3600:
            return float(text)
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds from 0.05 to 3600")
