"""Signs that another scaling would answer the person's question better."""

from itertools import compress

import numpy as np

from pca_core.arrays import Floats, Mask, name_mask
from pca_core.fitted import Fit
from pca_core.fitting import Model
from pca_core.notices import N_, Nn_, Notice, Remedy, Share
from pca_core.preparation import RowSample
from pca_core.settings import Settings

DOMINANT_SPREAD = 3.0
"""Times the median spread of the other columns. Columns in one unit seldom differ so much."""
STRONG_SKEW = 2.0
MIN_TRIMMED_SKEW = 1.0
MIN_ROWS_FOR_SKEW = 10
MAX_CORE_AREA, MAX_CORE_SIDE = 0.07, 0.15
"""The core of a normal cloud takes up 0.25 of the plane with 100 rows, and 0.12 with 5,000."""
MIN_WIDENING = 1.5


def unit_dominates(fit: Fit) -> Notice | None:
    """Warn if one column makes most of an unstandardized PC1 because of its unit."""
    model, columns = fit.model, fit.model.columns or ()
    if fit.preparation.scales or not fit.preparation.invertible:
        return None
    weights = model.loadings[:, 0] ** 2
    top = int(weights.argmax())
    # A change of unit only shifts a logarithm, so it cannot be the cause there.
    if model.standardized or weights[top] <= 0.5 or columns[top] in fit.preparation.logged(columns):
        return None
    relative = model.spread / model.spread[top]
    if DOMINANT_SPREAD * np.median(np.delete(relative, top)) > 1:
        return None
    return Notice(
        "unit_dominates",
        N_(
            "{column} makes up {weight} of PC1, because in its unit it holds {share} of all the "
            "variance. Standardize to give every column the same say."
        ),
        {
            "column": columns[top],
            "weight": Share(weights[top]),
            "share": Share(1 / np.sum(relative**2)),
        },
        Remedy(N_("Standardize the columns"), settings={"standardize": True}),
        "doubt",
    )


def skewed_columns(fit: Fit, settings: Settings, rows: RowSample) -> Notice | None:
    """Offer a logarithm for the columns whose long right tail it would really remove.

    It is a doubt if those tails squash the projection.
    """
    model, columns, sample = fit.model, rows.block.columns, rows.block.values
    if model.rows < MIN_ROWS_FOR_SKEW or settings.log is True:
        return None
    skew = _skewness(sample)
    logged = name_mask(columns, fit.preparation.logged(columns))
    # Only then are the zeros replaced in the logged columns alone, and before they are moved.
    takes_zeros = not (fit.preparation.mixes_columns or settings.as_of or settings.log_offset)
    allowed = rows.lowest >= 0 if takes_zeros else rows.lowest > 0
    skewed = (skew > STRONG_SKEW) & ~logged & allowed
    # One wild value, such as a typo, is no tail.
    skewed[skewed] = _skewness(np.sort(sample[:, skewed], axis=0)[:-1]) > MIN_TRIMMED_SKEW
    tails = sample[:, skewed]
    logs = np.log(tails.clip(min=tails.min(axis=0, initial=np.inf, where=tails > 0) / 2))
    helped = np.abs(_skewness(logs)) < skew[skewed] / 2
    skewed[skewed] = helped
    if not skewed.any():
        return None
    changes: dict[str, object] = {"log": tuple(compress(columns, skewed | logged))}
    if (rows.lowest[skewed] == 0).any():
        changes["replace_zeros"] = True
    remedy, count = Remedy(N_("Take the logarithm"), changes), int(skewed.sum())
    if _tails_squash(model, sample, skewed, logs[:, helped]):
        wording = Nn_(
            "A few large values squash the other rows together. A logarithm of {count} skewed "
            "column, {column}, would spread them out.",
            "A few large values squash the other rows together. A logarithm of {count} skewed "
            "columns, such as {column}, would spread them out.",
        )
        pull = skewed * np.abs(model.loadings[:, :2]).max(axis=1) * skew
        return Notice(
            "skewed", wording, {"count": count, "column": columns[pull.argmax()]}, remedy, "doubt"
        )
    wording = Nn_(
        "{count} column is strongly skewed: {columns}. A logarithm would even it out.",
        "{count} columns are strongly skewed: {columns}. A logarithm would even them out.",
    )
    return Notice(
        "skewed", wording, {"count": count, "columns": tuple(compress(columns, skewed))}, remedy
    )


def _tails_squash(model: Model, sample: Floats, skewed: Mask, logs: Floats) -> bool:
    """Whether most rows lie in a small part of the plane, and would not with these logarithms."""
    sides = _core_sides(model, sample)
    if sides.prod() > MAX_CORE_AREA and sides.min() > MAX_CORE_SIDE:
        return False
    evened = sample.copy()
    evened[:, skewed] = logs / logs.std(axis=0) * model.spread[skewed]
    return bool(_core_sides(model, evened).prod() > MIN_WIDENING * sides.prod())


def _core_sides(model: Model, rows: Floats) -> Floats:
    """Return the share of each plotted axis that the middle 80% of the rows take up."""
    least, low, high, most = np.quantile(model.scores_of(rows, 2), [0, 0.1, 0.9, 1], axis=0)
    return np.asarray((high - low) / np.where(most > least, most - least, np.inf))


def _skewness(values: Floats) -> Floats:
    scaled = values - values.mean(axis=0)
    spread = np.sqrt(np.einsum("ij,ij->j", scaled, scaled) / len(values))
    scaled /= np.where(spread > 0, spread, 1.0)
    return np.asarray(np.einsum("ij,ij,ij->j", scaled, scaled, scaled) / len(values))
