"""Arrays, and columns that hold a vector in each row, as a column for each place."""

import io
from collections.abc import Mapping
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


def may_hold_vectors(kind: pa.DataType) -> bool:
    is_list = isinstance(kind, pa.ListType | pa.LargeListType | pa.FixedSizeListType)
    return is_list and (
        pa.types.is_floating(kind.value_type) or pa.types.is_integer(kind.value_type)
    )


def vector_length(lists: pa.Array) -> int:
    """Return the length that all the lists share, or 0. Absent and empty ones do not count."""
    lengths = set(pc.unique(pc.list_value_length(lists)).to_pylist()) - {None, 0}
    return int(lengths.pop()) if len(lengths) == 1 else 0


def vector_names(name: str, length: int) -> list[str]:
    return [f"{name}[{place}]" for place in range(length)]


def vector_frame(name: str, lists: pa.Array, length: int) -> pd.DataFrame:
    """Return a column for each place in the vectors. An absent vector is a row of gaps."""
    lengths = pc.list_value_length(lists).fill_null(0).to_numpy()
    if not np.isin(lengths, (0, length)).all():
        text = N_("The vectors in {column} are not all of the same length.")
        raise refusal("uneven_vectors", text, column=name)
    values = np.full((len(lists), length), np.nan)
    values[lengths > 0] = pc.list_flatten(lists).to_numpy(zero_copy_only=False).reshape(-1, length)
    return pd.DataFrame(values, columns=vector_names(name, length), copy=False)


def vector_notices(lengths: Mapping[str, int]) -> tuple[Notice, ...]:
    text = N_("Each vector in {column} was spread over {length} columns.")
    return tuple(
        Notice("vectors", text, {"column": name, "length": length})
        for name, length in lengths.items()
    )
