"""Excel and OpenDocument workbooks."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from xml.parsers import expat

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from pca_core.arrays import Mask
from pca_core.notices import N_, InputError, Notice, Remedy, refusal
from pca_core.tables import limits
from pca_core.tables.layout import (
    BATCH_CELLS,
    HEAD_ROWS,
    Layout,
    Source,
    find_layout,
    no_rows,
    not_a_table,
    sift,
)
from pca_core.tables.numbers import Batch, Record, stored_text
from pca_core.tables.options import ReadOptions

ZIP_SIGNATURE = b"PK\x03\x04"
SIGNATURES = (ZIP_SIGNATURE, b"\xd0\xcf\x11\xe0")
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, expat.ExpatError, EOFError, RuntimeError)
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?r="([A-Z]+)(\d+)"[^>]*(?<!/)>')


def open_workbook(data: bytes, options: ReadOptions) -> Source:
    try:
        if data.startswith(ZIP_SIGNATURE):
            _check_size(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [meta for meta in book.sheets_metadata if meta.typ == SheetTypeEnum.WorkSheet]
        names = tuple(meta.name for meta in sheets)
        if options.sheet is not None and options.sheet not in names:
            raise refusal(
                "unknown_sheet",
                N_("There is no sheet called {sheet}. The workbook has {sheets}."),
                sheet=str(options.sheet),
                sheets=names,
            )
        shown = [meta.name for meta in sheets if meta.visible == SheetVisibleEnum.Visible]
        candidates = [options.sheet] if options.sheet else shown or list(names)
        sheet, layout = _first_table(book, candidates, options.header_row)
    except PasswordError as error:
        text = N_("The workbook is locked with a password. Save a copy without one.")
        raise refusal("locked_workbook", text) from error
    except _DAMAGE as error:
        raise not_a_table() from error
    notices = layout.notices
    if others := tuple(name for name in candidates if name != sheet.name):
        text = N_("The sheet {sheet} was read. The workbook also has {others}.")
        remedy = Remedy(N_("Read another sheet"), reading={"sheet": others[0]})
        notices = (Notice("sheet", text, {"sheet": sheet.name, "others": others}, remedy), *notices)
    reading = replace(
        options, separator=None, encoding=None, sheet=sheet.name, header_row=layout.header_line
    )
    batches = partial(_batches, sheet, layout)
    return Source(layout.names, batches, sheet.height, reading, notices, layout, names)


def _check_size(data: bytes) -> None:
    """Calamine sets aside the whole rectangle around a sheet's cells, however few they are."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.check_unpacked_size(sum(member.file_size for member in archive.infolist()))
        for name in archive.namelist():
            if name == "content.xml":
                parser = expat.ParserCreate()
                parser.StartElementHandler = _OpenDocumentExtent().add
                with archive.open(name) as member:
                    parser.ParseFile(member)
            if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                continue
            rows = columns = 0
            with archive.open(name) as member:
                while block := member.read(limits.MEGABYTE):
                    found = _FILLED_CELL.findall(block)
                    rows = max(rows, int(found[-1][1]) if found else 0)
                    columns = max([columns, *map(_column_number, {cell[0] for cell in found})])
                    limits.check_cells(rows, columns)


class _OpenDocumentExtent:
    """A few bytes can repeat a row a million times, and all sheets are loaded at once."""

    def __init__(self) -> None:
        self.earlier_sheets = self.row = self.column = self.height = self.width = 0

    def add(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in ("table:table-cell", "table:covered-table-cell"):
            self.column += _repeats(attributes.get("table:number-columns-repeated", ""))
            filled = "office:value-type" in attributes or "table:formula" in attributes
            if filled and (self.row > self.height or self.column > self.width):
                self.height, self.width = self.row, max(self.width, self.column)
                limits.check_cells(self.earlier_sheets + self.height * self.width, 1)
        elif tag == "table:table-row":
            self.row += _repeats(attributes.get("table:number-rows-repeated", ""))
            self.column = 0
        elif tag == "table:table":
            self.earlier_sheets += self.height * self.width
            self.row = self.height = self.width = 0


def _repeats(count: str) -> int:
    return int(count[:18]) if count.isdecimal() else 1


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))


def _first_table(
    book: CalamineWorkbook, names: list[str], header_line: int | None
) -> tuple[CalamineSheet, Layout]:
    """The first sheet with a table of numbers, or else the one that comes nearest."""
    best: tuple[tuple[int, int], CalamineSheet, Layout] | None = None
    failure = no_rows()
    for name in names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        limits.check_cells(sheet.height, sheet.width)
        try:
            head = list(islice(_records(sheet), HEAD_ROWS + (header_line or 0)))
            layout = find_layout(head, ReadOptions(header_row=header_line))[0]
        except InputError as error:
            failure = error
            continue
        rows = sum(line >= layout.body_line and any(row) for line, row in head)
        merit = (min(2, int(layout.numeric.sum())), min(3, rows))
        if best is None or merit > best[0]:
            best = (merit, sheet, layout)
        if merit == (2, 3):
            break
    if best is None:
        raise failure
    return best[1:]


def _records(sheet: CalamineSheet) -> Iterator[Record]:
    """Rows are counted from the top of the sheet, columns from the first that holds anything."""
    if sheet.start is None:
        return
    for line, row in enumerate(sheet.iter_rows(), 1):
        yield line, [cell if type(cell) is str else _text(cell) for cell in row[-sheet.width :]]


def _text(cell: object) -> str:
    if isinstance(cell, datetime.timedelta):
        return stored_text(cell.total_seconds())
    return stored_text(cell)


def _batches(
    sheet: CalamineSheet, layout: Layout, _plain: Mask | None
) -> Iterator[tuple[Batch, float]]:
    body = (record for record in _records(sheet) if record[0] >= layout.body_line)
    rows = min(HEAD_ROWS, BATCH_CELLS // sheet.width)
    while records := list(islice(body, rows)):
        yield sift(records, layout), records[-1][0] / (sheet.total_height + 1)
        rows = BATCH_CELLS // sheet.width
