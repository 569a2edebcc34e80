"""How columns relate to each other, and how those outside the analysis relate to the axes."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.axes import Axes
from pca_core.diagnostics.groups import ALPHA, groupings_to_test
from pca_core.diagnostics.partition import partition_by
from pca_core.fitting import Moments, constant_columns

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
        """The uncorrected p of the F test."""
        from scipy.special import betaincc

        return np.asarray(betaincc(self.df / 2, self._residual_df / 2, self.share))

    @property
    def _residual_df(self) -> int:
        return self.rows - 1 - self.df


def column_correlations(axes: Axes, columns: Sequence[int]) -> Floats:
    """The correlation matrix of these columns of the matrix, as analysed."""
    return np.clip(Moments.of(axes.values[:, list(columns)]).correlation, -1, 1)


def supplementary_correlations(analysis: Analysis, components: int | None = None) -> pd.DataFrame:
    """Correlate each supplementary column that varies with each axis, on its measured rows.

    Parameters
    ----------
    analysis : Analysis
    components : int, optional
        How many leading axes; the kept ones by default.
    """
    scores = analysis.scores(components or analysis.kept)
    found = (_numeric_relation(analysis.cells(name), scores) for name in analysis.supplementary)
    rows = {relation.column: relation.measure for relation in found if relation}
    names = list(analysis.axes.names[: scores.shape[1]])
    return pd.DataFrame(list(rows.values()), index=list(rows), columns=names, dtype=float)


def outside_relations(analysis: Analysis) -> tuple[Relation, ...]:
    """How the `analysis`'s leading axes go with each outside column of groups, numbers or dates.

    The strongest comes first. Columns that do not vary, or that name each row, are passed over.
    """
    least, most = AXES_RELATED
    scores = analysis.scores(min(max(analysis.kept, least), most, analysis.axes.total))
    found = (
        relate(analysis.cells(name), scores)
        for relate, names in (
            (_group_relation, groupings_to_test(analysis)),
            (_numeric_relation, analysis.supplementary),
            (_date_relation, analysis.table.columns_with("date")),
        )
        for name in names
    )
    return tuple(sorted(filter(None, found), key=lambda relation: -relation.adjusted_share.max()))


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


def _group_relation(cells: pd.Series, scores: Floats) -> Relation | None:
    groups, names = partition_by(cells, scores)
    rows = len(groups.codes)
    if not 2 <= len(names) < rows:
        return None
    measure = groups.eta_squared(groups.between)
    return Relation(str(cells.name), "groups", measure, rows, len(names) - 1)


def _numeric_relation(
    cells: pd.Series, scores: Floats, kind: Literal["number", "time"] = "number"
) -> Relation | None:
    known = cells.notna().to_numpy()
    values = cells[known].to_numpy(dtype=np.float64)[:, None]
    if len(values) < MIN_ROWS or constant_columns(values)[0]:
        return None
    measure = Moments.of(np.hstack([values, scores[known]])).correlation[0, 1:]
    return Relation(str(cells.name), kind, np.clip(measure, -1, 1), len(values), 1)


def _date_relation(cells: pd.Series, scores: Floats) -> Relation | None:
    if cells.count() >= ROWS_PER_DATE * cells.nunique() or (times := _times(cells)) is None:
        return _group_relation(cells, scores)
    return _numeric_relation(times, scores, "time")


def _times(cells: pd.Series) -> pd.Series | None:
    """Numbers that grow with time; None if the cells have no one format that pandas can name.

    Where day and month could be swapped, they are read so that the dates lie closest together.
    """
    if pd.api.types.is_numeric_dtype(cells):
        return cells
    text = cells.astype("str")
    readings = []
    for layout in "ISO8601", *_date_formats(text.dropna().iloc[0]):
        times = pd.to_datetime(text, format=layout, errors="coerce", utc=True)
        if times.count() == cells.count():
            readings.append((times - times.min()).dt.total_seconds())
            if layout == "ISO8601":
                break
    return min(readings, key=pd.Series.max, default=None)


def _date_formats(date: str) -> list[str]:
    with warnings.catch_warnings(action="ignore"):  # It warns when the day cannot come first.
        found = (guess_datetime_format(date, dayfirst=first) for first in (True, False))
        return [layout for layout in found if layout]
