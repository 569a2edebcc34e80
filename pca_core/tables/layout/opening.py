"""The first rows of a table, by which its shape is judged before the rest is read."""

from dataclasses import dataclass, field

import numpy as np

from pca_core.arrays import Floats, Mask
from pca_core.tables.numbers import CellBlock, Indices, tidy


@dataclass(frozen=True, eq=False)
class Opening:
    cells: CellBlock
    rows: Indices
    """Those of `cells` that belong to the body."""
    numeric: Mask
    """The columns that hold mostly numbers."""
    preamble: list[list[str]] = field(default_factory=list)
    """The lines above the header, as they were written."""
    metadata_columns: int = 0
    """How many columns on the left the file declares to be no samples."""

    def texts(self, column: int) -> list[str]:
        return [tidy(cell) for cell in self.cells.column(column).take(self.rows).to_pylist()]

    def kinds(self, column: int) -> Indices:
        return np.asarray(self.cells.kinds[self.rows, column], np.intp)

    def values(self, columns: Indices) -> Floats:
        return self.cells.rough_values(self.rows, columns)
