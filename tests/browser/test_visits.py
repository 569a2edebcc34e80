"""A person's table outlasts what a browser does to its connection, and then goes."""

from playwright.sync_api import expect

from scripts.browser import ROOT, serving, settle, upload
from tests.browser.actions import click, go_to, heading, switch
from tests.browser.conftest import PHONE_WIDTH
from tests.lens.tables import answer, labelled

MINE = labelled(seed=7)
SAMPLE = "98.0% of the variance"


class Lid:
    """Cuts the page off from its server, as a laptop's lid does."""

    def __init__(self, page):
        self.page, self.is_closed, self.ends = page, False, ()
        page.route_web_socket("**/stream", self._connect)
        page.reload()
        settle(page)

    def sleep(self, seconds, meanwhile=None):
        self.is_closed = True
        self.page.context.set_offline(meanwhile is not None)
        for end in self.ends:
            end.close()
        self.page.wait_for_timeout(1000 * seconds)
        if meanwhile:
            meanwhile()
        self.is_closed = False
        self.page.context.set_offline(False)
        app = self.page.get_by_test_id("stApp")
        expect(app).to_have_attribute("data-test-connection-state", "CONNECTED")
        settle(self.page)

    def _connect(self, browser):
        if self.is_closed:
            browser.close()
        else:
            self.ends = browser.connect_to_server(), browser


def reload(page):
    page.reload()
    settle(page)


def test_a_table_and_its_settings_survive_reload_back_and_forward(server, visit, saved):
    page = visit(server.url)
    upload(page, saved(MINE))
    click(page, "Standardize")
    raw = answer(MINE, standardize=False)
    closing = page.get_by_role("button", name="Close my table")
    expect(closing).to_have_count(0)  # The uploader still shows the file, with its own cross.
    for _ in range(2):
        reload(page)
        expect(closing).to_be_visible()
        expect(heading(page)).to_have_text(raw)
        assert page.url.rstrip("/") == server.url
    page.go_back()
    expect(heading(page)).to_contain_text(SAMPLE)
    settle(page)
    page.go_forward()
    expect(heading(page)).to_have_text(raw)
    go_to(page, "Data")
    reload(page)
    expect(page.get_by_role("combobox", name="Table")).to_have_value("Your table: mine.csv")
    page.goto("about:blank")
    page.go_back()
    expect(page.get_by_role("combobox", name="Table")).to_have_value("Your table: mine.csv")

    other_tab = page.context.new_page()
    other_tab.goto(server.url)
    expect(heading(other_tab)).to_contain_text(SAMPLE)
    expect(other_tab.get_by_text("mine.csv")).to_have_count(0)


def test_a_table_survives_a_sleep_that_outlasts_the_session(chromium_program, visit, saved):
    with serving(ROOT / "app.py", "--server.disconnectedSessionTTL", "1") as server:
        page = visit(server.url)
        lid = Lid(page)
        upload(page, saved(MINE))
        # Long enough for Streamlit to raise its dialog, which must not block the switch.
        lid.sleep(5, meanwhile=lambda: switch(page).click(timeout=5000))
        expect(page.get_by_test_id("stFileChip")).to_have_count(0)
        expect(heading(page)).to_have_text(answer(MINE, standardize=False))
        go_to(page, "Data")
        expect(switch(page)).not_to_be_checked()


def test_a_table_that_has_had_its_time_is_said_to_be_gone(chromium_program, visit, saved):
    with serving(env={"PCA_LENS_KEEP_MINUTES": "0.02"}) as server:
        page = visit(server.url)
        lid = Lid(page)
        upload(page, saved(MINE))
        lid.sleep(5)
        expect(page.get_by_text("mine.csv is no longer on the server")).to_be_visible()
        expect(heading(page)).to_contain_text(SAMPLE)
        expect(page.get_by_test_id("stSidebar").get_by_text("mine.csv")).to_have_count(0)


def test_a_phone_finds_its_table_even_where_no_cookie_reaches_the_server(server, visit, saved):
    page = visit(server.url, width=PHONE_WIDTH)
    page.get_by_test_id("stSidebar").locator("input[type=file]").first.set_input_files(saved(MINE))
    expect(heading(page)).to_have_text(answer(MINE))
    settle(page)
    page.context.clear_cookies(name="pca_lens_returning")
    page.reload()
    expect(heading(page)).to_have_text(answer(MINE))
