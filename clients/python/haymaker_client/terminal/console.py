"""Shows lines and reads typed ones, tagging each with the question that was on show."""

import asyncio
import locale
import os
import sys
import threading
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

from haymaker_client.terminal.lines import Line, fitted, plain

_LINES_AHEAD = 256
_CHUNK_BYTES = 4096
_LONGEST_LINE = 64 * 1024


class Typed(NamedTuple):
    text: str
    question: int | None
    """The id of the prompt that was on show."""
    scripted: bool = False
    """It was written before any question was put, so it is for whichever comes next."""


def show(lines: Iterable[Line]) -> None:
    print(plain(fitted(lines)), end="", flush=True)


class Console:
    """Reads and writes plain lines, for a pipe, a file or a dumb terminal."""

    has_status = False

    def __init__(self) -> None:
        self.attended = sys.stdin is not None and sys.stdin.isatty()
        """Whether a person is typing, rather than a script."""
        self.status: Callable[[], Line] = list
        self.suspend: Callable[[], Awaitable[None]] | None = None
        self.waiting: deque[Typed] = deque()
        self.ended = False
        self.changed = asyncio.Event()
        self._question: int | None = None
        self._asked_yet = False
        self._room = threading.Event()

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[None]:
        loop = asyncio.get_running_loop()
        # A thread, as Windows cannot wait for a pipe, and a daemon, as nothing can end a read.
        threading.Thread(target=self._read, args=(loop,), daemon=True).start()
        yield

    def show(self, lines: Iterable[Line]) -> None:
        show(lines)

    def ask(self, question: int | None, unanswered: bool = False) -> None:
        """Set the question on show. With `unanswered`, the last one closed without an answer."""
        if unanswered and self.attended and sys.platform != "win32":
            import termios

            termios.tcflush(sys.stdin, termios.TCIFLUSH)
        self._question = question
        self._asked_yet |= question is not None

    def take(self) -> Typed:
        if len(self.waiting) <= _LINES_AHEAD:
            self._room.set()
        return self.waiting.popleft()

    def _read(self, loop: asyncio.AbstractEventLoop) -> None:
        rest = b""
        with suppress(RuntimeError):
            with suppress(OSError, ValueError, AttributeError):
                while chunk := os.read(sys.stdin.fileno(), _CHUNK_BYTES):
                    *lines, rest = (rest + chunk).split(b"\n")
                    rest = rest[:_LONGEST_LINE]
                    self._room.clear()
                    loop.call_soon_threadsafe(self._enqueue, lines, False)
                    self._room.wait()
            loop.call_soon_threadsafe(self._enqueue, [rest] if rest else [], True)

    def _enqueue(self, lines: list[bytes], last: bool) -> None:
        running_on = bool(self.waiting) and self.waiting[-1].scripted
        scripted = not self.attended and (running_on or not self._asked_yet)
        self.waiting += [Typed(_decoded(line), self._question, scripted) for line in lines]
        self.ended = last
        if len(self.waiting) <= _LINES_AHEAD:
            self._room.set()
        self.changed.set()


def _decoded(line: bytes) -> str:
    try:
        return line.decode("utf-8-sig").strip()
    except UnicodeDecodeError:
        return line.decode(locale.getencoding(), "replace").strip()
