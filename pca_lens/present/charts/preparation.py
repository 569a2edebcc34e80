"""The rows before and after their preparation: lines for spectra, box plots for samples."""

import numpy as np
import plotly.graph_objects as go

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.preparation import RowPreview, before_and_after
from pca_lens.present.charts.chart import Chart
from pca_lens.present.charts.style import ChartStyle, translucent

MAX_POINTS = 600
MAX_NAMED_BOXES = 24


def preparation_charts(analysis: Analysis, style: ChartStyle) -> tuple[Chart, Chart]:
    before, after = before_and_after(analysis.matrix)
    return _chart(before, analysis, style), _chart(after, analysis, style)


def _chart(profiles: RowPreview, analysis: Analysis, style: ChartStyle) -> Chart:
    _ = style.translator
    notes = []
    variables = analysis.table.variables.select(profiles.columns)
    if variables.on_axis.all():
        figure = _lines(profiles, variables.positions, style)
    else:
        figure = _boxes(profiles, style)
        notes.append(
            _("Each box holds the middle half of a row's values; whiskers reach 5% and 95%.")
        )
        if profiles.spans_magnitudes:
            notes.append(_("The axis is logarithmic, so any zeros are not counted."))
    if len(profiles.names) < (total := len(analysis.matrix.rows)):
        notes.append(
            _("Drawn: a sample of {shown} of {total} rows.", shown=len(profiles.names), total=total)
        )
    return Chart(figure, tuple(notes))


def _lines(profiles: RowPreview, positions: Floats, style: ChartStyle) -> go.Figure:
    drawn = slice(None, None, -(-len(positions) // MAX_POINTS))
    line = {"color": translucent(style.group_colour(0), 0.45), "width": 1}
    traces = [
        go.Scatter(
            x=positions[drawn],
            y=row[drawn],
            mode="lines",
            line=line,
            name=style.translator.plotly.escape(name),
            hoverinfo="name+x+y",
        )
        for name, row in zip(profiles.names, profiles.values, strict=True)
    ]
    return style.figure(traces, xaxis=style.axis(tickformat="~f"), yaxis=style.axis())


def _boxes(profiles: RowPreview, style: ChartStyle) -> go.Figure:
    _ = style.translator.plotly
    logarithmic, places = profiles.spans_magnitudes, np.arange(len(profiles.names))
    parts = ("lowerfence", "q1", "median", "q3", "upperfence")
    boxes = go.Box(
        x=places,
        **dict(zip(parts, profiles.quantiles(logarithmic), strict=True)),
        line={"color": style.group_colour(0), "width": 1.25},
        hoverinfo="y",
    )
    rows = style.axis(_("Rows"), showticklabels=False, showgrid=False)
    if len(places) <= MAX_NAMED_BOXES:
        rows = style.axis(
            tickvals=places, ticktext=style.short_names(profiles.names, 14), showgrid=False
        )
    values = style.axis(type="log", dtick=1) if logarithmic else style.axis()
    return style.figure([boxes], xaxis=rows, yaxis=values)
