"""How columns relate to each other, and how those outside the analysis relate to the axes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.axes import Axes
from pca_core.diagnostics.groups import ALPHA, groupings_to_test
from pca_core.diagnostics.partition import partition_by
from pca_core.fitting import Moments, constant_columns
from pca_core.preparation import RemoveEffect, read_times

MIN_ROWS = 3
AXES_RELATED = (5, 10)
"""At least and at most: a batch effect often lies past the kept components."""
MIN_SHARE = 0.05
"""On a long table, the slightest relation is beyond chance."""
ROWS_PER_DATE = 3
"""With so many on average, a date is a batch, whose effect need not be a trend."""


@dataclass(frozen=True, eq=False)
class Relation:
    """How one outside column goes with each leading axis, on the rows that have a value."""

    column: str
    kind: Literal["groups", "number", "time"]
    measure: Floats
    """η² for groups; otherwise the correlation."""
    rows: int
    df: int
    """1 for a line; for groups, their number less one."""
    sample_size: float | None
    """How many equal, independent rows these are worth; None if that is not known."""

    @property
    def share(self) -> Floats:
        """The explained share of each axis's variance: η² or r²."""
        return self.measure if self.kind == "groups" else self.measure**2

    @property
    def adjusted_share(self) -> Floats:
        """The `share` less what so many groups would get by chance: adjusted R², and at least 0."""
        return np.maximum(1 - (1 - self.share) * (self.rows - 1) / self._residual_df, 0)

    @property
    def p(self) -> Floats:
        """The uncorrected p of the F test; NaN without a `sample_size`."""
        from scipy.special import betaincc

        residual_df = max(self.sample_size - 1 - self.df, 1e-9) if self.sample_size else np.nan
        return np.asarray(betaincc(self.df / 2, residual_df / 2, self.share))

    @property
    def _residual_df(self) -> int:
        return self.rows - 1 - self.df


def column_correlations(axes: Axes, columns: Sequence[int]) -> Floats:
    """The correlation matrix of these columns of the matrix, as analysed."""
    moments = Moments.of(axes.values[:, list(columns)], weights=axes.row_weights)
    return np.clip(moments.correlation, -1, 1)


def supplementary_correlations(analysis: Analysis, components: int | None = None) -> pd.DataFrame:
    """Correlate each supplementary column that varies with each axis, on its measured rows.

    Parameters
    ----------
    analysis : Analysis
    components : int, optional
        How many leading axes; the kept ones by default.
    """
    scores = analysis.scores(components or analysis.kept)
    weights, names = analysis.matrix.weights, analysis.supplementary
    found = (_numeric_relation(analysis.cells(name), scores, weights) for name in names)
    rows = {relation.column: relation.measure for relation in found if relation}
    axes = list(analysis.axes.names[: scores.shape[1]])
    return pd.DataFrame(list(rows.values()), index=list(rows), columns=axes, dtype=float)


def outside_relations(analysis: Analysis) -> tuple[Relation, ...]:
    """How the `analysis`'s leading axes go with each outside column of groups, numbers or dates.

    The strongest comes first. Columns that do not vary, or that name each row, are passed over.
    """
    least, most = AXES_RELATED
    scores = analysis.scores(min(max(analysis.kept, least), most, analysis.axes.total))
    found = (
        relate(analysis.cells(name), scores, analysis.matrix.weights)
        for relate, names in (
            (_group_relation, groupings_to_test(analysis)),
            (_numeric_relation, analysis.supplementary),
            (_date_relation, analysis.table.columns_with("date")),
        )
        for name in names
        # The removal has set how these go with the axes.
        if name not in analysis.settings.covariates
    )
    relations = sorted(filter(None, found), key=lambda relation: -relation.adjusted_share.max())
    if analysis.lag_correlation:
        return tuple(replace(relation, sample_size=None) for relation in relations)
    if removal := analysis.fit.preparation.step(RemoveEffect):
        used = sum(max(len(term.levels) - 1, 1) for term in removal.effects)
        sizes = (max((relation.sample_size or 0) - used, 1) for relation in relations)
        relations = [
            replace(one, sample_size=size) for one, size in zip(relations, sizes, strict=True)
        ]
    return tuple(relations)


def clear_relations(relations: Sequence[Relation]) -> dict[str, list[int]]:
    """The axes with which each column goes, notably and beyond chance, if there are any.

    Bonferroni's correction allows for every column and axis among the `relations`.
    """
    tests = sum(len(relation.measure) for relation in relations)
    clear = {
        relation.column: np.flatnonzero(
            (relation.p * tests < ALPHA) & (relation.adjusted_share >= MIN_SHARE)
        )
        for relation in relations
    }
    return {column: axes.tolist() for column, axes in clear.items() if len(axes)}


def _group_relation(cells: pd.Series, scores: Floats, weights: Floats | None) -> Relation | None:
    groups, names = partition_by(cells, scores, weights)
    rows = len(groups.codes)
    if not 2 <= len(names) < rows:
        return None
    measure = groups.eta_squared(groups.between)
    # The group with the heaviest rows has the least sure centre, and sets the standard for all.
    squares = np.bincount(groups.codes, None if groups.weights is None else groups.weights**2)
    sample_size = float(groups.masses.sum() / (squares / groups.masses).max())
    return Relation(str(cells.name), "groups", measure, rows, len(names) - 1, sample_size)


def _numeric_relation(
    cells: pd.Series,
    scores: Floats,
    weights: Floats | None,
    kind: Literal["number", "time"] = "number",
) -> Relation | None:
    known = cells.notna().to_numpy()
    values = cells[known].to_numpy(dtype=np.float64)[:, None]
    if len(values) < MIN_ROWS or constant_columns(values)[0]:
        return None
    weights = None if weights is None else weights[known]
    moments = Moments.of(np.hstack([values, scores[known]]), weights=weights)
    measure = np.clip(moments.correlation[0, 1:], -1, 1)
    return Relation(str(cells.name), kind, measure, len(values), 1, moments.effective_rows)


def _date_relation(cells: pd.Series, scores: Floats, weights: Floats | None) -> Relation | None:
    if cells.count() < ROWS_PER_DATE * cells.nunique():
        times = pd.Series(read_times(cells).values, name=cells.name)
        if times.count() == cells.count():
            return _numeric_relation(times, scores, weights, "time")
    return _group_relation(cells, scores, weights)
