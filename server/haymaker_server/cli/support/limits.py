"""A flag and a variable for each of a server's limits."""

import argparse
from dataclasses import fields

from haymaker_server.cli.support.flags import flag, whole_number
from haymaker_server.config import ServerLimits

__all__ = ["add_limit_flags", "read_limits"]

_LARGEST = 2**40
# Outside these, ordinary play would be refused, or a parser would run out of stack.
_BOUNDS = {"frame_bytes": (1024, 2**28), "nesting": (6, 64), "unsent_bytes": (1024, _LARGEST)}
_MEANINGS = {
    "fighters": "fighters in a fight",
    "events": "events in a fight",
    "name_length": "characters in a name or title",
    "text_length": "characters in a chat line or reason",
    "open_disputes": "open disputes in a fight",
    "secrets": "secret rolls and layings of reserves that are still sealed, in a fight",
    "seat_bytes": "what a player's seat may add to a fight in chat, free rolls, edits and the like",
    "fight_bytes": "one fight's log; the last eighth is for its GM alone",
    "turn_events": "events in one turn, after which it takes no more rulings",
    "key_bytes": "all that one creator key has stored, or that came from one of the host's fights",
    "frame_bytes": "a frame, or a request's body",
    "upload_bytes": "an imported .fight file",
    "nesting": "depth of maps and lists",
    "sockets": "sockets on each worker",
    "sockets_a_fight": "sockets on one fight, on each worker",
    "commands_a_second": "for each seat, which may save up ten seconds' worth",
    "hello_seconds": "time to say hello, and the longest pause in a request's body",
    "unsent_bytes": "how far a reader may fall behind",
    "idle_seconds": "how long a fight with no sockets stays in memory",
    "work_seconds": "one job, such as an audit, an import or the odds",
    "work_queue": "how many of those may run or wait in each lane",
    "characters": "characters in a campaign, not counting the retired",
    "campaign_events": "events in a campaign's own log",
    "campaign_bytes": "the size of a campaign's own log",
}


def add_limit_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("limits")
    for limit in fields(ServerLimits):
        flag(
            group,
            "--limit-" + limit.name.replace("_", "-"),
            whole_number(*_BOUNDS.get(limit.name, (1, _LARGEST))),
            limit.default,
            metavar="N",
            help=f"{_MEANINGS.get(limit.name, '')} (default {limit.default})",
        )


def read_limits(arguments: argparse.Namespace) -> ServerLimits:
    names = [limit.name for limit in fields(ServerLimits)]
    return ServerLimits(**{name: getattr(arguments, f"limit_{name}") for name in names})
