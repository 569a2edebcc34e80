"""What a row's cells should be, judged by the other rows and by its other cells.

Rebuilding from the components will not do: a gross typo makes a component of its own, which then
rebuilds the typo.
"""

from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Floats, Mask
from pca_core.fitting import constant_columns

MAX_SUSPECTS = 3
FALSE_ALARM = 0.001
"""For a whole row. The rows that are explained were picked for being odd, so this is strict."""
MIN_RIDGE = 1e-6
RIDGE_FOR_TIED_COLUMNS = 1.0
"""Where a step ties a row's cells, as a sum of 1 does, the others would give a typo back."""


@dataclass(frozen=True, eq=False)
class Expectation:
    values: Floats
    suspects: tuple[int, ...]
    """Columns whose cell is far from what is expected; the furthest first."""


def expectation(others: Floats, row: Floats, candidates: Mask, tied: bool) -> Expectation:
    """Predict a `row`'s cells by ridge regression of each column on the rest, in the `others`.

    A suspect, which must be among the `candidates`, gives way to its estimate before the other
    cells are judged, or one typo would make them all look wrong.
    """
    from scipy.special import stdtrit

    rows, columns = others.shape
    if rows < 3:
        return Expectation(others.mean(axis=0), ())
    mean = others.mean(axis=0)
    spread_with_row = np.abs(row - others[0]) * np.sqrt(rows) / (rows + 1)
    scale = np.where(constant_columns(others), spread_with_row, others.std(axis=0, ddof=1))
    scale[scale == 0] = 1
    others = others - mean
    others /= scale * np.sqrt(rows - 1)
    width = columns / rows
    ridge = max(width * min(width, 1), RIDGE_FOR_TIED_COLUMNS if tied else MIN_RIDGE)
    precision = _Precision.of(others, ridge)
    error = np.minimum(precision.diagonal**-0.5, 1)
    limit = -stdtrit(rows - 1, FALSE_ALARM / 2 / columns)

    cells, suspects = (row - mean) / scale, list[int]()
    for _ in range(MAX_SUSPECTS):
        t_values = np.abs(precision.times(cells)) / precision.diagonal / error * candidates
        t_values[suspects] = 0
        if t_values.max() <= limit:
            break
        suspects.append(int(t_values.argmax()))
        submatrix = np.array(
            [precision.times(np.eye(1, columns, column)[0])[suspects] for column in suspects]
        )
        cells[suspects] -= np.linalg.solve(submatrix, precision.times(cells)[suspects])
    expected = cells - precision.times(cells) / precision.diagonal
    return Expectation(mean + scale * expected, tuple(suspects))


@dataclass(frozen=True, eq=False)
class _Precision:
    """The inverse of XᵀX + ridge·I, as (I − leftᵀ·right) / ridge: never wide by wide.

    A tall X gives way to a square root of XᵀX, which half of the ridge makes sure of.
    """

    left: Floats
    right: Floats
    ridge: float
    diagonal: Floats

    @classmethod
    def of(cls, table: Floats, ridge: float) -> "_Precision":
        left = table
        if len(table) > table.shape[1]:
            ridge /= 2
            products = table.T @ table + ridge * np.eye(table.shape[1])
            left = np.asarray(np.linalg.cholesky(products).T, dtype=np.float64)
        inner = left @ left.T + ridge * np.eye(len(left))
        right = np.asarray(np.linalg.solve(inner, left), dtype=np.float64)
        return cls(left, right, ridge, (1 - np.einsum("ij,ij->j", left, right)) / ridge)

    def times(self, cells: Floats) -> Floats:
        return np.asarray((cells - self.left.T @ (self.right @ cells)) / self.ridge)
