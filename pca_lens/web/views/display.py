"""How charts and tables reach the page."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pca_lens.present.charts.chart import Chart
from pca_lens.present.charts.style import ChartStyle
from pca_lens.present.escape import for_grid
from pca_lens.present.tables import with_text_escaped
from pca_lens.present.translator import Translator
from pca_lens.web.components import screen_is_narrow

# Formatting is done cell by cell, so a larger table shows its numbers as they are.
MAX_FORMATTED_CELLS = 20_000


def show_chart(chart: Chart | go.Figure, name: str, height: int, **options: Any) -> Any:
    """Show a chart. `name` is what a screen reader says, and that of the saved picture."""
    if not isinstance(chart, Chart):
        chart = Chart(chart)
    # Otherwise the browser draws it at a default height first, and then again.
    chart.figure.layout.height = height
    config = {
        "toImageButtonOptions": {"format": "svg", "filename": name},
        "modeBarButtonsToRemove": ["zoomIn2d", "zoomOut2d", "autoScale2d"],
        # A touch screen would keep the toolbar over the chart for good.
        "displayModeBar": False if screen_is_narrow() else "hover",
    }
    event = st.plotly_chart(chart.figure, height=height, config=config, alt=name, **options)
    if chart.notes:
        st.caption(chart.caption)
    return event


def selected_rows(event: Any) -> list[int]:
    """Return the table positions of the points selected in a chart."""
    rows = (point.get("customdata") for point in event["selection"]["points"])
    return [row for row in rows if isinstance(row, int)]


def show_frame(
    frame: pd.DataFrame,
    translator: Translator,
    written: Callable[[float], str] | None = None,
    by_column: Mapping[str, Callable[[float], str]] | None = None,
    **options: Any,
) -> Any:
    """Show a table whose numbers are in the translator's language, and still sort as numbers."""
    frame = with_text_escaped(frame, for_grid)
    # A person's column may share a name with one of ours, and a grid needs them to differ.
    repeats = frame.columns.to_series().groupby(level=0).cumcount()
    frame = frame.set_axis([name + " " * n for name, n in repeats.items()], axis=1)
    shown = frame
    if frame.size <= MAX_FORMATTED_CELLS:
        numbers = frame.select_dtypes("floating").columns
        shown = frame.style.format(na_rep="").format(
            written or translator.number, subset=numbers, na_rep=""
        )
        for name, write in (by_column or {}).items():
            shown = shown.format(write, subset=[name], na_rep="")
    if screen_is_narrow():
        # A touch screen keeps the grid's toolbar in view, over whatever stands above it.
        st.space("small")
    return st.dataframe(shown, hide_index=True, placeholder="", **options)


def show_cut(listed: int, total: int, translator: Translator) -> None:
    """Say so when only the start of a list is shown."""
    _ = translator
    if listed < total:
        st.caption(_("{first} to {last} of {total}", first=1, last=listed, total=total))


def card(
    title: str | None, fill: bool = False, hint: str | None = None
) -> tuple[DeltaGenerator, DeltaGenerator]:
    """Return a bordered block and its title row, where controls may join the title.

    With `fill`, it is as tall as the column that holds it.
    """
    block = st.container(border=True, gap="xsmall", height="stretch" if fill else "content")
    row = block.container(horizontal=True, vertical_alignment="center", gap="xsmall")
    if title is not None:
        row.header(title, anchor=False, help=hint, width="stretch")
    return block, row


def side_by_side(style: ChartStyle, left: int = 1, right: int = 1) -> list[DeltaGenerator]:
    """Return two columns of these proportions, or one above the other on a narrow screen."""
    return [st.container(), st.container()] if style.narrow else list(st.columns([left, right]))
