"""`haymaker keys`."""

import argparse
import asyncio
import os
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

import httpx

from haymaker.kernel.plaintext import printable
from haymaker.referee.limits import in_units
from haymaker_server.auth.keys import HOST_KEY, replace_host_key
from haymaker_server.cli import Failure
from haymaker_server.cli.support.flags import (
    add_replicas_flag,
    add_server_flags,
    add_store_flags,
    opened_store,
)


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    issue = actions.add_parser("issue", help="make a creator key, and print it this once")
    issue.add_argument("name", help="whom it is for")
    listing = actions.add_parser("list", help="show each creator key's id, date, name and storage")
    revoke = actions.add_parser("revoke", help="end a creator key; its fights stay")
    revoke.add_argument("id", help="as `haymaker keys list` shows it")
    for subparser, action in ((issue, _issue), (listing, _list), (revoke, _revoke)):
        add_server_flags(subparser)
        subparser.set_defaults(action=action)
    replace = actions.add_parser(
        "replace-host-key", help="make a new host key in the store itself, even while it is served"
    )
    add_store_flags(replace)
    add_replicas_flag(replace)
    replace.set_defaults(action=lambda arguments: asyncio.run(_replace(arguments)))


def run(arguments: argparse.Namespace) -> None:
    arguments.action(arguments)


def _issue(arguments: argparse.Namespace) -> None:
    issued = _ask(arguments, "POST", "", {"name": arguments.name})
    print(printable(f"Creator key {issued['id']} (shown this once): {issued['key']}"))


def _list(arguments: argparse.Namespace) -> None:
    creators = _ask(arguments, "GET", "")["keys"]
    for creator in creators:
        day = datetime.fromtimestamp(creator["created"] / 1000, UTC).date()
        stored = f" ({in_units(creator['size'])})" if creator.get("size") else ""
        print(printable(f"{creator['id']}  {day}  {creator['name']}{stored}"))
    if not creators:
        print("There are no creator keys.")


def _revoke(arguments: argparse.Namespace) -> None:
    _ask(arguments, "DELETE", "/" + quote(arguments.id, safe="", errors="replace"))
    print(printable(f"Revoked {arguments.id}"))


async def _replace(arguments: argparse.Namespace) -> None:
    if not arguments.store and not arguments.data.is_dir():
        raise Failure(f"there is no store in {arguments.data}; name it with --data or --store")
    async with opened_store(arguments, replicas=arguments.replicas, shared=True) as store:
        had_one = await store.settings.get(HOST_KEY) is not None
        key = await replace_host_key(store.settings)
        print(f"Host key for {store.description} (shown this once): {key}")
    if not had_one or os.environ.get("HAYMAKER_HOST_KEY"):
        print("A server that is started with HAYMAKER_HOST_KEY takes that key instead of this one.")


def _ask(arguments: argparse.Namespace, method: str, path: str, body: object = None) -> Any:
    if not arguments.host_key:
        raise Failure("this takes the host key; set HAYMAKER_HOST_KEY")
    url = f"{arguments.server.rstrip('/')}/v1/keys{path}"
    try:
        headers = {"Authorization": f"Bearer {arguments.host_key.strip()}"}
        response = httpx.request(method, url, json=body, headers=headers, timeout=30)
        answer = response.json() if response.content else {}
    except (httpx.HTTPError, httpx.InvalidURL, ValueError):
        raise Failure(f"no Haymaker answered at {arguments.server}") from None
    if not response.is_success:
        raise Failure(answer.get("message", response.reason_phrase))
    return answer
