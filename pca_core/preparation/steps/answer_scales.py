"""The ends of the scale on which an item was answered."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from pca_core.arrays import Floats, name_mask
from pca_core.preparation.block import Block
from pca_core.preparation.rows import RowSource
from pca_core.preparation.steps.ranges import Ranges
from pca_core.tables import (
    MAX_SCALE_SPAN,
    MIN_ITEMS,
    families,
    max_off_scale,
    only_counts,
    scale_ends,
)


@dataclass(frozen=True, eq=False)
class _OnScale:
    ranges: Ranges
    """Of the answers that are on the scale."""
    off_scale: NDArray[np.intp]
    rows: int

    @classmethod
    def of(cls, block: Block, bottom: float, top: float) -> "_OnScale":
        off = (block.numbers < bottom) | (block.numbers > top)
        ranges = Ranges.of(block.with_numbers(np.where(off, np.nan, block.numbers)))
        return cls(ranges, off.sum(axis=0), len(block))

    def merge(self, later: "_OnScale") -> "_OnScale":
        ranges = self.ranges.merge(later.ranges)
        return _OnScale(ranges, self.off_scale + later.off_scale, self.rows + later.rows)


def answer_scales(rows: RowSource, items: Sequence[str]) -> dict[str, tuple[float, float]]:
    """The lowest and highest possible answer of each of these items that is a numeric column."""
    columns, (low, high) = rows.counts.numeric_columns, _ranges_without_typos(rows)
    # Beside scales of seven points, one of five stays at five. Its top may have gone unticked.
    ceilings = {
        name: high[name_mask(columns, family)].max() + 1
        for stem, family in families(columns).items()
        if not only_counts(stem)
        for name in family
    }
    return {
        name: _commonest_range(low, high, index, ceilings.get(name, np.inf))
        for index, name in enumerate(columns)
        if name in items
    }


def _ranges_without_typos(rows: RowSource) -> tuple[Floats, Floats]:
    """Return each column's range without typos: a 44 for 4 must not move other answers."""
    whole = rows.gather(Ranges.of)
    short = whole.high - whole.low <= MAX_SCALE_SPAN
    if short.sum() < MIN_ITEMS - 1:
        return whole.low, whole.high
    bottom, top = scale_ends(whole.low[short], whole.high[short])
    found = rows.gather(partial(_OnScale.of, bottom=bottom, top=top))
    typos, ranges = found.off_scale <= max_off_scale(found.rows), found.ranges
    return np.where(typos, ranges.low, whole.low), np.where(typos, ranges.high, whole.high)


def _commonest_range(low: Floats, high: Floats, item: int, ceiling: float) -> tuple[float, float]:
    """Return the common range that holds the item's own, since nobody may have ticked its 1."""
    near = (low <= low[item]) & (high >= high[item]) & (high - low <= 2 * (high - low)[item] + 2)
    near &= high <= ceiling
    ranges, counts = np.unique(np.column_stack([low, high])[near], axis=0, return_counts=True)
    shared = np.flatnonzero((counts > 1) & (counts * 4 >= counts.max()))
    if not len(shared):
        return float(low[item]), float(high[item])
    bottom, top = ranges[shared[np.ptp(ranges[shared], axis=1).argmax()]]
    return float(bottom), float(top)
