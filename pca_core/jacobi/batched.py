"""The two-sided method on many small matrices at once, so that Python's overhead is paid once.

Each round turns disjoint pairs of axes in every matrix, and a sweep's rounds meet every pair.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from pca_core.arrays import Floats
from pca_core.jacobi.readable import MAX_SWEEPS, ConvergenceError

TOLERANCE = 1e-12  # of √|a_pp·a_qq|; enough for resamples, which need no last digits


def batched_eigh(matrices: Floats, tolerance: float = TOLERANCE) -> tuple[Floats, Floats]:
    """`jacobi_eigh` of each symmetric matrix in a stack, as a stack of each result."""
    A, size = matrices, matrices.shape[1]
    identity = np.broadcast_to(np.eye(size), A.shape)
    axes, rounds = identity, list(rounds_of_pairs(size))
    for _ in range(MAX_SWEEPS):
        diagonal = True
        for p, q in rounds:
            a_pp, a_qq, a_pq = A[:, p, p], A[:, q, q], A[:, p, q]
            converged = np.abs(a_pq) <= tolerance * np.sqrt(np.abs(a_pp)) * np.sqrt(np.abs(a_qq))
            if converged.all():
                continue
            diagonal = False
            gap = (a_qq - a_pp) / 2
            t = a_pq / np.where(converged, np.inf, gap + np.copysign(np.hypot(gap, a_pq), gap))
            c = 1 / np.sqrt(1 + t * t)
            J = identity.copy()
            J[:, p, p], J[:, p, q] = c, t * c
            J[:, q, p], J[:, q, q] = -t * c, c
            A, axes = J.transpose(0, 2, 1) @ (A @ J), axes @ J
            A[:, p, p], A[:, q, q] = a_pp - t * a_pq, a_qq + t * a_pq
            A[:, p, q] = A[:, q, p] = 0
        if diagonal:
            values = A.diagonal(axis1=1, axis2=2)
            order = np.argsort(-values, kind="stable")
            return np.take_along_axis(values, order, 1), np.take_along_axis(axes, order[:, None], 2)
    raise ConvergenceError(f"Jacobi rotations did not converge in {MAX_SWEEPS} sweeps.")


def rounds_of_pairs(size: int) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
    """Every pair of axes once, as in a tournament, so that those of a round can turn together."""
    seats = np.arange(size + size % 2)
    for _ in range(len(seats) - 1):
        p, q = np.sort([seats, seats[::-1]], axis=0)[:, : len(seats) // 2]
        yield p[q < size], q[q < size]
        seats[1:] = np.roll(seats[1:], 1)
