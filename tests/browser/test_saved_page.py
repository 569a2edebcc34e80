"""The explorer without a server: as a file, and as a cell's output from a real kernel."""

import nbformat
import pytest
from nbclient import NotebookClient
from playwright.sync_api import expect

from pca_core import Settings, analyze, read_table
from pca_lens.choices import Views
from pca_lens.present.translator import Translator
from pca_lens.saved_page import saved_page
from pca_lens.sharing.excerpt import Excerpt, Extras
from scripts.browser import ROOT
from tests.lens.tables import answer, csv_of, labelled

MARKUP = "</script></title><img src=x onerror=alert(1)>"
FRAME = labelled(40, 10).rename(columns={"m0": MARKUP}).replace({"Huế": MARKUP, "plot 9": MARKUP})


@pytest.fixture
def file(tmp_path):
    analysis = analyze(read_table(csv_of(FRAME)), Settings(variance=0.99))
    excerpt = Excerpt(analysis, Views().changed(colour="site"), {"site"}, Extras(columns=("name",)))
    (tmp_path / "explore.html").write_bytes(saved_page(excerpt, MARKUP, Translator()))
    return tmp_path / "explore.html"


@pytest.fixture
def page(browser):
    """A page that must end with no error, no refusal by its policy, and nothing fetched."""
    opened, faults = browser.new_page(viewport={"width": 1366, "height": 768}), []
    opened.on("pageerror", lambda error: faults.append(error))
    opened.on("console", lambda line: line.type == "error" and faults.append(line.text))
    opened.on(
        "request", lambda sent: sent.url.startswith(("file:", "blob:")) or faults.append(sent)
    )
    yield opened
    opened.close()
    assert faults == []


def test_the_file_works_by_itself(page, file):
    page.goto(file.as_uri())
    expect(page.locator("h1")).to_have_text(answer(FRAME, target=0.99))
    page.get_by_role("switch", name="Standardize").click()
    page.get_by_role("slider", name="Variance to keep").fill("70")
    expect(page.locator("h1")).to_have_text(answer(FRAME, standardize=False, target=0.7))
    page.get_by_role("switch", name="Standardize").click()
    page.get_by_role("slider", name="Variance to keep").fill("100")

    # The ninth bar is no axis of the page, and the eighth is.
    bars = page.locator(".scree .barlayer .point")
    for bar, axis in ((7, "8"), (8, "8")):
        box = bars.nth(bar).bounding_box()
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] - 20)
        expect(page.get_by_label("Vertical axis", exact=True)).to_have_value(axis)
    expect(page.locator(".legend")).to_contain_text("Hà Nội")
    page.get_by_label("Colour by").select_option(MARKUP)
    expect(page.locator(".legend .gradient")).to_be_visible()
    page.get_by_label("Find a row").fill("onerror")
    page.keyboard.press("Enter")
    expect(page.locator(".panel b")).to_have_text(MARKUP)
    page.keyboard.press("Escape")
    page.get_by_text("Options", exact=True).click()
    page.get_by_role("switch", name="Pairs").click()
    expect(page.locator(".marks rect")).to_have_count(10)

    cells = page.locator(".loadings .barlayer .point")
    wide = cells.count()
    page.set_viewport_size({"width": 390, "height": 844})
    expect(cells).not_to_have_count(wide)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.title().startswith(MARKUP)
    expect(page.locator("img, .waiting, [data-action]")).to_have_count(0)


def test_dropped_on_the_uploader_it_opens_as_it_was_saved(visit, server, file):
    app = visit(server.url)
    app.get_by_test_id("stSidebar").locator("input[type=file]").first.set_input_files(file)
    expect(app.locator("h1")).to_have_text(answer(FRAME, target=0.99))
    expect(app.get_by_label("Colour by")).to_have_value("site")


CELLS = [
    "import sys, pca_core\n"
    "from tests.lens.tables import labelled\n"
    "frame = labelled(40).drop(columns='name').set_axis(range(700, 740))\n"
    "analysis = pca_core.analyze(frame)\n"
    "assert 'plotly' not in sys.modules",
    "analysis",
]


def test_a_notebook_shows_the_explorer_with_the_rows_own_names(page):
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS)))
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": ROOT}}).execute()
    (output,) = notebook.cells[-1].outputs
    assert output.data["text/plain"].startswith("<Analysis of 40 rows")
    page.set_content(output.data["text/html"])
    inner = page.frame_locator("iframe")
    expect(inner.locator("h1")).to_have_text(answer(labelled(40)))
    expect(inner.locator(".scree .barlayer .point")).to_have_count(5)
    inner.get_by_label("Find a row").fill("739")
    expect(inner.get_by_role("listbox").get_by_role("option")).to_have_text(["739"])
