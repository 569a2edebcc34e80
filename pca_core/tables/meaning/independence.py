"""Which columns are evidence of their own, and which only restate others."""

import numpy as np

from pca_core.arrays import Floats, Mask
from pca_core.tables.meaning.total_evidence import (
    ROUNDING,
    agreeing_digits,
    is_central_by_design,
    last_place,
    medians,
)

ROWS_COMPARED = 200
SPARE_ROWS = 3
"""Beyond the terms of a fit, since as many rows as terms are fitted by any columns."""
UNEXPLAINED_SHARE = 0.1
"""Of a column's usual deviation. Ratings and flags stay within a unit of any guess."""
RESPONSE_DIGITS = 2
"""A centre point's responses meet their means so closely once in a hundred designs."""
NOISE_WIDTH = 4
"""The width of a normal curve, in median absolute deviations."""


def independent_columns(values: Floats, tolerance: float = 0) -> Mask:
    """Return a few columns that determine the others to their last digit.

    A row that meets a sum or a mean by chance in dollars meets it in euros too.
    `values` holds a column in each row; `tolerance` is a share of its usual deviation.
    """
    sample = _some_rows(values)
    cells = (sample - medians(sample)[:, None]) / medians(last_place(sample))[:, None]
    usual, count = np.nan_to_num(medians(np.abs(cells))), np.isfinite(cells).sum(axis=1)
    allowed = np.fmax(np.fmin(0.5, UNEXPLAINED_SHARE * usual), tolerance * usual)
    sparse, independent = 2 * count < count.max(), np.zeros(len(values), bool)
    order = np.lexsort((-usual, sparse))
    for column in order:
        independent[column] = _residual(cells[column], cells[independent]) >= allowed[column]
    # Inches worked out from whole centimetres have many digits, but tell no more than they do.
    for coarse in order[~(independent | sparse)[order]]:
        for fine in np.flatnonzero(independent & (usual > usual[coarse])):
            swapped = independent.copy()
            swapped[[coarse, fine]] = True, False
            if _residual(cells[fine], cells[swapped]) < allowed[fine]:
                independent = swapped
                break
    return independent


def is_a_centre_point(row: Floats, parts: Floats) -> bool:
    """Whether the row is a design's centre, with responses no nearer their means than noise allows.

    A response that other columns determine, as a blend's cost, has no noise and proves nothing.
    """
    known, sample, digits = is_central_by_design(row, parts), _some_rows(parts), 0.0
    if known.mean() < 0.5:
        return False
    if (parts == row[:, None]).all(axis=0).any():
        return True  # A replicate.
    for column in np.flatnonzero(~known):
        residual = _residual(sample[column], sample[known], spare_rows=0)
        if not np.isfinite(residual):
            continue
        known[column], response = True, parts[[column]]
        # Thirds written as 33.3 leave a residual that is no noise.
        noise = residual - ROUNDING * (np.nanmax(response, axis=1) - np.nanmin(response, axis=1))
        mean = np.nanmean(response, axis=1)
        digits += agreeing_digits(row[[column]], mean, NOISE_WIDTH * noise).item()
        if digits >= RESPONSE_DIGITS:
            return False
    return True


def _some_rows(values: Floats) -> Floats:
    return values[:, :: max(1, values.shape[1] // ROWS_COMPARED)]


def _residual(column: Floats, others: Floats, spare_rows: int = SPARE_ROWS) -> float:
    """The usual error of the column's linear fit to the others; infinite for too few rows."""
    rows = np.isfinite(column + others.sum(axis=0))
    terms = np.vstack([np.ones(len(column)), others])[:, rows].T
    if len(terms) < terms.shape[1] + spare_rows:
        return np.inf
    return float(np.median(np.abs(column[rows] - terms @ np.linalg.lstsq(terms, column[rows])[0])))
