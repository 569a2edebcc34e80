"""The control of the filter, run without a browser."""

from datetime import date

import pandas as pd

from pca_core import Settings
from pca_lens.choices import Choices
from pca_lens.present.escape import for_markdown
from pca_lens.server.source import Source
from tests.lens.explorer import screen
from tests.lens.tables import csv_of, factors
from tests.lens.web.test_app import app_with, labelled_as


def table():
    days = pd.date_range("2020-01-01", periods=40).strftime("%m/%d/%Y")
    return csv_of(factors(40, 20).assign(day=days, farm=["x", "y"] * 20))


def opened(app, popover="where"):
    """Run with a popover open, as its browser would report on every run."""
    app.session_state[popover] = True
    assert not app.run().exception
    return app


def points(app):
    return len(screen(app).scores(1))


def test_a_refused_filter_is_mended_from_its_control():
    app = opened(app_with(table(), Choices(settings=Settings(where="farm = z"))))
    assert app.error
    labelled_as(app.button, for_markdown("farm = z")).click()
    labelled_as(opened(app).multiselect, "Keep these groups").set_value(["y"])
    labelled_as(opened(app).selectbox, "Column").set_value("day")
    labelled_as(opened(app).date_input, "Up to and including").set_value(date(2020, 1, 10))
    assert points(opened(app)) == 5
    assert app.session_state["visit"].choices.settings.where == ("farm = y", "day <= 2020-01-10")


def test_a_filter_on_a_named_group_follows_the_group():
    app = app_with(table())
    visit = app.session_state["visit"]
    visit.change_settings(where="Named group = mine")
    for rows in ([0, 4, 8, 9], [1, 2, 3, 20, 30]):
        visit.name_group("mine", rows)
        assert points(opened(app)) == len(rows)


def test_a_second_table_starts_with_no_filter_group_or_search():
    app = opened(app_with(table(), Choices(settings=Settings(where="farm = x"))), "columns")
    visit = app.session_state["visit"]
    visit.name_group("mine", [0, 2])
    labelled_as(app.text_input, "Find columns").set_value("far")
    assert labelled_as(opened(app, "columns").text_input, "Find columns").value == "far"
    visit.open(Source("other.csv", csv_of(factors(30, 20))))
    assert labelled_as(opened(app, "columns").text_input, "Find columns").value == ""
    assert (visit.choices.settings.where, visit.choices.view.named_groups) == ((), ())
