from pathlib import Path

import pytest

from tests.browser.tour import LOOKS, tour

AXE = Path(__file__).parents[2] / "clients/web/node_modules/axe-core/axe.min.js"
VIOLATIONS = """async () => {
    const { violations } = await axe.run({ resultTypes: ["violations"] });
    return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}"""
SIDEWAYS = "document.documentElement.scrollWidth > innerWidth"


@pytest.mark.parametrize("look", ["desktop-light", "phone-dark"])
async def test_every_page_passes_axe_and_fits_its_width(site, people, look):
    viewport, scheme = LOOKS[look]
    page = await people.arrive(viewport, color_scheme=scheme)
    await page.add_init_script(path=AXE)
    found = {}
    async for name in tour(site, page):
        found[name] = await page.evaluate(VIOLATIONS)
        found[name] += ["it scrolls sideways"] if await page.evaluate(SIDEWAYS) else []
    assert len(found) == 12
    assert {name: problems for name, problems in found.items() if problems} == {}
