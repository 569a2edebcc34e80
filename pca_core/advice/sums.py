"""Columns that only add up others, and so count them twice."""

import numpy as np

from pca_core.arrays import Floats
from pca_core.fitted import Fit
from pca_core.notices import N_, Notice, Remedy, Value
from pca_core.preparation import RowSample
from pca_core.settings import Settings

MAX_COLUMNS = 150
SAMPLE_ROWS = 500
SPARE_ROWS = 5
"""With no more rows than columns, any column is some mix of the others."""
MAX_CANDIDATES = 8
MAX_UNEXPLAINED = 1e-3
"""Of a column's variance. Rounding in the parts leaves less than this."""
MAX_RESIDUAL = 0.02
"""Of the column's standard deviation, as a root mean square."""
RIDGE = 1e-9


def columns_that_sum_others(fit: Fit, settings: Settings, sample: RowSample) -> Notice | None:
    """Warn of the first column that is the sum of other columns."""
    block = sample.block
    if (
        not 2 < len(block.columns) <= MAX_COLUMNS
        or fit.preparation.categories
        or not fit.preparation.invertible
    ):
        return None
    values = block.measured()
    values = values[np.isnan(values).sum(axis=1) == 0]
    values = fit.preparation.invert(values[:: max(1, len(values) // SAMPLE_ROWS)], block.columns)
    if len(values) < len(block.columns) + SPARE_ROWS or not np.abs(values).max() < 1e100:
        return None
    for column in _candidate_sums(values):
        parts = _summands(values, column)
        if parts and _are_amounts(values[:, parts]):
            text = N_("{column} is the sum of {parts}, so these count twice.")
            name = block.columns[column]
            words: dict[str, Value] = {
                "column": name,
                "parts": tuple(block.columns[column] for column in parts),
            }
            remedy = Remedy(
                N_("Set it aside"), {"left_out_columns": (*settings.left_out_columns, name)}
            )
            return Notice("sum_column", text, words, remedy, "doubt")
    return None


def _candidate_sums(values: Floats) -> list[int]:
    """Columns that the others explain, those with the largest values first."""
    spread = values.std(axis=0)
    standard = (values - values.mean(axis=0)) / np.where(spread > 0, spread, np.inf)
    correlation = standard.T @ standard / len(values) + RIDGE * np.eye(len(spread))
    explained = (spread > 0) & (1 / np.linalg.inv(correlation).diagonal() < MAX_UNEXPLAINED)
    order = np.argsort(-(values**2).sum(axis=0), kind="stable")
    return [column for column in order.tolist() if explained[column]][:MAX_CANDIDATES]


def _summands(values: Floats, column: int) -> list[int]:
    """Return the columns that add up to this one, found by non-negative least squares."""
    from scipy.optimize import nnls

    total, others = values[:, column], np.delete(np.arange(values.shape[1]), column)
    try:
        weights = nnls(values[:, others], total)[0]
    except RuntimeError:
        return []
    parts = others[weights > 0.5]
    residual = np.sqrt(np.mean((values[:, parts].sum(axis=1) - total) ** 2))
    # A part smaller than the misfit proves nothing: a near copy plus a tiny column is no sum.
    significant = parts[np.sqrt((values[:, parts] ** 2).mean(axis=0)) > 10 * residual]
    return parts.tolist() if len(significant) > 1 and residual <= MAX_RESIDUAL * total.std() else []


def _are_amounts(parts: Floats) -> bool:
    """Whether the parts are neither signed (a difference) nor indicators (a sum by design)."""
    return bool((parts >= 0).all() and not np.isin(parts, (0, 1)).all())
