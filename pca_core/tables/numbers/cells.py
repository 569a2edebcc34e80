"""Rows of text cells, held in one flat array so that wide and tall tables cost the same."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pca_core.arrays import Floats, Mask
from pca_core.tables.limits import check_cells
from pca_core.tables.numbers.clocks import seconds_of
from pca_core.tables.numbers.recognition import shapes_of
from pca_core.tables.numbers.shapes import EXACT, PADDING, Form, Kind, Shapes, values_of

Indices = NDArray[np.intp]
Record = tuple[int, list[str]]
"""The line on which a row starts, from 1, and its cells."""

TEXT = pa.large_string()


@dataclass(frozen=True, eq=False)
class Cells:
    flat: pa.Array
    """Row after row, each filled up to the same width."""
    width: int
    lines: Indices
    """0 where the source has no lines."""
    lengths: Indices
    """How many cells each row really had."""

    @classmethod
    def of(cls, records: Sequence[Record], width: int) -> "Cells":
        check_cells(len(records), width)
        rows = (
            row if len(row) == width else row[:width] + [""] * (width - len(row))
            for _, row in records
        )
        return cls(
            with_narrow_digits(pa.array(list(chain.from_iterable(rows)), TEXT)),
            width,
            np.array([line for line, _ in records], np.intp),
            np.array([len(row) for _, row in records], np.intp),
        )

    @classmethod
    def of_columns(cls, columns: Sequence[pa.Array], lines: Indices) -> "Cells":
        flat = pa.concat_arrays(columns) if columns else pa.array([], TEXT)
        if len(columns) > 1:
            flat = flat.take(np.arange(len(flat)).reshape(len(columns), -1).T.ravel())
        return cls(flat, len(columns), lines, np.full(len(lines), len(columns)))

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def shapes(self) -> Shapes:
        return shapes_of(self.flat)

    @cached_property
    def kinds(self) -> NDArray[np.uint8]:
        return self.shapes.kinds.reshape(len(self), self.width)

    @cached_property
    def unit_names(self) -> list[str]:
        """The first is no unit."""
        return sorted({"", *self._units_of_shapes()})

    @cached_property
    def units(self) -> Indices:
        """Each cell's place among the `unit_names`."""
        places = np.searchsorted(self.unit_names, self._units_of_shapes())
        return np.asarray(places[self.shapes.of_cell]).reshape(len(self), self.width)

    def _units_of_shapes(self) -> list[str]:
        return ["" if shape.form else shape.unit for shape in self.shapes.distinct]

    @cached_property
    def numbers(self) -> Floats:
        """The number that each cell of `flat` shows: 1.234 and 1,234 as fractions, 1:30 as 90."""
        numbers, shapes = np.full(len(self.flat), np.nan), self.shapes
        digits = shapes.each(lambda shape: shape.digits)
        if (chosen := digits > 0).any():
            comma = (digits == Kind.COMMA) | (digits == Kind.UNSURE_COMMA)
            theirs = Shapes(shapes.distinct, shapes.of_cell[chosen])
            numbers[chosen] = values_of(self.flat.filter(chosen), theirs, comma[chosen])
        if (chosen := shapes.where(lambda shape: shape.form >= Form.CLOCK)).any():
            numbers[chosen] = seconds_of(pc.utf8_trim(self.flat.filter(chosen), PADDING))
        return numbers

    def row(self, row: int) -> list[str]:
        return [tidy(cell) for cell in self.flat.slice(row * self.width, self.width).to_pylist()]

    def column(self, column: int) -> pa.Array:
        return self.flat.take(np.arange(len(self)) * self.width + column)

    def keep(self, rows: Mask) -> "Cells":
        if rows.all():
            return self
        flat = self.flat.filter(np.repeat(rows, self.width))
        return Cells(flat, self.width, self.lines[rows], self.lengths[rows])


def with_narrow_digits(cells: pa.Array) -> pa.Array:
    """East Asian keyboards type numbers in full-width characters."""
    if pc.all(pc.string_is_ascii(cells), min_count=0).as_py():
        return cells
    wide = pc.match_substring_regex(cells, r"^[\s\d.,＋－．，％]*[０-９][\s\d０-９.,．，％]*$")
    narrow = [unicodedata.normalize("NFKC", cell) for cell in cells.filter(wide).to_pylist()]
    return pc.replace_with_mask(cells, wide, pa.array(narrow, TEXT))


def tidy(cell: str) -> str:
    """On one line, without padding, with composed accents."""
    return unicodedata.normalize("NFC", " ".join(cell.strip(PADDING).split()))


def tidy_column(cells: pa.Array) -> pa.Array:
    """Without padding, with composed accents, and null where blank."""
    text = pc.utf8_trim(cells, PADDING)
    if not pc.all(pc.string_is_ascii(text), min_count=0).as_py():
        # Arrow's own utf8_normalize does not compose.
        encoded = text.dictionary_encode()
        composed = [unicodedata.normalize("NFC", cell) for cell in encoded.dictionary.to_pylist()]
        text = pa.array(composed, TEXT).take(encoded.indices)
    return pc.if_else(pc.equal(text, ""), None, text)


def stored_text(value: object) -> str:
    """A cell of a workbook or frame, written so that a number reads back exactly."""
    if isinstance(value, float | np.floating):
        if not np.isfinite(value):
            return "NA"
        return str(int(value)) if value % 1 == 0 and -1e18 < value < 1e18 else f"{value}{EXACT}"
    return str(value)


class Scattered(NamedTuple):
    """Cells, with the row and the table's column of each one in their `flat`."""

    cells: Cells
    rows: Indices
    columns: Indices


@dataclass(frozen=True, eq=False)
class Batch:
    """Some rows of a table. Columns that the source could give as numbers skip the text."""

    cells: Cells
    """The columns that are not `typed`."""
    typed: Mask
    values: Floats
    """The typed columns, one in each row of the array."""
    skipped: Sequence[int] = field(default_factory=list)
    short: Sequence[int] = field(default_factory=list)
    """Lines that hold no data, and lines with too few cells."""
    odd: Scattered | None = None
    """The few cells of typed columns that are no plain numbers. `values` has NaN for them."""
    comma: bool = False
    """Whether the source reads a typed column with a decimal comma."""

    @classmethod
    def of(cls, cells: Cells, skipped: Sequence[int] = (), short: Sequence[int] = ()) -> "Batch":
        return cls(cells, np.zeros(cells.width, bool), np.empty((0, len(cells))), skipped, short)

    def written(self) -> Iterator[Scattered]:
        """Every cell that came as text."""
        cells = self.cells
        if len(cells.flat):
            rows = np.repeat(np.arange(len(cells)), cells.width)
            yield Scattered(cells, rows, np.tile(np.flatnonzero(~self.typed), len(cells)))
        if self.odd:
            yield self.odd

    def dense(self) -> "Batch":
        """The same rows without `odd` cells: the columns that have any become text."""
        if not self.odd:
            return self
        odd, places = self.odd, np.cumsum(self.typed) - 1
        written = np.flatnonzero(~self.typed).tolist()
        texts = {column: self.cells.column(place) for place, column in enumerate(written)}
        for column in np.unique(odd.columns).tolist():
            cells = np.array([stored_text(it) for it in self.values[places[column]]], object)
            own = odd.columns == column
            cells[odd.rows[own]] = odd.cells.flat.filter(own).to_pylist()
            texts[column] = pa.array(cells, TEXT)
        typed = self.typed.copy()
        typed[odd.columns] = False
        as_text = Cells.of_columns([texts[column] for column in sorted(texts)], self.cells.lines)
        values = self.values[typed[self.typed]]
        return replace(self, cells=as_text, typed=typed, values=values, odd=None)
