"""Draws a status line and a line editor below the log, in a real terminal."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager

from prompt_toolkit import PromptSession
from prompt_toolkit.application import in_terminal
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.output.vt100 import Vt100_Output

from haymaker_client.terminal.console import Console, Typed
from haymaker_client.terminal.lines import BOLD, DIM, Line, fitted, safe, said

_READING_SECONDS = 1.0
_BOUNCE_SECONDS = 0.25


class QuestionTracker:
    """Tracks which question a typed line is for, since the latest may be too new to have read."""

    def __init__(self) -> None:
        self._question: int | None = None
        self._not_before = -math.inf
        self._begun: list[int | None] = []
        self._last: tuple[str, float, int | None] = ("", -math.inf, None)

    def ask(self, question: int | None, unanswered: bool, now: float) -> None:
        self._question = question
        if unanswered:
            self._not_before = now + _READING_SECONDS

    def edit(self, text: str, now: float) -> None:
        self._begun = (self._begun or [self._meant(now)]) if text else []

    def enter(self, text: str, now: float) -> int | None:
        question = self._begun.pop() if self._begun else self._meant(now)
        last_text, last_at, last_question = self._last
        if text == last_text and now - last_at < _BOUNCE_SECONDS:
            question = last_question
        self._last = (text, now, question)
        return question

    def _meant(self, now: float) -> int | None:
        return self._question if now >= self._not_before else None


class Editor(Console):
    has_status = True

    def __init__(self) -> None:
        super().__init__()
        self._attention = QuestionTracker()
        self._unshown: list[Line] = []
        self._showing: asyncio.Task[None] | None = None
        keys = KeyBindings()
        keys.add("c-z")(self._on_suspend)
        self._session: PromptSession[str] = PromptSession(
            self._prompt, key_bindings=keys, erase_when_done=True, refresh_interval=1
        )
        self._session.default_buffer.accept_handler = self._accept
        self._session.default_buffer.on_text_changed += self._edit
        if isinstance(output := self._session.app.output, Vt100_Output):
            # Nothing here needs the cursor's place, and some terminals never say.
            output.enable_cpr = False

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[None]:
        editing = asyncio.create_task(self._run())
        try:
            yield
        finally:
            if self._showing:
                await asyncio.wait([self._showing])
            editing.cancel()
            await asyncio.wait([editing])

    def show(self, lines: Iterable[Line]) -> None:
        self._unshown += lines
        if self._unshown and (self._showing is None or self._showing.done()):
            self._showing = asyncio.create_task(self._show())
        self._session.app.invalidate()

    def ask(self, question: int | None, unanswered: bool = False) -> None:
        self._attention.ask(question, unanswered, time.monotonic())

    async def _run(self) -> None:
        try:
            await self._session.prompt_async(handle_sigint=False, set_exception_handler=False)
        except (EOFError, KeyboardInterrupt):
            self.waiting.append(Typed("/quit", None))
            self.changed.set()

    async def _show(self) -> None:
        while self._unshown:
            async with in_terminal():
                lines, self._unshown = self._unshown, []
                pieces = [piece for line in fitted(lines) for piece in (*line, ("", "\n"))]
                self._session.app.print_text(FormattedText(pieces))

    def _prompt(self) -> FormattedText:
        return FormattedText([*safe(self.status()), (BOLD, "\n> ")])

    def _edit(self, buffer: Buffer) -> None:
        self._attention.edit(buffer.text, time.monotonic())

    def _accept(self, buffer: Buffer) -> bool:
        question = self._attention.enter(buffer.text, time.monotonic())
        for text in buffer.text.splitlines() or [""]:
            self.show([said(f"> {text}", DIM)])
            self.waiting.append(Typed(text.strip(), question))
        self.changed.set()
        return False

    async def _on_suspend(self, _: KeyPressEvent) -> None:
        if self.suspend is not None:
            async with in_terminal():
                await self.suspend()


# The name of release 0.1.0.
Attention = QuestionTracker
