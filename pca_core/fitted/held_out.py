"""How far is too far for a row that was not fitted.

The axes lean towards the rows that made them, so new rows lie further off than fitted ones do: on a
wide table, many times further. The limits therefore come from rows held out of a refit.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pca_core.arrays import Floats
from pca_core.fitted.distances import Q_ROUNDING, distances, fitted_t2_limit
from pca_core.fitting import Model, Moments, fit_moments
from pca_core.notices import InputError, Notice
from pca_core.preparation import Block, Matrix, refit

EACH_LEVEL = 0.975
"""For T² and for Q, so that one or the other flags about 5% of ordinary rows."""
OUT_OF_REACH = 1.5
"""Times the held-out rows' T². Such a limit flags no ordinary row, so Q gets its share too."""
MIN_ROWS = 5
FOLDS = 50
"""Many, because a refit on noticeably fewer rows has other distances."""
CHEAP_SIDE = 100
HELD_OUT_IF_CHEAP = 2_000
HELD_OUT_OTHERWISE = 50
MIN_ROWS_FOR_QUANTILE = 100
OUTLIER_DEVIATIONS = 6

Folds = Iterator[tuple[Model, Block]]
"""Each a fit, and prepared rows that it has not seen."""


@dataclass(frozen=True)
class Limits:
    """The limits of T² and Q. None where a distance cannot tell rows apart, as `notices` say."""

    t2: float | None
    q: float | None
    notices: tuple[Notice, ...] = ()


def new_row_limits(model: Model, kept: int, folds: Folds, level: float = EACH_LEVEL) -> Limits:
    """Return the limits of T² and Q, each at this `level`, from distances in held-out `folds`."""
    if model.rows < MIN_ROWS:
        return Limits(None, None)
    cheap = min(model.rows, len(model.mean)) <= CHEAP_SIDE
    found: list[tuple[Floats, Floats]] = []
    for refitted, rows in folds:
        count = min(kept, len(refitted.eigenvalues))
        found.append(distances(refitted, rows.values, count, rows.filled))
        if sum(len(t2) for t2, _ in found) >= (HELD_OUT_IF_CHEAP if cheap else HELD_OUT_OTHERWISE):
            break
    if sum(len(t2) for t2, _ in found) < 2:
        return Limits(None, None)
    t2, q = np.hstack(found)
    # On a wide table, held-out rows fall near the centre; but among the fitted ones is not odd.
    usual = _upper_bound(t2, level)
    t2_limit = max(usual, fitted_t2_limit(model.rows, kept, level))
    if kept == len(model.mean):
        return Limits(t2_limit, None)
    q_limit = _upper_bound(q, 2 * level - 1 if t2_limit > OUT_OF_REACH * usual else level)
    # Columns that sum to another leave only rounding in Q, until a new row breaks the sum.
    return Limits(t2_limit, max(q_limit, Q_ROUNDING * float(model.eigenvalues.sum())))


def matrix_folds(matrix: Matrix) -> Folds:
    source = matrix.source
    for fold in _folds(len(source), len(source)):
        if found := refit(matrix.preparation, source.take(~np.isin(np.arange(len(source)), fold))):
            rows = found[0].apply(source.take(fold[:HELD_OUT_IF_CHEAP]))
            yield found[1], rows.take(np.isnan(rows.values).sum(axis=1) == 0)


def moment_folds(moments: Moments, sample: Block, standardize: bool) -> Folds:
    """Yield a stream's folds by subtracting each from the moments; its steps are not refitted."""
    for fold in _folds(len(sample), moments.count):
        rows = sample.take(fold)
        with suppress(InputError):  # Nothing varies without these rows.
            others = moments.without(Moments.of(rows.values, weights=rows.weights))
            yield fit_moments(others, standardize), rows


def _folds(available: int, total: int) -> list[NDArray[np.intp]]:
    """Split the available rows into folds, each about a fiftieth of the `total`."""
    order = np.random.default_rng(0).permutation(available)
    return np.array_split(order, max(1, min(available, FOLDS * available // total)))


def _upper_bound(distances: Floats, level: float) -> float:
    """The distance that the next row stays within, with chance `level`.

    With too few rows to count off a quantile, this is Student's prediction bound on fourth roots,
    which are nearly normal for a scaled χ² even with one degree of freedom.
    """
    from scipy.special import stdtrit

    if len(distances) >= MIN_ROWS_FOR_QUANTILE:
        return float(np.quantile(distances, level, method="weibull"))
    roots = distances**0.25
    # One gross row among the fitted ones would otherwise make room for any new row.
    deviations = roots - np.median(roots)
    roots = roots[deviations <= OUTLIER_DEVIATIONS * np.quantile(np.abs(deviations), 0.68)]
    margin = stdtrit(len(roots) - 1, level) * np.sqrt(1 + 1 / len(roots))
    return float((roots.mean() + margin * roots.std(ddof=1)) ** 4)
