"""The body of delimited text, a piece at a time."""

import io
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pyarrow as pa

from pca_core.tables import limits
from pca_core.tables.formats.decoding import open_utf8, refusing_other_encodings
from pca_core.tables.formats.regular_lines import ArrowSplitter
from pca_core.tables.formats.row_ends import count_line_ends, whole_rows
from pca_core.tables.layout import (
    MAX_LINE_LENGTH,
    Layout,
    Piece,
    filter_records,
    filter_rows,
    not_a_table,
    split_records,
    unclosed_quote,
)
from pca_core.tables.numbers import CellBlock, Indices, NumberFormat, Record

FIRST_BLOCK = 256 * 1024
"""Small, since the number formats are first guessed from it alone."""
BLOCK = limits.MEGABYTE
"""Its cells stay in the processor's cache from the split to the statistics."""
COLUMNS_TO_A_BLOCK, MAX_BLOCKS = 100, 4
"""A wide table is read several blocks at once, since each column of each read costs something."""


def read_pieces(
    file: Path | bytes, encoding: str, separator: str, layout: Layout
) -> Iterator[Piece]:
    """Cut the body between its rows."""
    size = len(file) if isinstance(file, bytes) else file.stat().st_size
    block = BLOCK * min(1 + len(layout.names) // COLUMNS_TO_A_BLOCK, MAX_BLOCKS)
    splitter, line, unfinished = ArrowSplitter(separator, layout), 1, b""

    def records_of(data: bytes, line: int) -> tuple[list[Record], str]:
        with refusing_other_encodings(encoding):
            text = io.StringIO(data.decode(), newline=None).read()
        return split_records(text, separator, line, layout.without_rules)

    def parse(data: bytes, lines: Indices, number_format: NumberFormat | None = None) -> CellBlock:
        if (cells := splitter.cells(data, lines, number_format)) is not None:
            return filter_rows(cells, layout)
        return filter_records(records_of(data, int(lines[0]))[0], layout)

    with open_utf8(file, encoding) as (stream, position):
        for data in _whole_lines(stream, block):
            if line < layout.body_line:
                above = data.splitlines(keepends=True)[: layout.body_line - line]
                data, line = data[sum(map(len, above)) :], line + len(above)
            if line == layout.body_line:
                data = data.removeprefix("\ufeff".encode())
            if not data:
                continue
            data = unfinished + data
            count, done = count_line_ends(data), position() / size
            if rows := whole_rows(data, count, separator, layout.without_rules):
                later, unfinished = partial(parse, rows.data, line + rows.lines), rows.unfinished
                yield Piece(later, done, parse_as=later)
            else:
                records, rest = records_of(data, line)
                yield Piece(partial(filter_records, records, layout), done)
                unfinished = rest.encode()
            line += count - unfinished.count(b"\n")
    if unfinished:
        raise unclosed_quote(line)


def _whole_lines(stream: pa.NativeFile, block: int) -> Iterator[bytes]:
    """Yield the stream in blocks that each finish with a line end."""
    rest, size = b"", FIRST_BLOCK
    while more := stream.read(size):
        # A return at the very end may be half of a line end.
        end, size = max(more.rfind(b"\n"), more.rfind(b"\r", 0, -1)) + 1, block
        if end:
            yield b"".join((rest, memoryview(more)[:end]))
            rest = more[end:]
        elif len(rest := rest + more) > MAX_LINE_LENGTH:
            raise not_a_table()
    if rest:
        yield rest + b"\n"
