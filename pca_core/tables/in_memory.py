"""A whole source, read into memory."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
import pyarrow as pa

from pca_core.arrays import lengthwise
from pca_core.progress import Progress
from pca_core.tables import limits
from pca_core.tables.layout import BLOCK_CELLS, Piece, TableSource, map_pieces
from pca_core.tables.meaning import ColumnStats
from pca_core.tables.numbers import TEXT, Chunk, Evidence, NumberFormat
from pca_core.tables.sniffing import ScanResult, scan_piece


class RowsInMemory:
    """Keeps a pass's chunks, the numbers in one array that is set aside once."""

    def __init__(self, source: TableSource, progress: Progress | None) -> None:
        limits.check_cells(1, len(source.names))
        self._source, self._progress = source, progress
        self.whole = Chunk(np.empty((0, 0)), [])
        self.files: list[ColumnStats] = []
        self._begun: Iterator[Piece] | None = None
        self._first: dict[Piece, Evidence] = {}

    def first_evidence(self) -> list[Evidence | None]:
        """Begin the first pass, which `read` then carries on."""
        pieces = self._source.pieces()
        if not (self._source.names and (first := next(pieces, None))):
            return [None]
        block = first.parse()
        parsed = Piece(lambda: block, first.done)
        self._begun, self._first = chain(iter([parsed]), pieces), {parsed: Evidence.of(block)}
        return list(self._first.values())

    def read(self, formats: Sequence[NumberFormat]) -> list[ScanResult | None]:
        self.whole = Chunk(np.empty((0, 0)), [])
        width, numeric = len(formats[0].numeric), int(formats[0].numeric.sum())
        height = min(self._source.max_rows, limits.MAX_CELLS // width)
        numbers = lengthwise(np.empty((numeric, height)))
        texts, scan, rows = [], None, 0
        pieces, self._begun = self._begun or self._source.pieces(), None

        def work(piece: Piece) -> tuple[Chunk, ScanResult]:
            return scan_piece(formats[0], piece, self._first.pop(piece, None))

        for (chunk, seen), done in map_pieces(work, pieces):
            limits.check_cells(rows + len(chunk), width)
            limits.check_smaller_side(rows + len(chunk), numeric)
            numbers[:, rows : rows + len(chunk)] = chunk.numbers
            rows += len(chunk)
            texts.append(chunk.texts)
            scan = scan.merge(seen) if scan else seen
            if self._progress:
                self._progress(done)
        columns = [pa.chunked_array(parts, TEXT) for parts in zip(*texts, strict=True)]
        self.whole = Chunk(numbers[:, :rows], columns)
        self.files = [scan.stats] if scan else []
        return [scan]

    def chunks(self) -> Iterator[Chunk]:
        yield self.whole

    def drop(self, positions: Sequence[int]) -> None:
        """Take the rows out in place, so that the table is never held twice."""
        kept = np.ones(len(self.whole), bool)
        kept[list(positions)] = False
        count = int(kept.sum())
        for column in self.whole.numbers:
            column[:count] = column[kept]
        numbers, texts = (
            self.whole.numbers[:, :count],
            [text.filter(kept) for text in self.whole.texts],
        )
        self.whole = Chunk(numbers, texts)
        step = max(1, BLOCK_CELLS // max(1, len(numbers)))
        stats = ColumnStats.of(Chunk(numbers[:, :0], texts))
        for start in range(0, count, step):
            part = Chunk(numbers[:, start : start + step], [text[start:] for text in texts])
            stats = stats.merge(ColumnStats.of(part))
        self.files = [stats]
