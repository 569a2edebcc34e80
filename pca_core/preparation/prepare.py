"""A Table and Settings become the matrix to decompose: rows, columns, logarithms, missing cells."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from pca_core.arrays import Floats, Mask
from pca_core.notices import N_, InputError, Nn_, Notice, Phrase, Remedy
from pca_core.preparation.missing import choose_rank, fill
from pca_core.preparation.selection import (
    Selection,
    cell_count,
    listed_rows,
    measurements,
    under_policy,
    varying,
    without_left_out,
)
from pca_core.settings import Settings
from pca_core.tables import Table

NO_LOG = N_("Take the logarithm off these columns")
LOG_UNKNOWN = N_("The logarithm was asked for columns that this table lacks: {columns}.")
LOG_REFUSED = N_(
    "A logarithm needs values above zero, and there are zeros or negative values in "
    "{columns}. Take the logarithm of the other columns only."
)


@dataclass(frozen=True, eq=False)
class Matrix:
    """Complete numbers, after logarithms and filling, and where in the table they came from."""

    values: Floats
    rows: NDArray[np.intp]
    """Positions in the table."""
    columns: tuple[str, ...]
    logged: tuple[str, ...]
    filled: Mask | None
    fill_rank: int | None
    """The components behind the filled cells; 0 for column means."""
    notices: tuple[Notice, ...]

    def measured(self) -> Floats:
        """The values with NaN back in the filled cells."""
        return self.values if self.filled is None else np.where(self.filled, np.nan, self.values)

    def in_own_units(self, values: Floats) -> Floats:
        """Undo the logarithms in rows that are laid out like `values`."""
        if not self.logged:
            return values
        return np.exp(values, out=values.copy(), where=among(self.columns, self.logged))


def among(columns: Sequence[str], chosen: Sequence[str]) -> Mask:
    names = set(chosen)
    return np.array([name in names for name in columns], dtype=np.bool_)


def prepare(table: Table, settings: Settings) -> Matrix:
    # Constant columns go first, so that their gaps cost no rows.
    selection = varying(without_left_out(measurements(table), settings.left_out_rows))
    selection = under_policy(selection, settings.missing)
    logged = _columns_to_log(selection, settings)
    if logged:
        # A logarithm can flatten a column whose values differ only in their last digits.
        selection = under_policy(varying(_with_logs(selection, logged)), settings.missing)
        logged = selection.names(among(selection.columns, logged))

    values, rows, columns = selection.values, selection.rows, selection.columns
    # A sum is NaN exactly when a cell is, and needs no mask the size of the table.
    if not np.isnan(values.sum()):
        return Matrix(values, rows, columns, logged, None, None, selection.notices)
    rank = 0 if settings.missing == "mean" else choose_rank(values)
    holes = np.isnan(values)
    notices = (*selection.notices, _filled_notice(selection, holes, rank))
    return Matrix(fill(values, rank), rows, columns, logged, holes, rank, notices)


def _columns_to_log(selection: Selection, settings: Settings) -> tuple[str, ...]:
    if isinstance(settings.log, bool):
        return selection.columns if settings.log else ()
    known = selection.table.roles
    if unknown := tuple(name for name in settings.log if name not in known):
        remedy = Remedy(NO_LOG, {"log": tuple(name for name in settings.log if name in known)})
        raise InputError(Notice("log_unknown", LOG_UNKNOWN, {"columns": unknown}, remedy))
    return selection.names(among(selection.columns, settings.log))


def _with_logs(selection: Selection, logged: tuple[str, ...]) -> Selection:
    chosen = among(selection.columns, logged)
    refused = chosen & (selection.values <= 0).any(axis=0)
    if refused.any():
        remedy = Remedy(NO_LOG, {"log": selection.names(chosen & ~refused)})
        values = {"columns": selection.names(refused)}
        raise InputError(Notice("log_refused", LOG_REFUSED, values, remedy))
    return replace(
        selection, values=np.log(selection.values, out=selection.values.copy(), where=chosen)
    )


def _filled_notice(selection: Selection, holes: Mask, rank: int) -> Notice:
    touched = holes.any(axis=1)
    from_components = Nn_(
        "estimates from {count} component of the measured cells",
        "estimates from {count} components of the measured cells",
    )
    method = Phrase(from_components, {"count": rank}) if rank else Phrase(N_("column means"))
    drop = Remedy(N_("Use complete rows only"), settings={"missing": "drop"})
    return Notice(
        "missing_filled",
        Nn_(
            "In {count} row, {method} stand in for {cells} of {columns}. Row: {rows}.",
            "In {count} rows, {method} stand in for {cells} of {columns}. Rows: {rows}.",
        ),
        {
            "count": int(touched.sum()),
            "method": method,
            "cells": cell_count(holes.sum()),
            "columns": selection.names(holes.sum(axis=0) > 0),
            "rows": listed_rows(selection.table, selection.rows[touched]),
        },
        drop if np.count_nonzero(~touched) >= 2 else None,
    )
