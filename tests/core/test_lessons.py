import numpy as np
import pytest
from numpy.testing import assert_allclose

from pca_core.notices import InputError
from pca_core.teaching.lessons import column_pair, replay, with_unit_changed
from tests.core.simulated import analysis_of, noise, plane

VALUES = plane(0, 40, 5) * [1, 3, 0.5, 2, 10]


@pytest.mark.parametrize("standardize", [True, False])
def test_the_share_is_the_variance_of_the_shadow_and_peaks_at_the_best_angle(standardize):
    pair = column_pair(analysis_of(VALUES, standardize=standardize).axes, 3, 1)
    degrees = np.arange(0, 180, 0.1)
    shadows = pair.points @ [np.cos(np.radians(degrees)), np.sin(np.radians(degrees))]
    shares = shadows.var(axis=0) / pair.points.var(axis=0).sum()
    assert_allclose(pair.share_along(degrees), shares)
    assert pair.best_angle == pytest.approx(degrees[shares.argmax()], abs=0.1)
    assert float(pair.share_along(30.0)) == pytest.approx(shares[300])
    assert_allclose(pair.covariance, (np.corrcoef if standardize else np.cov)(VALUES.T[[3, 1]]))


@pytest.mark.parametrize(("sign", "angle"), [(1, 45), (-1, 135)])
def test_two_standardized_columns_peak_on_a_diagonal(sign, angle):
    analysis = analysis_of([[1, sign * 10], [2, sign * 30], [3, sign * 20]])
    assert column_pair(analysis.axes, 0, 1).best_angle == pytest.approx(angle)


def test_a_new_unit_swings_the_raw_fit_only():
    found = with_unit_changed(analysis_of(VALUES).matrix, "c2", 1000)
    standardized, raw = found.standardized, found.raw
    assert_allclose(standardized.eigenvalues, np.linalg.eigvalsh(np.corrcoef(VALUES.T))[::-1])
    changed = VALUES * [1, 1, 1000, 1, 1]
    assert_allclose(raw.eigenvalues, np.linalg.eigvalsh(np.cov(changed.T))[::-1], rtol=1e-7)


def test_a_new_unit_only_shifts_a_logarithm():
    raw = with_unit_changed(analysis_of(np.exp(VALUES), log=True).matrix, "c2", 1000).raw
    assert_allclose(raw.eigenvalues, np.linalg.eigvalsh(np.cov(VALUES.T))[::-1])


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize("rows", [40, 3])
def test_each_rotation_takes_twice_its_pivots_square_off_the_rest(standardize, rows):
    played = replay(analysis_of(VALUES[:rows], standardize=standardize).axes, [4, 0, 1, 2])
    start = (np.corrcoef if standardize else np.cov)(VALUES[:rows].T[[4, 0, 1, 2]])
    assert_allclose(played.start, start)
    before = [start, *(step.matrix for step in played.steps)]
    pivots = np.array([m[step.p, step.q] for m, step in zip(before, played.steps, strict=False)])
    assert_allclose(-np.diff(played.off_diagonal**2), 2 * pivots**2, atol=1e-9)
    assert played.off_diagonal[-1] < 1e-12
    for found in played.eigenvalues, played.lapack_eigenvalues:
        assert_allclose(found, np.linalg.eigvalsh(start)[::-1], atol=1e-11)


def test_uncorrelated_columns_need_no_rotation():
    played = replay(analysis_of([[1, 1], [1, -1], [-1, 1], [-1, -1]]).axes, [0, 1])
    assert (played.steps, played.eigenvalues.tolist()) == ((), [1, 1])


@pytest.mark.parametrize("count", [1, 13])
def test_a_replay_takes_two_to_twelve_columns(count):
    with pytest.raises(InputError, match="2 to 12"):
        replay(analysis_of(noise(0, 20, 13)).axes, range(count))
