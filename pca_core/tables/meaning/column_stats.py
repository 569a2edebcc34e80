"""What the rules for roles, codes and totals need to know, in a form that merges over chunks.

A table in memory and one that streams past are judged from the same figures, so they agree.
"""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pca_core.arrays import Floats, Mask, lengthwise, subset
from pca_core.tables.meaning.known_codes import is_code
from pca_core.tables.numbers import Chunk, Indices

EDGE_ROWS = 12
"""Room at the foot for the eight rows of a statistical summary, and a few more."""
LABEL_COLUMNS = 4
"""A row's name is sought in the first text columns."""


class CandidateRow(NamedTuple):
    """A row that could be a total."""

    position: int
    values: Floats
    texts: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class ColumnStats:
    """Statistics of some rows, in arrays with an entry for each numeric column."""

    rows: int
    count: Indices
    nonzero: Indices
    total: Floats
    low: Floats
    high: Floats
    whole: Mask
    rising: Mask
    """Whole numbers, each above the one before."""
    runs: Indices
    """How many runs of equal values a column of whole numbers has. A gap ends a run."""
    ends: Floats
    """The first and the last row."""
    inner_low: Floats
    inner_high: Floats
    """The range without any value that could be a code."""
    outer: Counter[tuple[int, float]]
    """How often a column holds a possible code outside that range."""
    candidates: tuple[CandidateRow, ...]
    """Where a total could be: the first and last rows, and the biggest."""

    @classmethod
    @np.errstate(over="ignore", invalid="ignore")
    def of(cls, chunk: Chunk) -> "ColumnStats":
        values = lengthwise(chunk.numbers)
        absent = np.isnan(values)
        gaps = absent.sum(axis=1) if absent.any() else np.zeros(len(values), np.intp)
        low = np.fmin.reduce(values, axis=1, initial=np.nan)
        high = np.fmax.reduce(values, axis=1, initial=np.nan)
        whole = ~((low % 1 > 0) | (high % 1 > 0))
        runs, counts = np.zeros(len(values), np.intp), subset(values, whole, 0)
        runs[whole] = np.count_nonzero(counts[:, 1:] != counts[:, :-1], axis=1) + bool(len(chunk))
        whole[whole] = ((np.trunc(counts) == counts) | np.isnan(counts)).all(axis=1)
        rising = (
            whole & ~(high - low + 1 < len(chunk) - gaps) & ~(low < values[:, :1].T).any(axis=0)
        )
        before = np.fmax.accumulate(values[rising], axis=1)[:, :-1]
        rising[rising] = ~(values[rising, 1:] <= before).any(axis=1)
        ends = values[:, [0, -1]].T if len(chunk) else np.full((2, len(values)), np.nan)
        total = np.nansum(values, axis=1) if gaps.any() else values.sum(axis=1)
        return cls(
            len(chunk),
            len(chunk) - gaps,
            np.count_nonzero(values != 0, axis=1) - gaps,
            total,
            low,
            high,
            whole,
            rising,
            runs,
            ends,
            *_range_without_codes(values, low, high),
            _candidate_rows(chunk, high),
        )

    def merge(self, later: "ColumnStats") -> "ColumnStats":
        rows, high = self.rows + later.rows, np.fmax(self.high, later.high)
        moved = (row._replace(position=row.position + self.rows) for row in later.candidates)
        candidates = (*self.candidates, *moved)
        biggest = max(candidates, key=lambda row: np.sum(row.values == high), default=None)
        with np.errstate(over="ignore", invalid="ignore"):
            total = self.total + later.total
        return ColumnStats(
            rows,
            self.count + later.count,
            self.nonzero + later.nonzero,
            total,
            np.fmin(self.low, later.low),
            high,
            self.whole & later.whole,
            self.rising & later.rising & ~(later.low <= self.high),
            self.runs + later.runs - (self.ends[1] == later.ends[0]),
            np.array(
                [(self if self.rows else later).ends[0], (later if later.rows else self).ends[1]]
            ),
            np.fmin(self.inner_low, later.inner_low),
            np.fmax(self.inner_high, later.inner_high),
            self.outer + later.outer,
            tuple(row for row in candidates if row is biggest or _at_edge(row.position, rows)),
        )


def _at_edge(position: int, rows: int) -> bool:
    return position == 0 or position >= rows - EDGE_ROWS


def _range_without_codes(
    values: Floats, low: Floats, high: Floats
) -> tuple[Floats, Floats, Counter[tuple[int, float]]]:
    columns = np.flatnonzero(is_code(low) | is_code(high))
    suspects = values[columns]
    others = np.where(is_code(suspects), np.nan, suspects)
    inner_low, inner_high = low.copy(), high.copy()
    inner_low[columns] = np.fmin.reduce(others, axis=1, initial=np.nan)
    inner_high[columns] = np.fmax.reduce(others, axis=1, initial=np.nan)
    inside = (suspects >= inner_low[columns, None]) & (suspects <= inner_high[columns, None])
    places, rows = np.nonzero(~inside & ~np.isnan(suspects))
    found = zip(columns[places].tolist(), suspects[places, rows].tolist(), strict=True)
    return inner_low, inner_high, Counter(found)


def _candidate_rows(chunk: Chunk, high: Floats) -> tuple[CandidateRow, ...]:
    if not len(chunk):
        return ()
    biggest = int((chunk.numbers == high[:, None]).sum(axis=0, dtype=np.int32).argmax())
    positions = sorted({0, biggest, *range(len(chunk))[-EDGE_ROWS:]})
    return tuple(
        CandidateRow(row, chunk.numbers[:, row].copy(), texts_of(chunk, row)) for row in positions
    )


def texts_of(chunk: Chunk, row: int) -> tuple[str, ...]:
    texts = (text[row].as_py() for text in chunk.texts[:LABEL_COLUMNS])
    return tuple(filter(None, (chunk.captions.get(row), *texts)))
