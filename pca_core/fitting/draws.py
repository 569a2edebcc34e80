"""The components of many resamples, with none of a `Model`'s checks and last digits.

Each draw is solved along its shorter side. A row that is drawn again counts by its weight, and only
the leading loadings are formed. A large, wide, standardized table is multiplied in float32.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pca_core.arrays import EPS, Floats
from pca_core.jacobi import READABLE_LIMIT, batched_eigh, principal_axes, wide_principal_axes
from pca_core.progress import Progress, stretch

BATCH_CELLS = 2_000_000  # of the tables that wait for one batch
NULL_VARIANCE = 1e4 * EPS  # of the variances that a component mixes
GRAM_SCALES = 1e4  # a column this much larger than others leaves them half their digits in a Gram
SINGLE_FROM = 1_000_000  # cells; a smaller table gains too little from single precision


@dataclass(frozen=True, eq=False)
class Draw:
    """The components of one resample. A wide one makes only the loadings that are asked for."""

    eigenvalues: Floats
    vectors: Floats
    wide_table: NDArray[Any] | None = None

    def overlap(self, axes: Floats) -> Floats:
        """The cosines of these axes with each of the draw's."""
        if (table := self.wide_table) is None:
            return axes.T @ self.vectors
        scores = table @ axes.astype(table.dtype)
        return np.asarray(scores.T @ self.vectors / np.sqrt(self.eigenvalues))

    def loadings(self, components: NDArray[np.intp]) -> Floats:
        if (table := self.wide_table) is None:
            return self.vectors[:, components]
        weights = self.vectors[:, components] / np.sqrt(self.eigenvalues[components])
        return np.asarray(weights.T.astype(table.dtype) @ table).T


def precision_for(shape: tuple[int, ...], standardized: bool) -> type[np.floating]:
    """Return float32 for large standardized draws, where its error is far below sampling's."""
    large = shape[0] < shape[1] and shape[0] * shape[1] >= SINGLE_FROM
    return np.float32 if standardized and large else np.float64


def decompose_draws(
    tables: Iterable[NDArray[Any]], count: int, progress: Progress | None
) -> Iterator[Draw]:
    """Yield the components of `count` centred tables T, each with TᵀT as its covariance matrix."""
    waiting: list[tuple[Floats, NDArray[Any] | None]] = []
    cells = 0
    for done, table in enumerate(tables):
        small = min(table.shape) <= READABLE_LIMIT
        wide = table if len(table) < table.shape[1] else None
        uneven = wide is not None and _is_uneven(wide)
        if small and not uneven:
            waiting.append((_products(table), wide))
            cells += table.size
        if cells > BATCH_CELLS or uneven or not small:
            yield from _solve_batch(waiting)
            waiting, cells = [], 0
        part = stretch(progress, done / count, (done + 1) / count)
        if uneven:
            yield _solve_by_columns(table, part)
        elif not small:
            yield _solve_one(_products(table), wide, max(table.shape), part)
        if progress:
            progress((done + 1) / count)
    yield from _solve_batch(waiting)


def _products(table: NDArray[Any]) -> Floats:
    """Return the smaller of TᵀT and TTᵀ."""
    products = table @ table.T if len(table) < table.shape[1] else table.T @ table
    return np.asarray(products, dtype=np.float64)


def _is_uneven(wide: NDArray[Any]) -> bool:
    """Whether there are too few large columns to fill the rows' space without the tiny ones."""
    if wide.dtype == np.float32:
        return False
    squares = np.einsum("ij,ij->j", wide, wide)
    large = int(np.count_nonzero(squares > squares.max() / GRAM_SCALES**2))
    return large < min(len(wide), int(np.count_nonzero(squares)))


def _solve_by_columns(table: Floats, progress: Progress | None) -> Draw:
    lengths = np.linalg.norm(table, axis=0)
    varies = lengths > 0
    scale = lengths[varies]
    rounding = np.full(len(scale), NULL_VARIANCE)
    values, vectors = wide_principal_axes(table[:, varies] / scale, scale, rounding, progress)
    loadings = np.zeros((len(varies), len(values)))
    loadings[varies] = vectors
    return Draw(values, loadings)


def _solve_one(
    products: Floats, wide: NDArray[Any] | None, terms: int, progress: Progress | None
) -> Draw:
    lengths = np.sqrt(products.diagonal())
    lengths[lengths == 0] = lengths.max()
    correlation = products / lengths / lengths[:, None]
    return Draw(*principal_axes(correlation, lengths, terms + 1, progress), wide)


def _solve_batch(waiting: list[tuple[Floats, NDArray[Any] | None]]) -> Iterator[Draw]:
    if not waiting:
        return
    side = max(len(products) for products, _ in waiting)
    stack = np.zeros((len(waiting), side, side))
    for padded, (products, _) in zip(stack, waiting, strict=True):
        padded[: len(products), : len(products)] = products
    values, vectors = batched_eigh(stack)
    real = values > NULL_VARIANCE * np.einsum("dii,dik->dk", stack, vectors**2)
    for index, (products, wide) in enumerate(waiting):
        yield Draw(
            values[index, real[index]], vectors[index, : len(products)][:, real[index]], wide
        )
