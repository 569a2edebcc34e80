from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA

from pca_core import Settings, analyze
from pca_lens.choices import View
from pca_lens.present.charts.circle import circle_chart
from pca_lens.present.charts.density import Density
from pca_lens.present.charts.loadings import ends, loadings_chart
from pca_lens.present.charts.names import shortened_apart
from pca_lens.present.charts.projection import projection_chart, shown_components
from pca_lens.present.charts.scree import scree_chart
from pca_lens.present.charts.style import ChartStyle
from pca_lens.present.translator import Translator
from tests.core.questionnaire.answers import answers, coded
from tests.lens.tables import factors, labelled, sample, scores_of, shares

STYLE = ChartStyle(Translator())


def traces(figure):
    return {trace.name: trace for trace in figure.data}


def rows_in(chart):
    marked = [trace for trace in chart.figure.data if trace.customdata is not None]
    return [row for trace in marked for row in trace.customdata]


def arrow_tips(chart):
    return np.array([(it.x, it.y) for it in chart.figure.layout.annotations if not it.text])


def labels(chart):
    return {it.text for it in chart.figure.layout.annotations if it.text}


def test_scree_splits_kept_from_dropped_and_draws_both_lines():
    drawn = traces(scree_chart(sample("apartments").axes, STYLE))
    assert np.round(drawn["Kept"].y, 3).tolist() == [0.582, 0.224, 0.174]
    assert np.round(drawn["Dropped"].y, 3).tolist() == [0.02, 0.0]
    assert drawn["Kept"].marker.color != drawn["Dropped"].marker.color
    assert drawn["Cumulative"].y[2] == pytest.approx(0.98, abs=5e-4)
    assert drawn["Target 90&#37;"].y == (0.9, 0.9)


def test_the_projection_puts_each_row_where_scikit_learn_does():
    frame = labelled()
    expected = scores_of(frame)
    chart = projection_chart(analyze(frame, Settings(variance=0.5)), View(x=3, y=1), STYLE)
    assert set(traces(chart.figure)) == {"Huế", "Hà Nội", "Đà Lạt"}
    for trace in chart.figure.data:
        rows = list(trace.customdata)
        assert set(frame["site"][rows]) == {trace.name}
        assert f"plot {rows[0] + 1}<" in trace.hovertext[0]
        np.testing.assert_allclose(np.column_stack([trace.x, trace.y]), expected[rows][:, [2, 0]])
    share = shares(frame)
    assert chart.figure.layout.xaxis.title.text == f"PC3 ({share[2]:.1%}, not kept)"
    assert f"shows {share[0] + share[2]:.1%} of the variance." in chart.caption


@pytest.mark.parametrize(
    ("view", "expected"),
    [(View(x=2, y=2), (1, 0)), (View(x=99, y=-4), (0, 1)), (View(three_d=True, z=5), (0, 1, 4))],
)
def test_axes_always_exist_and_differ(view, expected):
    assert shown_components(sample("apartments").axes, view) == expected


def test_one_component_still_gets_a_picture():
    chart = projection_chart(analyze(factors(2, 3)), View(arrows=True, three_d=True), STYLE)
    assert sorted(chart.figure.data[0].x) == pytest.approx([-np.sqrt(1.5), np.sqrt(1.5)])
    assert "on one line" in chart.caption


def test_filled_rows_are_dotted():
    frame = factors(20, 4)
    frame.iloc[[2, 7], 1] = np.nan
    chart = projection_chart(analyze(frame, Settings(missing="mean")), View(), STYLE)
    symbols = chart.figure.data[0].marker.symbol
    assert [row for row, symbol in enumerate(symbols) if symbol == "circle-open-dot"] == [2, 7]
    keys = [trace for trace in chart.figure.data if trace.showlegend is not False]
    assert [(key.name, key.marker.symbol) for key in keys] == [
        ("Has filled-in cells", "circle-open-dot")
    ]


def test_a_big_projection_keeps_the_extreme_row_and_the_rare_group_and_says_so():
    frame = factors(60_000, 4).assign(kind=np.resize(["a", "b"], 60_000))
    frame.loc[41_234, "kind"] = "rare"
    columns = ["m0", "m1", "m2", "m3"]
    centred = frame[columns] - frame[columns].mean()
    frame.loc[777, columns] += 3 * centred.loc[centred["m3"].idxmax()]
    chart = projection_chart(analyze(frame), View(colour="kind"), STYLE)
    rows = rows_in(chart)
    assert len(rows) < 5000
    assert {777, 41_234} <= set(rows)
    assert "where all 60,000 rows lie thick" in chart.caption


def test_hundreds_of_groups_and_a_group_of_two_get_sentences():
    frame = factors(602, 4).assign(kind=[f"k{row // 2}" for row in range(602)])
    chart = projection_chart(analyze(frame), View(colour="kind", ellipses=True), STYLE)
    assert "12 largest of 301 groups" in chart.caption
    assert "No outline for" in chart.caption
    assert len(rows_in(chart)) == 602


def test_of_hundreds_of_columns_the_strongest_are_shown():
    frame = factors(30, 300) / 10.0 ** (np.arange(300) % 3)
    frame["m137"] *= 50
    chart = loadings_chart(
        analyze(frame, Settings(standardize=False)).axes, "loadings", STYLE, 12, 8
    )
    assert chart.figure.layout.yaxis.ticktext[0] == "m137"
    assert "12 strongest of 300 columns" in chart.caption


def test_correlations_are_those_of_columns_with_scores():
    frame = factors()
    analysis = analyze(frame, Settings(standardize=False, variance=1))
    scores = pd.Series(PCA(svd_solver="full").fit_transform(frame)[:, 1])
    chart = loadings_chart(analysis.axes, "correlations", STYLE, 12, 8)
    np.testing.assert_allclose(
        chart.figure.data[0].customdata[1::5], frame.corrwith(scores), atol=1e-9
    )


@pytest.mark.parametrize(
    ("pattern", "ordered"), [("{}", True), ("{} nm", True), ("X{}", True), ("gene{}", False)]
)
def test_wavelengths_are_drawn_as_lines_and_counted_names_are_not(pattern, ordered):
    names = [pattern.format(400 + 5 * step) for step in range(20)]
    chart = loadings_chart(analyze(factors(15, 20, names=names)).axes, "loadings", STYLE, 12, 8)
    assert chart.figure.data[0].type == ("scatter" if ordered else "bar")


def test_a_spectrum_is_a_line_even_with_a_value_beside_it():
    names = ["fat", *(str(850 + 2 * step) for step in range(30))]
    frame = factors(40, 31, names=names)
    chart = loadings_chart(analyze(frame).axes, "loadings", STYLE, 12, 8)
    expected = PCA(svd_solver="full").fit((frame - frame.mean()) / frame.std()).components_[0]
    np.testing.assert_allclose(chart.figure.data[0].y, expected[1:])
    assert "Not on this axis: fat." in chart.caption


def test_the_bars_share_one_axis_with_their_total_and_tell_their_eigenvalue():
    frame = factors(40, 6)
    drawn = traces(scree_chart(analyze(frame, Settings(keep="kaiser")).axes, STYLE))
    largest = np.linalg.eigvalsh(frame.corr())[-1]
    assert (drawn["Kept"].yaxis, drawn["Cumulative"].yaxis) == (None, None)
    assert drawn["Kept"].hovertext[0].startswith(f"<b>PC1</b><br>Eigenvalue: {largest:.4g}<br>")
    assert drawn["Eigenvalue 1"].y == pytest.approx((1 / 6, 1 / 6))
    assert not any(name.startswith("Target") for name in drawn)


def test_the_projection_is_to_scale_unless_stretched_and_then_says_so():
    analysis = analyze(factors())
    true, stretched = (projection_chart(analysis, View(stretch=it), STYLE) for it in (False, True))
    assert true.figure.layout.yaxis.scaleanchor == "x"
    assert stretched.figure.layout.yaxis.scaleanchor is None
    assert ("not true" in true.caption, "not true" in stretched.caption) == (False, True)
    scene = projection_chart(analysis, View(three_d=True), STYLE).figure.layout.scene
    units = [scene.aspectratio[axis] / np.ptp(scene[f"{axis}axis"].range) for axis in "xyz"]
    assert units == pytest.approx([units[0]] * 3)


def test_arrows_are_correlations_enlarged_alike_and_come_unasked_only_for_few_columns():
    frame = factors(50, 5)
    expected = np.corrcoef(frame.T, scores_of(frame)[:, :2].T)[:5, 5:]
    ratios = arrow_tips(projection_chart(analyze(frame), View(), STYLE)) / expected
    np.testing.assert_allclose(ratios, abs(ratios[0, 0]))
    assert not len(arrow_tips(projection_chart(analyze(factors(50, 9)), View(), STYLE)))


def test_a_supplementary_column_gets_a_dotted_arrow():
    frame = factors(50, 5)
    chart = circle_chart(analyze(frame, Settings(left_out_columns=("m4",))), (0, 1), STYLE)
    expected = np.corrcoef(frame["m4"], scores_of(frame.drop(columns="m4"))[:, :2].T)[0, 1:]
    drawn = traces(chart.figure)["m4"]
    assert (drawn.x[1], drawn.y[1]) == pytest.approx(tuple(expected))
    assert drawn.line.dash == "dot"
    assert "m4" in labels(chart)


def test_a_crowded_circle_names_only_the_arrows_that_its_plane_shows():
    frame = answers(coded("A", 5), coded("B", 4), coded("C", 3))
    chart = circle_chart(analyze(frame, Settings(keep=3, rotate="varimax")), (0, 1), STYLE)
    assert set(labels(chart)) == {*coded("A", 5), *coded("B", 4)}
    assert "shorter than 0.3" in chart.notes[-1]


def test_a_flip_and_a_name_reach_the_charts_and_the_name_stays_text():
    frame = factors()
    analysis = analyze(frame, Settings(flipped_axes=(1,), axis_names=("<b>size",)))
    figure = projection_chart(analysis, View(), STYLE).figure
    np.testing.assert_allclose(figure.data[0].x, -scores_of(frame)[:, 0])
    assert figure.layout.xaxis.title.text.startswith("&#60;b&#62;size (")
    assert (
        loadings_chart(analysis.axes, None, STYLE, 9, 9)
        .figure.layout.xaxis.ticktext[0]
        .endswith("size")
    )


def test_rotated_axes_show_correlations_and_promax_claims_no_share():
    analysis = analyze(factors(60, 6), Settings(keep=2, rotate="promax"))
    assert "structure matrix" in loadings_chart(analysis.axes, None, STYLE, 9, 9).caption
    assert "of the variance" not in projection_chart(analysis, View(), STYLE).caption


def test_every_row_is_drawn_up_to_twenty_thousand():
    chart = projection_chart(analyze(factors(20_000, 3)), View(), STYLE)
    assert sorted(rows_in(chart)) == list(range(20_000))


def test_one_far_row_does_not_squeeze_the_density_into_a_cell():
    points = np.random.default_rng(0).normal(size=(30_000, 2))
    points[5] = 1e6
    density = Density.of(points)
    assert 5 in density.loneliest
    assert density.counts.max() < 300
    across, up = np.unravel_index(density.counts.argmax(), density.counts.shape)
    assert np.hypot(density.centres[across, 0], density.centres[up, 1]) < 0.7


def test_colour_and_shape_show_two_columns_at_once():
    frame = labelled(30).assign(batch=np.resize(["one", "two"], 30))
    figure = projection_chart(analyze(frame), View(colour="site", shape="batch"), STYLE).figure
    keys = {it.name: it.marker for it in figure.data if it.showlegend is not False}
    for trace in figure.data[:3]:
        for row, symbol in zip(trace.customdata, trace.marker.symbol, strict=True):
            assert symbol == keys[f"batch: {frame['batch'][row]}"].symbol
            assert trace.marker.color == keys[frame["site"][row]].color
    assert keys["batch: one"].symbol != keys["batch: two"].symbol


@pytest.mark.parametrize(("rows", "words"), [(12, "outermost rows"), (60, "a new row")])
def test_groups_get_their_centres_and_an_outline_that_suits_their_size(rows, words):
    frame = labelled(rows)
    chart = projection_chart(analyze(frame), View(ellipses=True), STYLE)
    means = pd.DataFrame(scores_of(frame)[:, :2]).groupby(frame["site"]).mean()
    crosses = traces(chart.figure)["Centre"]
    np.testing.assert_allclose(np.column_stack([crosses.x, crosses.y]), means)
    assert words in chart.caption


def test_a_row_that_was_left_out_is_hollow_and_does_not_shape_the_axes():
    frame = factors(30, 4)
    rest = frame.drop(index=7)
    fitted = PCA(2, svd_solver="full").fit((rest - rest.mean()) / rest.std())
    expected = fitted.transform((frame.loc[[7]] - rest.mean()) / rest.std())[0]
    analysis = analyze(frame, Settings(left_out_rows=(7,)))
    hollow = traces(projection_chart(analysis, View(show_left_out=True), STYLE).figure)["Left out"]
    assert (hollow.x[0], hollow.y[0]) == pytest.approx(tuple(expected))
    assert hollow.marker.symbol == "circle-open"


def test_a_figure_labels_only_what_was_picked():
    style = replace(STYLE, labelled_rows=(0, 4), labelled_columns=("m2",))
    chart = projection_chart(analyze(labelled()), View(arrows=False), style)
    assert labels(chart) == {"plot 1", "plot 5", "m2"}


def test_a_category_contributes_as_one_column():
    analysis = analyze(labelled().drop(columns="plot", errors="ignore"), Settings(categories=True))
    figure = loadings_chart(analysis.axes, "contributions", STYLE, 20, 1).figure
    assert figure.layout.yaxis.ticktext[-1] == "site"
    assert figure.data[0].customdata.sum() == pytest.approx(100)


def test_an_end_holds_only_columns_that_pull_its_way():
    high, low = ends(np.array([0.1, -0.5, 0.7, 0.2]), 2)
    assert (high.tolist(), low.tolist()) == ([2, 3], [1])


@pytest.mark.parametrize(
    ("pattern", "parts", "expected"),
    [
        ("Concentration of {} (mg/kg)", ["tin", "cadmium"], ["…tin…", "…cadmium…"]),
        ("How do you rate the {} of it", ["speed", "hours"], ["…speed…", "…hours…"]),
        ("{} department, at head office", ["Sales", "Legal"], ["Sales…", "Legal…"]),
        ("What do you think of the price? [{}]", ["Fair", "Low"], ["Fair", "Low"]),
        ("Concentration of {} [mg/kg]", ["tin", "cadmium"], ["…tin…", "…cadmium…"]),
        ("{} (mm)", ["bill", "flipper"], ["bill (mm)", "flipper (mm)"]),
    ],
)
def test_what_long_names_share_is_cut(pattern, parts, expected):
    assert shortened_apart([pattern.format(part) for part in parts], 28) == expected


def test_a_shortened_name_keeps_its_subject_and_what_tells_it_from_its_twin():
    names = [
        "Exports of goods and services (% of GDP)",
        "Imports of goods and services (% of GDP)",
        "Life expectancy at birth, female (years)",
        "Life expectancy at birth, male (years)",
        "Unemployment, female (% of labor force)",
        "Unemployment, male (% of labor force)",
        "GDP per capita (current US$)",
    ]
    for name, short in zip(names, shortened_apart(names, 24), strict=True):
        assert short.startswith(name[:12])
        assert ("female" in short, "male" in short) == ("female" in name, "male" in name)


def test_a_short_name_is_not_cut_for_a_chance_likeness():
    names = ["total phenols", "nonflavanoid phenols", "ash", "hue", "proline"]
    assert shortened_apart(names, 16)[:2] == ["total phenols", "nonflavanoid ph…"]


def test_names_that_differ_never_come_out_alike():
    random = np.random.default_rng(0)
    for _ in range(200):
        pieces = random.choice(["a" * 20, "b", " ", "_", "1", "long word "], size=(8, 6))
        names = sorted({"".join(row) for row in pieces})
        short = shortened_apart(names, 16)
        assert len(set(short)) == len(names)
        assert max(map(len, short)) <= 16 + len(" (8)")


def test_more_shapes_than_there_are_in_3d_go_with_filled_cells():
    frame = factors(40, 4).assign(batch=np.resize(list("abcde"), 40))
    frame.iloc[:5, 1] = np.nan
    view = View(colour="", shape="batch", three_d=True)
    chart = projection_chart(analyze(frame, Settings(missing="mean")), view, STYLE)
    assert chart.figure.data[0].marker.symbol[[0, 4]].tolist() == ["circle-open", "cross"]
