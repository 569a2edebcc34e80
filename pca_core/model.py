"""A fitted PCA, and how to fit one."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from numbers import Integral
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from pca_core.arrays import Floats, Grid, Mask, column_labels, column_names
from pca_core.jacobi.factor import principal_axes, wide_principal_axes
from pca_core.moments import Moments, out_of_range, standard_columns
from pca_core.notices import N_, refusal
from pca_core.settings import Settings

SIGN_TIE = 1e-9  # loadings this close in size are equal but for rounding
SHARE_ROUNDING = 1e-12
SMALLEST_RAW_SPREAD = 1e-153  # raw eigenvalues are squares, and must be floats too
LARGEST_RAW_SPREAD = 5e153


@dataclass(frozen=True, eq=False)
class Model:
    """scores = (X − mean) / scale @ loadings, and the variance of each score is its eigenvalue."""

    mean: Floats
    spread: Floats
    """Each column's standard deviation, dividing by n − 1; 0 for a constant column."""
    standardized: bool
    eigenvalues: Floats
    """Descending, one for each real component."""
    loadings: Floats
    """Columns × components, of unit length; the largest entry of each is positive."""
    rows: int
    columns: tuple[str, ...] | None = None
    """The names, when the model was fitted on a DataFrame."""

    @property
    def scale(self) -> Floats:
        """What each column is divided by: its spread, or 1 if raw or constant."""
        return np.where(self.standardized & (self.spread > 0), self.spread, 1.0)

    @property
    def explained(self) -> Floats:
        return self.eigenvalues / float(self.eigenvalues.sum())

    @property
    def cumulative(self) -> Floats:
        running = np.cumsum(self.eigenvalues)
        return running / float(running[-1])

    @property
    def correlations(self) -> Floats:
        """Of each column with each component's scores: loading·√λ·scale / spread."""
        inverse_spread = self.scale / np.where(self.spread > 0, self.spread, np.inf)
        return np.clip(self.loadings * np.sqrt(self.eigenvalues) * inverse_spread[:, None], -1, 1)

    @property
    def contributions(self) -> Floats:
        """Each column's part in each component, in percent."""
        return 100 * self.loadings**2

    def components_for(self, share: float) -> int:
        """The fewest components that keep at least this share of the variance."""
        # Raw components can be real and still too small to move the running total.
        if Settings(variance=share).variance == 1:
            return len(self.eigenvalues)
        return int(np.searchsorted(self.cumulative, share - SHARE_ROUNDING)) + 1

    def transform(self, X: ArrayLike, components: int | None = None) -> Floats:
        """Scores on the leading components. A DataFrame's columns are matched by name."""
        grid = Grid.of(self._in_fitted_order(X))
        if grid.shape[1] != len(self.mean):
            raise refusal(
                "wrong_width",
                N_("The number of columns must be {expected}, as in the model, not {found}."),
                expected=len(self.mean),
                found=grid.shape[1],
            )
        weights = self._leading(components) / self.scale[:, None]
        scores = np.empty((grid.shape[0], weights.shape[1]))
        start = 0
        for block in grid.blocks(self.mean):
            grid.require_finite(block)
            np.matmul(block, weights, out=scores[start : start + len(block)])
            start += len(block)
        return scores

    def inverse_transform(self, scores: ArrayLike) -> Floats:
        """Rows in the original units, rebuilt from their scores on the leading components."""
        grid = Grid.of(scores)
        values = grid.rows()
        grid.require_finite(values)
        rebuilt: Floats = values @ (self._leading(grid.shape[1]).T * self.scale)
        rebuilt += self.mean
        return rebuilt

    def _leading(self, components: int | None) -> Floats:
        available = len(self.eigenvalues)
        if components is None or (
            isinstance(components, Integral) and 0 <= components <= available
        ):
            return self.loadings[:, :components]
        raise refusal(
            "bad_components",
            N_("The number of components must be a whole number up to {available}, not {value}."),
            available=available,
            value=str(components),
        )

    def _in_fitted_order(self, X: ArrayLike) -> ArrayLike:
        names = column_names(X)
        if self.columns is None or names is None or names == self.columns:
            return X
        found, fitted = Counter(names), Counter(self.columns)
        unmatched = tuple(name for name in fitted if not found[name] == fitted[name] == 1)
        if unmatched:
            raise refusal(
                "unmatched_columns",
                N_("The model needs exactly one column with each of these names: {columns}."),
                columns=unmatched,
            )
        positions = {name: position for position, name in enumerate(names)}
        return cast(ArrayLike, cast(Any, X).iloc[:, [positions[name] for name in self.columns]])


def fit(X: ArrayLike, standardize: bool = True) -> Model:
    """The PCA of a 2-D array or DataFrame of finite numbers. A constant column loads on nothing."""
    grid = Grid.of(X)
    rows, width = grid.shape
    if rows > width:
        return fit_moments(Moments.of(grid), standardize, grid.names)
    _require_rows(rows)
    standard, mean, spread = standard_columns(grid)
    varies, scale = _varying(spread, standardize, grid.names)
    values, vectors = wide_principal_axes(standard if varies.all() else standard[:, varies], scale)
    return Model(mean, spread, standardize, values, _loadings(vectors, varies), rows, grid.names)


def fit_moments(
    moments: Moments, standardize: bool = True, columns: tuple[str, ...] | None = None
) -> Model:
    """The PCA of the rows that these moments sum up."""
    rows, spread = moments.count, moments.spread
    _require_rows(rows)
    varies, scale = _varying(spread, standardize, columns)
    correlation = (moments if varies.all() else moments.select(varies)).correlation
    values, vectors = principal_axes(correlation, scale, rows)
    loadings = _loadings(vectors, varies)
    return Model(moments.mean, spread, standardize, values, loadings, rows, columns)


def _require_rows(rows: int) -> None:
    if rows < 2:
        raise refusal("too_few_rows", N_("A PCA needs at least two rows. Add more rows."))


def _varying(
    spread: Floats, standardize: bool, columns: tuple[str, ...] | None
) -> tuple[Mask, Floats]:
    """Which columns take part, and the standard deviation that each has in the analysis."""
    varies = spread > 0
    if not varies.any():
        raise refusal("no_variance", N_("No column varies, so there is nothing to analyse."))
    if standardize:
        return varies, np.ones(np.count_nonzero(varies))
    largest = LARGEST_RAW_SPREAD / np.sqrt(len(spread))
    extreme = varies & ((spread < SMALLEST_RAW_SPREAD) | (spread > largest))
    if extreme.any():
        raise out_of_range(column_labels(columns, extreme))
    return varies, spread[varies]


def _loadings(vectors: Floats, varies: Mask) -> Floats:
    """Make each vector's largest entry positive, and give constant columns their zeros."""
    high, low = vectors.max(axis=0), -vectors.min(axis=0)
    signs = np.sign(high - low)
    tie = np.maximum(high, low) * (1 - SIGN_TIE)
    # Among ties the first wins, or the order of the rows could flip a sign.
    for component in np.flatnonzero(np.minimum(high, low) >= tie):
        vector = vectors[:, component]
        signs[component] = np.sign(vector[np.abs(vector) >= tie[component]][0])
    vectors *= signs
    if varies.all():
        return vectors
    loadings = np.zeros((len(varies), len(signs)))
    loadings[varies] = vectors
    return loadings
