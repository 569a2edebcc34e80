"""The first rows of a table, by which its shape is judged before the rest is read."""

from dataclasses import dataclass, field

import numpy as np

from pca_core.arrays import Floats, Mask
from pca_core.tables.numbers import Cells, Indices, Kind, Shapes, is_number, tidy, values_of


@dataclass(frozen=True, eq=False)
class Opening:
    cells: Cells
    rows: Indices
    """Those of `cells` that belong to the body."""
    numeric: Mask
    """The columns that hold mostly numbers."""
    preamble: list[list[str]] = field(default_factory=list)
    """The lines above the header, as they were written."""

    def texts(self, column: int) -> list[str]:
        return [tidy(cell) for cell in self.cells.column(column).take(self.rows).to_pylist()]

    def kinds(self, column: int) -> Indices:
        return np.asarray(self.cells.kinds[self.rows, column], np.intp)

    def values(self, columns: Indices) -> Floats:
        return rough_values(self.cells, self.rows, columns)


def rough_values(cells: Cells, rows: Indices, columns: Indices) -> Floats:
    """Numbers, read before the decimal mark is settled; NaN for any other cell."""
    places = (rows[:, None] * cells.width + columns).ravel()
    kinds = cells.kinds.ravel()[places]
    numbers = is_number(kinds)
    shapes = Shapes(cells.shapes.distinct, cells.shapes.of_cell[places[numbers]])
    comma = kinds[numbers] == Kind.COMMA
    if comma.any():
        comma |= kinds[numbers] == Kind.UNSURE_COMMA
    values = np.full(len(places), np.nan)
    values[numbers] = values_of(cells.flat.take(places[numbers]), shapes, comma)
    return np.asarray(np.clip(values, -1e150, 1e150)).reshape(len(rows), len(columns))
