"""The body of delimited text, a block at a time: by Arrow where it is regular."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv as arrow_csv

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
from pca_core.tables.numbers import TEXT, Batch, Cells, is_number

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
    with open_text(file, encoding) as text:
        line = 1
        while line < layout.body_line and text.readline():
            line += 1
        # The first block is small, and read as text so that its number styles are seen.
        block, first = (text.read(FIRST_BLOCK) + text.readline()).lstrip("\ufeff"), True
        while block:
            batch, unfinished = None, ""
            if plain is not None and not first:
                batch = _regular_batch(block, separator, plain, line)
            if batch:
                line += len(batch.cells)
            else:
                records, unfinished = split_records(block, separator, line)
                batch = sift(records, layout)
                line += block.removesuffix("\n").count("\n") + 1 - unfinished.count("\n")
            yield batch, text.buffer.tell() / size
            more = text.read(BLOCK) + text.readline(LONGEST_LINE)
            if unfinished and not more:
                raise unclosed_quote(line)
            block, first = unfinished + more, False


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


def _regular_batch(block: str, separator: str, plain: Mask, line: int) -> Batch | None:
    """One call for a block of whole rows and plain numbers; None if it needs a closer look."""
    quoted = '"' in block
    if quoted and (
        f'{separator} "' in block or block[block.rfind("\n", 0, -1) + 1 :].count('"') % 2
    ):
        return None
    leftover = LEFTOVERS.get(separator)
    if leftover and leftover in block and leftover + "\n" in block:
        return None
    names = [str(column) for column in range(len(plain))]
    types = {name: pa.float64() if it else TEXT for name, it in zip(names, plain, strict=True)}
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(block.encode()),
            arrow_csv.ReadOptions(
                column_names=names, block_size=max(BLOCK // 4, len(plain) * 2000)
            ),
            arrow_csv.ParseOptions(
                delimiter=separator, newlines_in_values=quoted, ignore_empty_lines=False
            ),
            arrow_csv.ConvertOptions(column_types=types, null_values=["", "NA", "N/A", "?"]),
        )
    except pa.ArrowInvalid:
        return None
    if quoted and table.num_rows != block.removesuffix("\n").count("\n") + 1:
        return None
    values = np.empty((int(plain.sum()), table.num_rows))
    for row, column in zip(values, np.flatnonzero(plain).tolist(), strict=True):
        parts = [part.to_numpy(zero_copy_only=False) for part in table.column(column).chunks]
        np.concatenate(parts, out=row)
    finite = np.isfinite(values)
    # A row with hardly a number may be a note or a blank line.
    if not finite.all() and finite.sum(axis=0).min() < min(2, len(values)):
        return None
    texts = [table[at].combine_chunks() for at in np.flatnonzero(~plain).tolist()]
    return Batch(Cells.of_columns(texts, line + np.arange(table.num_rows)), plain, values)
