"""New rows on the axes of a fitted model."""

import plotly.graph_objects as go

from pca_core.arrays import Floats
from pca_core.axes import Axes
from pca_core.fitted import Placed
from pca_core.notices import Share
from pca_lens.present.charts.chart import Chart
from pca_lens.present.charts.points import rows_to_draw
from pca_lens.present.charts.style import BLUE, FAINT, VERMILION, ChartStyle
from pca_lens.present.new_rows import parts

MAX_LABELS = 5


def new_rows_chart(
    axes: Axes, placed: Placed, fitted_scores: Floats | None, style: ChartStyle
) -> Chart:
    """A model with one component has no PC2, so Q goes upward instead."""
    _ = style.translator
    titles = [
        f"{style.short_name(axes.names[index])} ({style.translator.plotly.number(Share(share))})"
        for index, share in enumerate(axes.shares[:2])
    ]
    has_plane = len(titles) == 2
    table, (scores, distances) = placed.table, parts(placed)
    every = distances.assign(
        across=scores.iloc[:, 0], upward=scores.iloc[:, 1] if has_plane else distances["q"]
    )
    shown = every.iloc[rows_to_draw(every[["across", "upward", "q"]].to_numpy(float))]

    traces = []
    if fitted_scores is not None and has_plane:
        behind = fitted_scores[rows_to_draw(fitted_scores)]
        traces.append(
            go.Scatter(
                x=behind[:, 0],
                y=behind[:, 1],
                name=_("Fitted rows"),
                mode="markers",
                marker={"color": FAINT, "size": 6},
                hoverinfo="skip",
            )
        )
    kinds = [(False, _("New rows"), BLUE, "circle"), (True, _("Unlike the fit"), VERMILION, "x")]
    for unlike, name, colour, symbol in kinds:
        rows = shown[shown["unlike"] == unlike]
        traces.append(
            go.Scatter(
                x=rows["across"],
                y=rows["upward"],
                name=name,
                mode="markers+text" if unlike and len(rows) <= MAX_LABELS else "markers",
                textposition="top center",
                marker={"color": colour, "size": 9, "symbol": symbol, "opacity": 0.85},
                text=[style.translator.plotly.escape(row) for row in table.row_names(rows.index)],
                hovertemplate="<b>%{text}</b><br>(%{x:.3~r}; %{y:.3~r})<extra></extra>",
            )
        )
    y_title = titles[1] if has_plane else _("Q: distance off the kept components")
    figure = style.figure(
        traces,
        xaxis=style.axis(titles[0], zeroline=True),
        yaxis=style.axis(y_title, zeroline=True, scaleanchor="x" if has_plane else False),
        showlegend=True,
    )
    notes = [_("A row can look ordinary in this plane and still lie far off it.")]
    if len(shown) < len(every):
        notes.append(
            _("Drawn: a sample of {shown} of {total} rows.", shown=len(shown), total=len(every))
        )
    return Chart(figure, tuple(notes))
