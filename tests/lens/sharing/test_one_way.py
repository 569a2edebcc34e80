"""The sidebar's ways to share, and who is let in. Names and addresses here are only text."""

import pytest
import streamlit as st
from streamlit.runtime.context import StreamlitHeaders

from pca_core import Settings
from pca_lens.choices import Choices, View
from pca_lens.server import hosting
from pca_lens.server.source import Source
from tests.lens.sharing.test_making_links import create, table_of
from tests.lens.tables import csv_of, labelled
from tests.lens.web.test_app import app_with, labelled_as, words


@pytest.mark.parametrize(
    ("url", "is_local"), [("http://localhost:8501/", True), ("https://example.org/", False)]
)
def test_the_link_leads_only_on_a_host(monkeypatch, url, is_local):
    monkeypatch.setattr(hosting, "page_url", lambda: url)
    app = app_with(csv_of(labelled()))
    (button,) = (button for button in app.button if button.label == "Create link")
    assert (button.proto.type == "tertiary") == is_local
    assert ("this computer only" in words(app)) == is_local


def test_the_preview_is_what_the_recipient_sees():
    app = app_with(csv_of(labelled()), Choices(settings=Settings(left_out_rows=(0,))))
    assert "they see “Row 2”" in words(app)
    assert table_of(app_with(**create(app))).row_names([0]) == ["2"]
    labelled_as(app.checkbox, "Row names").check().run()
    assert "they see “plot 2”" in words(app)
    assert table_of(app_with(**create(app))).row_names([0]) == ["plot 2"]


def test_the_tick_does_not_deny_names_that_the_picture_draws():
    app = app_with(csv_of(labelled()), Choices(view=View(row_labels=True)))
    tick = labelled_as(app.checkbox, "Row names")
    assert (tick.value, tick.disabled) == (True, True)


def test_a_sample_has_no_tick_until_a_sheet_of_ones_own_joins_it():
    app = app_with(sample="counts")
    assert "Row names" not in [box.label for box in app.checkbox]
    visit = app.session_state["visit"]
    visit.attach_sheet(Source("mine.csv", visit.sheet.data.replace(b"treated", b"dosed")))
    assert not labelled_as(app.run().checkbox, "Row names").value


def test_the_export_page_says_what_the_file_holds_and_its_methods_name_nobody():
    app = app_with(csv_of(labelled()), Choices(settings=Settings(left_out_rows=(6,))), "export")
    assert "Not in it: 1 left-out row and name." in words(app)
    assert "excluded by choice (n = 1)." in app.main.code[0].value


@pytest.mark.parametrize("fault", ["down", "full"])
def test_the_table_goes_into_the_address_only_once_its_owner_agrees(monkeypatch, tmp_path, fault):
    if fault == "down":
        monkeypatch.setenv("PCA_LENS_DATABASE_URL", f"sqlite:///{tmp_path}/gone/links.sqlite")
    else:
        monkeypatch.setenv("PCA_LENS_STORE_MB", "0.0001")
    app = app_with(csv_of(labelled()))
    labelled_as(app.button, "Create link").click().run()
    assert "can never be withdrawn" in app.sidebar.warning[0].value
    assert not app.sidebar.code
    labelled_as(app.button, "Put it in the address").click().run()
    assert "?table=" in app.sidebar.code[0].value


def test_a_host_without_a_store_says_so_before_the_press(monkeypatch):
    monkeypatch.setenv("PCA_LENS_STORE_MB", "0")
    assert "cannot be withdrawn" in words(app_with(csv_of(labelled())))


@pytest.mark.parametrize(
    ("headers", "options", "is_let_in"),
    [
        ({"Host": "localhost:8501"}, {}, True),
        ({"Host": "[::1]:8501"}, {}, True),
        ({"Host": "lens.example:8501"}, {}, False),
        ({"Host": "localhost.example"}, {"server.address": "127.0.0.1"}, False),
        (
            {"Host": "lens.example", "X-Forwarded-For": "192.0.2.1"},
            {"server.address": "127.0.0.1"},
            True,
        ),
        ({"Host": "lens.example"}, {"server.allowedHosts": ["lens.example"]}, True),
        ({"Host": "lens.example"}, {"server.address": "0.0.0.0"}, True),
    ],
)
def test_an_app_for_this_computer_answers_only_to_its_own_names(
    monkeypatch, headers, options, is_let_in
):
    monkeypatch.setattr(type(st.context), "headers", StreamlitHeaders(headers.items()))
    monkeypatch.setattr(st, "get_option", options.get)
    assert (hosting.visitor_refusal() is None) == is_let_in
