"""The body of delimited text, a block at a time: by Arrow where it is regular."""

from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np

from pca_core.arrays import Mask
from pca_core.tables import limits
from pca_core.tables.formats.decoding import open_text
from pca_core.tables.layout import (
    GAPS,
    LEFTOVERS,
    LONGEST_LINE,
    SPACES,
    Layout,
    sift,
    split_records,
    unclosed_quote,
)
from pca_core.tables.numbers import Batch, Cells, Kind, RegularBlocks, is_number

FIRST_BLOCK = 32 * 1024
BLOCK = 4 * limits.MEGABYTE
WIDEST_FOR_ARROW = 2000
"""Arrow's cost for each column of each block outgrows its speed beyond this."""


def read_batches(
    file: Path | bytes, encoding: str, separator: str, layout: Layout, plain: Mask | None
) -> Iterator[tuple[Batch, float]]:
    size = len(file) if isinstance(file, bytes) else file.stat().st_size
    if plain is not None and not _suits_arrow(separator, layout, plain):
        plain = None
    batches = _batches(file, size, encoding, separator, layout, plain)
    return batches if plain is None or size <= BLOCK else _one_ahead(batches)


def _one_ahead(
    batches: Generator[tuple[Batch, float], None, None],
) -> Iterator[tuple[Batch, float]]:
    """Arrow parses the next block while the caller works on this one."""
    with closing(batches), ThreadPoolExecutor(1) as reader:
        coming = reader.submit(next, batches, None)
        while (ready := coming.result()) is not None:
            coming = reader.submit(next, batches, None)
            yield ready


def _batches(
    file: Path | bytes, size: int, encoding: str, separator: str, layout: Layout, plain: Mask | None
) -> Generator[tuple[Batch, float], None, None]:
    with open_text(file, encoding) as text:
        line = 1
        while line < layout.body_line and text.readline():
            line += 1
        # The first block is small, and read as text so that its number styles are seen.
        block = (text.read(FIRST_BLOCK) + text.readline()).lstrip("\ufeff")
        comma, regular = None, None
        while block:
            batch, unfinished = regular and regular.batch(block.encode(), line), ""
            if batch:
                line += len(batch.cells)
            else:
                records, unfinished = split_records(block, separator, line, layout.without_rules)
                batch = sift(records, layout)
                line += block.removesuffix("\n").count("\n") + 1 - unfinished.count("\n")
            if comma is None:
                comma = _has_decimal_commas(batch.cells, separator)
                if plain is not None:
                    regular = RegularBlocks(separator, LEFTOVERS.get(separator, ""), plain, comma)
            yield replace(batch, comma=comma), text.buffer.tell() / size
            more = text.read(BLOCK) + text.readline(LONGEST_LINE)
            if unfinished and not more:
                raise unclosed_quote(line)
            block = unfinished + more


def _has_decimal_commas(cells: Cells, separator: str) -> bool:
    """Only a bet on what is quickest: a column that is written otherwise comes as text."""
    counts = np.bincount(cells.kinds.ravel(), minlength=len(Kind))
    if counts[Kind.COMMA] != counts[Kind.POINT]:
        return bool(counts[Kind.COMMA] > counts[Kind.POINT])
    return separator != "," and bool(counts[Kind.UNSURE_COMMA] > counts[Kind.UNSURE_POINT])


def _suits_arrow(separator: str, layout: Layout, plain: Mask) -> bool:
    # A repeated header of numbers would pass for data.
    headings = Cells.of([(0, row) for row in layout.headings], len(plain))
    return (
        separator not in (SPACES, GAPS)
        and separator.isascii()
        and bool(plain.any())
        and len(plain) <= WIDEST_FOR_ARROW
        and not is_number(headings.kinds[:, plain]).all(axis=1).any()
    )
