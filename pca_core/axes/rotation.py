"""Varimax and promax rotation of the kept components.

Both methods take loadings as SPSS means them, eigenvector × √λ, and give the matrix that these are
multiplied by.
"""

import numpy as np

from pca_core.arrays import Floats
from pca_core.jacobi import rounds_of_pairs

ANGLE_TOLERANCE = 1e-9
MAX_SWEEPS = 1_000
"""Only a criterion that is flat takes so many, and then any of the angles serves."""
PLAIN_SWEEPS = 20
"""Clear structure settles within these. After them the axes only creep, and are turned further."""
OVER_RELAXATION = 1.8
"""Anything below twice the best angle still raises the criterion."""
FLAT_CRITERION = 1e-12
PROMAX_POWER = 4


def varimax(loadings: Floats) -> Floats:
    """Return the Kaiser-normalized varimax matrix, by plane rotations run to convergence."""
    rows = unit_rows(loadings)
    axes, rotation = rows[rows.any(axis=1)].T.copy(), np.eye(loadings.shape[1])
    for sweep in range(MAX_SWEEPS):
        largest, relaxation = 0.0, 1.0 if sweep < PLAIN_SWEEPS else OVER_RELAXATION
        for pairs in map(np.column_stack, rounds_of_pairs(len(axes))):
            planes = axes[pairs]
            angles = relaxation * _best_angles(planes[:, 0], planes[:, 1])
            cos, sin = np.cos(angles), np.sin(angles)
            rotations = np.array([[cos, sin], [-sin, cos]]).transpose(2, 0, 1)
            axes[pairs], rotation[pairs] = rotations @ planes, rotations @ rotation[pairs]
            largest = max(largest, float(np.abs(angles).max()))
        if largest < ANGLE_TOLERANCE:
            break
    return rotation.T


def _best_angles(first: Floats, second: Floats) -> Floats:
    """Return Kaiser's optimal angle for each pair of axes."""
    u, v = first * first - second * second, 2 * first * second
    sums = u.sum(axis=1) + 1j * v.sum(axis=1)
    criterion = np.vecdot(u, u) - np.vecdot(v, v) + 2j * np.vecdot(u, v) - sums**2 / u.shape[1]
    return np.where(np.abs(criterion) > FLAT_CRITERION, np.angle(criterion) / 4, 0.0)


def promax(loadings: Floats) -> Floats:
    """Return the promax matrix as SPSS and PSPP define it, with a target from unit rows."""
    rotated = loadings @ varimax(loadings)
    target = np.sign(rotated) * np.abs(unit_rows(rotated)) ** PROMAX_POWER
    # Least squares, which is only a division while the columns are still orthogonal.
    rotation = loadings.T @ target / (loadings**2).sum(axis=0)[:, None]
    return np.asarray(rotation * np.linalg.norm(np.linalg.inv(rotation), axis=1))


def unit_rows(loadings: Floats) -> Floats:
    lengths = np.linalg.norm(loadings, axis=1, keepdims=True)
    return np.asarray(loadings / np.where(lengths > 0, lengths, 1.0))
