"""A removal, a robust fit and an alarm in links, documents, figures, the command and the app."""

import io

import numpy as np
import pandas as pd

from pca_core import Settings, analyze
from pca_core.diagnostics import watch
from pca_lens.choices import Choices, Views
from pca_lens.cli.summary import findings
from pca_lens.present.charts.markers import colour_markers
from pca_lens.present.charts.removal import removal_chart
from pca_lens.present.charts.style import ChartStyle
from pca_lens.present.exports.files import Exports
from pca_lens.present.exports.gallery import Gallery
from pca_lens.present.methods import methods
from pca_lens.sharing.payload import as_stored
from tests.core.diagnostics.test_watching import faulty, process
from tests.core.simulated import analysis_of
from tests.core.test_robust import spoilt
from tests.core.test_time import series
from tests.core.test_weights import survey
from tests.lens.sharing.test_excerpt import shared
from tests.lens.sharing.test_what_leaves import ENGLISH, leaks, planted

PLAIN = Views().changed(arrows=False, colour="")


def test_a_link_redoes_the_removal_and_the_documents_tell_it():
    analysis = planted(remove_effect=("site",))
    opened, theirs, _ = shared(analysis, PLAIN)
    assert opened.choices.settings.remove_effect == ("site",)
    assert "The effect of site (" in methods(theirs, ENGLISH)
    assert {"before-removal", "after-removal"} <= set(Gallery(analysis, PLAIN, ENGLISH).names)
    assert leaks(planted(remove_effect=("site",), robust=True), PLAIN) == {}


def test_a_link_holds_the_odd_rows_and_finds_the_same_ones():
    analysis = analysis_of(spoilt(60, 5)[0], robust=True, left_out_rows=(0, 40))
    opened, theirs, _ = shared(analysis)
    assert len(opened.table.frame) == 58
    assert theirs.matrix.odd_rows.tolist() == list(range(14))
    assert "distance (14 of 58) were excluded" in methods(theirs, ENGLISH)


def test_odd_rows_are_drawn_and_exported_with_their_scores():
    values, count = spoilt(60, 5)
    gallery = Gallery(analysis := analysis_of(values, robust=True, keep=2), PLAIN, ENGLISH)
    table = pd.read_csv(io.BytesIO(Exports(gallery, "a").make("table-with-scores.csv")))
    assert table["Set aside as odd"].tolist() == [1] * count + [0] * (60 - count)
    standard = (values - values[count:].mean(axis=0)) / values[count:].std(axis=0, ddof=1)
    np.testing.assert_allclose(table["PC1"], standard @ analysis.model.loadings[:, 0])
    assert "Set aside as odd" in str(gallery.figure("odd-rows").json)
    assert "Left out" in str(gallery.figure("projection").json)


def test_the_alarm_is_in_the_summary_and_the_figures():
    analysis = process(faulty(), time="hour")
    (said,) = findings(analysis, PLAIN, ENGLISH)
    assert "began at row 301 (300), and holds 100 rows" in said
    assert "the largest part of Q is in c7 (" in said
    assert "watching" not in Gallery(analysis, PLAIN, ENGLISH).names
    gallery = Gallery(analysis, PLAIN.changed(show_left_out=True), ENGLISH)
    assert "Alarm begins" in str(gallery.figure("watching").json)
    assert "c7" in str(gallery.figure("alarm-causes").json)


def test_rows_outside_a_filter_go_nowhere_unless_they_are_watched():
    scattered = process(faulty(), where=("line = a",), time="hour")
    assert "watching" not in Gallery(scattered, PLAIN.changed(show_left_out=True), ENGLISH).names
    assert not any("alarm" in text for text in findings(scattered, PLAIN, ENGLISH))
    analysis, asked = process(faulty(), time="hour"), PLAIN.changed(question="watch")
    assert len(shared(analysis, asked)[0].table.frame) == 200
    assert watch(shared(analysis, asked, page="diagnostics")[1]).alarm[0] == 300


def test_odd_rows_have_scores_and_count_in_the_fifths():
    values, count = spoilt(60, 5)
    gallery = Gallery(analysis_of(values, robust=True, keep=1), PLAIN, ENGLISH)
    table = pd.read_csv(io.BytesIO(Exports(gallery, "a").make("scores.csv")))
    assert table["Row"].tolist() == list(range(1, 61))
    assert table["Set aside as odd"].sum() == count
    assert table["Fifth"].tolist() == (pd.qcut(table["PC1"], 5, labels=False) + 1).tolist()


def test_the_command_gives_flags_for_a_single_series():
    walks = series(np.random.default_rng(0).normal(size=(600, 4)).cumsum(axis=0))
    (said,) = findings(analyze(walks), PLAIN, ENGLISH)
    assert said.endswith("--changes difference --time day]")


def test_a_test_that_is_withheld_says_why_and_a_number_asks_for_none():
    analysis = analyze(survey(), Settings(weights="w"))
    (said,) = findings(analysis, PLAIN.changed(colour="region"), ENGLISH)
    assert said.startswith("Weighted rows cannot be shuffled")
    assert findings(analysis, PLAIN.changed(colour="m0"), ENGLISH) == []


def test_a_link_of_format_2_keeps_its_dates_as_groups():
    frame = series(np.random.default_rng(0).normal(size=(40, 3)))
    for version, is_gradient in ((2, False), (3, True)):
        analysis = analyze(frame, as_stored(Choices(), version).settings)
        markers = colour_markers(analysis, "day", ChartStyle(ENGLISH), ("circle",))
        assert (markers.groups is None) == is_gradient


def test_the_picture_after_a_removal_points_as_the_projection_does():
    def heights(**settings):
        chart = removal_chart(
            planted(remove_effect=("site",), **settings), True, ChartStyle(ENGLISH)
        )
        return np.array(chart.figure.data[0].y)

    np.testing.assert_allclose(heights(flipped_axes=(2,)), -heights())
