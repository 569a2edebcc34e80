"""The two ways in: a file of any format, or a DataFrame."""

from pathlib import Path
from typing import Any

import pandas as pd

from pca_core.notices import N_, InputError, refusal
from pca_core.tables import limits
from pca_core.tables.assembly import assemble
from pca_core.tables.formats import (
    PARQUET_SIGNATURE,
    SIGNATURES,
    open_delimited,
    open_frame,
    open_parquet,
    open_workbook,
)
from pca_core.tables.layout import transposed
from pca_core.tables.options import ReadOptions
from pca_core.tables.table import Table


def read_table(source: str | Path | bytes, **overrides: Any) -> Table:
    """Read a file, or its bytes. The keywords are the fields of `ReadOptions`."""
    options = ReadOptions(**overrides)
    data = source if isinstance(source, bytes) else _contents(Path(source))
    limits.check_file_size(len(data))
    if data.startswith(PARQUET_SIGNATURE):
        opened = open_parquet(data, options)
    elif data.startswith(SIGNATURES):
        opened = open_workbook(data, options)
    else:
        opened = open_delimited(data, options)
    return assemble(transposed(opened) if options.transpose else opened)


def table_from_frame(frame: pd.DataFrame) -> Table:
    """Give a DataFrame's columns their roles. Every row and every number stays as it is."""
    return assemble(open_frame(frame, ReadOptions(missing_codes=False, totals="none")))


def unreadable(path: Path, error: OSError) -> InputError:
    return refusal(
        "unreadable_file",
        N_("{path} cannot be opened: {reason}."),
        path=str(path),
        reason=error.strerror or str(error),
    )


def _contents(path: Path) -> bytes:
    try:
        limits.check_file_size(path.stat().st_size)
        with path.open("rb") as stream:
            # A pipe has no size to check beforehand.
            return stream.read(-1 if path.is_file() else limits.MAX_FILE_BYTES + 1)
    except OSError as error:
        raise unreadable(path, error) from error
