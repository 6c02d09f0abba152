"""`haymaker replay`."""

import argparse
import sys
from bisect import bisect_left, bisect_right
from typing import NamedTuple, get_args

from haymaker.kernel.events.base import title, words
from haymaker.kernel.plaintext import printable
from haymaker.kernel.records import BrokenLog
from haymaker.kernel.state import REMOVED, Fighter, State
from haymaker.log.memory import MemoryLog
from haymaker.projections.summary import Summary, summarise
from haymaker.projections.timeline import Step, stops
from haymaker.projections.transcripts import story
from haymaker_server.cli import Failure
from haymaker_server.cli.support.sources import add_source, fetch_intact, unreadable

_KEYS = "Enter: on, b: back, a number: go there, q: quit"


class _Frame(NamedTuple):
    type: str
    text: str
    bookkeeping: bool
    state: State


def configure(parser: argparse.ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument("--at", type=int, metavar="SEQ", help="start from this event")
    parser.add_argument(
        "--step",
        nargs="?",
        const="decision",
        choices=get_args(Step),
        help="wait for Enter at each of these; by default each decision",
    )
    parser.add_argument("--all", action="store_true", help="show seats, prompts and draws too")


def run(arguments: argparse.Namespace) -> None:
    try:
        log = MemoryLog(fetch_intact(arguments).file.records)
        playback, summary = _Playback(log, arguments.all), summarise(log)
    except BrokenLog as error:
        raise unreadable(error) from None
    if arguments.at is not None and not 1 <= arguments.at <= playback.head:
        raise Failure(f"--at should be from 1 to {playback.head}, where the log ends")
    _say(f"{summary.title} ({log.rules.title}, {playback.head} events)")
    if arguments.at:
        playback.jump(arguments.at)
    if not arguments.step:
        playback.play(playback.head)
    elif not _step(playback, playback.where(stops(log.rules, arguments.step)), bool(arguments.at)):
        return
    _sum_up(summary)


class _Playback:
    """Holds the fight's events, and a place among them."""

    def __init__(self, log: MemoryLog, everything: bool) -> None:
        self._frames = [
            _Frame(
                line.logged.event.wire_name(),
                line.text + (" (undone later)" if line.voided else ""),
                line.bookkeeping and not everything,
                line.fight.state,
            )
            for line in story(log)
        ]
        self.head, self.at = len(self._frames), 0

    def where(self, types: frozenset[str]) -> list[int]:
        """List the places to stop at: each event of these types, and the last event."""
        found = [seq for seq, frame in enumerate(self._frames[:-1], 1) if frame.type in types]
        return [*found, self.head]

    def play(self, upto: int) -> None:
        for seq, frame in enumerate(self._frames[self.at : upto], self.at + 1):
            if seq == upto or not frame.bookkeeping:
                _say(f"{seq:>6}  {frame.text}")
        self.at = upto

    def jump(self, seq: int) -> None:
        self.at = seq - 1
        self.play(seq)
        self.show_fighters()

    def show_fighters(self) -> None:
        for fighter in self._frames[self.at - 1].state.fighters.values():
            if not fighter.has(REMOVED):
                _say(f"{'':>6}  | {_standing(fighter)}")


def _step(playback: _Playback, ends: list[int], waiting: bool) -> bool:
    """Step through the fight, and return whether it was watched to the end."""
    key = _ask(playback) if waiting else ""
    while key != "q":
        if key == "":
            if playback.at == playback.head:
                return True
            playback.play(ends[bisect_right(ends, playback.at)])
            playback.show_fighters()
        elif key == "b":
            earlier = bisect_left(ends, playback.at)
            playback.jump(ends[earlier - 1] if earlier else 1)
        elif key.isdecimal() and len(key) < 16 and 1 <= int(key) <= playback.head:
            playback.jump(int(key))
        key = _ask(playback)
    return False


def _ask(playback: _Playback) -> str:
    print(f"[{playback.at}/{playback.head}] {_KEYS} > ", end="", flush=True)
    typed = sys.stdin.readline()
    if not (typed and sys.stdin.isatty()):
        print()
    return typed.strip().lower() if typed else "q"


def _standing(fighter: Fighter) -> str:
    known = fighter.health is not None
    health = f"{fighter.health}/{fighter.max_health}" if known else words(fighter.shape)
    conditions = dict.fromkeys(title(condition.name) for condition in fighter.conditions)
    return ", ".join([f"{fighter.name} ({fighter.side}): {health}", *conditions])


def _sum_up(summary: Summary) -> None:
    _say("")
    _say(summary.result)
    for each in summary.fighters:
        damage = f"dealt {each.damage_dealt}, took {each.damage_taken}"
        _say(f"  {each.name} ({each.side}) {damage}, hit with {each.hits} of {each.attacks}")


def _say(line: str) -> None:
    print(printable(line))
