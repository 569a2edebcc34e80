import io
import re
import xml.etree.ElementTree as ElementTree
import zipfile

import docx
import numpy as np
import pandas as pd
from PIL import Image
from playwright.sync_api import expect

from scripts.browser import ROOT, serving, settle, upload
from tests.browser.actions import (
    choose,
    click,
    download,
    drawn_points,
    go_to,
    point_at,
    press,
)
from tests.lens.tables import TRICKY_COLUMNS, TRICKY_GROUPS, labelled, tricky

PAGES = ["Explore", "Data", "Diagnostics", "New rows", "Export"]
LESSONS = ["New axes", "Why standardize", "Jacobi", "Fewer columns"]
QUESTIONS = [
    "How many are real?",
    "Do groups differ?",
    "Are there clusters?",
    "Which rows are odd?",
]


def folded_file(page, name):
    click(page, "Report, methods and other files")
    return download(page, name)


def test_a_host_without_a_browser_gives_figures_of_the_stated_size(visit, saved):
    with serving(env={"BROWSER_PATH": "/no/browser"}) as server:
        page = visit(f"{server.url}/export")
        upload(page, saved(labelled(4000)))
        choose(page, "Made for", "Single column")
        preview = page.get_by_role("img", name="Projection")
        expect(preview).to_have_css("width", re.compile(r"^336\.\d+px"), timeout=60_000)
        svg = ElementTree.fromstring(download(page, "Save as SVG"))
        assert (svg.get("width"), list(svg.iterfind(".//{*}image"))) == ("89mm", [])
        marks = svg.iterfind(".//{*}path")
        assert sum("point" in path.get("class", "").split() for path in marks) == 4000
        expect(page.get_by_role("button", name="Save as PDF")).to_have_count(0)
        choose(page, "Chart", "Scree plot")
        with Image.open(io.BytesIO(download(page, "Save as TIFF"))) as image:
            assert (image.format, image.width, image.info["dpi"]) == ("TIFF", 2102, (600, 600))
            assert len(image.getcolors(2**24)) > 10


def test_the_archive_has_the_figures_and_its_report_fits_a_phone(server, visit, browser, tmp_path):
    archive = zipfile.ZipFile(io.BytesIO(folded_file(visit(f"{server.url}/export"), "Everything")))
    assert {"explore.html", "results.xlsx", "reproduce.R", "scree.svg", "scree.png"} < set(
        archive.namelist()
    )
    assert len(docx.Document(archive.open("thesis.docx")).inline_shapes) == 3
    page = browser.new_context(offline=True).new_page()
    page.goto((tmp_path / archive.extract("report.html", tmp_path)).as_uri())
    expect(page.get_by_role("heading", level=1)).to_contain_text("3 of 5 components keep 98.0%")
    expect(page.locator("main")).to_contain_text("Apartments (synthetic)")
    charts = sum(name.endswith(".svg") for name in archive.namelist())
    expect(page.locator(".js-plotly-plot")).to_have_count(charts)
    expect(page.locator("#projection .point")).to_have_count(120)
    with page.expect_download() as waiting:
        page.get_by_role("button", name="SVG").first.click()
    assert waiting.value.suggested_filename == "projection.svg"
    assert ElementTree.parse(waiting.value.path()).getroot().get("width") == "140mm"
    assert page.pdf().startswith(b"%PDF")

    page.set_viewport_size({"width": 375, "height": 700})
    page.wait_for_function("document.querySelector('#projection').layout.width < 375")
    box = page.locator("#projection").bounding_box()
    assert 0 < box["x"] < box["x"] + box["width"] < 375
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_a_saved_model_places_new_rows_and_flags_the_odd_one(server, visit, saved, tmp_path):
    (tmp_path / "model.json").write_bytes(folded_file(visit(f"{server.url}/export"), "Model"))
    fitted = pd.read_csv(ROOT / "data/apartments.csv").iloc[:, 1:]
    new = pd.DataFrame([fitted.mean(), fitted.mean() * [4, 1, 1, 1, 1]]).round(6).iloc[:, ::-1]

    page = visit(f"{server.url}/new_rows?sample=wine")
    rows, model = page.get_by_test_id("stMain").locator("input[type=file]").all()
    rows.set_input_files(saved(new))
    expect(page.get_by_role("alert")).to_contain_text("alcohol")
    model.set_input_files(tmp_path / "model.json")
    expect(page.get_by_text("1 of 2 new rows is unlike the fitted data")).to_be_visible()
    go_to(page, "Explore")
    go_to(page, "New rows")
    placed = pd.read_csv(io.BytesIO(download(page, "Download all rows")))
    np.testing.assert_allclose(placed.loc[0, ["PC1", "PC2"]].astype(float), 0, atol=1e-5)
    assert placed["Unlike the fit"].tolist() == ["no", "yes"]


def assert_all_plain(page):
    """Rendered markup would leave these elements, or show in a chart as styled text."""
    markup = "img[src*='x.png'], a[href*='example'], a[href='x'], em, del, s, u, .katex"
    assert page.locator(markup).count() == 0
    assert page.locator("strong, b").filter(has_text="bold").count() == 0
    assert page.locator(".js-plotly-plot").locator("text a, tspan[style*=italic]").count() == 0
    text = page.locator("body").inner_text()
    assert not any(sign in text for sign in ("😄", "&#", "&lt;", "\\*", "\\<"))


def test_peoples_text_stays_text_on_every_page_and_in_the_report(server, visit, saved, tmp_path):
    page = visit(server.url)
    upload(page, saved(tricky(), "**a**.csv"))
    shown = page.get_by_test_id("stMain").inner_text().replace("\u2060", "")
    # Charts shorten long names.
    assert [name for name in [*TRICKY_COLUMNS, *TRICKY_GROUPS] if name[:8] not in shown] == []
    point_at(page, drawn_points(page)[0])
    expect(page.get_by_role("tooltip")).to_contain_text("<u>%{y}</u>")
    page.mouse.down()
    page.mouse.up()
    settle(page)
    expect(page.get_by_role("region", name="About these rows")).to_contain_text("<b>tag</b>")
    for words in ("Options", "Row labels", "Standardize"):
        click(page, words)
    assert_all_plain(page)
    for title in PAGES:
        go_to(page, title)
        assert_all_plain(page)
    (tmp_path / "report.html").write_bytes(folded_file(page, "Report (HTML)"))
    assert "%{x}" in "".join(ElementTree.fromstring(download(page, "Save as SVG")).itertext())
    go_to(page, "Diagnostics")
    for question in QUESTIONS:
        click(page, question)
        assert_all_plain(page)
    for title in LESSONS:
        go_to(page, title, menu="Learn")
        assert_all_plain(page)
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("#loadings")).to_contain_text("<b>tag</b>")
    assert_all_plain(page)


def test_a_grids_own_download_runs_no_formula(server, visit, saved):
    page = visit(f"{server.url}/data")
    upload(page, saved(tricky()))
    page.evaluate("delete window.showSaveFilePicker")
    page.get_by_test_id("stDataFrame").last.hover()
    settle(page)
    with page.expect_download() as waiting:
        page.get_by_role("button", name="Download as CSV").last.click()
    grid = pd.read_csv(waiting.value.path(), header=None, dtype=str)
    assert not any(cell.startswith(("=", "@")) for cell in grid.to_numpy().ravel())


def test_a_large_table_gives_its_report_in_the_sidebar(visit, saved):
    with serving(env={"PCA_LENS_STORE_MB": "0"}) as server:
        page = visit(f"{server.url}/export")
        upload(page, saved(labelled(15_000)))
        press(page, "Create link")
        assert download(page, "Download the report").lower().startswith(b"<!doctype html>")
