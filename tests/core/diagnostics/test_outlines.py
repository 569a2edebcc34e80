import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from pca_core.diagnostics import outline, usual_outline
from tests.core.simulated import noise

SHAPE = np.array([[3, 1], [0, 0.2]])


def inside(path, points):
    """Left of every edge of the anticlockwise outline."""
    edges, reach = np.diff(path, axis=0), points[:, None] - path[:-1]
    return (edges[:, 0] * reach[..., 1] > edges[:, 1] * reach[..., 0]).all(axis=1)


@pytest.mark.parametrize("rows", [5, 30])
def test_an_ellipse_covers_95_percent_of_new_points(rows):
    groups = (noise(seed, rows + 50, 2) @ SHAPE for seed in range(600))
    assert (
        0.93 <= np.mean([inside(outline(g[:rows], "prediction"), g[rows:]) for g in groups]) <= 0.97
    )


def test_the_outline_lies_at_hotellings_distance():
    points = noise(0, 10, 2) @ SHAPE + 50
    reach = outline(points, "prediction", 0.9) - points.mean(axis=0)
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
@pytest.mark.parametrize("kind", ["prediction", "confidence", "hull"])
def test_too_few_points_or_points_in_line_have_no_outline(points, kind):
    assert outline(points, kind) is None


@pytest.mark.parametrize("rows", [4, 30])
def test_a_confidence_ellipse_covers_the_true_mean_95_times_in_100(rows):
    paths = (outline(noise(seed, rows, 2) @ SHAPE, "confidence") for seed in range(1_000))
    assert 0.93 <= np.mean([inside(path, np.zeros((1, 2))) for path in paths]) <= 0.97


def test_a_hull_runs_through_the_corners_only():
    corners = [(0, 0), (4e-9, 0), (4e-9, 3), (0, 3)]
    path = outline([(1e-9, 1), *corners, (2e-9, 2)], "hull")
    assert sorted(map(tuple, path[1:])) == sorted(corners)
    assert inside(path, np.array([[1e-9, 1], [5e-9, 1]])).tolist() == [True, False]


def test_replicates_get_hulls_and_large_groups_ellipses():
    assert usual_outline([4, 4, 50]) == "hull"
    assert usual_outline([1, 40, 50]) == "prediction"
