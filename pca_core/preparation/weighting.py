"""The rows' weights: how they are read, and which rows they cost."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from pca_core.arrays import Floats
from pca_core.fitting import measured_sums
from pca_core.notices import N_, InputError, Nn_, Notice, Remedy, Value
from pca_core.preparation.block import Block
from pca_core.preparation.counts import WeightCounts
from pca_core.tables import NUMERIC_ROLES, Schema, Table

NO_WEIGHTS = Remedy(N_("Do not weight the rows"), {"weights": None})
_BAD_WEIGHTS = Nn_(
    "A weight must be a number that is not negative, and that of row {rows} in {column} is not. "
    "Correct it, or leave it blank.",
    "A weight must be a number that is not negative, and those of rows {rows} in {column} are "
    "not. Correct them, or leave them blank.",
)


def row_weights(table: Table, column: str) -> Floats:
    """Return a column as numbers, whatever its role: NaN for a blank, and −1 for a word."""
    cells = table.frame[column]
    if table.roles[column] in NUMERIC_ROLES:
        return np.asarray(cells.to_numpy(np.float64))
    texts = cells.astype("str").str.replace(",", ".")
    numbers = pd.to_numeric(texts, errors="coerce").to_numpy(np.float64)
    return np.where(np.isnan(numbers) & cells.notna().to_numpy(), -1.0, numbers)


def weighted_block(to_block: Callable[[Table], Block], column: str, table: Table) -> Block:
    return replace(to_block(table), weights=row_weights(table, column))


def with_weight(block: Block) -> Block:
    """Return the rows that have a weight above zero."""
    return block if block.weights is None else block.take(block.weights > 0)


def unrelated_columns(rows: Block, weights: Floats, random: np.random.Generator) -> Floats:
    """Return each number on a random side of its column's mean, and the categories shuffled.

    A design often gives its heavy rows the extreme values, which makes chance correlations larger.
    A shuffle would part those values from their weights.
    """
    mean, values = np.divide(*measured_sums(rows.numbers, weights)), rows.values.copy()
    signs = 2 * random.integers(2, size=rows.numbers.shape, dtype=np.int8) - 1
    # A heavy row has drawn the mean towards itself, so its distance is taken from the others'.
    # That alone leaves a level of 7 to 9% where the weights follow a column, hence the square.
    distances = (rows.numbers - mean) / (1 - weights / weights.sum())[:, None] ** 2
    values[:, : len(mean)] = mean + signs * distances
    values[:, len(mean) :] = random.permuted(values[:, len(mean) :], axis=0)
    return values


def require_numbers(schema: Schema, column: str) -> None:
    """Refuse a word among the weights, which the reader has made a missing cell."""
    stray = schema.columns[schema.variables.names.tolist().index(column)].stray_row
    if stray:
        values: dict[str, Value] = {"count": 1, "rows": (str(stray),), "column": column}
        raise InputError(Notice("bad_weights", _BAD_WEIGHTS, values, NO_WEIGHTS))


def unweighted_notices(counts: WeightCounts, column: str) -> tuple[Notice, ...]:
    """Account for the rows without a weight, or refuse those with an impossible one."""
    if counts.invalid.rows:
        values = counts.invalid.notice_values() | {"column": column}
        raise InputError(Notice("bad_weights", _BAD_WEIGHTS, values, NO_WEIGHTS))
    if not counts.total:
        text = N_("No row has a weight above zero in {column}.")
        raise InputError(Notice("no_weights", text, {"column": column}, NO_WEIGHTS))
    wording = Nn_(
        "{count} row has no weight, or a weight of 0, in {column} and was left out: {rows}.",
        "{count} rows have no weight, or a weight of 0, in {column} and were left out: {rows}.",
    )
    values = counts.absent.notice_values() | {"column": column}
    notice = Notice("rows_without_weight", wording, values, NO_WEIGHTS, "changed")
    return (notice,) if counts.absent.rows else ()


def weights_notice(counts: WeightCounts, column: str, schema: Schema) -> Notice:
    """Say that the rows are weighted, with an undo if that was the file's choice."""
    text = N_(
        "Rows were weighted by {column}. Their effective number (Kish's) is {effective}, which "
        "takes the place of n."
    )
    values: dict[str, Value] = {"column": column, "effective": round(counts.effective_rows)}
    undo = NO_WEIGHTS if column == schema.weights else None
    return Notice("rows_weighted", text, values, undo, "changed")
