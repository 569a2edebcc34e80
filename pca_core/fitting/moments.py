"""Count, mean and centred cross-products of a table: all that a PCA needs, and mergeable."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from pca_core.arrays import EPS, ArrayView, Floats, Mask, column_labels, subset
from pca_core.fitting.weights import variance_divisor, weight_sums
from pca_core.notices import N_, InputError, refusal
from pca_core.progress import Progress

ROUNDING_SPREAD = 4 * EPS  # a spread this small beside the column's mean is rounding
TINY = float(np.finfo(np.float64).tiny)
SAFE_SIZE = 1e100  # between this and its inverse, sums of squares neither overflow nor underflow
MAX_VALUE = 1e300

# Where to sample rows. Steps of the golden ratio fall in with no period that the table may have.
_PROBES = np.arange(15) * (5**0.5 - 1) / 2 % 1


@dataclass(frozen=True, eq=False)
class Moments:
    """The count, mean and centred cross-products of some rows.

    The mean is kept in two parts, so that merging loses nothing on data far from zero.
    """

    count: int
    origin: Floats
    """A typical value of each column."""
    offset: Floats
    """The mean, measured from the origin."""
    unit: Floats
    """A power of two for each column, which keeps its squares within range."""
    products: Floats
    """Σ w·d·dᵀ over the rows, where d = (row − mean) / unit."""
    weight: float
    """Σw. Without weights, each w is 1."""
    squared_weight: float
    """Σw²."""

    @classmethod
    def of(
        cls,
        values: ArrayLike | ArrayView,
        progress: Progress | None = None,
        weights: Floats | None = None,
    ) -> Moments:
        grid = ArrayView.of(values)
        count, width = grid.shape
        if count == 0:
            zeros = np.zeros(width)
            return cls(0, zeros, zeros, zeros + TINY, np.zeros((width, width)), 0, 0)
        weight, squared_weight = weight_sums(count, weights)
        origin = np.sort(_probe(grid), axis=0)[len(_PROBES) // 2]
        sums, products = _accumulate(grid, origin, weights, progress=progress)
        unit = _units(grid, products.diagonal())
        if (unit != 1).any():
            sums, products = _accumulate(grid, origin, weights, unit)
        products -= sums[:, None] * sums / weight
        offset = sums / weight * unit
        # A column that never varies must not impose its unit on the moments it is merged with.
        unit[products.diagonal() == 0] = TINY
        return cls(count, origin, offset, unit, products, weight, squared_weight)

    def merge(self, other: Moments) -> Moments:
        """The moments of both sets of rows together (Chan, Golub and LeVeque's update)."""
        if not (self.count and other.count):
            return self if self.count else other
        count, weight = self.count + other.count, self.weight + other.weight
        step = (other.origin - self.origin) + (other.offset - self.offset)
        unit = np.maximum.reduce([self.unit, other.unit, _power_of_two(np.abs(step))])
        products = np.outer(step / unit, step / unit) * (self.weight * other.weight / weight)
        for part in (self, other):
            products += part.products * np.outer(part.unit / unit, part.unit / unit)
        offset = self.offset + step * (other.weight / weight)
        squared_weight = self.squared_weight + other.squared_weight
        return Moments(count, self.origin, offset, unit, products, weight, squared_weight)

    def without(self, part: Moments) -> Moments:
        """The moments of the other rows. `part` must be small, or digits cancel."""
        sums = ("count", "products", "weight", "squared_weight")
        return self.merge(replace(part, **{name: -getattr(part, name) for name in sums}))

    def select(self, mask: ArrayLike) -> Moments:
        """The moments of the marked columns alone."""
        keep = np.asarray(mask)
        products = self.products[np.ix_(keep, keep)]
        origin, offset, unit = self.origin[keep], self.offset[keep], self.unit[keep]
        return replace(self, origin=origin, offset=offset, unit=unit, products=products)

    @property
    def divisor(self) -> float:
        """What makes covariances of the products: n − 1, or Σw − Σw²/Σw."""
        return variance_divisor(self.weight, self.squared_weight)

    @property
    def effective_rows(self) -> float:
        """The count of equal rows that would give as precise a mean."""
        return self.weight * (self.weight / self.squared_weight) if self.count else 0.0

    @property
    def mean(self) -> Floats:
        return self.origin + self.offset

    @property
    def spread(self) -> Floats:
        """Standard deviations; exactly 0 for a constant column."""
        return _spread(self.products.diagonal(), self.divisor, self.unit, self.mean)

    @property
    def constant(self) -> Mask:
        return np.equal(self.spread, 0)

    @property
    def correlation(self) -> Floats:
        """The correlation matrix. A constant column's row and column are 0."""
        varies = ~self.constant
        lengths = np.sqrt(np.where(varies, self.products.diagonal(), np.inf))
        correlation: Floats = lengths[:, None] * lengths
        np.divide(self.products, correlation, out=correlation)
        np.fill_diagonal(correlation, varies)
        return correlation


def constant_columns(values: ArrayLike) -> Mask:
    """Which columns vary by no more than rounding, relative to their own size. NaN is ignored."""
    grid = ArrayView.of(values)
    count, width = grid.shape
    constant = np.ones(width, dtype=np.bool_)
    if count == 0:
        return constant
    # Two values this far apart settle the matter without reading the rest of the column.
    constant[_far_apart(_probe(grid), count)] = False
    if isinstance(grid.cells, np.ndarray) and constant.any():
        # A table of gene counts has thousands of columns of zeros: too many to visit one by one.
        rest = subset(grid.cells, constant, 1)
        undecided = np.flatnonzero(constant)[np.fmin.reduce(rest) < np.fmax.reduce(rest)]
        apart = _far_apart(grid.cells[:, undecided].astype(np.float64), count)
        constant[undecided[apart]] = False
        undecided = undecided[~apart]
    else:
        undecided = np.flatnonzero(constant)
    for position in undecided.tolist():
        column = grid.column(position)
        present = column[np.isfinite(column)]
        if len(present) and present.min() < present.max():
            constant[position] = Moments.of(present[:, None]).constant[0]
    return constant


def _far_apart(rows: Floats, count: int) -> Mask:
    high, low = np.fmax.reduce(rows), np.fmin.reduce(rows)
    return np.asarray(high / 2 - low / 2 > ROUNDING_SPREAD * np.sqrt(count) * np.abs(high))


def standard_columns(
    grid: ArrayView, weights: Floats | None = None
) -> tuple[Floats, Floats, Floats]:
    """Centred columns of unit length (0 if constant), with their means and standard deviations.

    This stands in for `Moments` on wide tables, whose cross-products would not fit in memory.
    Each row is multiplied by the root of its weight.
    """
    values = grid.rows()
    with np.errstate(over="ignore", invalid="ignore"):
        centred, offset, squares = _centre(values, weights)
    unit = _units(grid, squares)
    if (unit != 1).any():
        centred, offset, squares = _centre(values / unit, weights)
    mean = values[0] + offset * unit
    spread = _spread(squares, variance_divisor(*weight_sums(len(values), weights)), unit, mean)
    centred *= 1 / np.sqrt(np.where(spread > 0, squares, np.inf))
    return centred, mean, spread


def out_of_range(columns: tuple[str, ...]) -> InputError:
    return refusal(
        "out_of_range",
        N_("The values in {columns} are too large or too small to square. Change their unit."),
        columns=columns,
    )


def _spread(squares: Floats, divisor: float, unit: Floats, mean: Floats) -> Floats:
    spread = np.sqrt(np.maximum(squares, 0) / divisor) * unit
    return np.where(spread > ROUNDING_SPREAD * np.abs(mean), spread, 0.0)


def _probe(grid: ArrayView) -> Floats:
    return grid.rows((_PROBES * grid.shape[0]).astype(np.intp))


def _accumulate(
    grid: ArrayView,
    origin: Floats,
    weights: Floats | None,
    unit: Floats | None = None,
    progress: Progress | None = None,
) -> tuple[Floats, Floats]:
    """Return sums and cross-products about the origin, which avoids cancellation."""
    width = grid.shape[1]
    sums, products = np.zeros(width), np.zeros((width, width))
    with np.errstate(over="ignore", invalid="ignore"):
        for block, roots in grid.weighted_blocks(origin, weights, progress):
            if unit is not None:
                block /= unit
            sums += roots @ block
            products += block.T @ block
    return sums, products


def _centre(values: Floats, weights: Floats | None) -> tuple[Floats, Floats, Floats]:
    """Centred values, their mean measured from the first row, and their sums of squares."""
    centred = values - values[0]
    offset = centred.mean(axis=0) if weights is None else weights @ centred / weights.sum()
    centred -= offset
    if weights is not None:
        centred *= np.sqrt(weights)[:, None]
    return centred, offset, np.einsum("ij,ij->j", centred, centred)


def _units(grid: ArrayView, squares: Floats) -> Floats:
    """Return each column's scale: 1, or a power of two if it is extreme. Refuse a bad column.

    Both kinds show in the sums of squares, so a clean table is read only once.
    """
    sizes = np.zeros(len(squares))
    for position in np.flatnonzero(~((squares > SAFE_SIZE**-2) & (squares < SAFE_SIZE**2))):
        sizes[position] = np.abs(grid.column(int(position)), dtype=np.float64).max()
    grid.require_finite(sizes)
    if (sizes > MAX_VALUE).any():
        raise out_of_range(column_labels(grid.names, sizes > MAX_VALUE))
    extreme = (sizes > SAFE_SIZE) | ((sizes > 0) & (sizes < 1 / SAFE_SIZE))
    return np.where(extreme, _power_of_two(sizes), 1.0)


def _power_of_two(sizes: Floats) -> Floats:
    return np.ldexp(1.0, np.frexp(np.maximum(sizes, TINY))[1])
