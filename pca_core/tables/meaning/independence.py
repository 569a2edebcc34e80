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

    A response that the factors determine, such as a blend's cost, has no noise and proves nothing.
    """
    central = is_central_by_design(row, parts)
    if central.mean() < 0.5:
        return False
    responses, sample = parts[~central], _some_rows(parts)
    residuals = [_residual(one, sample[central], spare_rows=0) for one in sample[~central]]
    noise = np.nan_to_num(residuals, posinf=0)
    # Thirds written as 33.3 leave a residual that is no noise.
    noise -= ROUNDING * (np.fmax.reduce(responses, axis=1) - np.fmin.reduce(responses, axis=1))
    means = np.nansum(responses, axis=1) / np.isfinite(responses).sum(axis=1)
    return bool(agreeing_digits(row[~central], means, NOISE_WIDTH * noise).sum() < RESPONSE_DIGITS)


def _some_rows(values: Floats) -> Floats:
    return values[:, :: max(1, values.shape[1] // ROWS_COMPARED)]


def _residual(column: Floats, others: Floats, spare_rows: int = SPARE_ROWS) -> float:
    """The usual error of the column's linear fit to the others; infinite for too few rows."""
    rows = np.isfinite(column + others.sum(axis=0))
    terms = np.vstack([np.ones(len(column)), others])[:, rows].T
    if len(terms) < terms.shape[1] + spare_rows:
        return np.inf
    return float(np.median(np.abs(column[rows] - terms @ np.linalg.lstsq(terms, column[rows])[0])))
