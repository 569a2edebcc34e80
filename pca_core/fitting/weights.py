"""Statistics of weighted rows, as R's cov.wt defines them. No weights means equal ones."""

import numpy as np

from pca_core.arrays import Floats


def weight_sums(count: int, weights: Floats | None) -> tuple[float, float]:
    """Return Σw and Σw² of `count` rows."""
    return (count, count) if weights is None else (float(weights.sum()), float(weights @ weights))


def effective_rows(count: int, weights: Floats | None) -> float:
    """Return how many equal rows would give as precise a mean: Kish's (Σw)² / Σw²."""
    total, squares = weight_sums(count, weights)
    return total * (total / squares) if count else 0.0


def variance_divisor(total: float, squares: float) -> float:
    """Return what takes the place of n − 1, from Σw and Σw²; 1 for fewer than two rows."""
    divisor = total - squares / total if total else 0.0
    return divisor if divisor > 0 else 1.0


def column_spreads(values: Floats, weights: Floats | None) -> Floats:
    """Return the standard deviations of complete columns."""
    if weights is None:
        return np.asarray(values.std(axis=0, ddof=1))
    squares = weights @ (values - np.average(values, axis=0, weights=weights)) ** 2
    return np.asarray(np.sqrt(squares / variance_divisor(*weight_sums(len(values), weights))))


def measured_sums(values: Floats, weights: Floats | None) -> tuple[Floats, Floats]:
    """Return each column's Σwx and Σw, over the cells that are not NaN."""
    measured = ~np.isnan(values)
    if weights is None:
        return np.nansum(values, axis=0), measured.sum(axis=0, dtype=np.float64)
    return weights @ np.where(measured, values, 0.0), weights @ measured
