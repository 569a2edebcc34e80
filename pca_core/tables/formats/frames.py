"""DataFrames and Parquet files, whose columns have names and types already."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import pyarrow as pa

from pca_core.arrays import Mask
from pca_core.notices import InputError
from pca_core.tables import limits
from pca_core.tables.formats.decoding import open_bytes
from pca_core.tables.layout import (
    BATCH_CELLS,
    HEAD_ROWS,
    Opening,
    Source,
    not_a_table,
    text_of,
    unique_names,
)
from pca_core.tables.numbers import TEXT, Batch, Cells, is_number, is_text, stored_text, tidy
from pca_core.tables.options import NUMERIC_ROLES, ReadOptions, Role
from pca_core.tables.vocabulary import names_identifier

if TYPE_CHECKING:
    from pyarrow.parquet import ParquetFile

PARQUET_SIGNATURE = b"PAR1"
OPENING_CELLS = 50_000


def open_frame(frame: pd.DataFrame, options: ReadOptions) -> Source:
    frame, labels = _with_index(frame)
    return _source(frame, labels, options, len(frame), partial(_slices, frame))


def open_parquet(file: Path | bytes, options: ReadOptions) -> Source:
    import pyarrow.parquet as pq

    with _refusing_damage(), open_bytes(file) as stream:
        parquet = pq.ParquetFile(stream)
        rows, empty = parquet.metadata.num_rows, parquet.schema_arrow.empty_table()
        if isinstance(file, bytes):
            _check_size(parquet)
        # pandas saves its index as columns, and names them in its own metadata.
        index = dict(empty.schema.pandas_metadata or {}).get("index_columns", [])
        labels = [at for at, name in enumerate(empty.column_names) if name in index]
        frame = _pandas(empty)
    return with_opening(_source(frame, labels, options, rows, partial(_row_groups, file)))


def with_opening(source: Source) -> Source:
    """A file's shape is judged by its first rows, whatever its format."""
    first = next(source.batches(None), None) if source.names else None
    if first is None:
        return source
    width = len(source.names)
    rows = np.arange(min(len(first[0].cells), HEAD_ROWS, max(2, OPENING_CELLS // width)))
    cells = text_of(first[0], np.arange(width), rows)
    numeric = first[0].typed | (is_number(cells.kinds).sum(0) > is_text(cells.kinds).sum(0))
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
    pieces: Callable[[], Iterator[pd.DataFrame]],
) -> Source:
    names = [_name(column) for column in frame.columns]
    unique = unique_names(names)[0]
    dtypes = frame.dtypes.tolist()
    roles: dict[str, Role] = {
        unique[at]: "group" for at, it in enumerate(dtypes) if isinstance(it, pd.CategoricalDtype)
    }
    for at in labels:
        roles[unique[at]] = "label" if names[at] or dtypes[at].kind not in "iu" else "ignored"
    reading = replace(options, separator=None, header_row=None, encoding=None, sheet=None)
    chosen = {**roles, **options.roles}
    typed = np.array(
        [
            dtype.kind in "fiu"
            and (chosen[name] in NUMERIC_ROLES if name in chosen else not names_identifier(name))
            for name, dtype in zip(unique, dtypes, strict=True)
        ],
        bool,
    )
    return Source(names, partial(_batches, pieces, typed, rows), rows, reading, roles=roles)


def _with_index(frame: pd.DataFrame) -> tuple[pd.DataFrame, list[int]]:
    """An index becomes columns, unless it is only what is left of row numbers."""
    index = frame.index
    if index.nlevels == 1 and index.name is None and index.dtype.kind in "iu":
        return frame, []
    levels = pd.DataFrame({at: index.get_level_values(at) for at in range(index.nlevels)})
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
    return max(1000, BATCH_CELLS // max(1, columns))


def _slices(frame: pd.DataFrame) -> Iterator[pd.DataFrame]:
    step = _batch_rows(frame.shape[1])
    return (frame.iloc[start : start + step] for start in range(0, len(frame), step))


def _row_groups(file: Path | bytes) -> Iterator[pd.DataFrame]:
    import pyarrow.parquet as pq

    with _refusing_damage(), open_bytes(file) as stream:
        parquet = pq.ParquetFile(stream, buffer_size=64 * 1024, pre_buffer=False)
        for batch in parquet.iter_batches(_batch_rows(parquet.metadata.num_columns)):
            batch.validate(full=True)
            yield _pandas(batch)


def _batches(
    pieces: Callable[[], Iterator[pd.DataFrame]], typed: Mask, rows: int, plain: Mask | None
) -> Iterator[tuple[Batch, float]]:
    done = 0
    if plain is not None:
        typed = typed & plain
    for frame in pieces():
        numbers = frame if typed.all() else frame.iloc[:, typed]
        values = np.array(numbers.to_numpy(float, na_value=np.nan).T, order="C")
        texts = [_texts(column) for _, column in frame.iloc[:, ~typed].items()]
        done += len(frame)
        cells = Cells.of_columns(texts, np.zeros(len(frame), np.intp))
        yield Batch(cells, typed, values), done / rows


def _texts(column: pd.Series) -> pa.Array:
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    if column.dtype.kind in "iubM" or isinstance(column.dtype, pd.StringDtype):
        texts = pa.chunked_array(pa.array(column.astype("str"), TEXT, from_pandas=True))
        return texts.combine_chunks().fill_null("")
    cells = zip(column.tolist(), column.isna().tolist(), strict=True)
    return pa.array(["" if absent else stored_text(cell) for cell, absent in cells], TEXT)
