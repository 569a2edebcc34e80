"""The rows on two or three components."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.notices import N_, Share
from pca_lens.choices import View
from pca_lens.present.charts.chart import Chart
from pca_lens.present.charts.cloud import Cloud
from pca_lens.present.charts.plane import plane_figure
from pca_lens.present.charts.points import colour_column
from pca_lens.present.charts.style import CLEAR, GREY, ChartStyle, component_title

FLAT = 10
"""When one axis spreads this many times as far as the other, the rows look like a line."""
OBLIQUE = N_("Promax axes are correlated, so distances and angles in this chart are not true.")


def is_oblique(analysis: Analysis, components: tuple[int, ...]) -> bool:
    return analysis.axes.rotation == "promax" and min(components) < analysis.kept


def shown_components(analysis: Analysis, view: View) -> tuple[int, ...]:
    """Distinct components that exist, from 0, as near to the view's wish as possible."""
    total = analysis.axes.total
    wishes = (view.x, view.y, view.z)[: min(3 if view.three_d else 2, total)]
    shown: list[int] = []
    for wish in wishes:
        candidates = (wish - 1, 0, 1, 2)
        shown.append(next(c for c in candidates if 0 <= c < total and c not in shown))
    return tuple(shown)


def projection_chart(analysis: Analysis, view: View, style: ChartStyle) -> Chart:
    _, axes = style.translator, analysis.axes
    components = shown_components(analysis, view)
    points = analysis.scores(max(components) + 1)[:, components]
    if len(components) == 1:
        rank = np.argsort(np.argsort(points[:, 0], kind="stable")) + 1
        return _line_chart(_cloud(analysis, np.column_stack([points, rank]), view, style))

    cloud = _cloud(analysis, points, view, style)
    share = Share(axes.shares[list(components)].sum())
    if len(components) == 3:
        figure, details = _space(cloud, components, view), list[str]()
        notes = [_("These three axes show {share} of the variance.", share=share)]
    else:
        figure, details = plane_figure(cloud, components, view)
        notes = [_("This plane shows {share} of the variance.", share=share)]
    spreads = axes.spreads[list(components)]
    if is_oblique(analysis, components):
        notes = [_(OBLIQUE)]
    elif view.stretch:
        notes.append(_("The axes are stretched, so distances and angles are not true."))
    elif spreads.max() > FLAT * spreads.min() and not style.on_paper:
        notes.append(_("Drawn to scale. To see more, stretch the axes under “Show”."))
    return Chart(figure, (*notes, *details, *cloud.notes()))


def _cloud(analysis: Analysis, points: Floats, view: View, style: ChartStyle) -> Cloud:
    table = analysis.table
    shape, label = (name if name in table.roles else None for name in (view.shape, view.label))
    return Cloud(analysis, points, colour_column(table, view.colour), style, shape, label)


def _line_chart(cloud: Cloud) -> Chart:
    style, name = cloud.style, cloud.analysis.axes.names[0]
    _ = style.translator.plotly
    order = _("Rows, in order of {component}", component=name)
    figure = cloud.figure(
        cloud.traces(),
        xaxis=style.axis(component_title(cloud.analysis, 0, _), zeroline=True),
        yaxis=style.axis(order, showticklabels=False, showgrid=False),
    )
    _ = style.translator
    note = _("The rows lie on one line: one component holds all the variance.")
    return Chart(figure, (note, *cloud.notes()))


def _space(cloud: Cloud, components: tuple[int, ...], view: View) -> go.Figure:
    style, reach = cloud.style, np.ptp(cloud.points, axis=0)
    # A thin axis shows more than its rows need, or its ticks would pile up.
    spans = 1.05 * (reach if view.stretch else np.maximum(reach, reach.max() / 2))
    middles = cloud.points.min(axis=0) + reach / 2
    scene: dict[str, Any] = {
        f"{axis}axis": {
            "title": {"text": component_title(cloud.analysis, component, style.translator.plotly)},
            "range": [middle - span / 2, middle + span / 2],
            "backgroundcolor": CLEAR,
            "gridcolor": GREY,
            "nticks": 5,
        }
        for axis, component, middle, span in zip("xyz", components, middles, spans, strict=True)
    }
    ratio = dict(zip("xyz", np.ones(3) if view.stretch else spans / spans.max(), strict=True))
    camera = {"eye": {"x": 1.55, "y": 1.55, "z": 0.8}, "center": {"z": -0.15}}
    return cloud.figure(
        cloud.traces(),
        scene=scene | {"aspectmode": "manual", "aspectratio": ratio, "camera": camera},
        margin_l=0,
        margin_r=0,
        margin_b=0,
    )
