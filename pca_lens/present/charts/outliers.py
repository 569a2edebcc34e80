"""T² against Q: how far each row lies within the kept components, and how far off them."""

from typing import Any

import numpy as np
import pandas as pd

from pca_core.analysis import Analysis
from pca_core.diagnostics import excess, odd_distances, outlier_limits, row_residual
from pca_lens.present.charts.chart import Chart
from pca_lens.present.charts.cloud import Cloud
from pca_lens.present.charts.labels import Labeller, Plot
from pca_lens.present.charts.points import row_labels, rows_to_draw
from pca_lens.present.charts.style import FAINT, GREY, VERMILION, ChartStyle

LEVELS = (0.95, 0.99)
MAX_LABELS = 10


def outlier_chart(
    analysis: Analysis,
    distances: pd.DataFrame,
    colour: str | None,
    style: ChartStyle,
    level: float = LEVELS[0],
) -> Chart:
    """`distances` has t2 and q by row; those beyond the limit at `level` are named.

    With no Q, rows are spread by their place in the table.
    """
    _ = style.translator
    limits = [outlier_limits(analysis.axes, each) for each in LEVELS]
    has_q = analysis.kept < analysis.axes.total
    upward = distances["q"] if has_q else distances.index + 1
    cloud = Cloud(analysis, np.column_stack([distances["t2"], upward]), colour, style)
    odd = odd_distances(analysis)
    odd_points = np.column_stack([odd["t2"], odd["q"] if has_q else odd.index + 1])
    corner = np.maximum(
        np.vstack([cloud.points, odd_points]).max(axis=0), [limits[-1].t2 or 0, limits[-1].q or 0]
    )
    right, top = corner * 1.1
    plot = Plot(
        (-0.02 * right, right), (-0.02 * top, top), style.plot_height if style.on_paper else 320
    )

    lines = []
    for each, limit, hue, dash in zip(
        LEVELS, limits, (GREY, style.ink), ("dash", "solid"), strict=True
    ):
        if limit.t2 is None:
            continue
        path: list[tuple[Any, Any]] = [(limit.t2, 0), (limit.t2, top), (None, None)]
        if limit.q is not None:
            path += [(0, limit.q), (right, limit.q)]
        lines.append(
            {
                "x": [x for x, _y in path],
                "y": [y for _x, y in path],
                "name": _("{level} limit", level=_.formatted(each, ".0%")),
                "mode": "lines",
                "line": {"color": hue, "width": 1.25, "dash": dash},
                "hoverinfo": "skip",
            }
        )

    multiples = excess(distances, outlier_limits(analysis.axes, level)).to_numpy()
    furthest = np.argsort(-multiples)[: min(MAX_LABELS, int((multiples > 1).sum()))]
    labeller = Labeller(plot, style, cloud.points[cloud.drawn])
    labels = labeller.place(cloud.points[furthest], cloud.row_names(furthest), reach=3)
    if len(odd):
        drawn = rows_to_draw(odd_points)
        names = row_labels(analysis.table, odd.index.to_numpy()[drawn], None)
        labeller = Labeller(plot, style, odd_points[drawn])
        labels = labeller.place(odd_points[drawn][:MAX_LABELS], names[:MAX_LABELS], reach=3)
        lines.append(
            {
                "x": odd_points[drawn, 0],
                "y": odd_points[drawn, 1],
                "name": _("Set aside as odd"),
                "mode": "markers",
                "marker": {"color": VERMILION, "symbol": "x", "size": 8},
                "customdata": odd.index.to_numpy()[drawn],
                "hovertext": list(map(_.plotly.escape, names)),
                "hovertemplate": "<b>%{hovertext}</b><br>(%{x:.3~r}; %{y:.3~r})<extra></extra>",
            }
        )
    y_title = _("Q: distance off the kept components") if has_q else _("Row")
    figure = style.figure(
        [*cloud.traces(), *lines],
        xaxis=style.axis(_("T²: distance within the kept components"), range=plot.x_range),
        yaxis=style.axis(y_title, range=plot.y_range),
        annotations=labels,
        showlegend=True,
        dragmode="zoom",
    )
    # Why there is no limit at all is the verdict, which stands beside the chart.
    notices = limits[0].notices if limits[0].t2 else ()
    if odd_rows := analysis.matrix.odd:
        notices += odd_rows.notices(analysis.table, analysis.model)[1:]
    return Chart(figure, (*map(_.say, notices), *cloud.notes()))


def residual_chart(analysis: Analysis, position: int, style: ChartStyle) -> Chart | None:
    """What the kept components leave of one spectrum; None unless the columns lie along an axis."""
    _ = style.translator
    variables = analysis.axes.variables
    positions = variables.positions[variables.on_axis]
    if not len(positions) or analysis.kept == analysis.axes.total:
        return None
    residual, usual = (values[variables.on_axis] for values in row_residual(analysis, position))
    band = {
        "x": np.concatenate([positions, positions[::-1]]),
        "y": 2 * np.concatenate([usual, -usual[::-1]]),
        "name": _("±2 standard deviations of all rows"),
        "mode": "none",
        "fill": "toself",
        "fillcolor": FAINT,
        "hoverinfo": "skip",
    }
    line = {
        "x": positions,
        "y": residual,
        "name": style.short_name(analysis.table.row_names([position])[0]),
        "mode": "lines",
        "line": {"color": style.group_colour(0), "width": 1.75},
        "hovertemplate": "%{x}: %{y:.3~g}<extra></extra>",
    }
    figure = style.figure(
        [band, line],
        xaxis=style.axis(_("Wavelength or position")),
        yaxis=style.axis(_("Residual"), zeroline=True),
        showlegend=True,
    )
    note = _("The residual is what the kept components leave of this row, as it was prepared.")
    return Chart(figure, (note,))
