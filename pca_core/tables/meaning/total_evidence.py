"""Whether one row states a statistic of others. Arithmetic decides; a name only lowers the bar."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from pca_core.arrays import Floats, Mask
from pca_core.tables import vocabulary
from pca_core.tables.meaning.column_stats import CandidateRow
from pca_core.tables.numbers import Indices
from pca_core.tables.vocabulary import is_called

ROUNDING = 2e-3
"""What rounding the parts of a published total can add up to."""
EXACT = 1e-9
MAX_DECIMALS = 9
MAX_DIGITS = 3.0
"""That one cell can count for, since a repeated value agrees with itself in every digit."""

NAMED_ROUNDING = 1e-2
MAX_LEVELS = 3
"""Each level of subtotals counts the whole table once more."""
MIN_AGREEING_SHARE, NEARLY_ALL_COLUMNS = 0.6, 0.8
MIN_PARTS, MIN_PARTS_OF_LEVELS, MIN_PARTS_OF_A_MEAN = 3, 6, 5
NEAR_IN_SPREADS = 0.25
"""How far a row that is called a mean or a median may lie from it, in standard deviations."""
NAMED_MEAN_DIGITS = 1.5
MEAN_DIGITS = 6
"""Ordinary rows crowd around the mean, so one that is not called so needs a chance in a million."""
MIXED_DIGITS = 4
"""More than any one column can give."""
SERIES_STEPS, SERIES_TOLERANCE, MAX_SHUFFLED_SERIES = 3, 0.05, 100


def continue_a_series(values: Floats, rows: Indices, levels: int = MAX_LEVELS) -> Mask:
    """Which rows are steps of a series that grows by one factor, as 8 is after 1, 2 and 4.

    Such a step nearly equals the sum of those before it, or in a slower series the share of it that
    a total above `levels` levels would be. `values` holds a column in each row.
    """
    steps, count = np.arange(SERIES_STEPS + 1), values.shape[1]
    runs = [values[:, np.clip(rows[:, None] + way * steps, 0, count - 1)] for way in (1, -1)]
    if SERIES_STEPS < count <= MAX_SHUFFLED_SERIES:
        smaller = np.where(values[:, None] <= values[:, rows, None], -values[:, None], np.nan)
        runs.append(np.sort(smaller)[..., steps])
    ratios = np.array([run[..., :-1] / run[..., 1:] for run in runs])
    steady = (np.abs(ratios / ratios[..., :1] - 1) <= SERIES_TOLERANCE).all(axis=-1)
    steady &= ratios[..., 0] > 1 + 1 / (levels + 1)
    return np.asarray((steady.mean(axis=1) >= 0.5).any(axis=0))


def is_central_by_design(row: Floats, parts: Floats) -> Mask:
    """Which cells are halfway between the levels, or equal shares, as a design's centre point is.

    `parts` holds a column in each row.
    """
    low, high = (side.reduce(parts, axis=1, initial=np.nan) for side in (np.fmin, np.fmax))
    halfway = is_close(row - low, high - row, EXACT) & (parts.shape[1] >= MIN_PARTS)
    same_levels = (row[:, None] == row) & (low[:, None] == low) & (high[:, None] == high)
    shares = (same_levels.sum(axis=1) > 1) & (low == 0) & (row < high)
    if not shares.any():
        return np.asarray(halfway)
    # Flags often have equal means too, so columns of two levels must add up to a whole.
    tested = shares & (row != 0) & ~((parts > 0) & (parts < high[:, None])).any(axis=1)
    wholes = same_levels[tested] @ np.nan_to_num(parts)
    whole = wholes >= (1 - 2 * NAMED_ROUNDING) * wholes.max(axis=1, keepdims=True, initial=0)
    shares[tested] = whole.sum(axis=1) >= MIN_AGREEING_SHARE * parts.shape[1]
    return np.asarray(halfway | shares)


def is_close(values: Floats, calculated: Floats, tolerance: float) -> Mask:
    """Which values other than 0 are within a relative tolerance of the calculated ones."""
    return np.asarray((np.abs(values - calculated) <= tolerance * np.abs(values)) & (values != 0))


def last_place(values: Floats) -> Floats:
    """What one unit in each value's last digit is worth: 0.01 for 8.25."""
    step = np.full(values.shape, np.nan)
    for decimals in range(MAX_DECIMALS, -1, -1) if values.size else ():
        step[values.round(decimals) == values] = 10.0**-decimals
    return np.asarray(np.fmax(step, EXACT * np.abs(values)))


def equal_as_written(values: Floats, calculated: Floats) -> Mask:
    """Which values equal the calculated ones in every digit that is written."""
    return np.asarray(np.abs(values - calculated) <= 0.51 * last_place(values))


def agreeing_digits(
    values: Floats, calculated: Floats, room: Floats, most: float = MAX_DIGITS
) -> Floats:
    """For each value, minus the logarithm of the chance of coming so close within `room`."""
    width = np.fmax(last_place(values), 2 * np.abs(values - calculated))
    return np.asarray(np.nan_to_num(np.log10(np.clip(room / width, 1, 10**most))))


class Agreement(IntEnum):
    """How well a row agrees with a statistic. Scores add up, but none outweighs one exact sum."""

    NONE = 0
    ROUGH = 1
    EXACT = 2
    EXACT_SUM = 100


@dataclass(frozen=True, eq=False)
class OtherRows:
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
        return medians(self.head)


def medians(values: Floats) -> Floats:
    """The median of each row's numbers. Unlike `nanmedian`, it does not warn of an empty one."""
    present = (row[~np.isnan(row)] for row in values)
    return np.array([np.median(row) if len(row) else np.nan for row in present])


def agreement_as_total(row: CandidateRow, parts: OtherRows) -> Agreement:
    """How well the row agrees with the sums, which may count subtotals too."""
    values, present = row.values, np.count_nonzero(~np.isnan(row.values))
    named = is_called(vocabulary.TOTAL, row.texts)
    nested = parts.rows >= MIN_PARTS_OF_LEVELS and row.texts
    for levels in range(1, MAX_LEVELS + 1 if nested else 2):
        sums = parts.total / levels
        if named:
            # Columns of rates and means do not add up.
            agree = is_close(values, sums, NAMED_ROUNDING / levels**2)
            found = agree.sum() >= max(present / 3, min(2, present), 1)
            found |= levels == 1 and is_close(values, sums, EXACT).any()
        else:
            agree = is_close(values, sums, ROUNDING / levels**3 if row.texts else EXACT)
            found = parts.rows >= MIN_PARTS and agree.sum() > levels
            found = found and agree.sum() >= MIN_AGREEING_SHARE * len(values)
            # Where signs cancel, a sum is as small as any row, and two digits match by chance.
            found = found and (agree & (parts.one_sign | _has_three_digits(values))).any()
        if found:
            exact = (agree & equal_as_written(values, sums)).sum() * 2 > agree.sum()
            return Agreement.EXACT_SUM if exact else Agreement.ROUGH
    return Agreement.NONE


def _has_three_digits(values: Floats) -> Mask:
    return np.abs(values) >= 100 * last_place(values)


def exceeds(row: CandidateRow, parts: OtherRows) -> bool:
    """Whether the row exceeds the sums, like the total of a longer list than the file holds."""
    beyond = ((row.values > parts.total) & (parts.total > 0))[~np.isnan(row.values)]
    return parts.rows > MIN_PARTS and _share(beyond) >= NEARLY_ALL_COLUMNS


def sum_digits(row: CandidateRow, parts: OtherRows) -> float:
    """How many digits agree in the columns that add up."""
    agree = is_close(row.values, parts.total, ROUNDING)
    values = row.values[agree]
    return float(agreeing_digits(values, parts.total[agree], np.abs(values)).sum())


def agreement_as_mean(row: CandidateRow, parts: OtherRows) -> Agreement:
    """How well the row agrees with the means."""
    present = ~np.isnan(row.values)
    if parts.rows > 1 and is_called(vocabulary.MEAN, row.texts):
        exact = equal_as_written(row.values, parts.mean)
        near = np.abs(row.values - parts.mean) <= NEAR_IN_SPREADS * parts.spread
        rough = near & (is_close(row.values, parts.mean, 2 * NAMED_ROUNDING) | exact)
        # Among ratings, a 3 is the mean in many columns of any row.
        telling = (
            agreeing_digits(row.values, parts.mean, parts.spread)[rough].sum() >= NAMED_MEAN_DIGITS
        )
        needed = 0.51 if telling else 1.0
        if _share(exact[present]) >= max(needed, NEARLY_ALL_COLUMNS):
            return Agreement.EXACT
        return Agreement.ROUGH if _share(rough[present]) >= needed else Agreement.NONE
    if (
        parts.rows < MIN_PARTS_OF_A_MEAN
        or not equal_as_written(row.values, parts.mean)[present].all()
    ):
        return Agreement.NONE
    evidence = _mean_digits(row, parts)
    return Agreement.EXACT if evidence.sum() >= MEAN_DIGITS else Agreement.NONE


def _mean_digits(row: CandidateRow, parts: OtherRows) -> Floats:
    # A few extreme cells stretch the range, so a value's own size bounds it too.
    room = np.minimum(parts.high - parts.low, np.abs(row.values)) / 4
    return agreeing_digits(row.values, row.values, room) * equal_as_written(row.values, parts.mean)


def agreement_as_sums_and_means(row: CandidateRow, parts: OtherRows) -> Agreement:
    """How well the row agrees with sums in some columns, and means or rates in the others."""
    sums = is_close(row.values, parts.total, ROUNDING) & equal_as_written(row.values, parts.total)
    if parts.rows < MIN_PARTS_OF_A_MEAN or not (sums & parts.one_sign).any():
        return Agreement.NONE
    outside = ~sums & ((row.values < parts.low) | (row.values > parts.high))
    evidence = sum_digits(row, parts) + _mean_digits(row, parts)[~sums].sum()
    proven = (sums | equal_as_written(row.values, parts.mean)).sum()
    enough = evidence >= MIXED_DIGITS and proven * 3 >= len(sums) and outside.sum() * 2 < proven
    return Agreement.EXACT_SUM if enough else Agreement.NONE


def agreement_as_statistic(row: CandidateRow, parts: OtherRows, name: re.Pattern[str]) -> Agreement:
    """How well a row called a minimum, maximum, count, spread or median agrees with it."""
    if parts.rows < MIN_PARTS or not is_called(name, row.texts):
        return Agreement.NONE
    values, present = row.values, ~np.isnan(row.values)
    calculated = getattr(parts, STATISTICS[name])
    if _share(equal_as_written(values, calculated)[present]) >= NEARLY_ALL_COLUMNS:
        return Agreement.EXACT
    partly_seen = parts.head.shape[1] < parts.rows
    if name is vocabulary.MINIMUM:
        rough = partly_seen & (values <= calculated)
    elif name is vocabulary.MAXIMUM:
        rough = partly_seen & (values >= calculated)
    else:
        rough = np.abs(values - calculated) <= NEAR_IN_SPREADS * parts.spread
    return Agreement.ROUGH if _share(rough[present]) >= NEARLY_ALL_COLUMNS else Agreement.NONE


def is_the_median(row: CandidateRow, parts: OtherRows) -> bool:
    """Whether the row is called the median, and equals it in more digits than chance gives."""
    if agreement_as_statistic(row, parts, vocabulary.MEDIAN) != Agreement.EXACT:
        return False
    return bool(agreeing_digits(row.values, parts.median, parts.spread).sum() >= NAMED_MEAN_DIGITS)


STATISTICS = {
    vocabulary.MINIMUM: "low",
    vocabulary.MAXIMUM: "high",
    vocabulary.COUNT: "count",
    vocabulary.SPREAD: "spread",
    vocabulary.MEDIAN: "median",
}
"""The attribute of `OtherRows` that each name promises."""


def _share(passed: Mask) -> float:
    return float(passed.sum() / max(1, len(passed)))
