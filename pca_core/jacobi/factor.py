"""From a correlation matrix or a table to its principal axes, by way of a factor.

A factor of a covariance matrix C is an F with FᵀF = C and one row for each real component.
Cholesky and QR only prepare it: every eigenvalue comes from Jacobi rotations.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np
from numpy.typing import NDArray

from pca_core.arrays import EPS, MAX_BLOCK_ROWS, Floats
from pca_core.jacobi.batched import batched_eigh
from pca_core.jacobi.readable import jacobi_eigh, symmetric_matrix
from pca_core.jacobi.threads import one_thread_if_brief
from pca_core.progress import Progress

READABLE_LIMIT = 16  # up to here the readable solver takes no more than a few milliseconds
SINGLE_FIT_LIMIT = 64  # up to here NumPy takes a small share of the time that Numba takes to load
_COMPILED_ABOVE = ContextVar("compiled_above", default=READABLE_LIMIT)
EVEN_SCALES = 10.0
COLLINEAR = 1e-3
"""Where other columns leave less of a column's variance unexplained, its products lose digits."""


@contextmanager
def single_fit() -> Iterator[None]:
    """Say that a fit will not be repeated, so that a small one need not load or compile Numba."""
    token = _COMPILED_ABOVE.set(SINGLE_FIT_LIMIT)
    try:
        yield
    finally:
        _COMPILED_ABOVE.reset(token)


def principal_axes(
    correlation: Floats,
    scale: Floats,
    rows: int,
    progress: Progress | None = None,
    by_qr: Callable[[], Floats] | None = None,
) -> tuple[Floats, Floats]:
    """Real eigenvalues and their vectors for the matrix correlation[i, j]·scale[i]·scale[j].

    `by_qr` gives the `qr_factor` of the table itself. It is called only for collinear columns.
    """
    is_small = len(correlation) <= min(_COMPILED_ABOVE.get(), rows - 1)
    if not (is_small and _is_far_from_collinear(correlation)):
        # The rank is decided before scaling, where no column's noise can pass for another's signal.
        factor, min_pivot = cholesky_factor(correlation, terms=rows)
        if by_qr and min_pivot < COLLINEAR:
            return scaled_axes(by_qr()[: rows - 1], scale, progress)
        if not is_small or len(factor) < len(correlation):
            return scaled_axes(factor[: rows - 1], scale, progress)
    return _two_sided(correlation * (scale[:, None] * scale))


def _is_far_from_collinear(correlation: Floats) -> bool:
    """Whether no pivot can be below COLLINEAR. Pivoting needs SciPy, which is slow to load."""
    try:
        inverse = np.linalg.inv(np.linalg.cholesky(correlation))
    except np.linalg.LinAlgError:
        return False
    return bool((inverse**2).sum(axis=0).max() * COLLINEAR < 1)


def scaled_axes(factor: Floats, scale: Floats, progress: Progress | None) -> tuple[Floats, Floats]:
    """Return eigenvalues and vectors from a pivoted correlation factor, which is overwritten."""
    factor *= scale
    if scale.max() > EVEN_SCALES * scale.min():
        factor = graded_factor(factor)
    elif len(factor) > _COMPILED_ABOVE.get():
        return factor_axes(factor, progress)
    values, vectors = factor_axes(factor, progress)
    return values, reorthogonalized(vectors)


def cholesky_factor(matrix: Floats, terms: int) -> tuple[Floats, float]:
    """A pivoted factor that ends where all residuals are rounding, and the least residual."""
    from scipy.linalg.lapack import dpstrf

    # Rounding comes from the factorization, and from the `terms` products summed in each entry.
    # Where values repeat, as in 0/1 columns, those round the same way every time and add up.
    noise = (16 * len(matrix) + min(terms, MAX_BLOCK_ROWS) / 2) * EPS * matrix.diagonal().max()
    with one_thread_if_brief(len(matrix)):
        lower, pivots, rank, _ = dpstrf(matrix.T, tol=noise, lower=True)
    least = float(lower[-1, -1]) ** 2 if rank == len(matrix) else 0.0
    return _unpivoted(np.triu(lower.T[:rank]), pivots, noise), least


def qr_factor(table: Floats, rounding: Floats) -> Floats:
    """Return a pivoted factor of a table or triangle whose columns are known to `rounding`.

    Nothing is squared, so this sees components a million times fainter than Cholesky does.
    """
    from scipy.linalg import qr

    triangle, pivots = qr(table / rounding, mode="r", pivoting=True, overwrite_a=True)
    rank = np.count_nonzero(np.abs(triangle.diagonal()) > 1)
    return _unpivoted(triangle[:rank], pivots, noise=1.0) * rounding


def _unpivoted(triangle: Floats, pivots: NDArray[np.integer], noise: float) -> Floats:
    # Retire a dependent column as soon as it is explained: its later entries are noise, which
    # a large unit would blow up.
    dependent = triangle[:, len(triangle) :]
    dependent[np.cumsum(dependent[::-1] ** 2, axis=0)[::-1] <= noise] = 0
    return triangle.take(np.argsort(pivots), axis=1)


def graded_factor(factor: Floats) -> Floats:
    """An equivalent factor whose rows shrink from first to last, which rotations settle quickly."""
    from scipy.linalg import qr

    triangle: Floats
    triangle, pivots = qr(factor, mode="r", pivoting=True)
    return triangle[: factor.shape[1]].take(np.argsort(pivots), axis=1)


def reorthogonalized(vectors: Floats) -> Floats:
    """Take from each vector the rounding-sized trace of those before it.

    That trace, times a column 1e12 times larger, would show in a small component's scores.
    """
    return vectors - vectors @ np.triu(vectors.T @ vectors, 1)


def factor_axes(factor: Floats, progress: Progress | None) -> tuple[Floats, Floats]:
    if len(factor) > _COMPILED_ABOVE.get():
        from pca_core.jacobi.compiled import factor_eigh

        return factor_eigh(factor, progress)
    values, mixes = _two_sided(factor @ factor.T)
    axes = factor.T @ mixes
    return values, axes / np.linalg.norm(axes, axis=0)


def _two_sided(matrix: Floats) -> tuple[Floats, Floats]:
    if len(matrix) <= READABLE_LIMIT:
        return jacobi_eigh(matrix)
    vectors = batched_eigh(symmetric_matrix(matrix)[None], tolerance=EPS)[1][0]
    vectors /= np.linalg.norm(vectors, axis=0)
    # Rayleigh quotients are free of the rounding that hundreds of rounds leave on the diagonal.
    values = np.einsum("ij,ij->j", vectors, matrix @ vectors)
    order = np.argsort(-values, kind="stable")
    return values[order], vectors[:, order]
