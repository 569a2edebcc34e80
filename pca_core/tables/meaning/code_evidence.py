"""The evidence that a number stands for a missing value, weighed over the whole table."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from pca_core.arrays import Mask
from pca_core.tables import vocabulary
from pca_core.tables.meaning.known_codes import (
    CUSTOMARY_CODES,
    DOUBTFUL_CODES,
    FAMILIES,
    HEAD_OF,
    MINUS_ONE,
    PLAIN_CODES,
    is_code,
)
from pca_core.tables.meaning.numeric_columns import NumericColumns
from pca_core.tables.meaning.patterns import is_item

CodeKey: TypeAlias = tuple[int, float]
"""A numeric column and a code in it."""

MIN_OTHER_VALUES = 4
"""Values beside a doubtful code, to show what is usual."""
MAX_CHANCE_USES = 2
"""So many cells in a whole table may be real extremes."""
FAR_RATIO = 3
"""Times the size of the nearest real value."""
REMOTE_RATIO = 10
WIDE_GAP = 10
"""A real value so far below the rest would seldom be -1 exactly."""
MAX_RATING = 10
NEIGHBOUR_SHARE = 0.2
"""Columns that end within this share of a code show how often one would end on it by chance."""
CHANCE_SPREADS = 4
SMALL_NEGATIVE = -10
MIN_NINES_SHARE = 0.8
HIDDEN_CODES = (-99.0, -999.0, -999.9, -9999.0, -99999.0, 999.0, 9999.0, 99999.0)
MAX_FAULTY_SHARE = 0.02
"""The share of a column that may be faulty readings."""
SHORT_SCALE_TOPS, SHORT_SCALE_CODES = (2, 3, 4, 5), (8.0, 9.0)
MIN_ITEMS, MIN_ANSWERS = 3, 20
MIN_SHARE_AT_TOP = 0.03
"""The highest answer of a scale is often given, whereas counts thin out."""
MIN_TOP_RATING = 4
MAX_UNANSWERED_SHARE = 0.2
MAX_SIGNED_SPAN = 50
"""Wider whole numbers, such as ages, reach zero without going on below it."""
MIN_MARKERS, MARKERS_COMPARED = 10, 1_000
MAX_NO_CALL_CORRELATION = 0.4


class PossibleCode(NamedTuple):
    """A possible code that lies outside the other values of its column."""

    column: int
    code: float
    cells: int
    low: float
    high: float

    @property
    def key(self) -> CodeKey:
        return self.column, self.code

    @property
    def span(self) -> float:
        return self.high - self.low

    @property
    def gap(self) -> float:
        return max(self.low - self.code, self.code - self.high)

    @property
    def is_far(self) -> bool:
        nearest = self.low if self.code < self.low else self.high
        return (
            abs(self.code) > FAR_RATIO * abs(nearest)
            or self.code * self.low < 0 < self.low * self.high
        )


@dataclass(frozen=True, eq=False)
class CodeEvidence:
    """What the whole table shows about each possible code. `measured` columns may hold one."""

    table: NumericColumns
    measured: Mask

    @cached_property
    def outside(self) -> list[PossibleCode]:
        """The possible codes that lie outside the other values of their columns."""
        stats = self.table.stats
        lows, highs = stats.inner_low.copy(), stats.inner_high.copy()

        def beyond_range() -> list[PossibleCode]:
            return [
                PossibleCode(column, code, cells, float(lows[column]), float(highs[column]))
                for (column, code), cells in sorted(stats.outer.items())
                if self.measured[column] and not lows[column] <= code <= highs[column]
            ]

        # An age of 77 or 88 is one of the other values, and brings a 99 within their reach.
        for suspect in beyond_range():
            column, code = suspect.key
            if code not in CUSTOMARY_CODES and not could_be_code(self.table, suspect):
                lows[column] = np.fmin(lows[column], code)
                highs[column] = np.fmax(highs[column], code)
        return beyond_range()

    @cached_property
    def cells(self) -> Counter[float]:
        """How many cells hold each code, counting only a few in any one column."""
        return Counter(
            suspect.code
            for suspect in self.outside
            for _ in range(min(suspect.cells, MAX_CHANCE_USES + 1))
        )

    @cached_property
    def columns(self) -> Counter[float]:
        """How many columns hold each code."""
        return Counter(suspect.code for suspect in self.outside)

    @cached_property
    def beyond_chance(self) -> list[PossibleCode]:
        """The possible codes at which more columns end than chance explains.

        Among thousands of columns, some end at 99 as others end at 95 or 103.
        """
        stats, rare = self.table.stats, set()
        wholes = stats.inner_low[self.measured & stats.whole]
        dipping = np.count_nonzero((wholes < 0) & (wholes > FAR_RATIO * SMALL_NEGATIVE))
        for code, columns in self.columns.items():
            # Where other columns dip below zero, so may this one.
            if SMALL_NEGATIVE < code < 0 and dipping >= columns:
                continue
            ends = (stats.high if code > 0 else stats.low)[self.measured & stats.whole]
            reach = max(NEIGHBOUR_SHARE * abs(code), 1)
            rivals = ends[(np.abs(ends - code) <= reach) & (ends * code > 0) & ~is_code(ends)]
            expected = len(rivals) / (2 * reach)
            if (
                columns > expected + CHANCE_SPREADS * np.sqrt(expected)
                or len(rivals) <= MAX_CHANCE_USES
            ):
                rare.add(code)
        return [suspect for suspect in self.outside if suspect.code in rare]

    @cached_property
    def proven(self) -> set[float]:
        """Customary codes that stand apart in at least one column."""
        customary = (suspect for suspect in self.beyond_chance if suspect.code in CUSTOMARY_CODES)
        return {
            suspect.code
            for suspect in customary
            if self._stands_apart(suspect) and not self._is_real(suspect)
        }

    def wherever_possible(self, codes: set[float]) -> list[CodeKey]:
        """These codes of the table, in each column where they could be codes."""
        return [
            suspect.key
            for suspect in self.outside
            if suspect.code in codes and could_be_code(self.table, suspect)
        ]

    def _stands_apart(self, suspect: PossibleCode) -> bool:
        stats, repeated = self.table.stats, self.cells[suspect.code] > 1
        enough = (
            stats.count[suspect.column] - suspect.cells >= MIN_OTHER_VALUES and suspect.span > 0
        )
        if suspect.code in PLAIN_CODES and suspect.code < 0:
            return suspect.low >= 0 or (suspect.is_far and suspect.gap > suspect.span)
        if suspect.code in PLAIN_CODES:
            remote = enough and repeated and suspect.gap > REMOTE_RATIO * suspect.span
            return suspect.gap > 2 * suspect.span and (suspect.is_far or remote)
        if not (enough and suspect.is_far):
            return False
        if suspect.code in DOUBTFUL_CODES and suspect.code > 0:
            ratings = suspect.high <= MAX_RATING and stats.whole[suspect.column]
            return bool(
                suspect.gap > 4 * suspect.span
                and (self.cells[suspect.code] > MAX_CHANCE_USES or ratings)
            )
        if suspect.code in DOUBTFUL_CODES and suspect.low >= 0:
            return (repeated and suspect.code < -9) or (
                suspect.gap > suspect.span and (repeated or suspect.code < -10)
            )
        return repeated and suspect.gap > 2 * suspect.span

    def _is_real(self, suspect: PossibleCode) -> bool:
        """Whether it is a price among prices, or the end of a long tail."""
        if suspect.code < 0 or not suspect.high > 0:
            return False
        others = np.unique(self.table.values(suspect.column))
        others = others[(others >= suspect.low) & (others <= suspect.high)]
        nines = sum(f"{value:g}".endswith("9") for value in others.tolist())
        if len(others) >= MIN_OTHER_VALUES and nines >= MIN_NINES_SHARE * len(others):
            return True
        if self.columns[suspect.code] > 1 or suspect.code > REMOTE_RATIO * suspect.high:
            return False
        skewed = suspect.code / suspect.high < suspect.high / max(suspect.low, 1)
        rare = self.cells[suspect.code] <= MAX_CHANCE_USES
        return (skewed and rare) or self.table.name_matches(vocabulary.PRICE, suspect.column)


def could_be_code(table: NumericColumns, suspect: PossibleCode) -> bool:
    """Whether a code of the table lies far enough from this column's values to be one here.

    A score of 99 after 97 is real, even where another column uses 99 as a code.
    """
    if suspect.code not in CUSTOMARY_CODES:
        return _is_clearly_apart(table, suspect)
    if suspect.code in DOUBTFUL_CODES and (suspect.code > 0 or suspect.low < 0):
        return not suspect.gap < suspect.span / 2
    return not (suspect.code > 0 and suspect.gap < suspect.span / REMOTE_RATIO)


def _is_clearly_apart(table: NumericColumns, suspect: PossibleCode) -> bool:
    """Whether a number that is mostly real lies far above the rest, or below amounts."""
    if suspect.code > 0:
        return suspect.gap > 2 * suspect.span and suspect.is_far
    # -1, 0 and 1 are a scale, and -1 and 1 a contrast.
    amounts = (
        suspect.low >= 0 and suspect.span > 0 and (suspect.high > 2 or suspect.code < MINUS_ONE)
    )
    return amounts and not table.name_matches(vocabulary.SIGNED, suspect.column)


def far_codes(evidence: CodeEvidence) -> list[CodeKey]:
    """-999, 9999, -200, 1e36 and their kind, far from the rest; with more evidence, 99 and -9.
    Not 0 or -100, nor 999 among prices or in a long tail.
    """
    return evidence.wherever_possible(evidence.proven)


def code_families(evidence: CodeEvidence) -> list[CodeKey]:
    """98, 97, 88 and 77 with 99; 998 with 999; -8 and -7 with -9; any two of a family."""
    apart: dict[float, set[float]] = {}
    for suspect in evidence.beyond_chance:
        if (suspect.code in HEAD_OF or suspect.code in FAMILIES) and _is_clearly_apart(
            evidence.table, suspect
        ):
            apart.setdefault(HEAD_OF.get(suspect.code, suspect.code), set()).add(suspect.code)
    found = [codes for head, codes in apart.items() if head in evidence.proven or len(codes) > 1]
    return evidence.wherever_possible(set().union(*found))


def minus_one(evidence: CodeEvidence) -> list[CodeKey]:
    """-1 in an amount such as a weight, or far below the rest. Not where the values lead to it."""
    table, uses = evidence.table, evidence.cells[MINUS_ONE]

    def is_clear(suspect: PossibleCode) -> bool:
        # Among finely measured values, even a few that are exactly -1 are no chance.
        if uses > MAX_CHANCE_USES and (table.values(suspect.column) * 2 % 1).any():
            return True
        apart = suspect.gap > min(suspect.span, WIDE_GAP) or (
            uses > 1 and suspect.gap > suspect.span / 4
        )
        return suspect.low > 0 and (apart or suspect.cells > MAX_CHANCE_USES)

    possible = [
        suspect
        for suspect in evidence.outside
        if suspect.code == MINUS_ONE and could_be_code(table, suspect)
    ]
    rare = any(suspect.code == MINUS_ONE for suspect in evidence.beyond_chance)
    found = any(
        table.name_matches(vocabulary.AMOUNT, suspect.column) or (rare and is_clear(suspect))
        for suspect in possible
        if not _leads_down_to(table, suspect)
    )
    return evidence.wherever_possible({MINUS_ONE}) if found else []


def _leads_down_to(table: NumericColumns, suspect: PossibleCode) -> bool:
    """Whether whole numbers run on down to -1, which is about as common as the others.

    Counts pile up at zero instead, and answers on a scale begin together at 1.
    """
    column, values = suspect.column, table.values(suspect.column)
    if not table.stats.whole[column] or suspect.low > 1 or suspect.span > MAX_SIGNED_SPAN:
        return False
    usual = FAR_RATIO * len(values) / (suspect.span + 1)
    is_common = max(np.sum(values == suspect.code), 1.5 * np.sum(values == suspect.low)) > usual
    return not (is_common or (suspect.high <= MAX_RATING and is_item(table, column)))


def no_calls(evidence: CodeEvidence) -> list[CodeKey]:
    """-1 among ten or more genotypes of 0, 1 and 2. Not the lowest answer of a scale."""
    table, stats = evidence.table, evidence.table.stats
    whole = evidence.measured & stats.whole
    markers = whole & (stats.low >= MINUS_ONE) & (stats.high <= 2)
    holding = np.flatnonzero(markers & (stats.low == MINUS_ONE))
    if len(holding) < MIN_MARKERS or (stats.low[whole] == -2).any():
        return []
    calls = table.head[np.flatnonzero(markers)[:MARKERS_COMPARED]]
    absent = calls == MINUS_ONE
    if absent.mean() > min(MAX_UNANSWERED_SHARE, 2 * np.mean(calls == 2)):
        return []
    # Who gives the lowest answer also gives low ones elsewhere.
    levels = np.where(calls >= 0, calls, 0).sum(axis=0) / np.maximum((calls >= 0).sum(axis=0), 1)
    if np.corrcoef(absent.mean(axis=0), levels)[0, 1] < -MAX_NO_CALL_CORRELATION:
        return []
    return [(column, MINUS_ONE) for column in holding.tolist()]


def codes_behind_faulty_readings(evidence: CodeEvidence) -> Iterator[CodeKey]:
    """A repeated -999 that only a faulty reading or two lie beyond. The readings stay."""
    table = evidence.table
    for code in sorted({*HIDDEN_CODES, *evidence.proven.intersection(PLAIN_CODES)}):
        beyond = table.stats.inner_low < code if code < 0 else table.stats.inner_high > code
        columns = np.flatnonzero(evidence.measured & beyond)
        columns = columns[(table.head[columns] == code).any(axis=1)]
        sizes = table.head[columns] / code
        cells, filled = (sizes == 1).sum(axis=1), (~np.isnan(sizes)).sum(axis=1)
        # Large values are common and large negative ones are not.
        glitches = (sizes > 1 / (FAR_RATIO if code < 0 else REMOTE_RATIO)).sum(axis=1) - cells
        repeated = (cells > np.maximum(MAX_CHANCE_USES, glitches)) | (
            code < 0 and code in evidence.proven
        )
        few = (glitches <= np.maximum(1, MAX_FAULTY_SHARE * filled)) & (
            filled - cells > MIN_OTHER_VALUES
        )
        yield from ((column, code) for column in columns[repeated & few & (cells > 0)].tolist())


def nines_on_a_short_scale(evidence: CodeEvidence) -> list[CodeKey]:
    """8 and 9 in three or more items whose answers stop at 5 or below. Not in counts."""
    table, stats = evidence.table, evidence.table.stats
    digits = evidence.measured & stats.whole & (stats.low >= 0) & (stats.high <= 9)
    items = np.flatnonzero(digits & (stats.high >= min(SHORT_SCALE_CODES)))
    if len(items) < MIN_ITEMS or stats.rows < MIN_ANSWERS:
        return []
    answers = np.where(table.head[items] < min(SHORT_SCALE_CODES), table.head[items], 0)
    tops = answers.max(axis=1)
    short = np.isin(tops, SHORT_SCALE_TOPS)
    longer = np.count_nonzero(digits & (stats.high > max(SHORT_SCALE_TOPS))) - short.sum()
    if (
        short.sum() < max(MIN_ITEMS, FAR_RATIO * longer)
        or not (stats.high[items[short]] == 9).any()
    ):
        return []
    if np.mean(answers[short] == tops[short].max()) < MIN_SHARE_AT_TOP:
        return []
    return [(column, code) for column in items[short].tolist() for code in SHORT_SCALE_CODES]


def negatives_below_a_scale(evidence: CodeEvidence) -> list[CodeKey]:
    """A few -1, -2 or -3 in three or more items that are answered from 1 up, with never a 0."""
    table, stats = evidence.table, evidence.table.stats
    ratings = evidence.measured & stats.whole & (stats.high <= MAX_RATING)
    items = np.flatnonzero(ratings & (stats.low < 0) & (stats.low > SMALL_NEGATIVE))
    if len(items) < MIN_ITEMS or stats.rows < MIN_ANSWERS:
        return []
    answers, top = table.head[items], stats.high[items].max()
    # A scale from -3 to 3 may leave out its middle too.
    if top < MIN_TOP_RATING or top == -stats.low[items].min():
        return []
    if (stats.nonzero < stats.count)[items].any() or np.mean(answers < 0) > MAX_UNANSWERED_SHARE:
        return []
    if np.mean(answers == top) < MIN_SHARE_AT_TOP or not (answers == 1).any():
        return []
    return [
        (column, float(code))
        for column in items.tolist()
        for code in range(int(stats.low[column]), 0)
    ]
