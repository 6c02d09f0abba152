from pathlib import Path

import pytest

from tests.browser.chromium import PHONE
from tests.browser.table import button, card, duel, seated, unfold
from tests.browser.tour import LOOKS, tour

AXE = Path(__file__).parents[2] / "clients/web/node_modules/axe-core/axe.min.js"
VIOLATIONS = """async () => {
    const { violations } = await axe.run({ resultTypes: ["violations"] });
    return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}"""
SIDEWAYS = "document.documentElement.scrollWidth > innerWidth"


@pytest.mark.parametrize(
    "look", [pytest.param("desktop-light", marks=pytest.mark.long), "phone-dark"]
)
async def test_every_page_passes_axe_and_fits_its_width(site, people, look):
    viewport, scheme = LOOKS[look]
    page = await people.arrive(viewport, color_scheme=scheme)
    await page.add_init_script(path=AXE)
    found = {}
    async for name in tour(site, page):
        found[name] = await page.evaluate(VIOLATIONS)
        found[name] += ["it scrolls sideways"] if await page.evaluate(SIDEWAYS) else []
    assert len(found) == 13
    assert {name: problems for name, problems in found.items() if problems} == {}


async def test_long_names_fit_a_phone_and_a_button_stays_legible_under_the_pointer(site, people):
    encounter = duel("aftermath")
    encounter["fighters"][0]["name"], encounter["fighters"][1]["name"] = "W" * 120, "Scavenger 1"
    fight = await site.create(encounter, start=True)
    await fight.do("ana", "roll", dice="1d6")
    gm = await seated(people, fight, "gm", PHONE)
    name = button(card(gm, "Scavenger 1"), "Scavenger 1")
    assert await name.evaluate("name => name.scrollWidth <= name.clientWidth")
    await button(gm, "GM").click()
    await unfold(gm, "Remove")
    for part in (button(gm, f"Remove {'W' * 120}"), gm.locator(".last-roll .level")):
        box = await part.bounding_box()
        assert box["x"] + box["width"] <= PHONE["width"]

    heal = button(await unfold(gm, "Heal"), "Heal")
    background = "button => getComputedStyle(button).backgroundColor"
    at_rest = await heal.evaluate(background)
    await heal.hover()
    assert await heal.evaluate(background) == at_rest
