"""Each step against its definition, and on new rows through a model file."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.signal import savgol_filter

from pca_core import InputError, Settings, Table, analyze, dump_model, load_model, project
from pca_core.diagnostics import bootstrap, level_centres, rebuilt
from pca_core.teaching import compare_with_lasso
from tests.core.simulated import analysis_of, codes, noise, notice, plane, table_of, with_holes

VALUES = np.exp(0.5 * plane(0, 24, 12) + noise(1, 24, 1) + np.linspace(0, 4, 12))
NEW = np.exp(0.5 * plane(2, 5, 12) + noise(3, 5, 1) + np.linspace(0, 4, 12))


def shares(rows):
    return rows / rows.sum(axis=1, keepdims=True)


def over(rows, sizes):
    return rows / sizes[:, None]


TOP = np.sort(np.argsort(-np.log(VALUES + 10).var(axis=0))[:4])
DEFINITIONS = {
    "sum": ({"normalize": "sum"}, shares),
    "median": ({"normalize": "median"}, lambda x: over(x, np.median(x, axis=1))),
    "pqn": (
        {"normalize": "pqn"},
        lambda x: over(shares(x), np.median(shares(x) / np.median(shares(VALUES), axis=0), axis=1)),
    ),
    "ratios": (
        {"normalize": "ratios"},
        lambda x: over(x, np.exp(np.median(np.log(x) - np.log(VALUES).mean(axis=0), axis=1))),
    ),
    "snv": ({"normalize": "snv"}, lambda x: stats.zscore(x, axis=1, ddof=1)),
    "clr": ({"normalize": "clr"}, lambda x: np.log(over(x, stats.gmean(x, axis=1)))),
    "hellinger": ({"normalize": "hellinger"}, lambda x: np.sqrt(shares(x))),
    "derivative": ({"smooth": (5, 2, 1)}, lambda x: savgol_filter(x, 5, 2, 1)),
    "top": ({"log": True, "log_offset": 10, "top": 4}, lambda x: np.log(x + 10)[:, TOP]),
    "pareto": ({"pareto": True}, lambda x: x / np.sqrt(VALUES.std(axis=0, ddof=1))),
}
each_step = pytest.mark.parametrize("name", DEFINITIONS)


@each_step
def test_fitted_and_new_rows_follow_the_definition(name):
    settings, definition = DEFINITIONS[name]
    analysis = analysis_of(VALUES, standardize=False, **settings)
    fitted = definition(VALUES)
    assert_allclose(analysis.matrix.values, fitted, atol=1e-12)
    axes = np.linalg.svd(fitted - fitted.mean(axis=0))[2][:2].T
    expected = np.abs((definition(NEW) - fitted.mean(axis=0)) @ axes)
    reordered = table_of(NEW).frame.iloc[:, ::-1]
    assert_allclose(np.abs(analysis.transform(reordered, 2)), expected, rtol=1e-7)
    placed = project(load_model(dump_model(analysis.saved_model())), reordered)
    assert_allclose(placed.frame[["PC1", "PC2"]].abs(), expected, rtol=1e-7)


@each_step
def test_resampling_and_lasso_take_every_step(name):
    analysis = analysis_of(with_holes(VALUES, 0.05), missing="pca", **DEFINITIONS[name][0])
    assert np.isfinite(bootstrap(analysis).loading_low).all()
    assert np.isfinite(compare_with_lasso(analysis, "c11").pcr_error)


def test_the_most_variable_columns_are_chosen_again_in_every_resample():
    # Of twenty equally variable columns, a draw seldom keeps the table's own two.
    stability = bootstrap(analysis_of(noise(0, 30, 20), top=2, standardize=False))
    assert ((stability.loading_low <= 0) & (stability.loading_high >= 0)).all()


def test_a_constant_column_counts_in_its_rows_total():
    values = np.column_stack([VALUES[:, :3], np.full(24, 5.0), np.zeros(24)])
    analysis = analysis_of(values, normalize="sum")
    assert_allclose(analysis.matrix.values, shares(values)[:, :4])
    assert notice(analysis, "constant_columns").values["columns"] == ("c4",)


def refusal_and_mend(table, **settings):
    with pytest.raises(InputError) as caught:
        analyze(table, Settings(**settings))
    said = caught.value.notice
    return said.text, analyze(table, replace(Settings(**settings), **said.remedy.settings))


def test_zeros_among_counts_are_mended_by_adding_one_and_come_back_as_zeros():
    values = VALUES.round() + 2
    values[0, :2] = 0, 1
    text, mended = refusal_and_mend(table_of(values), log=True)
    assert "zeros in c0" in text
    assert_allclose(mended.matrix.values, np.log(values + 1))
    matrix = analysis_of(values, log=True, log_offset=0.001).matrix
    assert matrix.in_own_units(matrix.values)[0, 0] == 0


@pytest.mark.parametrize("settings", [{"log": True}, {"normalize": "clr"}])
def test_zeros_among_amounts_get_half_the_least_of_their_own_column(settings):
    values, expected = VALUES.copy(), VALUES.copy()
    values[0, [0, 11]] = 0
    expected[0, [0, 11]] = VALUES[1:, [0, 11]].min(axis=0) / 2
    text, mended = refusal_and_mend(table_of(values), **settings)
    assert "zeros in c0 and c11" in text
    assert notice(mended, "zeros_replaced").values["columns"] == ("c0", "c11")
    plain = analysis_of(expected, **settings)
    assert_allclose(mended.matrix.values, plain.matrix.values)
    placed = project(load_model(dump_model(mended.saved_model())), table_of(values).frame)
    assert_allclose(placed.frame["PC1"], plain.transform(table_of(expected).frame, 1).squeeze())
    assert np.isfinite(bootstrap(mended).loading_low).all()
    errors = [compare_with_lasso(it, "c11").baseline_error for it in (mended, plain)]
    assert_allclose(*errors)


def test_a_zero_among_negative_values_is_a_value():
    values = VALUES.copy()
    values[:2, 0] = 0, -1
    assert_allclose(analysis_of(values, replace_zeros=True).matrix.values, values)


def test_blanks_that_count_as_zeros_cost_no_row_or_column_here_or_in_new_rows():
    blank = np.random.default_rng(0).random(VALUES.shape) < 0.6
    values = np.where(blank, np.nan, VALUES)
    analysis = analysis_of(values, missing="zero")
    assert_allclose(analysis.matrix.values, np.nan_to_num(values))
    assert notice(analysis, "blanks_are_zeros").values["count"] == blank.sum()
    assert compare_with_lasso(analysis, "c11").rows == len(values)
    placed = project(load_model(dump_model(analysis.saved_model())), table_of(values).frame)
    assert_allclose(placed.frame["PC1"], analysis.model.transform(np.nan_to_num(values))[:, 0])


def test_a_row_that_sums_to_nothing_is_named_and_can_be_left_out():
    values = VALUES.copy()
    values[3] = 0
    text, mended = refusal_and_mend(table_of(values), normalize="sum", left_out_rows=(0,))
    assert text.endswith("total above zero: 4.")
    assert (mended.settings.normalize, mended.settings.left_out_rows) == ("sum", (0, 3))
    values[:12] = 0
    assert refusal_and_mend(table_of(values), normalize="sum")[1].settings.normalize is None


def test_smoothing_across_a_missing_stretch_is_pointed_out_but_not_a_change_of_step():
    def smoothed(steps):
        frame = pd.DataFrame(VALUES, columns=map(str, 400 + np.cumsum([0, *steps])))
        return analyze(frame, Settings(smooth=(5, 2, 1)))

    cut = smoothed([2] * 5 + [90] + [2] * 5)
    assert notice(cut, "spectrum_jumps").values["stretches"] == ("410 … 500",)
    assert "spectrum_jumps" not in codes(smoothed([1] * 5 + [10] * 6))


def test_levels_that_differ_in_capitals_are_one_but_genotypes_are_not():
    frame = pd.DataFrame({"tv": ["Yes", "No", "yes", "No", "Yes", "NO"] * 4})
    frame["gene"] = ["AA", "Aa", "aa", "aa"] * 6
    analysis = analyze(frame, Settings(categories=True))
    assert analysis.matrix.columns == ("tv: No", "tv: Yes", "gene: AA", "gene: Aa", "gene: aa")
    assert "tv: yes → Yes" in notice(analysis, "levels_respelled").text
    placed = project(analysis.saved_model(), frame.assign(tv=frame["tv"].str.upper()))
    assert_allclose(placed.frame["PC1"], analysis.axes.scores(1)[:, 0], atol=1e-12)
    assert not placed.notices
    assert list(level_centres(analysis).loc["tv"].index) == ["No", "Yes"]


@pytest.mark.parametrize("keep", [3, 11])
def test_the_fitted_rows_of_a_wide_table_are_not_unlike_themselves(keep):
    analysis = analysis_of(noise(0, 12, 400), keep=keep)
    assert project(analysis.saved_model(), analysis.table.frame).frame["unlike"].sum() <= 1


def test_only_a_spectrum_is_smoothed():
    frame = pd.DataFrame(VALUES, columns=[str(400 + 2 * at) for at in range(12)]).assign(
        fat=noise(0, 24, 1)
    )
    text, mended = refusal_and_mend(
        Table.of(frame, dict.fromkeys(frame, "measurement")), smooth=(5, 2, 0)
    )
    assert ("fat" in text, mended.supplementary) == (True, ("fat",))
    frame.columns = list("abcdefghijklm")
    assert "needs a spectrum" in refusal_and_mend(frame, smooth=(5, 2, 0))[0]


def test_an_item_is_mirrored_on_the_scale_even_if_nobody_ticked_its_end():
    values = np.random.default_rng(0).integers(1, 6, (40, 4))
    values[:, 0] = values[:, 0].clip(2)
    analysis = analysis_of(values, reverse="c0", variance=1)
    assert_allclose(analysis.matrix.values[:, 0], 6 - values[:, 0])
    assert_allclose(rebuilt(analysis), values)


def mixed(seed=0, rows=60):
    random = np.random.default_rng(seed)
    soil, crop = random.choice(["clay", "loam", "sand"], rows), random.choice(["rice", "tea"], rows)
    return pd.DataFrame(plane(seed, rows, 2) * [1, 50], columns=["a", "b"]).assign(
        soil=soil, crop=crop
    )


def test_categories_alone_have_the_shares_of_a_correspondence_analysis():
    frame = mixed()[["soil", "crop"]]
    _, analysis = refusal_and_mend(frame)
    table = pd.get_dummies(frame).to_numpy(float) / frame.size
    expected = np.outer(table.sum(axis=1), table.sum(axis=0))
    inertias = np.linalg.svd((table - expected) / np.sqrt(expected))[1][:3] ** 2
    assert_allclose(analysis.model.eigenvalues, 2 * inertias)


def test_mixed_columns_weigh_one_for_each_number_and_each_level_but_one():
    analysis = analyze(mixed(), Settings(categories=True))
    assert analysis.model.eigenvalues.sum() == pytest.approx(2 + 2 + 1)
    assert_allclose(analysis.transform(mixed()[::-1])[::-1], analysis.scores(), atol=1e-12)


def test_an_unseen_level_leans_towards_none_and_is_said():
    frame = mixed()
    analysis = analyze(frame, Settings(categories=True))
    saved = load_model(dump_model(analysis.saved_model()))
    row = frame.iloc[[0] * 4].assign(soil=["peat", "clay", "loam", "sand"]).reset_index(drop=True)
    placed = project(saved, row)
    weights = frame["soil"].value_counts(normalize=True).sort_index()
    assert placed.frame.PC1[0] == pytest.approx(
        placed.frame.PC1[1:].to_numpy() @ weights.to_numpy()
    )
    assert notice(placed, "new_rows_unseen").values["rows"] == ("1",)


def test_only_a_rare_level_is_pointed_out():
    frame = mixed()
    assert "rare_levels" not in codes(analyze(frame, Settings(categories=True)))
    frame.loc[0, "soil"] = "peat"
    assert notice(analyze(frame, Settings(categories=True)), "rare_levels").values["levels"] == (
        "soil: peat",
    )
