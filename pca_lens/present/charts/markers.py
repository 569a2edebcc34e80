"""Which colour and shape each row gets, on screen and on paper."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.tables import Table
from pca_lens.present.charts.points import Groups, colouring, groups_of, times_of
from pca_lens.present.charts.style import GREY, ChartStyle

OTHER_SHAPE = "cross"
GROUP_NAME_LENGTH = 18


@dataclass(frozen=True)
class LegendEntry:
    name: str
    """Plain text; empty for rows that need no entry."""
    colour: str
    symbol: str = "circle"
    full_name: str = ""
    """Where `name` may have been shortened."""


@dataclass(frozen=True, eq=False)
class Markers:
    """Rows sorted into the entries of a legend. With `numbers`, entry 0 is a gradient."""

    codes: NDArray[np.uint8]
    entries: list[LegendEntry]
    cells: Groups | Floats | None = None
    times: Floats | None = None
    """Where the `cells` are dates, which run along a gradient."""

    @property
    def groups(self) -> Groups | None:
        return self.cells if isinstance(self.cells, Groups) and self.times is None else None

    @property
    def numbers(self) -> Floats | None:
        return self.cells if isinstance(self.cells, np.ndarray) else self.times

    @property
    def date_range(self) -> dict[float, str]:
        """The first and the last of the `times`, each with its date as the table writes it."""
        if self.times is None or not isinstance(self.cells, Groups):
            return {}
        ends = np.nanargmin(self.times), np.nanargmax(self.times)
        return {self.times[row]: self.cells.names[self.cells.codes[row]] for row in ends}


def colour_markers(
    analysis: Analysis, column: str | None, style: ChartStyle, symbols: tuple[str, ...]
) -> Markers:
    """Colour the analysed rows by a column. Its groups take the `symbols` in turn."""
    _, table, rows = style.translator.plain, analysis.table, analysis.matrix.rows
    cells, codes = colouring(table, rows, column), np.zeros(len(rows), np.uint8)
    entries = [LegendEntry("", style.group_colour(0))]
    if cells is None:
        return Markers(codes, entries)
    times = None
    # Links of earlier releases keep their picture, in which dates are groups.
    if isinstance(cells, Groups) and not analysis.settings.as_of:
        times = times_of(table, column, cells)
    if times is not None:
        is_blank = np.isnan(times)
    elif isinstance(cells, Groups):
        named, is_blank = cells.named, cells.codes < 0
        entries = [
            LegendEntry(short, style.group_colour(order), symbols[order % len(symbols)], full)
            for order, (short, full) in enumerate(_names(cells, named, style))
        ]
        codes = _places(cells, named)
        if len(named) < len(cells.names):
            entries.append(LegendEntry(_("Other groups"), GREY))
    else:
        is_blank = np.isnan(cells)
    if is_blank.any():
        codes[is_blank] = len(entries)
        entries.append(LegendEntry(_("(no value)"), GREY, "square"))
    return Markers(codes, entries, cells, times)


def shape_markers(
    table: Table, rows: NDArray[np.intp], column: str, style: ChartStyle, symbols: tuple[str, ...]
) -> Markers:
    """Give each of a column's largest groups one of the `symbols`."""
    _, groups = style.translator.plain, groups_of(table.frame[column].iloc[rows])
    named = groups.largest(len(symbols))
    title, codes = style.short_texts([column], GROUP_NAME_LENGTH)[0], _places(groups, named)
    entries = [
        LegendEntry(f"{title}: {short}", style.ink, symbol, full)
        for (short, full), symbol in zip(_names(groups, named, style), symbols, strict=False)
    ]
    if (codes == len(named)).any():
        entries.append(LegendEntry(f"{title}: " + _("other"), style.ink, OTHER_SHAPE))
    return Markers(codes, entries, groups)


def marker_size(count: int) -> float:
    """Return the diameter in pixels that suits so many markers."""
    return float(np.interp(count, [50, 400, 3000, 10_000, 100_000], [9, 6.5, 4, 3, 1.9]))


def _names(groups: Groups, named: NDArray[np.intp], style: ChartStyle) -> list[tuple[str, str]]:
    names = [groups.names[code] for code in named]
    full = map(style.translator.plain.name, names)
    short = style.short_texts(names, GROUP_NAME_LENGTH * style.name_lines)
    return list(zip(short, full, strict=True))


def _places(groups: Groups, named: NDArray[np.intp]) -> NDArray[np.uint8]:
    """Return each row's place among the `named` groups, or one past them."""
    places = np.full(len(groups.names) + 1, len(named), np.uint8)
    places[named] = np.arange(len(named))
    return places[groups.codes]
