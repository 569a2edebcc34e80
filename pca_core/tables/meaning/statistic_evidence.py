"""Rows that state a statistic of other rows, whatever they are called and wherever they stand.

Cheap signs propose where such rows may be, and `stated_digits` alone judges them. Arrays hold a
column of the table in each row, with NaN for a missing cell.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from pca_core.arrays import Floats, Mask
from pca_core.tables import vocabulary
from pca_core.tables.meaning.column_stats import EDGE_ROWS
from pca_core.tables.meaning.independence import (
    ROWS_COMPARED,
    independent_columns,
    is_a_centre_point,
)
from pca_core.tables.meaning.total_evidence import (
    MAX_DIGITS,
    MEAN_DIGITS,
    MIN_PARTS,
    NEARLY_ALL_COLUMNS,
    agreeing_digits,
    equal_as_written,
    is_central_by_design,
    last_place,
)
from pca_core.tables.numbers import Indices

GUIDE_COLUMNS = 5
"""The first columns propose rows; all of them judge."""
PROPOSALS = 3
SURE_DIGITS, GROUP_DIGITS = 4, 2
RANKED_ROWS = 150
"""In a longer group, a quartile is found only beside another statistic."""
NAME_DIGITS = 3.5
"""What it counts that a row is called by the statistic that it equals."""
MAX_SKIPPED = 4
"""Rows between two groups that no statistic here explains, such as a confidence limit."""
_NAMES = (
    vocabulary.MINIMUM,
    vocabulary.MAXIMUM,
    vocabulary.MEDIAN,
    vocabulary.MEAN,
    vocabulary.SPREAD,
    vocabulary.COUNT,
)
_MEAN, _SUM = 3, 6


def statistics(parts: Floats) -> Floats:
    """The usual statistics in their usual definitions, one in each row; first those of `_NAMES`."""
    count, total = (~np.isnan(parts)).sum(axis=1), np.nansum(parts, axis=1)
    mean, ordered = total / count, np.sort(parts, axis=1)
    squares = np.nansum((parts - mean[:, None]) ** 2, axis=1)
    sd = np.sqrt(squares / (count - 1))
    places = [(count - 1) * share for share in (0, 1, 0.5, 0.25, 0.75, 0.05, 0.1, 0.9, 0.95)]
    places += [place for q in (0.25, 0.75) for place in ((count + 1) * q - 1, count * q - 0.5)]
    place, columns = np.clip(places, 0, np.maximum(count - 1, 0)), np.arange(len(parts))
    below, above = (ordered[columns, side(place).astype(int)] for side in (np.floor, np.ceil))
    low, high, median, first, third, *quantiles = below + place % 1 * (above - below)
    spreads = (np.sqrt(squares / count), sd**2, sd / np.sqrt(count), sd / mean, 100 * sd / mean)
    others = (first, third, third - first, high - low, *quantiles, *spreads)
    return np.array([low, high, median, mean, sd, count, total, *others])


def stated_digits(
    parts: Floats,
    rows: Floats,
    names: Iterator[Sequence[str]],
    independent: Mask,
    labelled: bool = False,
) -> list[float]:
    """The evidence for each of the first rows, as long as each is a statistic of the parts.

    `labelled` says that the nearest parts all have names, so that a row without one stands out.
    """
    known, found = statistics(parts), []
    low, high, _, _, sd = known[:5]
    unused = np.ones(len(known), bool)
    # A column that stands for others may count for as many digits as they all could.
    most = MAX_DIGITS / independent.mean()
    for row, texts in zip(rows.T, names, strict=False):
        # A group's own code stands in all its rows.
        compared = ~np.isnan(row) & ~((low == high) & (row == low))
        agree = equal_as_written(row, known) & compared
        fits = unused & (agree.sum(axis=1) >= max(2, NEARLY_ALL_COLUMNS * compared.sum()))
        if not fits.any():
            break
        each = agreeing_digits(row, known, np.fmin(2 * sd, np.abs(row)), most)
        # An ordinary row has no more decimals than the parts, whatever its columns restate.
        finer = last_place(row) < np.fmin.reduce(last_place(parts[:, :ROWS_COMPARED]), axis=1)
        digits = (np.minimum(each, _surprise(parts, row)) * agree) @ (independent | finer)
        digits[_SUM] = 0  # Sums have rules of their own.
        if parts.shape[1] < MIN_PARTS:  # After 8 and 4, 2 is a spread.
            digits[np.arange(len(known)) != _MEAN] = 0
        called = np.array([vocabulary.is_called(name, texts) for name in _NAMES])
        lacks_label = labelled and not texts
        if fits[_MEAN] and not (called[_MEAN] or lacks_label) and is_a_centre_point(row, parts):
            digits[_MEAN] = 0
        digits[: len(_NAMES)] += NAME_DIGITS * called
        digits[_MEAN] += NAME_DIGITS * (lacks_label and all(agree[_MEAN, compared]))
        best = int(np.argmax(np.where(fits, digits, -1)))
        unused[best] = False
        found.append(float(digits[best]))
    return found


def _surprise(parts: Floats, row: Floats) -> Floats:
    """The most digits that each cell can count for, given what ordinary rows are like."""
    same, central = parts == row[:, None], is_central_by_design(row, parts)
    most = np.log10(parts.shape[1] / np.maximum(same.sum(axis=1) - 1, 1e-9))
    if same[~central].sum(axis=0).max() >= NEARLY_ALL_COLUMNS * np.sum(~np.isnan(row[~central])):
        return np.zeros(len(row))  # A duplicate.
    # Cells that one part shares count once, and so does one answer to every question.
    sharer = np.where(same.any(axis=1), same.argmax(axis=1), np.nan)
    repeated = np.tril((sharer[:, None] == sharer) | (row[:, None] == row), -1).any(axis=1)
    most = np.where(same.any(axis=1), np.minimum(most, MAX_DIGITS), most)
    return np.where(repeated | central, 0, most)


class SummaryBlock(NamedTuple):
    """Rows that follow the rows that they describe."""

    start: int
    stop: int
    digits: float
    """Less one for each row, so that a row that proves nothing is no gain."""

    @property
    def length(self) -> int:
        return self.stop - self.start


@dataclass(frozen=True, eq=False)
class SearchedRows:
    """Rows in the order in which they are searched."""

    values: Floats
    names: Callable[[int], Sequence[str]]

    def __len__(self) -> int:
        return int(self.values.shape[1])

    def take(self, rows: Indices) -> "SearchedRows":
        return SearchedRows(self.values.take(rows, axis=1), lambda row: self.names(int(rows[row])))

    @cached_property
    def guides(self) -> Floats:
        return self.values[:GUIDE_COLUMNS]

    @cached_property
    def steps(self) -> Floats:
        return last_place(self.guides)

    @cached_property
    def independent(self) -> Mask:
        return independent_columns(self.values)

    def blocks(self) -> list[SummaryBlock]:
        """The statistics under each group from the top, if chance cannot explain them."""
        found, skips = self._chain()
        if not found:
            return []
        # Each row of a group was a chance to match, but a table has only one end. A single
        # independent column never outweighs those chances, so there the groups must fill the table.
        groups = np.diff([0, *(block.stop for block in found)])
        at_end = found[-1].stop == len(self) and 1 in (len(found), self.independent.sum())
        chances = 0 if at_end else (GROUP_DIGITS + np.log10(groups)).sum()
        needed = MEAN_DIGITS - 1 + chances
        if (
            sum(block.digits for block in found) < needed
            or self._digits_of_unique_rows(found) < needed
        ):
            return []
        # Every group has the same statistics, so a row more in some of them is chance.
        length = int(np.median([block.length for block in found]))
        extra = min(skips) if len(skips) > 1 else 0
        return [
            block._replace(stop=min(block.start + min(block.length, length) + extra, len(self)))
            for block in found
        ]

    def _digits_of_unique_rows(self, blocks: list[SummaryBlock]) -> float:
        """The evidence without rows that recur, since a few prices are often each other's mean."""
        recurs = pd.DataFrame(self.values.T).duplicated(keep=False).to_numpy()
        return sum(block.digits for block in blocks if not recurs[block.start : block.stop].all())

    def _chain(self) -> tuple[list[SummaryBlock], list[int]]:
        """Return the blocks that follow one another, and the rows passed over after each."""
        first = self._block_after(0, len(self))
        if not first and (np.nan_to_num(self.guides).argmax(axis=1) == 0).all():
            first = self._block_after(1, len(self))  # Past a total.
        found, skips, start = [first] if first else [], [], 0
        while first and len(self) - found[-1].stop > 2:
            reach, start = 4 * (found[-1].stop - start), found[-1].stop
            # A group's first rows may equal a statistic of the group before by chance.
            back = range(-1, -min(found[-1].length, MAX_SKIPPED), -1)
            for far, skip in product((reach, len(self)), (0, *back, *range(1, MAX_SKIPPED + 1))):
                block = self._block_after(start + skip, start + far, found[0].length)
                if block and (skip >= 0 or block.digits > SURE_DIGITS):
                    found[-1] = found[-1]._replace(stop=start + min(skip, 0))
                    found.append(block)
                    skips.append(max(skip, 0))
                    break
            else:
                break
        return found, skips

    def _block_after(self, start: int, stop: int, length: int = 0) -> SummaryBlock | None:
        """The block before `stop` that best describes the rows from `start` up to it.

        One as long as those before it, `length`, needs no evidence of its own.
        """
        found = []
        for end in (start + self._proposed(start, min(stop, len(self)))).tolist():
            parts, rows = self.values[:, start:end], self.values[:, end : end + EDGE_ROWS]
            names = map(self.names, range(end, len(self)))
            labelled = end - start >= MIN_PARTS and all(
                map(self.names, range(start, end)[-EDGE_ROWS:])
            )
            digits = stated_digits(parts, rows, names, self.independent, labelled)
            found.append(SummaryBlock(end, end + len(digits), sum(digits) - len(digits)))
        likely = [b for b in found if b.digits > 1 or b.length == length > 1]
        # A later group's highest may be the highest of this one too, so the first sure block wins.
        last = min((b.stop for b in likely if b.digits > SURE_DIGITS), default=stop)
        likely = [block for block in likely if block.start < last]
        return max(likely, key=lambda b: (b.length == length, b.digits), default=None)

    def _proposed(self, start: int, stop: int) -> Indices:
        """The rows that most look like a statistic of all from `start` up to them."""
        values = self.guides[:, start:stop]
        if values.shape[1] < 3:
            return np.empty(0, np.intp)
        parts, rows, steps = values[:, :-1], values[:, 1:], self.steps[:, start + 1 : stop]
        low, high = np.fmin.accumulate(parts, axis=1), np.fmax.accumulate(parts, axis=1)
        count = np.cumsum(~np.isnan(parts), axis=1)
        origin = np.nan_to_num(low[:, -1:])
        shifted = np.where(np.isnan(parts), 0, parts - origin)
        sums = shifted.cumsum(axis=1)
        sd = np.sqrt(((shifted**2).cumsum(axis=1) - sums**2 / count) / (count - 1))
        total = sums + origin * count
        compared = ~np.isnan(rows) & ~((low == high) & (rows == low))
        needed = np.maximum(2, NEARLY_ALL_COLUMNS * compared.sum(axis=0))
        fits = np.zeros(rows.shape[1], bool)
        spreads = sd, sd / np.sqrt(count), 100 * sd * count / total
        for running in (low, high, total / count, count, total, *spreads):
            fits |= ((np.abs(rows - running) <= 0.51 * steps) & compared).sum(axis=0) >= needed
        splits = np.zeros_like(fits)
        ranked = np.r_[: min(RANKED_ROWS, len(fits)), max(0, len(fits) - EDGE_ROWS) : len(fits)]
        for ends in np.split(ranked, [RANKED_ROWS]):
            agreeing = _at_a_quartile(parts, rows, count, ends).sum(axis=1).max(axis=0)
            splits[ends] = agreeing >= needed[ends]
        proposed = []
        for ends in (np.flatnonzero(sign[1:]) + 1 for sign in (fits, splits)):
            fineness = np.nansum(np.log10(np.fmax(sd[:, ends] / steps[:, ends], 1)), axis=0)
            finest = ends[np.argsort(-fineness, kind="stable")[:PROPOSALS]]
            proposed += [ends[:PROPOSALS], finest, ends[start + ends >= len(self) - EDGE_ROWS - 1]]
        return np.unique(np.concatenate(proposed) + 1)

    def scattered(self) -> Indices:
        """Rows anywhere that are an extreme or the middle of the others, and so of all."""
        known = statistics(self.guides)[: _MEAN + 1]
        close = (np.abs(self.guides - one[:, None]) <= 0.51 * self.steps for one in known)
        agreeing = [each.sum(axis=0) for each in close]
        needed = max(2, NEARLY_ALL_COLUMNS * len(self.guides))
        rows = {int(each.argmax()) for each in agreeing if each.max() >= needed}
        found = {}
        for row in rows:
            others = np.delete(self.values, row, axis=1)
            names = iter([self.names(row)])
            digits = stated_digits(others, self.values[:, [row]], names, self.independent)
            if (beyond_chance := sum(digits) - np.log10(len(self))) > 1:
                found[row] = beyond_chance
        return np.array(sorted(found) if sum(found.values()) >= MEAN_DIGITS else [], np.intp)


def _at_a_quartile(parts: Floats, rows: Floats, count: Indices, ends: Indices) -> Mask:
    """For each quartile, column and end: whether the next row splits the parts so."""
    seen = parts[:, None, : ends.max(initial=0) + 1]
    earlier = np.arange(seen.shape[2]) <= ends[:, None]
    following = rows.take(ends, axis=1)[:, :, None]
    below = ((seen < following) & earlier).sum(axis=2, dtype=np.int32)
    up_to = ((seen <= following) & earlier).sum(axis=2, dtype=np.int32)
    wanted = np.multiply.outer([0.25, 0.5, 0.75], count[:, ends])
    # A value that is rounded more than the parts may pass a few of them.
    slack = 0.75 + count[:, ends] / 100
    return np.asarray((below - slack <= wanted) & (wanted <= up_to + slack) & (below > 0))
