"""Which rows and columns of a table enter the analysis, and why the others do not."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from pca_core.arrays import Mask
from pca_core.notices import N_, InputError, Nn_, Notice, Remedy, Template, Value, refusal
from pca_core.preparation.block import Block
from pca_core.preparation.census import GAPPY_ROWS, Census, Gappiness, Tally, cell_count
from pca_core.preparation.rows import Rows
from pca_core.settings import Settings
from pca_core.tables import Schema

LEAST_COMPLETE_PERCENT = 80
FILL_IN = Remedy(N_("Fill in the missing cells"), settings={"missing": "pca"})
PUT_BACK = Remedy(N_("Put the rows back"), settings={"left_out_rows": ()})
PUT_COLUMNS_BACK = Remedy(N_("Put the columns back"), settings={"left_out_columns": ()})


@dataclass(frozen=True, eq=False)
class Selection:
    """Part of a table, and the notices that account for the rest."""

    rows: Rows
    keeps_constants: bool
    """A constant column still counts in its row's sum, or as a point of a spectrum."""
    notices: tuple[Notice, ...] = ()
    undo: Remedy | None = None
    """The way back to more rows, for a refusal that losing them may have caused."""

    @property
    def census(self) -> Census:
        return self.rows.census

    def without_columns(self, columns: Mask, *notices: Notice) -> Selection:
        rows = self.rows.then(partial(Block.only, names=self.census.names(~columns)))
        return replace(self, rows=rows, notices=(*self.notices, *notices))

    def without_rows(self, kind: Gappiness, notice: Notice) -> Selection:
        rows = self.rows.then(partial(_without_gappy, kind=kind))
        undo = self.undo or (None if kind == "empty" else FILL_IN)
        return _with_two_rows(Selection(rows, self.keeps_constants, (*self.notices, notice), undo))


def chosen_columns(schema: Schema, settings: Settings) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The columns to analyse, and those among them that hold categories."""
    known = {column.name for column in schema.columns}
    for option in ("left_out_columns", "reverse", "log"):
        _require_known(settings, option, known)
    left_out = set(settings.left_out_columns)
    columns = [column for column in schema.columns if column.name not in left_out]
    categories = tuple(
        column.name
        for column in columns
        if column.role == "category"
        or (settings.categories and column.role == "group" and not column.role_is_given)
    )
    chosen = (*(column.name for column in columns if column.role == "measurement"), *categories)
    _require_two_columns(chosen, schema, settings)
    return chosen, categories


def select(rows: Rows, total: int, settings: Settings, keeps_constants: bool) -> Selection:
    """`rows` are the `total` rows of the chosen columns."""
    if total == 1:
        raise refusal("one_row", N_("The table has only one row of values. Add at least one more."))
    wording = Nn_(
        "{count} column was set aside by choice: {columns}.",
        "{count} columns were set aside by choice: {columns}.",
    )
    said = _about_columns("columns_left_out", wording, settings.left_out_columns, PUT_COLUMNS_BACK)
    selection = _without_left_out(Selection(rows, keeps_constants, said), total, settings)
    # Constant columns go first, so that their gaps cost no rows.
    return _under_policy(_varying(selection), settings)


def about_flat(census: Census, flat: Mask, undo: Remedy | None = None) -> tuple[Notice, ...]:
    """Accounts for leaving out these constant or empty columns, or refuses to."""
    if np.count_nonzero(~flat) < 2:
        template = N_(
            "PCA needs at least two numeric columns that vary, and these are constant or empty "
            "in the rows used: {columns}. Add rows or columns whose values differ."
        )
        raise InputError(Notice("too_few_varying", template, {"columns": census.names(flat)}, undo))
    empty = Nn_(
        "{count} column was left out because it is empty in the rows used: {columns}.",
        "{count} columns were left out because they are empty in the rows used: {columns}.",
    )
    constant = Nn_(
        "{count} column was left out because it does not vary in the rows used: {columns}.",
        "{count} columns were left out because they do not vary in the rows used: {columns}.",
    )
    return (
        *_about_columns("empty_columns", empty, census.names(flat & census.empty)),
        *_about_columns("constant_columns", constant, census.names(flat & ~census.empty)),
    )


def _require_known(settings: Settings, option: str, known: Collection[str]) -> None:
    names = getattr(settings, option)
    if not isinstance(names, bool) and (unknown := tuple(it for it in names if it not in known)):
        text = N_("The settings name columns that this table lacks: {columns}.")
        remedy = Remedy(
            N_("Forget these columns"), {option: tuple(it for it in names if it in known)}
        )
        raise InputError(Notice("unknown_columns", text, {"columns": unknown}, remedy))


def _require_two_columns(columns: tuple[str, ...], schema: Schema, settings: Settings) -> None:
    if len(columns) > 1:
        return
    groups = [it for it in schema.columns if it.role == "group" and not it.role_is_given]
    remedy = PUT_COLUMNS_BACK if settings.left_out_columns else None
    if not (remedy or settings.categories) and len(columns) + len(groups) > 1:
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


def _about_columns(
    code: str, wording: Template, columns: tuple[str, ...], remedy: Remedy | None = None
) -> tuple[Notice, ...]:
    values: dict[str, Value] = {"count": len(columns), "columns": columns}
    return (Notice(code, wording, values, remedy, "changed"),) if columns else ()


def _without_left_out(selection: Selection, total: int, settings: Settings) -> Selection:
    positions = settings.left_out_rows
    if not positions:
        return selection
    if strays := tuple(row + 1 for row in positions if not 0 <= row < total):
        template = N_("Rows that are not in this table cannot be left out: {rows}.")
        raise InputError(Notice("unknown_rows", template, {"rows": strays}, PUT_BACK))
    wording = Nn_(
        "{count} row was left out by choice: {rows}.",
        "{count} rows were left out by choice: {rows}.",
    )
    tally = selection.rows.gather(partial(_tally_at, positions=positions))
    notices = (
        *selection.notices,
        Notice("rows_left_out", wording, tally.in_words(), PUT_BACK, "changed"),
    )
    rows = selection.rows.then(partial(_without_positions, positions=positions))
    return _with_two_rows(replace(selection, rows=rows, notices=notices, undo=PUT_BACK))


def _tally_at(block: Block, positions: tuple[int, ...]) -> Tally:
    return Tally.of(
        block, np.broadcast_to(True, block.values.shape), np.isin(block.rows, positions)
    )


def _without_positions(block: Block, positions: tuple[int, ...]) -> Block:
    return block.take(~np.isin(block.rows, positions))


def _without_gappy(block: Block, kind: Gappiness) -> Block:
    return block.take(~GAPPY_ROWS[kind](np.isnan(block.values).sum(axis=1), len(block.columns)))


def _varying(selection: Selection) -> Selection:
    census = selection.census
    flat = census.empty if selection.keeps_constants else census.flat
    if not flat.any():
        return selection
    return selection.without_columns(flat, *about_flat(census, flat, selection.undo))


def _under_policy(selection: Selection, settings: Settings) -> Selection:
    """Leave out what the policy will not fill."""
    census, policy = selection.census, settings.missing
    complete = census.rows - census.gaps["incomplete"].rows
    if complete == census.rows:
        return selection
    enough = 100 * complete >= LEAST_COMPLETE_PERCENT * census.rows
    if policy == "drop" or (policy == "auto" and enough):
        return _varying(_complete_rows(selection))
    if policy == "auto":
        sparse = Nn_(
            "{count} row is more than half empty ({cells}) and was left out: {rows}.",
            "{count} rows are more than half empty ({cells}) and were left out: {rows}.",
        )
        selection = _varying(_without(_without_sparse_columns(selection), "sparse", sparse))
    empty = Nn_(
        "{count} row has no measured value ({cells}) and was left out: {rows}.",
        "{count} rows have no measured value ({cells}) and were left out: {rows}.",
    )
    return _varying(_without(selection, "empty", empty))


def _complete_rows(selection: Selection) -> Selection:
    census = selection.census
    incomplete = census.gaps["incomplete"]
    values = incomplete.in_words() | {"total": census.rows}
    if census.rows - incomplete.rows < 2:
        template = N_(
            "Fewer than two rows are complete, because values are missing in {columns}. "
            "Fill in the missing cells, or leave those columns out."
        )
        raise InputError(Notice("missing_everywhere", template, values, FILL_IN))
    wording = Nn_(
        "{count} row of {total} was left out because of {cells} in {columns}. Row: {rows}.",
        "{count} rows of {total} were left out because of {cells} in {columns}. Rows: {rows}.",
    )
    remedy = None if census.gaps["empty"].rows == incomplete.rows else FILL_IN
    notice = Notice("missing_rows_dropped", wording, values, remedy, "changed")
    return selection.without_rows("incomplete", notice)


def _without_sparse_columns(selection: Selection) -> Selection:
    census = selection.census
    sparse = 2 * census.holes > census.rows
    if not sparse.any():
        return selection
    names = census.names(sparse)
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
        {"count": len(names), "cells": cell_count(census.holes[sparse].sum()), "columns": names},
        FILL_IN,
        "changed",
    )
    return selection.without_columns(sparse, notice)


def _without(selection: Selection, kind: Gappiness, wording: Template) -> Selection:
    tally = selection.census.gaps[kind]
    notice = Notice(f"missing_{kind}_rows", wording, tally.in_words(), level="changed")
    return selection.without_rows(kind, notice) if tally.rows else selection


def _with_two_rows(selection: Selection) -> Selection:
    if selection.census.rows < 2:
        template = N_("PCA needs at least two rows, and too many were left out. Bring some back.")
        raise InputError(Notice("too_few_rows", template, remedy=selection.undo))
    return selection
