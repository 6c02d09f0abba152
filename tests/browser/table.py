"""The parts of a page, found as a person or a screen reader would find them."""

import re

import pytest
from playwright.async_api import expect

from tests.browser.chromium import in_firefox
from tests.support.server import HOST_KEY, eventually


def button(within, name):
    return within.get_by_role("button", name=name, exact=isinstance(name, str))


def prompt(page):
    return page.get_by_role("region", name="The open prompt")


def card(page, name):
    return page.get_by_role("article", name=name, exact=True)


def log(page):
    return page.get_by_role("log")


def connection(page):
    return page.get_by_role("status", name="Connection")


def dialog(page):
    return page.get_by_role("dialog")


async def show(page, view):
    await page.get_by_role("link", name=view, exact=True).click()


async def fill(within, values):
    for label, value in values.items():
        box = within.get_by_label(label, exact=True)
        if isinstance(value, bool):
            await box.set_checked(value)
        elif await box.evaluate("box => box.matches('select')"):
            await box.select_option(label=value)
        else:
            await box.fill(str(value))


async def unfold(page, title):
    """Open a fold, unless it is open, and give it."""
    summary = page.locator("summary").get_by_text(title, exact=True)
    if not await summary.evaluate("summary => summary.parentElement.open"):
        await summary.click()
    return summary.locator("..")


async def shut_folds(page):
    await page.locator("details[open] > summary").evaluate_all("all => all.map(s => s.click())")


async def use(page, title, submit, values=None):
    """Open a fold, send its form, wait until the server has answered, and shut the fold."""
    fold = await unfold(page, title)
    await fill(fold, values or {})
    await button(fold, submit).click()
    await expect(fold.locator("[aria-busy=true]")).to_have_count(0)
    assert await fold.get_by_role("alert").all_inner_texts() == []
    await shut_folds(page)


async def seated(people, fight, seat, *viewport):
    """A page at the table. If it has a seat, it is witnessing the dice."""
    page = await people.open(fight.link(seat), *viewport)
    await expect(connection(page)).to_have_text("Live")
    if seat not in ("spectator", "invite") and not (await fight.read())["finished"]:
        await expect(page.get_by_text("You are witnessing the dice")).to_be_attached()
    return page


async def settled(fight, after=0):
    """The fight once it waits at a later prompt than that one, or has ended."""

    async def waiting():
        now = await fight.read()
        return (now["finished"] or (now["prompt"] and now["prompt"]["id"] > after)) and now

    return await eventually(waiting)


async def choose(page, asked, option=None):
    """Press an option's button, once the page shows that very prompt."""
    chosen = option or asked["default"]
    await page.locator(f'[data-prompt="{asked["id"]}"] [data-option="{chosen}"]').click()


def skip_in_firefox(page, lacking):
    if in_firefox(page):
        pytest.skip(f"Playwright's driver for a stock Firefox does not handle {lacking}")


async def downloaded(page, name):
    skip_in_firefox(page, "downloads")
    async with page.expect_download() as waiting:
        await button(page, name).click()
    return await waiting.value


def fight_id(page):
    return re.search(r"/fights/(\w+)", page.url)[1]


async def kinds(fight, kind):
    return [event for event in await fight.events() if event["type"] == kind]


async def logged(fight, kind, count=1):
    """The latest event of that type, once there are so many."""

    async def enough():
        return (await kinds(fight, kind))[count - 1 :]

    return (await eventually(enough))[-1]


def duel(ruleset="flurry", ana=None, bo=None, **options):
    """Ana goes first, and nobody's browser is hurried on a busy machine."""
    first, last = {
        "flurry": ({"initiative": 10}, {"initiative": -10}),
        "aftermath": ({"spd": 20}, {}),
    }[ruleset]
    fighters = [
        {"id": "ana", "name": "Ana", "side": "red", "at": [0, 0], "sheet": first | (ana or {})},
        {"id": "bo", "name": "Bo", "side": "blue", "at": [1, 0], "sheet": last | (bo or {})},
    ]
    options = {"witness_wait": 60} | options
    return {"ruleset": ruleset, "title": "A duel", "fighters": fighters, "options": options}


async def at_home(site, people, *viewport):
    return await people.open(f"{site.url}/#{HOST_KEY}", *viewport)


async def at_the_panel(people, fight, *viewport):
    gm = await seated(people, fight, "gm", *viewport)
    await button(gm, re.compile("^GM")).click()
    return gm


async def drop(page, name, text):
    """Drop a file on the home page."""
    await expect(page.locator(".drop")).to_be_attached()
    await page.evaluate(
        """([name, text]) => {
            const drop = new DragEvent("drop", { dataTransfer: new DataTransfer(), bubbles: true });
            drop.dataTransfer.items.add(new File([text], name));
            document.body.dispatchEvent(drop);
        }""",
        [name, text],
    )


async def place_on_page(locator):
    """Give an element's box, measured from the top of the page rather than of the window."""
    return await locator.evaluate("""element => {
        const { x, y, width, height } = element.getBoundingClientRect();
        return [x + scrollX, y + scrollY, width, height].map(Math.round);
    }""")
