"""The R of a table's QR: what `Moments` holds, without squaring it. Mergeable too."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pca_core.arrays import ArrayView, Floats
from pca_core.progress import Progress

PANEL = 32  # columns that LAPACK reflects in one matrix product
DIGITS_KEPT = 2e-13
"""Files keep 15 digits of a value, and a dependent column gathers the rounding of many others."""
MAX_ROUNDING = 5e-7
"""Of a column's spread. A column this far from the others' span counts, however far from zero."""


@dataclass(frozen=True, eq=False)
class Triangle:
    """The R of a QR of the standard scores, after a column of ones that centres them exactly."""

    upper: Floats

    @classmethod
    def of(
        cls,
        values: ArrayLike | ArrayView,
        mean: Floats,
        spread: Floats,
        progress: Progress | None = None,
        weights: Floats | None = None,
    ) -> Triangle:
        """Factor some rows of a table, given the `mean` and `spread` of the whole table."""
        grid, unit = ArrayView.of(values), np.where(spread > 0, spread, np.inf)
        upper = np.zeros((len(mean) + 1, len(mean) + 1), order="F")
        for block, roots in grid.weighted_blocks(mean, weights, progress):
            rows = np.empty((len(block), len(upper)), order="F")
            rows[:, 0] = roots
            np.divide(block, unit, out=rows[:, 1:])
            upper = _with_rows(upper, rows)
        return cls(upper)

    def merge(self, later: Triangle) -> Triangle:
        return Triangle(_with_rows(self.upper.copy("F"), later.upper.copy("F")))

    @property
    def centred(self) -> Floats:
        """The factor whose products are those of the standard scores about their mean."""
        return self.upper[1:, 1:]


def rounding_of(mean: Floats, spread: Floats, single: bool) -> Floats:
    """How much of each varying column may be rounding, relative to its spread."""
    if single:
        return np.full(len(mean), MAX_ROUNDING)
    return np.minimum(DIGITS_KEPT * np.hypot(mean / spread, 1), MAX_ROUNDING)


def _with_rows(upper: Floats, rows: Floats) -> Floats:
    from scipy.linalg.lapack import dtpqrt

    panel = min(PANEL, max(len(upper) // 8, 1))
    return np.asarray(dtpqrt(0, panel, upper, rows, overwrite_a=True, overwrite_b=True)[0])
