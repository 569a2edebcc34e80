"""Eigenvalues by Jacobi rotations: a readable solver, a compiled one, and what they work on."""

from pca_core.jacobi.factor import READABLE_LIMIT, principal_axes, wide_principal_axes
from pca_core.jacobi.readable import ConvergenceError, Rotation, jacobi_eigh, rotations

__all__ = [
    "READABLE_LIMIT",
    "ConvergenceError",
    "Rotation",
    "jacobi_eigh",
    "principal_axes",
    "rotations",
    "wide_principal_axes",
]
