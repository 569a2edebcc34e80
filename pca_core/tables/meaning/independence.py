"""Which columns are evidence of their own, and which only restate others."""

import numpy as np

from pca_core.arrays import Floats, Mask
from pca_core.tables.meaning.total_evidence import last_place

ROWS_COMPARED = 200
UNEXPLAINED_SHARE = 0.1
"""Of a column's usual deviation. Ratings and flags stay within a unit of any guess."""


def independent_columns(values: Floats, tolerance: float = 0) -> Mask:
    """Return the columns that finer ones do not determine to their last digit.

    A row that meets a sum or a mean by chance in dollars meets it in euros too.
    `values` holds a column in each row; `tolerance` is a share of its usual deviation.
    """
    independent = np.ones(len(values), bool)
    complete = np.flatnonzero(np.isfinite(values).all(axis=0))
    # So few rows are fitted by any columns.
    if len(complete) < 2 * len(values):
        return independent
    sample = values[:, complete[:: max(1, len(complete) // ROWS_COMPARED)]]
    units = sample / np.median(last_place(sample), axis=1, keepdims=True)
    usual = np.median(np.abs(units - np.median(units, axis=1, keepdims=True)), axis=1)
    order = np.argsort(-usual, kind="stable")
    q, r = np.linalg.qr((units - units.mean(axis=1, keepdims=True))[order].T)
    unexplained = np.median(np.abs(q * r.diagonal()), axis=0)
    allowed = np.fmax(np.fmin(0.5, UNEXPLAINED_SHARE * usual), tolerance * usual)
    independent[order] = unexplained >= allowed[order]
    return independent
