"""An array or a DataFrame, checked, and read in blocks of rows so that it is never copied whole."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pca_core.notices import N_, InputError, refusal
from pca_core.progress import Progress

Floats: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]
Texts: TypeAlias = NDArray[np.object_]

EPS = float(np.finfo(np.float64).eps)
NUMERIC_KINDS = "biuf"
NUMBER_OR_NONE = (Real, Decimal, np.bool_, type(None))
BLOCK_CELLS = 32_768  # 256 KB: stays in the processor's cache
SHORT_RUN = 32  # cells; over fewer, starting a NumPy loop costs more than running it
MIN_BLOCK_ROWS = 1_024  # with fewer, a block's matrix product is mostly overhead
MAX_BLOCK_ROWS = 2_048  # with more, rounding piles up in a block's sums


@dataclass(frozen=True, eq=False)
class ArrayView:
    """Rows and columns of real numbers, left in the memory and the types they came in."""

    cells: NDArray[Any] | list[NDArray[Any]]
    """One 2-D array, or a DataFrame's separate columns."""
    shape: tuple[int, int]
    names: tuple[str, ...] | None = None

    @classmethod
    def of(cls, data: ArrayLike | ArrayView) -> ArrayView:
        if isinstance(data, ArrayView):
            return data
        names = column_names(data)
        if names is not None:
            return cls._of_frame(data, names)
        array = real_array(data)
        if array.ndim != 2:
            raise _not_numbers()
        return cls(array, array.shape)

    @classmethod
    def _of_frame(cls, frame: Any, names: tuple[str, ...]) -> ArrayView:
        if not 0 < frame.shape[1] < frame.shape[0]:
            # Wide tables are copied anyway, and have too many columns to visit one by one.
            whole = frame.to_numpy()
            if whole.dtype.kind in NUMERIC_KINDS or not whole.size:
                return cls(whole, frame.shape, names)
        columns = [_as_numbers(column) for _, column in frame.items()]
        others = np.array([column.dtype.kind not in NUMERIC_KINDS for column in columns])
        if others.any():
            raise refusal(
                "text_columns",
                N_("There are values that are not numbers in {columns}. Leave those columns out."),
                columns=column_labels(names, others),
            )
        return cls(columns, frame.shape, names)

    def rows(self, which: slice | NDArray[np.intp] = slice(None)) -> Floats:
        """Some rows as one array, which may be the caller's own memory."""
        if isinstance(self.cells, list):
            return np.array([column[which] for column in self.cells], dtype=np.float64).T
        return np.asarray(self.cells[which], dtype=np.float64)

    def column(self, position: int) -> NDArray[Any]:
        return self.cells[position] if isinstance(self.cells, list) else self.cells[:, position]

    @property
    def is_single(self) -> bool:
        """Whether any column comes in single precision."""
        parts = self.cells if isinstance(self.cells, list) else [self.cells]
        return any(part.dtype == np.float32 for part in parts)

    def blocks(self, origin: Floats, progress: Progress | None = None) -> Iterator[Floats]:
        """The rows minus `origin`, a block at a time. Each block overwrites the one before."""
        count, width = self.shape
        cached = max(BLOCK_CELLS // max(width, 1), MIN_BLOCK_ROWS)
        height = min(max(count, 1), cached, MAX_BLOCK_ROWS)
        cells = self.cells
        by_columns = isinstance(cells, list) or _is_by_columns(cells)
        buffer = np.empty((height, width), order="F" if by_columns else "C")
        for start in range(0, count, height):
            if progress:
                progress(start / count)
            block = buffer[: count - start]
            if isinstance(cells, list):
                for position, column in enumerate(cells):
                    block[:, position] = column[start : start + height]
                block -= origin
            else:
                np.subtract(cells[start : start + height], origin, out=block)
            yield block

    def weighted_blocks(
        self, origin: Floats, weights: Floats | None, progress: Progress | None = None
    ) -> Iterator[tuple[Floats, Floats]]:
        """The `blocks`, each row times the root of its weight, and those roots."""
        start = 0
        for block in self.blocks(origin, progress):
            if weights is None:
                yield block, np.ones(len(block))
                continue
            roots = np.sqrt(weights[start : start + len(block)])
            block *= roots[:, None]
            start += len(block)
            yield block, roots

    def require_finite(self, values: Floats) -> None:
        """Refuse the columns in which `values`, rows of this grid or a summary, are not finite."""
        finite = np.isfinite(values)
        if not finite.all():
            raise refusal(
                "not_finite",
                N_("There are missing or infinite values in {columns}. Fill or remove them first."),
                columns=column_labels(self.names, ~np.all(np.atleast_2d(finite), axis=0)),
            )


def is_among(texts: Texts, few: Iterable[str]) -> Mask:
    """Mark the texts that are one of a few."""
    found = np.zeros(len(texts), bool)
    for text in few:
        found |= texts == text
    return found


def subset(values: NDArray[Any], which: Mask | NDArray[np.intp], axis: int) -> NDArray[Any]:
    """Return some rows or columns of a matrix, with the longer side still along its memory.

    Plain indexing turns the layout round, and NumPy is ten times slower across short runs.
    """
    places = np.flatnonzero(which) if which.dtype == bool else which
    if _is_by_columns(values):
        return values.T.take(places, axis=1 - axis).T
    return values.take(places, axis=axis)


def _is_by_columns(values: NDArray[Any]) -> bool:
    return abs(values.strides[0]) < abs(values.strides[1])


def lengthwise(columns: NDArray[Any]) -> NDArray[Any]:
    """Return an array of columns, one in each row, laid out row by row if those are very short."""
    is_short = columns.shape[1] < min(SHORT_RUN, len(columns))
    return np.asfortranarray(columns) if is_short else columns


def name_mask(columns: Sequence[str], chosen: Collection[str | None]) -> Mask:
    """Mark the columns that are among the chosen."""
    if not len(chosen):
        return np.zeros(len(columns), bool)
    return np.frombuffer(bytearray(map(set(chosen).__contains__, columns)), bool)


def column_names(data: Any) -> tuple[str, ...] | None:
    """A DataFrame's column names; None for anything else."""
    is_frame = hasattr(data, "iloc") and data.ndim == 2
    return tuple(map(str, data.columns.tolist())) if is_frame else None


def column_labels(names: tuple[str, ...] | None, which: Mask) -> tuple[str, ...]:
    """Return the marked columns' names for a message, or their positions without names."""
    return tuple(names[j] if names else f"X[:, {j}]" for j in np.flatnonzero(which))


def real_array(data: ArrayLike) -> NDArray[Any]:
    """`data` as an array of real numbers. Text is refused even where it spells a number."""
    try:
        array = _as_numbers(data)
    except ValueError as ragged:
        raise _not_numbers() from ragged
    if array.dtype.kind not in NUMERIC_KINDS:
        raise _not_numbers()
    # asarray drops a mask, and the values under it would count as data.
    if isinstance(data, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(data), np.nan, array)
    return array


def _as_numbers(data: ArrayLike) -> NDArray[Any]:
    """An array in which Python's own numbers have become floats, and None has become NaN."""
    array = np.asarray(data)
    if array.dtype == object and all(isinstance(cell, NUMBER_OR_NONE) for cell in array.flat):
        return array.astype(np.float64)
    return array


def _not_numbers() -> InputError:
    return refusal(
        "not_numbers",
        N_("The data must be rows and columns of real numbers, with no text or dates."),
    )
