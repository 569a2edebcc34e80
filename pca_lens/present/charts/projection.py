"""The rows on two or three components, with arrows, labels and ellipses."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.diagnostics import ellipse
from pca_core.notices import Share
from pca_lens.choices import View
from pca_lens.present.charts.chart import Chart
from pca_lens.present.charts.circle import plane_columns
from pca_lens.present.charts.cloud import Cloud
from pca_lens.present.charts.labels import Labeller, Plot, along_arrows, arrow
from pca_lens.present.charts.points import colour_column, group_colour
from pca_lens.present.charts.style import (
    CLEAR,
    ChartStyle,
    component_name,
    component_title,
    translucent,
)

MOST_ARROWS = 8
LAST_IN_LEGEND = 2000
MOST_ROW_LABELS = 120
# The plot reaches this far past an arrow's tip, across and up, to leave room for its label.
LABEL_ROOM = (1.6, 1.2)
ELLIPSE_ROOM = 0.3


def shown_components(analysis: Analysis, view: View) -> tuple[int, ...]:
    """Distinct components that exist, from 0, as near to the view's wish as possible."""
    total = len(analysis.model.eigenvalues)
    wishes = (view.x, view.y, view.z)[: min(3 if view.three_d else 2, total)]
    shown: list[int] = []
    for wish in wishes:
        candidates = (wish - 1, 0, 1, 2)
        shown.append(next(c for c in candidates if 0 <= c < total and c not in shown))
    return tuple(shown)


def projection_chart(analysis: Analysis, view: View, style: ChartStyle) -> Chart:
    components = shown_components(analysis, view)
    points = analysis.scores(max(components) + 1)[:, components]
    colour = colour_column(analysis.table, view.colour)
    if len(components) == 1:
        return _line_chart(analysis, points[:, 0], colour, style)

    _ = style.translator
    cloud = Cloud(analysis, points, colour, style)
    share = Share(analysis.axes.shares[list(components)].sum())
    if len(components) == 3:
        figure = _space(cloud, components)
        notes = [_("These three axes show {share} of the variance.", share=share)]
    else:
        figure, notes = _plane(cloud, components, view)
        notes.insert(0, _("This plane shows {share} of the variance.", share=share))
    if dropped := tuple(component_name(c) for c in components if c >= analysis.kept):
        notes.insert(1, _("The target drops {components}.", components=dropped))
    return Chart(figure, (*notes, *cloud.notes()))


def _figure(cloud: Cloud, behind: list[Any], **layout: Any) -> go.Figure:
    title = cloud.style.short_name(cloud.colour) if cloud.colour and cloud.groups else ""
    traces = [*behind, *cloud.traces()]
    return cloud.style.figure(
        traces,
        showlegend=any(trace.showlegend is not False for trace in traces),
        legend_title_text=title,
        **layout,
    )


def _line_chart(analysis: Analysis, scores: Floats, colour: str | None, style: ChartStyle) -> Chart:
    _ = style.translator
    rank = np.argsort(np.argsort(scores, kind="stable")) + 1
    cloud = Cloud(analysis, np.column_stack([scores, rank]), colour, style)
    figure = _figure(
        cloud,
        [],
        xaxis=style.axis(component_title(analysis, 0, style.translator.plotly), zeroline=True),
        yaxis=style.axis(_("Rows, in order of PC1"), showticklabels=False, showgrid=False),
    )
    note = _("The rows lie on one line: PC1 holds all the variance, and there is no PC2.")
    return Chart(figure, (note, *cloud.notes()))


def _space(cloud: Cloud, components: tuple[int, ...]) -> go.Figure:
    style = cloud.style
    scene: dict[str, Any] = {
        f"{axis}axis": {
            "title": {"text": component_title(cloud.analysis, component, style.translator.plotly)},
            "backgroundcolor": CLEAR,
            "gridcolor": "#8b95a3",
        }
        for axis, component in zip("xyz", components, strict=True)
    }
    camera = {"eye": {"x": 1.85, "y": 1.85, "z": 1.1}, "center": {"z": -0.1}}
    return _figure(
        cloud,
        [],
        scene=scene | {"aspectmode": "cube", "camera": camera},
        legend_itemsizing="constant",
    )


def _plane(cloud: Cloud, components: tuple[int, ...], view: View) -> tuple[go.Figure, list[str]]:
    analysis, style = cloud.analysis, cloud.style
    _ = style.translator
    outlines, notes = _ellipses(cloud) if view.ellipses else ([], [])
    names, tips = _arrow_tips(cloud, components) if view.arrows else ([], np.empty((0, 2)))
    points = cloud.points[cloud.drawn]
    # The huge ellipse of a tiny group is cut off, or it would shrink the points to a blob.
    slack = ELLIPSE_ROOM * np.ptp(points, axis=0)
    bounds = points.min(axis=0) - slack, points.max(axis=0) + slack
    edges = [np.column_stack([outline.x, outline.y]).clip(*bounds) for outline in outlines]
    plot = _plot_around(np.vstack([points, tips * LABEL_ROOM, *edges]))

    labeller = Labeller(plot, style, np.vstack([points, along_arrows(tips)]))
    annotations = [arrow(tip, style.ink) for tip in tips]
    annotations += labeller.place(tips, names, reach=9, bold=True)
    if view.arrows:
        notes.append(_("Arrows point where the strongest columns grow."))
    if view.row_labels:
        outermost = np.argsort(-((points / points.std(axis=0)) ** 2).sum(axis=1))
        rows = cloud.drawn[outermost[:MOST_ROW_LABELS]]
        labels = labeller.place(cloud.points[rows], cloud.row_names(rows), reach=3)
        annotations += labels
        if len(labels) < len(cloud.points):
            notes.append(_("Rows are labelled where there is room."))

    x_title, y_title = (component_title(analysis, c, style.translator.plotly) for c in components)
    figure = _figure(
        cloud,
        outlines,
        xaxis=style.axis(x_title, range=plot.x_range, zeroline=True),
        yaxis=style.axis(y_title, range=plot.y_range, zeroline=True),
        annotations=annotations,
        dragmode="zoom",
    )
    return figure, notes


def _plot_around(points: Floats) -> Plot:
    margin = 0.06 * np.ptp(points, axis=0)
    low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
    return Plot((low[0], high[0]), (low[1], high[1]))


def _arrow_tips(cloud: Cloud, components: tuple[int, ...]) -> tuple[list[str], Floats]:
    """Correlations times each axis's spread: a row's place along an arrow estimates its value."""
    names, correlations = plane_columns(cloud.analysis, components, MOST_ARROWS)
    spread = np.sqrt(cloud.analysis.model.eigenvalues[list(components)])
    return names, correlations * spread * 2.2


def _ellipses(cloud: Cloud) -> tuple[list[go.Scatter], list[str]]:
    _ = cloud.style.translator
    groups = cloud.groups
    if groups is None:
        hint = _("Colour by a column of groups to get their ellipses.")
        return [], [] if cloud.style.on_paper else [hint]
    outlines: list[go.Scatter] = []
    without = []
    members = pd.Series(groups.codes).groupby(groups.codes).indices
    for order, code in enumerate(groups.named):
        outline = ellipse(cloud.points[members[code]])
        if outline is None:
            without.append(groups.names[code])
            continue
        colour = group_colour(order)
        outlines.append(
            go.Scatter(
                x=outline[:, 0],
                y=outline[:, 1],
                mode="lines",
                line={"color": colour, "width": 1.25},
                fill="toself",
                fillcolor=translucent(colour, 0.07),
                hoverinfo="skip",
                name=_("95% prediction ellipse"),
                legendgroup="ellipses",
                legendrank=LAST_IN_LEGEND,
                showlegend=not outlines,
            )
        )
    notes = []
    if outlines:
        notes.append(
            _(
                "Ellipses are 95% prediction regions: where a new row of the group should fall, "
                "not where its mean lies. Small groups get wide ones."
            )
        )
    if without:
        notes.append(
            _(
                "No ellipse for {groups}: it takes three rows that are not on one line.",
                groups=tuple(without),
            )
        )
    return outlines, notes
