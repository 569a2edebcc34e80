"""Tables as CSV, as pandas writes them, with text that stays text."""

import re

import pandas as pd
import pyarrow as pa

from pca_core.progress import Progress
from pca_lens.present.escape import for_csv
from pca_lens.present.exports.cell_text import CellText, as_bytes, joined, joined_rows

_NEEDS_QUOTES = re.compile(r'[,"\r\n]')


def csv_bytes(
    table: pd.DataFrame, progress: Progress | None = None, *, continued: bool = False
) -> bytes:
    """Write CSV with the byte-order mark that Excel needs. A continuation has no header."""
    header = ",".join(_quoted(str(name)) for name in table.columns.tolist()) + "\r\n"
    lines = CellText(table, _quoted).batches(_lines, progress)
    return b"".join([b"" if continued else header.encode("utf-8-sig"), *lines])


def _quoted(text: str) -> str:
    safe = for_csv(text)
    return '"' + safe.replace('"', '""') + '"' if _NEEDS_QUOTES.search(safe) else safe


def _lines(rows: range, cells: pa.Array) -> bytes:
    if len(cells) == len(rows):  # Readers pass over a line with nothing on it.
        cells = cells.fill_null('""')
    return as_bytes(joined(joined_rows(cells, len(rows), ","), "\r\n"))
