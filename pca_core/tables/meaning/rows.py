"""The rows that the rules look at, wherever they are kept."""

from collections.abc import Iterator, Sequence
from typing import Protocol

import numpy as np
import pyarrow as pa

from pca_core.tables.meaning.column_stats import ColumnStats
from pca_core.tables.numbers import TEXT, Chunk, Indices


class Rows(Protocol):
    """A table in memory is one file of one chunk. For a stream, `chunks` reads the files again."""

    @property
    def files(self) -> Sequence[ColumnStats]:
        """The statistics of each file that has rows."""

    def chunks(self) -> Iterator[Chunk]: ...

    def without(self, positions: Sequence[int]) -> "Rows":
        """The other rows. This object must not be used afterwards."""


def first_rows(rows: Rows, count: int, columns: Indices) -> Chunk:
    """A copy of these numeric columns, with every text column."""
    pieces: list[Chunk] = []
    for chunk in rows.chunks():
        wanted = count - sum(map(len, pieces))
        pieces.append(Chunk(chunk.numbers[columns, :wanted], [it[:wanted] for it in chunk.texts]))
        if wanted <= len(chunk):
            break
    if len(pieces) == 1:
        return pieces[0]
    texts = zip(*(piece.texts for piece in pieces), strict=True)
    numbers = np.hstack([piece.numbers for piece in pieces])
    return Chunk(numbers, [pa.chunked_array(parts, TEXT) for parts in texts])
