"""All that the decisions need to know about some rows, in a form that merges over blocks."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import compress
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pca_core.arrays import Floats, Mask
from pca_core.fitting import NOISE, constant_columns
from pca_core.notices import NAMES_LISTED, Nn_, Phrase, Value, listing
from pca_core.preparation.block import Block

Gappiness: TypeAlias = Literal["incomplete", "sparse", "empty"]
GAPPY_ROWS: Mapping[Gappiness, Callable[[NDArray[np.intp], int], Mask]] = {
    "incomplete": lambda gaps, _width: gaps > 0,
    "sparse": lambda gaps, width: 2 * gaps > width,
    "empty": lambda gaps, width: gaps == width,
}
"""Each is told how many gaps every row has, and how many columns there are."""


@dataclass(frozen=True, eq=False)
class Tally:
    """Some cells of a table, and the rows that hold them."""

    columns: tuple[str, ...]
    cells: NDArray[np.intp]
    """In each column."""
    rows: int = 0
    first_rows: tuple[str, ...] = ()

    @classmethod
    def of(cls, block: Block, cells: Mask | None, rows: Mask | None = None) -> Tally:
        """The marked `cells`, in the marked `rows` alone if those are given."""
        if cells is None:
            return cls(block.columns, np.zeros(len(block.columns), np.intp))
        places = np.flatnonzero(cells.any(axis=1) if rows is None else rows)
        names = block.row_names(places[:NAMES_LISTED])
        return cls(block.columns, cells[places].sum(axis=0), len(places), names)

    def merge(self, later: Tally) -> Tally:
        names = (self.first_rows + later.first_rows)[:NAMES_LISTED]
        return Tally(self.columns, self.cells + later.cells, self.rows + later.rows, names)

    @property
    def touched_columns(self) -> tuple[str, ...]:
        return tuple(compress(self.columns, self.cells))

    def in_words(self) -> dict[str, Value]:
        """The values `count` (of rows), `rows`, `cells` and `columns` for a notice."""
        return {
            "count": self.rows,
            "rows": listing(self.first_rows, self.rows),
            "cells": cell_count(self.cells.sum()),
            "columns": self.touched_columns,
        }


@dataclass(frozen=True, eq=False)
class Census:
    columns: tuple[str, ...]
    levels: Mapping[str, tuple[str, ...]]
    rows: int
    flat: Mask
    """Constant or empty columns."""
    flat_values: Floats
    """The one value of each constant column; NaN for the others."""
    gaps: Mapping[Gappiness, Tally]
    misfits: Tally
    filled: Tally

    @classmethod
    def of(cls, block: Block) -> Census:
        values, flat = block.values, constant_columns(block.values)
        flat_values = np.full(len(flat), np.nan)
        flat_values[flat] = np.fmax.reduce(values[:, flat], initial=np.nan)
        gaps = dict.fromkeys(GAPPY_ROWS, Tally.of(block, None))
        # A sum is NaN whenever a cell is, and needs no mask the size of the table.
        with np.errstate(over="ignore", invalid="ignore"):
            has_gaps = np.isnan(values.sum())
        if has_gaps:
            holes = np.isnan(values)
            counts = holes.sum(axis=1)
            gaps = {
                kind: Tally.of(block, holes, test(counts, len(flat)))
                for kind, test in GAPPY_ROWS.items()
            }
        misfits, filled = Tally.of(block, block.misfits), Tally.of(block, block.filled)
        return cls(
            block.columns, block.levels, len(block), flat, flat_values, gaps, misfits, filled
        )

    def merge(self, later: Census) -> Census:
        differ = np.abs(self.flat_values - later.flat_values) > 2 * NOISE * np.abs(self.flat_values)
        return Census(
            self.columns,
            self.levels,
            self.rows + later.rows,
            self.flat & later.flat & ~differ,
            np.fmax(self.flat_values, later.flat_values),
            {kind: tally.merge(later.gaps[kind]) for kind, tally in self.gaps.items()},
            self.misfits.merge(later.misfits),
            self.filled.merge(later.filled),
        )

    @property
    def numeric_columns(self) -> tuple[str, ...]:
        return self.columns[: len(self.columns) - len(self.levels)]

    @property
    def holes(self) -> NDArray[np.intp]:
        """Missing cells in each column."""
        return self.gaps["incomplete"].cells

    @property
    def empty(self) -> Mask:
        return np.equal(self.holes, self.rows)

    def names(self, columns: Mask) -> tuple[str, ...]:
        return tuple(compress(self.columns, columns))


def cell_count(count: int) -> Phrase:
    return Phrase(Nn_("{count} missing cell", "{count} missing cells"), {"count": int(count)})
