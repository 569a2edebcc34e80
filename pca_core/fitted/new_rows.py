"""Rows that were not fitted, placed on the same axes."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pca_core.arrays import Mask
from pca_core.axes import Axes
from pca_core.fitted.distances import distances, impute_from_model
from pca_core.fitted.fit import AnyTable, Fit
from pca_core.fitted.held_out import MIN_ROWS, Limits
from pca_core.notices import N_, InputError, Nn_, Notice, Phrase, Template, Value
from pca_core.preparation import MISSING_ROW_TESTS, Block, Indicators, MarkedCells
from pca_core.tables import Table

_REFUSED = Nn_(
    "{count} row has no place, because {reason} (see {columns}). Row: {rows}.",
    "{count} rows have no place, because {reason} (see {columns}). Rows: {rows}.",
)
_FIRST = Nn_(
    "{count} row has no place, because it has no earlier row to change from. Row: {rows}.",
    "{count} rows have no place, because they have no earlier row to change from. Rows: {rows}.",
)
_SPARSE = Nn_(
    "{count} row has no place, because it is more than half empty ({cells} in {columns}). "
    "Row: {rows}.",
    "{count} rows have no place, because they are more than half empty ({cells} in "
    "{columns}). Rows: {rows}.",
)
_ESTIMATED = Nn_(
    "{count} row was placed by its measured values, in spite of {cells} in {columns}. Row: {rows}.",
    "{count} rows were placed by their measured values, in spite of {cells} in {columns}. "
    "Rows: {rows}.",
)
_UNSEEN = Nn_(
    "{count} row has a level of {columns} that the model has not seen, and leans towards none "
    "there. Row: {rows}.",
    "{count} rows have levels of {columns} that the model has not seen, and lean towards none "
    "there. Rows: {rows}.",
)


@dataclass(frozen=True, eq=False)
class SavedModel:
    """All that placing new rows needs, and what a model file holds."""

    fit: Fit
    axes: Axes
    limits: Limits

    @classmethod
    def of(cls, fit: Fit, axes: Axes, limits: Limits) -> "SavedModel":
        """Return the model without the rows, and without the axes that would help rebuild them."""
        fit = fit.leading(axes.exported)
        return cls(fit, replace(axes, model=fit.model, rows=None, row_weights=None), limits)

    @property
    def columns(self) -> tuple[str, ...]:
        """The columns that a table of new rows must have."""
        return self.fit.preparation.needed_columns


@dataclass(frozen=True, eq=False)
class Placed:
    table: Table
    """The new rows as they were read."""
    frame: pd.DataFrame
    """Scores under the axes' names, then t2, q and unlike, indexed by position in the table."""
    notices: tuple[Notice, ...]
    """The table's own, then those that name every row with gaps or without a place."""


def project(saved: SavedModel, rows: AnyTable) -> Placed:
    """Place each row that has at least half of the model's columns, matched by name.

    Parameters
    ----------
    saved : SavedModel
        From `load_model` or `Analysis.saved_model`.
    rows : Table, DataFrame, path or bytes
        They are read as the fitted table was, and go through the same steps.
    """
    axes, limits, table = saved.axes, saved.limits, saved.fit.read(rows)
    block, notices = prepared_rows(saved.fit, table)
    t2, q = distances(saved.fit.model, block.values, axes.kept, block.filled)
    frame = axes.frame(axes.scores(axes.exported, block.values), block.rows)
    unlike = (t2 > (limits.t2 or np.inf)) | (q > (limits.q or np.inf))
    frame = pd.concat(
        [frame, pd.DataFrame({"t2": t2, "q": q, "unlike": unlike}, frame.index)], axis=1
    )
    if limits.t2 is None:
        text = N_("A model of fewer than {least} rows cannot tell which new rows are odd.")
        notices += (Notice("new_rows_no_limits", text, {"least": MIN_ROWS}, level="doubt"),)
    return Placed(table, frame, (*table.notices, *notices))


def prepared_rows(
    fit: Fit, table: Table, sparse_rows: bool = False, rows: Mask | None = None
) -> tuple[Block, tuple[Notice, ...]]:
    """The rows, or the marked `rows`, that have a place, prepared. Refuses if there is none."""
    source, notices = fit.preparation.block_of(table, rows), []
    if len(source) < (len(table.frame) if rows is None else rows.sum()):
        first = np.flatnonzero(~table.frame.index.isin(source.rows) & (rows is None or rows))
        values: dict[str, Value] = {"count": len(first), "rows": table.listed_rows(first)}
        notices.append(Notice("new_rows_first", _FIRST, values, level="changed"))
    holes = np.isnan(source.values)
    sparse = MISSING_ROW_TESTS["sparse"](holes.sum(axis=1), len(source.columns)) & (not sparse_rows)
    notices += _row_notices("sparse", _SPARSE, MarkedCells.of(source, holes, sparse))
    block = source.take(~sparse)
    for step in fit.preparation.steps:
        block = step.apply(block)
        if block.invalid is not None:
            invalid = MarkedCells.of(block, block.invalid)
            notices += _row_notices("refused", _REFUSED, invalid, reason=step.requirement())
            block = block.take(block.invalid.sum(axis=1) == 0)
    if not len(block):
        raise InputError(notices[-1])
    placed = source.take(np.isin(source.rows, block.rows))
    notices += _row_notices(
        "estimated", _ESTIMATED, MarkedCells.of(placed, np.isnan(placed.values))
    )
    notices += _row_notices("unseen", _UNSEEN, MarkedCells.of(placed, _unseen_levels(fit, placed)))
    estimated = np.isnan(block.measured())
    block = replace(block, values=impute_from_model(fit.model, block.values), filled=estimated)
    return block, tuple(notices)


def _unseen_levels(fit: Fit, block: Block) -> Mask:
    unseen, indicators = np.zeros(block.values.shape, bool), fit.preparation.step(Indicators)
    for category in indicators.categories if indicators else ():
        codes = np.flatnonzero(np.less(category.places(block.levels[category.name]), 0))
        column = block.columns.index(category.name)
        unseen[:, column] = np.isin(block.values[:, column], codes)
    return unseen


def _row_notices(
    kind: str, wording: Template, marked: MarkedCells, **more: Phrase
) -> Iterator[Notice]:
    if marked.rows:
        yield Notice(f"new_rows_{kind}", wording, marked.notice_values() | more, level="changed")
