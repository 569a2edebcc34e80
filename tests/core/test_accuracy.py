import numpy as np
import pytest
from numpy.testing import assert_allclose

from benchmarks.accuracy import CASES, SHAPES, awkward_table, exact_eigenvalues
from pca_core.model import fit, fit_moments
from pca_core.moments import Moments

on_every_path = pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)


@on_every_path
@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
@pytest.mark.parametrize("standardize", [False, True])
def test_every_eigenvalue_matches_mpmath(shape, case, standardize):
    values = awkward_table(shape, *case, seed=11)
    model = fit(values, standardize)
    assert_allclose(model.eigenvalues, exact_eigenvalues(values, standardize), rtol=1e-12)
    assert_allclose(model.loadings.T @ model.loadings, np.eye(len(model.eigenvalues)), atol=1e-12)


@on_every_path
@pytest.mark.parametrize("size", [1e6, 1e12])
def test_three_giant_columns_drown_no_small_eigenvalue(shape, size):
    values = awkward_table(shape, 1, 0, seed=12)
    values[:, [1, 4, 6]] *= size
    assert_allclose(fit(values, False).eigenvalues, exact_eigenvalues(values), rtol=1e-12)


@on_every_path
def test_noise_from_big_collinear_columns_passes_for_no_eigenvalue(shape):
    values = awkward_table(shape, 1, 0, seed=13)
    values[:, :2] = np.round(values[:, :2] * 1e9)
    values[:, 2] = values[:, 0] + values[:, 1]
    rank = min(shape[0], shape[1]) - 1
    assert_allclose(fit(values, False).eigenvalues, exact_eigenvalues(values)[:rank], rtol=1e-11)


@on_every_path
def test_merged_moments_far_from_zero_match_mpmath(shape):
    values = awkward_table(shape, 1, 1e9, seed=14)
    moments = Moments.of(values[:5]).merge(Moments.of(values[5:]))
    assert_allclose(fit_moments(moments, False).eigenvalues, exact_eigenvalues(values), rtol=1e-12)


def test_nearly_repeated_rows_of_a_wide_table_keep_the_loadings_orthogonal():
    values = awkward_table((12, 40), 1, 0, seed=15)
    values[1] = values[0] + 1e-5 * values[1]
    model = fit(values)
    assert_allclose(model.eigenvalues, exact_eigenvalues(values, standardize=True), rtol=1e-9)
    assert_allclose(model.loadings.T @ model.loadings, np.eye(11), atol=1e-13)
