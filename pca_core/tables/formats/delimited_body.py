"""The body of delimited text, a block at a time. Arrow splits it where its lines are regular."""

from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from pca_core.tables import limits
from pca_core.tables.formats.decoding import open_text
from pca_core.tables.layout import (
    GAPS,
    LEFTOVERS,
    MAX_LINE_LENGTH,
    SPACES,
    Layout,
    filter_records,
    filter_rows,
    split_records,
    unclosed_quote,
)
from pca_core.tables.numbers import TEXT, CellBlock

FIRST_BLOCK = 32 * 1024
"""Small, since the number formats are first guessed from it alone."""
BLOCK = 4 * limits.MEGABYTE
PARSERS = 2
"""Each holds a block, so more would cost memory."""
MAX_ARROW_COLUMNS = 2000
"""Arrow's cost for each column of each block outgrows its speed beyond this."""
BYTES_FOR_A_COLUMN = 2000
"""The piece that each of Arrow's threads takes must hold enough rows to pay for its columns."""


def read_blocks(
    file: Path | bytes, encoding: str, separator: str, layout: Layout
) -> Iterator[tuple[CellBlock, float]]:
    """Yield the body's blocks with the share done. The next are parsed while the caller works."""
    size = len(file) if isinstance(file, bytes) else file.stat().st_size
    with closing(_splits(file, encoding, separator, layout)) as splits:
        for parse, position in islice(splits, None if size <= BLOCK else 1):
            yield parse(), position / size
        with ThreadPoolExecutor(PARSERS) as parsers:
            started = ((parsers.submit(parse), position) for parse, position in splits)
            coming = deque(islice(started, PARSERS))
            while coming:
                block, position = coming.popleft()
                yield block.result(), position / size
                coming.extend(islice(started, 1))
    if size > BLOCK:
        pa.default_memory_pool().release_unused()


def _splits(
    file: Path | bytes, encoding: str, separator: str, layout: Layout
) -> Generator[tuple[Callable[[], CellBlock], int], None, None]:
    """Split the body into cells. Yield how to parse each block, and the bytes read so far."""
    with open_text(file, encoding) as stream:
        line, width = 1, len(layout.names)
        while line < layout.body_line and stream.readline():
            line += 1
        text = (stream.read(FIRST_BLOCK) + stream.readline()).lstrip("\ufeff")
        while text:
            cells = _split_by_arrow(text, separator, width) if line > layout.body_line else None
            if cells is not None:
                parse, unfinished = partial(_parsed, cells, line, layout), ""
                line += len(cells) // width
            else:
                records, unfinished = split_records(text, separator, line, layout.without_rules)
                parse = partial(filter_records, records, layout)
                line += text.removesuffix("\n").count("\n") + 1 - unfinished.count("\n")
            yield parse, stream.buffer.tell()
            more = stream.read(BLOCK) + stream.readline(MAX_LINE_LENGTH)
            if unfinished and not more:
                raise unclosed_quote(line)
            text = unfinished + more


def _parsed(cells: pa.Array, line: int, layout: Layout) -> CellBlock:
    width = len(layout.names)
    lines = line + np.arange(len(cells) // width)
    return filter_rows(CellBlock.from_text(cells, width, lines), layout)


def _split_by_arrow(text: str, separator: str, width: int) -> pa.Array | None:
    """Return the cells that `split_records` would, or None unless each line is one whole row."""
    if separator in (SPACES, GAPS) or not (separator.isascii() and 1 < width <= MAX_ARROW_COLUMNS):
        return None
    data, quoted, spaced = text.encode(), '"' in text, " " in text and f"{separator} " in text
    last_line = text[text.rfind("\n", 0, -1) + 1 :]
    if quoted and (last_line.count('"') % 2 or (spaced and f'{separator} "' in text)):
        return None
    if (leftover := LEFTOVERS.get(separator)) and leftover in text:
        letters = np.frombuffer(data + b"\n", np.uint8)
        if (letters[np.flatnonzero(letters == ord("\n")) - 1] == ord(leftover)).any():
            return None
    types = dict.fromkeys(map(str, range(width)), TEXT)
    piece = max(limits.MEGABYTE, width * BYTES_FOR_A_COLUMN)
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(data),
            arrow_csv.ReadOptions(column_names=list(types), block_size=piece),
            arrow_csv.ParseOptions(
                delimiter=separator, newlines_in_values=quoted, ignore_empty_lines=False
            ),
            arrow_csv.ConvertOptions(column_types=types, check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    if quoted and table.num_rows != text.count("\n", 0, -1) + 1:
        return None
    cells = pa.concat_arrays([part for column in table.columns for part in column.chunks])
    # Without the space after a separator, its numbers stay on the parser's fast path.
    return pc.ascii_ltrim(cells, " ") if spaced else cells
