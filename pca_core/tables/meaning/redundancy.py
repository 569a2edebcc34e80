"""Columns that only say again what others say: their total or mean, or one in another unit."""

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
MIN_WEIGHT = 0.02
MIN_PART_DISTANCE = 10
"""Times the misfit that a mean is allowed."""
RIDGE = 1e-9


def redundant_columns(
    head: Floats, columns: Indices
) -> Iterator[tuple[int, Literal["copy", "total", "mean"], tuple[int, ...]]]:
    """Each such column, with those that it repeats. `head` has a column in each of its rows."""
    values = head[columns, :: head.shape[1] // SAMPLE_ROWS + 1]
    if len(columns) < 3 or not np.nan_to_num(np.abs(values)).max() < 1e100:
        return
    rounding = _rounding_variances(values)
    copies = _copies(values, rounding)
    yield from ((int(columns[copy]), "copy", (int(columns[of]),)) for copy, of in copies.items())
    kept = np.delete(np.arange(len(columns)), list(copies))
    columns, values, rounding = columns[kept], values[kept].T, rounding[kept]
    complete = values[~np.isnan(values).any(axis=1)]
    # Where no row is complete, a gap is a part that was not found.
    values = complete if len(complete) >= len(kept) + SPARE_ROWS else np.nan_to_num(values)
    if len(values) < len(kept) + SPARE_ROWS:
        return
    unexplained = _unexplained_shares(values)
    for total, parts in _totals(values, rounding, unexplained):
        yield int(columns[total]), "total", tuple(columns[parts].tolist())
    for column in np.argsort(unexplained, kind="stable")[:MAX_CANDIDATES]:
        if len(parts := _averaged(values, column, rounding[column], unexplained[column])):
            yield int(columns[column]), "mean", tuple(columns[parts].tolist())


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


def _unexplained_shares(values: Floats) -> Floats:
    """The share of each column's variance that no mix of the others explains."""
    spread = values.std(axis=0)
    standard = (values - values.mean(axis=0)) / np.where(spread > 0, spread, np.inf)
    correlation = standard.T @ standard / len(values) + RIDGE * np.eye(len(spread))
    return np.where(spread > 0, 1 / np.linalg.inv(correlation).diagonal(), 1)


def _totals(values: Floats, rounding: Floats, unexplained: Floats) -> Iterator[tuple[int, Indices]]:
    """Each column that is the sum of others, with these. `values` has a column in each column."""
    usable = np.ones(values.shape[1], bool)
    largest_first = np.argsort(-(values**2).sum(axis=0), kind="stable")
    for total in largest_first[unexplained[largest_first] < MAX_SUM_MISFIT][:MAX_CANDIDATES]:
        usable[total] = False
        parts = _summands(values, total, np.flatnonzero(usable), rounding)
        if _are_amounts(values[:, parts]):
            yield total, parts


def _averaged(values: Floats, column: int, rounding: float, unexplained: float) -> Indices:
    """The columns of which this one is the mean, plain or weighted, but for its own rounding.

    They all lie on one side of it: a point of a smooth curve is the mean of its neighbours.
    """
    mean, places = values[:, column], np.arange(values.shape[1])
    allowed = min(ROUNDING_SLACK * rounding + EXACT * mean.var(), MAX_SUM_MISFIT * mean.var())
    if unexplained * mean.var() >= allowed:
        return places[:0]
    for parts in (places[:column], places[column + 1 :]):
        while len(parts) > 1:
            weights = np.linalg.lstsq(values[:, parts], mean)[0]
            if np.mean((values[:, parts] @ weights - mean) ** 2) > allowed:
                break
            if weights.min() < MIN_WEIGHT:
                parts = parts[weights >= MIN_WEIGHT]
                continue
            # Among near copies, any one is about the mean of the others.
            nearest = ((values[:, parts] - mean[:, None]) ** 2).mean(axis=0).min()
            if abs(weights.sum() - 1) < MIN_WEIGHT and nearest > MIN_PART_DISTANCE * allowed:
                return parts
            break
    return places[:0]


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
