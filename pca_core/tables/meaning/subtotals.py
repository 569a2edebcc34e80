"""Rows that sum up a part of the table, such as regions above their provinces."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.arrays import Floats, Mask
from pca_core.notices import N_, Nn_, Notice, Remedy, Value
from pca_core.tables import vocabulary
from pca_core.tables.meaning.codes import CodeCounts, without_codes
from pca_core.tables.meaning.column_stats import ColumnStats
from pca_core.tables.meaning.rows import TableRows, select_columns, slice_rows, windows
from pca_core.tables.meaning.subtotal_evidence import (
    CHAIN_DIGITS,
    adds_up,
    block_of_sums,
    evidence_digits,
    running_sums,
    sums_above_runs,
)
from pca_core.tables.meaning.total_evidence import MAX_LEVELS, equal_as_written
from pca_core.tables.meaning.totals import SummaryRow
from pca_core.tables.numbers import Chunk, Indices
from pca_core.tables.options import ReadOptions
from pca_core.tables.rule import Rule

COLUMNS_SEARCHED = 12
FIRST_ROWS_SEARCHED = 5_000
MIN_SUM_RATIO = 50
"""Times a usual cell. The sum of a run too long for the first rows is at least so large."""
WINDOW = 400_000
"""Rows that are held at once, which bounds a stream's memory. Runs of half as many are found."""
MIN_ROWS = 5
MIN_PROVEN_SHARE = 0.75
"""The share of rows under one such name that must agree, before that name means a subtotal."""


def find_subtotals(
    rows: TableRows,
    stats: ColumnStats,
    head: Chunk,
    measured: Mask,
    codes: CodeCounts,
    totals: Sequence[int],
    wary: bool,
) -> list[SummaryRow]:
    """Rows that sum the run above or below them, or a group, named or not, to three levels.

    They are sought among the rows but for the `totals`. A long table is read again only if its
    first rows or its extremes suggest any.
    """
    columns = fullest_columns(stats, measured)
    if len(columns) < 2:
        return []

    def search(start: int, chunk: Chunk) -> list[SummaryRow]:
        kept = ~np.isin(np.arange(start, start + len(chunk)), totals)
        chunk = Chunk(without_codes(chunk.numbers, columns, codes), chunk.texts).keep(kept)
        found = _subtotals_in(chunk, wary)
        positions = (start + np.flatnonzero(kept)[found]).tolist()
        texts = [text.take(found).to_pylist() for text in chunk.texts]
        return [
            SummaryRow(position, tuple(filter(None, cells)))
            for position, *cells in zip(positions, *texts, strict=True)
        ]

    first = select_columns(slice_rows(head, slice(FIRST_ROWS_SEARCHED)), columns)
    found = search(0, first)
    if len(first) == stats.rows or not (found or _suggests_subtotals(stats, first, columns)):
        return found
    every = {
        row.position: row for window in windows(rows, columns, WINDOW) for row in search(*window)
    }
    return sorted(every.values())


SUBTOTALS = Rule("subtotals", find_subtotals, None, "0.1.0")


def fullest_columns(stats: ColumnStats, measured: Mask) -> Indices:
    """The few measurements in which rows are compared."""
    usable = np.flatnonzero(measured & (stats.high > stats.low) & np.isfinite(stats.total))
    return usable[np.argsort(-stats.nonzero[usable], kind="stable")[:COLUMNS_SEARCHED]]


def _suggests_subtotals(stats: ColumnStats, first: Chunk, columns: Indices) -> bool:
    usual = np.nansum(np.abs(first.numbers), axis=1) / len(first)
    return any(
        np.mean(np.abs(row.values[columns]) > MIN_SUM_RATIO * usual) >= 0.5
        or vocabulary.is_called(vocabulary.TOTAL, row.texts)
        for row in stats.candidates
    )


def _subtotals_in(chunk: Chunk, wary: bool) -> Indices:
    """The subtotals, level by level: without the districts, a region is the sum of its villages."""
    totals, means = _called(chunk)
    left = np.arange(len(chunk))
    for level in range(MAX_LEVELS):
        if len(left) < MIN_ROWS:
            break
        values = chunk.numbers[:, left]
        found = _sums_of_runs(values, totals[left], level > 0, wary)
        found = found if len(found) else _named(values, totals[left], means[left])
        if not len(found):
            found = block_of_sums(values, [text.take(left) for text in chunk.texts])
        if not len(found):
            break
        left = np.delete(left, found)
    return np.delete(np.arange(len(chunk)), left)


def _called(chunk: Chunk) -> tuple[Mask, Mask]:
    """The rows that are called a total, and those called a mean."""
    totals, means = np.zeros((2, len(chunk)), bool)
    for text in chunk.texts:
        cells = vocabulary.summaries_among(pc.unique(text))
        for found, name in ((totals, vocabulary.TOTAL), (means, vocabulary.MEAN)):
            if fitting := [cell for cell in cells if vocabulary.is_called(name, [cell])]:
                found |= np.asarray(pc.is_in(text, pa.array(fitting, text.type)))
    return totals, means


def _sums_of_runs(values: Floats, named: Mask, proven_table: bool, wary: bool) -> Indices:
    """The rows that sum the runs below them, or those above: whichever has more evidence."""
    above = sums_above_runs(values, named, proven_table, wary)
    below = sums_above_runs(values[:, ::-1], named[::-1], proven_table, wary)
    if above.evidence.sum() >= below.evidence.sum():
        return above.heads
    return len(named) - 1 - below.heads


def _named(values: Floats, totals: Mask, means: Mask) -> Indices:
    """Rows called a total or a mean that are one of the rows between them, or of all the rest."""
    for named in (totals, means):
        if not 0 < named.sum() <= len(named) / 2:
            continue
        above = _named_sums_below(values, named)
        below = len(named) - 1 - _named_sums_below(values[:, ::-1], named[::-1])
        if len(found := max(above, below, key=len)) >= MIN_PROVEN_SHARE * named.sum():
            return found
    if 1 < totals.sum() <= len(totals) / 2:
        stated, sums = (
            np.nansum(values[:, chosen], axis=1, keepdims=True) for chosen in (totals, ~totals)
        )
        evidence = evidence_digits(stated, sums, np.ones(1, np.intp), adds_up(stated, sums))
        if evidence[0] >= CHAIN_DIGITS:
            return np.flatnonzero(totals)
    return np.empty(0, np.intp)


def _named_sums_below(values: Floats, named: Mask) -> Indices:
    """The named rows that hold, in each column, the sum or the mean since the one before."""
    rows = np.flatnonzero(named)
    parts = np.where(named, np.nan, values)
    sums = np.diff(running_sums(parts)[:, rows], axis=1, prepend=0)
    counts = np.diff(np.cumsum(~np.isnan(parts), axis=1)[:, rows], axis=1, prepend=0)
    stated, means = values[:, rows], sums / np.maximum(counts, 1)
    is_mean = equal_as_written(stated, means) & (stated != 0)
    lengths = np.diff(rows, prepend=-1) - 1
    calculated, agree = np.where(is_mean, means, sums), is_mean | adds_up(stated, sums)
    evidence = evidence_digits(stated, calculated, np.maximum(lengths, 1), agree)
    # A mean is easily met by chance, so it must be met in every column.
    complete = (agree | np.isnan(stated) | (stated == sums)).all(axis=0) | ~is_mean.any(axis=0)
    proven = (evidence > 0) & complete
    return rows[proven] if evidence[proven & (lengths > 1)].sum() >= CHAIN_DIGITS else rows[:0]


def drops_subtotals(reading: ReadOptions) -> bool:
    return reading.totals == "all" and SUBTOTALS.is_on(reading.without_rules)


def about_subtotals(rows: Sequence[str], reading: ReadOptions) -> list[Notice]:
    """The notice that the rows of these names were left out, or the doubt that they were not."""
    if not rows:
        return []
    names = tuple(dict.fromkeys(rows))
    values: dict[str, Value] = {"count": len(rows), "rows": names}
    if drops_subtotals(reading):
        text = Nn_(
            "One row is a subtotal of other rows, so it was left out: {rows}.",
            "{count} rows are subtotals or statistics of other rows, so they were left out: "
            "{rows}.",
        )
        undo = Remedy(N_("Keep the subtotals"), reading={"totals": "grand"})
        return [Notice("subtotal_rows", text, values, undo, "changed")]
    text = Nn_(
        "One row is a subtotal of other rows, and is still in the analysis: {rows}.",
        "{count} rows are subtotals or statistics of other rows, "
        "and are still in the analysis: {rows}.",
    )
    again = {} if SUBTOTALS.is_on(reading.without_rules) else {"with_rules": (SUBTOTALS.name,)}
    remedy = Remedy(N_("Leave out subtotals"), reading={"totals": "all", **again})
    return [Notice("subtotals_kept", text, values, remedy, "doubt")]
