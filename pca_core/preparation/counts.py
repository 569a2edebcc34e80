"""Counts of missing, invalid and filled cells, which merge over blocks."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import compress
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pca_core.arrays import Floats, Mask, subset
from pca_core.fitting import ROUNDING_SPREAD, constant_columns
from pca_core.notices import N_, NAMES_LISTED, Nn_, Phrase, Remedy, Value, listing
from pca_core.preparation.block import Block

Missingness: TypeAlias = Literal["incomplete", "sparse", "empty"]
MISSING_ROW_TESTS: Mapping[Missingness, Callable[[NDArray[np.intp], int], Mask]] = {
    "incomplete": lambda gaps, _width: gaps > 0,
    "sparse": lambda gaps, width: 2 * gaps > width,
    "empty": lambda gaps, width: gaps == width,
}
"""Each is told how many gaps every row has, and how many columns there are."""
WEIGHT_RANGE = (1e-50, 1e50)
"""Within it, weights can be squared and multiplied by squares."""


@dataclass(frozen=True, eq=False)
class MarkedCells:
    """Some cells of a table, and the rows that hold them."""

    columns: tuple[str, ...]
    cells: NDArray[np.intp]
    """In each column."""
    rows: int = 0
    first_rows: tuple[str, ...] = ()

    @classmethod
    def of(cls, block: Block, cells: Mask | None, rows: Mask | None = None) -> MarkedCells:
        """The marked `cells`, in the marked `rows` alone if those are given."""
        if cells is None:
            return cls(block.columns, np.zeros(len(block.columns), np.intp))
        places = np.flatnonzero(cells.any(axis=1) if rows is None else rows)
        names = block.row_names(places[:NAMES_LISTED])
        return cls(block.columns, cells[places].sum(axis=0), len(places), names)

    @classmethod
    def of_rows(cls, block: Block, rows: Mask) -> MarkedCells:
        return cls.of(block, np.broadcast_to(True, block.values.shape), rows)

    def merge(self, later: MarkedCells) -> MarkedCells:
        names = (self.first_rows + later.first_rows)[:NAMES_LISTED]
        return MarkedCells(self.columns, self.cells + later.cells, self.rows + later.rows, names)

    @property
    def touched_columns(self) -> tuple[str, ...]:
        return tuple(compress(self.columns, self.cells))

    def notice_values(self) -> dict[str, Value]:
        """The values `count` (of rows), `rows`, `cells` and `columns` for a notice."""
        return {
            "count": self.rows,
            "rows": listing(self.first_rows, self.rows),
            "cells": missing_cells_phrase(self.cells.sum()),
            "columns": self.touched_columns,
        }


@dataclass(frozen=True, eq=False)
class WeightCounts:
    """The rows whose weight is impossible or absent, and the sums of the other weights."""

    invalid: MarkedCells
    absent: MarkedCells
    total: float
    squares: float

    @classmethod
    def of(cls, block: Block, weights: Floats) -> WeightCounts:
        usable = (weights > WEIGHT_RANGE[0]) & (weights < WEIGHT_RANGE[1])
        absent, good = np.isnan(weights) | (weights == 0), weights[usable]
        marked = (MarkedCells.of_rows(block, rows) for rows in (~(usable | absent), absent))
        return cls(next(marked), next(marked), float(good.sum()), float(good @ good))

    def merge(self, later: WeightCounts) -> WeightCounts:
        marked = self.invalid.merge(later.invalid), self.absent.merge(later.absent)
        return WeightCounts(*marked, self.total + later.total, self.squares + later.squares)

    @property
    def effective_rows(self) -> float:
        return self.total**2 / self.squares


@dataclass(frozen=True, eq=False)
class ColumnCounts:
    """What selection and the steps need to know of the columns: gaps and constancy."""

    columns: tuple[str, ...]
    levels: Mapping[str, tuple[str, ...]]
    rows: int
    constant: Mask
    """Constant or empty columns."""
    constant_values: Floats
    """The one value of each constant column; NaN for the others."""
    gaps: Mapping[Missingness, MarkedCells]
    invalid: MarkedCells
    filled: MarkedCells
    weights: WeightCounts | None

    @classmethod
    def of(cls, block: Block) -> ColumnCounts:
        values, constant = block.values, constant_columns(block.values)
        constant_values = np.full(len(constant), np.nan)
        constant_values[constant] = np.fmax.reduce(subset(values, constant, 1), initial=np.nan)
        gaps = dict.fromkeys(MISSING_ROW_TESTS, MarkedCells.of(block, None))
        # A sum is NaN whenever a cell is, and needs no mask the size of the table.
        with np.errstate(over="ignore", invalid="ignore"):
            has_gaps = np.isnan(values.sum())
        if has_gaps:
            missing = np.isnan(values)
            counts = missing.sum(axis=1)
            gaps = {
                kind: MarkedCells.of(block, missing, test(counts, len(constant)))
                for kind, test in MISSING_ROW_TESTS.items()
            }
        invalid, filled = MarkedCells.of(block, block.invalid), MarkedCells.of(block, block.filled)
        return cls(
            block.columns,
            block.levels,
            len(block),
            constant,
            constant_values,
            gaps,
            invalid,
            filled,
            None if block.weights is None else WeightCounts.of(block, block.weights),
        )

    def merge(self, later: ColumnCounts) -> ColumnCounts:
        differ = np.abs(
            self.constant_values - later.constant_values
        ) > 2 * ROUNDING_SPREAD * np.abs(self.constant_values)
        return ColumnCounts(
            self.columns,
            self.levels,
            self.rows + later.rows,
            self.constant & later.constant & ~differ,
            np.fmax(self.constant_values, later.constant_values),
            {kind: marked.merge(later.gaps[kind]) for kind, marked in self.gaps.items()},
            self.invalid.merge(later.invalid),
            self.filled.merge(later.filled),
            self.weights and later.weights and self.weights.merge(later.weights),
        )

    @property
    def numeric_columns(self) -> tuple[str, ...]:
        return self.columns[: len(self.columns) - len(self.levels)]

    @property
    def missing(self) -> NDArray[np.intp]:
        """Missing cells in each column."""
        return self.gaps["incomplete"].cells

    @property
    def empty(self) -> Mask:
        return np.equal(self.missing, self.rows)

    @property
    def dropping(self) -> Remedy | None:
        """The remedy of leaving out the rows with gaps, if enough others remain."""
        enough = self.rows - self.gaps["incomplete"].rows >= 2
        return Remedy(N_("Use complete rows only"), {"missing": "drop"}) if enough else None

    def names(self, columns: Mask) -> tuple[str, ...]:
        return tuple(compress(self.columns, columns.tobytes())) if columns.any() else ()


def missing_cells_phrase(count: int) -> Phrase:
    return Phrase(Nn_("{count} missing cell", "{count} missing cells"), {"count": int(count)})
