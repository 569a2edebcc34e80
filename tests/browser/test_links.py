import re
import sqlite3

import pytest
from playwright.sync_api import expect

from pca_lens.saved_page import open_page
from scripts.browser import ROOT, free_port, listening, serving, settle, upload
from tests.browser.actions import (
    chart,
    choose,
    click,
    create_link,
    download,
    go_to,
    heading,
    press,
    slider,
    traces,
)
from tests.lens.tables import answer, labelled


def carry_the_table(page):
    page.get_by_test_id("stSidebar").get_by_role("button", name="Add").last.click()
    click(page, "Put a small table in the address itself")
    page.keyboard.press("Escape")


@pytest.mark.parametrize("kind", ["?table=", "?link="])
def test_a_deep_link_opens_the_same_view_after_the_server_was_killed(visit, saved, tmp_path, kind):
    frame, port, store = labelled(60), free_port(), tmp_path / "links.sqlite"
    env = {"PCA_LENS_DATABASE_URL": f"sqlite:///{store}"}
    with serving(port=port, env=env) as server:
        page = visit(server.url)
        upload(page, saved(frame))
        click(page, "Standardize")
        slider(page).press("End")
        choose(page, "Vertical axis", "PC3")
        go_to(page, "Diagnostics")
        click(page, "Do groups differ?")
        if kind == "?table=":
            carry_the_table(page)
        assert not store.exists()
        link, seen = create_link(page), traces(page, "Projection")
        expect(page.get_by_text("Not in it: name.").locator("visible=true")).to_be_visible()
        expect(page.get_by_text("works only on this computer")).to_be_visible()
        page.goto("about:blank")
    assert link.startswith(f"{server.url}/diagnostics{kind}")
    assert store.exists() == (kind == "?link=")

    with serving(port=port, env=env):
        page = visit(link, locale="vi-VN")
        expect(heading(page)).to_have_text("Chẩn đoán")
        click(page, "English")
        assert [trace["x"] for trace in traces(page, "Projection")] == [t["x"] for t in seen]
        expect(chart(page, "Projection")).to_contain_text("PC3")
        go_to(page, "Explore")
        expect(heading(page)).to_have_text(answer(frame, standardize=False, target=1))
        click(page, "Standardize")
        expect(heading(page)).to_have_text(answer(frame, target=1))
        untouched = visit(link.replace("/diagnostics", "/"))
        expect(heading(untouched)).to_have_text(answer(frame, standardize=False, target=1))


def test_links_outlast_a_reload_and_only_their_maker_can_delete_them(server, visit, saved):
    page = visit(server.url)
    upload(page, saved(labelled()))
    first = create_link(page)
    click(page, "Standardize")
    second = create_link(page)
    page.reload()
    settle(page)
    sidebar = page.get_by_test_id("stSidebar")
    click(page, "Earlier links")
    expect(sidebar.locator("code:visible")).to_have_text([second, first])
    expect(sidebar.get_by_role("button", name="Copy").locator("visible=true")).to_have_count(2)
    recipient = visit(first)
    sidebar.get_by_role("button", name=re.compile("Delete$")).last.click()
    expect(sidebar.locator("code:visible")).to_have_text([second])
    expect(visit(first).get_by_role("alert")).to_contain_text("It was deleted")
    recipient.reload()
    expect(recipient.get_by_role("alert")).to_contain_text("It was deleted")
    expect(recipient.get_by_role("combobox", name="Table")).not_to_have_value(re.compile("mine"))

    sidebar.get_by_text("Link 2, mine.csv").click()
    private = sidebar.locator("code", has_text="&delete=").inner_text()
    expect(visit(second).get_by_role("button", name="Delete")).to_have_count(0)
    another_day = visit(private)
    assert another_day.url == second
    press(another_day, "Delete link")
    assert create_link(page) not in (first, second)


def test_the_list_of_links_outlives_the_server_and_the_tab(visit, saved, tmp_path):
    port, env = free_port(), {"PCA_LENS_DATABASE_URL": f"sqlite:///{tmp_path}/links.sqlite"}
    with serving(port=port, env=env) as server:
        page = visit(server.url)
        upload(page, saved(labelled()))
        link, browser = create_link(page), page.context
        page.close()
    with serving(port=port, env=env):
        page = browser.new_page()
        page.goto(server.url)
        click(page, "Earlier links")
        sidebar = page.get_by_test_id("stSidebar")
        expect(sidebar.locator("code:visible")).to_have_text([link])
        sidebar.get_by_text("Link 1, mine.csv").click()
        expect(sidebar.get_by_text("Not in it: name.")).to_be_visible()
        expect(visit(server.url).get_by_text("Earlier links")).to_have_count(0)
        press(page, "Delete")
        expect(visit(link).get_by_role("alert")).to_contain_text("It was deleted")
        assert link not in page.evaluate("JSON.stringify(localStorage)")


def test_the_file_says_what_it_holds_and_names_rows_after_one_tick(server, visit, saved):
    page = visit(server.url)
    upload(page, saved(labelled()))
    for said, name in (("Not in it: name.", "1"), ("analysis, name and site.", "plot 1")):
        press(page, "Share as a file")
        expect(page.get_by_text(said)).to_be_visible()
        assert open_page(download(page, "Save the live page")).table.row_names([0]) == [name]
        page.keyboard.press("Escape")
        click(page, "Row names")


def test_another_name_for_this_computer_gets_one_sentence(server, browser, chromium_program):
    renaming = ["--host-resolver-rules=MAP lens.test 127.0.0.1", "--no-proxy-server"]
    with browser.browser_type.launch(executable_path=chromium_program, args=renaming) as other:
        page = other.new_page()
        page.goto(f"http://lens.test:{server.port}")
        expect(page.get_by_text("does not answer to that name")).to_be_visible()
        expect(page.get_by_role("button", name="Create link")).to_have_count(0)


def test_the_nginx_recipe_carries_an_upload_and_links_under_a_sub_path(
    nginx, visit, saved, tmp_path
):
    front, store = free_port(), tmp_path / "links.sqlite"
    env = {"PCA_LENS_DATABASE_URL": f"sqlite:///{store}"}
    with serving(ROOT / "app.py", "--server.baseUrlPath", "pca", env=env) as app:
        recipe = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text(), re.S)[1]
        recipe = recipe.replace("listen 80", f"listen 127.0.0.1:{front}")
        recipe = recipe.replace(":8501", f":{app.port}").replace("/var/log/nginx", str(tmp_path))
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        folders = "".join(f"{kind}_temp_path {tmp_path}/{kind};" for kind in kinds)
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {tmp_path}/pid; events {{}}\n"
            f"http {{ {folders}\n{recipe} }}"
        )
        with listening([nginx, "-e", "stderr", "-c", str(tmp_path / "nginx.conf")], front) as proxy:
            page = visit(f"{proxy.url}/pca/export")
            # The larger one is past nginx's default limit of 1 MB.
            for rows in (190, 25_000):
                frame = labelled(rows)
                upload(page, saved(frame, f"{rows}.csv"))
                if rows == 190:
                    carry_the_table(page)
                link = create_link(page)
                assert link.startswith(f"{proxy.url}/pca/export?")
                recipient = visit(link)
                go_to(recipient, "Explore")
                expect(heading(recipient)).to_have_text(answer(frame))
    assert sqlite3.connect(store).execute("SELECT count(*) FROM pca_lens_links").fetchone() == (1,)
    assert "?" not in (tmp_path / "pca-lens.log").read_text()
