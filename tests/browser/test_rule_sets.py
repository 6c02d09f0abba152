"""The pages know no rule set: they follow the description of the fight's own version."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, ClassVar

from playwright.async_api import expect
from pydantic import Field, StrictInt

from haymaker import rules
from haymaker.kernel.display import Display
from haymaker.kernel.improvising.surprise import SURPRISED
from haymaker.kernel.turn_order import OrderedState
from tests.browser.chromium import PHONE
from tests.browser.table import button, card, choose, dialog, log, prompt, seated, settled, show
from tests.support import third_ruleset
from tests.support.third_ruleset import ENCOUNTER, Tag, TagSheet, TagState

CLIENTS = Path(__file__).parents[2] / "clients"


async def test_a_rule_set_with_no_hints_is_played_to_its_end(site, people, monkeypatch):
    third_ruleset.install(monkeypatch)
    fight = await site.create(ENCOUNTER, options={"witness_wait": 60})
    pages = {"ana": await seated(people, fight, "ana")}
    pages["bo"] = bo = await seated(people, fight, "bo", PHONE)
    track = bo.get_by_role("list", name="In the fight")
    await expect(track.locator("[aria-current=step]")).to_contain_text("Ana")
    await expect(bo.locator(".track")).to_contain_text("Round 1")

    now = await settled(fight)
    while not now["finished"]:
        await choose(pages[now["prompt"]["fighter"]], now["prompt"])
        now = await settled(fight, now["prompt"]["id"])

    winner = now["state"]["winner"]
    await expect(prompt(bo)).to_contain_text(f"Victory for {winner}")
    await expect(card(bo, "Bo" if winner == "red" else "Ana")).to_contain_text("Winded")
    await expect(log(bo)).to_contain_text("Bout 1 begins.")
    await show(bo, "Replay")
    await button(bo, "To the end").click()
    await expect(bo.get_by_text("Winded", exact=True)).to_be_visible()
    await show(bo, "Audit")
    await expect(bo.get_by_role("region", name="The server's audit")).to_contain_text("Pass")


@dataclass(frozen=True, slots=True)
class LaterSheet(TagSheet):
    guile: Annotated[StrictInt, Field(ge=0, le=3)] = 1


class LaterState(TagState, frozen=True, kw_only=True):
    sheet_type: ClassVar = LaterSheet


class LaterTag(Tag):
    version = 2
    state_type = LaterState
    display = Display(round_name="Bout")


async def test_a_fight_is_shown_under_its_own_version(site, people, monkeypatch):
    third_ruleset.install(monkeypatch)
    old = await site.create(ENCOUNTER)
    monkeypatch.setattr(rules, "RULESETS", [*rules.RULESETS, LaterTag()])
    new = await site.create(ENCOUNTER)
    listed = (await site.request("GET", "/v1/rulesets")).json()["rulesets"]
    assert [each["version"] for each in listed if each["id"] == "tag"] == [2]
    assert (await site.request("GET", "/v1/rulesets/tag/versions/3")).status_code == 404

    for fight, heading, fields in ((old, "Round 1", []), (new, "Bout 1", ["Guile"])):
        page = await seated(people, fight, "spectator")
        await expect(page.locator(".track")).to_contain_text(heading)
        await button(card(page, "Ana"), "Ana").click()
        await expect(dialog(page).locator("dt")).to_have_text(["Puff", "Dash", *fields])


def test_no_page_or_terminal_file_names_anything_of_a_rule_set():
    own = {name for each in rules.RULESETS for name in (each.name, *each.wound_kinds[1:])}
    for each in rules.RULESETS:
        own |= {kind.id for kind in each.conditions}
        own |= {kind.wire_name() for kind in each.events if ".rules." in kind.__module__}
        own |= set(each.state_type.__struct_fields__)
    # The kernel offers these to every rule set, and "open" is also a word of plumbing.
    own -= {*TagState.__struct_fields__, *OrderedState.__struct_fields__, SURPRISED, "open"}
    naming = re.compile(rf"""["'.]({"|".join(own)})\b""")
    files = [*CLIENTS.glob("web/src/pages/**/*.*"), *CLIENTS.glob("python/*/terminal/*.py")]
    assert len(files) > 50
    assert {
        (file.name, name) for file in files for name in naming.findall(file.read_text())
    } == set()
