"""The body of a sheet, a block at a time."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice
from typing import Any

from python_calamine import CalamineSheet

from pca_core.tables.formats.workbook_markup import Markup
from pca_core.tables.layout import HEAD_ROWS, Layout, Piece, date_out_of_range, filter_records
from pca_core.tables.numbers import Record

HEAD_CELLS = 30_000
MAX_HEAD_CELLS = 1_000_000
"""Counting blank ones too."""
MIN_ROWS = 10
BLOCK_CELLS = 100_000
_DAY_ZERO, _LAST_DURATION = datetime.datetime(1899, 12, 31), datetime.datetime(1900, 2, 28)
"""Excel counts days from the first, and believes that a 29th followed the second."""


@dataclass(frozen=True, eq=False)
class SheetCells:
    """A sheet's cells, without the stand-ins for formulas that were never calculated."""

    sheet: CalamineSheet
    markup: Markup
    skip_hidden: bool
    merged: Mapping[int, Mapping[int, int]] = field(default_factory=dict)
    """By the row and the column of a merged cell, the last row that it fills."""
    times: Sequence[int] = ()
    """The places in a row at which a date early in 1900 is a duration."""

    @cached_property
    def _filled_columns(self) -> range:
        first = (self.sheet.start or (0, 0))[1] + 1
        return range(first, first + self.sheet.width)

    @cached_property
    def columns(self) -> list[int]:
        """The sheet's numbers for the cells of each row."""
        hidden = self.markup.hidden_columns if self.skip_hidden else ()
        return [column for column in self._filled_columns if column not in hidden]

    def rows(self) -> Iterator[Record]:
        filled = self._filled_columns
        places = [column - filled.stop for column in self.columns]
        blanks = [
            (column - filled.stop, rows)
            for column, rows in self.markup.uncalculated.items()
            if column in filled
        ]
        spanning: dict[int, tuple[int, Any]] = {}
        for line, row in enumerate(self._stored_rows(), 1):
            if spanning and row.count("") < len(row):
                # pandas writes spans that run on over the next value.
                spanning = {
                    place: span
                    for place, span in spanning.items()
                    if span[0] >= line and row[place] == ""
                }
                for place, (_, value) in spanning.items():
                    row[place] = value
            for column, last in self.merged.get(line, {}).items():
                spanning[column - filled.stop] = last, row[column - filled.stop]
            if self.skip_hidden and line in self.markup.hidden_rows:
                continue
            for place, rows in blanks:
                if line in rows:
                    row[place] = ""
            cells = row if len(row) == len(places) else [row[place] for place in places]
            for place in self.times:
                cells[place] = _as_duration(cells[place])
            yield line, cells

    def _stored_rows(self) -> Iterator[list[Any]]:
        try:
            yield from self.sheet.iter_rows() if self.sheet.start else ()
        except BaseException as error:
            # A panic of Rust's has no class that could be imported.
            if isinstance(error, OverflowError) or type(error).__name__ == "PanicException":
                raise date_out_of_range() from error
            raise


def time_columns(body: list[Record]) -> list[int]:
    """Return the places of the columns of times, in which 30:00 comes as 6:00 on 1 January 1900."""
    found = []
    for place, cells in enumerate(zip(*(row for _, row in body), strict=False)):
        kinds = set(map(type, cells))
        if kinds & {datetime.time, datetime.datetime}:
            dates = [cell for cell in cells if isinstance(cell, datetime.date)]
            # Times of day that were given a date all get the same one.
            varied = datetime.time in kinds or len({date.day for date in dates}) > 1
            if varied and all(_as_duration(date) is not date for date in dates):
                found.append(place)
    return found


def _as_duration(cell: Any) -> Any:
    """Write a date early in 1900 as the time since Excel's day 0, for the rule of durations."""
    if type(cell) is datetime.date and cell.year == 1900:
        moment = datetime.datetime.combine(cell, datetime.time())
    else:
        moment = cell
    if not (isinstance(moment, datetime.datetime) and _DAY_ZERO < moment < _LAST_DURATION):
        return cell
    span = moment - _DAY_ZERO
    # A day of readings may end at 24:00.
    return "24:00:00" if span == datetime.timedelta(days=1) else str(span)


def head_of(grid: SheetCells, header_line: int) -> list[Record]:
    """Return the first rows, by which the layout and the styles of numbers are judged."""
    rows, cells = [], 0
    for line, row in grid.rows():
        rows.append((line, row))
        cells += len(row) - row.count("") if line > header_line else 0
        enough = cells > max(HEAD_CELLS, MIN_ROWS * len(row))
        if enough or line >= header_line + HEAD_ROWS or len(rows) * len(row) > MAX_HEAD_CELLS:
            break
    return rows


def read_pieces(grid: SheetCells, layout: Layout, head: list[Record]) -> Iterator[Piece]:
    """Yield the body, starting with its rows in the `head`."""
    height = grid.sheet.total_height + 1
    if first := [record for record in head if record[0] >= layout.body_line]:
        yield Piece(partial(filter_records, first, layout), first[-1][0] / height)
    rows = islice(grid.rows(), len(head), None)
    while records := list(islice(rows, max(MIN_ROWS, BLOCK_CELLS // grid.sheet.width))):
        yield Piece(partial(filter_records, records, layout), records[-1][0] / height)
