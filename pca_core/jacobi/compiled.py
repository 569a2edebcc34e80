"""One-sided Jacobi, compiled: rotate the rows of a factor F until they are orthogonal.

Their squared lengths are then the eigenvalues of FᵀF, and their directions its eigenvectors. Two
rows count as orthogonal when their cosine is at most √p·eps, so short rows come out as accurately
as long ones. The solver stops after a sweep that finds every pair so, and raises after MAX_SWEEPS.
The order of the rotations is fixed: the result does not depend on how threads are scheduled.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise, zip_longest
from math import frexp, ldexp

import numpy as np

from pca_core.arrays import Floats
from pca_core.jacobi.readable import MAX_SWEEPS, ConvergenceError
from pca_core.jacobi.sweeps import GROUP, SQUARE, across, measure, within
from pca_core.progress import Progress, stretch

CACHE_LINE = 8  # floats; whole packs on every processor
THREADED_FROM = 384  # rows; below, waiting for a busy core can cost more than the work handed over
BAND = 256  # rows between two reports of progress: under a second's work on the largest table
USUAL_SWEEPS = 12
LARGEST_EXPONENT = 490  # squares stay finite, with the most room for short rows beneath them


def factor_eigh(factor: Floats, progress: Progress | None = None) -> tuple[Floats, Floats]:
    """Eigenvalues, descending, and eigenvectors of FᵀF for a factor F with independent rows."""
    height, width = factor.shape
    rows, spare = _aligned_zeros(height, width), _aligned_zeros(height, width)
    boost = ldexp(1, min(LARGEST_EXPONENT - frexp(np.abs(factor).max())[1], LARGEST_EXPONENT))
    np.multiply(factor, boost, out=rows[:height, :width])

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
        part = stretch(progress, _share_done(sweeps), _share_done(sweeps + 1))
        sweep = _sweep if height < THREADED_FROM else _sweep_in_two_threads
        settled, sweeps = sweep(rows, sizes, part), sweeps + 1


def _share_done(sweeps: int) -> float:
    """How many sweeps there will be is not known, so this nears 1 without reaching it."""
    return float(np.tanh(1.5 * sweeps / USUAL_SWEEPS))


def _sweep(rows: Floats, sizes: Floats, progress: Progress | None) -> bool:
    if progress:
        progress(0)
    return within(rows, sizes, 0, len(rows), len(rows))


def _sweep_in_two_threads(rows: Floats, sizes: Floats, progress: Progress | None) -> bool:
    """With quarters a, b, c and d, three stages meet every pair, and no row has two writers."""
    edges = [len(rows) // GROUP * quarter // 4 * GROUP for quarter in range(5)]
    a, b, c, d = pairwise(edges)

    def inside(start: int, stop: int) -> list[Callable[[], bool]]:
        return [partial(within, rows, sizes, *band, stop) for band in _bands(start, stop)]

    def between(ours: tuple[int, int], theirs: tuple[int, int]) -> list[Callable[[], bool]]:
        return [partial(across, rows, sizes, *ours, *band) for band in _bands(*theirs)]

    stages = (
        (inside(a[0], b[1]), inside(c[0], d[1])),
        (between(a, c), between(b, d)),
        (between(a, d), between(b, c)),
    )
    steps = [step for stage in stages for step in zip_longest(*stage, fillvalue=lambda: True)]
    settled = True
    with ThreadPoolExecutor(1) as second_thread:
        for done, (first, second) in enumerate(steps):
            if progress:
                progress(done / len(steps))
            handed_over = second_thread.submit(first)
            settled &= second() & handed_over.result()
    return settled


def _bands(start: int, stop: int) -> list[tuple[int, int]]:
    return list(pairwise([*range(start, stop, BAND), stop]))


def _aligned_zeros(height: int, width: int) -> Floats:
    """Room for whole groups of rows, each filling whole cache lines."""
    shape = (height + -height % GROUP, width + -width % CACHE_LINE)
    memory = np.zeros(shape[0] * shape[1] + CACHE_LINE)
    start = -memory.ctypes.data // memory.itemsize % CACHE_LINE
    return memory[start : start - CACHE_LINE].reshape(shape)
