"""The correlation circle: each column's correlations with two components."""

from dataclasses import replace

import numpy as np
import plotly.graph_objects as go

from pca_core.analysis import Analysis
from pca_core.diagnostics import supplementary_correlations
from pca_lens.present.charts.arrows import Arrows
from pca_lens.present.charts.chart import Chart
from pca_lens.present.charts.labels import Labeller, Plot, along_arrows
from pca_lens.present.charts.projection import OBLIQUE, is_oblique
from pca_lens.present.charts.style import BLUE, GREY, ChartStyle, component_title

MAX_ARROWS = 14
EDGE = 1.4
FEW_ARROWS = 8
MIN_NAMED_LENGTH = 0.3
"""Among many, a short arrow's name would stand out where long ones end, and pass for one."""


def circle_chart(analysis: Analysis, components: tuple[int, ...], style: ChartStyle) -> Chart:
    _ = style.translator
    axes, beside = analysis.axes, supplementary_correlations(analysis, max(components) + 1)
    arrows = Arrows.of(axes, beside, components, MAX_ARROWS, style)
    names, tips = arrows.names, arrows.tips
    short = np.linalg.norm(tips, axis=1) < MIN_NAMED_LENGTH
    is_crowded = len(names) > FEW_ARROWS and style.labelled_columns is None
    shortest = MIN_NAMED_LENGTH if is_crowded and 0 < short.sum() < len(names) else 0.0
    side = min(style.plot_width, style.plot_height)
    plot = Plot((-EDGE, EDGE), (-EDGE, EDGE), height=side, is_to_scale=True)
    labeller = Labeller(plot, replace(style, plot_width=side), along_arrows(tips))
    hovers = go.Scatter(
        x=tips[:, 0],
        y=tips[:, 1],
        mode="markers",
        marker={"opacity": 0},
        hovertext=[style.translator.plotly.name(name) for name in names],
        hovertemplate="%{hovertext}<br>(%{x:.2f}; %{y:.2f})<extra></extra>",
    )
    x_title, y_title = (component_title(axes, c, style.translator.plotly) for c in components)
    square = {"range": [-EDGE, EDGE], "zeroline": True, "constrain": "domain", "dtick": 0.5}
    circle = {"type": "circle", "x0": -1, "y0": -1, "x1": 1, "y1": 1}
    figure = style.figure(
        [hovers, *arrows.traces(style)],
        xaxis=style.axis(x_title, fixedrange=True, **square),
        yaxis=style.axis(y_title, fixedrange=True, scaleanchor="x", **square),
        shapes=[circle | {"line": {"color": GREY, "width": 1}}],
        annotations=arrows.annotations(labeller, BLUE, reach=12, shortest_named=shortest),
    )
    reading = _(
        "A column near the circle is well shown by this plane. Among those, arrows that "
        "point the same way rise together."
    )
    first = _(OBLIQUE) if is_oblique(axes, components) else reading
    unnamed = (
        [_("Arrows shorter than {length} are not named.", length=shortest)] if shortest else []
    )
    return Chart(figure, (first, *arrows.notes(axes, style), *unnamed))
