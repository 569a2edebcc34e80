"""One-sided Jacobi, compiled: rotate the rows of a factor F until they are orthogonal.

Their squared lengths are then the eigenvalues of FᵀF, and their directions its eigenvectors. Two
rows count as orthogonal when their cosine is at most √p·eps, so short rows come out as accurately
as long ones. The solver stops after a sweep that finds every pair so, and raises after MAX_SWEEPS.
The order of the rotations is fixed: the result does not depend on how threads are scheduled.
"""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from math import frexp, ldexp

import numpy as np

from pca_core.arrays import Floats
from pca_core.jacobi.readable import MAX_SWEEPS, ConvergenceError
from pca_core.jacobi.sweeps import GROUP, SQUARE, across, measure, within

CACHE_LINE = 8  # floats; whole packs on every processor
THREADED_FROM = 384  # rows; below, waiting for a busy core can cost more than the work handed over
LARGEST_EXPONENT = 490  # squares stay finite, with the most room for short rows beneath them


def factor_eigh(factor: Floats) -> tuple[Floats, Floats]:
    """Eigenvalues, descending, and eigenvectors of FᵀF for a factor F with independent rows."""
    height, width = factor.shape
    rows, spare = _aligned_zeros(height, width), _aligned_zeros(height, width)
    boost = ldexp(1, min(LARGEST_EXPONENT - frexp(np.abs(factor).max())[1], LARGEST_EXPONENT))
    np.multiply(factor, boost, out=rows[:height, :width])
    sweep = _sweep if height < THREADED_FROM else _sweep_in_two_threads

    settled, sweeps = False, 0
    while True:
        # Longest rows first: it saves sweeps, and leaves the padding last.
        sizes = measure(rows)
        order = (-sizes[:, SQUARE]).argsort(kind="stable")
        rows, spare = rows.take(order, axis=0, out=spare, mode="clip"), rows
        sizes = sizes.take(order, axis=0)
        if settled:
            squares = sizes[:height, SQUARE]
            return squares / boost**2, rows[:height, :width].T / np.sqrt(squares)
        if sweeps == MAX_SWEEPS:
            raise ConvergenceError(f"Jacobi rotations did not converge in {MAX_SWEEPS} sweeps.")
        settled, sweeps = sweep(rows, sizes), sweeps + 1


def _sweep(rows: Floats, sizes: Floats) -> bool:
    return within(rows, sizes, 0, len(rows))


def _sweep_in_two_threads(rows: Floats, sizes: Floats) -> bool:
    """With quarters a, b, c and d, three stages meet every pair, and no row has two writers."""
    edges = [len(rows) // GROUP * quarter // 4 * GROUP for quarter in range(5)]
    a, b, c, d = pairwise(edges)
    settled = True
    with ThreadPoolExecutor(1) as second_thread:
        first_half = second_thread.submit(within, rows, sizes, a[0], b[1])
        settled &= within(rows, sizes, c[0], d[1]) & first_half.result()
        for with_a, with_b in ((c, d), (d, c)):
            first_half = second_thread.submit(across, rows, sizes, *a, *with_a)
            settled &= across(rows, sizes, *b, *with_b) & first_half.result()
    return settled


def _aligned_zeros(height: int, width: int) -> Floats:
    """Room for whole groups of rows, each filling whole cache lines."""
    shape = (height + -height % GROUP, width + -width % CACHE_LINE)
    memory = np.zeros(shape[0] * shape[1] + CACHE_LINE)
    start = -memory.ctypes.data // memory.itemsize % CACHE_LINE
    return memory[start : start - CACHE_LINE].reshape(shape)
