"""What turning and spreading share: the whole body in memory, and the table made of it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa

from pca_core.arrays import Mask
from pca_core.tables import limits
from pca_core.tables.layout.pieces import Piece, map_pieces
from pca_core.tables.layout.records import no_rows
from pca_core.tables.layout.source import BLOCK_CELLS, TableSource
from pca_core.tables.numbers import CellBlock, Indices, Kind, Shape

MIN_BLOCK_ROWS = 64
"""Every block costs something for each of its columns."""


def read_body(
    source: TableSource,
    check: Callable[[int, int], None] = limits.check_cells,
    max_rows: int | None = None,
) -> list[CellBlock]:
    """Read all blocks, or enough for `max_rows`. `check` is told the size so far."""
    blocks, rows = [], 0
    for block, _ in map_pieces(Piece.block, source.pieces()):
        rows += len(block)
        check(rows, block.width)
        blocks.append(block)
        if max_rows and rows >= max_rows:
            break
    if not rows:
        raise no_rows()
    return blocks


def column_text(blocks: list[CellBlock], column: int) -> pa.Array:
    """Return one column of all the blocks as text."""
    return pa.concat_arrays([block.column(column) for block in blocks])


@dataclass(frozen=True, eq=False)
class Reshaped:
    """A turned or spread table, as blocks that stand side by side."""

    labels: CellBlock
    """The columns that name and describe the rows."""
    variables: list[CellBlock]

    @property
    def numeric(self) -> Mask:
        """The columns of variables that hold nothing but numbers and gaps."""
        cells = (part.grid(part.shapes.where(_is_number_or_gap)) for part in self.variables)
        return np.concatenate([np.zeros(self.labels.width, bool), *(grid.all(0) for grid in cells)])

    @property
    def are_counts(self) -> bool:
        """Whether no number is negative or a fraction. 1,234 may be a count."""
        return not any(
            (
                ((part.numbers < 0) | (np.trunc(part.numbers) < part.numbers))
                & part.shapes.where(lambda shape: shape.bare and shape.kind != Kind.UNSURE_COMMA)
            ).any()
            for part in self.variables
        )

    def pieces(self) -> Iterator[Piece]:
        """Yield the table some rows at a time."""
        parts, height = [self.labels, *self.variables], len(self.labels)
        step = max(BLOCK_CELLS // sum(part.width for part in parts), MIN_BLOCK_ROWS)
        for start in range(0, height, step):
            rows = np.arange(start, min(start + step, height))
            yield Piece(partial(_side_by_side, parts, rows), (start + len(rows)) / height)


def _side_by_side(parts: list[CellBlock], rows: Indices) -> CellBlock:
    if len(rows) < len(parts[0]):
        parts = [part.pick(part.places(rows, np.arange(part.width))) for part in parts]
    return CellBlock.joined(parts)


def _is_number_or_gap(shape: Shape) -> bool:
    return shape.kind <= Kind.MISSING or (shape.bare and shape.kind != Kind.ZERO_PADDED)
