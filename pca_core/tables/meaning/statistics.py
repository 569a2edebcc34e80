"""Rows of statistics under any name: of the whole table, or of each of its groups."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from pca_core.arrays import Floats, Mask
from pca_core.tables.meaning.codes import CodeCounts, without_codes
from pca_core.tables.meaning.column_stats import EDGE_ROWS, ColumnStats, texts_of
from pca_core.tables.meaning.rows import TableRows, select_columns, slice_rows, windows
from pca_core.tables.meaning.statistic_evidence import GUIDE_COLUMNS, SearchedRows, statistics
from pca_core.tables.meaning.subtotal_evidence import summaries_of_levels, sums_among_parts
from pca_core.tables.meaning.subtotals import (
    FIRST_ROWS_SEARCHED,
    MIN_ROWS,
    MIN_SUM_RATIO,
    fullest_columns,
)
from pca_core.tables.meaning.total_evidence import MAX_LEVELS
from pca_core.tables.meaning.totals import TOTALS_MESSAGE, SummaryRow
from pca_core.tables.numbers import Chunk, Indices
from pca_core.tables.rule import Rule

MAX_ROWS = 2_000_000
"""A few columns of all rows are held at once, also of a stream."""
NEAR_IN_SPREADS = 0.06
"""Four standard errors of a mean of the first rows."""


class Summaries(NamedTuple):
    of_table: list[SummaryRow]
    of_groups: list[SummaryRow]


def find_summaries(
    rows: TableRows,
    stats: ColumnStats,
    head: Chunk,
    measured: Mask,
    codes: CodeCounts,
    totals: Sequence[int],
) -> Summaries:
    """Rows under any name that are the mean, extremes, quartiles or spread of all the others.

    A long table is read again only if its first or last rows suggest any.
    """
    columns = fullest_columns(stats, measured)
    if len(columns) < 2 or stats.rows > MAX_ROWS:
        return Summaries([], [])
    # Measurements with many digits tell most.
    columns = columns[np.lexsort(((stats.low - stats.high)[columns], stats.whole[columns]))]

    def search(chunk: Chunk) -> Summaries:
        values = without_codes(chunk.numbers, columns[: len(chunk.numbers)], codes)
        return _summaries_in(Chunk(values, chunk.texts), totals)

    first = select_columns(slice_rows(head, slice(FIRST_ROWS_SEARCHED)), columns)
    found = search(first)
    if len(first) == stats.rows or not (any(found) or _suggests_any(stats, first.numbers, columns)):
        return found
    return search(next(windows(rows, columns[:GUIDE_COLUMNS], MAX_ROWS))[1])


SUMMARY_ROWS = Rule("summary_rows", find_summaries, TOTALS_MESSAGE, "0.3.0")
GROUP_SUMMARIES = Rule(
    "group_summaries",
    None,
    None,
    "0.3.0",
    "Such statistics above or below each group, a text column's sums or means anywhere, and sums "
    "sorted among their parts.",
)


def _suggests_any(stats: ColumnStats, first: Floats, columns: Indices) -> bool:
    """Whether a row at an end is near a statistic, or one towers like a sum."""
    known = statistics(first)
    ranges = stats.low[columns], stats.high[columns], (stats.total / stats.count)[columns]
    likely, room = np.vstack([known, *ranges]), NEAR_IN_SPREADS * known[4]
    ends = [candidate.values[columns] for candidate in stats.candidates]
    rows = np.vstack([*ends, first[:, 1:EDGE_ROWS].T])
    usual = np.fmax(np.nansum(np.abs(first), axis=1) / first.shape[1], np.abs(ranges[2]))
    if (np.mean(np.abs(rows) > MIN_SUM_RATIO * usual, axis=1) >= 0.5).any():
        return True
    # Ratings meet their statistics by chance, and many rows of a trend are near its extremes.
    if len(columns) < 3 or (stats.whole[columns] & (room < 1)).all():
        return False
    near = (np.abs(rows[:, None] - likely) <= room).all(axis=2).sum(axis=0)
    return bool(((near > 0) & (near <= 2)).any())


def _summaries_in(chunk: Chunk, totals: Sequence[int]) -> Summaries:
    """Round by round: without its groups' means, a table's own mean comes out."""
    whole, found = SearchedRows(chunk.numbers, partial(texts_of, chunk)), Summaries([], [])
    left = np.arange(len(chunk))
    for _ in range(MAX_LEVELS + 1):
        if len(left) < MIN_ROWS:
            break
        rows, of_groups = _next_found(whole.take(left), chunk, left)
        found[of_groups].extend(SummaryRow(row, texts_of(chunk, row)) for row in rows.tolist())
        # A total that another rule found may be what hides the rest.
        gone = np.isin(left, rows if len(rows) else totals)
        if not gone.any():
            break
        left = left[~gone]
    return found


def _next_found(sheet: SearchedRows, chunk: Chunk, left: Indices) -> tuple[Indices, bool]:
    """Some of the rows that are left, and whether they describe groups."""
    down, up = np.arange(len(left)), np.arange(len(left))[::-1]
    blocks, order = max(
        (sheet.blocks(), down),
        (sheet.take(up).blocks(), up),
        key=lambda found: sum(block.digits for block in found[0]),
    )
    if blocks:
        rows = np.concatenate([order[block.start : block.stop] for block in blocks])
        beyond = len(left) - blocks[0].stop
        return left[rows], len(blocks) > 1 or beyond >= min(EDGE_ROWS, blocks[0].start / 2)
    if len(rows := sheet.scattered()):
        return left[rows], False
    rows = summaries_of_levels(sheet.values, [text.take(left) for text in chunk.texts])
    return left[rows if len(rows) else sums_among_parts(sheet.values)], True
