"""The arithmetic behind the Learn pages, on whichever table is loaded."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from pca_core.arrays import Floats, name_mask
from pca_core.axes import Axes
from pca_core.fitting import SIGN_TIE, Model, Moments, fit
from pca_core.jacobi import Rotation, jacobi_eigh, rotations
from pca_core.notices import N_, refusal
from pca_core.preparation import Changes, Matrix

MAX_REPLAY_COLUMNS = 12
MAX_PAIR_CORRELATION = 0.97
ROUNDING = 1e-14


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

    @property
    def disagreement(self) -> float:
        """The largest difference between the two solvers, over the largest eigenvalue."""
        return float(np.abs(self.eigenvalues - self.lapack_eigenvalues).max() / self.eigenvalues[0])


@dataclass(frozen=True, eq=False)
class UnitChange:
    columns: tuple[str, ...]
    standardized: Model
    raw: Model

    @property
    def variances(self) -> Floats:
        return self.raw.spread**2

    @property
    def variance_shares(self) -> Floats:
        return self.variances / float(self.variances.sum())


def column_pair(axes: Axes, first: int, second: int) -> Pair:
    model, pair = axes.model, [first, second]
    points = (axes.values[:, pair] - model.mean[pair]) / model.scale[pair]
    covariance = _covariance(axes, pair)
    x, y = jacobi_eigh(covariance)[1][:, 0]
    # Adding a half turn first keeps a tiny negative angle from rounding to 180.
    return Pair(points, covariance, float((np.degrees(np.arctan2(y, x)) + 180) % 180))


def example_pair(axes: Axes) -> tuple[str, str]:
    """PC1's strongest column, and the next that is not nearly its copy: a cloud, not a line."""
    # Levels come last: two values make no cloud.
    order = np.lexsort((-np.abs(axes.model.loadings[:, 0]), axes.variables.is_level))
    correlations = axes.model.correlations
    with_first = np.abs(correlations[order[1:]] @ correlations[order[0]])
    second = order[1 + int(np.argmax(with_first < MAX_PAIR_CORRELATION))]
    return axes.columns[order[0]], axes.columns[second]


def leading_column(model: Model) -> tuple[int, float]:
    """The column that gives PC1 its sign, and its part in PC1."""
    sizes = np.abs(model.loadings[:, 0])
    leader = int(np.argmax(sizes >= sizes.max() * (1 - SIGN_TIE)))
    return leader, float(sizes[leader] ** 2)


def with_unit_changed(matrix: Matrix, column: str, factor: float) -> UnitChange:
    """The numeric columns, prepared again but for any scaling, after one is multiplied."""
    if not 0 < factor < np.inf:
        raise refusal("bad_factor", N_("A change of unit needs a factor above zero."))
    preparation, source = matrix.preparation, matrix.source
    source = source.only(source.numeric_columns)
    if len(source.columns) < 2:
        raise refusal("lesson_numbers", N_("This lesson needs two numeric columns."))
    steps = tuple(step for step in preparation.steps if not step.scales)
    if (changes := preparation.step(Changes)) and changes.kind != "difference":
        factor = 1  # The source holds the changes, and a ratio has no unit.
    rows = source.with_numbers(
        source.values * np.where(name_mask(source.columns, [column]), factor, 1)
    )
    block = replace(preparation, steps=steps).refit(rows)[1]
    models = (fit(block.values, scaled, weights=block.weights) for scaled in (True, False))
    return UnitChange(block.columns, *models)


def replay(axes: Axes, columns: Sequence[int]) -> Replay:
    """The solver's steps on these columns' correlation matrix, or covariance matrix when raw."""
    if not 2 <= len(columns) <= MAX_REPLAY_COLUMNS:
        template = N_("Pick from 2 to {most} columns to follow the rotations.")
        raise refusal("replay_columns", template, most=MAX_REPLAY_COLUMNS)
    start = _covariance(axes, list(columns))
    steps = tuple(rotations(start))
    matrices = np.array([start, *(step.matrix for step in steps)])
    off_diagonal = np.linalg.norm(matrices * (1 - np.eye(len(start))), axis=(1, 2))
    eigenvalues = np.sort(matrices[-1].diagonal())[::-1]
    lapack = np.asarray(np.linalg.eigvalsh(start)[::-1], dtype=np.float64)
    # The levels of a category sum to one, so an eigenvalue is 0, and rounding gives it any sign.
    for values in (eigenvalues, lapack):
        values[np.abs(values) <= ROUNDING * len(start) * start.diagonal().min()] = 0
    return Replay(start, steps, off_diagonal, eigenvalues.clip(0), lapack.clip(0))


def _covariance(axes: Axes, columns: list[int]) -> Floats:
    moments = Moments.of(axes.values[:, columns], weights=axes.row_weights)
    if axes.model.standardized:
        return moments.correlation
    return moments.correlation * np.outer(moments.spread, moments.spread)
