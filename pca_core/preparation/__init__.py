"""A table and its settings become the matrix to decompose, by a list of steps."""

from pca_core.preparation.missing import TRIAL_TOLERANCE, expected_cells, fill, trust_in
from pca_core.preparation.prepare import LOG_REFUSED, LOG_UNKNOWN, Matrix, among, prepare
from pca_core.preparation.selection import (
    LEAST_COMPLETE_PERCENT,
    about_constant,
    cell_count,
    listed_rows,
    missing_everywhere,
    require_two_measurements,
    too_few_varying,
)

__all__ = [
    "LEAST_COMPLETE_PERCENT",
    "LOG_REFUSED",
    "LOG_UNKNOWN",
    "TRIAL_TOLERANCE",
    "Matrix",
    "about_constant",
    "among",
    "cell_count",
    "expected_cells",
    "fill",
    "listed_rows",
    "missing_everywhere",
    "prepare",
    "require_two_measurements",
    "too_few_varying",
    "trust_in",
]
