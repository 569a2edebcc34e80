"""Tables as CSV and as a workbook, with text that stays text."""

import csv
import io
import math
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from numbers import Real
from typing import Any

import pandas as pd

from pca_core.progress import Progress, stretch
from pca_lens.present.escape import for_csv
from pca_lens.present.tables import with_text_escaped
from pca_lens.present.translator import Translator

SHEET_ROWS, SHEET_COLUMNS = 1_048_576, 16_384
BATCH_CELLS = 100_000
"""Between two reports of progress."""


@dataclass(frozen=True)
class Sheet:
    title: str
    table: pd.DataFrame
    results: int = 0
    """How many of the last columns are computed, and so are shown rounded."""
    shares: tuple[str, ...] = ()
    """Those among them that are shown as percentages."""
    column_width: int = 16
    meaning: str = ""
    """Shown over the first cell, where it is no part of the table."""


def csv_bytes(
    table: pd.DataFrame, progress: Progress | None = None, *, continued: bool = False
) -> bytes:
    """Write CSV with the byte-order mark that Excel needs. A continuation has no header."""
    output, safe = io.BytesIO(), with_text_escaped(table, for_csv)
    with io.TextIOWrapper(output, "utf-8" if continued else "utf-8-sig", newline="") as text:
        writer = csv.writer(text)
        if not continued:
            writer.writerow(safe.columns.tolist())
        writer.writerows(_rows(safe, progress))
        text.flush()
        return output.getvalue()


def workbook_bytes(
    sheets: Sequence[Sheet], translator: Translator, progress: Progress | None = None
) -> bytes:
    """Write a workbook whose cells hold 16 digits, whatever their format shows."""
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    _, output = translator, io.BytesIO()
    cells, done = max(sum(sheet.table.size for sheet in sheets), 1), 0
    # The cells wait in files, which must go also when the work is stopped.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        options = {"constant_memory": True, "nan_inf_to_errors": True, "use_zip64": True}
        workbook = xlsxwriter.Workbook(output, options | {"tmpdir": folder})
        for sheet in sheets:
            start, done = done, done + sheet.table.size
            if len(sheet.table) >= SHEET_ROWS or sheet.table.shape[1] > SHEET_COLUMNS:
                note = _("This table is larger than a sheet. Use its CSV file.")
                workbook.add_worksheet(sheet.title).write_string(0, 0, note)
            else:
                _write(workbook, sheet, stretch(progress, start / cells, done / cells))
        try:
            workbook.close()
        except FileCreateError as error:  # It wraps the system's own, such as a full disk.
            raise error.args[0] from None
    return output.getvalue()


def _write(workbook: Any, sheet: Sheet, progress: Progress | None) -> None:
    page, table = workbook.add_worksheet(sheet.title), sheet.table
    shown_as = cache(lambda pattern: workbook.add_format({"num_format": pattern}))
    formats = [pattern and shown_as(pattern) for pattern in _patterns(sheet)]
    bold = workbook.add_format({"bold": True, "bottom": 1, "text_wrap": True})
    wrapped = workbook.add_format({"text_wrap": True})
    page.freeze_panes(1, 0)
    page.set_column(0, table.shape[1] - 1, sheet.column_width)
    if sheet.meaning:
        page.write_comment(0, 0, sheet.meaning, {"x_scale": 2})
    # Never write(): it turns some strings into formulas and links.
    for column, name in enumerate(table.columns):
        page.write_string(0, column, str(name), bold)
    for row, cells in enumerate(_rows(table, progress), start=1):
        for column, cell in enumerate(cells):
            if cell is None:
                continue
            if isinstance(cell, (float, Real)) and not isinstance(cell, bool):
                page.write_number(row, column, cell, formats[column])
            else:
                page.write_string(row, column, str(cell), None if sheet.results else wrapped)


def _patterns(sheet: Sheet) -> Iterator[str | None]:
    """Yield each column's number format: three decimals, or more for small numbers."""
    given = sheet.table.shape[1] - sheet.results
    yield from [None] * given
    results = sheet.table.iloc[:, given:]
    results = results.set_axis(range(sheet.results), axis=1).select_dtypes("float")
    sizes = results.abs().max().reindex(range(sheet.results))
    for name, largest in zip(sheet.table.columns[given:], sizes, strict=True):
        if name in sheet.shares:
            yield "0.0%"
        elif not 0 < largest < math.inf:
            yield None
        elif 1e-4 < largest < 1e9:
            yield "#,##0." + "0" * max(3, 2 - math.floor(math.log10(largest)))
        else:
            yield "0.00E+00"


def _rows(table: pd.DataFrame, progress: Progress | None) -> Iterator[list[Any]]:
    """Yield each row's cells, with None for a blank.

    `to_csv` would pay for every column in every batch, and a wide table's batch is a single row.
    """
    step = max(1, BATCH_CELLS // max(table.shape[1], 1))
    for start in range(0, len(table), step):
        if progress:
            progress(start / len(table))
        batch = table.iloc[start : start + step]
        yield from batch.to_numpy(object, na_value=None).tolist()
