"""Which rows and columns of a table enter the analysis, and why the others do not."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from pca_core.arrays import Floats, Mask
from pca_core.fitting import constant_columns
from pca_core.notices import (
    N_,
    NAMES_LISTED,
    InputError,
    Nn_,
    Notice,
    Phrase,
    Remedy,
    Template,
    Value,
    refusal,
)
from pca_core.settings import MissingPolicy
from pca_core.tables import Table

LEAST_COMPLETE_PERCENT = 80
FILL_IN = Remedy(N_("Fill in the missing cells"), settings={"missing": "pca"})
PUT_BACK = Remedy(N_("Put the rows back"), settings={"left_out_rows": ()})


@dataclass(frozen=True, eq=False)
class Selection:
    """Part of a table, with NaN for a missing cell, and the notices that account for the rest."""

    table: Table
    values: Floats
    rows: NDArray[np.intp]
    columns: tuple[str, ...]
    notices: tuple[Notice, ...] = ()

    def names(self, columns: Mask) -> tuple[str, ...]:
        return tuple(compress(self.columns, columns))

    def without_rows(self, rows: Mask, notice: Notice) -> Selection:
        notices = (*self.notices, notice)
        return replace(self, values=self.values[~rows], rows=self.rows[~rows], notices=notices)

    def without_columns(self, columns: Mask, notice: Notice) -> Selection:
        values, notices = self.values[:, ~columns], (*self.notices, notice)
        return replace(self, values=values, columns=self.names(~columns), notices=notices)

    def undo(self) -> Remedy | None:
        """The way back to more rows, for a refusal that losing them may have caused."""
        codes = {notice.code for notice in self.notices}
        if "rows_left_out" in codes:
            return PUT_BACK
        return FILL_IN if codes & {"missing_rows_dropped", "missing_sparse_rows"} else None


def listed_rows(table: Table, positions: NDArray[np.intp]) -> tuple[Value, ...]:
    """Rows for a notice. Names that no sentence would show are not looked up."""
    if len(positions) <= NAMES_LISTED:
        return tuple(table.row_names(positions.tolist()))
    shown = table.row_names(positions[: NAMES_LISTED - 1].tolist())
    return (*shown, Phrase(N_("{count} more"), {"count": len(positions) - len(shown)}))


def cell_count(count: int) -> Phrase:
    return Phrase(Nn_("{count} missing cell", "{count} missing cells"), {"count": int(count)})


def require_two_measurements(columns: tuple[str, ...]) -> None:
    if not columns:
        raise refusal(
            "no_measurements",
            N_(
                "No column holds numeric measurements, and PCA needs at least two. If there are "
                "numbers in the table, check the separator, the decimal mark and the column roles."
            ),
        )
    if len(columns) == 1:
        raise refusal(
            "one_measurement",
            N_(
                "PCA needs at least two numeric columns, and only {column} was found. "
                "Add another, or check the column roles."
            ),
            column=columns[0],
        )


def too_few_varying(flat: tuple[str, ...], remedy: Remedy | None = None) -> InputError:
    template = N_(
        "PCA needs at least two numeric columns that vary, and these are constant or empty "
        "in the rows used: {columns}. Add rows or columns whose values differ."
    )
    return InputError(Notice("too_few_varying", template, {"columns": flat}, remedy))


def missing_everywhere(columns: tuple[str, ...], remedy: Remedy | None = None) -> InputError:
    template = N_(
        "Fewer than two rows are complete, because values are missing in {columns}. "
        "Fill in the missing cells, or leave those columns out."
    )
    return InputError(Notice("missing_everywhere", template, {"columns": columns}, remedy))


def about_constant(columns: tuple[str, ...]) -> list[Notice]:
    wording = Nn_(
        "{count} column was left out because it does not vary in the rows used: {columns}.",
        "{count} columns were left out because they do not vary in the rows used: {columns}.",
    )
    return _about_columns("constant_columns", wording, columns)


def _about_columns(code: str, wording: Template, columns: tuple[str, ...]) -> list[Notice]:
    return [Notice(code, wording, {"count": len(columns), "columns": columns})] if columns else []


def measurements(table: Table) -> Selection:
    """Every row of the measurement columns; copied only if the frame holds them apart."""
    columns = tuple(table.columns_with("measurement"))
    if table.frame.empty:
        raise refusal("empty_table", N_("The table has no rows of values. Add at least two."))
    require_two_measurements(columns)
    if len(table.frame) == 1:
        raise refusal("one_row", N_("The table has only one row of values. Add at least one more."))
    values = table.frame[list(columns)].to_numpy(dtype=np.float64)
    return Selection(table, values, np.arange(len(values)), columns)


def without_left_out(selection: Selection, positions: tuple[int, ...]) -> Selection:
    if not positions:
        return selection
    if strays := tuple(row + 1 for row in positions if not 0 <= row < len(selection.rows)):
        template = N_("Rows that are not in this table cannot be left out: {rows}.")
        raise InputError(Notice("unknown_rows", template, {"rows": strays}, PUT_BACK))
    chosen = np.isin(selection.rows, positions)
    notice = Notice(
        "rows_left_out",
        Nn_("You left out {count} row: {rows}.", "You left out {count} rows: {rows}."),
        {"count": len(positions), "rows": listed_rows(selection.table, selection.rows[chosen])},
        PUT_BACK,
    )
    return _with_two_rows(selection.without_rows(chosen, notice))


def varying(selection: Selection) -> Selection:
    """Leave out the empty and the constant columns."""
    flat = constant_columns(selection.values)
    if not flat.any():
        return selection
    if np.count_nonzero(~flat) < 2:
        raise too_few_varying(selection.names(flat), selection.undo())
    empty = flat.copy()
    empty[flat] = np.isnan(selection.values[:, flat]).all(axis=0)
    empty_wording = Nn_(
        "{count} column was left out because it is empty in the rows used: {columns}.",
        "{count} columns were left out because they are empty in the rows used: {columns}.",
    )
    notices = _about_columns("empty_columns", empty_wording, selection.names(empty))
    notices += about_constant(selection.names(flat & ~empty))
    kept = selection.without_columns(flat, notices[0])
    return replace(kept, notices=(*selection.notices, *notices))


def under_policy(selection: Selection, policy: MissingPolicy) -> Selection:
    """Leave out what the policy will not fill."""
    holes = np.isnan(selection.values)
    incomplete = holes.any(axis=1)
    if not incomplete.any():
        return selection
    enough = 100 * np.count_nonzero(~incomplete) >= LEAST_COMPLETE_PERCENT * len(holes)
    if policy == "drop" or (policy == "auto" and enough):
        return varying(_complete_rows(selection, holes))
    if policy == "auto":
        selection = varying(_without_sparse_rows(_without_sparse_columns(selection, holes)))
    return varying(_without_empty_rows(selection))


def _complete_rows(selection: Selection, holes: Mask) -> Selection:
    incomplete = holes.sum(axis=1) > 0
    columns = selection.names(holes.sum(axis=0) > 0)
    if np.count_nonzero(~incomplete) < 2:
        raise missing_everywhere(columns, FILL_IN)
    notice = Notice(
        "missing_rows_dropped",
        Nn_(
            "{count} row of {total} was left out because of {cells} in {columns}. Row: {rows}.",
            "{count} rows of {total} were left out because of {cells} in {columns}. Rows: {rows}.",
        ),
        {**_about_rows(selection, incomplete, holes), "total": len(holes), "columns": columns},
        None if holes[incomplete].all() else FILL_IN,
    )
    return selection.without_rows(incomplete, notice)


def _without_sparse_columns(selection: Selection, holes: Mask) -> Selection:
    counts = holes.sum(axis=0)
    sparse = 2 * counts > len(holes)
    if not sparse.any():
        return selection
    names = selection.names(sparse)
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
        {"count": len(names), "cells": cell_count(counts[sparse].sum()), "columns": names},
        FILL_IN,
    )
    return selection.without_columns(sparse, notice)


def _without_sparse_rows(selection: Selection) -> Selection:
    holes = np.isnan(selection.values)
    sparse = 2 * holes.sum(axis=1) > holes.shape[1]
    if not sparse.any():
        return selection
    notice = Notice(
        "missing_sparse_rows",
        Nn_(
            "{count} row is more than half empty ({cells}) and was left out: {rows}.",
            "{count} rows are more than half empty ({cells}) and were left out: {rows}.",
        ),
        _about_rows(selection, sparse, holes),
    )
    return _with_two_rows(selection.without_rows(sparse, notice))


def _without_empty_rows(selection: Selection) -> Selection:
    holes = np.isnan(selection.values)
    empty = holes.sum(axis=1) == holes.shape[1]
    if not empty.any():
        return selection
    notice = Notice(
        "missing_empty_rows",
        Nn_(
            "{count} row has no measured value ({cells}) and was left out: {rows}.",
            "{count} rows have no measured value ({cells}) and were left out: {rows}.",
        ),
        _about_rows(selection, empty, holes),
    )
    return selection.without_rows(empty, notice)


def _about_rows(selection: Selection, rows: Mask, holes: Mask) -> dict[str, Value]:
    return {
        "count": int(rows.sum()),
        "cells": cell_count(holes[rows].sum()),
        "rows": listed_rows(selection.table, selection.rows[rows]),
    }


def _with_two_rows(selection: Selection) -> Selection:
    if len(selection.rows) < 2:
        template = N_("PCA needs at least two rows, and too many were left out. Bring some back.")
        raise InputError(Notice("too_few_rows", template, remedy=selection.undo()))
    return selection
