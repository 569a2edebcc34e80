import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA

from pca_core.diagnostics import rebuild_error, rebuilt
from tests.core.simulated import analysis_of, noise, plane, with_holes


@pytest.mark.parametrize("standardize", [True, False])
def test_the_rebuilt_table_and_its_error_match_scikit_learn(standardize):
    values = plane(0, 40, 5) * [1, 2, 0.1, 3, 1] + 50
    analysis = analysis_of(values, standardize=standardize)
    spread = values.std(axis=0, ddof=1)
    scale = spread if standardize else 1
    reference = PCA(analysis.kept, svd_solver="full")
    expected = reference.inverse_transform(reference.fit_transform(values / scale)) * scale
    assert_allclose(rebuilt(analysis), expected)
    error = (values - expected).std(axis=0, ddof=1)
    assert_allclose(rebuild_error(analysis).T, [error, spread, 1 - (error / spread) ** 2])


def test_logarithms_are_undone_and_rows_keep_their_positions():
    values = np.exp(noise(0, 6, 1) * [1, 2, -1])
    found = rebuilt(analysis_of(values * [1, 1, 5], log=True, left_out_rows=(0,)))
    assert found.index.tolist() == [1, 2, 3, 4, 5]
    assert_allclose(found, values[1:] * [1, 1, 5])


@pytest.mark.parametrize("shape", [(2, 3), (3, 30), (20, 3)])
def test_keeping_everything_loses_nothing(shape):
    analysis = analysis_of(noise(0, *shape), variance=1)
    assert_allclose(rebuilt(analysis), noise(0, *shape), rtol=0, atol=1e-13)
    assert_allclose(rebuild_error(analysis)[["error", "kept"]], [[0, 1]] * shape[1], atol=1e-13)


def test_only_measured_cells_count():
    values = with_holes(plane(0, 50, 6), 0.1)
    found = rebuild_error(analysis_of(values, missing="mean"))
    assert_allclose(found.spread, np.nanstd(values, axis=0, ddof=1))
