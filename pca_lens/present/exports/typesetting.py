"""Wrapping a figure's text to its width, and making the figure tall enough to hold it all.

Plotly wraps nothing, and takes the room for long text from the plot or cuts the text off.
Lengths are in the chart's pixels. Text comes and goes escaped for Plotly.
"""

import html
import math
import re
import textwrap
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from pca_lens.present.charts.labels import KEY
from pca_lens.present.charts.names import text_width
from pca_lens.present.charts.style import FONT_SIZE
from pca_lens.present.escape import for_plotly

LINE = 1.3 * FONT_SIZE
GAP = 6
LEGEND_SYMBOL, COLOUR_BAR = 44, 50
NAMES_SHARE = 0.38
"""Of the figure's width, for the names of a chart's rows."""
MAX_LEVEL_LINES = 4
"""Names along the horizontal axis that need more lines are turned upright."""
MIN_UPRIGHT_LENGTH, SCENE_TITLE_LENGTH = 90, 130
SCENE_DISTANCE = 1.2


def axes_of(chart: go.Figure, letter: str) -> list[Any]:
    return [chart.layout[name] for name in chart.layout if re.fullmatch(rf"{letter}axis\d*", name)]


def make_room(chart: go.Figure, width: int, height: int, title: str) -> int:
    """Wrap the chart's text and add a `title`, in place. Return the height that it then needs."""
    layout, margin = chart.layout, chart.layout.margin
    plot_height = height - margin.t - margin.b
    if layout.yaxis.ticktext:
        names = layout.yaxis.ticktext = _wrap_all(layout.yaxis.ticktext, NAMES_SHARE * width)
        margin.l = _widest(names) + 2 * GAP + _height(layout.yaxis.title.text)
        plot_height = max(plot_height, len(names) * (max(map(_height, names)) + GAP / 2))
    margin.l += max((_wrap_title(axis, plot_height) for axis in axes_of(chart, "y")), default=0)
    plot_width = width - margin.l - margin.r
    for trace in chart.select_traces(lambda trace: "marker.colorscale" in trace):
        if trace.marker.colorscale:
            bar = trace.marker.colorbar
            plot_width -= COLOUR_BAR + _wrap_title(bar, plot_height) + _widest(bar.ticktext or ())
    for axis in axes_of(chart, "x"):
        more = _wrap_title(axis, plot_width) + _wrap_names_across(axis, plot_width)
        margin["t" if axis.side == "top" else "b"] += more
    if layout.scene.xaxis.title.text:
        _fit_scene(chart)
    if layout.showlegend:
        margin.t = max(margin.t, _wrap_legend(chart, plot_width) + GAP)
    if title:
        text = _wrap(title, 0.85 * width)
        layout.title = {"text": text, "font": {"size": FONT_SIZE, "weight": 600}, "x": 0.5}
        margin.t += _height(text) + 2 * GAP
    for key in chart.select_annotations({"name": KEY}):
        text = "<br>".join(_wrap_all(key.text.split("<br>"), width - 2 * GAP))
        key.update(text=text, align="left", showarrow=False, xref="paper", yref="paper", x=0, y=0)
        key.update(xanchor="left", yanchor="top", xshift=GAP - margin.l, yshift=-margin.b)
        margin.b += _height(text) + 2 * GAP
    height = math.ceil(plot_height + margin.t + margin.b)
    if title:
        layout.title.y = 1 - (GAP + FONT_SIZE) / height
    return height


def _fit_scene(chart: go.Figure) -> None:
    """Step back from a 3D plot, whose titles may lie outside it. Long ones go into a key."""
    scene = chart.layout.scene
    scene.camera.eye = {letter: SCENE_DISTANCE * scene.camera.eye[letter] for letter in "xyz"}
    titles = {letter: scene[f"{letter}axis"].title for letter in "xyz"}
    if _widest([title.text for title in titles.values()]) > SCENE_TITLE_LENGTH:
        key = "<br>".join(f"{letter}: {title.text}" for letter, title in titles.items())
        chart.add_annotation(name=KEY, text=key)
        for letter, title in titles.items():
            title.text = letter


def _wrap_title(holder: Any, length: float) -> float:
    """Wrap the title of an axis or a colour bar, and return the room that its new lines take."""
    if not holder.title.text:
        return 0
    start, end = getattr(holder, "domain", None) or (0, 1)
    holder.title.text = _wrap(holder.title.text, length * (end - start))
    return _height(holder.title.text) - LINE


def _wrap_names_across(axis: Any, length: float) -> float:
    """Set an axis's names level if their words fit, else upright. Return the room that they add."""
    if not (names := axis.ticktext):
        return 0
    each, size = length / len(names), axis.tickfont.size or FONT_SIZE
    level = _wrap_all(names, each - GAP / 2)
    words_fit = _widest([word for name in names for word in name.split()]) <= each - GAP / 2
    if not axis.tickangle and words_fit and max(map(_height, level)) <= MAX_LEVEL_LINES * LINE:
        axis.update(ticktext=level, tickangle=0)
        return max(map(_height, level)) - LINE
    room = MIN_UPRIGHT_LENGTH
    while max(map(_height, upright := _wrap_all(names, room))) > max(each - GAP / 2, LINE):
        room += room // 8
    size = min(size, max(each, 1))
    axis.update(ticktext=upright, tickangle=-90, tickfont_size=size)
    return float(_widest(upright) * size / FONT_SIZE + GAP)


def _wrap_legend(chart: go.Figure, length: float) -> float:
    """Wrap the legend's entries, let them run on in rows, and return its height."""
    legend, filled, rows = chart.layout.legend, 0.0, [0.0]
    traces = [trace for trace in chart.data if trace.showlegend is not False and trace.name]
    for trace in sorted(traces, key=lambda trace: trace.legendrank is None):
        # Only groups run on. Other entries are set in columns as wide as the widest.
        trace.legendgroup = trace.legendgroup or trace.name
        trace.name = _wrap(trace.name, length - LEGEND_SYMBOL)
        width = LEGEND_SYMBOL + _widest([trace.name])
        if filled + width > length:
            filled, rows = 0, [*rows, 0]
        filled, rows[-1] = filled + width, max(rows[-1], _height(trace.name) + GAP)
    # Without the maximum, a tall legend would get a scroll bar.
    legend.update(traceorder="grouped", maxheight=10_000)
    if len(rows) > 1 or filled + _widest([legend.title.text or ""]) > length:
        legend.title.side = "top"
        _wrap_title(legend, length - GAP)
        rows.append(_height(legend.title.text))
    return sum(rows) + GAP


def _wrap(text: str, length: float) -> str:
    plain = html.unescape(text)
    if (width := text_width(plain)) <= length:
        return text
    for characters in range(max(int(len(plain) * length / width), 0) + 4, 0, -1):
        lines = textwrap.wrap(plain, characters)
        if max(map(text_width, lines)) <= length:
            break
    return "<br>".join(map(for_plotly, lines))


def _wrap_all(texts: Sequence[str], length: float) -> list[str]:
    return [_wrap(text, length) for text in texts]


def _widest(texts: Sequence[str]) -> float:
    lines = (line for text in texts for line in text.split("<br>"))
    return max((text_width(html.unescape(line)) for line in lines), default=0)


def _height(text: str | None) -> float:
    return LINE * (text.count("<br>") + 1) if text else 0
