"""How far a row lies within the kept components (T²) and off them (Q), and how far is too far.

For independent normal rows, a row's standard scores point in a uniformly random direction of the
n − 1 dimensions that centring leaves, whatever the eigenvalues are. Both limits follow from that.
"""

import numpy as np

from pca_core.arrays import Floats
from pca_core.axes import Axes
from pca_core.fitted import Limits, distances, fitted_t2_limit
from pca_core.fitting import Model
from pca_core.notices import N_, Notice, refusal

MIN_ROWS = 4
ROWS_PER_COMPONENT = 15
"""Effective rows. With so many, the limits flag at most 7 weighted rows in 100 instead of 5."""
WINSOR_QUANTILE = 0.9
"""The quantile at which Q is capped before its spread is measured, so no gross row hides itself."""
EDGE = 1e-10
"""How far inside its open interval a search for a root starts."""
AT_THE_MEAN = 1e-4
"""The saddlepoint formula is 0/0 at the mean, which is far from any useful limit."""


def fitted_distances(axes: Axes) -> tuple[Floats, Floats]:
    """Return T² and Q of the fitted rows. With every component kept, Q is exactly 0."""
    t2, q = distances(axes.model, axes.values, axes.kept)
    return t2, q if axes.kept < axes.total else np.zeros(len(q))


def outlier_limits(axes: Axes, level: float = 0.95) -> Limits:
    """The T² and Q that an ordinary fitted row stays within, with chance `level`."""
    if axes.variables.is_level.any():
        require_level(level)
        template = N_(
            "The limits for odd rows hold for measurements and do not apply to categories, where "
            "a rare level alone puts a row far out."
        )
        return Limits(None, None, (Notice("outliers_categories", template),))
    _, q = fitted_distances(axes)
    return limits_for(axes.model, axes.kept, q, level)


def limits_for(model: Model, kept: int, q: Floats, level: float) -> Limits:
    require_level(level)
    if model.rows < MIN_ROWS:
        template = N_("With {rows} rows, no row can stand out from the others. Add more rows.")
        return Limits(None, None, (Notice("outliers_few_rows", template, {"rows": model.rows}),))
    if kept == model.rows - 1:
        template = N_(
            "The kept components fit each of the {rows} rows exactly, so no row can stand out. "
            "Keep fewer components to look for odd rows."
        )
        return Limits(None, None, (Notice("outliers_exact_fit", template, {"rows": model.rows}),))
    if model.effective_rows and model.effective_rows < ROWS_PER_COMPONENT * len(model.eigenvalues):
        template = N_(
            "The weighted rows are worth only {rows} equal ones. That is too few for limits: a "
            "light row would lie past them just for having had no say in the axes."
        )
        values = {"rows": round(model.effective_rows)}
        return Limits(None, None, (Notice("outliers_weights", template, values),))
    t2 = fitted_t2_limit(model.sample_size, kept, level)
    if kept == len(model.eigenvalues):
        template = N_(
            "Every component is kept, so nothing is left over and there is no Q. "
            "Only T² can flag a row."
        )
        return Limits(t2, None, (Notice("outliers_no_q", template),))
    return Limits(t2, _q_limit(model.sample_size, model.eigenvalues[kept:], q, level))


def new_row_t2_limit(rows: float, kept: int, level: float) -> float:
    """k(n² − 1) / (n(n − k)) · F(k, n − k), which allows for the estimated mean and variances."""
    from scipy.special import fdtri

    factor = kept * (rows**2 - 1) / (rows * (rows - kept))
    return float(factor * fdtri(kept, rows - kept, level))


def require_level(level: float) -> None:
    if not 0.5 <= level < 1:
        template = N_("The level must be at least 0.5 and below 1, such as 0.95, not {value}.")
        raise refusal("bad_level", template, value=level)


def _q_limit(rows: float, dropped: Floats, q: Floats, level: float) -> float:
    """The quantile of Q = (n − 1)²/n · Σ λ·u², for a random unit vector u and the dropped λ.

    Where rows differ in noise by more than normal rows would, the limit widens in proportion.
    """
    from scipy.optimize import brentq

    dimensions = rows - 1
    largest = dimensions**2 / rows * dropped[0]
    weights = dropped / dropped[0]
    counts = np.append(np.ones(len(weights)), dimensions - len(weights))

    def excess(limit: float) -> float:
        # With u = g/|g| for normal g, Σ w·u² < limit exactly when Σ (w − limit)·g² < 0.
        return _probability_negative(np.append(weights, 0) - limit, counts) - level

    mean = weights.sum() / dimensions
    low, high = mean * EDGE, 1 - EDGE
    quantile = high if excess(high) <= 0 else brentq(excess, low, high, xtol=low)
    normal_spread = np.sqrt(2 * (weights @ weights / dimensions - mean**2) / (dimensions + 2))
    capped = np.minimum(q, np.quantile(q, WINSOR_QUANTILE, method="lower")) / largest
    widened = mean + (quantile - mean) * max(1, capped.std() / normal_spread)
    return float(largest * max(quantile, widened))


def _probability_negative(weights: Floats, counts: Floats) -> float:
    """P(Σ weight·χ²(count) < 0) for weights of both signs, by the saddlepoint approximation."""
    from scipy.optimize import brentq
    from scipy.special import ndtr

    def slopes(point: float) -> Floats:
        return weights / (1 - 2 * point * weights)

    poles = (1 - EDGE) / (2 * weights.min()), (1 - EDGE) / (2 * weights.max())
    saddle = brentq(lambda point: counts @ slopes(point), *poles)
    signed_root = np.sign(saddle) * np.sqrt(abs(counts @ np.log1p(-2 * saddle * weights)))
    if abs(signed_root) < AT_THE_MEAN:
        return 0.5
    curvature = saddle * np.sqrt(2 * counts @ slopes(saddle) ** 2)
    return float(ndtr(signed_root + np.log(curvature / signed_root) / signed_root))
