"""The two-sided cyclic Jacobi method, written to be read.

An entry counts as zero when |a_pq| ≤ eps·√|a_pp·a_qq|. Measuring it against its own diagonal, not
against the whole matrix, keeps the small eigenvalues of a covariance matrix as accurate as the
large ones. After MAX_SWEEPS sweeps the solver raises instead of returning numbers.
"""

from collections.abc import Iterator
from itertools import combinations
from math import hypot, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pca_core.arrays import EPS, Floats, real_array
from pca_core.notices import N_, refusal

MAX_SWEEPS = 60
MAX_ASYMMETRY = 1e-12
MAX_NORM = float(np.finfo(np.float64).max) / 2  # a_qq − a_pp must not overflow


class ConvergenceError(ArithmeticError):
    """The rotations did not settle within the allowed number of sweeps."""


class Rotation(NamedTuple):
    """One turn of axes p and q, with the matrix after it. Sweeps count from 1, axes from 0."""

    sweep: int
    p: int
    q: int
    theta: float
    t: float
    c: float
    s: float
    matrix: Floats


def rotations(A: ArrayLike) -> Iterator[Rotation]:
    """Turn two axes at a time until nothing is left off the diagonal of A."""
    A = symmetric_matrix(A)
    identity = np.eye(len(A))
    for sweep in range(1, MAX_SWEEPS + 1):
        diagonal = True
        for p, q in combinations(range(len(A)), 2):
            a_pp, a_qq, a_pq = A.item(p, p), A.item(q, q), A.item(p, q)
            if abs(a_pq) <= EPS * sqrt(abs(a_pp)) * sqrt(abs(a_qq)):
                continue
            diagonal = False

            # The smaller of the two angles that make a_pq vanish.
            theta = (a_qq - a_pp) / (2 * a_pq)
            t = (1 if theta >= 0 else -1) / (abs(theta) + hypot(theta, 1))
            c = 1 / hypot(t, 1)
            s = t * c

            J = identity.copy()
            J[p, p], J[p, q] = c, s
            J[q, p], J[q, q] = -s, c
            A = J.T.dot(A).dot(J)

            # These four are known exactly; the product only rounds them.
            A[p, p], A[p, q] = a_pp - t * a_pq, 0
            A[q, p], A[q, q] = 0, a_qq + t * a_pq
            yield Rotation(sweep, p, q, theta, t, c, s, A)
        if diagonal:
            return
    raise ConvergenceError(f"Jacobi rotations did not converge in {MAX_SWEEPS} sweeps.")


def jacobi_eigh(A: ArrayLike) -> tuple[Floats, Floats]:
    """Eigenvalues of a symmetric matrix, descending, and unit eigenvectors in matching columns."""
    matrix = symmetric_matrix(A)
    axes = np.eye(len(matrix)).tolist()
    for step in rotations(matrix):
        _, p, q, _, _, c, s, matrix = step
        first, second = axes[p], axes[q]
        for k, (x, y) in enumerate(zip(first, second, strict=True)):
            first[k], second[k] = c * x - s * y, s * x + c * y
    values = matrix.diagonal()
    order = np.argsort(-values, kind="stable")
    return values[order], np.array(axes)[order].T


def symmetric_matrix(A: ArrayLike) -> Floats:
    """A copy of A with any rounding between its two triangles evened out."""
    matrix = np.asarray(real_array(A), dtype=np.float64)
    if matrix.ndim == 2 and 0 < len(matrix) == matrix.shape[1]:
        sizes = np.abs(matrix).max(axis=0)
        if sizes.max() <= MAX_NORM / len(matrix):
            gap, roots = matrix.T - matrix, np.sqrt(sizes)
            if (np.abs(gap) <= MAX_ASYMMETRY * roots[:, None] * roots).all():
                return matrix + gap / 2
    raise refusal(
        "not_symmetric",
        N_("The matrix must be square and symmetric, with finite entries that do not overflow."),
    )
