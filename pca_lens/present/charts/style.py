"""What all charts share: palette, frame and the wording of axes."""

from __future__ import annotations  # naming go.Figure would load most of Plotly

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.colors import hex_to_rgb, sequential

from pca_core.arrays import Floats
from pca_core.axes import Axes
from pca_core.notices import Share
from pca_lens.present.charts.names import shortened_apart, wrapped
from pca_lens.present.translator import Translator

# Okabe and Ito's hues, which stay apart with the common kinds of colour blindness.
BLUE, ORANGE, GREEN, VERMILION = "#1b7fc4", "#e69f00", "#009e73", "#d55e00"
PURPLE = "#8a6bd1"
GROUP_COLOURS = (BLUE, ORANGE, GREEN, "#cc79a7", "#56b4e9", VERMILION, "#b5a912", PURPLE)
# Shape repeats what colour says, for print and for readers who see no difference.
GROUP_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "triangle-down")
# Four, so that with five shapes no two of the first twenty groups look alike.
GROUP_GREYS = ("#111111", "#a6a6a6", "#595959", "#808080")
GREY = "#8b95a3"
FAINT = "rgba(139,149,163,0.38)"
GRID = "rgba(139,149,163,0.16)"
CLEAR = "rgba(0,0,0,0)"
FONT_SIZE = 12
NARROW_PLOT, WIDE_PLOT = 270, 380


@dataclass(frozen=True)
class ChartStyle:
    """Whom a chart is drawn for."""

    translator: Translator
    dark: bool = False
    plot_width: int = WIDE_PLOT
    """The least width in pixels that a plot will get; labels are fitted to it."""
    plot_height: int = 300
    on_paper: bool = False
    greyscale: bool = False
    labelled_rows: tuple[int, ...] | None = None
    """Positions in the table; None leaves it to the view."""
    labelled_columns: tuple[str, ...] | None = None
    """The columns that get an arrow; None for the strongest."""
    name_lines: int = 1
    """How many lines a long name may take before it is cut."""
    whole_names: bool = False
    """No name is cut. Those outside the plot are left on one line, for the page to wrap."""

    @property
    def narrow(self) -> bool:
        return self.plot_width < WIDE_PLOT and not self.on_paper

    @property
    def in_markdown(self) -> ChartStyle:
        """For a chart whose notes go into Markdown."""
        return replace(self, translator=self.translator.markdown)

    @property
    def ink(self) -> str:
        return "#d5dce5" if self.dark else "#333f4f"

    @property
    def ground(self) -> str:
        return "#10151c" if self.dark else "#ffffff"

    @property
    def veil(self) -> str:
        """Behind a label that may lie over points."""
        return translucent(self.ground, 0.7)

    @property
    def diverging(self) -> list[str]:
        """Mild enough at both ends for one colour of text to read on every cell."""
        if self.greyscale:
            return ["#ffffff", "#cbcbcb", "#8c8c8c"]
        return ["#a8560c", "#1c2430", "#1b69ad"] if self.dark else ["#ec8b30", "#f8f9fb", "#4a9fdf"]

    @property
    def gradient(self) -> list[str]:
        """The colours for a column of numbers, from low to high."""
        return ["#d0d0d0", "#000000"] if self.greyscale else list(sequential.Viridis)

    def short_name(self, name: str, length: int | None = None) -> str:
        return self.translator.plotly.escape(self.short_texts([name], length)[0])

    def short_texts(self, names: Sequence[str], length: int | None = None) -> list[str]:
        """Shorten names that stand together, so that they stay apart. They are not escaped."""
        full = [self.translator.plain.name(name) for name in names]
        return full if self.whole_names else shortened_apart(full, length or self.plot_width // 14)

    def short_names(self, names: Sequence[str], length: int | None = None) -> list[str]:
        """Return `short_texts` for Plotly, on up to `name_lines` lines of this length."""
        length = length or self.plot_width // 14
        texts = self.short_texts(names, length * self.name_lines)
        return [self.broken(text, length) for text in texts]

    def broken(self, text: str, length: int) -> str:
        """Return plain text for Plotly, in lines of about this length."""
        lines = wrapped(text, length) if self.name_lines > 1 else [text]
        return "<br>".join(map(self.translator.plotly.escape, lines))

    def group_colour(self, order: int) -> str:
        palette = GROUP_GREYS if self.greyscale else GROUP_COLOURS
        return palette[order % len(palette)]

    def axis(self, title: str = "", **options: Any) -> dict[str, Any]:
        font = {"size": FONT_SIZE, "color": self.ink}
        return {
            # Even without text, the standoff takes room.
            "title": {
                "text": title,
                "font": font | {"size": FONT_SIZE + 1},
                "standoff": 8 if title else 0,
            },
            "tickfont": font,
            "automargin": True,
            # On a small screen a finger on a chart should scroll the page.
            "fixedrange": self.narrow,
            "showgrid": True,
            "gridcolor": GRID,
            "zeroline": False,
            "zerolinecolor": FAINT,
            "exponentformat": "power",
        } | options

    def figure(self, traces: list[Any], **layout: Any) -> go.Figure:
        return go.Figure(traces, self.layout(**layout))

    def layout(self, **layout: Any) -> dict[str, Any]:
        font = {"size": FONT_SIZE, "color": self.ink}
        top = 42 if layout.get("showlegend") else 10
        frame = {
            "template": {},
            "font": font,
            "separators": self.translator.marks,
            # Room for ordinary ticks, titles and one line of legend. Plotly adds more when it
            # must, but only by drawing the chart again.
            "margin": {"l": 58, "r": 10 if self.narrow else 22, "t": top, "b": 50, "pad": 2},
            "paper_bgcolor": CLEAR,
            "plot_bgcolor": CLEAR,
            "hovermode": "closest",
            "modebar": {
                "orientation": "v",
                "bgcolor": CLEAR,
                "color": GREY,
                "activecolor": self.ink,
            },
            "showlegend": False,
            "legend": {
                "orientation": "h",
                "x": 0,
                "y": 1,
                "yanchor": "bottom",
                "tracegroupgap": 0,
                "font": font,
                "title": {"font": font, "side": "left"},
            },
        }
        return frame | layout

    def colour_bar(self, title: str = "") -> dict[str, Any]:
        font = {"size": FONT_SIZE, "color": self.ink}
        title_at_side = {"text": title, "side": "right", "font": font}
        return {"title": title_at_side, "tickfont": font, "thickness": 10, "outlinewidth": 0}


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = hex_to_rgb(colour)
    return f"rgba({red},{green},{blue},{opacity})"


def component_name(index: int) -> str:
    return f"PC{index + 1}"


def colours_along(scale: Sequence[str], fractions: Floats) -> list[str]:
    """Return the colours at these fractions, from 0 to 1, of the way along a scale."""
    channels, stops = np.transpose(list(map(hex_to_rgb, scale))), np.linspace(0, 1, len(scale))
    mixed = np.transpose([np.interp(fractions, stops, channel) for channel in channels])
    return [f"#{red:02x}{green:02x}{blue:02x}" for red, green, blue in mixed.round().astype(int)]


def component_titles(axes: Axes, index: int, translator: Translator) -> tuple[str, str]:
    """Return an axis's title for when it is kept, and for when it is not."""
    _, name, share = translator, axes.names[index], Share(axes.shares[index])
    dropped = _("{component} ({share}, not kept)", component=name, share=share)
    return f"{_.escape(name)} ({_.number(share)})", dropped


def component_title(axes: Axes, index: int, translator: Translator) -> str:
    return component_titles(axes, index, translator)[index >= axes.kept]
