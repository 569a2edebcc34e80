"""The rows that the rules look at, wherever they are kept."""

from collections.abc import Iterator, Sequence
from typing import Protocol

import numpy as np
import pyarrow as pa

from pca_core.tables.meaning.column_stats import LABEL_COLUMNS, ColumnStats
from pca_core.tables.numbers import TEXT, Chunk, Indices

ROWS_SAMPLED = 20_000
CELLS_SAMPLED = 2_000_000
MIN_ROWS_SAMPLED = 500


class TableRows(Protocol):
    """A table's rows: in memory, one file of one chunk; for a stream, files that are read again."""

    @property
    def files(self) -> Sequence[ColumnStats]:
        """The statistics of each file that has rows."""

    def chunks(self) -> Iterator[Chunk]: ...

    def drop(self, positions: Sequence[int]) -> None:
        """Take these rows out for good."""


def first_rows(rows: TableRows) -> Chunk:
    """The first rows, for evidence that no sum can hold. It may share the table's memory."""
    width = max(1, len(rows.files[0].count))
    count = min(ROWS_SAMPLED, max(MIN_ROWS_SAMPLED, CELLS_SAMPLED // width))
    pieces: list[Chunk] = []
    for chunk in rows.chunks():
        pieces.append(slice_rows(chunk, slice(count - sum(map(len, pieces)))))
        if sum(map(len, pieces)) == count:
            break
    return _joined(pieces)


def windows(rows: TableRows, columns: Indices, size: int) -> Iterator[tuple[int, Chunk]]:
    """Stretches that overlap by half, each with its start, however the rows arrive."""
    pieces: list[Chunk] = []
    start = 0
    for chunk in rows.chunks():
        pieces.append(select_columns(chunk, columns))
        while sum(map(len, pieces)) > size:
            held = _joined(pieces)
            yield start, slice_rows(held, slice(size))
            pieces, start = [slice_rows(held, slice(size // 2, None))], start + size // 2
    yield start, _joined(pieces)


def select_columns(chunk: Chunk, columns: Indices) -> Chunk:
    """A copy of these numeric columns, with the text that may name the rows."""
    return Chunk(chunk.numbers[columns], chunk.texts[:LABEL_COLUMNS])


def slice_rows(chunk: Chunk, rows: slice) -> Chunk:
    return Chunk(chunk.numbers[:, rows], [text[rows] for text in chunk.texts])


def _joined(pieces: Sequence[Chunk]) -> Chunk:
    if len(pieces) == 1:
        return pieces[0]
    texts = [
        pa.chunked_array(
            [array for part in parts for array in getattr(part, "chunks", [part])], TEXT
        )
        for parts in zip(*(piece.texts for piece in pieces), strict=True)
    ]
    return Chunk(np.hstack([piece.numbers for piece in pieces]), texts)
