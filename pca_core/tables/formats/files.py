"""A file's format is told by its content, never by its name."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pca_core.notices import N_, InputError, refusal
from pca_core.tables.formats.archives import GZIP_SIGNATURE, unpacked
from pca_core.tables.formats.arrays import NPY_SIGNATURE, array_frame, read_npy
from pca_core.tables.formats.delimited import open_delimited
from pca_core.tables.formats.frames import PARQUET_SIGNATURE, open_frame, open_parquet
from pca_core.tables.formats.statistical import STATISTICAL_SIGNATURE, open_statistical
from pca_core.tables.formats.web_page import is_web_page, open_web_page, web_page_sheets
from pca_core.tables.formats.workbook import SIGNATURES, open_workbook, workbook_sheets
from pca_core.tables.layout import TableSource
from pca_core.tables.options import ReadOptions

SIGNATURE_BYTES = 200


def open_file(data: bytes, options: ReadOptions, numeric: Collection[str] = ()) -> TableSource:
    """Open a file of any format. Columns named in `numeric` keep codes in place of labels."""
    data = unpacked(data)
    if data.startswith(PARQUET_SIGNATURE):
        return open_parquet(data, options)
    if data.startswith(NPY_SIGNATURE):
        return open_array(read_npy(data), options)
    if data.startswith(SIGNATURES):
        return open_workbook(data, options)
    if STATISTICAL_SIGNATURE.match(data):
        return open_statistical(data, options, numeric)
    return open_web_page(data, options) if is_web_page(data) else open_delimited(data, options)


def open_array(array: NDArray[Any], options: ReadOptions) -> TableSource:
    """Open an array. Every column is a measurement, whatever it looks like."""
    source = open_frame(array_frame(array), options)
    return replace(source, roles=np.full(len(source.names), "measurement", object))


def open_in_place(path: Path, options: ReadOptions) -> TableSource:
    """Open a file that stays on disk."""
    with path.open("rb") as stream:
        start = stream.read(SIGNATURE_BYTES)
    whole_only = start.startswith((*SIGNATURES, NPY_SIGNATURE, GZIP_SIGNATURE))
    if whole_only or STATISTICAL_SIGNATURE.match(start) or is_web_page(start) or not path.is_file():
        text = N_("{path} cannot be streamed. Save the table as a CSV or Parquet file.")
        raise refusal("cannot_stream_format", text, path=str(path))
    return (open_parquet if start.startswith(PARQUET_SIGNATURE) else open_delimited)(path, options)


def sheet_names(data: bytes) -> tuple[str, ...]:
    """Return a workbook's sheets, even if none of them can be read; none for other files.

    Parameters
    ----------
    data : bytes
        The file.
    """
    try:
        data = unpacked(data)
        if data.startswith(SIGNATURES):
            return workbook_sheets(data)
        return web_page_sheets(data) if is_web_page(data) else ()
    except InputError:
        return ()
