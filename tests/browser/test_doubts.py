import numpy as np
from playwright.sync_api import expect

from scripts.browser import upload
from tests.browser.actions import heading, press
from tests.lens.tables import answer, factors


def test_each_doubtful_column_is_decided_from_its_picture(server, visit, saved):
    page = visit(server.url)
    measured = factors(40, 4).assign(Gen=np.arange(40) % 10 + 1)
    upload(page, saved(measured.assign(Rasse=np.arange(40) // 10 + 1)))
    expect(page.get_by_text("These may not be measurements: Gen and Rasse.").last).to_be_visible()
    press(page, "Look")
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("It counts up from row to row.")
    expect(dialog.locator(".scatterlayer .point")).to_have_count(80)
    dialog.get_by_text("Analyse", exact=True).first.click()
    dialog.get_by_text("Use as groups").last.click()
    dialog.get_by_role("button", name="Apply").click()
    expect(page.get_by_text("may not be")).to_have_count(0)
    expect(heading(page)).to_have_text(answer(measured))
