"""Whether one row states a statistic of others. Arithmetic decides; a name only lowers the bar."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from pca_core.arrays import Floats, Mask
from pca_core.tables import vocabulary
from pca_core.tables.meaning.agreement import EXACT, ROUNDING, as_written, close, digits, last_place
from pca_core.tables.meaning.column_stats import Row
from pca_core.tables.vocabulary import is_called

NAMED_ROUNDING = 1e-2
MOST_LEVELS = 3
"""Each level of subtotals counts the whole table once more."""
MOST_COLUMNS, NEARLY_ALL_COLUMNS = 0.6, 0.8
FEWEST_PARTS, FEWEST_PARTS_OF_LEVELS, FEWEST_PARTS_OF_A_MEAN = 3, 6, 5
NEAR_IN_SPREADS = 0.25
"""How far a row that is called a mean or a median may lie from it, in standard deviations."""
NAMED_MEAN_DIGITS = 1.5
MEAN_DIGITS = 6
"""Ordinary rows crowd around the mean, so one that is not called so needs a chance in a million."""
MIXED_DIGITS = 4
"""More than any one column can give."""


class Proof(IntEnum):
    """Scores that add up over rows. No number of lesser proofs outweighs one exact sum."""

    NONE = 0
    ROUGH = 1
    EXACT = 2
    EXACT_SUM = 100


@dataclass(frozen=True, eq=False)
class Parts:
    """The rows that another may sum up, with an entry for each column that is compared."""

    rows: int
    total: Floats
    count: Floats
    one_sign: Mask
    head: Floats
    """All of them, or the first ones of a long table."""

    @cached_property
    def mean(self) -> Floats:
        return self.total / np.maximum(self.count, 1)

    @cached_property
    def low(self) -> Floats:
        return np.asarray(np.fmin.reduce(self.head, axis=1, initial=np.nan))

    @cached_property
    def high(self) -> Floats:
        return np.asarray(np.fmax.reduce(self.head, axis=1, initial=np.nan))

    @cached_property
    def spread(self) -> Floats:
        squares = np.nansum((self.head - self.mean[:, None]) ** 2, axis=1)
        return np.asarray(np.sqrt(squares / np.maximum((~np.isnan(self.head)).sum(axis=1) - 1, 1)))

    @cached_property
    def median(self) -> Floats:
        return np.array([np.median(it) if len(it) else np.nan for it in map(_present, self.head)])


def _present(values: Floats) -> Floats:
    return values[~np.isnan(values)]


def as_total(row: Row, parts: Parts) -> Proof:
    values, present = row.values, np.count_nonzero(~np.isnan(row.values))
    named = is_called(vocabulary.TOTAL, row.texts)
    nested = parts.rows >= FEWEST_PARTS_OF_LEVELS and row.texts
    for levels in range(1, MOST_LEVELS + 1 if nested else 2):
        sums = parts.total / levels
        if named:
            # Columns of rates and means do not add up.
            agree = close(values, sums, NAMED_ROUNDING / levels**2)
            found = agree.sum() >= max(present / 3, min(2, present), 1)
            found |= levels == 1 and close(values, sums, EXACT).any()
        else:
            agree = close(values, sums, ROUNDING / levels**3 if row.texts else EXACT)
            found = parts.rows >= FEWEST_PARTS and agree.sum() > levels
            found = found and agree.sum() >= MOST_COLUMNS * len(values)
            # Where signs cancel, a sum is as small as any row, and two digits match by chance.
            found = found and (agree & (parts.one_sign | _has_three_digits(values))).any()
        if found:
            exact = (agree & as_written(values, sums)).sum() * 2 > agree.sum()
            return Proof.EXACT_SUM if exact else Proof.ROUGH
    return Proof.NONE


def _has_three_digits(values: Floats) -> Mask:
    return np.abs(values) >= 100 * last_place(values)


def exceeds(row: Row, parts: Parts) -> bool:
    """Like the total of a longer list than the file holds."""
    beyond = ((row.values > parts.total) & (parts.total > 0))[~np.isnan(row.values)]
    return parts.rows > FEWEST_PARTS and _share(beyond) >= NEARLY_ALL_COLUMNS


def sum_digits(row: Row, parts: Parts) -> float:
    """The evidence in the columns that add up."""
    agree = close(row.values, parts.total, ROUNDING)
    values = row.values[agree]
    return float(digits(values, parts.total[agree], np.abs(values)).sum())


def as_mean(row: Row, parts: Parts) -> Proof:
    present = ~np.isnan(row.values)
    if parts.rows > 1 and is_called(vocabulary.MEAN, row.texts):
        exact = as_written(row.values, parts.mean)
        near = np.abs(row.values - parts.mean) <= NEAR_IN_SPREADS * parts.spread
        rough = near & (close(row.values, parts.mean, 2 * NAMED_ROUNDING) | exact)
        # Among ratings, a 3 is the mean in many columns of any row.
        telling = digits(row.values, parts.mean, parts.spread)[rough].sum() >= NAMED_MEAN_DIGITS
        needed = 0.51 if telling else 1.0
        if _share(exact[present]) >= max(needed, NEARLY_ALL_COLUMNS):
            return Proof.EXACT
        return Proof.ROUGH if _share(rough[present]) >= needed else Proof.NONE
    if parts.rows < FEWEST_PARTS_OF_A_MEAN or not as_written(row.values, parts.mean)[present].all():
        return Proof.NONE
    evidence = _mean_digits(row, parts)
    return Proof.EXACT if evidence.sum() >= MEAN_DIGITS else Proof.NONE


def _mean_digits(row: Row, parts: Parts) -> Floats:
    # A few extreme cells stretch the range, so a value's own size bounds it too.
    room = np.minimum(parts.high - parts.low, np.abs(row.values)) / 4
    return digits(row.values, row.values, room) * as_written(row.values, parts.mean)


def as_sums_and_means(row: Row, parts: Parts) -> Proof:
    """Sums in some columns. The others hold means, or rates within the range of their parts."""
    sums = close(row.values, parts.total, ROUNDING) & as_written(row.values, parts.total)
    if parts.rows < FEWEST_PARTS_OF_A_MEAN or not (sums & parts.one_sign).any():
        return Proof.NONE
    outside = ~sums & ((row.values < parts.low) | (row.values > parts.high))
    evidence = sum_digits(row, parts) + _mean_digits(row, parts)[~sums].sum()
    proven = (sums | as_written(row.values, parts.mean)).sum()
    enough = evidence >= MIXED_DIGITS and proven * 3 >= len(sums) and outside.sum() * 2 < proven
    return Proof.EXACT_SUM if enough else Proof.NONE


def as_statistic(row: Row, parts: Parts, name: re.Pattern[str]) -> Proof:
    """For a row that is called a least, a most, a count, a spread or a median."""
    if parts.rows < FEWEST_PARTS or not is_called(name, row.texts):
        return Proof.NONE
    values, present = row.values, ~np.isnan(row.values)
    calculated = getattr(parts, STATISTICS[name])
    if _share(as_written(values, calculated)[present]) >= NEARLY_ALL_COLUMNS:
        return Proof.EXACT
    partly_seen = parts.head.shape[1] < parts.rows
    if name is vocabulary.LEAST:
        rough = partly_seen & (values <= calculated)
    elif name is vocabulary.MOST:
        rough = partly_seen & (values >= calculated)
    else:
        rough = np.abs(values - calculated) <= NEAR_IN_SPREADS * parts.spread
    return Proof.ROUGH if _share(rough[present]) >= NEARLY_ALL_COLUMNS else Proof.NONE


def is_the_median(row: Row, parts: Parts) -> bool:
    """Called so, and equal to it in more digits than an ordinary row would be."""
    if as_statistic(row, parts, vocabulary.MEDIAN) != Proof.EXACT:
        return False
    return bool(digits(row.values, parts.median, parts.spread).sum() >= NAMED_MEAN_DIGITS)


STATISTICS = {
    vocabulary.LEAST: "low",
    vocabulary.MOST: "high",
    vocabulary.COUNT: "count",
    vocabulary.SPREAD: "spread",
    vocabulary.MEDIAN: "median",
}
"""The attribute of `Parts` that each name promises."""


def _share(passed: Mask) -> float:
    return float(passed.sum() / max(1, len(passed)))
