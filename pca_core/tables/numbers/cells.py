"""`CellBlock`, the one form in which cells travel from any format to their conversion."""

import datetime
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pca_core.arrays import Floats, Mask
from pca_core.tables.limits import check_cells
from pca_core.tables.numbers.parser import parse_text, stored_shapes
from pca_core.tables.numbers.recognition import bytes_of
from pca_core.tables.numbers.shapes import PADDING, Kind, Shapes, is_number

Indices = NDArray[np.intp]
Record = tuple[int, list[Any]]
"""The line on which a row starts, from 1, and its cells: text, or a workbook's typed values."""

TEXT = pa.large_string()
_BLANK, NO_TEXT = pa.scalar("", TEXT), pa.scalar(None, TEXT)
"""Arrow takes longer to convert a Python value than to go through a short column."""


@dataclass(frozen=True, eq=False)
class CellBlock:
    """Some rows of a table, with the text, shape and number of each cell.

    Each is one flat array, column after column, so that wide and tall tables cost the same.
    """

    text: pa.Array
    """Empty where a workbook or frame stores a number."""
    shapes: Shapes
    numbers: Floats
    """As `parse_text` gives them, or as they were stored."""
    width: int
    lines: Indices
    """Each row's line in the source; 0 where it has none."""
    lengths: Indices
    """How many cells each row really had."""
    skipped: Sequence[int] = ()
    short: Sequence[int] = ()
    """Lines that held no data, and lines with too few cells."""

    @classmethod
    def from_text(cls, text: pa.Array, width: int, lines: Indices) -> "CellBlock":
        """Parse a large_string array that holds one column after another."""
        text = _with_narrow_digits(text)
        return cls(text, *parse_text(text), width, lines, np.full(len(lines), width))

    @classmethod
    def from_numbers(
        cls,
        numbers: Floats,
        width: int,
        lines: Indices,
        others: pa.Array | None = None,
        kinds: Indices | None = None,
    ) -> "CellBlock":
        """Wrap stored numbers. The cells that are not finite are the text `others`, or blank.

        `kinds` says how each column wrote its numbers, if they were text.
        """
        shapes = stored_shapes(numbers.reshape(width, len(lines)), kinds)
        offsets, letters = np.zeros(len(numbers) + 1, np.int64), np.empty(0, np.uint8)
        if len(holes := np.flatnonzero(~np.isfinite(numbers))):
            others = pa.repeat(_BLANK, len(holes)) if others is None else others
            written = cls.from_text(others, 1, holes)
            starts, letters = bytes_of(written.text)
            offsets[holes + 1] = np.diff(starts)
            np.cumsum(offsets, out=offsets)
            shapes, numbers[holes] = shapes.put(holes, written.shapes), written.numbers
        buffers = map(pa.py_buffer, (offsets, letters))
        text = pa.LargeStringArray.from_buffers(len(numbers), *buffers)
        return cls(text, shapes, numbers, width, lines, np.full(len(lines), width))

    @classmethod
    def from_values(cls, values: Sequence[object], width: int, lines: Indices) -> "CellBlock":
        """Wrap Python values, column after column. Floats and time spans stay numbers."""
        cells = np.fromiter(values, object, len(values))
        numbers = np.fromiter(map(_stored_number, values), float, len(values))
        others = pa.array(map(str, cells[~np.isfinite(numbers)]), TEXT)
        return cls.from_numbers(numbers, width, lines, others)

    @classmethod
    def from_records(cls, records: Sequence[Record], width: int) -> "CellBlock":
        """Cut or fill up each record to `width` cells."""
        check_cells(len(records), width)
        rows = (row if len(row) == width else (row + [""] * width)[:width] for _, row in records)
        values = list(chain.from_iterable(rows))
        lines = np.array([line for line, _ in records], np.intp)
        by_column = np.arange(len(values)).reshape(len(lines), width).T.ravel()
        try:
            block = cls.from_text(pa.array(values, TEXT).take(by_column), width, lines)
        except pa.ArrowTypeError:
            block = cls.from_values(np.fromiter(values, object)[by_column].tolist(), width, lines)
        block.lengths[:] = [len(row) for _, row in records]
        return block

    @classmethod
    def joined(cls, blocks: Sequence["CellBlock"], width: int | None = None) -> "CellBlock":
        """Put blocks side by side, or with a `width` of 1 all their cells in one column."""
        if width is None and len(blocks) == 1:
            return blocks[0]
        numbers = np.concatenate([block.numbers for block in blocks])
        lines = np.zeros(len(numbers) // width, np.intp) if width else blocks[0].lines
        width = width or sum(block.width for block in blocks)
        text = pa.concat_arrays([block.text for block in blocks])
        shapes = Shapes.joined([block.shapes for block in blocks])
        return cls(text, shapes, numbers, width, lines, np.full(len(lines), width))

    def __len__(self) -> int:
        return len(self.lines)

    def grid(self, flat: NDArray[Any]) -> NDArray[Any]:
        """Return a view by row and column of an array with one entry for each cell."""
        return flat.reshape(self.width, len(self)).T

    @cached_property
    def kinds(self) -> NDArray[np.uint8]:
        """Each cell's kind, by row and column."""
        return self.grid(self.shapes.kinds)

    @cached_property
    def units(self) -> Indices:
        """A number for each cell's unit, by row and column; 0 for none."""
        units = ["" if shape.form else shape.unit for shape in self.shapes.distinct]
        return self.grid(np.searchsorted(sorted({"", *units}), units)[self.shapes.of_cell])

    def places(self, rows: Indices, columns: Indices) -> Indices:
        """Return where these cells are in the flat arrays: one row of places for each column."""
        return columns[:, None] * len(self) + rows

    def pick(self, places: Indices) -> "CellBlock":
        """Return a block with one column for each row of `places`."""
        (width, rows), flat = places.shape, places.ravel()
        parts = self.text.take(flat), self.shapes.take(flat), self.numbers[flat]
        return CellBlock(*parts, width, np.zeros(rows, np.intp), np.full(rows, width))

    def keep(self, rows: Mask) -> "CellBlock":
        """Return the marked rows."""
        if rows.all():
            return self
        cells = np.tile(rows, self.width)
        parts = self.text.filter(cells), self.shapes.take(cells), self.numbers[cells]
        return CellBlock(*parts, self.width, self.lines[rows], self.lengths[rows])

    def row(self, row: int) -> list[str]:
        """Return one row as tidy text."""
        places = np.arange(self.width) * len(self) + row
        return tidy_cells(_written(self.text.take(places), self.numbers[places]))

    def filled_cells(self, rows: Indices) -> Iterator[list[str]]:
        """Yield the tidy text of these rows' cells, but for the blank ones."""
        if not len(rows):
            return
        filled = self.kinds[rows] != Kind.BLANK.value
        row, column = np.nonzero(filled)
        places = column * len(self) + rows[row]
        texts = iter(tidy_cells(_written(self.text.take(places), self.numbers[places])))
        for count in filled.sum(axis=1).tolist():
            yield list(islice(texts, count))

    def column(self, column: int) -> pa.Array:
        """Return one column as text."""
        cells = slice(column * len(self), (column + 1) * len(self))
        return _written(self.text[cells], self.numbers[cells])

    def may_read(self, column: int, text: str) -> Mask:
        """Mark the rows that hold this text in a column, or the number that it writes out."""
        cells = slice(column * len(self), (column + 1) * len(self))
        same = np.zeros(len(self), bool)
        with suppress(ValueError):
            same = self.numbers[cells] == float(text)
        if not text or len(bytes_of(self.text[cells])[1]):
            trimmed = pc.utf8_trim(self.text[cells], PADDING)
            same |= np.asarray(pc.equal(trimmed, pa.scalar(text, TEXT)))
        return same

    def rough_values(self, rows: Indices, columns: Indices) -> Floats:
        """Return numbers by row and column before the decimal mark is settled; else NaN."""
        kinds, values = (
            grid[np.ix_(rows, columns)] for grid in (self.kinds, self.grid(self.numbers))
        )
        if not (kinds == Kind.COMMA).any():
            grouped = kinds == Kind.UNSURE_COMMA
            values[grouped] = np.round(values[grouped] * 1000)
        return np.where(is_number(kinds), np.clip(values, -1e150, 1e150), np.nan)


def _stored_number(value: object) -> float:
    if isinstance(value, float | np.floating):
        return value  # type: ignore[return-value]
    return value.total_seconds() if isinstance(value, datetime.timedelta) else np.nan


def _written(text: pa.Array, numbers: Floats) -> pa.Array:
    """Return the text with its stored numbers written out."""
    starts = bytes_of(text)[0]
    stored = (starts[1:] == starts[:-1]) & ~np.isnan(numbers)
    if not stored.any():
        return text
    return pc.replace_with_mask(text, stored, written_numbers(numbers[stored]))


def written_numbers(numbers: Floats, after_whole: str = "") -> pa.Array:
    """Return the numbers as Python writes them, but for what follows a whole one. NaN is null."""
    sizes = np.abs(numbers)
    whole = (np.trunc(numbers) == numbers) & (sizes < 1e18)
    # Arrow is quicker, but turns to exponents at other sizes.
    usual = ~whole & (sizes > 1e-4) & (sizes < 1e9)
    text = pa.array(numbers, mask=~usual).cast(TEXT)
    if whole.any():
        digits = pa.array(numbers[whole].astype(np.int64)).cast(TEXT)
        digits = pc.binary_join_element_wise(digits, pa.scalar(after_whole, TEXT), _BLANK)
        text = pc.replace_with_mask(text, whole, digits)
    if (rest := ~(whole | usual | np.isnan(numbers))).any():
        text = pc.replace_with_mask(text, rest, pa.array(map(str, numbers[rest].tolist()), TEXT))
    return text


def _with_narrow_digits(cells: pa.Array) -> pa.Array:
    """Replace the full-width numbers that East Asian keyboards type."""
    if bytes_of(cells)[1].max(initial=0) < "０".encode()[0]:
        return cells
    wide = pc.match_substring_regex(cells, r"^[\s\d.,＋－．，％]*[０-９][\s\d０-９.,．，％]*$")
    narrow = [unicodedata.normalize("NFKC", cell) for cell in cells.filter(wide).to_pylist()]
    return pc.replace_with_mask(cells, wide, pa.array(narrow, TEXT))


def tidy(cell: str) -> str:
    """Return the text on one line, without padding, with composed accents."""
    if cell.isascii() and cell.isalnum():
        return cell
    return unicodedata.normalize("NFC", " ".join(cell.strip(PADDING).split()))


def tidy_cells(cells: pa.Array) -> list[str]:
    """Return each cell as `tidy` does."""
    letters, texts = bytes_of(cells)[1], cells.to_pylist()
    is_bare = ((letters > ord(" ")) & (letters <= ord("~"))).all()
    return list(texts if is_bare else map(tidy, texts))


def tidy_column(cells: pa.Array) -> pa.Array:
    """Return the cells without padding, with composed accents, and null where blank."""
    starts, letters = bytes_of(cells)
    if letters.max(initial=0) > ord("~"):
        # Arrow's own utf8_normalize does not compose.
        encoded = cells.dictionary_encode()
        written = encoded.dictionary.to_pylist()
        tidied = [unicodedata.normalize("NFC", cell.strip(PADDING)) or None for cell in written]
        return cells if tidied == written else pa.array(tidied, TEXT).take(encoded.indices)
    if (starts[1:] > starts[:-1]).all():
        edges = np.minimum(letters.take(starts[:-1]), letters.take(starts[1:] - 1))
        if (edges > ord(" ")).all():
            return cells
    text = pc.utf8_trim(cells, PADDING)
    return pc.if_else(pc.equal(text, _BLANK), NO_TEXT, text)
