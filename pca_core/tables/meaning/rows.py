"""The rows that the rules look at, wherever they are kept."""

from collections.abc import Iterator, Sequence
from typing import Protocol

import numpy as np
import pyarrow as pa

from pca_core.tables.meaning.column_stats import LABEL_COLUMNS, ColumnStats
from pca_core.tables.numbers import TEXT, Chunk, Indices

ROWS_SAMPLED = 20_000
CELLS_SAMPLED = 2_000_000
FEWEST_ROWS_SAMPLED = 500


class Rows(Protocol):
    """A table in memory is one file of one chunk. For a stream, `chunks` reads the files again."""

    @property
    def files(self) -> Sequence[ColumnStats]:
        """The statistics of each file that has rows."""

    def chunks(self) -> Iterator[Chunk]: ...

    def without(self, positions: Sequence[int]) -> "Rows":
        """The other rows. This object must not be used afterwards."""


def head_of(rows: Rows) -> Chunk:
    """The first rows, for evidence that no sum can hold. It may share the table's memory."""
    width = max(1, len(rows.files[0].count))
    count = min(ROWS_SAMPLED, max(FEWEST_ROWS_SAMPLED, CELLS_SAMPLED // width))
    pieces: list[Chunk] = []
    for chunk in rows.chunks():
        pieces.append(part_of(chunk, slice(count - sum(map(len, pieces)))))
        if sum(map(len, pieces)) == count:
            break
    return _joined(pieces)


def windows(rows: Rows, columns: Indices, size: int) -> Iterator[tuple[int, Chunk]]:
    """Stretches that overlap by half, each with its start, however the rows arrive."""
    pieces: list[Chunk] = []
    start = 0
    for chunk in rows.chunks():
        pieces.append(narrowed(chunk, columns))
        while sum(map(len, pieces)) > size:
            held = _joined(pieces)
            yield start, part_of(held, slice(size))
            pieces, start = [part_of(held, slice(size // 2, None))], start + size // 2
    yield start, _joined(pieces)


def narrowed(chunk: Chunk, columns: Indices) -> Chunk:
    """A copy of these numeric columns, with the text that may name the rows."""
    return Chunk(chunk.numbers[columns], chunk.texts[:LABEL_COLUMNS])


def part_of(chunk: Chunk, rows: slice) -> Chunk:
    return Chunk(chunk.numbers[:, rows], [text[rows] for text in chunk.texts])


def _joined(pieces: Sequence[Chunk]) -> Chunk:
    if len(pieces) == 1:
        return pieces[0]
    texts = [
        pa.chunked_array([it for part in parts for it in getattr(part, "chunks", [part])], TEXT)
        for parts in zip(*(piece.texts for piece in pieces), strict=True)
    ]
    return Chunk(np.hstack([piece.numbers for piece in pieces]), texts)
