"""Which rows are odd, and which columns make them so."""

import numpy as np
import pandas as pd

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.diagnostics.expected import expectation
from pca_core.diagnostics.limits import fitted_distances, limits_for, outlier_limits
from pca_core.fitted import Limits, distances
from pca_core.fitting import Model
from pca_core.notices import N_, refusal
from pca_core.preparation import Block


def outliers(analysis: Analysis, level: float = 0.95) -> pd.DataFrame:
    """t2, q, t2_beyond and q_beyond for each analysed row, indexed by its position in the table.

    Parameters
    ----------
    analysis : Analysis
        T² is the distance within its kept components, and Q the distance off them.
    level : float
        The chance that an ordinary row stays within each limit.
    """
    t2, q = fitted_distances(analysis.axes)
    limits = outlier_limits(analysis.axes, level)
    return pd.DataFrame(
        {
            "t2": t2,
            "q": q,
            "t2_beyond": t2 > (limits.t2 or np.inf),
            "q_beyond": q > (limits.q or np.inf),
        },
        index=analysis.matrix.rows,
    )


def odd_distances(analysis: Analysis) -> pd.DataFrame:
    """t2 and q of the rows that a robust fit set aside, indexed by position in the table."""
    block = analysis.placed(analysis.table.frame.index.isin(analysis.matrix.odd_rows))
    if not len(block):
        return pd.DataFrame(columns=["t2", "q"], dtype=np.float64)
    t2, q = distances(analysis.model, block.values, analysis.kept, block.filled)
    return pd.DataFrame({"t2": t2, "q": q}, block.rows)


def distance_parts(model: Model, kept: int, values: Floats) -> dict[str, Floats]:
    """Each column's part in the t2 and in the q of these prepared rows together."""
    scores, loadings = model.scores_of(values, kept), model.loadings[:, :kept]
    # Turning the standard scores back to the columns splits T² into parts that cannot be negative.
    within = scores / np.sqrt(model.eigenvalues[:kept]) @ loadings.T
    off = (values - model.mean) / model.scale - scores @ loadings.T
    return {"t2": (within**2).sum(axis=0), "q": (off**2).sum(axis=0)}


def excess(distances: pd.DataFrame, limits: Limits) -> pd.Series:
    """Each row's larger distance, as a multiple of its limit or, without limits, of its mean."""
    t2, q = distances["t2"], distances["q"]
    if limits.t2 is None:
        return np.maximum(t2 / t2.mean(), q / (q.mean() or np.inf))
    return np.maximum(t2 / limits.t2, q / (limits.q or np.inf))


def explain_row(analysis: Analysis, position: int) -> pd.DataFrame:
    """Each column's part in one row's T² and Q.

    Parameters
    ----------
    analysis : Analysis
    position : int
        The row's, in the table. It is analysed, or was set aside by a robust fit.

    Returns
    -------
    DataFrame
        `expected` is predicted from the other rows and the row's other cells, and `suspect` marks
        an `actual` that is far from it. Suspects come first, then the largest parts of the more
        unusual distance. `filled` marks an `actual` that is itself an estimate. A column of
        categories has the row's `level` instead of numbers.
    """
    matrix, model, kept = analysis.matrix, analysis.model, analysis.kept
    row, variables = _prepared_row(analysis, position), analysis.axes.variables
    parts = distance_parts(model, kept, row.values)
    t2_parts, q_parts = parts["t2"], parts["q"] * (kept < analysis.axes.total)
    explanation = variables.sum_by_source(np.column_stack([_shares(q_parts), _shares(t2_parts)]))
    explanation.columns = ["q_share", "t2_share"]

    numeric = ~variables.is_level
    filled = np.zeros_like(numeric) if row.filled is None else row.filled[0]
    tied = matrix.preparation.mixes_columns
    others = matrix.values[matrix.rows != position]
    expected = expectation(others, row.values[0], numeric & ~filled, tied)
    numbers = {"actual": row.values[0], "expected": expected.values, "average": model.mean}
    for name, values in numbers.items():
        explanation[name] = pd.Series(matrix.in_own_units(values), matrix.columns)[numeric]
    suspects = [matrix.columns[column] for column in expected.suspects]
    explanation["suspect"] = explanation.index.isin(suspects)
    explanation["filled"] = variables.sum_by_source(filled.astype(np.float64))[0] > 0
    if variables.is_level.any():
        cells = analysis.table.frame[list(matrix.preparation.categories)]
        explanation["level"] = cells.iloc[position].astype("str")

    limits = limits_for(model, kept, fitted_distances(analysis.axes)[1], 0.95)
    (t2,), (q,) = distances(model, row.values, kept, row.filled)
    q_leads = limits.q and limits.t2 and q / limits.q > t2 / limits.t2
    rest = explanation.drop(index=suspects)["q_share" if q_leads else "t2_share"]
    return explanation.loc[[*suspects, *rest.sort_values(ascending=False, kind="stable").index]]


def row_residual(analysis: Analysis, position: int) -> tuple[Floats, Floats]:
    """What the kept components leave of a row, as prepared, and its usual size in each column.

    Parameters are those of `explain_row`.
    """
    model, row = analysis.model, _prepared_row(analysis, position).values
    residual = (row - model.rebuilt_from(model.scores_of(row, analysis.kept)))[0]
    return residual, model.spread * np.sqrt(1 - analysis.axes.communalities)


def _prepared_row(analysis: Analysis, position: int) -> Block:
    block = analysis.matrix.block
    if position in analysis.matrix.odd_rows:
        block = analysis.placed(analysis.table.frame.index.isin([position]))
    found = np.flatnonzero(block.rows == position)
    if not found.size:
        raise refusal("row_not_used", N_("Row {row} is not in the analysis."), row=position + 1)
    return block.take(found)


def _shares(parts: Floats) -> Floats:
    return parts / float(parts.sum() or 1)
