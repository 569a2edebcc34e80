"""A matrix drawn as coloured cells, with its values where they fit."""

from __future__ import annotations  # naming go.Figure would load most of Plotly

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
import plotly.graph_objects as go

from pca_core.arrays import Floats
from pca_lens.present.charts.labels import CHARACTER_WIDTH
from pca_lens.present.charts.style import WIDE_PLOT, ChartStyle, colours_along

MAX_COLUMNS_WITH_VALUES = 14
CELL = 0.96
LEFT_BY_LONG_NAMES = 0.7
"""The share of the plot's width that the cells keep."""


def heatmap(
    values: Floats,
    rows: Sequence[str],
    columns: Sequence[str],
    style: ChartStyle,
    *,
    limit: float = 1.0,
    spec: str = ".2f",
    columns_on_top: bool = True,
) -> dict[str, Any]:
    """Return a figure as plain data. Colours diverge from zero and reach their ends at ±limit."""
    translator = style.translator.plotly
    cells = [translator.formatted(value, spec) for value in values.ravel()]
    hovers = [
        f"{translator.name(row)}<br>{translator.name(column)}: {cell}"
        for (row, column), cell in zip(product(rows, columns), cells, strict=True)
    ]
    has_values = len(columns) <= MAX_COLUMNS_WITH_VALUES // (
        2 if style.plot_width < WIDE_PLOT else 1
    )
    name_length = style.plot_width // (19 if len(columns) > 5 else 14)
    longest = max(map(len, style.short_texts(rows, name_length * style.name_lines)))
    # Pixels a character. Left to fit the text itself, Plotly makes it smaller than it need be.
    room = style.plot_width / (len(columns) * max(map(len, cells)))
    if style.whole_names and longest > name_length / 2:
        room *= LEFT_BY_LONG_NAMES
    down, across = np.indices(values.shape).reshape(2, -1)
    # Left to Plotly, each bar's colour would cost a console warning.
    colours = colours_along(style.diverging, (values.ravel() / limit + 1) / 2)
    # Bars, because Plotly's own heatmap is a bitmap even in SVG.
    trace = {
        "type": "bar",
        "base": across - CELL / 2,
        "x": np.full(values.size, CELL),
        "y": down,
        "width": CELL,
        "orientation": "h",
        "marker": {"color": colours, "line": {"width": 0}},
        "customdata": values.ravel(),
        "text": cells if has_values else None,
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "textfont": {
            "color": "white" if style.dark else "#0b1220",
            "size": 11 if room >= 12 else 10,
        },
        "constraintext": "none" if room >= 9 else "both",
        "hovertext": hovers,
        "hovertemplate": "%{hovertext}<extra></extra>",
    }

    def names_axis(names: Sequence[str], **options: Any) -> dict[str, Any]:
        # Positions, not categories: Plotly would merge equal names and sort numeric ones.
        return style.axis(
            tickvals=list(range(len(names))),
            ticktext=style.short_names(names, name_length),
            showgrid=False,
            fixedrange=True,
            ticks="",
            **options,
        )

    layout = style.layout(
        xaxis=names_axis(
            columns, side="top" if columns_on_top else "bottom", range=[-0.5, len(columns) - 0.5]
        ),
        yaxis=names_axis(rows, range=[len(rows) - 0.5, -0.5]),
        barmode="overlay",
    )
    if not columns_on_top:
        # Slanted the other way, the last name would pass the edge, and Plotly would drop it.
        layout["xaxis"]["autotickangles"] = [0, -45, -90]
    left = CHARACTER_WIDTH * min(longest, name_length) + 22
    layout["margin"] |= {"l": left, "t": 32 if columns_on_top else 10, "b": 4}
    key = [] if has_values else [_colour_key(limit, style).to_plotly_json()]
    return {"data": [trace, *key], "layout": layout}


def _colour_key(limit: float, style: ChartStyle) -> go.Scatter:
    scale = {
        "color": [-limit, limit],
        "colorscale": style.diverging,
        "colorbar": style.colour_bar(),
    }
    return go.Scatter(x=[None], y=[None], mode="markers", marker=scale)
