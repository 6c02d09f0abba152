"""Drives haymaker-verify.html, as the package ships it."""

from importlib.resources import files
from pathlib import Path

from playwright.async_api import expect

from haymaker.log import fightfile, receipts

VERIFIER = Path(str(files("haymaker_server") / "pages" / "haymaker-verify.html"))
_CHECKS = """all => Object.fromEntries(
    all.map(({ dataset: { check, verdict, event } }) => [check, [verdict, Number(event) || null]])
)"""
_CLEAR = """async () => {
    for (let remove; (remove = document.querySelector("[aria-label^=Remove]")); ) {
        remove.click();
        await new Promise((done) => setTimeout(done));
    }
}"""


def as_bytes(given):
    if isinstance(given, receipts.Receipt):
        return receipts.write(given)
    return given if isinstance(given, bytes) else fightfile.pack(*given)


async def add(page, *given, name="file"):
    """Choose fights, receipts or bytes, and wait until the page lists the last of them."""
    chosen = [
        {"name": f"{name} {nth}", "mimeType": "", "buffer": as_bytes(each)}
        for nth, each in enumerate(given)
    ]
    await page.get_by_label("Choose files").set_input_files(chosen)
    await expect(page.get_by_label(f"Remove {chosen[-1]['name']}")).to_be_visible()


async def checks(page):
    """Give each check's verdict and event, as the page shows them."""
    found = await page.locator("[data-check]").evaluate_all(_CHECKS)
    return {name: tuple(result) for name, result in found.items()}


async def judge(page, *given):
    """Start afresh with these files, and give the checks."""
    await page.evaluate(_CLEAR)
    await add(page, *given)
    return await checks(page)


def verdict(page):
    return page.get_by_role("status", name="Verdict")
