"""Which rows are odd, and which columns make them so."""

import numpy as np
import pandas as pd

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.diagnostics.limits import fitted_distances, limits_for
from pca_core.notices import N_, refusal


def outliers(analysis: Analysis, level: float = 0.95) -> pd.DataFrame:
    """t2, q, t2_beyond and q_beyond for each analysed row, indexed by its position in the table.

    Parameters
    ----------
    analysis : Analysis
        T² is the distance within its kept components, and Q the distance off them.
    level : float
        The chance that an ordinary row stays within each limit.
    """
    t2, q = fitted_distances(analysis)
    limits = limits_for(analysis.model, analysis.kept, q, level)
    return pd.DataFrame(
        {
            "t2": t2,
            "q": q,
            "t2_beyond": t2 > (limits.t2 or np.inf),
            "q_beyond": q > (limits.q or np.inf),
        },
        index=analysis.matrix.rows,
    )


def explain_row(analysis: Analysis, position: int) -> pd.DataFrame:
    """Each column's part in one row's T² and Q, largest first in the distance that is more unusual.

    `expected` is the value rebuilt from the kept components, which Q measures against. T² measures
    against `average`. `filled` marks an `actual` that is itself an estimate.
    """
    matrix, model, kept = analysis.matrix, analysis.model, analysis.kept
    found = np.flatnonzero(matrix.rows == position)
    if not found.size:
        raise refusal("row_not_used", N_("Row {row} is not in the analysis."), row=position + 1)
    row = int(found[0])
    scores = model.scores_of(matrix.values[[row]])[0]
    # Turning the standard scores back to the columns splits T² into parts that cannot be negative.
    t2_parts = (model.loadings[:, :kept] @ (scores / np.sqrt(model.eigenvalues))[:kept]) ** 2
    q_parts = (model.loadings[:, kept:] @ scores[kept:]) ** 2
    expected = model.rebuilt_from(scores[None, :kept])[0]
    explanation = pd.DataFrame(
        {
            "actual": matrix.in_own_units(matrix.values[row]),
            "expected": matrix.in_own_units(expected),
            "q_share": _shares(q_parts),
            "t2_share": _shares(t2_parts),
            "average": matrix.in_own_units(model.mean),
            "filled": False if matrix.filled is None else matrix.filled[row],
        },
        index=list(matrix.columns),
    )
    t2, q = fitted_distances(analysis)
    limits = limits_for(model, kept, q, 0.95)
    q_leads = limits.q and limits.t2 and q[row] / limits.q > t2[row] / limits.t2
    order = "q_share" if q_leads else "t2_share"
    return explanation.sort_values(order, ascending=False, kind="stable")


def _shares(parts: Floats) -> Floats:
    return parts / float(parts.sum() or 1)
