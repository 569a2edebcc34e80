"""Rows as Plotly markers, in two or three dimensions."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_lens.present.charts.density import Density
from pca_lens.present.charts.markers import (
    OTHER_SHAPE,
    LegendEntry,
    Markers,
    colour_markers,
    marker_size,
    shape_markers,
)
from pca_lens.present.charts.points import (
    MAX_ROWS_DRAWN,
    Groups,
    groups_note,
    row_labels,
    row_titles,
    rows_to_draw,
)
from pca_lens.present.charts.style import BLUE, GREY, GROUP_SYMBOLS, ChartStyle

SYMBOLS_3D = ("circle", "square", "diamond")
MAX_GROUPS_UNDER_A_TITLE = 4
MIN_MARKER_SIZE = 3


@dataclass(frozen=True, eq=False)
class Cloud:
    """One point for each analysed row. Markers carry their row's position in the table."""

    analysis: Analysis
    points: Floats
    colour: str | None
    style: ChartStyle
    shape: str | None = None
    label: str | None = None

    @cached_property
    def colours(self) -> Markers:
        symbols = self._symbols if self._shapes is None else ("circle",)
        return colour_markers(self.analysis, self.colour, self.style, symbols)

    @cached_property
    def drawn(self) -> NDArray[np.intp]:
        if self._density is None:
            return rows_to_draw(self.points, self.colours.groups)
        if self.colour is None and self._shapes is None:
            return np.sort(self._density.loneliest)
        return np.union1d(self._density.loneliest, rows_to_draw(self.points, self.colours.groups))

    def row_names(self, rows: NDArray[np.intp]) -> list[str]:
        return row_labels(self.analysis.table, self.analysis.matrix.rows[rows], self.label)

    def traces(self) -> list[Any]:
        entries, codes = self.colours.entries, self.colours.codes[self.drawn]
        # The grey of the other groups goes underneath.
        order = sorted(range(len(entries)), key=lambda code: entries[code].colour != GREY)
        traces = [self._markers(self.drawn[codes == code], code) for code in order]
        if further := self._further_entries():
            # Plotly's legend would copy a trace's first point, so each entry gets its own trace.
            named = [entry for entry in entries if entry.name]
            traces = [trace.update(showlegend=False) for trace in traces]
            traces += map(self._legend_trace, [*named, *further])
        if self._density is not None:
            traces.insert(0, self._density.trace(BLUE if self.colour is None else GREY))
        return traces

    def figure(self, traces: list[Any], **layout: Any) -> go.Figure:
        """Return a figure with the legend that these traces need."""
        style, groups = self.style, self.colours.groups
        # A title indents every line of a long legend, and on screen a control names the column.
        has_title = groups and (style.on_paper or len(groups.names) <= MAX_GROUPS_UNDER_A_TITLE)
        return style.figure(
            traces,
            showlegend=any(trace["showlegend"] is not False for trace in traces),
            legend_title_text=style.short_name(self.colour or "") if has_title else "",
            legend_itemsizing="constant",
            **layout,
        )

    def notes(self) -> list[str]:
        _, total = self.style.translator, len(self.points)
        notes = []
        if self._density is not None:
            text = _(
                "Shading shows where all {total} rows lie thick. {shown} are drawn on top, the "
                "extreme ones among them.",
                shown=len(self.drawn),
                total=total,
            )
            notes.append(text)
        elif len(self.drawn) < total:
            text = _(
                "Drawn: a sample of {shown} of {total} rows that keeps the extreme rows. The "
                "numbers use all rows.",
                shown=len(self.drawn),
                total=total,
            )
            notes.append(text)
        return notes + groups_note(self.colours.groups, _)

    @property
    def _axes(self) -> str:
        return "xyz"[: self.points.shape[1]]

    @property
    def _scatter(self) -> Any:
        return go.Scatter3d if "z" in self._axes else go.Scatter

    @property
    def _symbols(self) -> tuple[str, ...]:
        return SYMBOLS_3D if "z" in self._axes else GROUP_SYMBOLS

    @property
    def _filled_in(self) -> str:
        """The suffix that marks a row with filled-in cells. Plotly has no dotted shapes in 3D."""
        return "-open" if "z" in self._axes else "-open-dot"

    @cached_property
    def _density(self) -> Density | None:
        is_needed = len(self.points) > MAX_ROWS_DRAWN and "z" not in self._axes
        return Density.of(self.points) if is_needed else None

    @cached_property
    def _shapes(self) -> Markers | None:
        if self.shape is None or self.shape == self.colour:
            return None
        table, rows = self.analysis.table, self.analysis.matrix.rows
        return shape_markers(table, rows, self.shape, self.style, self._symbols)

    def _further_entries(self) -> list[LegendEntry]:
        """Return the entries for what the markers say besides their colour."""
        _, entries = self.style.translator.plain, list(self._shapes.entries if self._shapes else ())
        if self._is_filled(self.drawn).any():
            symbol = "circle" + self._filled_in
            entries.append(LegendEntry(_("Has filled-in cells"), self.style.ink, symbol))
        return entries

    def _legend_trace(self, entry: LegendEntry) -> Any:
        name = self.style.translator.plotly.escape(entry.name)
        return self._scatter(
            **dict.fromkeys(self._axes, (None,)),
            name=name,
            legendgroup=name,
            mode="markers",
            marker={"color": entry.colour, "symbol": entry.symbol, "size": 8},
        )

    def _is_filled(self, rows: NDArray[np.intp]) -> NDArray[np.bool_]:
        filled = self.analysis.matrix.filled
        return np.zeros(len(rows), bool) if filled is None else np.asarray(filled[rows].any(axis=1))

    def _hover_texts(self, rows: NDArray[np.intp]) -> list[str]:
        _ = self.style.translator.plotly
        names = row_titles(self.analysis.table, self.analysis.matrix.rows[rows], self.label, _)
        lines = [[f"<b>{_.escape(name)}</b>" for name in names]]
        for column, markers in ((self.colour, self.colours), (self.shape, self._shapes)):
            if column is None or markers is None or (cells := markers.cells) is None:
                continue
            if isinstance(cells, Groups):
                texts = {code: _.name(cells.names[code]) for code in set(cells.codes[rows]) - {-1}}
                values = [texts.get(code, "–") for code in cells.codes[rows]]
            else:
                values = ["–" if np.isnan(value) else _.number(value) for value in cells[rows]]
            title = _.name(column)
            lines.append([f"{title}: {value}" for value in values])
        return ["<br>".join(parts) for parts in zip(*lines, strict=True)]

    def _symbol(self, rows: NDArray[np.intp], plain: str) -> Any:
        symbol: Any = plain
        if (shapes := self._shapes) is not None:
            symbol = np.array([entry.symbol for entry in shapes.entries], object)[
                shapes.codes[rows]
            ]
        filled = self._is_filled(rows)
        if "z" in self._axes:
            filled &= np.asarray(symbol != OTHER_SHAPE)  # which has no open form there
        return np.where(filled, symbol + self._filled_in, symbol) if filled.any() else symbol

    def _markers(self, rows: NDArray[np.intp], code: int) -> Any:
        style, entry, numbers = self.style, self.colours.entries[code], self.colours.numbers
        size = max(marker_size(len(self.points)), MIN_MARKER_SIZE) / (len(self._axes) - 1)
        marker = {"color": entry.colour, "size": size, "symbol": self._symbol(rows, entry.symbol)}
        if numbers is not None and code == 0:
            colour_bar = style.colour_bar(style.short_name(self.colour or ""))
            if dates := self.colours.date_range:
                texts = list(map(style.translator.plotly.escape, dates.values()))
                colour_bar |= {"tickvals": list(dates), "ticktext": texts}
                marker |= {"cmin": min(dates), "cmax": max(dates)}
            marker |= {"color": numbers[rows], "colorscale": style.gradient, "colorbar": colour_bar}
        coordinates = "; ".join(f"%{{{axis}:.3~r}}" for axis in self._axes)
        name = style.translator.plotly.escape(entry.name)
        return self._scatter(
            **dict(zip(self._axes, self.points[rows].T, strict=True)),
            name=name,
            legendgroup=name,
            legendrank=code,
            showlegend=bool(name),
            mode="markers",
            marker=marker,
            # For the whole trace: an opacity on each marker doubles the browser's work.
            opacity=0.85,
            customdata=self.analysis.matrix.rows[rows],
            hovertext=np.array(self._hover_texts(rows), dtype=object),
            hovertemplate=f"%{{hovertext}}<br>({coordinates})<extra></extra>",
        )
