"""The shapes that a cell can have, and the number in each."""

from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

EXACT = "\u2063"
"""Follows a number that a workbook or frame held as a number: its point is a decimal point."""
# U+F8F0 is what the Japanese code page makes of a Western no-break space.
PADDING = " \t\r\n\x00\x1a\xa0\uf8f0\u2009\u200b\u200e\u200f\u202f\u3000\ufeff" + EXACT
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


class Shape(NamedTuple):
    kind: Kind
    unit: str = ""
    """The currency and the suffix, in the form by which units are compared."""
    negative: bool = False
    bare: bool = True
    """Nothing but a sign, digits, points and commas."""
    digits: Kind = Kind.BLANK
    """How its number is written. Unlike `kind`, this also holds for the number in "<0.5"."""
    form: Form = Form.EXACTLY
    currency: str = ""
    suffix: str = ""
    """As written, with any space before it."""
    misread: bool = False
    """Its currency or unit looks garbled by a wrong code page."""

    @property
    def is_plain(self) -> bool:
        """Whether it means the same in any column."""
        return not (self.unit or self.form)


def unit_of(currency: str, suffix: str) -> str:
    """ "Years" and "year" are one unit."""
    unit = (currency + suffix.strip()).casefold()
    return unit.removesuffix("s") if len(unit) > 3 else unit


class Shapes(NamedTuple):
    """The distinct shapes, and which one each cell has."""

    distinct: list[Shape]
    of_cell: NDArray[np.intp]

    @property
    def kinds(self) -> NDArray[np.uint8]:
        return self.each(lambda shape: shape.kind)

    def each(self, trait: Callable[[Shape], int]) -> NDArray[np.uint8]:
        """A trait of every cell, worked out once for each shape."""
        return np.array([trait(shape) for shape in self.distinct], np.uint8)[self.of_cell]

    def where(self, test: Callable[[Shape], bool]) -> NDArray[np.bool_]:
        return self.each(test).view(bool)


def is_number(kinds: NDArray[np.uint8]) -> NDArray[np.bool_]:
    return kinds >= Kind.WHOLE


def is_text(kinds: NDArray[np.uint8]) -> NDArray[np.bool_]:
    return (kinds >= Kind.WORD) & (kinds <= Kind.DATE)


def values_of(cells: pa.Array, shapes: Shapes, comma: NDArray[np.bool_]) -> NDArray[np.float64]:
    """The numbers in cells that all hold one; `comma` marks those with a decimal comma."""
    values = np.empty(len(cells))
    bare = shapes.where(lambda shape: shape.bare)
    for group in range(4):
        has_comma, is_bare = divmod(group, 2)
        chosen = (comma == has_comma) & (bare == is_bare)
        if not chosen.any():
            continue
        text = pc.utf8_trim(cells if chosen.all() else cells.filter(chosen), PADDING)
        if not is_bare:
            text = pc.extract_regex(text, rf"^(?:\D*Rs\.|\D*Rp\.)?\D*?(?P<n>{DIGITS})").field("n")
            text = pc.replace_substring_regex(text, f"[{GROUPING}]", "")
            text = pc.replace_substring(text, "−", "-")
        text = pc.replace_substring(text, "." if has_comma else ",", "")
        if has_comma:
            text = pc.replace_substring(text, ",", ".")
        values[chosen] = pc.cast(text, pa.float64())
    negative = shapes.where(lambda shape: shape.negative)
    return np.negative(values, out=values, where=negative & ~bare)
