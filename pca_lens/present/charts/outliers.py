"""T² against Q: how far each row lies within the kept components, and how far off them."""

from typing import Any

import numpy as np
import pandas as pd

from pca_core.analysis import Analysis
from pca_core.diagnostics import outlier_limits
from pca_core.fitted import Limits
from pca_lens.present.charts.chart import Chart
from pca_lens.present.charts.cloud import Cloud
from pca_lens.present.charts.labels import Labeller, Plot
from pca_lens.present.charts.style import GREY, ChartStyle

LEVELS = (0.95, 0.99)
MOST_LABELS = 10


def excess(distances: pd.DataFrame, limits: Limits) -> pd.Series:
    """Each row's larger distance, as a multiple of its limit."""
    return np.maximum(
        distances["t2"] / (limits.t2 or np.inf), distances["q"] / (limits.q or np.inf)
    )


def outlier_chart(
    analysis: Analysis, distances: pd.DataFrame, colour: str | None, style: ChartStyle
) -> Chart:
    """`distances` has t2 and q by row. With no Q, rows are spread by their place in the table."""
    _ = style.translator
    limits = [outlier_limits(analysis, level) for level in LEVELS]
    has_q = analysis.kept < len(analysis.model.eigenvalues)
    upward = distances["q"] if has_q else distances.index + 1
    cloud = Cloud(analysis, np.column_stack([distances["t2"], upward]), colour, style)
    corner = np.maximum(cloud.points.max(axis=0), [limits[-1].t2 or 0, limits[-1].q or 0])
    right, top = corner * 1.1
    plot = Plot((-0.02 * right, right), (-0.02 * top, top), height=320)

    lines = []
    for level, limit, hue, dash in zip(
        LEVELS, limits, (GREY, style.ink), ("dash", "solid"), strict=True
    ):
        path: list[tuple[Any, Any]] = []
        if limit.t2 is not None:
            path += [(limit.t2, 0), (limit.t2, top), (None, None)]
        if limit.q is not None:
            path += [(0, limit.q), (right, limit.q)]
        lines.append(
            {
                "x": [x for x, _y in path],
                "y": [y for _x, y in path],
                "name": _("{level} limit", level=_.formatted(level, ".0%")),
                "mode": "lines",
                "line": {"color": hue, "width": 1.25, "dash": dash},
                "hoverinfo": "skip",
            }
        )

    multiples = excess(distances, limits[0]).to_numpy()
    furthest = np.argsort(-multiples)[: min(MOST_LABELS, int((multiples > 1).sum()))]
    labeller = Labeller(plot, style, cloud.points[cloud.drawn])
    labels = labeller.place(cloud.points[furthest], cloud.row_names(furthest), reach=3)
    y_title = _("Q: distance off the kept components") if has_q else _("Row")
    figure = style.figure(
        [*cloud.traces(), *lines],
        xaxis=style.axis(_("T²: distance within the kept components"), range=plot.x_range),
        yaxis=style.axis(y_title, range=plot.y_range),
        annotations=labels,
        showlegend=True,
        dragmode="zoom",
    )
    return Chart(figure, (*(_.say(notice) for notice in limits[0].notices), *cloud.notes()))
