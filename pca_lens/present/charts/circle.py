"""The correlation circle: each column's correlations with two components."""

import plotly.graph_objects as go

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_lens.present.charts.chart import Chart
from pca_lens.present.charts.labels import Labeller, Plot, along_arrows, arrow
from pca_lens.present.charts.loadings import leading_columns, strongest_note
from pca_lens.present.charts.style import BLUE, GREY, ChartStyle, component_title

MOST_ARROWS = 14
EDGE = 1.4


def plane_columns(
    analysis: Analysis, components: tuple[int, ...], count: int
) -> tuple[list[str], Floats]:
    """The columns that shape a plane most, and their correlations with its axes."""
    columns = leading_columns(analysis.axes.loadings[:, components], count)
    names = [analysis.matrix.columns[column] for column in columns]
    return names, analysis.axes.correlations[columns][:, components]


def circle_chart(analysis: Analysis, components: tuple[int, ...], style: ChartStyle) -> Chart:
    _ = style.translator
    names, tips = plane_columns(analysis, components, MOST_ARROWS)
    plot = Plot((-EDGE, EDGE), (-EDGE, EDGE), height=370, is_square=True)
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
        [hovers],
        xaxis=style.axis(x_title, fixedrange=True, **square),
        yaxis=style.axis(y_title, fixedrange=True, scaleanchor="x", **square),
        shapes=[circle | {"line": {"color": GREY, "width": 1}}],
        annotations=[
            *(arrow(tip, BLUE) for tip in tips),
            *Labeller(plot, style, along_arrows(tips)).place(tips, names, reach=12, bold=True),
        ],
    )
    notes = [
        _(
            "A column near the circle is well shown by this plane. Among those, arrows that "
            "point the same way rise together."
        )
    ]
    if len(names) < len(analysis.matrix.columns):
        notes.append(strongest_note(len(names), len(analysis.matrix.columns), style))
    return Chart(figure, tuple(notes))
