"""From a correlation matrix or a wide table to its principal axes, by way of a factor.

A factor of a covariance matrix C is an F with FᵀF = C and one row for each real component.
Cholesky and QR only prepare it: every eigenvalue comes from Jacobi rotations.
"""

import numpy as np

from pca_core.arrays import EPS, MOST_BLOCK_ROWS, Floats
from pca_core.jacobi.readable import jacobi_eigh

READABLE_LIMIT = 16  # up to here the readable solver answers sooner than Numba loads
EVEN_SCALES = 10.0
GRAM_CONDITION_LIMIT = 1e5  # axes found through a Gram matrix are orthogonal to eps times this


def principal_axes(correlation: Floats, scale: Floats, rows: int) -> tuple[Floats, Floats]:
    """Real eigenvalues and their vectors for the matrix correlation[i, j]·scale[i]·scale[j]."""
    # The rank is decided before scaling, where no column's noise can pass for another's signal.
    factor = _cholesky_factor(correlation, terms=rows)[: rows - 1]
    if len(factor) == len(correlation) <= READABLE_LIMIT:
        return jacobi_eigh(correlation * (scale[:, None] * scale))
    factor *= scale
    if scale.max() <= EVEN_SCALES * scale.min():
        return _factor_axes(factor)
    values, vectors = _factor_axes(_graded(factor))
    return values, _purged(vectors)


def wide_principal_axes(standard: Floats, scale: Floats) -> tuple[Floats, Floats]:
    """The same for centred columns of unit length that outnumber the rows."""
    from scipy.linalg import qr

    factor = _cholesky_factor(standard @ standard.T, terms=len(scale))[: len(standard) - 1]
    if (scale == 1).all():
        values, row_axes = _factor_axes(factor)
        if values[0] <= GRAM_CONDITION_LIMIT * values[-1]:
            return values, ((row_axes / np.sqrt(values)).T @ standard).T

    # A Gram matrix would drown small columns in large ones. QR keeps each column's own accuracy,
    # provided that the largest come first.
    row_space = np.linalg.qr(factor.T).Q
    order = np.argsort(-scale, kind="stable")
    reduced = (row_space.T @ standard * scale).take(order, axis=1)
    basis, triangle, _ = qr(reduced.T, mode="economic", pivoting=True, overwrite_a=True)
    values, vectors = _factor_axes(_graded(triangle.T))
    return values, _purged(basis @ vectors)[np.argsort(order)]


def _cholesky_factor(matrix: Floats, terms: int) -> Floats:
    """A factor by pivoted Cholesky, which stops when every residual is rounding noise."""
    from scipy.linalg.lapack import dpstrf

    # Rounding comes from the factorization, and from the `terms` products summed in each entry.
    # Where values repeat, as in 0/1 columns, those round the same way every time and add up.
    noise = (16 * len(matrix) + min(terms, MOST_BLOCK_ROWS) / 2) * EPS * matrix.diagonal().max()
    lower, pivots, rank, _ = dpstrf(matrix.T, tol=noise, lower=True)
    triangle: Floats = np.triu(lower.T[:rank])
    if rank < len(matrix):
        # Retire a dependent column as soon as it is explained: its later entries are noise, which
        # a large unit would blow up.
        dependent = triangle[:, rank:]
        residuals = np.cumsum(dependent[::-1] ** 2, axis=0)[::-1]
        dependent[residuals <= noise] = 0
    return triangle.take(np.argsort(pivots), axis=1)


def _graded(factor: Floats) -> Floats:
    """An equivalent factor whose rows shrink from first to last, which rotations settle quickly."""
    from scipy.linalg import qr

    triangle: Floats
    triangle, pivots = qr(factor, mode="r", pivoting=True)
    return triangle.take(np.argsort(pivots), axis=1)


def _purged(vectors: Floats) -> Floats:
    """Take from each vector the rounding-sized trace of those before it.

    That trace, times a column 1e12 times larger, would show in a small component's scores.
    """
    return vectors - vectors @ np.triu(vectors.T @ vectors, 1)


def _factor_axes(factor: Floats) -> tuple[Floats, Floats]:
    if len(factor) > READABLE_LIMIT:
        from pca_core.jacobi.compiled import factor_eigh

        return factor_eigh(factor)
    values, mixes = jacobi_eigh(factor @ factor.T)
    axes = factor.T @ mixes
    return values, axes / np.linalg.norm(axes, axis=0)
