"""Rows and whole columns against the axes."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from pca_core.analysis import analyze
from pca_core.diagnostics import (
    column_contributions,
    column_strengths,
    explain_row,
    level_centres,
    outlier_limits,
    outliers,
    rebuild_error,
    row_contributions,
    row_cos2,
    row_index,
)
from pca_core.settings import Settings
from tests.core.simulated import analysis_of, codes, noise, plane, table_of

VALUES = plane(0, 40, 4)
KINDS = np.array([*"xyz"])[np.digitize(VALUES[:, 0] + noise(1, 40, 1)[:, 0], [-0.5, 0.5])]


def mixed(**settings):
    return analyze(table_of(VALUES, kind=("category", KINDS)), Settings(**settings))


def test_cos2_and_contributions_follow_the_singular_value_decomposition():
    analysis, rows = analysis_of(VALUES, keep=2, left_out_rows=(0,)), stats.zscore(VALUES[1:])
    u, s, _ = np.linalg.svd(rows, full_matrices=False)
    assert_allclose(row_cos2(analysis), (u * s)[:, :2] ** 2 / (rows**2).sum(axis=1)[:, None])
    assert_allclose(row_contributions(analysis, 4), 100 * u**2)
    assert row_cos2(analysis).index[0] == 1


def test_cos2_of_a_rotated_axis_is_still_a_squared_cosine():
    analysis, rows = analysis_of(VALUES, keep=2, rotate="promax"), stats.zscore(VALUES)
    cosines = rows @ analysis.axes.loadings[:, 0] / np.linalg.norm(rows, axis=1)
    assert_allclose(row_cos2(analysis).RC1, cosines**2)


@pytest.mark.parametrize("sign", [1, -1])
def test_the_index_is_standardized_points_as_chosen_and_is_cut_into_fifths(sign):
    wealth = noise(0, 40, 1)[:, 0]
    found = row_index(analysis_of(np.outer(wealth, [1, 5]), flipped_axes=(1,) * (sign < 0)))
    assert_allclose(found["index"], sign * stats.zscore(wealth, ddof=1))
    assert found.fifth.tolist() == (pd.qcut(sign * wealth, 5, labels=False) + 1).tolist()


def test_equal_rows_share_a_fifth():
    found = row_index(analysis_of(np.outer([0, 0, 0, 0, 0, 1, 2, 3, 4, 5], [1, 2])))
    assert found.fifth.tolist() == [1, 1, 1, 1, 1, 3, 4, 4, 5, 5]


@pytest.mark.parametrize("rotate", [None, "varimax"])
def test_a_category_column_has_its_eta_squared_and_a_number_its_r_squared(rotate):
    analysis = mixed(keep=2, rotate=rotate)
    scores, found = analysis.scores(2), column_strengths(analysis)
    f = stats.f_oneway(*(scores[level == KINDS] for level in "xyz")).statistic
    assert_allclose(found.loc["kind"], 2 * f / (2 * f + 37))
    assert_allclose(found.loc["c1"], np.corrcoef(VALUES[:, 1], scores.T)[0, 1:] ** 2)
    assert_allclose(level_centres(analysis).loc["kind", "y"], scores[KINDS == "y"].mean(axis=0))


def test_a_columns_contribution_is_its_strength_over_the_eigenvalue():
    analysis = mixed(keep=3)
    expected = 100 * column_strengths(analysis) / analysis.model.eigenvalues[:3]
    assert_allclose(column_contributions(analysis), expected)
    kept = rebuild_error(analysis).kept
    assert kept.index.tolist() == ["c0", "c1", "c2", "c3", "kind"]
    assert kept["kind"] == pytest.approx(column_strengths(analysis).loc["kind"].sum() / 2)


def test_with_categories_no_row_is_flagged_and_rows_are_explained_by_whole_columns():
    analysis = mixed(keep=2)
    assert codes(outlier_limits(analysis.axes)) == ["outliers_categories"]
    assert not outliers(analysis)[["t2_beyond", "q_beyond"]].any(axis=None)
    found = explain_row(analysis, 3)
    assert (len(found), found.level["kind"]) == (5, KINDS[3])
    assert found.actual["c2"] == pytest.approx(VALUES[3, 2])
    assert_allclose(found[["q_share", "t2_share"]].sum(), 1)
