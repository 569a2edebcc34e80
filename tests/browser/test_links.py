import re
import sqlite3

import pytest
from playwright.sync_api import expect

from scripts.browser import ROOT, free_port, listening, serving, upload
from tests.browser.actions import (
    chart,
    choose,
    click,
    create_link,
    go_to,
    heading,
    press,
    slider,
    traces,
)
from tests.lens.tables import answer, labelled


@pytest.mark.parametrize(("rows", "kind"), [(60, "?table="), (900, "?link=")])
def test_a_deep_link_opens_the_same_view_after_the_server_was_killed(
    visit, saved, tmp_path, rows, kind
):
    frame, port, store = labelled(rows), free_port(), tmp_path / "links.sqlite"
    env = {"PCA_LENS_DATABASE_URL": f"sqlite:///{store}"}
    with serving(port=port, env=env) as server:
        page = visit(server.url)
        upload(page, saved(frame))
        click(page, "Standardize")
        slider(page).press("End")
        choose(page, "Vertical axis", "PC3")
        go_to(page, "Diagnostics")
        click(page, "Do groups differ?")
        expect(page.get_by_text("Anyone with the link can see")).to_be_visible()
        assert not store.exists()
        link, seen = create_link(page), traces(page, "Projection")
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


def test_the_maker_can_delete_a_link_another_day_and_a_recipient_cannot(server, visit, saved):
    page = visit(server.url)
    upload(page, saved(labelled(900)))
    link = create_link(page)
    click(page, "Stored link: mine.csv")
    private = page.get_by_test_id("stSidebar").locator("code").last.inner_text()
    expect(visit(link).get_by_role("button", name="Delete link")).to_have_count(0)
    maker = visit(private)
    assert maker.url == link
    press(maker, "Delete link")
    page = visit(link)
    expect(page.get_by_role("alert")).to_contain_text("It was deleted")
    expect(heading(page)).to_contain_text("98.0%")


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
                link = create_link(page)
                assert link.startswith(f"{proxy.url}/pca/export?")
                recipient = visit(link)
                go_to(recipient, "Explore")
                expect(heading(recipient)).to_have_text(answer(frame))
    assert sqlite3.connect(store).execute("SELECT count(*) FROM pca_lens_links").fetchone() == (1,)
    assert "?" not in (tmp_path / "pca-lens.log").read_text()
