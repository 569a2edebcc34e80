"""One-sided Jacobi, compiled: rotate the rows of a factor F until they are orthogonal.

Their squared lengths are then the eigenvalues of FᵀF, and their directions its eigenvectors. Two
rows count as orthogonal when their cosine is at most √p·eps, so short rows come out as accurately
as long ones. The solver stops after a sweep that finds every pair so, and raises after MAX_SWEEPS.
The order of the rotations is fixed: the result does not depend on how threads are scheduled.

A large factor is first rotated in single precision, at twice the speed. That only suggests a turn,
which is made exactly orthogonal and applied in double precision; the sweeps then finish as usual.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise, zip_longest
from math import frexp, ldexp

import numpy as np
from numpy.typing import DTypeLike

from pca_core.arrays import Floats
from pca_core.jacobi.readable import MAX_SWEEPS, ConvergenceError
from pca_core.jacobi.sweeps import GROUP, SQUARE, across, measure, within
from pca_core.jacobi.threads import one_thread_if_brief
from pca_core.progress import Progress, stretch

CACHE_LINE = 64  # bytes; whole packs on every processor
THREADED_FROM = 384  # rows; below, waiting for a busy core can cost more than the work handed over
BAND = 256  # rows between two reports of progress: under a second's work on the largest table
USUAL_SWEEPS = 12
SINGLE_FROM = 384  # rows; below, applying the turn costs what single precision saves
SINGLE_SPAN = 1e4  # between the longest and shortest row; beyond, the short ones would be noise
MAX_SKEW = 5  # the condition of a suggested turn; its square multiplies the rounding
SPARE_EXPONENT = 22  # squares stay finite, with the most room for short rows beneath them
MAX_SCALE_EXPONENT = 1_000


def factor_eigh(factor: Floats, progress: Progress | None = None) -> tuple[Floats, Floats]:
    """Eigenvalues, descending, and eigenvectors of FᵀF for a factor F with independent rows."""
    if len(factor) >= SINGLE_FROM:
        factor = _nearly_orthogonal(factor, stretch(progress, 0, 0.7))
        progress = stretch(progress, 0.7, 1)
    values, vectors, converged = _rotated(factor, np.float64, progress)
    if not converged:
        raise ConvergenceError(f"Jacobi rotations did not converge in {MAX_SWEEPS} sweeps.")
    return values, vectors


def _nearly_orthogonal(factor: Floats, progress: Progress | None) -> Floats:
    """An equivalent factor that is two or three sweeps from the end, or else the same one."""
    # All in SciPy's BLAS: taking turns with NumPy's makes their threads fight for the cores.
    from scipy.linalg.blas import dgemm, dsyrk, dtrsm, sgemm
    from scipy.linalg.lapack import dpotrf, dtrcon

    sizes = np.abs(factor).max(axis=1)
    if not sizes.max() <= SINGLE_SPAN * sizes.min():
        return factor
    single = (factor / sizes.max()).astype(np.float32)
    values, vectors, _ = _rotated(single, np.float32, progress)
    with one_thread_if_brief(len(factor)):
        rotation = sgemm(1.0, single.T, vectors / np.sqrt(values), trans_a=True).astype(float)
        triangle, failed = dpotrf(dsyrk(1.0, rotation, trans=True), overwrite_a=True)
        # Cholesky makes columns orthogonal to the last digit only if they nearly are.
        if failed or not dtrcon(triangle)[0] > 1 / MAX_SKEW:
            return factor
        orthogonal = dtrsm(1.0, triangle, rotation, side=1, overwrite_b=True)
        return np.asarray(dgemm(1.0, factor.T, orthogonal).T)


def _rotated(
    factor: Floats, precision: type[np.floating], progress: Progress | None
) -> tuple[Floats, Floats, bool]:
    """The rows' squared lengths and their directions, and whether they settled."""
    height, width = factor.shape
    rows, spare = (_aligned_zeros(height, width, precision) for _ in range(2))
    exponent = np.finfo(precision).maxexp // 2 - SPARE_EXPONENT
    boost = ldexp(1, min(exponent - frexp(np.abs(factor).max())[1], MAX_SCALE_EXPONENT))
    np.multiply(factor, boost, out=rows[:height, :width])
    sweep = _sweep if height < THREADED_FROM else _sweep_in_two_threads

    converged, sweeps = False, 0
    while True:
        # Longest rows first: it saves sweeps, and leaves the padding last.
        sizes = measure(rows)
        order = (-sizes[:, SQUARE]).argsort(kind="stable")
        rows, spare = rows.take(order, axis=0, out=spare, mode="clip"), rows
        sizes = sizes.take(order, axis=0)
        if converged or sweeps == MAX_SWEEPS:
            squares = sizes[:height, SQUARE]
            return squares / boost / boost, rows[:height, :width].T / np.sqrt(squares), converged
        part = stretch(progress, _share_done(sweeps), _share_done(sweeps + 1))
        converged, sweeps = sweep(rows, sizes, part), sweeps + 1


def _share_done(sweeps: int) -> float:
    """Estimate the progress after so many sweeps; it nears 1 without reaching it."""
    return float(np.tanh(1.5 * sweeps / USUAL_SWEEPS))


def _sweep(rows: Floats, sizes: Floats, progress: Progress | None) -> bool:
    if progress:
        progress(0)
    return within(rows, sizes, 0, len(rows), len(rows))


def _sweep_in_two_threads(rows: Floats, sizes: Floats, progress: Progress | None) -> bool:
    """Sweep quarters a, b, c and d in three stages, so that no row has two writers."""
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
    converged = True
    with ThreadPoolExecutor(1) as second_thread:
        for done, (first, second) in enumerate(steps):
            if progress:
                progress(done / len(steps))
            handed_over = second_thread.submit(first)
            converged &= second() & handed_over.result()
    return converged


def _bands(start: int, stop: int) -> list[tuple[int, int]]:
    return list(pairwise([*range(start, stop, BAND), stop]))


def _aligned_zeros(height: int, width: int, precision: DTypeLike) -> Floats:
    """Room for whole groups of rows, each filling whole cache lines."""
    line = CACHE_LINE // np.dtype(precision).itemsize
    shape = (height + -height % GROUP, width + -width % line)
    memory = np.zeros(shape[0] * shape[1] + line, precision)
    start = -memory.ctypes.data // memory.itemsize % line
    return memory[start : start - line].reshape(shape)
