"""A table with no fewer columns than rows, by the cheapest route that keeps its digits.

The route is chosen before any rotation, so no table is solved twice. The first that applies:

- Nearly square: a pivoted QR of the table is the factor.
- Raw, with very uneven scales: a pivoted QR of the transposed table, largest columns first.
- Well conditioned: the Gram matrix of the rows.
- Any other: a plain QR of the transposed table, then a pivoted one of its triangle.
"""

import numpy as np

from pca_core.arrays import Floats
from pca_core.jacobi.factor import (
    cholesky_factor,
    factor_axes,
    graded_factor,
    qr_factor,
    reorthogonalized,
    scaled_axes,
)
from pca_core.jacobi.threads import one_thread_if_brief
from pca_core.progress import Progress, stretch

NEAR_SQUARE = 1.25  # columns for each row; up to here, rotating whole rows beats shortening them
GRAM_CONDITION_LIMIT = 1e5  # axes found through a Gram matrix are orthogonal to eps times this
POWER_STEPS = 6  # enough for the order of magnitude
MODERATE_SCALES = 1e3  # without pivoting, a QR costs small columns this factor in accuracy
PANEL = 64  # columns that LAPACK reflects in one matrix product


def wide_principal_axes(
    rows: Floats, scale: Floats, rounding: Floats, progress: Progress | None = None
) -> tuple[Floats, Floats]:
    """`principal_axes` for rows whose products are the correlations. They are overwritten."""
    if len(scale) <= NEAR_SQUARE * len(rows):
        return scaled_axes(qr_factor(rows, rounding), scale, progress)
    if scale.max() > MODERATE_SCALES * scale.min():
        return _by_sorted_qr(rows, scale, rounding, progress)
    if (scale != 1).any():
        rows *= scale
    gram = rows @ rows.T
    if not _is_well_conditioned(gram):
        return _by_qr(rows, rounding * scale, progress)
    factor, _ = cholesky_factor(gram, terms=len(scale))
    values, row_axes = factor_axes(factor, stretch(progress, 0.3, 1))
    return values, ((row_axes / np.sqrt(values)).T @ rows).T


def _is_well_conditioned(gram: Floats) -> bool:
    """Whether the condition number, estimated by power iteration, is within the limit."""
    from scipy.linalg.lapack import dpotrf, dpotrs

    gram = gram / gram.diagonal().max()
    with one_thread_if_brief(len(gram)):
        triangle, failed = dpotrf(gram.T)
    if failed or triangle.diagonal().min() ** 2 < 1 / GRAM_CONDITION_LIMIT:
        return False
    up = down = np.cos(np.arange(len(gram)) ** 2.0)
    for _ in range(POWER_STEPS):
        up = gram @ (up / np.linalg.norm(up))
        down, _ = dpotrs(triangle, down / np.linalg.norm(down))
    return bool(np.linalg.norm(up) * np.linalg.norm(down) <= GRAM_CONDITION_LIMIT)


def _by_qr(rows: Floats, rounding: Floats, progress: Progress | None) -> tuple[Floats, Floats]:
    """Solve nearly dependent rows by QR, pivoting only the small triangle for speed."""
    from scipy.linalg.lapack import dgemqrt, dgeqrt

    count, width = rows.shape
    reflectors, panels, _ = dgeqrt(min(PANEL, count), rows.T, overwrite_a=True)
    basis, triangle = _truncated_qr(np.triu(reflectors[:count]), rounding)
    values, vectors = factor_axes(graded_factor(triangle.T), stretch(progress, 0.3, 0.8))
    axes = np.zeros((width, len(values)), order="F")
    axes[:count] = basis @ reorthogonalized(vectors)
    return values, dgemqrt(reflectors, panels, axes, overwrite_c=True)[0]


def _by_sorted_qr(
    rows: Floats, scale: Floats, rounding: Floats, progress: Progress | None
) -> tuple[Floats, Floats]:
    """Solve uneven units by pivoted QR, largest columns first, which keeps each one's accuracy."""
    from scipy.linalg import qr

    if not _is_well_conditioned(rows @ rows.T):
        # The rank is decided before scaling, where no column's noise passes for another's signal.
        row_space, _ = _truncated_qr(qr(rows.T, mode="raw")[1].T, rounding)
        rows = row_space.T @ rows
    if progress:
        progress(0.1)
    order = np.argsort(-scale, kind="stable")
    reduced = (rows * scale).take(order, axis=1)
    basis, triangle, _ = qr(reduced.T, mode="economic", pivoting=True, overwrite_a=True)
    values, vectors = factor_axes(graded_factor(triangle.T), stretch(progress, 0.6, 0.9))
    return values, (basis @ reorthogonalized(vectors))[np.argsort(order)]


def _truncated_qr(square: Floats, rounding: Floats) -> tuple[Floats, Floats]:
    """Q and R of a pivoted QR, as far as R stands above the rounding in one row of the table."""
    from scipy.linalg import qr

    basis, triangle, _ = qr(square, pivoting=True)
    noise = rounding.max() * np.linalg.norm(rounding / rounding.max()) / np.sqrt(len(square))
    rank = np.count_nonzero(np.abs(triangle.diagonal()) > noise)
    return basis[:, :rank], triangle[:rank]
