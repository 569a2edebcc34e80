"""Where a row that was not fitted falls, and how far is too far for such a row.

The axes lean towards the rows that made them, so new rows lie further off than fitted ones do: on a
wide table, many times further. The limits therefore come from rows held out of a refit.
"""

import numpy as np

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.diagnostics import Limits
from pca_core.fitting import Model, constant_columns, fit
from pca_core.preparation import expected_cells, trust_in

EACH_LEVEL = 0.975
"""For T² and for Q, so that one or the other flags about 5% of ordinary rows."""
LEAST_ROWS = 5
FOLDS = 50
"""Many, because a refit on noticeably fewer rows has other distances."""
CHEAP_SIDE = 100
HELD_OUT_IF_CHEAP = 2_000
HELD_OUT_OTHERWISE = 50
ENOUGH_TO_COUNT = 100
GROSS_DEVIATIONS = 6
Q_ROUNDING = 1e-24
ESTIMATING_AXES = 10


def locate(model: Model, values: Floats, kept: int) -> tuple[Floats, Floats, Floats]:
    """Scores on every component, T² and Q. A NaN is estimated from the rest of its row."""
    holes = np.isnan(values)
    centred = np.where(holes, 0.0, (values - model.mean) / model.scale)
    rank = min(ESTIMATING_AXES, len(model.eigenvalues) - 1)
    if rank and holes.any():
        trust = trust_in(model.eigenvalues[:rank], float(model.eigenvalues[rank:].mean()))
        expected = expected_cells(centred, holes * 1.0, model.loadings[:, :rank], trust)
        np.copyto(centred, expected, where=holes)
    scores = centred @ model.loadings
    leading = scores[:, :kept]
    t2 = leading**2 @ (1 / model.eigenvalues[:kept])
    if leading.shape[1] == len(model.mean):
        return scores, t2, np.zeros(len(values))
    centred -= leading @ model.loadings[:, :kept].T
    # Estimated cells add next to nothing to Q, so the measured ones stand for the whole row.
    return scores, t2, np.einsum("ij,ij->i", centred, centred) / (1 - holes.mean(axis=1))


def new_row_limits(analysis: Analysis) -> Limits:
    model = analysis.model
    if model.rows < LEAST_ROWS:
        return Limits(None, None)
    t2, q = _held_out_distances(analysis)
    if analysis.kept == len(model.mean):
        return Limits(_upper_bound(t2), None)
    # Columns that sum to another leave only rounding in Q, until a new row breaks the sum.
    return Limits(_upper_bound(t2), max(_upper_bound(q), Q_ROUNDING * model.eigenvalues.sum()))


def _held_out_distances(analysis: Analysis) -> Floats:
    values, measured = analysis.matrix.values, analysis.matrix.measured()
    wanted = HELD_OUT_IF_CHEAP if min(values.shape) <= CHEAP_SIDE else HELD_OUT_OTHERWISE
    order = np.random.default_rng(0).permutation(len(values))
    found = []
    for held_out in np.array_split(order, min(FOLDS, len(values))):
        others = np.delete(values, held_out, axis=0)
        if constant_columns(others).all():
            continue
        refit = fit(others, analysis.model.standardized)
        found.append(locate(refit, measured[held_out], analysis.kept)[1:])
        if sum(len(t2) for t2, _ in found) >= wanted:
            break
    return np.hstack(found)


def _upper_bound(distances: Floats) -> float:
    """The distance that the next row stays within, with chance EACH_LEVEL.

    With too few rows to count off a quantile, this is Student's prediction bound on fourth roots,
    which are nearly normal for a scaled χ² even with one degree of freedom.
    """
    from scipy.special import stdtrit

    if len(distances) >= ENOUGH_TO_COUNT:
        return float(np.quantile(distances, EACH_LEVEL, method="weibull"))
    roots = distances**0.25
    # One gross row among the fitted ones would otherwise make room for any new row.
    deviations = roots - np.median(roots)
    roots = roots[deviations <= GROSS_DEVIATIONS * np.quantile(np.abs(deviations), 0.68)]
    margin = stdtrit(len(roots) - 1, EACH_LEVEL) * np.sqrt(1 + 1 / len(roots))
    return float((roots.mean() + margin * roots.std(ddof=1)) ** 4)
