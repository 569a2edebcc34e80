"""The rows on two or three components."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.axes import Axes
from pca_core.notices import N_, Share
from pca_lens.choices import View
from pca_lens.present.charts.chart import Chart
from pca_lens.present.charts.cloud import Cloud
from pca_lens.present.charts.plane import plane_figure
from pca_lens.present.charts.points import colour_column
from pca_lens.present.charts.style import CLEAR, GREY, ChartStyle, component_title
from pca_lens.present.translator import Translator

FLAT = 10
"""When one axis spreads this many times as far as the other, the rows look like a line."""
RANK_TITLE = N_("Rows, in order of {component}")
ON_ONE_LINE = N_("The rows lie on one line: one component holds all the variance.")
OBLIQUE = N_("Promax axes are correlated, so distances and angles in this chart are not true.")


def is_oblique(axes: Axes, components: tuple[int, ...]) -> bool:
    return axes.rotation == "promax" and min(components) < axes.kept


def shown_components(axes: Axes, view: View) -> tuple[int, ...]:
    """Return distinct components that exist, from 0, as near to the view's wish as possible."""
    wishes = (view.x, view.y, view.z)[: min(3 if view.three_d else 2, axes.total)]
    shown: list[int] = []
    for wish in wishes:
        candidates = (wish - 1, 0, 1, 2)
        shown.append(next(c for c in candidates if 0 <= c < axes.total and c not in shown))
    return tuple(shown)


def projection_chart(analysis: Analysis, view: View, style: ChartStyle) -> Chart:
    _, axes = style.translator, analysis.axes
    components = shown_components(axes, view)
    points = analysis.scores(max(components) + 1)[:, components]
    if len(components) == 1:
        points = np.column_stack([points, ranks(points[:, 0])])
        return _line_chart(cloud_of(analysis, points, view, style))
    cloud = cloud_of(analysis, points, view, style)
    if len(components) == 3:
        figure, details = _space(cloud, components, view), list[str]()
    else:
        figure, details = plane_figure(cloud, components, view)
    notes = [share_note(axes, components, _), *scale_note(axes, components, view, style)]
    return Chart(figure, (*notes, *details, *cloud.notes()))


def ranks(scores: Floats) -> Floats:
    """Return what stands on the second axis when there is only one component."""
    return np.argsort(np.argsort(scores, kind="stable")).astype(np.float64) + 1


def share_note(axes: Axes, components: tuple[int, ...], translator: Translator) -> str:
    """Say how much of all the variance these axes show."""
    _, share = translator, Share(axes.shares[list(components)].sum())
    if is_oblique(axes, components):
        return _(OBLIQUE)
    if len(components) == 3:
        return _("These three axes show {share} of the variance.", share=share)
    return _("This plane shows {share} of the variance.", share=share)


def kept_share_note(
    axes: Axes, components: tuple[int, ...], kept: int, translator: Translator
) -> str:
    """Say how much of what `kept` components keep lies on these axes."""
    _, shown = translator, [component for component in components if component < kept]
    share = Share(min(axes.shares[shown].sum() / axes.model.cumulative[kept - 1], 1))
    if is_oblique(axes, components):
        return _(OBLIQUE)
    if len(components) == 2:
        return _("This plane shows {share} of what is kept.", share=share)
    return _("These axes show {share} of what is kept.", share=share)


def scale_note(axes: Axes, components: tuple[int, ...], view: View, style: ChartStyle) -> list[str]:
    _, spreads = style.translator, axes.spreads[list(components)]
    if is_oblique(axes, components):
        return []
    if view.stretch:
        return [_("The axes are stretched, so distances and angles are not true.")]
    if spreads.max() > FLAT * spreads.min() and not style.on_paper:
        return [_("Drawn to scale. To see more, stretch the axes under “Options”.")]
    return []


def cloud_of(analysis: Analysis, points: Floats, view: View, style: ChartStyle) -> Cloud:
    table = analysis.table
    shape, label = (name if name in table.roles else None for name in (view.shape, view.label))
    return Cloud(analysis, points, colour_column(table, view.colour), style, shape, label)


def _line_chart(cloud: Cloud) -> Chart:
    style, name = cloud.style, cloud.analysis.axes.names[0]
    _ = style.translator.plotly
    order = _(RANK_TITLE, component=name)
    figure = cloud.figure(
        cloud.traces(),
        xaxis=style.axis(component_title(cloud.analysis.axes, 0, _), zeroline=True),
        yaxis=style.axis(order, showticklabels=False, showgrid=False),
    )
    _ = style.translator
    return Chart(figure, (_(ON_ONE_LINE), *cloud.notes()))


def _space(cloud: Cloud, components: tuple[int, ...], view: View) -> go.Figure:
    style, reach = cloud.style, np.ptp(cloud.points, axis=0)
    # A thin axis shows more than its rows need, or its ticks would pile up.
    spans = 1.05 * (reach if view.stretch else np.maximum(reach, reach.max() / 2))
    middles = cloud.points.min(axis=0) + reach / 2
    scene: dict[str, Any] = {
        f"{axis}axis": {
            "title": {
                "text": component_title(cloud.analysis.axes, component, style.translator.plotly)
            },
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
