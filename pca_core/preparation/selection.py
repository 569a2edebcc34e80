"""Which rows and columns of a table enter the analysis, and why the others do not."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from pca_core.arrays import Mask
from pca_core.notices import N_, InputError, Level, Nn_, Notice, Remedy, Template, Value, refusal
from pca_core.preparation.block import Block
from pca_core.preparation.conditions import REMOVE_FILTER
from pca_core.preparation.counts import (
    MISSING_ROW_TESTS,
    ColumnCounts,
    MarkedCells,
    Missingness,
    missing_cells_phrase,
)
from pca_core.preparation.rows import RowSource
from pca_core.preparation.weighting import (
    NO_WEIGHTS,
    require_numbers,
    unweighted_notices,
    with_weight,
)
from pca_core.settings import Settings
from pca_core.tables import Schema, Variables

MIN_COMPLETE_PERCENT = 80
FILL_IN = Remedy(N_("Fill in the missing cells"), settings={"missing": "pca"})
PUT_BACK = Remedy(N_("Put the rows back"), settings={"left_out_rows": ()})
PUT_COLUMNS_BACK = Remedy(N_("Put the columns back"), settings={"left_out_columns": ()})


@dataclass(frozen=True, eq=False)
class Selection:
    """Part of a table, and the notices that account for the rest."""

    rows: RowSource
    keeps_constants: bool
    """A constant column still counts in its row's sum, or as a point of a spectrum."""
    notices: tuple[Notice, ...] = ()
    undo: Remedy | None = None
    """The way back to more rows, for a refusal that losing them may have caused."""
    wanted: RowSource | None = None
    """Before any row was left out for its gaps."""

    @property
    def counts(self) -> ColumnCounts:
        return self.rows.counts

    def without_columns(self, columns: Mask, *notices: Notice) -> Selection:
        rows = self.rows.then(partial(Block.keep, kept=~columns))
        return replace(self, rows=rows, notices=(*self.notices, *notices))

    def without_rows(self, kind: Missingness, notice: Notice) -> Selection:
        rows = self.rows.then(partial(_drop_missing, kind=kind))
        undo = self.undo or (None if kind == "empty" else FILL_IN)
        return _require_two_rows(
            Selection(rows, self.keeps_constants, (*self.notices, notice), undo)
        )


def chosen_columns(schema: Schema, settings: Settings) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The columns to analyse, and those among them that hold categories."""
    variables = schema.variables
    for option in (
        "left_out_columns",
        "reverse",
        "log",
        "weights",
        "time",
        "within",
        "remove_effect",
        "protect",
    ):
        _require_known(settings, option, variables)
    if settings.weights:
        require_numbers(schema, settings.weights)
    wanted = ~variables.is_named((*settings.left_out_columns, *settings.design_columns))
    categorical = variables.is_kind("category") | (settings.categories & schema.optional_categories)
    categories = variables.names_where(wanted & categorical)
    chosen = variables.names_where(wanted & variables.is_kind("measurement")) + categories
    _require_two_columns(chosen, schema, settings)
    return chosen, categories


def select(rows: RowSource, total: int, settings: Settings, keeps_constants: bool) -> Selection:
    """Choose among the `total` rows of the chosen columns, by the settings and the gaps."""
    if total == 1:
        raise refusal("one_row", N_("The table has only one row of values. Add at least one more."))
    wording = Nn_(
        "{count} column was set aside by choice: {columns}.",
        "{count} columns were set aside by choice: {columns}.",
    )
    notices = _column_notices(
        "columns_left_out", wording, settings.left_out_columns, PUT_COLUMNS_BACK
    )
    undo = REMOVE_FILTER if settings.where else None
    selection = _without_left_out(Selection(rows, keeps_constants, notices, undo), total, settings)
    selection = _without_weightless(selection, settings)
    # Constant columns go first, so that their gaps cost no rows.
    return replace(
        _apply_missing_policy(_drop_constant(selection), settings), wanted=selection.rows
    )


def constant_column_notices(
    counts: ColumnCounts, constant: Mask, undo: Remedy | None = None
) -> tuple[Notice, ...]:
    """Accounts for leaving out these constant or empty columns, or refuses to."""
    if np.count_nonzero(~constant) < 2:
        template = N_(
            "PCA needs at least two numeric columns that vary, and these are constant or empty "
            "in the rows used: {columns}. Add rows or columns whose values differ."
        )
        raise InputError(
            Notice("too_few_varying", template, {"columns": counts.names(constant)}, undo)
        )
    empty = Nn_(
        "{count} column was left out because it is empty in the rows used: {columns}.",
        "{count} columns were left out because they are empty in the rows used: {columns}.",
    )
    unvarying = Nn_(
        "{count} column was left out because it does not vary in the rows used: {columns}.",
        "{count} columns were left out because they do not vary in the rows used: {columns}.",
    )
    return (
        # Nothing is lost with a column that was empty before any row was left out.
        *_column_notices(
            "empty_columns",
            empty,
            counts.names(constant & counts.empty),
            level="changed" if undo else "decided",
        ),
        *_column_notices("constant_columns", unvarying, counts.names(constant & ~counts.empty)),
    )


def _require_known(settings: Settings, option: str, variables: Variables) -> None:
    value = getattr(settings, option)
    if value is True or not value:
        return
    names = (value,) if isinstance(value, str) else value
    known = set(variables.names_where(variables.is_named(names)))
    if unknown := tuple(name for name in names if name not in known):
        text = N_("The settings name columns that this table lacks: {columns}.")
        rest = None if isinstance(value, str) else tuple(name for name in names if name in known)
        remedy = Remedy(N_("Forget these columns"), {option: rest})
        raise InputError(Notice("unknown_columns", text, {"columns": unknown}, remedy))


def _require_two_columns(columns: tuple[str, ...], schema: Schema, settings: Settings) -> None:
    if len(columns) > 1:
        return
    groups = schema.optional_categories.sum()
    remedy = PUT_COLUMNS_BACK if settings.left_out_columns else None
    if not (remedy or settings.categories) and len(columns) + groups > 1:
        remedy = Remedy(N_("Analyse the categories"), {"categories": True})
    if columns:
        text = N_(
            "PCA needs at least two numeric columns, and only {column} was found. "
            "Add another, or check the column roles."
        )
        raise InputError(Notice("one_measurement", text, {"column": columns[0]}, remedy))
    text = N_(
        "No column holds numeric measurements, and PCA needs at least two. If there are "
        "numbers in the table, check the separator, the decimal mark and the column roles."
    )
    raise InputError(Notice("no_measurements", text, remedy=remedy))


def _column_notices(
    code: str,
    wording: Template,
    columns: tuple[str, ...],
    remedy: Remedy | None = None,
    level: Level = "changed",
) -> tuple[Notice, ...]:
    values: dict[str, Value] = {"count": len(columns), "columns": columns}
    return (Notice(code, wording, values, remedy, level),) if columns else ()


def _without_left_out(selection: Selection, total: int, settings: Settings) -> Selection:
    positions = settings.left_out_rows
    if not positions:
        return selection
    if unknown := tuple(row + 1 for row in positions if not 0 <= row < total):
        template = N_("Rows that are not in this table cannot be left out: {rows}.")
        raise InputError(Notice("unknown_rows", template, {"rows": unknown}, PUT_BACK))
    wording = Nn_(
        "{count} row was left out by choice: {rows}.",
        "{count} rows were left out by choice: {rows}.",
    )
    marked = selection.rows.gather(partial(_mark_rows, positions=positions))
    if not marked.rows:  # The filter has left them out already.
        return selection
    notices = (
        *selection.notices,
        Notice("rows_left_out", wording, marked.notice_values(), PUT_BACK, "changed"),
    )
    rows = selection.rows.then(partial(_without_positions, positions=positions))
    return _require_two_rows(replace(selection, rows=rows, notices=notices, undo=PUT_BACK))


def _mark_rows(block: Block, positions: tuple[int, ...]) -> MarkedCells:
    return MarkedCells.of_rows(block, np.isin(block.rows, positions))


def _without_weightless(selection: Selection, settings: Settings) -> Selection:
    weights = selection.counts.weights
    if not weights or not (notices := unweighted_notices(weights, settings.weights or "")):
        return selection
    rows, notices = selection.rows.then(with_weight), (*selection.notices, *notices)
    return _require_two_rows(replace(selection, rows=rows, notices=notices, undo=NO_WEIGHTS))


def _without_positions(block: Block, positions: tuple[int, ...]) -> Block:
    return block.take(~np.isin(block.rows, positions))


def _drop_missing(block: Block, kind: Missingness) -> Block:
    return block.take(
        ~MISSING_ROW_TESTS[kind](np.isnan(block.values).sum(axis=1), len(block.columns))
    )


def _drop_constant(selection: Selection) -> Selection:
    counts = selection.counts
    constant = counts.empty if selection.keeps_constants else counts.constant
    if not constant.any():
        return selection
    return selection.without_columns(
        constant, *constant_column_notices(counts, constant, selection.undo)
    )


def _apply_missing_policy(selection: Selection, settings: Settings) -> Selection:
    """Leave out what the policy will not fill."""
    counts, policy = selection.counts, settings.missing
    complete = counts.rows - counts.gaps["incomplete"].rows
    if complete == counts.rows:
        return selection
    # An empty row says nothing about how complete the others, or the columns, are.
    blank = 0 if settings.as_of else counts.gaps["empty"].rows
    enough = 100 * complete >= MIN_COMPLETE_PERCENT * (counts.rows - blank)
    if policy == "drop" or (policy == "auto" and enough):
        return _drop_constant(_complete_rows(selection))
    empty = Nn_(
        "{count} row has no measured value ({cells}) and was left out: {rows}.",
        "{count} rows have no measured value ({cells}) and were left out: {rows}.",
    )
    if blank:
        selection = _drop_rows(selection, "empty", empty)
    if policy == "auto":
        sparse = Nn_(
            "{count} row is more than half empty ({cells}) and was left out: {rows}.",
            "{count} rows are more than half empty ({cells}) and were left out: {rows}.",
        )
        selection = _drop_constant(_drop_rows(_without_sparse_columns(selection), "sparse", sparse))
    return _drop_constant(_drop_rows(selection, "empty", empty))


def _complete_rows(selection: Selection) -> Selection:
    counts = selection.counts
    incomplete = counts.gaps["incomplete"]
    values = incomplete.notice_values() | {"total": counts.rows}
    if counts.rows - incomplete.rows < 2:
        template = N_(
            "Fewer than two rows are complete, because values are missing in {columns}. "
            "Fill in the missing cells, or leave those columns out."
        )
        raise InputError(Notice("missing_everywhere", template, values, FILL_IN))
    wording = Nn_(
        "{count} row of {total} was left out because of {cells} in {columns}. Row: {rows}.",
        "{count} rows of {total} were left out because of {cells} in {columns}. Rows: {rows}.",
    )
    remedy = None if counts.gaps["empty"].rows == incomplete.rows else FILL_IN
    notice = Notice("missing_rows_dropped", wording, values, remedy, "changed")
    return selection.without_rows("incomplete", notice)


def _without_sparse_columns(selection: Selection) -> Selection:
    counts = selection.counts
    sparse = 2 * counts.missing > counts.rows
    if not sparse.any():
        return selection
    names = counts.names(sparse)
    if np.count_nonzero(~sparse) < 2:
        template = N_(
            "Too few columns remain, because more than half of the values are missing in "
            "{columns}. Add values, or fill in the missing cells all the same."
        )
        raise InputError(Notice("missing_mostly", template, {"columns": names}, FILL_IN))
    notice = Notice(
        "missing_sparse_columns",
        Nn_(
            "{count} column is more than half empty ({cells}) and was left out: {columns}.",
            "{count} columns are more than half empty ({cells}) and were left out: {columns}.",
        ),
        {
            "count": len(names),
            "cells": missing_cells_phrase(counts.missing[sparse].sum()),
            "columns": names,
        },
        FILL_IN,
        "changed",
    )
    return selection.without_columns(sparse, notice)


def _drop_rows(selection: Selection, kind: Missingness, wording: Template) -> Selection:
    marked = selection.counts.gaps[kind]
    notice = Notice(f"missing_{kind}_rows", wording, marked.notice_values(), level="changed")
    return selection.without_rows(kind, notice) if marked.rows else selection


def _require_two_rows(selection: Selection) -> Selection:
    if selection.counts.rows < 2:
        template = N_("PCA needs at least two rows, and too many were left out. Bring some back.")
        raise InputError(Notice("too_few_rows", template, remedy=selection.undo))
    return selection
