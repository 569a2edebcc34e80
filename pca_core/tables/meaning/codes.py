"""Numbers such as -999 that stand for a missing value."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from pca_core.arrays import Floats, Mask
from pca_core.notices import N_, Nn_, Notice, Remedy, Value
from pca_core.tables.meaning.column_stats import DOUBTFUL_CODES, PLAIN_CODES, ColumnStats
from pca_core.tables.schema import ColumnSchema

Codes: TypeAlias = Mapping[tuple[int, float], int]
"""How many cells of a numeric column hold a code."""


def find_codes(stats: ColumnStats, measured: Mask) -> Codes:
    """A code that stands apart in one column is missing wherever it is outside the rest."""
    low, high = stats.inner_low, stats.inner_high
    outside = {
        (column, code): count
        for (column, code), count in stats.outer.items()
        if measured[column] and not low[column] <= code <= high[column]
    }
    uses: dict[float, int] = {}
    for (_, code), count in outside.items():
        uses[code] = uses.get(code, 0) + count
    plain = {
        code
        for (column, code), count in outside.items()
        if _stands_apart(stats, column, code, count, uses[code])
    }
    return {
        (column, code): count
        for (column, code), count in outside.items()
        if code in plain and not _continues(code, low[column], high[column])
    }


def later_codes(stats: ColumnStats, measured: Mask, stored: Mapping[int, ColumnSchema]) -> Codes:
    """Those that an earlier file settled, and new ones only where no value of it came near."""

    def is_new(column: int, code: float) -> bool:
        bounds = stored[column].bounds if column in stored else None
        return bounds is None or not bounds[0] <= code <= bounds[1]

    found = {key: uses for key, uses in find_codes(stats, measured).items() if is_new(*key)}
    return found | {
        (column, code): uses
        for (column, code), uses in stats.outer.items()
        if column in stored and code in stored[column].codes
    }


def round_bounds(low: Floats, high: Floats) -> list[tuple[float, float] | None]:
    """Powers of ten, or zero, so that they give no cell away."""
    size = np.clip(3 * np.fmax(np.abs(low), np.abs(high)), 1e-300, 1e300)
    reach = (10.0 ** np.ceil(np.log10(size))).tolist()
    return [
        None if math.isnan(far) else (-far if negative else 0.0, far)
        for far, negative in zip(reach, (low < 0).tolist(), strict=True)
    ]


def _stands_apart(stats: ColumnStats, column: int, code: float, count: int, uses: int) -> bool:
    low, high = float(stats.inner_low[column]), float(stats.inner_high[column])
    span, gap = high - low, max(low - code, code - high)
    far = abs(code) > 3 * abs(low if code < low else high) or code * low < 0 < low * high
    others = stats.count[column] - count
    if code in PLAIN_CODES:
        if code < 0:
            return low >= 0 or (far and gap > span)
        return gap > 2 * span and (far or (gap > 10 * span > 0 and uses > 1 and others > 4))
    if others < 4 or not span > 0 or not far:
        return False
    if code in DOUBTFUL_CODES and code > 0:
        # Ratings from 1 to 10 with a 99 among them; one large value elsewhere may be real.
        return gap > 4 * span and (uses > 2 or (high <= 10 and bool(stats.whole[column])))
    if code in DOUBTFUL_CODES and low >= 0:
        return (uses > 1 and code < -9) or (gap > span and (uses > 1 or code < -10))
    return uses > 1 and gap > 2 * span


def _continues(code: float, low: float, high: float) -> bool:
    """A score of 99 after 97 is real, even where another column uses 99 as a code."""
    small = code in DOUBTFUL_CODES and (code > 0 or low < 0)
    return small and max(low - code, code - high) < (high - low) / 2


def codes_by_column(codes: Codes, stats: ColumnStats) -> dict[int, tuple[float, ...]]:
    """A code of the file also holds in the columns that it lies outside of, for later rows."""
    found: dict[int, tuple[float, ...]] = {}
    for code in sorted({code for _, code in codes}):
        outside = np.flatnonzero((code < stats.low) | (code > stats.high)).tolist()
        near = {at for at in outside if _continues(code, stats.inner_low[at], stats.inner_high[at])}
        for column in {*outside, *(at for at, its in codes if its == code)} - near:
            found[column] = (*found.get(column, ()), code)
    return found


def blank_codes(numbers: Floats, codes: Iterable[tuple[int, float]]) -> None:
    """In place, in an array with a column of the table in each row."""
    for column, code in codes:
        numbers[column, numbers[column] == code] = np.nan


def about_codes(codes: Codes, names: Sequence[str]) -> list[Notice]:
    if not codes:
        return []
    text = Nn_(
        "{codes} stands far from the other values in {columns}, so that cell counts as missing.",
        "{codes} stands far from the other values in {columns}, so {count} cells count as missing.",
    )
    values: dict[str, Value] = {
        "count": sum(codes.values()),
        "codes": tuple(f"{code:.10g}" for code in sorted({code for _, code in codes})),
        "columns": tuple(names[column] for column in sorted({column for column, _ in codes})),
    }
    remedy = Remedy(N_("Keep these values"), reading={"missing_codes": False})
    return [Notice("missing_codes", text, values, remedy, "changed")]
