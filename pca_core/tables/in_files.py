"""A table that stays in its files, and is read again a block at a time whenever it is needed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Protocol, TypeVar

import numpy as np

from pca_core.notices import Notice
from pca_core.progress import Progress
from pca_core.tables.assembly import assemble
from pca_core.tables.layout import Piece, TableSource, map_pieces
from pca_core.tables.meaning import ColumnStats
from pca_core.tables.numbers import Chunk, Evidence, NumberFormat, convert
from pca_core.tables.schema import Schema
from pca_core.tables.sniffing import ScanResult, scan_piece, sniff
from pca_core.tables.table import Table

Result = TypeVar("Result")


class Runner(Protocol):
    def __call__(self, tasks: Sequence[Callable[[Progress | None], Result]]) -> list[Result]:
        """Run a task for each file, here or elsewhere, and return their results in order."""


@dataclass(frozen=True, eq=False)
class _Cursor:
    """One file, and the rows of it to pass over."""

    source: TableSource
    number_format: NumberFormat
    skipped: tuple[int, ...] = ()

    def scan(self, progress: Progress | None) -> ScanResult | None:
        scan = None
        work = partial(scan_piece, self.number_format)
        for (_, seen), done in map_pieces(work, self.source.pieces()):
            scan = scan.merge(seen) if scan else seen
            if progress:
                progress(done)
        return scan

    def chunks(self, progress: Progress | None = None) -> Iterator[Chunk]:
        start, skipped = 0, np.array(self.skipped, int)
        for chunk, done in map_pieces(self._converted, self.source.pieces()):
            kept = chunk.keep(~np.isin(np.arange(start, start + len(chunk)), skipped))
            start += len(chunk)
            if len(kept):
                yield kept
            if progress:
                progress(done)

    def _converted(self, piece: Piece) -> Chunk:
        return convert(piece.block(self.number_format), self.number_format)[0]

    def stats(self, progress: Progress | None) -> ColumnStats | None:
        each = map(ColumnStats.of, self.chunks(progress))
        first = next(each, None)
        return first and reduce(ColumnStats.merge, each, first)


class _Files:
    def __init__(self, sources: Sequence[TableSource], run: Runner) -> None:
        self._sources, self._run = sources, run
        self.cursors: list[_Cursor] = []
        self.files: list[ColumnStats] = []

    def first_evidence(self) -> list[Evidence | None]:
        # Reading a Parquet file's first rows again would unpack a whole group of rows.
        blocks = (
            source.opening.cells if source.opening and not source.layout else source.first_block()
            for source in self._sources
        )
        return [None if block is None else Evidence.of(block) for block in blocks]

    def read(self, formats: Sequence[NumberFormat]) -> list[ScanResult | None]:
        self.cursors = list(map(_Cursor, self._sources, formats))
        scans = self._run([cursor.scan for cursor in self.cursors])
        self._keep([scan.stats if scan else None for scan in scans])
        return scans

    def chunks(self) -> Iterator[Chunk]:
        for cursor in self.cursors:
            yield from cursor.chunks()

    def drop(self, positions: Sequence[int]) -> None:
        start = 0
        for index, (cursor, stats) in enumerate(zip(self.cursors, self.files, strict=True)):
            own = np.array([row - start for row in positions if 0 <= row - start < stats.rows], int)
            # A row stands further down in its file by the rows that were skipped above it.
            earlier = np.array(cursor.skipped, int) - np.arange(len(cursor.skipped))
            in_file = own + np.searchsorted(earlier, own, side="right")
            self.cursors[index] = replace(
                cursor, skipped=tuple(sorted([*cursor.skipped, *in_file]))
            )
            start += stats.rows
        self._keep(self._run([cursor.stats for cursor in self.cursors]))

    def _keep(self, found: Sequence[ColumnStats | None]) -> None:
        filled = [
            (cursor, stats)
            for cursor, stats in zip(self.cursors, found, strict=True)
            if stats and stats.rows
        ]
        self.cursors, self.files = [cursor for cursor, _ in filled], [stats for _, stats in filled]


Blocks = Callable[[Progress | None], Iterator[Table]]
"""Reads one file. It can be sent to another process."""


@dataclass(frozen=True, eq=False)
class TableInFiles:
    schema: Schema
    rows: int
    files: tuple[Blocks, ...]
    notices: tuple[Notice, ...] = ()

    def row_names(self, positions: list[int]) -> list[str]:
        """Return these rows' names, reading only as far as the last of them."""
        names: dict[int, str] = {}
        blocks = (block for file in self.files for block in file(None))
        while len(names) < len(set(positions)):
            block = next(blocks)
            here = [row for row in positions if row in block.frame.index]
            found = block.row_names(row - block.frame.index[0] for row in here)
            names.update(zip(here, found, strict=True))
        return [names[row] for row in positions]


def read_in_passes(sources: Sequence[TableSource], run: Runner) -> TableInFiles:
    """Sniff files with the same columns as one table, by the rules of a table in memory."""
    kept = _Files(sources, run)
    sniffed = sniff(sources, kept)
    starts = np.cumsum([0, *(stats.rows for stats in kept.files)]).tolist()
    files = tuple(
        partial(_blocks, cursor, sniffed.columns.names, sniffed.schema, start)
        for cursor, start in zip(kept.cursors, starts, strict=False)
    )
    table = TableInFiles(sniffed.schema, starts[-1], files)
    return replace(table, notices=sniffed.notices(table.row_names))


def _blocks(
    cursor: _Cursor, names: Sequence[str], schema: Schema, start: int, progress: Progress | None
) -> Iterator[Table]:
    for chunk in cursor.chunks(progress):
        block = assemble(chunk, names, cursor.number_format.numeric, schema)
        block.frame.index += start
        start += len(block.frame)
        yield block
