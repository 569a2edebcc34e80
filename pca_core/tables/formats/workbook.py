"""Excel and OpenDocument workbooks."""

import io
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from xml.etree import ElementTree
from xml.parsers import expat

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    PasswordError,
    SheetMetadata,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from pca_core.notices import (
    N_,
    NAMES_LISTED,
    InputError,
    Nn_,
    Notice,
    Remedy,
    Value,
    listing,
    refusal,
)
from pca_core.tables import limits
from pca_core.tables.formats.archives import ZIP_SIGNATURE
from pca_core.tables.formats.old_excel import xls_markup
from pca_core.tables.formats.sheets import chosen_sheet
from pca_core.tables.formats.workbook_body import SheetCells, head_of, read_pieces, time_columns
from pca_core.tables.formats.workbook_markup import Markup, Package, Range
from pca_core.tables.layout import (
    Layout,
    TableSource,
    find_layout,
    not_a_table,
    rules,
    unique_names,
)
from pca_core.tables.options import ReadOptions

SIGNATURES = (ZIP_SIGNATURE, b"\xd0\xcf\x11\xe0")
_DAMAGE = (
    *(CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError),
    *(expat.ExpatError, ElementTree.ParseError, struct.error, OSError),
)


def open_workbook(data: bytes, options: ReadOptions) -> TableSource:
    book, package, sheets = _open_book(data)
    shown = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    opener = partial(_open_sheet, data, book, package, options)
    return chosen_sheet([sheet.name for sheet in sheets], shown, opener, options)


def workbook_sheets(data: bytes) -> tuple[str, ...]:
    return tuple(sheet.name for sheet in _open_book(data)[2])


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except PasswordError as error:
        text = N_("The workbook is locked with a password. Save a copy without one.")
        raise refusal("locked_workbook", text) from error
    except _DAMAGE as error:
        raise not_a_table() from error


def _open_book(data: bytes) -> tuple[CalamineWorkbook, Package | None, list[SheetMetadata]]:
    with _refusing_damage():
        zipped = data.startswith(ZIP_SIGNATURE)
        package = Package(zipfile.ZipFile(io.BytesIO(data))) if zipped else None
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    return (
        book,
        package,
        [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet],
    )


def _open_sheet(
    data: bytes, book: CalamineWorkbook, package: Package | None, options: ReadOptions, name: str
) -> TableSource:
    with _refusing_damage():
        if package:
            book, markup, about_strays = _within_table(book, package, name, options)
        else:
            markup, about_strays = xls_markup(data, book.sheet_names.index(name)), ()
        sheet = book.get_sheet_by_name(name, load_merged_cells=markup.may_merge)
    limits.check_sheet(sheet.height, sheet.width)
    if not rules.UNCALCULATED_FORMULAS.is_on(options.without_rules):
        markup = replace(markup, uncalculated={})
    grid = SheetCells(sheet, markup, options.skip_hidden)
    head = head_of(grid, options.header_row or 0)
    layout, opening = find_layout(head, options)
    if rules.MERGED_CELLS.is_on(options.without_rules):
        ranges = markup.merged or (markup.may_merge and sheet.merged_cell_ranges) or []
        grid = replace(grid, merged=_merged_in_body(ranges, grid, layout))
    if rules.LONG_DURATIONS.is_on(options.without_rules):
        grid = replace(
            grid, times=time_columns([row for row in head if row[0] >= layout.body_line])
        )
    if grid.merged or grid.times:
        head = head_of(grid, options.header_row or 0)
        layout, opening = find_layout(head, options)
    notices = (
        *layout.notices,
        *about_strays,
        *_about_merged(grid, layout),
        *_about_formulas(grid, layout),
        *_about_hidden(grid, layout),
    )
    reading = replace(
        options, separator=None, encoding=None, sheet=name, header_row=layout.header_line
    )
    pieces = partial(read_pieces, grid, layout, head)
    return TableSource(
        layout.names, pieces, sheet.height, reading, notices, layout, opening=opening
    )


def _within_table(
    book: CalamineWorkbook, package: Package, name: str, options: ReadOptions
) -> tuple[CalamineWorkbook, Markup, tuple[Notice, ...]]:
    """Return the book and the sheet's markup without any far cells, and the notice of those."""
    trims, fits_whole = rules.FAR_CELLS.is_on(options.without_rules), True
    try:
        markup = package.markup(name)
        if not (trimmed := trims and markup.is_sparse and package.without_strays(name)):
            return book, markup, ()
    except InputError:
        if not (trimmed := trims and package.without_strays(name)):
            raise
        fits_whole = False
    book, smaller, _ = _open_book(trimmed[0])
    assert smaller
    notice = rules.FAR_CELLS.notice(count=len(trimmed[1]), cells=trimmed[1])
    return book, smaller.markup(name), (notice if fits_whole else replace(notice, remedy=None),)


def _names(grid: SheetCells, layout: Layout, columns: set[int]) -> tuple[str, ...]:
    named = zip(grid.columns, unique_names(layout.names)[0], strict=False)
    return tuple(name for column, name in named if column in columns)


def _merged_in_body(
    ranges: list[Range], grid: SheetCells, layout: Layout
) -> dict[int, dict[int, int]]:
    """Return the cells that are merged down the body, other than notes across the whole table."""
    merged: dict[int, dict[int, int]] = {}
    columns, last_row = set(grid.columns), (grid.sheet.end or (0, 0))[0]
    for (top, left), (bottom, right) in ranges:
        across = (right - left) * 2 >= len(layout.names)
        if (
            layout.body_line <= top + 1 <= min(bottom, last_row)
            and left + 1 in columns
            and not across
        ):
            merged.setdefault(top + 1, {})[left + 1] = bottom + 1
    return merged


def _about_merged(grid: SheetCells, layout: Layout) -> list[Notice]:
    columns = [column for cells in grid.merged.values() for column in cells]
    names = _names(grid, layout, set(columns))
    return [rules.MERGED_CELLS.notice(count=len(columns), columns=names)] if names else []


def _about_formulas(grid: SheetCells, layout: Layout) -> list[Notice]:
    cells = {
        column: sum(row >= layout.body_line for row in rows)
        for column, rows in grid.markup.uncalculated.items()
    }
    if not any(cells.values()):
        return []
    whole = {column for column, count in cells.items() if count * 2 > grid.sheet.height}
    others = zip(grid.columns, layout.numeric, strict=False)
    if whole and sum(numeric and column not in whole for column, numeric in others) < 2:
        text = N_(
            "The sheet's formulas were never calculated, so it holds no results. "
            "Open it in a spreadsheet program, recalculate it, and save it."
        )
        raise refusal("uncalculated_sheet", text)
    plural = Nn_(
        "One formula was never calculated by a spreadsheet program, and counts as missing.",
        "{count} formulas were never calculated by a spreadsheet program, and count as missing.",
    )
    return [Notice("uncalculated", plural, {"count": sum(cells.values())}, level="changed")]


def _about_hidden(grid: SheetCells, layout: Layout) -> list[Notice]:
    last_row, last_column = (place + 1 for place in grid.sheet.end or (0, 0))
    rows = sorted(row for row in grid.markup.hidden_rows if layout.body_line <= row <= last_row)
    hidden = {
        column
        for column in grid.markup.hidden_columns
        if 0 <= last_column - column < grid.sheet.width
    }
    if grid.skip_hidden:
        text = N_("The sheet's hidden rows ({rows}) and columns ({columns}) were left out.")
        remedy = Remedy(N_("Keep them"), reading={"skip_hidden": False})
        counts = {"rows": len(rows), "columns": len(hidden)}
        return (
            [Notice("hidden_left_out", text, counts, remedy, "changed")] if rows or hidden else []
        )
    about_rows = Nn_(
        "Row {names} is hidden or filtered out in the sheet, but was read.",
        "{count} rows are hidden or filtered out in the sheet, but were read: {names}.",
    )
    about_columns = Nn_(
        "{names} is hidden in the sheet, but was read.",
        "{names} are hidden in the sheet, but were read.",
    )
    columns = _names(grid, layout, hidden)
    listed: tuple[Value, ...] = listing(tuple(map(str, rows[:NAMES_LISTED])), len(rows))
    remedy = Remedy(N_("Leave out what is hidden"), reading={"skip_hidden": True})
    return [
        Notice(code, plural, {"count": count, "names": names}, remedy, "doubt")
        for code, plural, count, names in (
            ("hidden_rows", about_rows, len(rows), listed),
            ("hidden_columns", about_columns, len(columns), columns),
        )
        if count
    ]
