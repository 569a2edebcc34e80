"""What a person does on a page."""

import itertools

import numpy as np
from playwright.sync_api import TimeoutError as BrowserTimeout

from scripts.browser import settle


def heading(page):
    return page.get_by_role("heading", level=1)


def slider(page, name="Variance to keep"):
    return page.get_by_role("slider", name=name)


def chart(page, name):
    return page.get_by_role("figure", name=name, exact=True)


def traces(page, name):
    script = "plot => plot._fullData.map(t => ({name: t.name, type: t.type, x: [...t.x ?? []]}))"
    return chart(page, name).locator(".js-plotly-plot").evaluate(script)


def switch(page, name="Standardize"):
    return page.get_by_role("switch", name=name, exact=True)


def drawn_points(page):
    """Where the explorer has put each point, in pixels from the corner of its canvas."""
    script = """() => {
      const [{x, y}] = pcaLensConnection.explorer.projection.panels;
      return [x, y].map(axis => Array.from(axis.values, value => value * axis.scale + axis.offset));
    }"""
    return np.transpose(page.evaluate(script))


def point_at(page, place):
    corner = chart(page, "Projection").locator("canvas").bounding_box()
    page.mouse.move(corner["x"] + place[0], corner["y"] + place[1], steps=2)


def click(page, text):
    """A toggle, a tab or a link, by its words."""
    page.get_by_text(text, exact=True).locator("visible=true").first.click()
    settle(page)


def press(page, name):
    page.get_by_role("button", name=name).locator("visible=true").first.click()
    settle(page)


def choose(page, label, option):
    box = page.get_by_role("combobox", name=label).first
    if box.evaluate("box => box.tagName") == "SELECT":
        box.select_option(label=option)
        return settle(page)
    wanted = page.get_by_role("option", name=option, exact=True)
    # A scroll closes an open list, and one may come late, as when an expander is still unfolding.
    for tries_left in (2, 1, 0):
        box.scroll_into_view_if_needed()
        box.click()
        try:
            wanted.click(timeout=5_000 if tries_left else 30_000)
            break
        except BrowserTimeout:
            if not tries_left:
                raise
            page.keyboard.press("Escape")
    return settle(page)


def go_to(page, title, menu=None):
    if menu:
        page.get_by_role("banner").get_by_text(menu, exact=True).first.click()
    page.get_by_role("menuitem" if menu else "link", name=title).locator(
        "visible=true"
    ).first.click()
    settle(page)


def download(page, name):
    with page.expect_download(timeout=90_000) as waiting:
        page.get_by_role("button", name=name).click()
    return waiting.value.path().read_bytes()


def create_link(page):
    press(page, "Create link")
    return page.get_by_test_id("stSidebar").locator("code").first.inner_text()


def colliding(texts):
    """The pairs among these elements whose boxes overlap by more than a hair."""
    boxes = texts.evaluate_all("all => all.map(e => [e.textContent, e.getBoundingClientRect()])")
    return [
        (first, second)
        for (first, a), (second, b) in itertools.combinations(boxes, 2)
        if min(a["right"], b["right"]) - max(a["left"], b["left"]) > 1
        and min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) > 2
    ]
