"""One-sided Jacobi, compiled."""

import numpy as np
from numba import njit

from pca_core.arrays import EPS, Floats
from pca_core.jacobi.readable import MAX_SWEEPS, ConvergenceError


@njit(nogil=True, cache=True, fastmath={"reassoc", "contract"})
def _dot(x: Floats, y: Floats) -> float:
    total = 0.0
    for k in range(len(x)):
        total += x[k] * y[k]
    return total


@njit(nogil=True, cache=True, fastmath={"contract"})
def _sweep(rows: Floats, tolerance: float) -> bool:
    turned = False
    for i in range(len(rows)):
        for j in range(i + 1, len(rows)):
            x, y = rows[i], rows[j]
            a, b, g = _dot(x, x), _dot(y, y), _dot(x, y)
            if abs(g) <= tolerance * np.sqrt(a) * np.sqrt(b):
                continue
            turned = True
            h = (b - a) / 2
            t = g / (h + np.copysign(np.hypot(h, g), h))
            c = 1 / np.sqrt(1 + t * t)
            s = t * c
            for k in range(len(x)):
                x[k], y[k] = c * x[k] - s * y[k], s * x[k] + c * y[k]
    return turned


def factor_eigh(factor: Floats) -> tuple[Floats, Floats]:
    """Eigenvalues, descending, and eigenvectors of FᵀF for a factor F with independent rows."""
    rows = np.ascontiguousarray(factor)
    for _ in range(MAX_SWEEPS):
        squares = np.einsum("ij,ij->i", rows, rows)
        order = np.argsort(-squares, kind="stable")
        rows, squares = rows[order], squares[order]
        if not _sweep(rows, np.sqrt(rows.shape[1]) * EPS):
            return squares, rows.T / np.sqrt(squares)
    raise ConvergenceError(f"Jacobi rotations did not converge in {MAX_SWEEPS} sweeps.")
