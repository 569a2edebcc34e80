"""Rows as markers, in two or three dimensions."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_lens.present.charts.density import Density
from pca_lens.present.charts.points import (
    MOST_ROWS_DRAWN,
    Groups,
    colouring,
    groups_of,
    rows_to_draw,
)
from pca_lens.present.charts.style import BLUE, GREY, GROUP_SYMBOLS, ChartStyle

SYMBOLS_3D = ("circle", "square", "diamond")
OTHER_SHAPE = "cross"
GROUP_NAME_LENGTH = 18
MOST_GROUPS_UNDER_A_TITLE = 4

Layer = tuple[NDArray[np.intp], str, dict[str, Any]]
"""Rows, their name in the legend if any, and their marker."""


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
    def colours(self) -> Groups | Floats | None:
        return colouring(self.analysis, self.colour)

    @property
    def groups(self) -> Groups | None:
        return self.colours if isinstance(self.colours, Groups) else None

    @cached_property
    def drawn(self) -> NDArray[np.intp]:
        if self._density is None:
            return rows_to_draw(self.points, self.groups)
        if self.colours is None and self._shapes is None:
            return np.sort(self._density.loneliest)
        return np.union1d(self._density.loneliest, rows_to_draw(self.points, self.groups))

    def row_names(self, rows: NDArray[np.intp]) -> list[str]:
        return self.names_at(self.analysis.matrix.rows[rows])

    def names_at(self, positions: NDArray[np.intp]) -> list[str]:
        """Of any rows of the table."""
        if self.label is None:
            return self.analysis.table.row_names(positions)
        labels = groups_of(self.analysis.table.frame[self.label].iloc[positions])
        return ["–" if code < 0 else labels.names[code] for code in labels.codes]

    def traces(self) -> list[Any]:
        layers = self._layers()
        traces = [self._markers(*layer) for layer in layers]
        if keys := self._further_keys():
            # Plotly's key would copy a trace's first point, so each gets a key of its own.
            keys[:0] = [(name, marker) for rows, name, marker in layers if name and len(rows)]
            nowhere = dict.fromkeys(self._axes, (None,))
            traces = [trace.update(showlegend=False) for trace in traces] + [
                self._scatter(
                    **nowhere,
                    name=name,
                    legendgroup=name,
                    mode="markers",
                    marker=marker | {"size": 8},
                )
                for name, marker in keys
            ]
        if self._density is not None:
            traces.insert(0, self._density.trace(BLUE if self.colours is None else GREY))
        return traces

    def figure(self, traces: list[Any], **layout: Any) -> go.Figure:
        """With the legend that these traces need."""
        style, groups = self.style, self.groups
        # A title indents every line of a long legend, and on screen the sidebar names the column.
        has_title = groups and (style.on_paper or len(groups.names) <= MOST_GROUPS_UNDER_A_TITLE)
        return style.figure(
            traces,
            showlegend=any(trace.showlegend is not False for trace in traces),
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
        if self.groups is not None and len(self.groups.named) < len(self.groups.names):
            text = _(
                "The {shown} largest of {total} groups are told apart.",
                shown=len(self.groups.named),
                total=len(self.groups.names),
            )
            notes.append(text)
        return notes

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
        """What marks a row with filled-in cells. Plotly has no dotted shapes in 3D."""
        return "-open" if "z" in self._axes else "-open-dot"

    @cached_property
    def _density(self) -> Density | None:
        is_needed = len(self.points) > MOST_ROWS_DRAWN and "z" not in self._axes
        return Density.of(self.points) if is_needed else None

    @cached_property
    def _shapes(self) -> Groups | None:
        if self.shape is None or self.shape == self.colour:
            return None
        return groups_of(self.analysis.table.frame[self.shape].iloc[self.analysis.matrix.rows])

    def _layers(self) -> list[Layer]:
        _ = self.style.translator.plotly
        drawn, colours = self.drawn, self.colours
        if colours is None:
            return [(drawn, "", {"color": self.style.group_colour(0)})]
        if isinstance(colours, Groups):
            layers, blank = self._group_layers(colours), colours.codes[drawn] < 0
        else:
            blank = np.isnan(colours[drawn])
            scale = {
                "color": colours[drawn[~blank]],
                "colorscale": ["#d0d0d0", "#000000"] if self.style.greyscale else "Viridis",
                "colorbar": self.style.colour_bar(self.style.short_name(self.colour or "")),
            }
            layers = [(drawn[~blank], "", scale)]
        if blank.any():
            layers.append((drawn[blank], _("(no value)"), {"color": GREY, "symbol": "square"}))
        return layers

    def _group_layers(self, groups: Groups) -> list[Layer]:
        _ = self.style.translator.plotly
        codes, named = groups.codes[self.drawn], groups.named
        symbols = self._symbols if self._shapes is None else ("circle",)
        names = self.style.short_names([groups.names[code] for code in named], GROUP_NAME_LENGTH)
        layers: list[Layer] = [
            (
                self.drawn[codes == code],
                names[order],
                {"color": self.style.group_colour(order), "symbol": symbols[order % len(symbols)]},
            )
            for order, code in enumerate(named)
        ]
        rest = self.drawn[(codes >= 0) & ~np.isin(codes, named)]
        if len(rest):
            layers.insert(0, (rest, _("Other groups"), {"color": GREY}))
        return layers

    def _further_keys(self) -> list[tuple[str, dict[str, Any]]]:
        """For what the markers say besides their colour."""
        _, style = self.style.translator.plotly, self.style
        keys = []
        if (shapes := self._shapes) is not None:
            named = shapes.largest(len(self._symbols))
            column = style.short_name(self.shape or "", GROUP_NAME_LENGTH)
            names = style.short_names([shapes.names[code] for code in named], GROUP_NAME_LENGTH)
            keys = [(f"{column}: {it}", self._symbols[at]) for at, it in enumerate(names)]
            if not np.isin(shapes.codes, named).all():
                keys.append((f"{column}: " + _("other"), OTHER_SHAPE))
        if self._is_filled(self.drawn).any():
            keys.append((_("Has filled-in cells"), "circle" + self._filled_in))
        return [(name, {"color": style.ink, "symbol": symbol}) for name, symbol in keys]

    def _is_filled(self, rows: NDArray[np.intp]) -> NDArray[np.bool_]:
        filled = self.analysis.matrix.filled
        return np.zeros(len(rows), bool) if filled is None else np.asarray(filled[rows].any(axis=1))

    def _hover_texts(self, rows: NDArray[np.intp]) -> list[str]:
        _ = self.style.translator.plotly
        names = self.row_names(rows)
        if self.analysis.table.schema.label is None and self.label is None:
            prefix = _("Row")
            names = [f"{prefix} {name}" for name in names]
        lines = [[f"<b>{_.escape(name)}</b>" for name in names]]
        for column, found in ((self.colour, self.colours), (self.shape, self._shapes)):
            if column is None or found is None:
                continue
            if isinstance(found, Groups):
                texts = {code: _.name(found.names[code]) for code in set(found.codes[rows]) - {-1}}
                values = [texts.get(code, "–") for code in found.codes[rows]]
            else:
                values = ["–" if np.isnan(value) else _.number(value) for value in found[rows]]
            title = _.name(column)
            lines.append([f"{title}: {value}" for value in values])
        return ["<br>".join(parts) for parts in zip(*lines, strict=True)]

    def _symbol(self, rows: NDArray[np.intp], plain: str) -> Any:
        symbol: Any = plain
        if (shapes := self._shapes) is not None:
            named = shapes.largest(len(self._symbols))
            by_code = np.full(len(shapes.names) + 1, OTHER_SHAPE, object)
            by_code[named] = self._symbols[: len(named)]
            symbol = by_code[shapes.codes[rows]]
        filled = self._is_filled(rows)
        if "z" in self._axes:
            filled &= np.asarray(symbol != OTHER_SHAPE)  # which has no open form there
        return np.where(filled, symbol + self._filled_in, symbol) if filled.any() else symbol

    def _markers(self, rows: NDArray[np.intp], name: str, marker: dict[str, Any]) -> Any:
        size = np.interp(len(self.points), [50, 400, 3000, 10_000], [9, 6.5, 4, 3])
        coordinates = "; ".join(f"%{{{axis}:.3~r}}" for axis in self._axes)
        symbol = self._symbol(rows, marker.get("symbol", "circle"))
        return self._scatter(
            **dict(zip(self._axes, self.points[rows].T, strict=True)),
            name=name,
            legendgroup=name,
            showlegend=bool(name),
            mode="markers",
            marker=marker | {"size": size / 2 if "z" in self._axes else size, "symbol": symbol},
            # For the whole trace: an opacity on each marker doubles the browser's work.
            opacity=0.85,
            customdata=self.analysis.matrix.rows[rows],
            hovertext=np.array(self._hover_texts(rows), dtype=object),
            hovertemplate=f"%{{hovertext}}<br>({coordinates})<extra></extra>",
        )
