"""A browser that lags behind the server still shows, and sends, the controls of an earlier page."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from scripts.browser import settle, upload
from tests.browser.actions import choose, click, drawn_points, go_to, heading, point_at, press
from tests.lens.tables import answer, labelled

SECOND = labelled(seed=4)
UNTOUCHED = "40 rows · 5 columns · standardized"


class SlowLine:
    def __init__(self, page):
        self.page, self.server, self.held, self.finished = page, None, None, 0
        page.route_web_socket("**/stream", self._connect)
        page.reload()
        settle(page)

    @contextmanager
    def delaying(self):
        """Reruns asked for in the block reach the server afterwards, each once the last is done."""
        self.held = []
        yield
        requests, self.held = self.held, None
        for request in requests:
            goal = self.finished + 1
            self.server.send(request)
            self.wait(lambda goal=goal: self.finished >= goal)
        settle(self.page)

    def wait(self, condition):
        for _ in range(1200):
            if condition():
                return
            self.page.wait_for_timeout(50)
        pytest.fail("the message never came")

    def wait_for_request(self, holding):
        self.wait(lambda: any(holding.encode() in request for request in self.held))

    def _connect(self, browser):
        self.server = browser.connect_to_server()

        def outward(message):
            if self.held is not None and BackMsg.FromString(message).HasField("rerun_script"):
                self.held.append(message)
            else:
                self.server.send(message)

        def inward(message):
            self.finished += ForwardMsg.FromString(message).HasField("script_finished")
            browser.send(message)

        browser.on_message(outward)
        self.server.on_message(inward)


@pytest.fixture
def page(server, visit):
    return visit(server.url)


@pytest.fixture
def line(page):
    return SlowLine(page)


@pytest.fixture
def send_second(page, line, saved):
    def send():
        sidebar = page.get_by_test_id("stSidebar")
        sidebar.locator("input[type=file]").first.set_input_files(saved(SECOND, "second.csv"))
        line.wait_for_request("second.csv")

    return send


def has_press(request):
    widgets = BackMsg.FromString(request).rerun_script.widget_states.widgets
    return any(widget.trigger_value for widget in widgets)


def select_a_point(page):
    point_at(page, drawn_points(page)[0])
    page.mouse.down()
    page.mouse.up()
    expect(page.get_by_role("button", name="Leave out")).to_be_visible()
    settle(page)


def test_choices_about_one_upload_do_not_reach_the_one_that_replaces_it(
    page, line, saved, send_second
):
    upload(page, saved(labelled(columns=7), "first.csv"))
    click(page, "More settings")
    choose(page, "Log of these columns", "m6")
    page.keyboard.press("Escape")
    select_a_point(page)
    press(page, "Leave out")
    expect(page.get_by_text("39 of 40 rows · 7 columns · standardized · log of 1")).to_be_visible()
    with line.delaying():
        send_second()
    expect(heading(page)).to_have_text(answer(SECOND))
    expect(page.get_by_text(UNTOUCHED, exact=True)).to_be_visible()


def test_a_switch_on_the_last_tables_picture_keeps_the_upload_and_its_settings(
    page, line, send_second
):
    with line.delaying():
        send_second()
        page.get_by_text("Standardize", exact=True).click()
        line.wait(lambda: len(line.held) == 2)
    expect(page.get_by_role("combobox", name="Table")).to_have_value("Your table: second.csv")
    expect(heading(page)).to_have_text(answer(SECOND))


def test_a_link_made_straight_after_a_change_holds_that_change(page, line):
    with line.delaying():
        page.get_by_text("Standardize", exact=True).click()
        page.get_by_role("button", name="Create link").click()
        # The change may go with the press, or in a request before it.
        line.wait(lambda: any(map(has_press, line.held)))
    expect(heading(page)).to_contain_text("97.9%")
    expect(page.get_by_test_id("stSidebar").locator("code")).to_contain_text("standardize=false")


def test_a_row_of_the_last_table_is_not_left_out_of_the_next(page, line, send_second):
    select_a_point(page)
    with line.delaying():
        send_second()
        page.get_by_role("button", name="Leave out").click()
        line.wait_for_request("leave_out")
    expect(page.get_by_text(UNTOUCHED, exact=True)).to_be_visible()


def test_a_role_for_the_last_tables_column_does_not_reach_the_next(page, line, saved, send_second):
    upload(page, saved(labelled(columns=7), "first.csv"))
    go_to(page, "Data")
    choose(page, "Give these columns", "m4")
    page.keyboard.press("Escape")
    choose(page, "this role", "Ignored")
    with line.delaying():
        send_second()
        page.get_by_role("button", name="Change role").click()
        line.wait_for_request("FormSubmitter:roles")
    go_to(page, "Explore")
    expect(page.get_by_text(UNTOUCHED, exact=True)).to_be_visible()
