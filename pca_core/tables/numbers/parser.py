"""The one number parser: cells of any format get a shape and a number here, and nowhere else."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pca_core.arrays import Floats, Mask
from pca_core.tables.numbers.clocks import seconds_of
from pca_core.tables.numbers.recognition import bytes_of, shapes_of
from pca_core.tables.numbers.shapes import DIGITS, GROUPING, PADDING, Kind, Shape, Shapes

_STORED_KINDS = (Kind.STORED, Kind.WHOLE, Kind.HUNDREDS)
_WITH_COMMA = (Kind.COMMA, Kind.UNSURE_COMMA)


def parse_text(cells: pa.Array) -> tuple[Shapes, Floats]:
    """Return each cell's shape and the number that it shows, or NaN.

    1.234 and 1,234 show fractions until their column is decided, and 1:30 shows 90.

    A number is `_cast(_cleaned(cell))`. The fast path leaves out `_cleaned` for bare cells, which
    have only a sign, digits, one decimal mark and an exponent: there it would remove nothing. Both
    paths go by the same shapes and end in the same cast, so neither can read a cell differently.
    Delimited text leaves whole columns of bare cells to that cast: see `formats/regular_lines`.
    """
    shapes = shapes_of(cells)
    commas = any(shape.digits in _WITH_COMMA for shape in shapes.distinct)
    numbers = _cast(cells, shapes.where(lambda shape: shape.bare), commas)
    if (dressed := shapes.where(lambda shape: bool(shape.digits) and not shape.bare)).any():
        numbers[dressed] = parse_in_full(cells.filter(dressed), shapes.take(dressed))
    if (times := shapes.where(lambda shape: shape.is_time)).any():
        numbers[times] = seconds_of(pc.utf8_trim(cells.filter(times), PADDING))
    return shapes, numbers


def parse_in_full(cells: pa.Array, shapes: Shapes) -> Floats:
    """Return the numbers of cells that all hold one, whatever stands around and inside it."""
    comma = shapes.where(lambda shape: shape.digits in _WITH_COMMA)
    sizes = _cast(_cleaned(cells, comma), np.ones(len(cells), bool), bool(comma.any()))
    return np.negative(sizes, out=sizes, where=shapes.where(lambda shape: shape.negative))


def plain_numbers(texts: Iterable[str], decimal: str = ".") -> Floats:
    """Return the texts as numbers, or NaN where one has a unit or is no number.

    Either mark is a decimal one, unless it groups thousands beside the `decimal` mark.
    """
    shapes, numbers = parse_text(pa.array(texts, pa.large_string()))
    grouped = shapes.kinds == (Kind.UNSURE_COMMA if decimal == "." else Kind.UNSURE_POINT)
    numbers[grouped] = np.round(numbers[grouped] * 1000)
    return np.where(shapes.where(lambda shape: shape.is_plain), numbers, np.nan)


def stored_shapes(columns: Floats, kinds: NDArray[np.intp] | None = None) -> Shapes:
    """Return the shapes of columns that came as numbers. A whole one has that of its digits.

    In a column whose kind is given as POINT or COMMA, all have that.
    """
    of_cell = np.empty(columns.shape, np.uint8)
    unmarked = np.ones(len(columns), bool) if kinds is None else kinds == Kind.WHOLE
    mark = Kind.COMMA if kinds is not None and Kind.COMMA in kinds else Kind.POINT
    of_cell[~unmarked] = len(_STORED_KINDS) if unmarked.any() else 0
    numbers = columns if unmarked.all() else columns[unmarked]
    whole, sizes = np.trunc(numbers) == numbers, np.abs(numbers)
    of_cell[unmarked] = whole.view(np.uint8) + (whole & (sizes >= 100) & (sizes < 1000))
    shown = _STORED_KINDS * bool(unmarked.any()) + (mark,) * (not unmarked.all())
    return Shapes([Shape(kind, bare=True, digits=kind) for kind in shown], of_cell.ravel())


def _cleaned(cells: pa.Array, comma: Mask) -> pa.Array:
    """Return the digits, decimal mark and exponent of each cell. `comma` says which its mark is."""
    digits = pc.extract_regex(cells, rf"^(?:\D*Rs\.|\D*Rp\.)?\D*?(?P<n>{DIGITS})").field("n")
    digits = pc.replace_substring_regex(pc.replace_substring(digits, "−", "-"), f"[{GROUPING}]", "")
    return pc.if_else(
        comma, pc.replace_substring(digits, ".", ""), pc.replace_substring(digits, ",", "")
    )


def _cast(cells: pa.Array, chosen: Mask, has_commas: bool) -> Floats:
    """Return the chosen cells as floats, with either mark as the decimal one; NaN for the rest."""
    starts, letters = bytes_of(cells)
    if has_commas:
        letters = letters + (letters == ord(",")) * np.uint8(ord(".") - ord(","))
    buffers = map(pa.py_buffer, (starts, letters, np.packbits(chosen, bitorder="little")))
    floats = pa.LargeStringArray.from_buffers(len(cells), *buffers).cast(pa.float64())
    # Arrow's new buffer is ours, and filling it in place spares a copy.
    numbers = np.frombuffer(floats.buffers()[1] or bytearray(), float, len(cells))
    numbers[~chosen] = np.nan
    return numbers
