"""The columns' ranges, and the offset that would let a logarithm take their zeros."""

from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Floats
from pca_core.notices import N_, Remedy
from pca_core.preparation.block import Block


@dataclass(frozen=True, eq=False)
class Ranges:
    low: Floats
    high: Floats
    least_positive: float

    @classmethod
    def of(cls, block: Block) -> "Ranges":
        values = block.numbers
        low, high = np.fmin.reduce(values, initial=np.nan), np.fmax.reduce(values, initial=np.nan)
        return cls(low, high, float(values.min(initial=np.inf, where=values > 0)))

    def merge(self, later: "Ranges") -> "Ranges":
        least = min(self.least_positive, later.least_positive)
        return Ranges(np.fmin(self.low, later.low), np.fmax(self.high, later.high), least)

    @property
    def offset(self) -> float | None:
        """1 for counts, else half the least value; None where negative values forbid any."""
        if (self.low < 0).any() or self.least_positive == np.inf:
            return None
        return 1.0 if self.least_positive == 1 else float(f"{self.least_positive / 2:.2g}")

    def remedy(self) -> Remedy | None:
        return Remedy(N_("Add that constant"), {"log_offset": self.offset}) if self.offset else None
