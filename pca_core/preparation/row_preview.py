"""The rows before and after the steps that work along them, for a picture."""

from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Floats
from pca_core.preparation.block import Block
from pca_core.preparation.prepare import Matrix
from pca_core.preparation.resampling import split_at_shuffle

MAX_ROWS = 60
QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)


@dataclass(frozen=True, eq=False)
class RowPreview:
    """Some rows, evenly spread over the table."""

    names: tuple[str, ...]
    columns: tuple[str, ...]
    values: Floats

    @classmethod
    def of(cls, block: Block) -> "RowPreview":
        rows = np.unique(np.linspace(0, len(block) - 1, MAX_ROWS).round().astype(np.intp))
        return cls(block.row_names(rows), block.numeric_columns, block.numbers[rows])

    def quantiles(self, positive_only: bool) -> Floats:
        """Return `QUANTILES` × rows; of the values above zero alone for a logarithmic axis."""
        values = np.where(self.values > 0, self.values, np.nan) if positive_only else self.values
        found = np.full((len(QUANTILES), len(values)), np.nan)
        measured = np.isnan(values).sum(axis=1) < values.shape[1]
        found[:, measured] = np.nanquantile(values[measured], QUANTILES, axis=1)
        return found

    @property
    def spans_magnitudes(self) -> bool:
        """Whether only a logarithmic axis would show the bulk of the values."""
        positive = self.values[self.values > 0]
        if (self.values < 0).any() or not positive.size:
            return False
        low, high = np.quantile(positive, (0.25, 0.95))
        return bool(high > 20 * low)


def before_and_after(matrix: Matrix) -> tuple[RowPreview, RowPreview]:
    """Return rows as read, and after normalizing, smoothing and logarithms."""
    return RowPreview.of(matrix.source), RowPreview.of(split_at_shuffle(matrix)[1])
