"""A matrix drawn as coloured cells, with its values where they fit."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from pca_lens.present.charts.style import Look

MOST_COLUMNS_WITH_VALUES = 14
# A size of text, and the pixels of plot that each character in a row of cells then needs.
TEXT_ROOM = ((11, 12), (10, 9))


def heatmap(
    values: NDArray[np.float64],
    rows: Sequence[str],
    columns: Sequence[str],
    look: Look,
    *,
    limit: float = 1.0,
    spec: str = ".2f",
    columns_on_top: bool = True,
) -> go.Figure:
    """Colours diverge from zero and reach their ends at ±limit."""
    voice = look.voice.plotly
    cells = [[voice.formatted(value, spec) for value in row] for row in values]
    hovers = [
        [f"{voice.name(row)}<br>{voice.name(column)}: {cell}"
         for column, cell in zip(columns, line, strict=True)]
        for row, line in zip(rows, cells, strict=True)
    ]  # fmt: skip
    has_values = len(columns) <= MOST_COLUMNS_WITH_VALUES // (2 if look.narrow else 1)
    # Left to fit the text itself, Plotly makes it smaller than low cells need.
    width = len(columns) * max(len(cell) for line in cells for cell in line)
    text_size = next((size for size, room in TEXT_ROOM if width * room <= look.plot_width), None)
    name_length = look.plot_width // 19 if len(columns) > 5 else None
    trace = go.Heatmap(
        z=values,
        zmin=-limit,
        zmax=limit,
        colorscale=look.diverging,
        showscale=not has_values,
        colorbar=look.colour_bar(),
        text=cells,
        texttemplate="%{text}" if has_values else "",
        textfont={"color": "white" if look.dark else "#0b1220", "size": text_size},
        hovertext=hovers,
        hovertemplate="%{hovertext}<extra></extra>",
        xgap=2,
        ygap=2,
    )

    def names_axis(names: Sequence[str], **options: Any) -> dict[str, Any]:
        # Positions, not categories: Plotly would merge equal names and sort numeric ones.
        return look.axis(
            tickvals=list(range(len(names))),
            ticktext=[look.short_name(name, name_length) for name in names],
            showgrid=False,
            fixedrange=True,
            ticks="",
            **options,
        )

    return look.figure(
        [trace],
        xaxis=names_axis(columns, side="top" if columns_on_top else "bottom"),
        yaxis=names_axis(rows, autorange="reversed"),
    )
