"""The columns' ranges, and the remedy that would let a logarithm take their zeros."""

from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Floats
from pca_core.notices import N_, Notice, Remedy, Value
from pca_core.preparation.block import Block
from pca_core.preparation.counts import MarkedCells


@dataclass(frozen=True, eq=False)
class Ranges:
    low: Floats
    high: Floats
    min_positive: Floats

    @classmethod
    def of(cls, block: Block) -> "Ranges":
        values = block.numbers
        low, high = np.fmin.reduce(values, initial=np.nan), np.fmax.reduce(values, initial=np.nan)
        return cls(low, high, values.min(axis=0, initial=np.inf, where=values > 0))

    def merge(self, later: "Ranges") -> "Ranges":
        least = np.minimum(self.min_positive, later.min_positive)
        return Ranges(np.fmin(self.low, later.low), np.fmax(self.high, later.high), least)

    def zeros_notice(self, code: str, zeros: MarkedCells) -> Notice | None:
        """Return why zeros stop a logarithm, with a remedy; None if negative values forbid any."""
        least = float(self.min_positive.min(initial=np.inf))
        if (self.low < 0).any() or least == np.inf:
            return None
        values: dict[str, Value] = {"columns": zeros.touched_columns}
        # A zero among counts is a true zero, and a column of zeros alone shows no limit.
        if least == 1 or (self.high == 0).any():
            text = N_(
                "A logarithm needs values above zero, and there are zeros in {columns}. "
                "Add a constant, such as {offset}, to every value first."
            )
            offset = 1.0 if least == 1 else float(f"{least / 2:.2g}")
            remedy = Remedy(N_("Add that constant"), {"log_offset": offset})
            return Notice(code, text, values | {"offset": offset}, remedy)
        text = N_(
            "A logarithm needs values above zero, and there are zeros in {columns}. "
            "Replace them by half the least value above zero in their column."
        )
        return Notice(code, text, values, Remedy(N_("Replace the zeros"), {"replace_zeros": True}))
