"""How far a row lies within the kept components (T²), and how far off them (Q)."""

import numpy as np

from pca_core.arrays import Floats, Mask
from pca_core.fitting import Model
from pca_core.preparation import expected_cells, shrinkage_factors

MAX_IMPUTATION_RANK = 10
Q_ROUNDING = 1e-24
"""Of the total variance. Where columns sum to another, Q holds no more than this."""
ABOVE_ONE = 1 + 1e-9
"""Leaves room for rounding."""
BATCH_CELLS = 1_000_000


def distances(
    model: Model, values: Floats, kept: int, estimated: Mask | None = None
) -> tuple[Floats, Floats]:
    """T² and Q of complete, prepared rows.

    Cells that are `estimated` add next to nothing to Q, so the others then stand for the whole row.
    """
    scores = model.scores_of(values, kept)
    t2, q = scores**2 @ (1 / model.eigenvalues[:kept]), np.zeros(len(values))
    if kept == len(model.mean):
        return t2, q
    step = max(1, BATCH_CELLS // len(model.mean))
    for start in range(0, len(values), step):
        rows = slice(start, start + step)
        off = (values[rows] - model.mean) / model.scale - scores[rows] @ model.loadings[:, :kept].T
        q[rows] = np.einsum("ij,ij->i", off, off)
    return t2, q if estimated is None else q / np.maximum(
        1 - estimated.mean(axis=1), 1 / len(model.mean)
    )


def fitted_t2_limit(rows: float, kept: int, level: float) -> float:
    """Return the T² limit for a fitted row.

    (n − 1)²/n · Beta(k/2, (n − k − 1)/2). With k = n − 1 every fitted row has the largest T².
    """
    from scipy.special import betaincinv

    share = betaincinv(kept / 2, (rows - kept - 1) / 2, level) if kept < rows - 1 else ABOVE_ONE
    return float((rows - 1) ** 2 / rows * share)


def impute_from_model(model: Model, values: Floats) -> Floats:
    """Prepared rows with each NaN estimated from the rest of its row, by the model's axes."""
    missing = np.isnan(values)
    if not missing.any():
        return values
    rank = min(MAX_IMPUTATION_RANK, model.loadings.shape[1], len(model.eigenvalues) - 1)
    centred = np.where(missing, 0.0, (values - model.mean) / model.scale)
    if rank:
        shrinkage = shrinkage_factors(
            model.eigenvalues[:rank], float(model.eigenvalues[rank:].mean())
        )
        centred = expected_cells(centred, missing * 1.0, model.loadings[:, :rank], shrinkage)
    return np.where(missing, model.mean + centred * model.scale, values)
