"""Rows that sum up a part of the table, such as regions above their provinces."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.arrays import Floats, Mask
from pca_core.notices import N_, Nn_, Notice, Remedy, Value
from pca_core.tables import vocabulary
from pca_core.tables.meaning.agreement import as_written
from pca_core.tables.meaning.codes import Codes, blanked
from pca_core.tables.meaning.column_stats import ColumnStats
from pca_core.tables.meaning.gathered_sums import gathered_sums
from pca_core.tables.meaning.rows import Rows, narrowed, part_of, windows
from pca_core.tables.meaning.runs import (
    CHAIN_DIGITS,
    adds_up,
    evidence_for,
    heads_of_runs,
    running_sums,
)
from pca_core.tables.meaning.summaries import MOST_LEVELS
from pca_core.tables.meaning.totals import Summary
from pca_core.tables.numbers import Chunk, Indices

SUBTOTALS = "subtotals"
COLUMNS_SEARCHED = 12
FIRST_ROWS_SEARCHED = 5_000
TOWERING = 50
"""Times a usual cell. The sum of a run too long for the first rows is at least so large."""
WINDOW = 400_000
"""Rows that are held at once, which bounds a stream's memory. Runs of half as many are found."""
FEWEST_ROWS = 5
MOST_NAMED_ROWS = 0.75
"""The share of rows under one such name that must agree, before that name means a subtotal."""


def find_subtotals(
    rows: Rows, stats: ColumnStats, head: Chunk, measured: Mask, codes: Codes, totals: Sequence[int]
) -> list[Summary]:
    """Among the rows but for the `totals`. A long table is read again only if it shows a sign."""
    usable = np.flatnonzero(measured & (stats.high > stats.low) & np.isfinite(stats.total))
    columns = usable[np.argsort(-stats.nonzero[usable], kind="stable")[:COLUMNS_SEARCHED]]
    if len(columns) < 2:
        return []

    def search(start: int, chunk: Chunk) -> list[Summary]:
        kept = ~np.isin(np.arange(start, start + len(chunk)), totals)
        chunk = Chunk(blanked(chunk.numbers, columns, codes), chunk.texts).keep(kept)
        found = _subtotals_in(chunk)
        positions = (start + np.flatnonzero(kept)[found]).tolist()
        texts = [text.take(found).to_pylist() for text in chunk.texts]
        return [
            Summary.of(position, list(filter(None, cells)), SUBTOTALS)
            for position, *cells in zip(positions, *texts, strict=True)
        ]

    first = narrowed(part_of(head, slice(FIRST_ROWS_SEARCHED)), columns)
    found = search(0, first)
    if len(first) == stats.rows or not (found or _shows_a_sign(stats, first, columns)):
        return found
    every = {it.position: it for window in windows(rows, columns, WINDOW) for it in search(*window)}
    return sorted(every.values())


def _shows_a_sign(stats: ColumnStats, first: Chunk, columns: Indices) -> bool:
    usual = np.nansum(np.abs(first.numbers), axis=1) / len(first)
    return any(
        np.mean(np.abs(row.values[columns]) > TOWERING * usual) >= 0.5
        or vocabulary.is_called(vocabulary.TOTAL, row.texts)
        for row in stats.notable
    )


def _subtotals_in(chunk: Chunk) -> Indices:
    """One level after another: without the districts, a region is the sum of its villages."""
    totals, means = _called(chunk)
    left = np.arange(len(chunk))
    for level in range(MOST_LEVELS):
        if len(left) < FEWEST_ROWS:
            break
        values = chunk.numbers[:, left]
        found = _heads_or_feet(values, totals[left], level > 0)
        found = found if len(found) else _named(values, totals[left], means[left])
        if not len(found):
            found = gathered_sums(values, [text.take(left) for text in chunk.texts])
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


def _heads_or_feet(values: Floats, named: Mask, proven_table: bool) -> Indices:
    """A table puts its subtotals either above their parts or below them."""
    above = heads_of_runs(values, named, proven_table)
    below = heads_of_runs(values[:, ::-1], named[::-1], proven_table)
    if above.evidence.sum() >= below.evidence.sum():
        return above.heads
    return len(named) - 1 - below.heads


def _named(values: Floats, totals: Mask, means: Mask) -> Indices:
    """Rows called a total or a mean that are one of the rows between them, or of all the rest."""
    for named in (totals, means):
        if not 0 < named.sum() <= len(named) / 2:
            continue
        above = _closing(values, named)
        below = len(named) - 1 - _closing(values[:, ::-1], named[::-1])
        if len(found := max(above, below, key=len)) >= MOST_NAMED_ROWS * named.sum():
            return found
    if 1 < totals.sum() <= len(totals) / 2:
        stated, sums = (np.nansum(values[:, it], axis=1, keepdims=True) for it in (totals, ~totals))
        evidence = evidence_for(stated, sums, np.ones(1, np.intp), adds_up(stated, sums))
        if evidence[0] >= CHAIN_DIGITS:
            return np.flatnonzero(totals)
    return np.empty(0, np.intp)


def _closing(values: Floats, named: Mask) -> Indices:
    """The named rows that hold, in each column, the sum or the mean since the one before."""
    rows = np.flatnonzero(named)
    parts = np.where(named, np.nan, values)
    sums = np.diff(running_sums(parts)[:, rows], axis=1, prepend=0)
    counts = np.diff(np.cumsum(~np.isnan(parts), axis=1)[:, rows], axis=1, prepend=0)
    stated, means = values[:, rows], sums / np.maximum(counts, 1)
    is_mean = as_written(stated, means) & (stated != 0)
    lengths = np.diff(rows, prepend=-1) - 1
    calculated, agree = np.where(is_mean, means, sums), is_mean | adds_up(stated, sums)
    evidence = evidence_for(stated, calculated, np.maximum(lengths, 1), agree)
    # A mean is easily met by chance, so it must be met in every column.
    complete = (agree | np.isnan(stated) | (stated == sums)).all(axis=0) | ~is_mean.any(axis=0)
    proven = (evidence > 0) & complete
    return rows[proven] if evidence[proven & (lengths > 1)].sum() >= CHAIN_DIGITS else rows[:0]


def about_subtotals(rows: Sequence[Summary], left_out: bool) -> list[Notice]:
    if not rows:
        return []
    names = tuple(dict.fromkeys(row.name for row in rows))
    values: dict[str, Value] = {"count": len(rows), "rows": names}
    if left_out:
        text = Nn_(
            "One row is a subtotal of other rows, so it was left out: {rows}.",
            "{count} rows are subtotals of other rows, so they were left out: {rows}.",
        )
        undo = Remedy(N_("Keep the subtotals"), reading={"totals": "grand"})
        return [Notice("subtotal_rows", text, values, undo, "changed")]
    text = Nn_(
        "One row is a subtotal of other rows, and is still in the analysis: {rows}.",
        "{count} rows are subtotals of other rows, and are still in the analysis: {rows}.",
    )
    remedy = Remedy(N_("Leave out subtotals"), reading={"totals": "all"})
    return [Notice("subtotals_kept", text, values, remedy, "doubt")]
