"""What the cells of each column show, in a form that adds up over blocks."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from pca_core.arrays import Floats, Mask, lengthwise
from pca_core.tables.numbers.cells import CellBlock, Indices
from pca_core.tables.numbers.shapes import Kind, Shape

MAX_WORDS = 40
"""A column with more different words is no scale, however they are spelt."""
MIN_ROWS_FOR_A_CALL = 1000
"""Shorter columns are counted together, not each by a call of its own."""
SURELY_GROUPED = 100
"""Until the mark is known, 850,000 is taken for thousands and 1,250 for a fraction."""
_Key = TypeVar("_Key")
_Entry = TypeVar("_Entry")


class Extent(NamedTuple):
    """Some cells, and the sizes of their numbers."""

    cells: int = 0
    smallest: float = np.inf
    """Other than 0."""
    largest: float = 0.0

    def merge(self, other: "Extent") -> "Extent":
        smallest, largest = min(self.smallest, other.smallest), max(self.largest, other.largest)
        return Extent(self.cells + other.cells, smallest, largest)


@dataclass(frozen=True, eq=False)
class Evidence:
    counts: Indices
    """Kinds by columns."""
    smallest: Floats
    largest: Floats
    """Of the plain numbers, by column. Rows: those that are sure, like 1.234, and like 1,234."""
    dashes: Indices
    positive: Mask
    """Columns without a number of zero or less."""
    special: Mapping[int, Mapping[Shape, Extent]] = field(default_factory=dict)
    """The cells of each column whose shape is not plain."""
    words: Mapping[int, Counter[str] | None] = field(default_factory=dict)
    """Each column's cells with letters in them; None where there are too many different ones."""

    @classmethod
    def of(cls, block: CellBlock) -> "Evidence":
        """Count one block's cells."""
        shapes, width, height = block.shapes, block.width, max(1, len(block))
        counts, kinds = np.zeros((len(Kind), width), np.intp), lengthwise(block.kinds.T)
        for kind in {shape.kind.value for shape in shapes.distinct}:
            counts[kind] = (kinds == kind).sum(axis=1, dtype=np.uint32)

        odd = np.flatnonzero(shapes.where(lambda shape: not shape.is_plain))
        special = _special(block, odd) if len(odd) else {}
        numbers = lengthwise(block.grid(block.numbers).T)
        positive = ~(np.fmin.reduce(numbers, axis=1, initial=np.inf) <= 0)
        sizes = np.abs(numbers)
        if not positive.all():
            with np.errstate(invalid="ignore"):  # 0/0 is NaN, and quicker than a mask.
                sizes /= sizes != 0
        sizes[np.divmod(odd, height)] = np.nan

        smallest, largest = np.full((3, width), np.inf), np.zeros((3, width))
        for row, kind in enumerate((Kind.UNSURE_POINT, Kind.UNSURE_COMMA), 1):
            if (shown := counts[kind] > 0).any():
                unsure = kinds == kind.value
                theirs, starts = sizes[unsure], (counts[kind].cumsum() - counts[kind])[shown]
                smallest[row, shown] = np.fmin(np.fmin.reduceat(theirs, starts), np.inf)
                largest[row, shown] = np.fmax(np.fmax.reduceat(theirs, starts), 0)
                sizes[unsure] = np.nan
        smallest[0] = np.fmin.reduce(sizes, axis=1, initial=np.inf)
        largest[0] = np.fmax.reduce(sizes, axis=1, initial=0)
        dashes = np.zeros(width, np.intp)
        if any(shape.dash for shape in shapes.distinct):
            dashes = block.grid(shapes.where(lambda shape: shape.dash)).sum(axis=0)
        return cls(counts, smallest, largest, dashes, positive, special, _words(block))

    def merge(self, other: "Evidence") -> "Evidence":
        return Evidence(
            self.counts + other.counts,
            np.minimum(self.smallest, other.smallest),
            np.maximum(self.largest, other.largest),
            self.dashes + other.dashes,
            self.positive & other.positive,
            _joined(self.special, other.special, lambda a, b: _joined(a, b, Extent.merge)),
            _joined(self.words, other.words, _more_words),
        )

    @cached_property
    def numbers(self) -> Indices:
        return np.asarray(self.counts[Kind.WHOLE :].sum(axis=0))

    @cached_property
    def filled(self) -> Indices:
        return np.asarray(self.counts[Kind.REMARK :].sum(axis=0))

    @cached_property
    def styles(self) -> Indices:
        """Like `counts`, but the numbers inside cells such as "<0,5" count as well."""
        styles = self.counts.copy()
        for column, shapes in self.special.items():
            for shape, extent in shapes.items():
                if shape.form and shape.digits:
                    styles[shape.digits, column] += extent.cells
        return styles

    @property
    def shows_a_mark(self) -> bool:
        """Whether any number can be read with only one decimal mark."""
        return bool(self.styles[[Kind.POINT, Kind.COMMA]].any())

    def plain(self, column: int) -> Extent:
        """Return the column's numbers that have no unit."""
        special = self.special.get(column, {})
        with_unit = sum(extent.cells for shape, extent in special.items() if not shape.form)
        largest = self.largest[:, column].copy()
        marks = self.counts[[Kind.POINT, Kind.COMMA], column]
        largest[1:] *= np.where((largest[1:] >= SURELY_GROUPED) & (marks <= marks[::-1]), 1000, 1)
        sizes = float(self.smallest[:, column].min()), float(largest.max())
        return Extent(int(self.numbers[column]) - with_unit, *sizes)


def has_letters(shape: Shape) -> bool:
    """Whether a cell is like "Agree", "4 - Agree", or "4. Agree", a number with a unit."""
    return shape.kind in (Kind.WORD, Kind.CODE) or any(map(str.isalpha, shape.suffix))


def pairs(columns: Indices, kinds: NDArray[Any]) -> tuple[list[tuple[int, int]], Indices]:
    """Return the different pairs of a column and a kind of cell, and which each cell has."""
    count = int(kinds.max(initial=0)) + 1
    distinct, of_cell = np.unique(columns * count + kinds.astype(np.intp), return_inverse=True)
    return [divmod(pair, count) for pair in distinct.tolist()], of_cell


def _special(block: CellBlock, cells: Indices) -> dict[int, dict[Shape, Extent]]:
    """Return the extent of each shape among these cells, by column."""
    sizes = np.abs(block.numbers[cells])
    found, of_cell = pairs(cells // len(block), block.shapes.of_cell[cells])
    extents = (np.bincount(of_cell), *_ranges(of_cell, len(found), sizes))
    special: dict[int, dict[Shape, Extent]] = {}
    for (column, shape), *extent in zip(found, *(part.tolist() for part in extents), strict=True):
        special.setdefault(column, {})[block.shapes.distinct[shape]] = Extent(*extent)
    return special


def _ranges(groups: Indices, count: int, sizes: Floats) -> tuple[Floats, Floats]:
    """Return the smallest and the largest size above 0 in each of `count` groups."""
    smallest, largest, shown = np.full(count, np.inf), np.zeros(count), sizes > 0
    groups, sizes = groups[shown], sizes[shown]
    np.minimum.at(smallest, groups, sizes)
    np.maximum.at(largest, groups, sizes)
    return smallest, largest


def _words(block: CellBlock) -> dict[int, Counter[str] | None]:
    lettered = block.grid(block.shapes.where(has_letters))
    if not lettered.any():
        return {}
    words: dict[int, Counter[str] | None] = {}
    if len(block) >= MIN_ROWS_FOR_A_CALL:
        for column in np.flatnonzero(lettered.all(axis=0)).tolist():
            words[column] = _few_words(block.text[column * len(block) :][: len(block)])
        lettered[:, list(words)] = False
    chosen = np.flatnonzero(lettered.T)
    encoded = block.text.take(chosen).dictionary_encode()
    size = max(1, len(encoded.dictionary))
    places = chosen // len(block) * size + np.asarray(encoded.indices)
    distinct, counts = np.unique(places, return_counts=True)
    columns, texts = np.divmod(distinct, size)
    different = np.bincount(columns)
    few = different[columns] <= MAX_WORDS
    counted: dict[int, Counter[str]] = {}
    listed = encoded.dictionary.take(texts[few]).to_pylist()
    for column, text, count in zip(columns[few].tolist(), listed, counts[few], strict=True):
        counted.setdefault(column, Counter())[text] = int(count)
    return words | dict.fromkeys(np.flatnonzero(different > MAX_WORDS).tolist()) | counted


def _few_words(cells: pa.Array) -> Counter[str] | None:
    # A column of names shows itself in its first cells, which spares counting the others.
    if len(cells[: 2 * MAX_WORDS].unique()) > MAX_WORDS:
        return None
    words, counts = cells.value_counts().flatten()
    if len(words) > MAX_WORDS:
        return None
    return Counter(dict(zip(words.to_pylist(), counts.to_pylist(), strict=True)))


def _more_words(first: Counter[str] | None, second: Counter[str] | None) -> Counter[str] | None:
    both = first + second if first and second else None
    return both if both and len(both) <= MAX_WORDS else None


def _joined(
    first: Mapping[_Key, _Entry],
    second: Mapping[_Key, _Entry],
    add: Callable[[_Entry, _Entry], _Entry],
) -> Mapping[_Key, _Entry]:
    added = {
        key: add(first[key], entry) if key in first else entry for key, entry in second.items()
    }
    return {**first, **added}
