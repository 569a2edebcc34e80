"""Eigenvalues by Jacobi rotations: a readable solver, a compiled one, and what they work on."""

from pca_core.jacobi.readable import ConvergenceError, Rotation, jacobi_eigh, rotations

__all__ = ["ConvergenceError", "Rotation", "jacobi_eigh", "rotations"]
