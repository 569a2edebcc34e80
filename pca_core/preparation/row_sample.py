"""A few of the prepared rows, the same whether the table is in memory or streams past."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pca_core.arrays import Floats
from pca_core.preparation.block import Block, concat_blocks

SAMPLE_ROWS = 5_000
SAMPLE_CELLS = 5_000_000
MIN_ROWS = 200
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True, eq=False)
class RowSample:
    block: Block
    """Rows spread evenly over the table, in its order; all of a small one."""
    lowest: Floats
    """Each column's least measured value, in all rows."""
    highest: Floats

    @classmethod
    def of(cls, block: Block) -> RowSample:
        measured = block.measured()
        lowest, highest = (
            extreme.reduce(measured, initial=np.nan) for extreme in (np.fmin, np.fmax)
        )
        return cls(_subsample(block), lowest, highest)

    def merge(self, later: RowSample) -> RowSample:
        block = _subsample(concat_blocks([self.block, later.block]))
        return RowSample(
            block, np.fmin(self.lowest, later.lowest), np.fmax(self.highest, later.highest)
        )


def _scrambled(positions: NDArray[np.intp]) -> NDArray[np.uint64]:
    """An order of the rows that falls in with no period that the table may have."""
    return (positions + 1).astype(np.uint64) * _GOLDEN


def _subsample(block: Block) -> Block:
    size = max(MIN_ROWS, min(SAMPLE_ROWS, SAMPLE_CELLS // len(block.columns)))
    if len(block) <= size:
        return block
    return block.take(np.sort(np.argpartition(_scrambled(block.rows), size)[:size]))
