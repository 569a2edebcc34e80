"""The one pipeline from a table to a result, used by the app, the command and the report."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pca_core.advice import (
    advice,
    foreign_in_row_sums,
    off_scale_answers,
    unordered_answers,
    with_working_remedy,
)
from pca_core.arrays import Floats, Mask
from pca_core.axes import Axes, above_noise, noise_thresholds, resolve_axes
from pca_core.fitted import (
    AnyTable,
    Fit,
    SavedModel,
    matrix_folds,
    new_row_limits,
    prepared_rows,
)
from pca_core.fitting import Model, fit
from pca_core.jacobi import single_fit
from pca_core.notices import N_, InputError, Notice, refusal
from pca_core.preparation import (
    Block,
    Changes,
    InMemoryRows,
    Matrix,
    RowSample,
    Timeline,
    find_timeline,
    lag_correlation,
    prepare,
    recipe_notices,
    row_weights,
    settings_for,
)
from pca_core.progress import Progress, stretch
from pca_core.settings import Settings
from pca_core.tables import Table, table_from_frame

SERIAL_COMPONENTS = 3


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """A fitted table. Only `axes`, and what follows from them, depend on how many are kept."""

    table: Table
    settings: Settings
    matrix: Matrix
    fit: Fit
    notices: tuple[Notice, ...]
    index: pd.Index | None = None
    """That of the DataFrame that was analysed."""
    _noise: list[Floats] = field(default_factory=list, repr=False)
    """Found once, and shared with every other view of this fit."""

    def __repr__(self) -> str:
        rows, columns = self.matrix.values.shape
        return (
            f"<Analysis of {rows} rows × {columns} columns: {self.kept} of {self.axes.total} "
            f"components keep {self.kept_share:.1%} of the variance>"
        )

    def _repr_html_(self) -> str:
        """Return the explorer. What draws it is loaded only now, when a notebook asks."""
        from pca_lens.notebook import explore

        return explore(self).html

    @property
    def model(self) -> Model:
        return self.fit.model

    @cached_property
    def axes(self) -> Axes:
        variables, rows = self.fit.variables, self.matrix.values
        axes = resolve_axes(self.model, variables, self.settings, self.above_noise, rows)
        return replace(axes, row_weights=self.matrix.weights)

    @cached_property
    def timeline(self) -> Timeline | None:
        """The time and unit of every row of the table, as named or else as its dates show."""
        return find_timeline(self.table, self.settings)

    @cached_property
    def lag_correlation(self) -> float:
        """How far the leading scores follow the row before; 0 if the settings name no order."""
        if not (timeline := self.matrix.timeline):
            return 0.0
        leading = min(SERIAL_COMPONENTS, len(self.model.eigenvalues))
        return lag_correlation(timeline, self.model.scores_of(self.matrix.values, leading))

    @cached_property
    def row_weights(self) -> Floats | None:
        """The weight of every row of the table, and 0 for one that has none."""
        column = self.settings.weights
        return np.fmax(row_weights(self.table, column), 0) if column else None

    @property
    def kept(self) -> int:
        return self.axes.kept

    @property
    def kept_share(self) -> float:
        return self.axes.kept_share

    @property
    def supplementary(self) -> tuple[str, ...]:
        """Numeric columns that are set beside the axes without shaping them."""
        columns = self.table.variables
        left_out = columns.is_kind("measurement") & columns.is_named(self.settings.left_out_columns)
        is_design = columns.is_named(self.settings.design_columns)
        return columns.names_where((columns.is_kind("supplementary") | left_out) & ~is_design)

    @property
    def groupings(self) -> tuple[str, ...]:
        """Columns of groups that are outside the analysis."""
        columns = self.table.variables
        analysed = columns.is_named(self.fit.preparation.categories)
        return columns.names_where(columns.is_kind("group", "category") & ~analysed)

    def cells(self, column: str) -> pd.Series:
        """Return any column of the table, in the analysed rows."""
        return self.table.frame[column].iloc[self.matrix.rows]

    def scores(self, components: int | None = None) -> Floats:
        """The analysed rows on this many leading axes, or on all of them."""
        return self.axes.scores(components)

    def score_frame(self, components: int | None = None) -> pd.DataFrame:
        """The analysed rows on the kept axes, or on this many.

        They keep a DataFrame's index. Those of a file have their names, or else their positions.
        """
        rows, label = self.matrix.rows, self.table.schema.label
        if self.index is None and label is not None:
            index = pd.Index(self.table.row_names(rows), name=label)
        else:
            index = (self.table.frame.index if self.index is None else self.index)[rows]
        return self.axes.frame(self.scores(components or self.kept), index)

    def loading_frame(self, components: int | None = None) -> pd.DataFrame:
        """Each analysed column's loadings on the kept axes, or on this many."""
        loadings = self.axes.loadings[:, : components or self.kept]
        return self.axes.frame(loadings.copy(), list(self.axes.columns))

    def transform(
        self, table: AnyTable, components: int | None = None, *, sparse_rows: bool = False
    ) -> Floats:
        """Scores of other rows, which are read and prepared as the fitted ones were.

        Parameters
        ----------
        table : Table, DataFrame, path or bytes, or an array if one was fitted
            Columns are matched by name, in any order. A gap is estimated from its row. Where
            changes are analysed, a row with no earlier one gets NaN.
        components : int, optional
            How many leading axes; all of them by default.
        sparse_rows : bool
            Also place rows that are more than half empty.

        Raises
        ------
        InputError
            If a column is absent, or any row has no place. `project` places the other rows.
        """
        placing = self.fit.leading(self.axes.exported)
        read = placing.read(table)
        block, notices = prepared_rows(placing, read, sparse_rows)
        changes = placing.preparation.step(Changes)
        has_place = (
            changes.timeline(read).previous >= 0 if changes else np.ones(len(read.frame), bool)
        )
        if len(block) < has_place.sum():
            raise InputError(next(notice for notice in notices if notice.code != "new_rows_first"))
        placed = self.axes.scores(components, block.values)
        scores = np.full((len(has_place), placed.shape[1]), np.nan)
        scores[has_place] = placed
        return scores

    def left_out_rows(self, only_odd: bool = False) -> tuple[NDArray[np.intp], Floats]:
        """The positions and the prepared values of the unused rows that can be placed.

        With `only_odd`, they are those that a robust fit set aside.
        """
        if only_odd and self.matrix.odd is None:
            return self.matrix.rows[:0], self.matrix.values[:0]
        index = self.table.frame.index
        block = self.placed(
            index.isin(self.matrix.odd_rows) if only_odd else ~index.isin(self.matrix.rows)
        )
        return block.rows, block.values

    def scores_with_odd_rows(self, components: int) -> pd.DataFrame:
        """The scores of the analysed rows and of those that a robust fit set aside, by position."""
        scores = self.axes.frame(self.scores(components), self.matrix.rows)
        rows, values = self.left_out_rows(only_odd=True)
        if not len(rows):
            return scores
        odd = self.axes.frame(self.axes.scores(components, values), rows)
        return pd.concat([scores, odd]).sort_index()

    def placed(self, rows: Mask) -> Block:
        """Those of the table's marked `rows` that have a place, prepared as new rows are."""
        if rows.any():
            with suppress(InputError):
                return prepared_rows(self.fit.leading(self.axes.exported), self.table, rows=rows)[0]
        return self.matrix.block.take(np.arange(0))

    def saved_model(self) -> SavedModel:
        """Return the model that `project` and `dump_model` take. It costs up to 50 refits."""
        limits = new_row_limits(self.model, self.kept, matrix_folds(self.matrix))
        return SavedModel.of(self.fit, self.axes, limits)

    def noise_levels(self, progress: Progress | None = None) -> Floats:
        """The eigenvalue that each component must pass to rise above noise."""
        if not self._noise:
            self._noise.append(noise_thresholds(self.matrix, self.model, progress))
        return self._noise[0]

    def above_noise(self, levels: Floats | None = None) -> tuple[int, ...]:
        """The components, from 0, that rise above noise; `levels` come from `noise_levels`."""
        levels = self.noise_levels() if levels is None else levels
        return above_noise(self.matrix, self.model, levels)

    def with_variance(self, share: float) -> Analysis:
        """The same fit, keeping this `share` of the variance."""
        return self.with_settings(replace(self.settings, variance=share, keep=None))

    def with_settings(self, settings: Settings) -> Analysis:
        """The same fit under `settings` that differ only in what they say of the axes."""
        if settings.for_fitting() != self.settings.for_fitting():
            raise refusal("needs_refit", N_("These settings need another fit. Use analyze."))
        return self if settings == self.settings else replace(self, settings=settings)

    def aligned_with(self, other: Analysis) -> Analysis:
        """Return this analysis with each axis that `other` also has pointing and named like it."""
        theirs = other.settings
        settings = replace(
            self.settings, flipped_axes=theirs.flipped_axes, axis_names=theirs.axis_names
        )
        alike = self.with_settings(settings)
        flipped, names = alike.axes.flips_like(other.axes), alike.axes.names_like(other.axes)
        return alike.with_settings(replace(settings, flipped_axes=flipped, axis_names=names))

    def to_dict(self) -> dict[str, Any]:
        """The result in JSON's types. `loadings` has a list for each column, over every axis."""
        filled = 0 if self.matrix.filled is None else int(self.matrix.filled.sum())
        rows = len(self.table.frame)
        summary = summarize(self.fit, self.axes, self.settings, rows, filled, self.notices)
        return summary | (
            {"odd_rows": (self.matrix.odd_rows + 1).tolist()} if self.matrix.odd else {}
        )


def analyze(
    table: Table | pd.DataFrame | NDArray[Any],
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> Analysis:
    """Prepare a table and find its principal components.

    Parameters
    ----------
    table : Table, DataFrame or 2-D array
        From `read_table`. A DataFrame's columns are given their roles first. An array's are all
        measurements, named V1, V2 and so on.
    settings : Settings, optional
        Taken literally. Without them the table gets its own: the defaults, or the routine for gene
        counts if its file shows that it holds them.
    progress : callable, optional
        Is told the share of the work that is done, and may raise to stop it.

    Raises
    ------
    InputError
        If the table cannot be analysed so. Its `notice.remedy` may hold the remedy.

    Examples
    --------
    >>> analysis = analyze(read_table("data/wine.csv"), Settings(variance=0.8))
    >>> analysis.kept
    5
    """
    index = table.index if isinstance(table, pd.DataFrame) else None
    if not isinstance(table, Table):
        table = table_from_frame(table)
        index = None if index is None else index.delete(list(table.summary_rows))
    settings = settings or settings_for(table.schema)
    unordered = unordered_answers(table, settings)
    try:
        matrix = prepare(table, settings, stretch(progress, 0, 0.3))
    except InputError as error:
        reason = unordered if len(table.measurements) < 2 else None
        raise InputError(with_working_remedy(reason or error.notice, table, settings)) from None
    standardize = matrix.preparation.standardize
    with single_fit():
        model = fit(matrix.values, standardize, stretch(progress, 0.3, 1), matrix.weights)
    fitted = Fit.of(table.schema, matrix.preparation, model, matrix.columns)
    notices = (
        *table.notices,
        *recipe_notices(table.schema, settings),
        *filter(None, [unordered]),
        *matrix.notices,
        *(matrix.odd.notices(table, fitted.model) if matrix.odd else ()),
        *filter(
            None,
            [check(table, matrix, settings) for check in (off_scale_answers, foreign_in_row_sums)],
        ),
        *advice(fitted, settings, InMemoryRows(matrix.block), RowSample.of(matrix.block)),
    )
    notices = tuple(with_working_remedy(notice, table, settings) for notice in notices)
    return Analysis(table, settings, matrix, fitted, notices, index)


def summarize(
    fitted: Fit,
    axes: Axes,
    settings: Settings,
    rows_read: int,
    filled: int,
    notices: Iterable[Notice],
) -> dict[str, Any]:
    """Return the result of an analysis or a stream in JSON's types."""
    model = fitted.model
    summary = {
        "rows_read": int(rows_read),
        "rows_used": int(model.rows),
        "columns": list(axes.columns),
        "standardized": bool(model.standardized),
        "variance": float(settings.variance),
        "logged": list(fitted.preparation.logged(axes.columns)),
        "cells_filled": filled,
        "eigenvalues": model.eigenvalues.tolist(),
        "explained": model.explained.tolist(),
        "kept": int(axes.kept),
        "kept_share": axes.kept_share,
        "axes": list(axes.names),
        "loadings": axes.loadings.tolist(),
        "notices": [
            {"code": notice.code, "level": notice.level, "text": notice.text} for notice in notices
        ],
    }
    if settings.rotate:
        summary["rotated_loadings"] = axes.pattern[:, : axes.kept].tolist()
    return summary
