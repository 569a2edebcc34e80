"""Blocks of whole rows, whose numbers Arrow parses without their ever becoming Python's text."""

from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from pca_core.arrays import Floats, Mask
from pca_core.tables import limits
from pca_core.tables.numbers.cells import TEXT, Batch, Cells, Indices, Scattered, with_narrow_digits
from pca_core.tables.numbers.recognition import letters_of

_ABSENT = ["", "NA", "N/A", "?"]
_PLAIN_NUMBER = r"^[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?$"
_IN_EXPONENT = np.frombuffer(b"eE+", np.uint8)
PIECE = limits.MEGABYTE
"""How much of a block each of Arrow's threads takes at a time."""
BYTES_FOR_A_COLUMN = 2000
"""A piece must hold a whole row, and enough rows to pay for its columns."""


class RegularBlocks:
    """Parses one file's blocks. An odd cell, such as <0.5, is set aside, and the rest stay fast."""

    def __init__(self, separator: str, leftover: str, plain: Mask, comma: bool) -> None:
        """A line that ends in `leftover` needs a closer look."""
        self._leftover = leftover.encode()
        self._separator, self._plain, self._comma = separator, plain, comma
        self._wary = np.zeros_like(plain)
        """The plain columns that have had odd cells. They are parsed a little more slowly."""

    def batch(self, block: bytes, line: int) -> Batch | None:
        """None if the block needs a closer look."""
        table = self._table(block)
        if table is None:
            return None
        values, odd = self._numbers(table)
        finite = np.isfinite(values)
        # A row with hardly a number may be a note or a blank line.
        if not finite.all() and finite.sum(axis=0).min() < min(2, len(values)):
            return None
        texts = [table[at].combine_chunks() for at in np.flatnonzero(~self._plain).tolist()]
        cells = Cells.of_columns(texts, line + np.arange(table.num_rows))
        return Batch(cells, self._plain, values, odd=odd, comma=self._comma)

    def _table(self, block: bytes) -> pa.Table | None:
        quoted = b'"' in block
        if quoted and (
            f'{self._separator} "'.encode() in block
            or block[block.rfind(b"\n", 0, -1) + 1 :].count(b'"') % 2
        ):
            return None
        if self._leftover and self._leftover in block:
            letters = np.frombuffer(block, np.uint8)
            if (letters[np.flatnonzero(letters == ord("\n")) - 1] == self._leftover[0]).any():
                return None
        for typed in (self._plain & ~self._wary, np.zeros_like(self._plain)):
            with suppress(pa.ArrowInvalid):
                table = self._parsed(block, typed, quoted)
                whole = not quoted or table.num_rows == block.count(b"\n", 0, -1) + 1
                return table if whole else None
        return None

    def _parsed(self, block: bytes, typed: Mask, quoted: bool) -> pa.Table:
        types = {str(at): pa.float64() if it else TEXT for at, it in enumerate(typed.tolist())}
        return arrow_csv.read_csv(
            pa.BufferReader(block),
            arrow_csv.ReadOptions(
                column_names=list(types), block_size=max(PIECE, len(types) * BYTES_FOR_A_COLUMN)
            ),
            arrow_csv.ParseOptions(
                delimiter=self._separator, newlines_in_values=quoted, ignore_empty_lines=False
            ),
            arrow_csv.ConvertOptions(
                column_types=types, null_values=_ABSENT, decimal_point="," if self._comma else "."
            ),
        )

    def _numbers(self, table: pa.Table) -> tuple[Floats, Scattered | None]:
        values = np.empty((int(self._plain.sum()), table.num_rows))
        texts, rows, columns = [], [], []
        for numbers, column in zip(values, np.flatnonzero(self._plain).tolist(), strict=True):
            cells = table.column(column)
            if cells.type != TEXT:
                parts = [part.to_numpy(zero_copy_only=False) for part in cells.chunks]
                np.concatenate(parts, out=numbers)
                continue
            cells = cells.combine_chunks()
            numbers[:], odd = _plain_numbers(cells, self._comma)
            if len(odd):
                texts.append(cells.take(odd))
                rows.append(odd)
                columns.append(np.full(len(odd), column))
        if not texts:
            return values, None
        at = np.concatenate(columns)
        if self._wary.any() and not self._wary[at].all():
            self._wary = self._plain.copy()  # They may turn up anywhere.
        self._wary[at] = True
        odd_rows = np.concatenate(rows)
        flat = with_narrow_digits(pa.concat_arrays(texts))
        return values, Scattered(Cells.of_columns([flat], odd_rows), odd_rows, at)


def _plain_numbers(cells: pa.Array, comma: bool) -> tuple[Floats, Indices]:
    """The numbers of the plain cells, with NaN for the others, and where the odd ones are."""
    starts, letters = letters_of(cells)
    mark = ord("," if comma else ".")
    foreign = (letters - np.uint8(ord("0")) > 9) & (letters != mark) & (letters != ord("-"))
    places = np.flatnonzero(foreign)
    places = places[~np.isin(letters[places], _IN_EXPONENT)]
    odd = np.zeros(len(cells), bool)
    odd[np.searchsorted(starts, places, side="right") - 1] = True
    lengths = np.diff(starts)
    # A dash or a point alone is no number either.
    single = np.flatnonzero(lengths == 1)
    odd[single] |= letters[starts[single]] < ord("0")
    if comma:
        letters = letters + (letters == mark) * np.uint8(ord(".") - mark)

    def cast() -> Floats:
        valid = np.packbits(~odd & (lengths > 0), bitorder="little")
        buffers = map(pa.py_buffer, (starts, letters, valid))
        plain = pa.LargeStringArray.from_buffers(len(cells), *buffers)
        return np.asarray(pc.cast(plain, pa.float64()).to_numpy(zero_copy_only=False))

    with suppress(pa.ArrowInvalid):
        return cast(), np.flatnonzero(odd)
    pattern = _PLAIN_NUMBER.replace(r"\.", ",") if comma else _PLAIN_NUMBER
    odd |= ~np.asarray(pc.match_substring_regex(cells, pattern)) & (lengths > 0)
    return cast(), np.flatnonzero(odd)
