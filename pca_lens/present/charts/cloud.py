"""Rows as markers, in two or three dimensions."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_lens.present.charts.points import (
    ON_PAPER,
    ON_SCREEN,
    Groups,
    colouring,
    group_colour,
    rows_to_draw,
)
from pca_lens.present.charts.style import BLUE, GREY, GROUP_SYMBOLS, ChartStyle

SYMBOLS_3D = ("circle", "square", "diamond")

Layer = tuple[NDArray[np.intp], str, dict[str, Any]]
"""Rows, their name in the legend if any, and their marker."""


@dataclass(frozen=True, eq=False)
class Cloud:
    """One point for each analysed row. Markers carry their row's position in the table."""

    analysis: Analysis
    points: Floats
    colour: str | None
    style: ChartStyle

    @cached_property
    def colours(self) -> Groups | Floats | None:
        return colouring(self.analysis, self.colour)

    @property
    def groups(self) -> Groups | None:
        return self.colours if isinstance(self.colours, Groups) else None

    @cached_property
    def drawn(self) -> NDArray[np.intp]:
        return rows_to_draw(
            self.points, self.groups, ON_PAPER if self.style.on_paper else ON_SCREEN
        )

    def row_names(self, rows: NDArray[np.intp]) -> list[str]:
        return self.analysis.table.row_names(self.analysis.matrix.rows[rows])

    def traces(self) -> list[Any]:
        _ = self.style.translator.plotly
        layers = self._layers()
        traces = [self._markers(*layer) for layer in layers]
        if not self._is_filled(self.drawn).any():
            return traces
        # Plotly's key would copy a trace's first point, hollow or not, so each gets its own.
        keys = [(name, marker) for rows, name, marker in layers if name and len(rows)]
        keys.append((_("Has filled-in cells"), {"color": GREY, "symbol": "circle-open"}))
        nowhere = dict.fromkeys("xyz"[: self.points.shape[1]], (None,))
        return [trace.update(showlegend=False) for trace in traces] + [
            self._scatter(**nowhere, name=name, legendgroup=name, mode="markers", marker=marker)
            for name, marker in keys
        ]

    @property
    def _scatter(self) -> Any:
        return go.Scatter3d if self.points.shape[1] == 3 else go.Scatter

    def _layers(self) -> list[Layer]:
        _ = self.style.translator.plotly
        drawn, colours = self.drawn, self.colours
        if colours is None:
            return [(drawn, "", {"color": BLUE})]
        if isinstance(colours, Groups):
            layers, blank = self._group_layers(colours), colours.codes[drawn] < 0
        else:
            blank = np.isnan(colours[drawn])
            scale = {
                "color": colours[drawn[~blank]],
                "colorscale": "Viridis",
                "colorbar": self.style.colour_bar(self.style.short_name(self.colour or "")),
            }
            layers = [(drawn[~blank], "", scale)]
        if blank.any():
            layers.append((drawn[blank], _("(no value)"), {"color": GREY, "symbol": "square"}))
        return layers

    def notes(self) -> list[str]:
        _ = self.style.translator
        notes = []
        if len(self.drawn) < len(self.points):
            notes.append(
                _(
                    "Drawn: a sample of {shown} of {total} rows that keeps the extreme rows and "
                    "every group. The numbers use all rows.",
                    shown=len(self.drawn),
                    total=len(self.points),
                )
            )
        if self.groups is not None and len(self.groups.named) < len(self.groups.names):
            notes.append(
                _(
                    "The {shown} largest of {total} groups have a colour of their own.",
                    shown=len(self.groups.named),
                    total=len(self.groups.names),
                )
            )
        return notes

    def _group_layers(self, groups: Groups) -> list[Layer]:
        _ = self.style.translator.plotly
        codes, named = groups.codes[self.drawn], groups.named
        symbols = SYMBOLS_3D if self.points.shape[1] == 3 else GROUP_SYMBOLS
        layers: list[Layer] = [
            (
                self.drawn[codes == code],
                self.style.short_name(groups.names[code]),
                {"color": group_colour(order), "symbol": symbols[order % len(symbols)]},
            )
            for order, code in enumerate(named)
        ]
        rest = self.drawn[(codes >= 0) & ~np.isin(codes, named)]
        if len(rest):
            layers.insert(0, (rest, _("Other groups"), {"color": GREY}))
        return layers

    def _is_filled(self, rows: NDArray[np.intp]) -> NDArray[np.bool_]:
        filled = self.analysis.matrix.filled
        return np.zeros(len(rows), bool) if filled is None else np.asarray(filled[rows].any(axis=1))

    def _hover_texts(self, rows: NDArray[np.intp]) -> list[str]:
        _ = self.style.translator.plotly
        names = self.row_names(rows)
        if self.analysis.table.schema.label is None:
            prefix = _("Row")
            names = [f"{prefix} {name}" for name in names]
        texts = [f"<b>{_.escape(name)}</b>" for name in names]
        if self.colours is None:
            return texts
        if isinstance(self.colours, Groups):
            groups = self.colours
            values = [
                "–" if code < 0 else _.name(groups.names[code]) for code in groups.codes[rows]
            ]
        else:
            values = ["–" if np.isnan(value) else _.number(value) for value in self.colours[rows]]
        column = _.name(self.colour or "")
        return [f"{text}<br>{column}: {value}" for text, value in zip(texts, values, strict=True)]

    def _markers(self, rows: NDArray[np.intp], name: str, marker: dict[str, Any]) -> Any:
        is_3d = self.points.shape[1] == 3
        size = np.interp(len(self.drawn), [50, 400, 3000], [9, 7, 4]) * (0.5 if is_3d else 1)
        symbol = marker.get("symbol", "circle")
        filled = self._is_filled(rows)
        if filled.any():
            symbol = np.where(filled, f"{symbol}-open", symbol)
        axes = "xyz"[: self.points.shape[1]]
        coordinates = "; ".join(f"%{{{axis}:.3~r}}" for axis in axes)
        return self._scatter(
            **dict(zip(axes, self.points[rows].T, strict=True)),
            name=name,
            legendgroup=name,
            showlegend=bool(name),
            mode="markers",
            marker=marker | {"size": size, "symbol": symbol},
            # For the whole trace: an opacity on each marker doubles the browser's work.
            opacity=0.85,
            customdata=self.analysis.matrix.rows[rows],
            hovertext=np.array(self._hover_texts(rows), dtype=object),
            hovertemplate=f"%{{hovertext}}<br>({coordinates})<extra></extra>",
        )
