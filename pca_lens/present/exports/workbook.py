"""Tables as a workbook, with text that stays text.

XlsxWriter makes the package, with its styles and comments. It takes microseconds for a cell, so it
is given one row of each sheet as a pattern, and the rows are then written in that one's place.
"""

import io
import math
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pca_core.progress import Progress, stretch
from pca_core.tables import TEXT
from pca_lens.present.escape import for_workbook
from pca_lens.present.exports.cell_text import CellText, as_bytes, joined, joined_rows
from pca_lens.present.translator import Translator

SHEET_ROWS, SHEET_COLUMNS = 1_048_576, 16_384
ZIP64_CELLS = 10_000_000
"""So many may fill 2 GB. Some programs refuse a smaller file in that form."""
_PATTERN_CELL = re.compile(r'<c r="([A-Z]+)\d+"( s="\d+")?>')
_NUMBER = "><v>", "</v></c>"
_TEXT = ' t="inlineStr"><is><t xml:space="preserve">', "</t></is></c>"
_ERROR = ' t="e"><v>', "</v></c>"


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


def workbook_bytes(
    sheets: Sequence[Sheet], translator: Translator, progress: Progress | None = None
) -> bytes:
    """Write a workbook whose cells hold every digit, whatever their format shows."""
    _, output = translator, io.BytesIO()
    note = pd.DataFrame(columns=[_("This table is larger than a sheet. Use its CSV file.")])
    sheets = [
        Sheet(sheet.title, note, column_width=60)
        if len(sheet.table) >= SHEET_ROWS or sheet.table.shape[1] > SHEET_COLUMNS
        else replace(sheet, table=sheet.table.infer_objects())
        for sheet in sheets
    ]
    by_name = {f"xl/worksheets/sheet{number}.xml": sheet for number, sheet in enumerate(sheets, 1)}
    cells, done = max(sum(sheet.table.size for sheet in sheets), 1), 0
    with (
        zipfile.ZipFile(_with_pattern_rows(sheets)) as package,
        zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as workbook,
    ):
        for name in package.namelist():
            if (sheet := by_name.get(name)) is None:
                workbook.writestr(name, package.read(name))
                continue
            start, done = done, done + sheet.table.size
            part = stretch(progress, start / cells, done / cells)
            with workbook.open(name, "w", force_zip64=sheet.table.size > ZIP64_CELLS) as file:
                file.writelines(_filled(package.read(name).decode(), sheet.table, part))
    return output.getvalue()


def _with_pattern_rows(sheets: Sequence[Sheet]) -> io.BytesIO:
    """Return a workbook that has each sheet's first cell and last row, in their styles."""
    import xlsxwriter

    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True}) as workbook:
        shown_as = cache(lambda pattern: workbook.add_format({"num_format": pattern}))
        bold = workbook.add_format({"bold": True, "bottom": 1, "text_wrap": True})
        wrapped = workbook.add_format({"text_wrap": True})
        for sheet in sheets:
            page, table = workbook.add_worksheet(sheet.title), sheet.table
            page.freeze_panes(1, 0)
            page.set_column(0, table.shape[1] - 1, sheet.column_width)
            if sheet.meaning:
                page.write_comment(0, 0, sheet.meaning, {"x_scale": 2})
            page.write_number(0, 0, 0, bold)
            plain = None if sheet.results else wrapped
            styles = [shown_as(pattern) if pattern else plain for pattern in _patterns(sheet)]
            for column, style in enumerate(styles):
                page.write_number(len(table) or 1, column, 0, style)
    return output


def _filled(pattern: str, table: pd.DataFrame, progress: Progress | None) -> Iterator[bytes]:
    """Yield a sheet's XML, with the table in place of the pattern's cells."""
    before, rows, after = re.split("</?sheetData>", pattern)
    (_, bold), *columns = _PATTERN_CELL.findall(rows)
    letters, styles = [letter for letter, _ in columns], [style for _, style in columns]
    names = pa.array([for_workbook(str(name)) for name in table.columns.tolist()], TEXT)
    header = _RowMarkup(letters, [bold] * len(columns), [False] * len(columns))
    yield f"{before}<sheetData>".encode() + header.write(range(1), names, first=1)
    cells = CellText(table, for_workbook)
    body = _RowMarkup(letters, styles, cells.is_number.tolist())
    yield from cells.batches(partial(body.write, first=2), progress)
    yield f"</sheetData>{after}".encode()


class _RowMarkup:
    def __init__(self, letters: list[str], styles: list[str], is_number: list[bool]) -> None:
        kinds = [*(_NUMBER if number else _TEXT for number in is_number), _ERROR]
        opening = (f'"{style}{kind[0]}' for style, kind in zip([*styles, ""], kinds, strict=True))
        self._starts = pa.array([f'<c r="{letter}' for letter in letters], TEXT)
        self._opening = pa.array(opening, TEXT)
        self._closing = pa.array([kind[1] for kind in kinds], TEXT)
        self._is_number = np.array(is_number, bool)

    def write(self, rows: range, cells: pa.Array, first: int) -> bytes:
        """Return the XML of these rows. Row 0 has the number `first` in the sheet."""
        width = len(self._starts)
        row, column = np.divmod(np.arange(len(cells)), width)
        numbers = pa.array(np.arange(rows.start, rows.stop) + first).cast(TEXT)
        infinite = np.asarray(pc.ends_with(cells, "inf").fill_null(False)) & self._is_number[column]
        kind = np.where(infinite, width, column)
        values = pc.if_else(infinite, pa.scalar("#NUM!", TEXT), cells) if infinite.any() else cells
        address = self._starts.take(column), numbers.take(row)
        written = joined(*address, self._opening.take(kind), values, self._closing.take(kind))
        lines = joined_rows(written, len(rows), "")
        return as_bytes(joined('<row r="', numbers, '">', lines, "</row>"))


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
