"""Eigenvalues by Jacobi rotations: a readable solver, faster ones, and what they work on."""

from pca_core.jacobi.batched import batched_eigh, rounds_of_pairs
from pca_core.jacobi.factor import READABLE_LIMIT, principal_axes, qr_factor
from pca_core.jacobi.readable import ConvergenceError, Rotation, jacobi_eigh, rotations
from pca_core.jacobi.wide import wide_principal_axes

__all__ = [
    "READABLE_LIMIT",
    "ConvergenceError",
    "Rotation",
    "batched_eigh",
    "jacobi_eigh",
    "principal_axes",
    "qr_factor",
    "rotations",
    "rounds_of_pairs",
    "wide_principal_axes",
]
