"""The replay as one HTML file, opened from disk."""

import msgspec
from playwright.async_api import expect

from haymaker.kernel import events
from haymaker.kernel.table import GM
from haymaker.log import fightfile
from haymaker_server.jobs.reports import transcript
from tests.archive.past import brawl
from tests.audit.forgery import Forgery, Scene, attack_roll, export
from tests.browser.chromium import PHONE
from tests.browser.files import from_disk, serverless
from tests.browser.table import button, card, dialog, downloaded, duel, log, unfold
from tests.support.replay_file import with_contents

MARKUP = "</script><img src=//x.test onerror=alert(1)><!-- fight -->"


def html_of(file):
    return transcript("html", [fightfile.pack(*file)])


def shown(page):
    return page.locator(".replay")


async def test_the_button_gives_a_file_that_replays_as_the_server_does(site, people, tmp_path):
    planned = duel("aftermath", ana={"drt": 300}, bo={"drt": 777})
    planned["title"] = f"</title>{MARKUP}"
    planned["fighters"][0]["name"], planned["fighters"][1]["hidden"] = "<b>Ana</b>", True
    fight = await site.create(**planned)
    first = (await fight.read())["prompt"]["id"]
    await brawl(fight, 4)
    await fight.do("gm", "rewind", prompt=first, reason="Again")
    await fight.do("ana", "chat", text=MARKUP)
    middle = (await fight.do("gm", "damage", fighter="ana", amount=40))["head"]
    await brawl(fight, 4)
    head = (await fight.read())["head"]
    live = await people.open(fight.link("spectator").replace("#", f"?view=replay&at={middle}#"))
    await unfold(live, "Export")
    saved = tmp_path / "bout.html"
    await (await downloaded(live, "Replay as one web page")).save_as(saved)

    page = await from_disk(people, saved, f"#at={middle}")
    for at in (middle, head):
        for each in (live, page):
            await expect(shown(each)).to_have_attribute("data-shown", str(at))
            await expect(each.locator(".tallies")).to_be_visible()
            await expect(each.get_by_role("img", name="Health over time")).to_be_visible()
        for part in (".arena", ".roster", ".log", ".chart", ".scrubber"):
            assert await page.locator(part).inner_html() == await live.locator(part).inner_html()
        for each in (live, page):
            await each.get_by_label("Moment", exact=True).press("End")
    await expect(page).to_have_title(f"{planned['title']} · Haymaker")
    await expect(log(page)).to_contain_text(MARKUP)
    await expect(card(page, "<b>Ana</b>")).to_contain_text("/300")
    await expect(card(page, "Bo")).not_to_contain_text("777")
    assert await page.locator("img").count() == 0

    await expect(page).to_have_url(f"{saved.as_uri()}#at={head}")
    await page.goto(f"{saved.as_uri()}#at={first}")
    await expect(shown(page)).to_have_attribute("data-shown", str(first))
    await page.get_by_label("Moment", exact=True).press("End")
    await log(page).locator(".roll").last.click()
    await expect(dialog(page)).to_contain_text("worked these dice out again, and they match")
    await button(dialog(page), "Close").click()
    await unfold(page, "Check this fight")
    signed = await (await downloaded(page, "Save the signed .fight file")).path()
    assert signed.read_bytes() == (await fight.request("GET", "/export", "spectator")).content


@serverless
async def test_a_forged_or_truncated_replay_says_so(readers, tmp_path):
    scene = Scene()
    roll = attack_roll(scene)
    scene.do(GM, "chat", text="The last word")
    header, records = honest = export(scene)
    whole = html_of(honest)
    forgery = Forgery(scene)
    forgery[roll]["faces"][0] = forgery[roll]["faces"][0] % 10 + 1
    edited = fightfile.pack(header, records).replace(b"The last word", b"The last joke")
    unsigned = fightfile.pack(msgspec.structs.replace(header, signature=bytes(64)), records)
    said = scene.last(events.ChatPosted)
    cases = {
        f"do not hold up. Event {roll}: it shows": html_of(forgery.file()),
        f"changed since it was signed. Event {said}": with_contents(whole, file=edited),
        "its signature does not hold": with_contents(whole, file=unsigned),
        "cut short or damaged": whole[:-400],
        "JavaScript is off or this file was cut short": whole[: whole.index(b"<script") + 5000],
    }
    path = tmp_path / "bout.html"
    path.write_bytes(whole)
    page = await from_disk(readers, path, viewport=PHONE)
    await expect(card(page, "Ana")).to_be_visible()
    assert await page.get_by_role("alert").count() == 0
    assert await page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    for message, html in cases.items():
        path.write_bytes(html)
        await page.reload()
        await expect(page.locator("#page")).to_contain_text(message)


@serverless
async def test_a_fight_under_rules_that_this_release_lacks_still_shows(readers, tmp_path):
    scene = Scene()
    roll = attack_roll(scene)
    newer = Forgery(scene)
    newer[1]["ruleset"] = "from_elsewhere"
    path = tmp_path / "bout.html"
    path.write_bytes(html_of(newer.file()))
    page = await from_disk(readers, path, f"#at={roll}")
    await expect(card(page, "Ana")).to_be_visible()
    await expect(log(page)).to_contain_text(f"#{roll}")
