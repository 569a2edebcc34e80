"""What the cells of each column show, in a form that adds up over batches."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import NamedTuple, TypeVar

import numpy as np

from pca_core.arrays import Floats, Mask
from pca_core.tables.numbers.cells import Batch, Indices, Scattered
from pca_core.tables.numbers.shapes import Kind, Shape

MOST_WORDS = 40
"""A column with more different words is no scale, however they are spelt."""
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
    special: Mapping[int, Mapping[Shape, Extent]] = field(default_factory=dict)
    """The cells of each column whose shape is not plain."""
    words: Mapping[int, Counter[str] | None] = field(default_factory=dict)
    """Each column's cells with letters in them; None where there are too many different ones."""
    typed_comma: bool = False
    """Whether the source reads the columns that it parses itself with a decimal comma."""

    @classmethod
    def of(cls, batch: Batch) -> "Evidence":
        width = len(batch.typed)
        counts = np.zeros((len(Kind), width), np.intp)
        smallest, largest = np.full((3, width), np.inf), np.zeros((3, width))
        if batch.typed.any():
            counts[Kind.STORED, batch.typed] = _finite_cells(batch.values)
            smallest[0, batch.typed], largest[0, batch.typed] = _sizes(batch.values)
        typed = cls(counts, smallest, largest, typed_comma=batch.comma)
        return reduce(cls.merge, (_of_text(it, width) for it in batch.written()), typed)

    def merge(self, other: "Evidence") -> "Evidence":
        return Evidence(
            self.counts + other.counts,
            np.minimum(self.smallest, other.smallest),
            np.maximum(self.largest, other.largest),
            _joined(self.special, other.special, lambda a, b: _joined(a, b, Extent.merge)),
            _joined(self.words, other.words, _more_words),
            self.typed_comma or other.typed_comma,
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
        """The column's numbers that have no unit."""
        special = self.special.get(column, {})
        with_unit = sum(extent.cells for shape, extent in special.items() if not shape.form)
        largest = self.largest[:, column].copy()
        largest[1:] *= np.where(largest[1:] >= SURELY_GROUPED, 1000, 1)
        sizes = float(self.smallest[:, column].min()), float(largest.max())
        return Extent(int(self.numbers[column]) - with_unit, *sizes)


def has_letters(shape: Shape) -> bool:
    """ "Agree", "4 - Agree", and "4. Agree", which has the shape of a number with a unit."""
    return shape.kind in (Kind.WORD, Kind.CODE) or any(map(str.isalpha, shape.suffix))


def pairs(columns: Indices, kinds: Indices) -> tuple[list[tuple[int, int]], Indices]:
    """The different pairs of a column and a kind of cell, and which of them each cell has."""
    count = int(kinds.max(initial=0)) + 1
    distinct, of_cell = np.unique(columns * count + kinds, return_inverse=True)
    return [divmod(pair, count) for pair in distinct.tolist()], of_cell


def _finite_cells(values: Floats) -> Indices:
    finite = np.isfinite(values)
    return np.full(len(values), values.shape[1]) if finite.all() else finite.sum(axis=1)


def _sizes(values: Floats) -> tuple[Floats, Floats]:
    low = np.fmin.reduce(values, axis=1, initial=np.inf)
    largest = np.fmax(np.fmax.reduce(values, axis=1, initial=0), -low)
    sizes = np.abs(values[low <= 0])
    sizes[sizes == 0] = np.inf
    low[low <= 0] = np.fmin.reduce(sizes, axis=1, initial=np.inf)
    return low, largest


def _sizes_by(groups: Indices, count: int, numbers: Floats) -> tuple[Floats, Floats]:
    smallest, largest, sizes = np.full(count, np.inf), np.zeros(count), np.abs(numbers)
    shown = sizes > 0
    np.minimum.at(smallest, groups[shown], sizes[shown])
    np.maximum.at(largest, groups[shown], sizes[shown])
    return smallest, largest


def _of_text(written: Scattered, width: int) -> Evidence:
    cells, _, columns = written
    shapes, kinds = cells.shapes, cells.kinds.ravel().astype(np.intp)
    counts = np.bincount(kinds * width + columns, minlength=len(Kind) * width).reshape(-1, width)
    plain = shapes.where(lambda shape: shape.is_plain)
    doubt = np.maximum(kinds - Kind.COMMA, 0)
    smallest, largest = _sizes_by((doubt * width + columns)[plain], 3 * width, cells.numbers[plain])
    special: dict[int, dict[Shape, Extent]] = {}
    found, of_cell = pairs(columns[~plain], shapes.of_cell[~plain])
    extents = (np.bincount(of_cell), *_sizes_by(of_cell, len(found), cells.numbers[~plain]))
    for (column, shape), *extent in zip(found, *(it.tolist() for it in extents), strict=True):
        special.setdefault(column, {})[shapes.distinct[shape]] = Extent(*extent)
    words = _words(written, shapes.where(has_letters))
    return Evidence(counts, smallest.reshape(3, -1), largest.reshape(3, -1), special, words)


def _words(written: Scattered, chosen: Mask) -> dict[int, Counter[str] | None]:
    encoded = written.cells.flat.filter(chosen).dictionary_encode()
    size = max(1, len(encoded.dictionary))
    places = written.columns[chosen] * size + np.asarray(encoded.indices)
    distinct, counts = np.unique(places, return_counts=True)
    columns, texts = np.divmod(distinct, size)
    few = np.bincount(columns)[columns] <= MOST_WORDS
    words: dict[int, Counter[str]] = {}
    listed = encoded.dictionary.take(texts[few]).to_pylist()
    for column, text, count in zip(columns[few].tolist(), listed, counts[few], strict=True):
        words.setdefault(column, Counter())[text] = int(count)
    return {**dict.fromkeys(np.unique(columns[~few]).tolist()), **words}


def _more_words(first: Counter[str] | None, second: Counter[str] | None) -> Counter[str] | None:
    both = first + second if first and second else None
    return both if both and len(both) <= MOST_WORDS else None


def _joined(
    first: Mapping[_Key, _Entry],
    second: Mapping[_Key, _Entry],
    add: Callable[[_Entry, _Entry], _Entry],
) -> Mapping[_Key, _Entry]:
    added = {key: add(first[key], it) if key in first else it for key, it in second.items()}
    return {**first, **added}
