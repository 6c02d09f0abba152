"""A workbook that is opened in the page fills the form, and its warnings are shown."""

from playwright.async_api import expect

from tests.browser.table import at_home
from tests.support.workbooks import xlsx


async def test_a_workbook_fills_the_form_and_shows_what_was_skipped(site, people):
    gm = await at_home(site, people)
    rows = [["Name", "BOD", "XP"], ["Ana", 5, 10], ["Bo", 4, 20], ["Total", 9, 30]]
    file = {"name": "night.xlsx", "mimeType": "application/zip", "buffer": xlsx(Party=rows)}
    await gm.get_by_label("Open a roster").set_input_files(file)
    note = gm.get_by_role("status").filter(has_text="Added 2 fighters from night.xlsx")
    await expect(note).to_contain_text("Skipped row 4 ('Total'), which looks like totals.")
    await expect(note).to_contain_text("Skipped the column 'XP'")
