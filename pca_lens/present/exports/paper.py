"""Any chart as a printed figure: so many millimetres wide, with text of so many points.

Charts are drawn in pixels with one size of text. A figure is given the number of pixels at which
that text, scaled to the figure's width, has the size that was asked for.
"""

import json
import re
from dataclasses import dataclass
from typing import Any

import plotly.graph_objects as go
from PIL import ImageColor

from pca_lens.choices.export import ChartWords, ExportView
from pca_lens.present.charts.style import FONT_SIZE
from pca_lens.present.escape import for_plotly
from pca_lens.present.exports.typesetting import axes_of, make_room

MM_PER_INCH, POINTS_PER_INCH = 25.4, 72
FONT = "Arial, Helvetica, 'Liberation Sans', sans-serif"
MAX_PIXELS = 60_000_000
"""Browsers give up on much larger canvases, so a tall figure gets a lower resolution."""
_LUMINANCE = (0.2126, 0.7152, 0.0722)
_COLOUR = re.compile(r"#[0-9a-fA-F]{6}|rgba?\((\d+), ?(\d+), ?(\d+)(, ?[\d.]+)?\)")


@dataclass(frozen=True)
class Figure:
    """A chart that is ready for a browser to draw."""

    json: str
    caption: str
    width: int
    height: int
    """Both in the chart's own pixels."""
    width_mm: float
    asked_dpi: int

    @property
    def height_mm(self) -> float:
        return self.width_mm * self.height / self.width

    @property
    def dpi(self) -> int:
        square_inches = self.width_mm * self.height_mm / MM_PER_INCH**2
        return min(self.asked_dpi, int((MAX_PIXELS / square_inches) ** 0.5))

    @property
    def pixels(self) -> tuple[int, int]:
        """The width and height of its PNG and TIFF."""
        dots = self.dpi / MM_PER_INCH
        return round(self.width_mm * dots), round(self.height_mm * dots)

    @property
    def scale(self) -> float:
        """The scale to draw at. A browser rounds down, so it aims at the last pixel's middle."""
        return (self.pixels[0] + 0.5) / self.width


def pixel_width(view: ExportView) -> int:
    return round(view.width / MM_PER_INCH * POINTS_PER_INCH / view.font_size * FONT_SIZE)


def for_print(
    chart: go.Figure, caption: str, size: tuple[int, int], view: ExportView, words: ChartWords
) -> Figure:
    """Restyle the `chart` in place for paper: on white, with axis lines and ticks."""
    width, height = size
    chart.update_layout(paper_bgcolor="white", plot_bgcolor="white", font_family=FONT)
    _rule_axes(chart, view.grid)
    has_legend_on_top = chart.layout.showlegend and chart.layout.legend.orientation == "h"
    if not view.legend:
        chart.update_layout(showlegend=False, margin={"t": 12} if has_legend_on_top else {})
    for axis, name in (("xaxis", words.x), ("yaxis", words.y)):
        if name:
            holder = chart.layout.scene if chart.layout.scene.xaxis.title.text else chart.layout
            holder[axis].title.text = for_plotly(name)
    height = make_room(chart, width, height, for_plotly(words.title))
    chart.update_layout(width=width, height=height)
    content = json.loads(chart.to_json())
    content = _in_grey(content) if view.greyscale else content
    text = json.dumps(content, separators=(",", ":"), ensure_ascii=False)
    return Figure(text, caption, width, height, view.width, view.dpi)


def _rule_axes(chart: go.Figure, grid: bool) -> None:
    # Plotly draws no axis lines once a trace has a zorder, so their order does that job.
    chart.data = sorted(chart.data, key=lambda trace: getattr(trace, "zorder", None) or 0)
    chart.update_traces(zorder=None, selector=lambda trace: "zorder" in trace)
    for axis in (*axes_of(chart, "x"), *axes_of(chart, "y")):
        axis.showgrid, axis.minor.showgrid = grid and axis.showgrid, grid and axis.minor.showgrid
        axis.title.font.size = FONT_SIZE
        # A matrix, whose names need neither, says so with empty ticks.
        if axis.ticks != "":
            ticks = "" if axis.showticklabels is False else "outside"
            axis.update(showline=True, linecolor="black", ticks=ticks, ticklen=4, tickcolor="black")


def _in_grey(part: Any, is_colour: bool = False) -> Any:
    """Turn colours grey, only under keys that hold colours: a group may be called #ff0000."""
    if isinstance(part, dict):
        return {
            key: _in_grey(value, key.endswith(("color", "colorscale", "colors", "colorway")))
            for key, value in part.items()
        }
    if isinstance(part, list):
        return [_in_grey(value, is_colour) for value in part]
    if is_colour and isinstance(part, str) and (found := _COLOUR.fullmatch(part)):
        channels = found.groups()[:3] if found[1] else ImageColor.getrgb(part)
        grey = round(
            sum(int(channel) * weight for channel, weight in zip(channels, _LUMINANCE, strict=True))
        )
        return f"rgba({grey},{grey},{grey}{found[4] or ',1'})"
    return part
