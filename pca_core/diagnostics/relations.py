"""How columns relate to each other, and how those outside the analysis relate to the components."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.fitting import Moments, constant_columns

LEAST_ROWS = 3


def column_correlations(analysis: Analysis, columns: Sequence[int]) -> Floats:
    """The correlation matrix of these columns of the matrix, as analysed."""
    return np.clip(Moments.of(analysis.matrix.values[:, list(columns)]).correlation, -1, 1)


def supplementary_correlations(analysis: Analysis, components: int | None = None) -> pd.DataFrame:
    """Of each supplementary column that varies with each axis, on the rows that have a value.

    Parameters
    ----------
    analysis : Analysis
    components : int, optional
        How many leading axes; the kept ones by default.
    """
    scores = analysis.scores(components or analysis.kept)
    found = {}
    for name in analysis.supplementary:
        cells = analysis.table.frame[name].iloc[analysis.matrix.rows]
        known = cells.notna().to_numpy()
        if (
            known.sum() >= LEAST_ROWS
            and (r := _correlation(cells[known], scores[known])) is not None
        ):
            found[name] = r
    names = list(analysis.axes.names[: scores.shape[1]])
    return pd.DataFrame(list(found.values()), index=list(found), columns=names, dtype=float)


def outside_relations(analysis: Analysis, components: int) -> pd.DataFrame:
    """A correlation for each supplementary column and η² for each group, on the rows that have it.

    Left out: columns that do not vary, and groups so small that η² would be high by chance.
    """
    table = analysis.table
    scores = analysis.scores(min(components, len(analysis.model.eigenvalues)))
    found = {}
    for name in table.columns_with("group", "supplementary"):
        cells = table.frame[name].iloc[analysis.matrix.rows]
        known = cells.notna().to_numpy()
        if known.sum() < LEAST_ROWS:
            continue
        if table.roles[name] == "group":
            kind, strengths = "eta_squared", _eta_squared(cells[known], scores[known])
        else:
            kind, strengths = "correlation", _correlation(cells[known], scores[known])
        if strengths is not None:
            found[name] = [kind, *strengths]
    names = [f"PC{number}" for number in range(1, scores.shape[1] + 1)]
    return pd.DataFrame(list(found.values()), index=list(found), columns=["kind", *names])


def _correlation(cells: pd.Series, scores: Floats) -> Floats | None:
    values = cells.to_numpy(dtype=np.float64)[:, None]
    if constant_columns(values)[0]:
        return None
    return np.clip(Moments.of(np.hstack([values, scores])).correlation[0, 1:], -1, 1)


def _eta_squared(cells: pd.Series, scores: Floats) -> Floats | None:
    """The share of each component's variance that lies between the groups' means."""
    codes, groups = pd.factorize(cells)
    if not 2 <= len(groups) <= len(codes) / 2:
        return None
    centred = scores - scores.mean(axis=0)
    sums = np.column_stack([np.bincount(codes, weights=column) for column in centred.T])
    between = (sums**2 / np.bincount(codes)[:, None]).sum(axis=0)
    total = np.where(constant_columns(scores), np.inf, (centred**2).sum(axis=0))
    return np.asarray(np.minimum(between / total, 1))
