import re
import signal

import numpy as np
import pytest
from playwright.sync_api import expect

from scripts.browser import serving, settle, upload
from tests.browser.actions import (
    chart,
    choose,
    click,
    colliding,
    create_link,
    download,
    drawn_points,
    go_to,
    heading,
    point_at,
    press,
    slider,
    switch,
)
from tests.browser.conftest import PHONE_WIDTH
from tests.lens.tables import answer, labelled, scores_of, shares

CHARTS = ("Projection", "Scree plot", "Loadings")


def assert_drawn_at(page, scores):
    """To one scale on both axes, whichever way they point, and with ink at every point."""
    expect(page.locator(".gliding")).to_have_count(0)
    drawn = drawn_points(page)
    centred = drawn - drawn.mean(axis=0)
    scale = np.linalg.norm(centred) / np.linalg.norm(scores)
    signs = np.sign((centred * scores).sum(axis=0))
    np.testing.assert_allclose(centred, scale * signs * scores, atol=0.05)
    script = """(canvas, places) => places.map(([x, y]) =>
      canvas.getContext('2d').getImageData(x, y, 1, 1).data.join())"""
    ink = chart(page, "Projection").locator("canvas").evaluate(script, drawn.tolist())
    assert "255,255,255,255" not in ink


def boxes(page):
    return [chart(page, name).bounding_box() for name in CHARTS]


def drag(page, *places):
    point_at(page, places[0])
    page.mouse.down()
    for place in places[1:]:
        point_at(page, place)
    page.mouse.up()


def test_the_main_job_needs_no_server_and_the_server_catches_up(chromium_program, visit, saved):
    frame = labelled(60)
    with serving() as server:
        page = visit(server.url, 1366, 768)
        # A fresh server's first page gives its components other ids than later ones do.
        page.get_by_role("application").first.press("Enter")
        expect(page.get_by_text("no other rows to compare")).to_be_visible()
        upload(page, saved(frame))
        expect(heading(page)).to_have_text(answer(frame))
        assert_drawn_at(page, scores_of(frame)[:, :2])
        places = boxes(page)

        server.process.send_signal(signal.SIGSTOP)
        switch(page).click()
        expect(heading(page)).to_have_text(answer(frame, standardize=False))
        raw = shares(frame, False)
        expect(chart(page, "Projection")).to_contain_text(f"PC1 ({raw[0]:.1%})")
        assert_drawn_at(page, scores_of(frame, False)[:, :2])
        slider(page).press("Home")
        expect(chart(page, "Projection")).to_contain_text(f"PC2 ({raw[1]:.1%}, not kept)")
        slider(page).press("End")
        expect(heading(page)).to_have_text(answer(frame, standardize=False, target=1))
        expect(chart(page, "Loadings")).to_contain_text("PC5")
        expect(chart(page, "Scree plot")).to_contain_text("Target 100%")
        page.get_by_role("combobox", name="Vertical axis").select_option(label="PC3")
        expect(chart(page, "Projection")).to_contain_text(f"{raw[0] + raw[2]:.1%} of what is kept")
        assert_drawn_at(page, scores_of(frame, False)[:, [0, 2]])
        page.get_by_role("combobox", name="Colour by").select_option(label="m1")
        point_at(page, drawn_points(page)[7])
        expect(page.get_by_role("tooltip")).to_contain_text(f"m1: {frame['m1'][7]:.7g}")
        expect(page.get_by_role("tooltip")).to_contain_text("plot 8")
        expect(page.locator(".pca-explorer.waiting")).to_have_count(0)
        assert boxes(page) == places

        server.process.send_signal(signal.SIGCONT)
        link = create_link(page)
        page.reload()
        for each in (page, visit(link)):
            expect(heading(each)).to_have_text(answer(frame, standardize=False, target=1))
            expect(each.get_by_role("combobox", name="Colour by")).to_have_value("m1")
            assert_drawn_at(each, scores_of(frame, False)[:, [0, 2]])


def test_the_charts_are_linked_and_the_address_follows(server, visit):
    page = visit(server.url)
    scree = chart(page, "Scree plot").locator(".nsewdrag").bounding_box()

    def on_scree(component, share):
        across = scree["x"] + scree["width"] * (component - 0.5) / 5
        return across, scree["y"] + scree["height"] * (1 - share / 1.04)

    page.mouse.move(*on_scree(4, 0.9))
    page.mouse.down()
    page.mouse.move(*on_scree(4, 0.7), steps=5)
    expect(heading(page)).to_have_text("2 of 5 components keep 80.6% of the variance")
    page.mouse.up()
    page.mouse.click(*on_scree(3, 0.1))
    expect(chart(page, "Projection")).to_contain_text("PC3 (17.4%, not kept)")
    chart(page, "Loadings").get_by_text("floor").hover(force=True)
    expect(chart(page, "Projection").locator(".lit")).to_have_count(1)
    page.mouse.down()
    page.mouse.up()
    go_to(page, "Data")
    expect(page).to_have_url(re.compile(r"/data\?.*variance=0\.7&.*colour=floor&y=3"))

    go_to(page, "Explore")
    before = drawn_points(page)
    point_at(page, before[0])
    page.mouse.wheel(0, -400)
    expect(page.locator(".moved")).to_have_count(1)
    np.testing.assert_allclose(drawn_points(page) - before[0], np.e * (before - before[0]), atol=3)


def test_a_phone_has_the_controls_and_a_swipe_scrolls(server, visit):
    page = visit(server.url, PHONE_WIDTH, 700, has_touch=True, is_mobile=True)
    slider(page).tap(position={"x": 2, "y": 12})
    expect(heading(page)).to_contain_text("1 of 5")
    touch = page.context.new_cdp_session(page)
    for name in CHARTS[:2]:
        chart(page, name).evaluate("figure => figure.scrollIntoView({block: 'end'})")
        box = chart(page, name).bounding_box()
        start = {"x": 200, "y": box["y"] + 0.6 * box["height"]}
        touch.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [start]})
        for step in range(1, 9):
            moved = start | {"y": start["y"] - 15 * step}
            touch.send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [moved]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        page.wait_for_timeout(300)
        assert chart(page, name).bounding_box()["y"] < box["y"] - 50


def test_a_laptop_shows_everything_in_the_same_places_with_any_table(server, visit):
    page = visit(server.url, 1366, 768)
    places = boxes(page)
    for sample in (
        "wine&arrows=true&row_labels=true",
        "spectra",
        "penguins&standardize=false&lang=vi",
    ):
        page.goto(f"{server.url}/?sample={sample}&v=2")
        settle(page)
        figures = page.locator(".pca-explorer").get_by_role("figure")
        assert [figure.bounding_box() for figure in figures.all()] == places
        for part in (heading(page), page.locator(".pca-explorer .controls"), *figures.all()):
            expect(part).to_be_in_viewport(ratio=1)
        assert colliding(figures.locator(".annotation-text, .ytick text")) == []
    assert min(places[0]["width"], places[0]["height"]) >= 440


def test_the_options_reach_the_server_and_come_back(server, visit, saved):
    frame, page = labelled(70, 60), visit(server.url)
    upload(page, saved(frame))
    before = drawn_points(page)
    click(page, "Options")
    click(page, "Noise line")
    expect(chart(page, "Scree plot")).to_contain_text("above noise")
    choose(page, "Show the loadings as", "Contributions")
    expect(chart(page, "Loadings")).to_contain_text("in percent")
    press(page, "Flip the horizontal axis")
    assert np.corrcoef(before[:, 0], drawn_points(page)[:, 0])[0, 1] == pytest.approx(-1)
    click(page, "Options")
    press(page, "Top columns")
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Find columns").fill("M57")
    page.keyboard.press("Enter")
    expect(dialog).to_contain_text("Rank")
    assert len(download(page, "Download all").splitlines()) == 61
    dialog.get_by_role("button", name="Close").click()
    click(page, "More settings")
    press(page, "Columns")
    page.get_by_test_id("stCheckbox").get_by_text("m2", exact=True).click()
    expect(heading(page)).to_have_text(answer(frame.drop(columns="m2")))


def test_a_selection_is_explained_acted_on_and_undone(server, visit, saved):
    frame, page = labelled(60), visit(server.url)
    frame.loc[11, "name"] = "Đắk Lắk <img src=x onerror=alert(1)>"
    upload(page, saved(frame))
    panel, points = page.get_by_role("region", name="About these rows"), drawn_points(page)
    edge = np.sort(points[:, 0])[[19, 20]].mean()
    (left, top), bottom = points.min(axis=0) - 4, points[:, 1].max() + 4
    drag(page, (edge, top), (edge, bottom), (left, bottom), (left, top))
    chosen = points[:, 0] < edge
    numbers = frame.select_dtypes("number")
    gaps = (numbers[chosen].mean() - numbers[~chosen].mean()) / numbers.std()
    expect(panel).to_contain_text("20 rows selected")
    expect(panel).to_contain_text(f"{gaps.abs().idxmax()} {gaps[gaps.abs().idxmax()]:+.1f} SD")
    press(page, "See and download")
    assert len(download(page, "Download all").splitlines()) == 21
    page.get_by_role("dialog").get_by_role("button", name="Close").click()
    press(page, "Analyse only these")
    expect(heading(page)).to_have_text(answer(frame[chosen]))
    press(page, "Undo")
    expect(heading(page)).to_have_text(answer(frame))

    press(page, "Huế")
    expect(panel).to_contain_text(f"{(frame['site'] == 'Huế').sum()} rows selected")
    panel.get_by_label("Name of the group").fill("<b>mine</b>")
    press(page, "Make a group")
    expect(chart(page, "Projection").get_by_role("button", name="<b>mine</b>")).to_be_visible()

    search = page.get_by_role("combobox", name="Find a row")
    search.fill("dak l")
    search.press("Enter")
    expect(panel.get_by_role("heading", level=2)).to_have_text(frame["name"][11])
    press(page, "Leave out")
    expect(heading(page)).to_have_text(answer(frame.drop(index=11)))
    search.press("Enter")
    expect(panel).to_contain_text("This row is left out")
    upload(page, saved(labelled(seed=2), "second.csv"))
    expect(search).to_have_value("")


def test_pasted_cells_are_analysed(server, visit):
    frame, page = labelled(12), visit(server.url)
    click(page, "Or paste cells")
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
