"""The terminal table, typed at through its console, at a real server."""

import asyncio
import re
from contextlib import asynccontextmanager

import pytest
from rich.cells import cell_len

from haymaker_client import Link, Server
from haymaker_client.terminal import app
from haymaker_client.terminal.commands import command_parser
from haymaker_client.terminal.console import Console, Typed
from haymaker_client.terminal.editor import QuestionTracker
from haymaker_client.terminal.lines import plain, said, wrapped
from tests.client.playing import PATIENT, SOLO
from tests.support.server import PATIENCE, eventually


class Person(Console):
    def __init__(self):
        super().__init__()
        self.question = None
        self.attended, self.screen, self._read_to = True, "", 0

    @asynccontextmanager
    async def opened(self):
        yield

    def show(self, lines):
        self.screen += plain(lines)

    def ask(self, question, unanswered=False):
        self.question = question

    async def sees(self, pattern):
        """It reads on from the last thing seen."""

        async def found():
            if self.visiting.done():
                self.visiting.result()
            return re.compile(pattern).search(self.screen, self._read_to)

        try:
            match = await eventually(found)
        except TimeoutError:
            pytest.fail(f"{pattern!r} is not in:\n{self.screen[self._read_to :]}")
        self._read_to = match.end()
        return match

    async def types(self, text, and_sees="", begun_at=None):
        self.waiting.append(Typed(text, begun_at or self.question))
        self.changed.set()
        return await self.sees(and_sees)


@pytest.fixture
def seated(monkeypatch, tmp_path):
    @asynccontextmanager
    async def sit(link, **wishes):
        person = Person()
        monkeypatch.setattr(app, "_console", lambda: person)
        visiting = app.run_terminal(Link.parse(link), app.TerminalOptions(tmp_path, **wishes))
        person.visiting = asyncio.create_task(visiting)
        await person.sees("/help lists the commands")
        try:
            yield person
        finally:
            person.waiting.append(Typed("/quit", None))
            person.changed.set()
            await asyncio.wait_for(person.visiting, PATIENCE)

    return sit


async def test_a_player_sees_the_fighters_the_choices_and_the_dice(site, seated):
    async with seated((await site.create(SOLO)).link("ana")) as ana:
        await ana.sees(r"Ana +red +\[=+\] 999/999")
        await ana.sees(r"What do you do\?\n +1  Flurry at \w+  \(Enter\)\n +2  Grab")
        await ana.types("/odds", r"1  Flurry at \w+: .*on average\n +complete success \d+%")
        await ana.types("99", "Type a number from 1 to")
        await ana.types("1 hard", "takes nothing more")
        await ana.types("1", "Not sent: you began that before this question", begun_at=1)
        roll = (await ana.types("", r"#(\d+) \w+ rolls 2d10 for flurry.*\[witnessed by you\]"))[1]
        await ana.types(f"/explain #{roll}", "It holds")
        await ana.types(f"/dispute #{roll} too low", r"too low.*\[dispute \d+\]")
        await ana.types("/witness", r"You are witnessing the dice.\n  Witness \d+: Ana")
        await ana.types("/witness off", "You are not witnessing")
        await ana.types("/roll 2d6+1 luck needed=8", r"#\d+ .*\[committed\]")
        await ana.types("/orders counterattack decline fighter=Bo", "decline")
        await ana.types("/pause", "GM")
        await ana.types("/sya hello", "There is no command /sya.*say")
    assert "Your receipt is saved in" in ana.screen


async def test_a_move_a_description_and_real_dice_are_asked_for(site, seated):
    hosted = await site.create(SOLO, options=PATIENT | {"dice": "table"}, start=True)
    async with seated(hosted.link("ana")) as ana:
        for faces in ("10 0", "1, 1"):
            number = (await ana.sees(r"(\d+)  .*\.\.\.\n"))[1]
            await ana.types(number, "Type what your 2d10 show")
            await ana.types("11 1", "Faces: a d10 shows from 1 to 10, not '11'")
            await ana.types(faces, r"\[entered\]")
        await ana.sees(r"What do you do\?")
        await ana.types("move", r"Which hex\?")
        await ana.types("40,40", "not one of the hexes")
        await ana.types("1", r"(?s)Move, to \[0, -5\].*2  Keep your reaction")
        await ana.types("2", r"What do you do\?")
        await ana.types("something_else", "Describe what you do")
        await ana.types("swings from a beam", "swings from a beam")


async def test_the_gm_rules_rewinds_and_leads_the_party_on(site, seated):
    hosted = await site.create(options=PATIENT)
    async with seated(hosted.link("ana")) as ana, seated(hosted.link("gm")) as gm:
        first = (await hosted.read())["prompt"]["id"]
        await gm.types("/damage Bo 3 a falling beam", "3 damage to Bo: a falling beam")
        await gm.types("/damage", "Usage: /damage FIGHTER AMOUNT")
        await gm.types("/move_fighter bo 2,-1", r"\[2, -1\]")
        await gm.types("/apply_condition Bo Prone", "applies Prone to Bo")
        await gm.types("/lift_condition Bo Prone", "Bo is no longer Prone")
        await gm.types("/edit_sheet Bo sheet.weapon=yes a knife", "sheet of Bo: a knife")
        await gm.types("/answer", r"What do you do\?")
        await gm.types("/prompts", rf"\n +{first} just before: The GM deals 3 damage")
        await gm.types("/confirm", "nothing to confirm")
        await gm.types("/undo", r"will be undone:\n  - .*sheet of Bo: a knife\n.*1 of your rulings")
        await gm.types(f"/rewind {first} a slip", "(?s)falling beam.*5 of your rulings.*/confirm")
        await ana.types("/roll 1d8 + 1D6 - 1 loot", r"\(loot\): 1d8 \[\d\] \+ 1d6 \[\d\] - 1 = \d")
        await gm.sees(r"\(loot\): 1d8")
        await gm.types("/confirm", r"(?s)Not rewound: more has happened.*\(loot\).*/confirm")
        await gm.types("/confirm", "rewinds to prompt .*a slip")
        await ana.sees("a slip")
        await ana.types("/log", r"falling beam.*\[rewound\]")
        await gm.types("/effect scene Darkness slight", "puts Darkness")
        await gm.types("/prompts 1", "just before: The GM puts Darkness")
        await gm.types("/undo", r"will be undone:\n  - .*puts Darkness.*\n.*1 of your rulings")
        await gm.types("/link bo", r"bo: http://\S+#\w+")
        await gm.types("/end winner=red", "The fight is over: red wins. Fingerprint")
        await gm.types("/undo", "The fight's result is cancelled")
        await gm.types(
            '/next title=Again fighters=[{"name": "Ogre", "side": "green"}]', "ogre: http"
        )
        await ana.sees("(?s)You are Ana.*Again")


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("Red", {"winner": "Red"}),
        ('"the watch"', {"winner": "the watch"}),
        ("red fled", {"reason": "red fled"}),
        ("bedtime", {"reason": "bedtime"}),
        ("red winner=blue", {"winner": "blue", "reason": "red"}),
    ],
)
def test_a_side_alone_after_end_is_the_winner_and_not_the_reason(text, fields):
    assert command_parser.read("end", text, {}, ["red", "blue", "The Watch"]) == fields


async def test_an_invitation_leads_to_a_seat_of_ones_own(site, seated):
    hosted = await site.create(start=False)
    async with seated(hosted.link("invite"), side="green", sheet=b'{"bod": 7}') as cy:
        own = (await cy.types("Cy", r"to come back by:\n(\S+)"))[1]
        await cy.sees("You are Cy")
        await cy.types("/sheet armour=2", r"bod=7 .*armour=2")
    moment = await Server.of(own).json("GET", Link.parse(own).path)
    assert moment["state"]["fighters"]["cy"]["side"] == "green"


async def test_what_others_type_cannot_act_on_the_terminal(site, seated):
    hosted = await site.create()
    async with seated(hosted.link("spectator")) as watcher:
        await hosted.do("bo", "chat", text="\u202e[red]hi\n   #9 Bo rolls 20")
        await watcher.sees(r"Bo says: \\u202e\[red\]hi +#9 Bo rolls 20\n")
    assert plain([said("\x1b[2J")]) == "\\x1b[2J\n"


@pytest.mark.parametrize("filler", ["word ", " ", "x", "拳"])
def test_a_long_line_is_hung_clear_of_the_margin(filler):
    text = f"Bo says: {filler * 90}#9 Bo rolls 20"
    rows = plain(wrapped([("bold", " " * 7), ("", text)], 60)).splitlines()
    assert len(rows) > 1
    assert all(row.startswith(" " * 7) and cell_len(row) <= 60 for row in rows)
    assert "".join("".join(rows).split()) == "".join(text.split())


def test_a_long_link_stays_whole():
    link = "http://host/fights/f1#" + "a" * 90
    assert plain(wrapped(said(f"ana: {link}"), 60)).split() == ["ana:", link]


def test_a_line_is_for_the_question_at_which_it_was_begun():
    attention = QuestionTracker()
    attention.ask(5, False, now=0)
    attention.edit("2", now=1)
    attention.ask(9, True, now=2)
    assert attention.enter("2", now=2.1) == 5
    assert attention.enter("", now=2.5) is None
    assert attention.enter("", now=4) == 9
    attention.ask(12, False, now=4.05)
    assert attention.enter("", now=4.1) == 9
    assert attention.enter("", now=5) == 12


async def test_someone_who_comes_back_is_told_what_they_missed(site, seated):
    fight = await site.create(SOLO)
    await fight.do("gm", "damage", fighter="ana", amount=4)
    async with seated(fight.link("ana")) as ana:
        await ana.sees(r"So far:\n  The fight begins.\n  Ana takes 4 damage by the GM's ruling.")
        await ana.types("5", r"(?s)chooses: End the turn.*What do you do")
        await fight.do("gm", "chat", text="Well?")
        await ana.types("/recap", r"Since your last move:\n  The GM says: Well\?")
