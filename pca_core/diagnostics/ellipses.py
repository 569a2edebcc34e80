"""The region in which a group's next point should fall."""

import numpy as np
from numpy.typing import ArrayLike

from pca_core.arrays import Floats
from pca_core.diagnostics.limits import new_row_t2_limit, require_level
from pca_core.fitting import Moments

OUTLINE_POINTS = 121
COLLINEAR = 1e-12


def ellipse(points: ArrayLike, level: float = 0.95) -> Floats | None:
    """The closed outline of a prediction ellipse; None for fewer than 3 points, or ones in line."""
    require_level(level)
    moments = Moments.of(points)
    if moments.count < 3 or moments.constant.any():
        return None
    correlation = moments.correlation
    if 1 - correlation[0, 1] ** 2 < COLLINEAR:
        return None
    angles = np.linspace(0, 2 * np.pi, OUTLINE_POINTS)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    radius = np.sqrt(new_row_t2_limit(moments.count, 2, level))
    shape = np.linalg.cholesky(correlation).T * moments.spread
    return np.asarray(moments.mean + radius * circle @ shape)
