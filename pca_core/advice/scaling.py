"""Signs that another scaling would answer the person's question better."""

from itertools import compress

import numpy as np

from pca_core.arrays import Floats
from pca_core.fitted import Fit
from pca_core.notices import N_, Nn_, Notice, Remedy, Share
from pca_core.preparation import RowSample, name_mask
from pca_core.settings import Settings

DOMINANT_SPREAD = 3.0
"""Times the median spread of the other columns. Columns in one unit seldom differ so much."""
STRONG_SKEW = 2.0
MIN_TRIMMED_SKEW = 1.0
MIN_ROWS_FOR_SKEW = 10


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
    """Offer a logarithm for the columns whose long right tail it would really remove."""
    model, columns, sample = fit.model, rows.block.columns, rows.block.values
    if model.rows < MIN_ROWS_FOR_SKEW or settings.log is True:
        return None
    skew = _skewness(sample)
    logged = name_mask(columns, fit.preparation.logged(columns))
    skewed = (skew > STRONG_SKEW) & ~logged & (rows.lowest > 0)
    # One wild value, such as a typo, is no tail.
    skewed[skewed] = _skewness(np.sort(sample[:, skewed], axis=0)[:-1]) > MIN_TRIMMED_SKEW
    # Estimated cells can fall below zero; they are estimated afresh after a logarithm.
    tails = sample[:, skewed]
    logs = np.log(np.where(tails > 0, tails, model.mean[skewed].clip(min=np.finfo(float).tiny)))
    skewed[skewed] = np.abs(_skewness(logs)) < skew[skewed] / 2
    if not skewed.any():
        return None
    return Notice(
        "skewed",
        Nn_(
            "{count} column is strongly skewed, so a few large values steer the result: "
            "{columns}. A logarithm would even it out.",
            "{count} columns are strongly skewed, so a few large values steer the result: "
            "{columns}. A logarithm would even them out.",
        ),
        {"count": int(skewed.sum()), "columns": tuple(compress(columns, skewed))},
        Remedy(N_("Take the logarithm"), {"log": tuple(compress(columns, skewed | logged))}),
    )


def _skewness(values: Floats) -> Floats:
    scaled = values - values.mean(axis=0)
    spread = np.sqrt(np.einsum("ij,ij->j", scaled, scaled) / len(values))
    scaled /= np.where(spread > 0, spread, 1.0)
    return np.asarray(np.einsum("ij,ij,ij->j", scaled, scaled, scaled) / len(values))
