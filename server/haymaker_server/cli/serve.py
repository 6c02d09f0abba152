"""`haymaker serve`."""

import argparse
import logging
import os
import signal
import socket
import sys
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from haymaker_server import serving
from haymaker_server.cli import Failure
from haymaker_server.cli.flags import add_store_flags, flag, opened_store, switch
from haymaker_server.config import DEFAULT_PORT, Config
from haymaker_server.keys import make_host_key_once
from haymaker_server.service import running
from haymaker_server.tokens import new_token

_LOOPBACK = "127.0.0.1"
_EVERYWHERE = ("0.0.0.0", "::")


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
    flag(parser, "--replicas", int, 0, metavar="N", help="wait for N Redis replicas on each write")


def run(arguments: argparse.Namespace) -> None:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    # uvicorn raises the signal again once it has drained, and there is still the store to close.
    signal.signal(signal.SIGTERM, lambda *_: None)
    host = arguments.host or (_EVERYWHERE[0] if arguments.share else _LOOPBACK)
    try:
        listener = serving.listen(host, arguments.port)
    except (OSError, UnicodeError) as error:
        reason = os.strerror(error.errno) if getattr(error, "errno", 0) > 0 else error  # type: ignore
        raise Failure(f"cannot listen on {host} port {arguments.port}: {reason}") from None
    with listener, suppress(KeyboardInterrupt):
        serving.run(_serve(arguments, listener))


async def _serve(arguments: argparse.Namespace, listener: socket.socket) -> None:
    host, port = listener.getsockname()[:2]
    here = _url(_LOOPBACK if host in _EVERYWHERE else host, port)
    shared = _url(_lan_address(), port) if arguments.share and host in _EVERYWHERE else None
    given_key = os.environ.get("HAYMAKER_HOST_KEY")
    async with opened_store(arguments, replicas=arguments.replicas) as store:
        new_key = None if given_key else await make_host_key_once(store.settings)
        # Only the hash of the host key is kept, so someone at a terminal gets a key for this run.
        run_key = new_token() if sys.stdout.isatty() and not new_key else None
        config = Config(
            data=arguments.data,
            store=arguments.store,
            replicas=arguments.replicas,
            public_url=arguments.public_url or shared,
            host_keys=tuple(key for key in (given_key, run_key) if key),
            stored_host_key=not given_key,
            webhook_hosts=tuple(arguments.webhook_hosts.replace(",", " ").split()),
        )
        for warning in await store.warnings():
            print(f"Warning: {warning}", file=sys.stderr, flush=True)
        async with running(config, store) as service:
            server = serving.web_server(service)
            print(_banner(config, here, store.description, new_key, run_key), flush=True)
            serving.calm_the_collector()
            await server.serve([listener])


def _banner(config: Config, here: str, store: str, new_key: str | None, run_key: str | None) -> str:
    lines = [f"Haymaker is serving at {here}", f"Fights are kept in {store}"]
    if config.public_url:
        lines.append(f"Players' links will start with {config.public_url}")
    if new_key:
        lines.append(f"Host key (shown this once; it creates fights): {new_key}")
    if run_key:
        lines.append(f"Host key, until this server stops: {run_key}")
    if key := new_key or run_key:
        lines.append(f"\nOpen {config.public_url or here}/#{key}")
    return "\n".join(lines)


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _lan_address() -> str:
    """Connecting a UDP socket sends nothing. It only asks which interface leads outwards."""
    with suppress(OSError), socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.connect(("192.0.2.1", 9))
        return str(probe.getsockname()[0])
    with suppress(OSError):
        for address in socket.gethostbyname_ex(socket.gethostname())[2]:
            if not ip_address(address).is_loopback:
                return address
    print("Warning: found no network address; set --public-url", file=sys.stderr)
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
