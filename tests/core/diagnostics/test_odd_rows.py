import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.decomposition import PCA

from pca_core.diagnostics import explain_row, outlier_limits, outliers, row_residual
from pca_core.notices import InputError
from tests.core.simulated import analysis_of, blocks, codes, noise, plane


def test_distances_and_the_t2_limit_follow_their_formulas():
    values = plane(0, 31, 5)
    analysis = analysis_of(values, standardize=False, left_out_rows=(0,))
    reference = PCA(analysis.kept, svd_solver="full")
    scores = reference.fit_transform(values[1:])
    found = outliers(analysis)
    assert found.index.tolist() == list(range(1, 31))
    assert_allclose(found.t2, (scores**2 / reference.explained_variance_).sum(axis=1))
    assert_allclose(found.q, ((values[1:] - reference.inverse_transform(scores)) ** 2).sum(axis=1))
    beta = stats.beta(analysis.kept / 2, (29 - analysis.kept) / 2)
    assert outlier_limits(analysis.axes, 0.99).t2 == pytest.approx(29**2 / 30 * beta.ppf(0.99))


@pytest.mark.parametrize("make", [noise, plane])
@pytest.mark.parametrize(("rows", "columns", "tables"), [(15, 6, 100), (200, 8, 10), (30, 200, 50)])
def test_the_limits_hold_their_level_on_clean_normal_rows(make, rows, columns, tables):
    analyses = [analysis_of(make(seed, rows, columns)) for seed in range(tables)]
    for target in 0.5, 0.85:
        found = pd.concat(outliers(analysis.with_variance(target)) for analysis in analyses)
        assert 0.03 <= found.t2_beyond.mean() <= 0.08
        assert 0.03 <= found.q_beyond.mean() <= 0.08
    strict = pd.concat(outliers(analysis.with_variance(0.7), 0.99) for analysis in analyses)
    assert 0.003 <= strict.q_beyond.mean() <= 0.02


@pytest.mark.parametrize(("rows", "dropped"), [(12, 1), (12, 9), (200, 3)])
def test_with_equal_dropped_eigenvalues_the_q_limit_is_a_beta_quantile(rows, dropped):
    raw = noise(0, rows, dropped + 1)
    orthonormal = np.linalg.qr(raw - raw.mean(axis=0)).Q * np.sqrt(rows - 1)
    analysis = analysis_of(orthonormal * [100, *[1] * dropped], standardize=False)
    beta = stats.beta(dropped / 2, (rows - 1 - dropped) / 2, scale=(rows - 1) ** 2 / rows)
    assert beta.sf(outlier_limits(analysis.axes).q) == pytest.approx(0.05, abs=0.005)


def test_rows_that_differ_in_noise_are_not_flagged_wholesale():
    values = blocks(0, 100, [500]) + noise(1, 100, 500) * np.linspace(0.5, 1, 100)[:, None]
    assert outliers(analysis_of(values, variance=0.3)).q_beyond.mean() <= 0.1


@pytest.mark.parametrize("distance", [10, 1_000])
@pytest.mark.parametrize("columns", [6, 100])
def test_a_row_far_off_the_plane_is_caught_among_twelve(distance, columns):
    for seed in range(10):
        values = plane(seed, 12, columns, scatter=0.1)
        values[5] += distance * noise(seed + 100, 1, columns)[0]
        for target in 0.6, 0.9, 0.99:
            row = outliers(analysis_of(values, variance=target)).loc[5]
            assert row.t2_beyond or row.q_beyond


def test_a_gross_row_does_not_hide_behind_its_own_q():
    values = blocks(0, 12, [6]) + 10 * noise(1, 12, 1)
    values[5, :2] += [15, -15]
    assert outliers(analysis_of(values, variance=0.5), 0.99).query("q_beyond").index.tolist() == [5]


@pytest.mark.parametrize(
    ("shape", "code"),
    [
        ((20, 4), "outliers_no_q"),
        ((6, 50), "outliers_exact_fit"),
        ((3, 4), "outliers_few_rows"),
        ((2, 4), "outliers_few_rows"),
    ],
)
def test_edge_cases_get_a_sentence_and_no_nan(shape, code):
    analysis = analysis_of(noise(0, *shape), variance=1)
    limits, found = outlier_limits(analysis.axes), outliers(analysis)
    assert (codes(limits), limits.q) == ([code], None)
    assert (found.q == 0).all()
    assert not found.q_beyond.any()
    assert code == "outliers_no_q" or not found.t2_beyond.any()
    assert explain_row(analysis, 1).notna().all(axis=None)


def test_the_column_that_was_spoilt_is_named_with_values_in_its_own_unit():
    values = 100 * np.exp(noise(0, 100, 1) + 0.02 * noise(1, 100, 10))
    true = values[7, 3]
    values[7, 3] *= 5
    found = explain_row(analysis_of(values, log=True, left_out_rows=(0,)), 7)
    assert found.index[0] == "c3"
    assert found.actual["c3"] == pytest.approx(5 * true)
    assert found.expected["c3"] == pytest.approx(true, rel=0.25)
    assert found.average["c3"] == pytest.approx(stats.gmean(values[1:, 3]))
    assert_allclose(found[["q_share", "t2_share"]].sum(), 1)


def test_a_slip_so_large_that_it_makes_a_component_is_explained_by_t2():
    values = blocks(0, 60, [5])
    values[7, 3] = 1_000
    found = explain_row(analysis_of(values), 7)
    assert found.index[0] == "c3"
    assert found.t2_share["c3"] > 0.8


def test_a_row_outside_the_analysis_and_a_level_in_percent_are_refused():
    analysis = analysis_of(noise(0, 10, 3), left_out_rows=(4,))
    with pytest.raises(InputError, match="Row 5"):
        explain_row(analysis, 4)
    with pytest.raises(InputError, match="not 95"):
        outliers(analysis, 95)


@pytest.mark.parametrize("shape", [(150, 6), (20, 300)])
def test_a_slip_is_judged_without_itself_and_does_not_spoil_the_other_cells(shape):
    clean = 500 + 30 * blocks(0, shape[0], [shape[1] // 2] * 2)
    values = clean.copy()
    values[7, [1, 4]] *= 10
    found = explain_row(analysis_of(values), 7)
    assert set(found.index[:2]) == set(found.index[found.suspect]) == {"c1", "c4"}
    assert_allclose(found.expected[[f"c{at}" for at in range(shape[1])]], clean[7], rtol=0.15)


def test_expected_is_the_regression_on_the_other_rows():
    values = plane(0, 2_000, 4)
    design = np.column_stack([np.ones(2_000), values[:, 1:]])
    weights = np.linalg.lstsq(design[1:], values[1:, 0])[0]
    found = explain_row(analysis_of(values), 0)
    assert found.expected["c0"] == pytest.approx(design[0] @ weights, rel=1e-3)


def test_an_extreme_row_in_the_usual_pattern_has_no_suspect():
    values = blocks(0, 100, [6])
    values[7] += 6
    assert not explain_row(analysis_of(values), 7).suspect.any()


def test_shares_that_add_up_to_one_do_not_give_a_slip_back():
    values = 100 + 3 * blocks(0, 100, [4, 4])
    values[7, 2] *= 3
    found = explain_row(analysis_of(values, normalize="sum"), 7)
    assert found.index[0] == "c2"
    assert found.expected["c2"] < 0.75 * found.actual["c2"]


def test_a_rows_residual_is_what_scikit_learn_leaves_of_it():
    values = plane(0, 30, 12)
    reference = PCA(2, svd_solver="full")
    left = values - reference.inverse_transform(reference.fit_transform(values))
    found = row_residual(analysis_of(values, standardize=False, keep=2), 4)
    assert_allclose(found, [left[4], left.std(axis=0, ddof=1)])
