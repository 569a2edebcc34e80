"""The evidence that a number stands for a missing value, weighed over the whole table."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from pca_core.arrays import Mask
from pca_core.tables import vocabulary
from pca_core.tables.meaning.candidates import Candidates
from pca_core.tables.meaning.known_codes import (
    CUSTOMARY_CODES,
    DOUBTFUL_CODES,
    FAMILIES,
    HEAD_OF,
    MINUS_ONE,
    PLAIN_CODES,
    is_code,
)

Key: TypeAlias = tuple[int, float]
"""A numeric column and a code in it."""

FEWEST_OTHERS = 4
"""Values beside a doubtful code, to show what is usual."""
FEW_USES = 2
"""So many cells in a whole table may be real extremes."""
FAR = 3
"""Times the size of the nearest real value."""
BEYOND_ANY_TAIL = 10
WIDE_GAP = 10
"""A real value so far below the rest would seldom be -1 exactly."""
LONGEST_RATING_SCALE = 10
NEIGHBOURS = 0.2
"""Columns that end within this share of a code show how often one would end on it by chance."""
CHANCE_SPREADS = 4
SMALL_NEGATIVE = -10
MOSTLY_NINES = 0.8
HIDDEN_CODES = (-99.0, -999.0, -999.9, -9999.0, -99999.0, 999.0, 9999.0, 99999.0)
GLITCHES = 0.02
"""The share of a column that may be faulty readings."""
SHORT_SCALE_TOPS, SHORT_SCALE_CODES = (2, 3, 4, 5), (8.0, 9.0)
FEWEST_ITEMS, FEWEST_ANSWERS = 3, 20
TOP_IN_USE = 0.03
"""The highest answer of a scale is often given, whereas counts thin out."""
SHORTEST_RATING_SCALE = 4
MOST_UNANSWERED = 0.2


class Suspect(NamedTuple):
    """A possible code that lies outside the other values of its column."""

    column: int
    code: float
    cells: int
    low: float
    high: float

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
            abs(self.code) > FAR * abs(nearest) or self.code * self.low < 0 < self.low * self.high
        )


@dataclass(frozen=True, eq=False)
class Suspects:
    table: Candidates
    measured: Mask

    @cached_property
    def outside(self) -> list[Suspect]:
        stats = self.table.stats
        found = [
            Suspect(at, code, cells, float(stats.inner_low[at]), float(stats.inner_high[at]))
            for (at, code), cells in sorted(stats.outer.items())
            if self.measured[at]
        ]
        found = [it for it in found if not it.low <= it.code <= it.high]
        # An age of 77 or 88 is one of the other values, and brings a 99 within their reach.
        reach: dict[int, tuple[float, float]] = {}
        for it in found:
            if it.code not in CUSTOMARY_CODES and not could_be_code(self.table, it):
                low, high = reach.get(it.column, (it.low, it.high))
                reach[it.column] = float(np.fmin(low, it.code)), float(np.fmax(high, it.code))
        found = [Suspect(*it[:3], *reach.get(it.column, (it.low, it.high))) for it in found]
        return [it for it in found if not it.low <= it.code <= it.high]

    @cached_property
    def cells(self) -> Counter[float]:
        return Counter(it.code for it in self.outside for _ in range(min(it.cells, FEW_USES + 1)))

    @cached_property
    def columns(self) -> Counter[float]:
        return Counter(it.code for it in self.outside)

    @cached_property
    def beyond_chance(self) -> list[Suspect]:
        """Among thousands of columns, some end at 99 as others end at 95 or 103."""
        stats, rare = self.table.stats, set()
        wholes = stats.inner_low[self.measured & stats.whole]
        dipping = np.count_nonzero((wholes < 0) & (wholes > FAR * SMALL_NEGATIVE))
        for code, columns in self.columns.items():
            # Where other columns dip below zero, so may this one.
            if SMALL_NEGATIVE < code < 0 and dipping >= columns:
                continue
            ends = (stats.high if code > 0 else stats.low)[self.measured & stats.whole]
            reach = max(NEIGHBOURS * abs(code), 1)
            rivals = ends[(np.abs(ends - code) <= reach) & (ends * code > 0) & ~is_code(ends)]
            expected = len(rivals) / (2 * reach)
            if columns > expected + CHANCE_SPREADS * np.sqrt(expected) or len(rivals) <= FEW_USES:
                rare.add(code)
        return [it for it in self.outside if it.code in rare]

    @cached_property
    def proven(self) -> set[float]:
        """Customary codes that stand apart in at least one column."""
        customary = (it for it in self.beyond_chance if it.code in CUSTOMARY_CODES)
        return {it.code for it in customary if self._stands_apart(it) and not self._is_real(it)}

    def spread(self, codes: set[float]) -> list[Key]:
        """A code of the table is missing in each column where it could be one."""
        return [it[:2] for it in self.outside if it.code in codes and could_be_code(self.table, it)]

    def _stands_apart(self, it: Suspect) -> bool:
        stats, repeated = self.table.stats, self.cells[it.code] > 1
        enough = stats.count[it.column] - it.cells >= FEWEST_OTHERS and it.span > 0
        if it.code in PLAIN_CODES and it.code < 0:
            return it.low >= 0 or (it.is_far and it.gap > it.span)
        if it.code in PLAIN_CODES:
            remote = enough and repeated and it.gap > BEYOND_ANY_TAIL * it.span
            return it.gap > 2 * it.span and (it.is_far or remote)
        if not (enough and it.is_far):
            return False
        if it.code in DOUBTFUL_CODES and it.code > 0:
            ratings = it.high <= LONGEST_RATING_SCALE and stats.whole[it.column]
            return bool(it.gap > 4 * it.span and (self.cells[it.code] > FEW_USES or ratings))
        if it.code in DOUBTFUL_CODES and it.low >= 0:
            return (repeated and it.code < -9) or (it.gap > it.span and (repeated or it.code < -10))
        return repeated and it.gap > 2 * it.span

    def _is_real(self, it: Suspect) -> bool:
        """A price among prices, or the end of a long tail."""
        if it.code < 0 or not it.high > 0:
            return False
        others = np.unique(self.table.values(it.column))
        others = others[(others >= it.low) & (others <= it.high)]
        nines = sum(f"{value:g}".endswith("9") for value in others.tolist())
        if len(others) >= FEWEST_OTHERS and nines >= MOSTLY_NINES * len(others):
            return True
        if self.columns[it.code] > 1 or it.code > BEYOND_ANY_TAIL * it.high:
            return False
        skewed = it.code / it.high < it.high / max(it.low, 1)
        rare = self.cells[it.code] <= FEW_USES
        return (skewed and rare) or self.table.is_called(vocabulary.PRICE, it.column)


def could_be_code(table: Candidates, it: Suspect) -> bool:
    """A score of 99 after 97 is real, even where another column uses 99 as a code."""
    if it.code not in CUSTOMARY_CODES:
        return _is_foreign(table, it)
    if it.code in DOUBTFUL_CODES and (it.code > 0 or it.low < 0):
        return not it.gap < it.span / 2
    return not (it.code > 0 and it.gap < it.span / BEYOND_ANY_TAIL)


def _is_foreign(table: Candidates, it: Suspect) -> bool:
    """The stricter test for a number that is mostly real: far above the rest, or below amounts."""
    if it.code > 0:
        return it.gap > 2 * it.span and it.is_far
    # -1, 0 and 1 are a scale, and -1 and 1 a contrast.
    amounts = it.low >= 0 and it.span > 0 and (it.high > 2 or it.code < MINUS_ONE)
    return amounts and not table.is_called(vocabulary.SIGNED, it.column)


def far_codes(suspects: Suspects) -> list[Key]:
    return suspects.spread(suspects.proven)


def families(suspects: Suspects) -> list[Key]:
    """The relatives of a proven code, and two of a family that stand apart together."""
    apart: dict[float, set[float]] = {}
    for it in suspects.beyond_chance:
        if (it.code in HEAD_OF or it.code in FAMILIES) and _is_foreign(suspects.table, it):
            apart.setdefault(HEAD_OF.get(it.code, it.code), set()).add(it.code)
    found = [codes for head, codes in apart.items() if head in suspects.proven or len(codes) > 1]
    return suspects.spread(set().union(*found))


def minus_one(suspects: Suspects) -> list[Key]:
    """Where a column cannot be negative, or its values do not lead down to -1."""
    table, uses = suspects.table, suspects.cells[MINUS_ONE]

    def is_clear(it: Suspect) -> bool:
        # Among finely measured values, even a few that are exactly -1 are no chance.
        if uses > FEW_USES and (table.values(it.column) * 2 % 1).any():
            return True
        apart = it.gap > min(it.span, WIDE_GAP) or (uses > 1 and it.gap > it.span / 4)
        return it.low > 0 and (apart or it.cells > FEW_USES)

    possible = [it for it in suspects.outside if it.code == MINUS_ONE and could_be_code(table, it)]
    rare = any(it.code == MINUS_ONE for it in suspects.beyond_chance)
    found = any(
        table.is_called(vocabulary.AMOUNT, it.column) or (rare and is_clear(it)) for it in possible
    )
    return suspects.spread({MINUS_ONE}) if found else []


def behind_a_glitch(suspects: Suspects) -> Iterator[Key]:
    """A code that only a faulty reading or two lie beyond."""
    table = suspects.table
    for code in sorted({*HIDDEN_CODES, *suspects.proven.intersection(PLAIN_CODES)}):
        beyond = table.stats.inner_low < code if code < 0 else table.stats.inner_high > code
        columns = np.flatnonzero(suspects.measured & beyond)
        sizes = table.head[columns] / code
        cells, filled = (sizes == 1).sum(axis=1), (~np.isnan(sizes)).sum(axis=1)
        # Large values are common and large negative ones are not.
        glitches = (sizes > 1 / (FAR if code < 0 else BEYOND_ANY_TAIL)).sum(axis=1) - cells
        repeated = (cells > np.maximum(FEW_USES, glitches)) | (code < 0 and code in suspects.proven)
        few = (glitches <= np.maximum(1, GLITCHES * filled)) & (filled - cells > FEWEST_OTHERS)
        yield from ((column, code) for column in columns[repeated & few & (cells > 0)].tolist())


def nines_on_a_short_scale(suspects: Suspects) -> list[Key]:
    """8 and 9 in several items whose answers stop at 5, with no 6 or 7 in any column like them."""
    table, stats = suspects.table, suspects.table.stats
    digits = suspects.measured & stats.whole & (stats.low >= 0) & (stats.high <= 9)
    items = np.flatnonzero(digits & (stats.high >= min(SHORT_SCALE_CODES)))
    if len(items) < FEWEST_ITEMS or stats.rows < FEWEST_ANSWERS:
        return []
    answers = np.where(table.head[items] < min(SHORT_SCALE_CODES), table.head[items], 0)
    tops = answers.max(axis=1)
    short = np.isin(tops, SHORT_SCALE_TOPS)
    longer = np.count_nonzero(digits & (stats.high > max(SHORT_SCALE_TOPS))) - short.sum()
    if short.sum() < max(FEWEST_ITEMS, FAR * longer) or not (stats.high[items[short]] == 9).any():
        return []
    if np.mean(answers[short] == tops[short].max()) < TOP_IN_USE:
        return []
    return [(column, code) for column in items[short].tolist() for code in SHORT_SCALE_CODES]


def negatives_below_a_scale(suspects: Suspects) -> list[Key]:
    """A few -1, -2 or -3 in several items that are answered from 1 up, with never a 0 between."""
    table, stats = suspects.table, suspects.table.stats
    ratings = suspects.measured & stats.whole & (stats.high <= LONGEST_RATING_SCALE)
    items = np.flatnonzero(ratings & (stats.low < 0) & (stats.low > SMALL_NEGATIVE))
    if len(items) < FEWEST_ITEMS or stats.rows < FEWEST_ANSWERS:
        return []
    answers, top = table.head[items], stats.high[items].max()
    # A scale from -3 to 3 may leave out its middle too.
    if top < SHORTEST_RATING_SCALE or top == -stats.low[items].min():
        return []
    if (stats.nonzero < stats.count)[items].any() or np.mean(answers < 0) > MOST_UNANSWERED:
        return []
    if np.mean(answers == top) < TOP_IN_USE or not (answers == 1).any():
        return []
    return [
        (column, float(code))
        for column in items.tolist()
        for code in range(int(stats.low[column]), 0)
    ]
