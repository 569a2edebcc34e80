import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA

from pca_core import Settings, analyze
from pca_core.preparation import axis_positions
from pca_lens.choices import View
from pca_lens.present.charts.loadings import loadings_chart
from pca_lens.present.charts.projection import projection_chart, shown_components
from pca_lens.present.charts.scree import scree_chart
from pca_lens.present.charts.style import ChartStyle
from pca_lens.present.translator import Translator
from tests.lens.tables import factors, labelled, sample, shares

LOOK = ChartStyle(Translator())


def traces(figure):
    return {trace.name: trace for trace in figure.data}


def test_scree_splits_kept_from_dropped_and_draws_both_lines():
    drawn = traces(scree_chart(sample("apartments"), LOOK))
    assert np.round(drawn["Kept"].y, 3).tolist() == [0.582, 0.224, 0.174]
    assert np.round(drawn["Dropped"].y, 3).tolist() == [0.02, 0.0]
    assert drawn["Kept"].marker.color != drawn["Dropped"].marker.color
    assert drawn["Cumulative"].y[2] == pytest.approx(0.98, abs=5e-4)
    assert drawn["Target 90&#37;"].y == (0.9, 0.9)


def test_the_projection_puts_each_row_where_scikit_learn_does():
    frame = labelled()
    numbers = frame.select_dtypes("number")
    expected = PCA(svd_solver="full").fit_transform((numbers - numbers.mean()) / numbers.std())
    chart = projection_chart(analyze(frame, Settings(variance=0.5)), View(x=3, y=1), LOOK)
    assert set(traces(chart.figure)) == {"Huế", "Hà Nội", "Đà Lạt"}
    for trace in chart.figure.data:
        rows = list(trace.customdata)
        assert set(frame["site"][rows]) == {trace.name}
        assert f"plot {rows[0] + 1}<" in trace.hovertext[0]
        np.testing.assert_allclose(np.column_stack([trace.x, trace.y]), expected[rows][:, [2, 0]])
    share = shares(frame)
    assert chart.figure.layout.xaxis.title.text == f"PC3 ({share[2]:.1%}, not kept)"
    assert (
        f"shows {share[0] + share[2]:.1%} of the variance. The target drops PC3." in chart.caption
    )


@pytest.mark.parametrize(
    ("view", "expected"),
    [(View(x=2, y=2), (1, 0)), (View(x=99, y=-4), (0, 1)), (View(three_d=True, z=5), (0, 1, 4))],
)
def test_axes_always_exist_and_differ(view, expected):
    assert shown_components(sample("apartments"), view) == expected


def test_one_component_still_gets_a_picture():
    chart = projection_chart(analyze(factors(2, 3)), View(arrows=True, three_d=True), LOOK)
    assert sorted(chart.figure.data[0].x) == pytest.approx([-np.sqrt(1.5), np.sqrt(1.5)])
    assert "no PC2" in chart.caption


def test_filled_rows_are_hollow():
    frame = factors(20, 4)
    frame.iloc[[2, 7], 1] = np.nan
    chart = projection_chart(analyze(frame, Settings(missing="mean")), View(), LOOK)
    symbols = chart.figure.data[0].marker.symbol
    assert [row for row, symbol in enumerate(symbols) if symbol == "circle-open"] == [2, 7]
    keys = [trace for trace in chart.figure.data if trace.showlegend is not False]
    assert [(key.name, key.marker.symbol) for key in keys] == [
        ("Has filled-in cells", "circle-open")
    ]


def test_a_big_projection_keeps_the_extreme_row_and_the_rare_group_and_says_so():
    frame = factors(60_000, 4).assign(kind=np.resize(["a", "b"], 60_000))
    frame.loc[41_234, "kind"] = "rare"
    columns = ["m0", "m1", "m2", "m3"]
    centred = frame[columns] - frame[columns].mean()
    frame.loc[777, columns] += 3 * centred.loc[centred["m3"].idxmax()]
    chart = projection_chart(analyze(frame), View(colour="kind"), LOOK)
    rows = [row for trace in chart.figure.data for row in trace.customdata]
    assert len(rows) < 2000
    assert {777, 41_234} <= set(rows)
    assert "a sample of" in chart.caption


def test_hundreds_of_groups_and_a_group_of_two_get_sentences():
    frame = factors(602, 4).assign(kind=[f"k{row // 2}" for row in range(602)])
    chart = projection_chart(analyze(frame), View(colour="kind", ellipses=True), LOOK)
    assert "12 largest of 301 groups" in chart.caption
    assert "No ellipse for" in chart.caption
    assert sum(len(trace.customdata) for trace in chart.figure.data) == 602


def test_of_hundreds_of_columns_the_strongest_are_shown():
    frame = factors(30, 300) / 10.0 ** (np.arange(300) % 3)
    frame["m137"] *= 50
    chart = loadings_chart(analyze(frame, Settings(standardize=False)), "loadings", LOOK, 12, 8)
    assert chart.figure.layout.yaxis.ticktext[0] == "m137"
    assert "12 strongest of 300 columns" in chart.caption


def test_correlations_are_those_of_columns_with_scores():
    frame = factors()
    analysis = analyze(frame, Settings(standardize=False, variance=1))
    scores = pd.Series(PCA(svd_solver="full").fit_transform(frame)[:, 1])
    chart = loadings_chart(analysis, "correlations", LOOK, 12, 8)
    np.testing.assert_allclose(
        chart.figure.data[0].customdata[1::5], frame.corrwith(scores), atol=1e-9
    )


@pytest.mark.parametrize(
    ("pattern", "ordered"), [("{}", True), ("{} nm", True), ("X{}", True), ("gene{}", False)]
)
def test_wavelengths_are_drawn_as_lines_and_counted_names_are_not(pattern, ordered):
    names = [pattern.format(400 + 5 * step) for step in range(20)]
    chart = loadings_chart(analyze(factors(15, 20, names=names)), "loadings", LOOK, 12, 8)
    assert chart.figure.data[0].type == ("scatter" if ordered else "bar")


def test_shuffled_numbers_are_not_an_axis():
    assert axis_positions(tuple("314592687")) is None
