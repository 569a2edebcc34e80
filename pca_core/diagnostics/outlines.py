"""What is drawn around a group of points in a plane."""

from collections.abc import Iterable
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from pca_core.arrays import Floats
from pca_core.diagnostics.limits import new_row_t2_limit, require_level
from pca_core.fitting import Moments

Outline = Literal["prediction", "confidence", "hull"]

OUTLINE_POINTS = 121
COLLINEAR = 1e-12
MIN_ROWS_FOR_ELLIPSE = 10
"""With 10 rows a prediction ellipse is 1.4 times as wide as with very many; with 4, 3.4 times."""


def outline(
    points: ArrayLike, kind: Outline, level: float = 0.95, weights: Floats | None = None
) -> Floats | None:
    """A closed, anticlockwise path; None for fewer than three points, or for points in line.

    Parameters
    ----------
    points : array of n × 2
    kind : "prediction", "confidence" or "hull"
        The ellipse in which the group's next point should fall, the one in which its true mean
        should lie, or the smallest convex shape that holds these points.
    level : float
        The chance that an ellipse is right.
    weights : array, optional
        The points' sampling weights. Their effective number then takes the place of n. That makes
        the ellipse of the mean too small if the heavy points are the outlying ones.
    """
    require_level(level)
    moments = Moments.of(points, weights=weights)
    if moments.count < 3 or moments.constant.any():
        return None
    if 1 - moments.correlation[0, 1] ** 2 < COLLINEAR:
        return None
    if kind == "hull":
        return _hull(np.asarray(points, dtype=np.float64), moments)
    if (rows := moments.effective_rows) < 3:
        return None
    # A new point strays from the sample's mean n + 1 times as much, in variance, as the true mean.
    narrowing = rows + 1 if kind == "confidence" else 1
    radius = np.sqrt(new_row_t2_limit(rows, 2, level) / narrowing)
    angles = np.linspace(0, 2 * np.pi, OUTLINE_POINTS)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    shape = np.linalg.cholesky(moments.correlation).T * moments.spread
    return np.asarray(moments.mean + radius * circle @ shape)


def usual_outline(sizes: Iterable[int]) -> Outline:
    """Hulls if any of the groups, which have these `sizes`, would get an outsize ellipse."""
    smallest = min((size for size in sizes if size >= 3), default=0)
    return "prediction" if smallest >= MIN_ROWS_FOR_ELLIPSE else "hull"


def centre(points: ArrayLike, weights: Floats | None = None) -> Floats:
    """The mean of a group's `points`."""
    return np.asarray(np.average(np.asarray(points, dtype=np.float64), axis=0, weights=weights))


def _hull(points: Floats, moments: Moments) -> Floats:
    from scipy.spatial import ConvexHull

    corners = ConvexHull((points - moments.mean) / moments.spread).vertices
    return np.asarray(points[np.append(corners, corners[0])])
