"""Rows that are all as long as the header, which Arrow splits as `split_records` would.

Arrow also converts the columns that `NumberFormat.plain` marks. That is a special case of the
parser: both end in the same cast, and what Arrow alone would take goes back to being text.
"""

import re
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from pca_core.arrays import Mask
from pca_core.tables.layout import GAPS, LEFTOVERS, SPACES, Layout
from pca_core.tables.numbers import (
    TEXT,
    CellBlock,
    Indices,
    Kind,
    NumberFormat,
    bytes_of,
    plain_numbers,
)

MAX_ARROW_COLUMNS = 2000
"""Arrow's cost for each column of each block outgrows its speed beyond this."""
MISSING = ("", "NA", "N/A", "NaN", "nan", "NULL", "null")
MIN_NUMBERS = 3
"""A row with fewer may be blank or a note, which only its text can tell."""


@dataclass(frozen=True, eq=False)
class ArrowSplitter:
    separator: str
    layout: Layout
    untidy: set[int] = field(default_factory=set)
    """Columns in which Arrow met something else than a number. They are not tried again."""

    def cells(
        self, data: bytes, lines: Indices, number_format: NumberFormat | None
    ) -> CellBlock | None:
        """Parse `whole_rows` that start on these lines; None unless Arrow can split them."""
        is_simple = self.separator not in (SPACES, GAPS) and self.separator.isascii()
        width = len(self.layout.names)
        # Arrow would make a whole row of each blank line.
        if not (is_simple and 1 < width <= MAX_ARROW_COLUMNS and len(lines) * width <= len(data)):
            return None
        block = self._with_numbers(data, lines, number_format.plain) if number_format else None
        if block is None and (table := self._split(data, {})):
            block = CellBlock.from_text(self._text(table.columns, data), table.num_columns, lines)
        return block

    def _with_numbers(self, data: bytes, lines: Indices, plain: Indices) -> CellBlock | None:
        plain = np.where(self._headed_by_words, plain, Kind.BLANK)
        plain[list(self.untidy)] = Kind.BLANK
        # Arrow would take 007 and 0x7 for a plain 7.
        if Kind.WHOLE in plain and _has_padded_number(data, self.separator):
            plain[plain == Kind.WHOLE] = Kind.BLANK
        types = {
            column: pa.int64() if kind == Kind.WHOLE else pa.float64()
            for column, kind in enumerate(plain.tolist())
            if kind
        }
        if not (types and (table := self._split(data, types, "," if Kind.COMMA in plain else "."))):
            return None
        numbers, texts, gaps = np.empty((len(plain), len(lines))), [], 0
        for place, column in enumerate(table.columns):
            numbers[place] = column.to_numpy() if place in types else np.nan
            if place not in types:
                texts.append(column)
            elif column.null_count:
                texts.append(pa.chunked_array([pa.repeat(pa.scalar("", TEXT), column.null_count)]))
                gaps += column.null_count
        finite = np.isfinite(numbers)
        # Arrow also reads "inf".
        if np.count_nonzero(finite) + gaps < len(types) * len(lines):
            return None
        if gaps and finite.sum(axis=0, dtype=np.uint16).min() < MIN_NUMBERS:
            return None
        others = self._text(texts, data)
        return CellBlock.from_numbers(numbers.ravel(), len(plain), lines, others, plain)

    @cached_property
    def _headed_by_words(self) -> Mask:
        """Mark the columns in which a header that is repeated further down is no number."""
        headed = np.ones(len(self.layout.names), bool)
        for heading in self.layout.headings:
            headed[: len(heading)] &= np.isnan(plain_numbers(heading))
        return headed

    def _split(
        self, data: bytes, types: dict[int, pa.DataType], decimal: str = "."
    ) -> pa.Table | None:
        every = {str(column): types.get(column, TEXT) for column in range(len(self.layout.names))}
        try:
            table = arrow_csv.read_csv(
                pa.BufferReader(data),
                arrow_csv.ReadOptions(
                    column_names=list(every), block_size=len(data), use_threads=False
                ),
                arrow_csv.ParseOptions(
                    delimiter=self.separator,
                    ignore_empty_lines=False,
                    newlines_in_values=b'"' in data,
                ),
                arrow_csv.ConvertOptions(
                    column_types=every,
                    null_values=MISSING,
                    decimal_point=decimal,
                    check_utf8=not data.isascii(),
                ),
            )
        except pa.ArrowInvalid as error:
            self.untidy.update(map(int, re.findall(r"^In CSV column #(\d+)", str(error))))
            return None
        last, leftover = table.column(len(every) - 1), LEFTOVERS.get(self.separator)
        if leftover and last.type == TEXT and leftover.encode() in data:
            return None if pc.any(pc.ends_with(last, leftover)).as_py() else table
        return table

    def _text(self, columns: list[pa.ChunkedArray], data: bytes) -> pa.Array:
        parts = [part for column in columns for part in column.chunks]
        cells = pa.concat_arrays(parts) if parts else pa.array([], TEXT)
        starts, letters = bytes_of(cells)
        # Without the space after a separator, its numbers stay on the parser's fast path.
        spaced = b" " in data and len(letters) and ord(" ") in letters.take(starts, mode="clip")
        return pc.ascii_ltrim(cells, " ") if spaced else cells


def _has_padded_number(data: bytes, separator: str) -> bool:
    """Whether a cell may start with a zero, or a sign and a zero, and go on."""
    letters = np.frombuffer(b"\n\n" + data, np.uint8)
    is_mark = letters <= ord("-")
    is_mark &= letters != ord(",")
    is_mark |= letters == ord(separator)
    found = letters[2:-1] == ord("0")
    found &= is_mark[1:-2]
    found &= (letters[3:] >= ord("0")) > is_mark[3:]
    places = np.flatnonzero(found)
    # After a digit, a hyphen or a space is that of a date.
    is_inner = np.isin(letters[places + 1], [*{*b"- "} - {ord(separator)}]) & ~is_mark[places]
    return not is_inner.all()
