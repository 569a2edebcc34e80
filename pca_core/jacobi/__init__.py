"""Eigenvalues by Jacobi rotations: a readable solver, faster ones, and what they work on.

A table reaches its components in four steps:

1. `fitting.moments` multiplies the rows in blocks. They are shifted by a typical value first, so
   data far from zero loses no digits. Standardizing only rescales the resulting matrix.
2. `factor` takes a pivoted Cholesky factor of the correlation matrix. Deciding the rank before
   units come in keeps a large column's rounding from passing for a small column's variance. For
   nearly collinear columns the rows are read again, into a `fitting.triangle`, and QR gives it.
3. A raw analysis multiplies the factor's columns by their standard deviations. Where these span
   more than tenfold, a pivoted QR orders its rows from large to small.
4. `readable` rotates up to 16 components, and `compiled` more. `batched` does without Numba:
   it rotates the small matrices of many resamples together, and a `single_fit` of up to 64.

A table with no fewer columns than rows takes one of the routes in `wide` instead of 1 and 2.
"""

from pca_core.jacobi.batched import batched_eigh, rounds_of_pairs
from pca_core.jacobi.factor import READABLE_LIMIT, principal_axes, qr_factor, single_fit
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
    "single_fit",
    "wide_principal_axes",
]
