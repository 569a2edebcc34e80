"""DataFrames and Parquet files, whose columns have names and types already."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa

from pca_core.notices import InputError
from pca_core.tables import limits
from pca_core.tables.formats.arrays import (
    ROWS_JUDGED,
    spread_vectors,
    vector_lengths,
    vector_notices,
)
from pca_core.tables.formats.decoding import open_bytes
from pca_core.tables.layout import (
    BLOCK_CELLS,
    HEAD_ROWS,
    Opening,
    Piece,
    TableSource,
    not_a_table,
)
from pca_core.tables.numbers import TEXT, CellBlock, Indices, is_number, is_text, tidy
from pca_core.tables.options import ReadOptions

if TYPE_CHECKING:
    from pyarrow.parquet import ParquetFile

PARQUET_SIGNATURE = b"PAR1"
OPENING_CELLS = 50_000


def open_frame(frame: pd.DataFrame, options: ReadOptions) -> TableSource:
    vectors = vector_lengths(frame)
    body, labels = _with_index(spread_vectors(frame, vectors))
    source = _source(body, labels, options, len(body), partial(_slices, body))
    return replace(source, notices=vector_notices(frame, vectors))


def open_parquet(file: Path | bytes, options: ReadOptions) -> TableSource:
    import pyarrow.parquet as pq

    with _refusing_damage(), open_bytes(file) as stream:
        parquet = pq.ParquetFile(stream)
        rows, empty = parquet.metadata.num_rows, parquet.schema_arrow.empty_table()
        if isinstance(file, bytes):
            _check_size(parquet)
        vectors = _vector_lengths(parquet)
        frame = spread_vectors(_pandas(empty), vectors)
        # pandas saves its index as columns, and names them in its own metadata.
        index = dict(empty.schema.pandas_metadata or {}).get("index_columns", [])
        labels = [position for position, name in enumerate(frame.columns) if name in index]
    source = _source(frame, labels, options, rows, partial(_row_groups, file, vectors))
    if vectors:
        # Each row is plainly an observation, so the shape is settled.
        return replace(source, notices=vector_notices(_pandas(empty), vectors))
    return with_opening(source)


def _vector_lengths(parquet: "ParquetFile") -> dict[int, int]:
    has_lists = any(pa.types.is_nested(field.type) for field in parquet.schema_arrow)
    head = next(parquet.iter_batches(ROWS_JUDGED), None) if has_lists else None
    return {} if head is None else vector_lengths(_pandas(head))


def with_opening(source: TableSource) -> TableSource:
    """Add the first rows, by which a file's shape is judged whatever its format."""
    if (block := source.first_block()) is None:
        return source
    width = len(source.names)
    rows = np.arange(min(len(block), HEAD_ROWS, max(2, OPENING_CELLS // width)))
    cells = block.pick(block.places(rows, np.arange(width)))
    # A column of stored numbers may begin with a gap.
    numeric = is_number(block.kinds).sum(axis=0) > is_text(block.kinds).sum(axis=0)
    return replace(source, opening=Opening(cells, rows, numeric))


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, TypeError, OverflowError) as error:
        raise not_a_table() from error


def _check_size(parquet: "ParquetFile") -> None:
    metadata = parquet.metadata
    limits.check_cells(metadata.num_rows, metadata.num_columns)
    limits.check_smaller_side(metadata.num_rows, metadata.num_columns)
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    limits.check_unpacked_size(sum(group.total_byte_size for group in groups))
    # Repeated text is stored once, so its real size shows only in the rows.
    texts = [field.name for field in parquet.schema_arrow if not pa.types.is_primitive(field.type)]
    if texts and (head := next(parquet.iter_batches(1000, columns=texts), None)):
        limits.check_unpacked_size(head.nbytes * metadata.num_rows // head.num_rows)


def _source(
    frame: pd.DataFrame,
    labels: list[int],
    options: ReadOptions,
    rows: int,
    slices: Callable[[], Iterator[pd.DataFrame]],
) -> TableSource:
    names, dtypes = list(map(_name, frame.columns.tolist())), frame.dtypes.tolist()
    roles = np.full(len(names), "", object)
    roles[[isinstance(dtype, pd.CategoricalDtype) for dtype in dtypes]] = "group"
    for place in labels:
        roles[place] = "label" if names[place] or dtypes[place].kind not in "iu" else "ignored"
    reading = replace(options, separator=None, header_row=None, encoding=None, sheet=None)
    return TableSource(names, partial(_pieces, slices, rows), rows, reading, roles=roles)


def _with_index(frame: pd.DataFrame) -> tuple[pd.DataFrame, list[int]]:
    """Turn the index into columns, unless it is only what is left of row numbers."""
    index = frame.index
    if index.nlevels == 1 and index.name is None and index.dtype.kind in "iu":
        return frame, []
    levels = pd.DataFrame({level: index.get_level_values(level) for level in range(index.nlevels)})
    levels.columns = ["row" if name is None else name for name in index.names]
    body = frame.set_axis([_name(column) for column in frame.columns], axis=1)
    return pd.concat([levels, body.reset_index(drop=True)], axis=1), list(range(index.nlevels))


def _name(column: object) -> str:
    name = tidy(" ".join(map(str, column)) if isinstance(column, tuple) else str(column))
    return "" if name.startswith("__index_level_") else name


def _pandas(table: pa.Table) -> pd.DataFrame:
    # Whole numbers with holes stay whole, so that long identifiers keep every digit.
    types = {pa.int64(): pd.Int64Dtype()}
    return table.replace_schema_metadata().to_pandas(ignore_metadata=True, types_mapper=types.get)


def _batch_rows(columns: int) -> int:
    return max(1000, BLOCK_CELLS // max(1, columns))


def _slices(frame: pd.DataFrame) -> Iterator[pd.DataFrame]:
    step = _batch_rows(frame.shape[1])
    return (frame.iloc[start : start + step] for start in range(0, len(frame), step))


def _row_groups(file: Path | bytes, vectors: Mapping[int, int]) -> Iterator[pd.DataFrame]:
    import pyarrow.parquet as pq

    with _refusing_damage(), open_bytes(file) as stream:
        parquet = pq.ParquetFile(stream, buffer_size=64 * 1024, pre_buffer=False)
        width = parquet.metadata.num_columns + sum(vectors.values())
        for batch in parquet.iter_batches(_batch_rows(width)):
            batch.validate(full=True)
            yield spread_vectors(_pandas(batch), vectors)


def _pieces(slices: Callable[[], Iterator[pd.DataFrame]], rows: int) -> Iterator[Piece]:
    done = 0
    for frame in slices():
        done += len(frame)
        yield Piece(partial(_block, frame), done / rows)


def _block(frame: pd.DataFrame) -> CellBlock:
    return CellBlock.joined(list(_parts(frame)))


def _parts(frame: pd.DataFrame) -> Iterator[CellBlock]:
    """Yield the frame's columns in their order, each run of numeric ones as one block."""
    lines = np.zeros(len(frame), np.intp)
    kinds = np.array([dtype.kind for dtype in frame.dtypes.tolist()], str)
    stored = np.isin(kinds, list("fiu"))
    numbers = frame if stored.all() else frame.iloc[:, stored]
    values = np.array(numbers.to_numpy(float, na_value=np.nan).T, order="C")
    # A long identifier keeps every digit only as text.
    whole = np.flatnonzero(kinds[stored] != "f")
    too_long = whole[(np.abs(values[whole]) >= 2**53).any(axis=1)]
    places = np.cumsum(stored) - 1
    stored[np.flatnonzero(stored)[too_long]] = False
    for is_stored, run in groupby(range(len(stored)), stored.tolist().__getitem__):
        columns = list(run)
        if is_stored:
            part = values[places[columns[0]] : places[columns[-1]] + 1]
            yield CellBlock.from_numbers(part.ravel(), len(columns), lines)
        else:
            yield from _other_columns(frame.iloc[:, columns], lines)
    if not len(stored):
        yield CellBlock.from_numbers(np.empty(0), 0, lines)


def _other_columns(frame: pd.DataFrame, lines: Indices) -> Iterator[CellBlock]:
    for _, column in frame.items():
        if column.dtype.kind in "iubM" or isinstance(column.dtype, pd.StringDtype):
            text = pa.chunked_array(pa.array(column.astype("str"), TEXT, from_pandas=True))
            yield CellBlock.from_text(text.combine_chunks().fill_null(""), 1, lines)
        else:
            cells = zip(column.tolist(), column.isna().tolist(), strict=True)
            yield CellBlock.from_values(
                ["" if absent else cell for cell, absent in cells], 1, lines
            )
