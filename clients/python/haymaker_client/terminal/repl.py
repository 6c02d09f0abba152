"""Reads and handles what one user types at one fight, and decides when to exit."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.table import GM, INVITE
from haymaker_client.errors import Diverged, Tampered
from haymaker_client.links import Link
from haymaker_client.live import LiveFight
from haymaker_client.server import Server
from haymaker_client.terminal import slash
from haymaker_client.terminal.commands import queries
from haymaker_client.terminal.commands.rewinding import Rewinding
from haymaker_client.terminal.console import Console, Typed
from haymaker_client.terminal.lines import BAD, BOLD, DIM, WARNING, Line, said
from haymaker_client.terminal.view import View

Join = Callable[[LiveFight, str], Awaitable[Link]]
_BACKGROUND_TASKS = 3
_RECAP_SECONDS = 2


class Repl:
    def __init__(self, fight: LiveFight, console: Console, join: Join, follows: bool) -> None:
        self._fight, self._console, self._join, self._follows = fight, console, join, follows
        self._view = View(fight, console)
        self._rewinding = Rewinding(fight, asks_first=console.attended)
        self._tasks: set[asyncio.Task[None]] = set()
        self._outcome: asyncio.Future[Link | None] = asyncio.get_running_loop().create_future()

    async def run(self) -> Link | None:
        """Run until the user leaves, and return the link to open next, if there is one."""
        fight, console = self._fight, self._console
        seat = fight.state["seats"].get(fight.seat, {}).get("name") or "the GM"
        role = f"You are {seat}" if fight.plays else "You are watching"
        console.show(
            [said(f"{role}. /help lists the commands.", BOLD), slash.receipt_location(fight)]
        )
        console.status = self._view.status
        self._view.start(await self._missed())
        if fight.seat == INVITE:
            console.show([said("This is an invitation. Type your fighter's name to join.", BOLD)])
        self._spawn(self._watch())
        self._spawn(self._watch_responsiveness())
        self._spawn(self._read_input())
        try:
            return await self._outcome
        finally:
            for task in self._tasks:
                task.cancel()
            console.status = list
            console.ask(None)

    async def _missed(self) -> list[Line]:
        """Return a recap for someone who comes back to a fight. An older server has none."""
        fight = self._fight
        if self._console.attended and fight.plays and fight.state["status"] == "live":
            with suppress(Refusal, TimeoutError):
                lines = await asyncio.wait_for(queries.recap(fight), _RECAP_SECONDS)
                # One line under its heading says no more than the log above it.
                return lines if len(lines) > 2 else []
        return []

    def _spawn(self, work: Awaitable[None]) -> None:
        task = asyncio.ensure_future(work)
        self._tasks.add(task)
        task.add_done_callback(self._reap)

    def _reap(self, task: "asyncio.Task[None]") -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()) and not self._outcome.done():
            self._outcome.set_exception(error)

    def _exit(self, onward: Link | None = None) -> None:
        if not self._outcome.done():
            self._view.refresh()
            self._outcome.set_result(onward)

    async def _watch(self) -> None:
        async for _ in self._fight.follow():
            self._view.refresh()
            self._console.changed.set()

    async def _watch_responsiveness(self) -> None:
        fight = self._fight
        while True:
            await fight.until(lambda: fight.connected and fight.responsive != self._view.responsive)
            self._view.refresh()

    async def _read_input(self) -> None:
        fight, console = self._fight, self._console
        while not self._outcome.done():
            console.changed.clear()
            self._view.refresh()
            busy = len(self._tasks) > _BACKGROUND_TASKS
            if self._follows and fight.state.get("next") and not busy:
                await self._follow(fight.state["next"])
            elif console.waiting and not self._too_early(console.waiting[0]):
                if console.attended:
                    # A command that waits for the server must not hold up /quit.
                    self._spawn(self._handle_line(console.take()))
                    await asyncio.sleep(0)
                else:
                    await self._handle_line(console.take())
            elif self._has_nothing_to_wait_for():
                self._exit()
            else:
                await console.changed.wait()

    def _too_early(self, typed: Typed) -> bool:
        is_choice = not typed.text.startswith("/") and self._fight.seat != INVITE
        return typed.scripted and is_choice and self._view.question is None

    def _has_nothing_to_wait_for(self) -> bool:
        fight, console = self._fight, self._console
        if console.attended:
            return console.ended
        watches = not fight.plays and fight.seat != INVITE
        return fight.finished or (console.ended and not console.waiting and not watches)

    async def _follow(self, sequel: str) -> None:
        link = Link(self._fight.link.server, sequel, self._fight.link.token)
        try:
            await Server.of(link).request("GET", link.path)
        except Refusal as refusal:
            self._follows = False
            why = f"You cannot follow the party to its next fight: {refusal.message}"
            self._console.show([said(why, WARNING)])
        else:
            self._exit(link)

    async def _handle_line(self, typed: Typed) -> None:
        try:
            if typed.text.startswith("/"):
                name, _, text = typed.text[1:].partition(" ")
                await self._command(name.lower().replace("-", "_"), text.strip())
            elif self._fight.seat == INVITE:
                self._exit(await self._join(self._fight, typed.text))
            else:
                await self._answer(typed)
        except (Diverged, Tampered):
            raise
        except Refusal as refusal:
            self._console.show([said(refusal.message, BAD)])
        finally:
            self._console.changed.set()

    async def _command(self, name: str, text: str) -> None:
        fight, view = self._fight, self._view
        if name != "confirm":
            self._rewinding.cancel()
        if name in ("quit", "exit", "q"):
            self._exit()
        elif name in ("look", "map"):
            view.look()
        elif name == "answer":
            if fight.seat != GM or fight.prompt is None:
                raise Refusal(Code.NOT_NOW, "Only the GM can take a prompt, and only an open one")
            view.borrowed = fight.prompt.id
            view.refresh()
        else:
            lines = list(await slash.run_command(fight, name, text, self._rewinding))
            view.refresh()
            self._console.show(lines)

    async def _answer(self, typed: Typed) -> None:
        view, question = self._view, self._view.question
        if question is None:
            if typed.text:
                self._console.show([said("Nothing is being asked of you. To talk, use /say.", DIM)])
            return
        if not typed.scripted and typed.question != question.prompt.id:
            self._console.show([said("Not sent: you began that before this question.", WARNING)])
            view.repeat()
            return
        fields = question.read(typed.text)
        if fields is None:
            view.repeat()
            return
        view.answering = question.prompt.id
        view.refresh()
        try:
            await self._fight.answer(question.prompt, **fields)
        except Refusal:
            view.answering = None
            raise
