"""Columns that only say again what others say: a total of parts, or a quantity in another unit."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from pca_core.arrays import Floats
from pca_core.tables.numbers import Indices

SAMPLE_ROWS = 500
SPARE_ROWS = 5
"""With no more rows than columns, any column is some mix of the others."""
MIN_ROWS, MIN_LEVELS = 10, 5
MAX_DECIMALS = 6
ROUNDING_SLACK = 2
"""Times the variance that rounding alone would leave."""
MAX_COPY_MISFIT, MAX_SUM_MISFIT, EXACT = 0.01, 0.15, 1e-7
"""Shares of a column's variance."""
NEARLY_EXACT = 4e-4
MAX_CANDIDATES = 12
RIDGE = 1e-9


def redundant_columns(
    head: Floats, columns: Indices
) -> Iterator[tuple[int, Literal["copy", "total"], tuple[int, ...]]]:
    """Each such column, with those that it repeats. `head` has a column in each of its rows."""
    values = head[columns, :: head.shape[1] // SAMPLE_ROWS + 1]
    if len(columns) < 3 or not np.nan_to_num(np.abs(values)).max() < 1e100:
        return
    rounding = _rounding_variances(values)
    copies = _copies(values, rounding)
    yield from ((int(columns[copy]), "copy", (int(columns[of]),)) for copy, of in copies.items())
    kept = np.delete(np.arange(len(columns)), list(copies))
    for total, parts in _totals(values[kept].T, rounding[kept]):
        yield int(columns[kept[total]]), "total", tuple(columns[kept[parts]].tolist())


def _rounding_variances(values: Floats) -> Floats:
    """The variance that rounding to its last decimal adds to each column."""
    steps = np.zeros(len(values))
    for decimals in range(MAX_DECIMALS, -1, -1):
        scaled = values * 10**decimals
        steps[~(np.abs(scaled - np.rint(scaled)) > 1e-6).any(axis=1)] = 10.0**-decimals
    return steps**2 / 12


def _copies(values: Floats, rounding: Floats) -> dict[int, int]:
    """Each column that is a straight line of an earlier one but for rounding, and that one."""
    present = (~np.isnan(values)).astype(float)
    means = np.nansum(values, axis=1, keepdims=True) / present.sum(axis=1, keepdims=True)
    centred = np.nan_to_num(values - means)
    # Moments of each pair over the rows that have both.
    rows, sums = present @ present.T, centred @ present.T
    variances = (centred**2 @ present.T - sums**2 / rows) / rows
    covariances = (centred @ centred.T - sums * sums.T / rows) / rows
    misfit = 1 - covariances**2 / (variances * variances.T)
    rounded = rounding[:, None] / variances
    allowed = np.minimum(EXACT + ROUNDING_SLACK * (rounded + rounded.T), MAX_COPY_MISFIT)
    varied = (np.diff(np.sort(values, axis=1), axis=1) > 0).sum(axis=1) + 1 >= MIN_LEVELS
    same = (misfit <= allowed) & (covariances > 0) & (rows >= MIN_ROWS) & np.outer(varied, varied)
    copies, originals = np.nonzero(np.tril(same, -1))
    return dict(zip(copies[::-1].tolist(), originals[::-1].tolist(), strict=True))


def _totals(values: Floats, rounding: Floats) -> Iterator[tuple[int, Indices]]:
    """Each column that is the sum of others, with these. `values` has a column in each column."""
    complete = values[~np.isnan(values).any(axis=1)]
    # Where no row is complete, a gap is a part that was not found.
    values = complete if len(complete) >= values.shape[1] + SPARE_ROWS else np.nan_to_num(values)
    if len(values) < values.shape[1] + SPARE_ROWS:
        return
    usable = np.ones(values.shape[1], bool)
    for total in _candidate_totals(values):
        usable[total] = False
        parts = _summands(values, total, np.flatnonzero(usable), rounding)
        if _are_amounts(values[:, parts]):
            yield total, parts


def _candidate_totals(values: Floats) -> list[int]:
    """Columns that the others explain, those with the largest values first."""
    spread = values.std(axis=0)
    standard = (values - values.mean(axis=0)) / np.where(spread > 0, spread, np.inf)
    correlation = standard.T @ standard / len(values) + RIDGE * np.eye(len(spread))
    explained = (spread > 0) & (1 / np.linalg.inv(correlation).diagonal() < MAX_SUM_MISFIT)
    order = np.argsort(-(values**2).sum(axis=0), kind="stable")
    return [column for column in order.tolist() if explained[column]][:MAX_CANDIDATES]


def _summands(values: Floats, column: int, others: Indices, rounding: Floats) -> Indices:
    """The columns that add up to this one, found by non-negative least squares."""
    total, none = values[:, column], others[:0]

    def allowed(parts: Indices) -> float:
        rounded = ROUNDING_SLACK * (rounding[parts].sum() + rounding[column])
        return float(np.clip(rounded, NEARLY_EXACT * total.var(), MAX_SUM_MISFIT * total.var()))

    # No amount exceeds its sum, and no sum fits better than plain least squares. That spares most
    # tables the loading of SciPy.
    small = others[values[:, others].mean(axis=0) <= total.mean() + total.std()]
    basis = np.linalg.qr(values[:, small]).Q
    if len(small) < 2 or np.mean((total - basis @ (total @ basis)) ** 2) > allowed(small):
        return none
    from scipy.optimize import nnls

    try:
        parts = others[nnls(values[:, others], total)[0] > 0.5]
    except RuntimeError:
        return none
    residual = total - values[:, parts].sum(axis=1)
    # Small columns can come in by chance, and the sum is no worse without them.
    parts = parts[
        ((residual[:, None] + values[:, parts]) ** 2).sum(axis=0) > 1.2 * residual @ residual
    ]
    misfit = np.mean((values[:, parts].sum(axis=1) - total) ** 2)
    # A part smaller than the misfit proves nothing: a near copy plus a tiny column is no sum.
    significant = np.count_nonzero((values[:, parts] ** 2).mean(axis=0) > 30 * misfit)
    return parts if significant > 1 and misfit <= allowed(parts) else none


def _are_amounts(parts: Floats) -> bool:
    """Whether there are parts, neither signed (a difference) nor indicators (a sum by design)."""
    return bool((parts >= 0).all() and not np.isin(parts, (0, 1)).all())
