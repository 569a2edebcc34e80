"""The arithmetic behind the Learn pages, on whichever table is loaded."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.fitting import Model, Moments, fit
from pca_core.jacobi import Rotation, jacobi_eigh, rotations
from pca_core.notices import N_, refusal

MOST_REPLAY_COLUMNS = 12


@dataclass(frozen=True, eq=False)
class Pair:
    """Two columns as a cloud of points. Angles are in degrees, from the first column's axis."""

    points: Floats
    covariance: Floats
    best_angle: float
    """Of the pair's own PC1, in [0, 180)."""

    def share_along(self, degrees: ArrayLike) -> Floats:
        """The share of the pair's variance that an axis at each angle keeps."""
        angle = np.radians(degrees)
        (a, b), (_, c) = self.covariance
        along = a * np.cos(angle) ** 2 + b * np.sin(2 * angle) + c * np.sin(angle) ** 2
        shares: Floats = np.clip(along / (a + c), 0, 1)
        return shares


@dataclass(frozen=True, eq=False)
class Replay:
    """Every rotation that the readable solver makes on one matrix."""

    start: Floats
    steps: tuple[Rotation, ...]
    off_diagonal: Floats
    """The root of the summed squares off the diagonal: at the start, then after each step."""
    eigenvalues: Floats
    lapack_eigenvalues: Floats
    """For comparison only; both are descending."""


def column_pair(analysis: Analysis, first: int, second: int) -> Pair:
    model, pair = analysis.model, [first, second]
    points = (analysis.matrix.values[:, pair] - model.mean[pair]) / model.scale[pair]
    covariance = _covariance(analysis, pair)
    x, y = jacobi_eigh(covariance)[1][:, 0]
    # Adding a half turn first keeps a tiny negative angle from rounding to 180.
    return Pair(points, covariance, float((np.degrees(np.arctan2(y, x)) + 180) % 180))


def with_unit_changed(analysis: Analysis, column: int, factor: float) -> tuple[Model, Model]:
    """The standardized and the raw fit after one column is multiplied by `factor`."""
    if not 0 < factor < np.inf:
        raise refusal("bad_factor", N_("A change of unit needs a factor above zero."))
    matrix = analysis.matrix
    values = matrix.values.copy()
    if matrix.columns[column] in matrix.logged:
        values[:, column] += np.log(factor)
    else:
        values[:, column] *= factor
    return fit(values, standardize=True), fit(values, standardize=False)


def replay(analysis: Analysis, columns: Sequence[int]) -> Replay:
    """The solver's steps on these columns' correlation matrix, or covariance matrix when raw."""
    if not 2 <= len(columns) <= MOST_REPLAY_COLUMNS:
        template = N_("Pick from 2 to {most} columns to follow the rotations.")
        raise refusal("replay_columns", template, most=MOST_REPLAY_COLUMNS)
    start = _covariance(analysis, list(columns))
    steps = tuple(rotations(start))
    matrices = np.array([start, *(step.matrix for step in steps)])
    off_diagonal = np.linalg.norm(matrices * (1 - np.eye(len(start))), axis=(1, 2))
    eigenvalues = np.sort(matrices[-1].diagonal())[::-1]
    lapack = np.asarray(np.linalg.eigvalsh(start)[::-1], dtype=np.float64)
    return Replay(start, steps, off_diagonal, eigenvalues, lapack)


def _covariance(analysis: Analysis, columns: list[int]) -> Floats:
    moments = Moments.of(analysis.matrix.values[:, columns])
    if analysis.model.standardized:
        return moments.correlation
    return moments.correlation * np.outer(moments.spread, moments.spread)
