from playwright.sync_api import expect

from scripts.browser import settle, upload
from tests.browser.actions import chart, choose, click, colliding, go_to, heading, press
from tests.lens.tables import answer, factors, labelled


def test_a_refused_table_is_mended_on_the_data_page(server, visit, saved):
    frame, page = labelled(), visit(server.url)
    upload(page, saved(frame))
    go_to(page, "Data")
    choose(page, "Separator", "Bar")
    go_to(page, "Explore")
    expect(heading(page)).to_have_text("This table cannot be analysed yet")
    click(page, "See how it was read")
    press(page, "Undo my changes")
    choose(page, "Give these columns", "m4")
    page.keyboard.press("Escape")
    choose(page, "this role", "Extra number")
    press(page, "Change role")
    go_to(page, "Explore")
    expect(heading(page)).to_have_text(answer(frame.drop(columns="m4")))


def test_transposing_turns_annotation_rows_into_colours(server, visit, tmp_path):
    frame, page = labelled(12, 30), visit(server.url)
    frame.set_index("name").T.to_csv(tmp_path / "genes.csv")
    upload(page, tmp_path / "genes.csv")
    go_to(page, "Data")
    click(page, "Transpose: my variables are in rows")
    go_to(page, "Explore")
    expect(page.get_by_text("12 rows · 30 columns")).to_be_visible()
    expect(page.locator(".legend button")).to_have_text(sorted(set(frame["site"])))


def test_the_data_page_finds_one_column_among_35000(server, visit, saved):
    page = visit(f"{server.url}/data")
    upload(page, saved(factors(24, 35_000)))
    expect(page.get_by_text("1 to 60 of 35,000")).to_be_visible()
    page.get_by_role("textbox", name="Find columns").fill("m34999")
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("stDataFrame").first).to_contain_text("m34999")


def opens(page, button, text):
    press(page, button)
    expect(page.get_by_role("dialog")).to_contain_text(text)
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_each_question_has_its_answer(server, visit):
    page = visit(f"{server.url}/diagnostics?sample=wine")
    labels = chart(page, "Correlation circle").locator(".annotation-text:not(:empty)")
    expect(labels).to_have_count(13)
    assert colliding(labels) == []
    expect(chart(page, "Correlations between columns")).to_contain_text("proline")

    click(page, "How many are real?")
    expect(page.get_by_text("3 components rise above noise")).to_be_visible()
    expect(page.get_by_text("Too close to be read apart")).to_be_visible()
    expect(page.get_by_test_id("stDataFrame")).to_contain_text("Typical error")

    click(page, "Do groups differ?")
    expect(page.get_by_text("Yes: the groups in cultivar differ")).to_be_visible()
    expect(chart(page, "Columns outside the analysis")).to_contain_text("cultivar")
    opens(page, "Full table", "η²")
    opens(page, "Tables", "Holm")

    click(page, "Are there clusters?")
    expect(page.get_by_text("3 distinct clusters")).to_be_visible()
    expect(chart(page, "Dendrogram")).to_be_visible()
    opens(page, "Full table", "proline")

    click(page, "Which rows are odd?")
    opens(page, "Full table", "cos² PC1")


def test_a_planted_row_is_found_explained_and_left_out(server, visit, saved):
    frame, page = labelled(60, 8), visit(f"{server.url}/diagnostics")
    frame.loc[17, "m3"] += 6
    upload(page, saved(frame))
    click(page, "Which rows are odd?")
    expect(page.get_by_text("Chance alone would put about")).to_be_visible()
    expect(chart(page, "Odd rows")).to_contain_text("plot 18")
    reasons = page.get_by_test_id("stDataFrame").last
    expect(reasons.locator("tbody tr").first).to_contain_text("m3")
    # A slow double click, whose second half meets the page that the first has made.
    button = page.get_by_role("button", name="Leave this row out")
    button.click()
    settle(page)
    button.dblclick(force=True)
    settle(page)
    go_to(page, "Explore")
    expect(heading(page)).to_have_text(answer(frame.drop(index=17)))


def test_a_double_click_on_leave_out_does_not_put_the_row_back(server, visit, saved):
    frame, page = labelled(60, 8), visit(f"{server.url}/diagnostics")
    frame.loc[17, "m3"] += 500
    upload(page, saved(frame))
    press(page, "Leave out")
    undo = page.get_by_role("button", name="Put the rows back")
    undo.hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    settle(page)
    expect(undo).to_be_visible()
    undo.click()
    expect(undo).to_be_hidden()


def test_a_phone_names_every_column_under_the_correlations(server, visit, saved):
    names = ["Toán", "Vật lý", "Hóa học", "Ngữ văn", "Lịch sử", "Tiếng Anh"]
    page = visit(f"{server.url}/diagnostics")
    upload(page, saved(factors(40, 6).set_axis(names, axis=1)))
    page.set_viewport_size({"width": 390, "height": 844})
    page.reload()
    settle(page)
    ticks = chart(page, "Correlations between columns").locator(".xtick text:visible")
    expect(ticks).to_have_text(names)


def test_rows_are_picked_from_the_chart_and_left_out_from_the_list(server, visit):
    page = visit(f"{server.url}/diagnostics?sample=apartments&question=rows")
    points = chart(page, "Odd rows").locator(".scatterlayer .point")
    highest = points.evaluate_all("all => all.map(p => p.__data__.y)")
    row = highest.index(max(highest))
    points.nth(row).click(force=True)
    settle(page)
    assert f"picked_row={row}&" in page.url
    page.get_by_test_id("stDataFrame").first.click(position={"x": 15, "y": 50})
    settle(page)
    page.get_by_role("button", name="Leave out 1 selected row").last.click()
    expect(page.get_by_text("of 119 rows")).to_be_visible()
