"""Weights and changes in what is drawn and passed on, and their controls."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_core import Settings
from pca_lens.choices import Choices, View, Views
from pca_lens.present.charts.over_time import time_chart
from pca_lens.present.charts.projection import projection_chart
from pca_lens.present.charts.style import ChartStyle
from pca_lens.present.methods import methods
from scripts.explorer import text_of
from tests.core.test_time import panel, series
from tests.core.test_weights import survey
from tests.lens.explorer import screen, tell
from tests.lens.sharing.test_excerpt import analysed, shared
from tests.lens.sharing.test_what_leaves import ENGLISH, passed_on
from tests.lens.tables import csv_of
from tests.lens.web.test_app import app_with, labelled_as

STYLE = ChartStyle(ENGLISH)
GROWTH = {"changes": "log", "time": "year", "within": "firm"}


def test_a_link_and_the_methods_carry_the_weights():
    frame = survey()
    opened, theirs, _ = shared(analysed(frame, weights="w"))
    assert opened.table.frame["w"].tolist() == frame.w.tolist()
    effective = round(frame.w.sum() ** 2 / (frame.w**2).sum())
    assert f"weighted by w; Kish's effective sample size, {effective}," in methods(theirs, ENGLISH)


@pytest.mark.parametrize("show_left_out", [False, True])
def test_a_link_gives_the_same_changes_and_only_the_rows_that_they_need(show_left_out):
    frame = panel()
    hole = frame.index[(frame.firm == "firm C") & frame.year.isin([1998, 1999, 2000])]
    analysis = analysed(frame, **GROWTH, where="year > 1994", left_out_rows=tuple(hole))
    opened, _, _ = shared(analysis, Views().changed(show_left_out=show_left_out))
    # 1994 starts each firm's changes, and 2000 those of firm C after its hole.
    assert len(opened.table.frame) == (90 if show_left_out else 6 * 11 - 2)


def test_every_document_can_be_made_and_tells_the_changes():
    frame = panel().assign(w=np.arange(90) % 7 + 1.5)
    files = passed_on(analysed(frame, **GROWTH, weights="w"), Views().changed(path="firm B"))
    assert (
        "log changes, ln(x/x₋₁), in the order of year within each firm" in files["methods"].decode()
    )
    assert b"The thick one is firm B." in files["over-time"]


def test_a_path_joins_one_unit_in_the_order_of_time():
    frame = panel()
    analysis = analysed(frame)
    chart = projection_chart(analysis, View(path="firm B"), STYLE)
    rows = frame[frame.firm == "firm B"].sort_values("year").index
    line = chart.figure.data[-2]
    assert_allclose(np.column_stack([line.x, line.y]), analysis.scores(2)[rows])
    assert "The line follows firm B from 1990 to 2004." in chart.notes
    opened, _, _ = shared(analysis, Views().changed(path="firm B", colour=""))
    assert {"firm", "year"} <= set(opened.table.frame)


def test_a_long_series_is_thinned_without_losing_a_spike():
    values = np.random.default_rng(0).normal(size=(20_000, 3))
    values[12_345] = 9
    analysis = analysed(series(values)[::-1], time="day")
    line = time_chart(analysis, analysis.timeline, None, STYLE).figure.data[0]
    assert len(line.x) <= 6_000
    spike = pd.Timestamp("2020-01-01") + pd.Timedelta(days=12_345)
    assert pd.Timestamp(line.x[np.abs(line.y).argmax()]) == spike


def test_ellipses_that_would_not_hold_become_hulls():
    confidence = View(colour="region", ellipses=True, outline="confidence")
    assert (
        "has no ellipse"
        in projection_chart(analysed(survey(), weights="w"), confidence, STYLE).caption
    )
    prediction = View(colour="firm", ellipses=True, outline="prediction")
    caption = projection_chart(
        analysed(panel(), time="year", within="firm"), prediction, STYLE
    ).caption
    assert "outermost rows" in caption
    assert "would be too small" in caption


def test_dates_colour_as_a_gradient_in_the_order_of_time():
    days = pd.date_range("2019-12-20", periods=64)
    frame = survey(64).assign(day=days.strftime("%d/%m/%Y"))
    colour = screen(app_with(csv_of(frame), Choices(view=View(colour="day")))).colour("day")
    assert colour["codes"].tolist() == list(range(64))
    assert text_of(colour["legend"]) == "21/02/2020 20/12/2019"
    assert colour["cells"]["texts"][colour["cells"]["values"][1]] == "21/12/2019"
    marker = projection_chart(analysed(frame), View(colour="day"), STYLE).figure.data[0].marker
    assert marker.colorbar.ticktext == ("20/12/2019", "21/02/2020")


def test_the_controls_and_the_question_exist_only_for_a_table_with_a_time():
    plain = app_with(csv_of(survey()), Choices().changed(question="time"), page="diagnostics")
    assert "What changes over time?" not in labelled_as(plain.radio, "Question").options
    assert not [box for box in plain.selectbox if box.label == "Time"]
    labelled_as(plain.selectbox, "Weight the rows by").set_value("w").run()
    assert plain.session_state["visit"].choices.settings.weights == "w"

    app = app_with(csv_of(panel()))
    labelled_as(app.selectbox, "Analyse changes").set_value("log").run()
    assert app.session_state["visit"].choices.settings.for_fitting() == Settings(**GROWTH)
    assert "firm B" in screen(tell(app, "path", "firm B")).plane(1, 2)["notes"]
    app.switch_page("pages/diagnostics.py").run()
    assert not labelled_as(app.radio, "Question").set_value("time").run().exception
    assert labelled_as(app.selectbox, "Path over time").value == "firm B"
