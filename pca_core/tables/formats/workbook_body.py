"""The body of a sheet, a batch at a time. Numbers skip the text where the rows are regular."""

import datetime
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
from python_calamine import CalamineSheet

from pca_core.arrays import Mask
from pca_core.tables.formats.workbook_markup import Markup
from pca_core.tables.layout import HEAD_ROWS, Layout, date_out_of_range, sift
from pca_core.tables.numbers import Batch, Cells, Record, stored_text

HEAD_CELLS = 30_000
MOST_HEAD_CELLS = 1_000_000
"""Counting blank ones too."""
FEWEST_ROWS = 10
BATCH_CELLS = 100_000
"""Few, since one note among them sends them all through text."""
FEWEST_NUMBERS = 3
"""A row with fewer may be a note or a blank line."""

Row = tuple[int, list[Any]]
"""A row's number in the sheet, and its cells as they are stored."""


@dataclass(frozen=True, eq=False)
class Grid:
    """A sheet's cells, without the stand-ins for formulas that were never calculated."""

    sheet: CalamineSheet
    markup: Markup
    skip_hidden: bool

    @cached_property
    def _filled_columns(self) -> range:
        first = (self.sheet.start or (0, 0))[1] + 1
        return range(first, first + self.sheet.width)

    @cached_property
    def columns(self) -> list[int]:
        """The sheet's numbers for the cells of each row."""
        hidden = self.markup.hidden_columns if self.skip_hidden else ()
        return [column for column in self._filled_columns if column not in hidden]

    def rows(self) -> Iterator[Row]:
        filled = self._filled_columns
        places = [column - filled.stop for column in self.columns]
        blanks = [
            (column - filled.stop, rows)
            for column, rows in self.markup.uncalculated.items()
            if column in filled
        ]
        for line, row in enumerate(self._stored_rows(), 1):
            if self.skip_hidden and line in self.markup.hidden_rows:
                continue
            for place, rows in blanks:
                if line in rows:
                    row[place] = ""
            yield line, row if len(row) == len(places) else [row[place] for place in places]

    def _stored_rows(self) -> Iterator[list[Any]]:
        try:
            yield from self.sheet.iter_rows() if self.sheet.start else ()
        except BaseException as error:
            # A panic of Rust's has no class that could be imported.
            if isinstance(error, OverflowError) or type(error).__name__ == "PanicException":
                raise date_out_of_range() from error
            raise


def head_of(grid: Grid, header_line: int) -> list[Record]:
    """The first rows as text, by which the layout and the styles of numbers are judged."""
    rows, cells = [], 0
    for line, row in grid.rows():
        rows.append((line, row))
        cells += len(row) - row.count("") if line > header_line else 0
        enough = cells > max(HEAD_CELLS, FEWEST_ROWS * len(row))
        if enough or line >= header_line + HEAD_ROWS or len(rows) * len(row) > MOST_HEAD_CELLS:
            break
    return as_records(rows)


def as_records(rows: Iterable[Row]) -> list[Record]:
    return [(line, [it if type(it) is str else _text(it) for it in row]) for line, row in rows]


def _text(cell: object) -> str:
    return stored_text(cell.total_seconds() if isinstance(cell, datetime.timedelta) else cell)


@dataclass(frozen=True, eq=False)
class Body:
    grid: Grid
    layout: Layout
    head: list[Record]

    @cached_property
    def _first(self) -> Batch:
        return sift([it for it in self.head if it[0] >= self.layout.body_line], self.layout)

    def batches(self, plain: Mask | None) -> Iterator[tuple[Batch, float]]:
        layout, height = self.layout, self.grid.sheet.total_height + 1
        if self.head[-1][0] >= layout.body_line:
            yield self._first, self.head[-1][0] / height
        rows = self.grid.rows()
        head = islice(rows, len(self.head))
        headings = [row[1:] for line, row in head if layout.header_line <= line < layout.body_line]
        while some := list(islice(rows, max(FEWEST_ROWS, BATCH_CELLS // self.grid.sheet.width))):
            batch = None
            if plain is not None and not any(row[1:] in headings for _, row in some):
                batch = _regular_batch(some, plain)
            yield batch or sift(as_records(some), layout), some[-1][0] / height


def _regular_batch(rows: list[Row], plain: Mask) -> Batch | None:
    """None if any row needs a closer look. A column with text among its numbers stays text."""
    width = len(plain)
    cells = np.array([row for _, row in rows], object)
    if cells.shape[1] < width or (cells[:, width:] != "").any():
        return None
    cells = cells[:, :width]
    numbers = cells[:, plain]
    odd = np.zeros(numbers.shape, bool)
    if not set(map(type, numbers.ravel().tolist())) <= {float, int}:
        types = np.frompyfunc(type, 1, 1)(numbers)
        absent = (types != float) & (types != int)  # noqa: E721
        odd[absent] = (numbers[absent] != "") & (numbers[absent] != "NA")
        numbers[absent] = np.nan
    values = numbers.astype(float)
    found = np.isfinite(values)
    if found.sum(axis=1).min() < max(1, min(FEWEST_NUMBERS, found.any(axis=0).sum())):
        return None
    typed = plain.copy()
    typed[plain] = ~odd.any(axis=0)
    texts = as_records(zip((line for line, _ in rows), cells[:, ~typed].tolist(), strict=True))
    values = np.ascontiguousarray(values.T[typed[plain]])
    return Batch(Cells.of(texts, width - int(typed.sum())), typed, values)
