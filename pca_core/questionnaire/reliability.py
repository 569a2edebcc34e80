"""Cronbach's alpha, and what each item does to it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from pca_core.analysis import Analysis
from pca_core.arrays import Floats, Mask
from pca_core.fitting import fit
from pca_core.jacobi import single_fit
from pca_core.questionnaire.scales import Scale, answers

MIN_ROWS = 3
MIN_ITEM_TOTAL = 0.3
"""The corrected item-total correlation below which theses drop an item."""
MIN_OPPOSED_CORRELATION = 0.2
"""An item that merely measures nothing is not helped by reversing it."""
ZERO_VARIANCE = 1e-12
"""A sum's variance, as a share of its items' variances, that is only rounding."""


@dataclass(frozen=True, eq=False)
class Reliability:
    """Cronbach's alpha of a scale, with arrays by item. NaN is a figure that does not exist."""

    scale: Scale
    rows: int
    """The rows that answered every item of this scale."""
    alpha: float
    item_total: Floats
    """Each item's correlation with the sum of the others."""
    alpha_without: Floats
    mean_without: Floats
    variance_without: Floats
    opposed: tuple[str, ...]
    """Items that run against the rest."""

    @property
    def poor(self) -> tuple[str, ...]:
        """Items that hardly follow the rest, worst first. None, until all run the same way."""
        if self.opposed:
            return ()
        order = np.argsort(self.item_total)
        return tuple(
            self.scale.items[index] for index in order if self.item_total[index] < MIN_ITEM_TOTAL
        )


def reliabilities(analysis: Analysis, scales: Sequence[Scale]) -> tuple[Reliability, ...]:
    """Return each scale's reliability, without filled gaps, which would inflate alpha.

    Parameters
    ----------
    analysis : Analysis
        Its reversals are used. As in SPSS, each scale has every row that answered all its items,
        except rows left out by choice; with `missing="drop"`, it has the analysed rows.
    scales : sequence of Scale
        From `scales_of`, or your own.
    """
    if not scales:
        return ()
    matrix, settings = analysis.matrix, analysis.settings
    rows = matrix.rows if settings.missing == "drop" or settings.as_of else matrix.wanted_rows
    block = matrix.preparation.block_of(analysis.table)
    block = block.take(np.isin(block.rows, np.setdiff1d(rows, matrix.odd_rows)))
    given = answers(matrix, block)
    weights = None if analysis.row_weights is None else analysis.row_weights[block.rows]
    return tuple(
        _reliability(scale, given[list(scale.items)].to_numpy(), weights) for scale in scales
    )


def _reliability(scale: Scale, values: Floats, weights: Floats | None) -> Reliability:
    complete = ~np.isnan(values).any(axis=1)
    values, weights = values[complete], None if weights is None else weights[complete]
    rows, count = values.shape
    if rows < MIN_ROWS or not np.ptp(values, axis=0).any():
        unknown = np.full(count, np.nan)
        return Reliability(scale, rows, np.nan, unknown, unknown, unknown, unknown, ())
    covariance = np.atleast_2d(np.cov(values, rowvar=False, aweights=weights))
    own, means = np.diag(covariance), np.average(values, axis=0, weights=weights)
    rest, item_total = _against_rest(covariance)
    return Reliability(
        scale,
        rows,
        float(_alpha(count, own.sum(), covariance.sum())),
        item_total,
        _alpha(count - 1, own.sum() - own, rest),
        means.sum() - means,
        rest,
        tuple(compress(scale.items, _opposed(values, covariance))),
    )


def _alpha(count: int, of_items: Floats, of_sum: Floats) -> Floats:
    factor = count / (count - 1) if count > 1 else np.nan
    return factor * (1 - of_items / np.where(of_sum > ZERO_VARIANCE * of_items, of_sum, np.nan))


def _against_rest(covariance: Floats) -> tuple[Floats, Floats]:
    """The variance of the other items' sum, and each item's correlation with that sum."""
    own = np.diag(covariance)
    shared = covariance.sum(axis=1) - own
    rest = np.maximum(covariance.sum() - 2 * shared - own, 0)
    both_vary = np.minimum(own, rest) > ZERO_VARIANCE * own.sum()
    return rest, shared / np.sqrt(np.where(both_vary, own * rest, np.nan))


def _opposed(values: Floats, covariance: Floats) -> Mask:
    """The minority on the scale's first component.

    The item-total correlation alone would not do: with two of five items reversed, the sum of
    the others cancels out.
    """
    with single_fit():
        keys = np.where(fit(values).loadings[:, 0] < 0, -1.0, 1.0)
    keyed = _against_rest(covariance * np.outer(keys, keys))[1]
    clear = keyed > max(MIN_OPPOSED_CORRELATION, 2 / np.sqrt(len(values)))
    if not clear.any():
        return np.asarray(clear)
    direction = np.sign(keys[clear].sum()) or keys[clear][0]
    return np.asarray(clear & (keys != direction))
