import re

import pytest
from playwright.sync_api import expect

from scripts.browser import settle, upload
from tests.browser.actions import (
    chart,
    choose,
    click,
    colliding,
    download,
    heading,
    press,
    slider,
    traces,
)
from tests.lens.tables import answer, labelled, shares


def test_upload_toggle_and_slider_move_the_answer_and_the_charts(server, visit, saved):
    frame, page = labelled(60), visit(server.url)
    upload(page, saved(frame))
    expect(heading(page)).to_have_text(answer(frame))
    expect(chart(page, "Projection")).to_contain_text(f"PC1 ({shares(frame)[0]:.1%})")

    click(page, "Standardize")
    expect(heading(page)).to_have_text(answer(frame, standardize=False))
    expect(chart(page, "Projection")).to_contain_text(f"PC1 ({shares(frame, False)[0]:.1%})")

    slider(page).press("End")
    expect(heading(page)).to_have_text(answer(frame, standardize=False, target=1))
    expect(chart(page, "Loadings")).to_contain_text("PC5")
    expect(chart(page, "Scree plot")).to_contain_text("Target 100%")


def test_the_answer_follows_the_drag_before_the_release(server, visit):
    page = visit(server.url)
    box = slider(page).bounding_box()
    middle = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + 0.8 * box["width"], middle)
    page.mouse.down()
    page.mouse.move(box["x"] + 0.4 * box["width"], middle, steps=12)
    expect(heading(page)).to_have_text("2 of 5 components keep 80.6% of the variance")
    expect(page.get_by_text("2 components keep 80.6%")).to_be_visible()
    page.mouse.move(box["x"] - 20, middle, steps=12)
    page.mouse.up()
    expect(page).to_have_url(re.compile(r"variance=0\.5(&|$)"))


def test_quick_key_presses_all_count(server, visit):
    page = visit(server.url)
    for _ in range(15):
        slider(page).press("ArrowLeft", delay=25)
    expect(page).to_have_url(re.compile(r"variance=0\.75(&|$)"))
    settle(page)
    expect(slider(page)).to_have_value("75")


def test_the_slider_answers_to_touch(server, visit):
    page = visit(server.url, has_touch=True)
    slider(page).tap(position={"x": 2, "y": 15})
    expect(heading(page)).to_contain_text("1 of 5")


def test_a_samples_address_survives_reload_and_back(server, visit):
    page = visit(server.url)
    choose(page, "Table", "Palmer penguins")
    slider(page).press("End")
    choose(page, "Colour by", "island")
    choose(page, "Vertical axis", "PC3")
    page.reload()
    settle(page)
    expect(slider(page)).to_have_value("100")
    expect(chart(page, "Projection")).to_contain_text(re.compile("PC3.*Biscoe|Biscoe.*PC3"))
    page.go_back()
    expect(chart(page, "Projection")).to_contain_text("PC2")


@pytest.mark.parametrize(
    "query", ["", "sample=wine", "sample=penguins&lang=vi", "standardize=false"]
)
def test_a_laptop_shows_the_meaning_the_projection_to_scale_and_the_sidebar(server, visit, query):
    page = visit(f"{server.url}/?{query}&v=2")
    page.set_viewport_size({"width": 1366, "height": 650})
    plot = page.locator(".st-key-projection .js-plotly-plot")
    meaning = page.get_by_role("strong").filter(has_text="PC1")
    for part in (meaning, plot.locator(".xtitle"), page.get_by_text("Tiếng Việt")):
        expect(part).to_be_in_viewport(ratio=1)
    pixels = "plot => ['xaxis', 'yaxis'].map(axis => Math.abs(plot._fullLayout[axis]._m))"
    across, up = plot.evaluate(pixels)
    assert across == pytest.approx(up, rel=0.01)


def test_with_few_columns_all_three_charts_are_on_the_first_screen(server, visit):
    page = visit(server.url)
    page.set_viewport_size({"width": 1366, "height": 768})
    for name in ("Scree plot", "Loadings", "Projection"):
        expect(chart(page, name)).to_be_in_viewport(ratio=0.99)


def test_a_column_is_unticked_and_an_axis_flipped_on_the_page(server, visit, saved):
    frame, page = labelled(), visit(server.url)
    upload(page, saved(frame))
    press(page, "Columns")
    page.get_by_test_id("stCheckbox").get_by_text("m2", exact=True).click()
    settle(page)
    expect(heading(page)).to_have_text(answer(frame.drop(columns="m2")))
    page.keyboard.press("Escape")
    before = traces(page, "Projection")[0]["x"]
    press(page, "Flip")
    click(page, "Flip PC1")
    assert traces(page, "Projection")[0]["x"] == pytest.approx([-x for x in before])


def test_a_gene_is_found_among_the_loadings_and_they_download(server, visit, saved):
    page = visit(server.url)
    upload(page, saved(labelled(20, 60)))
    press(page, "Top columns")
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("Strongest at the high end")
    dialog.get_by_label("Find columns").fill("M57")
    page.keyboard.press("Enter")
    expect(dialog).to_contain_text("Rank")
    expect(dialog).to_contain_text("m57")
    assert len(download(page, "Download all").splitlines()) == 61


@pytest.mark.parametrize("width", [1440, 1280, 390])
def test_labels_do_not_collide(server, visit, width):
    page = visit(f"{server.url}/?sample=wine&arrows=true&row_labels=true&v=2", width)
    labels = chart(page, "Projection").locator(".annotation-text")
    expect(labels.filter(has_text="flavanoids")).to_have_count(1)
    assert labels.count() > 10
    assert colliding(labels) == []
    assert chart(page, "Scree plot").locator(".nsewdrag").bounding_box()["width"] > 200
    assert colliding(chart(page, "Loadings").locator("text")) == []


def test_the_other_views_of_the_projection_and_the_loadings(server, visit):
    page = visit(f"{server.url}/?sample=penguins")
    choose(page, "Show the loadings as", "Contributions")
    expect(page.get_by_text("they sum to 100")).to_be_visible()
    press(page, "Full table")
    expect(page.get_by_role("dialog")).to_contain_text("body mass (g)")
    page.keyboard.press("Escape")
    click(page, "Noise line")
    assert "Noise" in [trace["name"] for trace in traces(page, "Scree plot")]
    press(page, "Show")
    click(page, "Centres and outlines of groups")
    assert len(traces(page, "Projection")) == 7
    click(page, "3D view")
    assert [trace["type"] for trace in traces(page, "Projection")] == ["scatter3d"] * 3


def test_selected_points_can_be_left_out_and_put_back(server, visit, saved):
    frame, page = labelled(30), visit(server.url)
    upload(page, saved(frame))
    point = chart(page, "Projection").locator(".scatterlayer .point").first
    row = point.evaluate("point => point.__data__.data")
    point.hover(force=True)
    expect(chart(page, "Projection").locator(".hovertext")).to_contain_text(f"plot {row + 1}")
    point.click(force=True)
    expect(page.get_by_role("button", name="Leave out 1")).to_be_in_viewport()
    press(page, "Leave out 1 selected row")
    expect(heading(page)).to_have_text(answer(frame.drop(index=row)))
    expect(page.get_by_text("29 of 30 rows")).to_be_visible()
    press(page, "Put 1 row back")
    expect(heading(page)).to_have_text(answer(frame))


def test_pasted_cells_are_analysed(server, visit):
    frame, page = labelled(12), visit(server.url)
    click(page, "Or paste from a spreadsheet")
    page.get_by_label("Cells, with their header").fill(
        frame.to_csv(sep="\t", decimal=",", index=False)
    )
    press(page, "Use these cells")
    expect(heading(page)).to_have_text(answer(frame))


def test_two_visitors_with_files_of_one_name_each_see_their_own(server, visit, saved):
    frames = [labelled(seed=1), labelled(columns=6, seed=2)]
    pages = [visit(server.url) for _ in frames]
    for page, frame in zip(pages, frames, strict=True):
        upload(page, saved(frame))
    for page, frame in zip(pages, frames, strict=True):
        click(page, "Standardize")
        expect(heading(page)).to_have_text(answer(frame, standardize=False))
    expect(heading(visit(pages[0].url))).to_contain_text("98.0%")
