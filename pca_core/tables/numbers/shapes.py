"""The shapes that a cell can have."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

# U+F8F0 is what the Japanese code page makes of a Western no-break space.
PADDING = " \t\r\n\x00\x1a\xa0\uf8f0\u2009\u200b\u200e\u200f\u202f\u2063\u3000\ufeff"
GROUPING = " \xa0\uf8f0\u2009\u202f'’"
DIGITS = rf"(?:\d(?:[\d.,{GROUPING}]*\d)?\.?|[.,]\d+)(?:[eE][-+−]?\d+)?"


class Kind(IntEnum):
    BLANK = 0
    MISSING = 1
    REMARK = 2
    """Stands where a number would: "<0.01", "ND"."""
    WORD = 3
    CODE = 4
    """A word with digits in it."""
    DATE = 5
    WHOLE = 6
    HUNDREDS = 7
    """Three digits: beside them, 1.234 is likely to be in the thousands."""
    ZERO_PADDED = 8
    STORED = 9
    """A fraction without a decimal mark: one that came as a number, or 1e-5."""
    POINT = 10
    """Only a decimal point explains it: 1.5, 1,234.5, 1,234,567."""
    COMMA = 11
    UNSURE_POINT = 12
    """1.234"""
    UNSURE_COMMA = 13


class Form(IntEnum):
    """What a cell says of its value."""

    EXACTLY = 0
    BELOW = 1
    ABOVE = 2
    UNDETECTED = 3
    """Below a limit that the cell does not give."""
    PERHAPS_UNDETECTED = 4
    """ND is also "not determined"."""
    CLOCK = 5
    """4:45 is a duration or a time of day."""
    LAP = 6
    """4:45.60"""
    SPAN = 7
    """1h 30m"""
    SIGNED = 8
    """After an unknown sign: an amount like Ł12.50, or a label like Ô1."""


class Shape(NamedTuple):
    kind: Kind
    unit: str = ""
    """The currency and the suffix, in the form by which units are compared."""
    negative: bool = False
    bare: bool = False
    """A number with nothing but a sign, digits, one decimal mark and an exponent."""
    digits: Kind = Kind.BLANK
    """How its number is written. Unlike `kind`, this also holds for the number in "<0.5"."""
    form: Form = Form.EXACTLY
    currency: str = ""
    suffix: str = ""
    """As written, with any space before it."""
    misread: bool = False
    """Its currency or unit is no sign that we know."""
    dash: bool = False

    @property
    def is_plain(self) -> bool:
        """Whether it means the same in any column."""
        return not (self.unit or self.form)

    @property
    def is_time(self) -> bool:
        """Whether it is written in parts, like 4:45 or 1h 30m."""
        return self.form in (Form.CLOCK, Form.LAP, Form.SPAN)


def unit_of(currency: str, suffix: str) -> str:
    """Return the form by which units are compared: "Years" and "year" are one unit."""
    unit = (currency + suffix.strip()).casefold()
    return unit.removesuffix("s") if len(unit) > 3 else unit


class Shapes(NamedTuple):
    """The distinct shapes, and which one each cell has."""

    distinct: list[Shape]
    of_cell: NDArray[np.unsignedinteger[Any]]

    @classmethod
    def joined(cls, parts: Sequence["Shapes"]) -> "Shapes":
        """Return the shapes of all the parts' cells, one part after another."""
        places: dict[Shape, int] = {}
        moves = [[places.setdefault(one, len(places)) for one in part.distinct] for part in parts]
        dtype = np.min_scalar_type(len(places))
        of_cell = [
            np.array(move, dtype).take(part.of_cell)
            for move, part in zip(moves, parts, strict=True)
        ]
        return cls(list(places), np.concatenate(of_cell))

    def put(self, cells: NDArray[np.intp], others: "Shapes") -> "Shapes":
        """Return the shapes with those of some cells replaced."""
        distinct = [*self.distinct, *others.distinct]
        of_cell = self.of_cell.astype(np.min_scalar_type(len(distinct)))
        of_cell[cells] = others.of_cell.astype(of_cell.dtype) + len(self.distinct)
        return Shapes(distinct, of_cell)

    def take(self, cells: NDArray[Any] | slice) -> "Shapes":
        """Return the shapes of some of the cells."""
        return Shapes(self.distinct, self.of_cell[cells])

    @property
    def kinds(self) -> NDArray[np.uint8]:
        return self.each(lambda shape: shape.kind)

    def each(self, trait: Callable[[Shape], int]) -> NDArray[np.uint8]:
        """Return a trait of every cell, worked out once for each shape."""
        traits = bytes(map(trait, self.distinct))
        if len(set(traits)) < 2:
            return np.full(len(self.of_cell), max(traits, default=0), np.uint8)
        if self.of_cell.itemsize == 1:  # Several times as quick as indexing.
            return np.frombuffer(
                bytearray(self.of_cell.data).translate(traits.ljust(256)), np.uint8
            )
        return np.frombuffer(traits, np.uint8).take(self.of_cell)

    def where(self, test: Callable[[Shape], bool]) -> NDArray[np.bool_]:
        return self.each(test).view(bool)


def is_number(kinds: NDArray[np.uint8]) -> NDArray[np.bool_]:
    return kinds >= Kind.WHOLE.value


def is_text(kinds: NDArray[np.uint8]) -> NDArray[np.bool_]:
    return (kinds >= Kind.WORD.value) & (kinds <= Kind.DATE.value)
