import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from pca_core.diagnostics import ellipse
from tests.core.simulated import noise

SHAPE = np.array([[3, 1], [0, 0.2]])


def inside(outline, points):
    """Left of every edge of the anticlockwise outline."""
    edges, reach = np.diff(outline, axis=0), points[:, None] - outline[:-1]
    return (edges[:, 0] * reach[..., 1] > edges[:, 1] * reach[..., 0]).all(axis=1)


@pytest.mark.parametrize("rows", [5, 30])
def test_an_ellipse_covers_95_percent_of_new_points(rows):
    groups = (noise(seed, rows + 50, 2) @ SHAPE for seed in range(600))
    assert 0.93 <= np.mean([inside(ellipse(g[:rows]), g[rows:]) for g in groups]) <= 0.97


def test_the_outline_lies_at_hotellings_distance():
    points = noise(0, 10, 2) @ SHAPE + 50
    reach = ellipse(points, 0.9) - points.mean(axis=0)
    distances = (reach @ np.linalg.inv(np.cov(points.T)) * reach).sum(axis=1)
    assert_allclose(distances, 2 * 99 / 80 * stats.f.ppf(0.9, 2, 8))


@pytest.mark.parametrize(
    "points",
    [
        np.empty((0, 2)),
        [[0, 0], [1, 2]],
        [[0, 0], [0.1, 0.3], [0.2, 0.6]],
        [[1, 5], [2, 5], [4, 5]],
    ],
)
def test_too_few_points_or_points_in_line_have_no_ellipse(points):
    assert ellipse(points) is None
