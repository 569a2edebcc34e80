"""The scores over time, and one unit's path on the projection."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import NDArray

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.notices import N_
from pca_core.preparation import Timeline
from pca_lens.present.charts.chart import Chart
from pca_lens.present.charts.cloud import Cloud
from pca_lens.present.charts.points import row_labels
from pca_lens.present.charts.style import BLUE, GREY, ORANGE, ChartStyle, component_title
from pca_lens.present.translator import Translator

WHOLE_SERIES = "*"
"""The name of the one unit of a table that is no panel."""
MAX_PANELS = 3
MAX_POINTS = 6_000
MAX_UNITS_LISTED = 500
MAX_ARROWHEADS = 60
PANEL_GAP = 0.06
GAP_STEPS = 10
"""A line breaks where so many of the usual steps in time pass without a row."""


def unit_rows(analysis: Analysis) -> dict[str, NDArray[np.intp]]:
    """Return each unit's name, and its rows of the matrix in the order of time."""
    whole = analysis.timeline
    if whole is None or len(whole.repeats):
        return {}
    rows = analysis.matrix.rows
    series = [places for places in whole.take(rows).series if len(places) > 1][:MAX_UNITS_LISTED]
    firsts = rows[[places[0] for places in series]]
    labels = [row_labels(analysis.table, firsts, column) for column in whole.within]
    names = map(", ".join, zip(*labels, strict=True)) if labels else [WHOLE_SERIES]
    return dict(zip(names, series, strict=False))


def unit_titles(analysis: Analysis, translator: Translator) -> dict[str, str]:
    """Return the choices of a path, with "" for none; nothing if no path can be drawn."""
    _ = translator.plain
    titles = {
        name: _("All rows") if name == WHOLE_SERIES else _.name(name)
        for name in unit_rows(analysis)
    }
    return {"": _("(nothing)"), **titles} if titles else {}


def path_traces(cloud: Cloud, unit: str | None) -> tuple[list[dict[str, Any]], list[str]]:
    """Return a line through a unit's rows with its first and last time, and a note on it."""
    analysis, style = cloud.analysis, cloud.style
    rows = unit_rows(analysis).get(unit) if unit else None
    if rows is None or analysis.timeline is None:
        return [], []
    _, time = style.translator, analysis.timeline.time
    times = row_labels(analysis.table, analysis.matrix.rows[rows[[0, -1]]], time)
    points = cloud.points[rows[_evenly(len(rows), MAX_POINTS)]]
    has_heads, colour = len(points) <= MAX_ARROWHEADS, style.ink if style.greyscale else ORANGE
    common = {"hoverinfo": "skip", "showlegend": False}
    line = {
        "x": points[:, 0],
        "y": points[:, 1],
        "mode": "lines+markers" if has_heads else "lines",
        "line": {"color": colour, "width": 2 if has_heads else 0.75},
        "marker": {"symbol": "arrow", "angleref": "previous", "size": 9, "color": colour},
    }
    ends = {
        "x": points[[0, -1], 0],
        "y": points[[0, -1], 1],
        "mode": "markers+text",
        "marker": {"symbol": ["circle-open", "circle"], "size": 9, "color": colour},
        "text": [f"<b>{_.plotly.escape(text)}</b>" for text in times],
        "textposition": [f"{side} center" for side in _clear_sides(points[[0, -1], 1])],
        "textfont": {"color": style.ink},
    }
    text = N_("The line follows {unit} from {first} to {last}.")
    if unit == WHOLE_SERIES:
        text = N_("The line follows the rows from {first} to {last}.")
    return [line | common, ends | common], [_(text, unit=unit or "", first=times[0], last=times[1])]


def time_chart(
    analysis: Analysis, timeline: Timeline, unit: str | None, style: ChartStyle
) -> Chart:
    """Draw the leading axes one under the other, with a line for each unit and one picked out."""
    _, count = style.translator, min(analysis.axes.exported, MAX_PANELS)
    own, scores = timeline.take(analysis.matrix.rows), analysis.scores(count)
    picked = unit_rows(analysis).get(unit) if unit and timeline.within else None
    traces, layout, drawn = [], dict[str, Any](), 0
    for axis in range(count):
        suffix, top = str(axis + 1) * bool(axis), 1 - axis * (1 + PANEL_GAP) / count
        rows = thinned(own, scores[:, axis])
        drawn, colour = len(rows), BLUE if picked is None else GREY
        traces.append(series_line(own, rows, scores[:, axis], colour).update(yaxis=f"y{suffix}"))
        if picked is not None:
            line = series_line(
                own, picked[_evenly(len(picked), MAX_POINTS)], scores[:, axis], ORANGE
            )
            traces.append(line.update(yaxis=f"y{suffix}", line_width=2.5, opacity=1))
        domain = [max(top - (1 + PANEL_GAP) / count + PANEL_GAP, 0), top]
        title = component_title(analysis.axes, axis, _.plotly)
        layout[f"yaxis{suffix}"] = style.axis(title, domain=domain, zeroline=True, nticks=5)
    bottom = f"y{count}" if count > 1 else "y"
    layout["xaxis"] = style.axis(style.short_name(timeline.time or ""), anchor=bottom)
    notes = [_("Each line is one {unit}.", unit=timeline.within)] if timeline.within else []
    if picked is not None:
        notes.append(_("The thick one is {unit}.", unit=unit or ""))
    if drawn < len(own.order):
        notes.append(_("Drawn: {shown} of {total} rows.", shown=drawn, total=len(own.order)))
    return Chart(style.figure(traces, showlegend=False, **layout), tuple(notes))


def series_line(
    timeline: Timeline, rows: NDArray[np.intp], scores: Floats, colour: str
) -> go.Scatter:
    """Join each unit's rows. Rows that share their times have no order, and stay points."""
    times, is_joined = timeline.times[rows], not len(timeline.repeats)
    steps = np.diff(times)
    is_break = np.diff(timeline.units[rows]) != 0
    if is_joined and not is_break.all():
        is_break |= steps > GAP_STEPS * np.quantile(steps[~is_break], 0.9)
    breaks = np.flatnonzero(is_break) + 1
    times = np.insert(times, breaks, times[breaks])
    return go.Scatter(
        x=pd.to_datetime(times, unit="s").astype(str).to_numpy() if timeline.are_dates else times,
        y=np.insert(scores[rows], breaks, np.nan),
        mode="lines" if is_joined else "markers",
        line={"color": colour, "width": 1.25},
        marker={"color": colour, "size": 4},
        opacity=0.5 if timeline.within or not is_joined else 1,
        hovertemplate="%{x}: %{y:.3~r}<extra></extra>",
    )


def thinned(timeline: Timeline, scores: Floats) -> NDArray[np.intp]:
    """Return the rows to draw: each stretch's extremes in long series, or else some units."""
    order = timeline.order
    if len(order) <= MAX_POINTS:
        return order
    if len(order) / len(timeline.series) <= MAX_POINTS / 20:
        units = _evenly(len(timeline.series), MAX_POINTS * len(timeline.series) // len(order))
        return np.concatenate([timeline.series[unit] for unit in units])
    stretches = pd.Series(scores[order]).groupby(
        np.arange(len(order)) * MAX_POINTS // 2 // len(order)
    )
    return np.asarray(order[np.union1d(stretches.idxmin(), stretches.idxmax())])


def _evenly(count: int, most: int) -> NDArray[np.intp]:
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


def _clear_sides(heights: Floats) -> tuple[str, str]:
    return ("top", "bottom") if heights[0] > heights[1] else ("bottom", "top")
