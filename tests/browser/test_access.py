"""Language, keyboard, screen readers, small screens and the dark theme."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from scripts.browser import ROOT, settle, upload
from tests.browser.actions import click, heading, slider
from tests.lens.tables import answer, labelled

PAGES = sorted(path.stem for path in (ROOT / "pages").glob("*.py") if path.stem != "explore")
ADDRESSES = [
    "?standardize=false",
    "?sample=penguins&ellipses=true&noise_line=true&v=2",
    *(f"{name}?sample=penguins" for name in PAGES),
    *(f"diagnostics?sample=penguins&question={name}" for name in ("count", "groups", "rows")),
]
# Faults in the markup of Streamlit's uploader and its phone menu, which an app cannot reach.
STREAMLITS = {"presentation-role-conflict", "list", "listitem"}


def test_the_language_follows_the_browser_unless_the_address_says_otherwise(server, visit):
    page = visit(server.url, locale="vi-VN")
    expect(heading(page)).to_contain_text("98,0% phương sai")
    expect(page.get_by_test_id("stMain")).to_contain_text("PC1 (58,2%)")
    expect(page.get_by_test_id("stMain")).to_contain_text("diện tích (m²)")
    expect(page.locator("html")).to_have_attribute("lang", "vi")
    expect(heading(visit(f"{server.url}/?lang=en", locale="vi-VN"))).to_contain_text("98.0%")
    expect(heading(visit(f"{server.url}/?lang=vi"))).to_contain_text("98,0%")


def test_switching_language_keeps_the_table_and_the_settings(server, visit, saved):
    frame, page = labelled(), visit(server.url)
    upload(page, saved(frame))
    click(page, "Standardize")
    slider(page).press("End")
    click(page, "Tiếng Việt")
    expect(heading(page)).to_contain_text("100,0%")
    click(page, "Chuẩn hoá")
    click(page, "English")
    expect(heading(page)).to_have_text(answer(frame, target=1))
    expect(page.get_by_role("combobox", name="Colour by")).to_have_value("site")


def test_the_main_job_can_be_done_by_keyboard(server, visit):
    page = visit(server.url)
    toggle = page.get_by_label("Standardize", exact=True)
    for _ in range(30):
        page.keyboard.press("Tab")
        if toggle.evaluate("toggle => toggle === document.activeElement"):
            break
    page.keyboard.press("Space")
    expect(heading(page)).to_contain_text("97.9%")
    page.keyboard.press("Tab")
    page.keyboard.press("End")
    expect(heading(page)).to_contain_text("5 of 5")


@pytest.mark.parametrize(
    ("width", "scheme", "locale"), [(1440, "light", "en-US"), (390, "dark", "vi-VN")]
)
def test_every_page_passes_axe_and_fits_its_width(server, visit, width, scheme, locale):
    page, faults = visit(server.url, width, color_scheme=scheme, locale=locale), []
    for address in ADDRESSES:
        page.goto(f"{server.url}/{address}")
        settle(page)
        assert page.get_by_test_id("stException").count() == 0, address
        assert page.get_by_test_id("stMain").evaluate("e => e.scrollWidth <= e.clientWidth"), (
            address
        )
        faults += [
            (address, fault["id"], node["html"][:150], node["failureSummary"][:200])
            for fault in Axe().run(page).response["violations"]
            if fault["id"] not in STREAMLITS
            for node in fault["nodes"][:2]
        ]
    assert faults == []


def test_a_window_made_narrow_gets_the_narrow_layout(server, visit):
    page = visit(f"{server.url}/?sample=wine")
    page.set_viewport_size({"width": 400, "height": 900})
    expect(page.get_by_text("First 4 of 8 kept components")).to_be_visible()
