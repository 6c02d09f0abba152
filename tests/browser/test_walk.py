"""Walks every screen as host, GM and player, clumsily, and checks that each intent is logged once.

Every control is pressed twice. Another seat acts while each form is half filled, and some forms
are reloaded then too. The seed picks which, and how each press is doubled.
"""

import random
import re
from collections import Counter

import pytest
from playwright.async_api import expect

from tests.browser.chromium import DESKTOP, PHONE, in_firefox, on_home_network
from tests.browser.table import (
    at_home,
    button,
    card,
    dialog,
    fight_id,
    fill,
    log,
    prompt,
    settled,
    shut_folds,
)
from tests.support.server import Hosted, eventually

# The pages send these by themselves, to witness the dice.
UNASKED = ("witness_", "secret_revealed", "draw_")
REASON = {"Reason, for the log": "House rule"}
RULINGS = [
    ("Damage", "Deal the damage", "damage_ruled", {"Amount": 3} | REASON),
    ("Heal", "Heal", "healing_ruled", {"Amount": 1} | REASON),
    ("Apply a condition", "Apply it", "condition_imposed", REASON),
    ("Lift a condition", "Lift it", "condition_lifted", REASON),
    ("Move or turn", "Move", "move_ruled", {"Hex": "0, 3"} | REASON),
    ("Grant a bonus", "Grant it", "modifier_granted", {"For what": "Cover", "Value": 2}),
    ("Take back a bonus", "Take it back", "modifier_withdrawn", REASON),
    ("Edit the sheet", "Save the sheet", "sheet_edited", {"Health": 40} | REASON),
    ("Hand over", "Hand over", "control_given", {}),
    ("Add fighters", "Send them in", "control_given", {"Name": "Thug", "Side": "blue"}),
    ("Options and timer", "Save the options", "options_edited", {"Time Limit": 7200} | REASON),
    ("Publish", "Make it public", "fight_published", {}),
    ("Rewind", "Rewind", "rewound", REASON),
    ("Remove", "Remove Ogre", "fighter_removed", REASON),
]


class Walk:
    def __init__(self, seed):
        self.random, self.intents, self.fight = random.Random(seed), Counter(), None
        self.logged, self.read = Counter(), 0

    async def twice(self, control):
        # Firefox's driver has no double click: it sends two single ones, which are two intents.
        press = control.click if in_firefox(control.page) else control.dblclick
        await press(delay=self.random.choice([0, 10, 60]))

    async def press(self, control, intent):
        """Press twice, and wait until the log holds what was meant."""
        await self.twice(control)
        await self.meant(intent)

    async def meant(self, intent):
        self.intents[intent] += 1

        async def arrived():
            return (await self.logged_intents())[intent] >= self.intents[intent]

        await eventually(arrived)

    async def logged_intents(self):
        """Count the first event of each command, reading on from where the last call stopped."""
        while True:
            page = (await self.fight.request("GET", "/events", params={"after": self.read})).json()
            firsts = [each["type"] for each in page["events"] if each.get("command")]
            self.logged.update(kind for kind in firsts if not kind.startswith(UNASKED))
            self.read += len(page["events"])
            if page["next"] is None:
                return self.logged

    async def unfold(self, within, title):
        summary = within.locator("summary").get_by_text(title, exact=True)
        await self.twice(summary)
        await expect(summary.locator("..")).to_have_attribute("open", "")
        return summary.locator("..")

    async def fill(self, form, values, reload=None):
        """Type the first value, be interrupted, and type the rest."""
        entries = list(values.items())
        await fill(form, dict(entries[:1]))
        if self.fight:
            await self.fight.do("bo", "chat", text="Hurry up")
            self.intents["chat_posted"] += 1
        if entries and (self.random.random() < 0.2 if reload is None else reload):
            await form.page.reload()
        for label, value in entries[:1]:
            await expect(form.get_by_label(label, exact=True)).to_have_value(str(value))
        await fill(form, dict(entries[1:]))

    async def submit(self, form, name, intent, values, reload=None):
        await self.fill(form, values, reload)
        if values and self.random.random() < 0.5:
            await expect(button(form, name)).to_be_enabled()
            await form.get_by_label(list(values)[-1], exact=True).focus()
            for _ in range(2):
                await form.page.keyboard.press("Enter")
            await self.meant(intent)
        else:
            await self.press(button(form, name), intent)


async def as_host(walk, site, gm):
    await walk.twice(button(gm, "Start Sparring"))
    await walk.twice(button(gm, "To the table"))
    await walk.twice(gm.get_by_role("link", name="Haymaker: home"))
    for name in ("Manage Sparring", "Delete the fight", "Yes, delete the fight"):
        await walk.twice(button(gm, name))
    await expect(gm.get_by_text("Every fight will be kept here.")).to_be_visible()

    await walk.twice(button(gm, "Build your own Flurry fight"))
    await walk.twice(button(gm, "+ Add a fighter"))
    await walk.twice(button(gm, "Remove fighter 3"))
    ogre, bo = (gm.get_by_role("group", name=f"Fighter {n}") for n in (1, 2))
    await walk.fill(dialog(gm), {"Title": "The walk", "Open a lobby first": True}, reload=True)
    await fill(ogre, {"Name": "Ogre", "Run by": "The GM"})
    await fill(bo, {"Name": "Bo"})
    options = await walk.unfold(gm, "Options: timer, real dice, house rules")
    await fill(options, {"Witness Wait": 60})
    await walk.twice(button(gm, "Create the fight"))

    names = {"gm": "The GM", "invite": "New players", "bo": "Bo"}
    links = {seat: gm.get_by_label(f"Link for {name}") for seat, name in names.items()}
    tokens = {seat: (await box.input_value()).partition("#")[2] for seat, box in links.items()}
    walk.fight = Hosted(site, {"id": fight_id(gm), "tokens": {"seats": tokens}})
    walk.intents["fight_created"] += 1
    watchers = dialog(gm).get_by_role("group", name="Spectators")
    for name in ("QR code", "Change", "Revoke it"):
        await walk.twice(button(watchers, name))
    await walk.press(button(watchers, "Yes, revoke it"), "link_revoked")
    await walk.press(button(watchers, "Make a link"), "link_issued")
    await walk.twice(button(gm, "To the table"))


async def as_player(walk, gm, cy):
    await walk.submit(
        cy.locator("main"),
        "Join",
        "seat_opened",
        {"Your fighter's name": "Cy", "Side": "red"},
        reload=True,
    )
    sheet = await walk.unfold(cy, "Edit the sheet of Cy")
    await walk.submit(sheet, "Save the sheet", "sheet_edited", {"Health": 99})
    await walk.press(button(gm, "Start the fight"), "fight_started")
    while (asked := (await settled(walk.fight))["prompt"])["fighter"] != "cy":
        await walk.fight.do("gm", "answer", prompt=asked["id"], option="end_turn")
        walk.intents["option_chosen"] += 1
    await walk.twice(cy.locator(f'[data-prompt="{asked["id"]}"] [data-option="something_else"]'))
    await walk.submit(
        prompt(cy), re.compile("Something else"), "option_chosen", {"What do you do?": "Ducks"}
    )
    asked = (await settled(walk.fight, asked["id"]))["prompt"]
    await walk.press(
        gm.locator(f'[data-prompt="{asked["id"]}"] [data-option="go_on"]'), "option_chosen"
    )
    asked = (await settled(walk.fight, asked["id"]))["prompt"]
    page = cy if asked["fighter"] == "cy" else gm
    await walk.press(
        page.locator(f'[data-prompt="{asked["id"]}"] [data-option="end_turn"]'), "option_chosen"
    )
    await walk.submit(cy.locator(".chat"), "Send", "chat_posted", {"Chat": "Ready"}, reload=True)

    await walk.twice(button(cy, "Dice & orders"))
    await walk.submit(
        cy.locator(".tools"), "Roll", "free_roll_called", {"Dice": "2d6", "What for": "Luck"}
    )
    await walk.twice(log(cy).get_by_role("button", name="Luck"))
    dispute = await walk.unfold(dialog(cy), "Dispute this roll")
    await walk.submit(
        dispute, "Send it to the GM", "roll_disputed", {"What is wrong?": "Cocked"}, reload=False
    )
    await walk.twice(button(cy, "Close"))
    await walk.twice(button(card(cy, "Cy"), "Cy"))
    await walk.twice(button(cy, "Close"))


async def as_gm(walk, gm):
    await walk.twice(button(gm, re.compile("^GM")))
    await walk.submit(
        gm.locator(".dispute"), "Give the ruling", "dispute_ruled", REASON, reload=True
    )
    await walk.press(button(gm, "Pause"), "fight_paused")
    await walk.press(button(prompt(gm), "Resume"), "fight_resumed")
    for title, name, intent, values in RULINGS:
        await walk.submit(await walk.unfold(gm, title), name, intent, values)
        await expect(gm.locator("[aria-busy=true]")).to_have_count(0)
        await shut_folds(gm)
    await walk.twice(button(gm, "Undo last ruling"))
    await walk.submit(dialog(gm), "Undo", "rewound", REASON, reload=False)
    await walk.submit(await walk.unfold(gm, "End the fight"), "End it now", "end_ruled", REASON)


async def looking_back(walk, gm, cy):
    for page in (gm, cy):
        await walk.twice(page.get_by_role("link", name="Audit", exact=True))
        await expect(page.get_by_role("region", name="The server's audit")).to_contain_text("Pass")
        await walk.twice(page.get_by_role("link", name="Replay", exact=True))
        for name in ("Step on", "On a turn", "Back a turn", "To the end"):
            await walk.twice(button(page, name))
    fork = await walk.unfold(gm, "Fork from here")
    await walk.fill(fork, {"Title": "What if"}, reload=True)
    await walk.twice(button(fork, "Fork"))
    await expect(gm.get_by_role("heading", level=1)).to_have_text("What if")

    await gm.goto(on_home_network(walk.fight.link("gm")))
    sequel = await walk.unfold(gm, "Next fight with this party")
    await walk.submit(
        sequel, "Open its lobby", "fight_continued", {"Title": "Later", "Name": "Imp"}
    )
    await expect(gm.get_by_role("heading", level=1)).to_have_text("Later")


@pytest.mark.parametrize(("seed", "viewport"), [(1, DESKTOP), (2, PHONE)], ids=["desktop", "phone"])
async def test_each_intent_is_logged_once(site, people, seed, viewport):
    walk, gm = Walk(seed), await at_home(site, people, viewport)
    await as_host(walk, site, gm)
    cy = await people.open(walk.fight.link("invite"), viewport)
    await as_player(walk, gm, cy)
    await as_gm(walk, gm)
    await looking_back(walk, gm, cy)

    assert await walk.logged_intents() == walk.intents
    made = (await site.request("GET", "/v1/fights")).json()["fights"]
    assert sorted(each["title"] for each in made) == ["Later", "The walk", "What if"]
