"""The correlation circle: each column's correlations with two components."""

from dataclasses import replace

import plotly.graph_objects as go

from pca_core.analysis import Analysis
from pca_lens.present.charts.arrows import Arrows
from pca_lens.present.charts.chart import Chart
from pca_lens.present.charts.labels import Labeller, Plot, along_arrows
from pca_lens.present.charts.projection import OBLIQUE, is_oblique
from pca_lens.present.charts.style import BLUE, GREY, ChartStyle, component_title

MOST_ARROWS = 14
EDGE = 1.4


def circle_chart(analysis: Analysis, components: tuple[int, ...], style: ChartStyle) -> Chart:
    _ = style.translator
    arrows = Arrows.of(analysis, components, MOST_ARROWS, style)
    names, tips = arrows.names, arrows.tips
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
    x_title, y_title = (component_title(analysis, c, style.translator.plotly) for c in components)
    square = {"range": [-EDGE, EDGE], "zeroline": True, "constrain": "domain", "dtick": 0.5}
    circle = {"type": "circle", "x0": -1, "y0": -1, "x1": 1, "y1": 1}
    figure = style.figure(
        [hovers, *arrows.traces(style)],
        xaxis=style.axis(x_title, fixedrange=True, **square),
        yaxis=style.axis(y_title, fixedrange=True, scaleanchor="x", **square),
        shapes=[circle | {"line": {"color": GREY, "width": 1}}],
        annotations=arrows.annotations(labeller, BLUE, reach=12),
    )
    reading = _(
        "A column near the circle is well shown by this plane. Among those, arrows that "
        "point the same way rise together."
    )
    first = _(OBLIQUE) if is_oblique(analysis, components) else reading
    return Chart(figure, (first, *arrows.notes(analysis, style)))
