"""Arrays, and columns that hold a vector in each row, as a column for each place."""

import io
from collections.abc import Mapping
from contextlib import suppress
from tokenize import TokenError
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pca_core.notices import N_, Notice, refusal
from pca_core.tables import limits
from pca_core.tables.layout import not_a_table

NPY_SIGNATURE = b"\x93NUMPY"
ROWS_JUDGED = 1000


def array_names(count: int) -> list[str]:
    """Return R's names for unnamed columns. x1, x2 and so on would pass for a spectrum."""
    return [f"V{number}" for number in range(1, count + 1)]


def array_frame(array: NDArray[Any]) -> pd.DataFrame:
    array = np.asarray(array)
    _check_array(array.shape, array.dtype)
    return pd.DataFrame(array.astype(float, copy=False), columns=array_names(array.shape[1]))


def read_npy(data: bytes) -> NDArray[Any]:
    """Return the array in a .npy file. Its header is checked first, so no pickle is ever loaded."""
    stream, npy = io.BytesIO(data), np.lib.format
    try:
        is_first_version = npy.read_magic(stream) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
        shape, by_columns, dtype = read_header(stream)
    except (ValueError, TypeError, SyntaxError, TokenError) as error:
        raise not_a_table() from error
    _check_array(shape, dtype)
    limits.check_cells(*shape)
    if min(shape) < 1 or len(data) - stream.tell() != shape[0] * shape[1] * dtype.itemsize:
        raise not_a_table()
    values = np.frombuffer(data, dtype, offset=stream.tell())
    return values.reshape(shape, order="F" if by_columns else "C")


def _check_array(shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
    if len(shape) != 2 or dtype.kind not in "fiub":
        text = N_(
            "An array must hold numbers in rows and columns. This one has the shape {shape} and "
            "the type {type}."
        )
        raise refusal("not_a_matrix", text, shape=str(shape), type=str(dtype))


def vector_lengths(frame: pd.DataFrame) -> dict[int, int]:
    """Return the places of the columns whose first lists of numbers share a length, with it."""
    found = {}
    for place in np.flatnonzero(frame.dtypes.to_numpy() == np.dtype(object)).tolist():
        if (lists := _lists_of_numbers(frame.iloc[:ROWS_JUDGED, place])) is not None:
            lengths = set(pc.list_value_length(lists).to_pylist()) - {None, 0}
            if len(lengths) == 1:
                found[place] = lengths.pop()
    return found


def spread_vectors(frame: pd.DataFrame, lengths: Mapping[int, int]) -> pd.DataFrame:
    """Return the frame with a column for each place in those vectors. An absent one is all gaps."""
    parts, start = [], 0
    for place, length in lengths.items():
        parts += [frame.iloc[:, start:place], _spread(frame.iloc[:, place], length)]
        start = place + 1
    return pd.concat([*parts, frame.iloc[:, start:]], axis=1) if parts else frame


def _spread(column: pd.Series, length: int) -> pd.DataFrame:
    limits.check_cells(len(column), length)
    values, present = np.full((len(column), length), np.nan), column.notna().to_numpy(copy=True)
    lists = _lists_of_numbers(column[present])
    present[present] = lists is not None and pc.list_value_length(lists).to_numpy() == length
    if lists is not None and len(flat := pc.list_flatten(lists)) == length * present.sum():
        values[present] = flat.to_numpy(zero_copy_only=False).reshape(-1, length)
    elif any(map(np.size, column.dropna())):
        text = N_("The vectors in {column} are not all of the same length.")
        raise refusal("uneven_vectors", text, column=str(column.name))
    names = [f"{column.name}[{place}]" for place in range(length)]
    return pd.DataFrame(values, column.index, names, copy=False)


def _lists_of_numbers(column: pd.Series) -> pa.Array | None:
    with suppress(pa.ArrowException, OverflowError):
        cells = pa.array(column, from_pandas=True)
        inner = cells.type.value_type if pa.types.is_list(cells.type) else pa.null()
        if pa.types.is_floating(inner) or pa.types.is_integer(inner):
            return cells
    return None


def vector_notices(frame: pd.DataFrame, lengths: Mapping[int, int]) -> tuple[Notice, ...]:
    text = N_("Each vector in {column} was spread over {length} columns.")
    return tuple(
        Notice("vectors", text, {"column": str(frame.columns[place]), "length": length})
        for place, length in lengths.items()
    )
