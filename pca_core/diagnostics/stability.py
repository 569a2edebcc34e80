"""How much the shares and loadings would change with another sample of rows."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.fitting import Draw, decompose_draws
from pca_core.notices import N_, refusal
from pca_core.preparation import BOOTSTRAP_DRAWS, independent_draws, resamples
from pca_core.progress import Progress

MAX_COMPONENTS = 10
MIN_ROWS = 8
TAILS = (0.025, 0.975)
ROWS_PER_DEGREE_OF_FREEDOM = 3
"""Set by simulation, on tables of 10 to 400 rows."""
CHI_SQUARED_95 = 5.991
"""With two degrees of freedom: two equal eigenvalues can be split in two independent ways."""


@dataclass(frozen=True, eq=False)
class Stability:
    """95% intervals for the leading components."""

    share_low: Floats
    share_high: Floats
    loading_low: Floats
    """Columns × components."""
    loading_high: Floats
    close_pairs: tuple[tuple[int, int], ...]
    """Neighbours, from 0, that could be equally large: only the plane they span has a meaning."""
    draws: int


def bootstrap(analysis: Analysis, progress: Progress | None = None) -> Stability:
    """Return 95% intervals for the shares and loadings, from resamples of the rows."""
    model = analysis.model
    if model.rows < MIN_ROWS:
        template = N_("Resampling needs at least {least} rows, and there are {rows}.")
        raise refusal("bootstrap_few_rows", template, least=MIN_ROWS, rows=model.rows)
    draws = independent_draws(analysis.matrix, analysis.lag_correlation)
    axes = model.loadings[:, :MAX_COMPONENTS]
    count = axes.shape[1]
    shares = np.zeros((BOOTSTRAP_DRAWS, count))
    # Single precision is ample for an interval, and halves the largest array on a wide table.
    loadings = np.zeros((BOOTSTRAP_DRAWS, *axes.shape), dtype=np.float32)
    covariances = np.zeros((BOOTSTRAP_DRAWS, count, count))
    names = analysis.matrix.columns
    drawn_columns: deque[tuple[str, ...]] = deque()

    def tables() -> Iterator[Floats]:
        for table, columns in resamples(analysis.matrix):
            drawn_columns.append(columns)
            yield table

    for number, draw in enumerate(decompose_draws(tables(), BOOTSTRAP_DRAWS, progress)):
        overlap, loadings[number] = _aligned(draw, drawn_columns.popleft(), axes, names)
        explained = draw.eigenvalues / draw.eigenvalues.sum()
        shares[number, : len(explained)] = explained[:count]
        covariances[number] = overlap * explained @ overlap.T

    widening = _t_correction(draws)
    share_low, share_high = _share_intervals(model.explained[:count], shares, widening)
    ends = np.quantile(loadings, TAILS, axis=0, method="weibull", overwrite_input=True)
    low, high = np.clip(axes + widening * (ends - axes), -1, 1)
    return Stability(
        share_low,
        share_high,
        np.minimum(low, axes),
        np.maximum(high, axes),
        _close_pairs(model.explained[:count], covariances),
        BOOTSTRAP_DRAWS,
    )


def _aligned(
    draw: Draw, columns: tuple[str, ...], axes: Floats, names: tuple[str, ...]
) -> tuple[Floats, Floats]:
    """The `axes`' cosines with the draw's, and the draw's in the order and signs that best match.

    Axes that the draw has too few of are 0, and so are the columns that it lacks.
    """
    from scipy.optimize import linear_sum_assignment

    if columns != names:
        overlap, aligned = _aligned(draw, columns, _reindexed(columns, axes, names), columns)
        return overlap, _reindexed(names, aligned, columns)
    overlap = draw.overlap(axes)
    ours, theirs = linear_sum_assignment(overlap**2, maximize=True)
    aligned = np.zeros(axes.shape)
    aligned[:, ours] = draw.loadings(theirs) * np.copysign(1, overlap[ours, theirs])
    return overlap, aligned


def _reindexed(wanted: tuple[str, ...], loadings: Floats, columns: tuple[str, ...]) -> Floats:
    places = pd.Index(columns).get_indexer(wanted)
    return np.where(places[:, None] < 0, 0.0, loadings[places])


def _t_correction(rows: float) -> float:
    """Student's t over the normal, since the draws' spread is itself only an estimate.

    Shares and loadings rest on products of values, whose long tails make that estimate rough.
    """
    from scipy.special import ndtri, stdtrit

    return float(stdtrit(rows / ROWS_PER_DEGREE_OF_FREEDOM, TAILS[1]) / ndtri(TAILS[1]))


def _share_intervals(shares: Floats, draws: Floats, widening: float) -> tuple[Floats, Floats]:
    """Percentile intervals, moved to centre on the estimate.

    Repeated rows inflate the leading shares, on wide tables by more than the interval's width.
    """
    low, middle, high = np.quantile(draws, (TAILS[0], 0.5, TAILS[1]), axis=0, method="weibull")
    below, above = widening * (low - middle), widening * (high - middle)
    return np.clip(shares + below, 0, 1), np.clip(shares + above, 0, 1)


def _close_pairs(shares: Floats, covariances: Floats) -> tuple[tuple[int, int], ...]:
    """Pairs whose gap could come from sampling alone.

    Along the table's own axes a draw's covariance is [[a, b], [b, c]], with eigenvalues
    √((a − c)² + (2b)²) apart. The draws show how far chance moves each of those two terms.
    """
    variances = covariances.diagonal(axis1=1, axis2=2)
    stretch = np.diff(variances, axis=1).var(axis=0)
    rotation = (2 * covariances.diagonal(offset=1, axis1=1, axis2=2)).var(axis=0)
    close = np.diff(shares) ** 2 <= CHI_SQUARED_95 * np.maximum(stretch, rotation)
    return tuple((int(first), int(first) + 1) for first in np.flatnonzero(close))
