"""The rows on two or three components, with arrows, labels and ellipses."""

from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.notices import N_, Share
from pca_core.preparation import axis_positions
from pca_lens.choices import View
from pca_lens.present.charts.arrows import Arrows
from pca_lens.present.charts.chart import Chart
from pca_lens.present.charts.cloud import Cloud
from pca_lens.present.charts.labels import Labeller, Plot, along_arrows
from pca_lens.present.charts.outlines import group_outlines
from pca_lens.present.charts.points import colour_column, rows_to_draw
from pca_lens.present.charts.style import CLEAR, GREY, ChartStyle, component_title

MOST_ARROWS = 8
MOST_ROW_LABELS = 120
MOST_GROUPS_UNDER_A_TITLE = 4
ARROW_LENGTH = 2.2
"""In standard deviations, for a correlation of 1: about as far as the rows reach."""
# The plot reaches this far past an arrow's tip, across and up, to leave room for its label.
LABEL_ROOM = (1.6, 1.2)
OUTLINE_ROOM = 0.3
FLAT = 10
"""When one axis spreads this many times as far as the other, the rows look like a line."""
OBLIQUE = N_("Promax axes are correlated, so distances and angles in this chart are not true.")


def shows_arrows(analysis: Analysis, view: View) -> bool:
    """Unasked, only when every column can have one."""
    if view.arrows is not None:
        return view.arrows
    columns = analysis.matrix.columns
    return len(columns) <= MOST_ARROWS and axis_positions(columns) is None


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
        figure, details = _plane(cloud, components, view)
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


def _figure(cloud: Cloud, traces: list[Any], **layout: Any) -> go.Figure:
    style, groups = cloud.style, cloud.groups
    # A title indents every line of a long legend, and on screen the sidebar names the column.
    has_title = groups and (style.on_paper or len(groups.names) <= MOST_GROUPS_UNDER_A_TITLE)
    title = style.short_name(cloud.colour or "") if has_title else ""
    return style.figure(
        traces,
        showlegend=any(trace.showlegend is not False for trace in traces),
        legend_title_text=title,
        **layout,
    )


def _line_chart(cloud: Cloud) -> Chart:
    style, name = cloud.style, cloud.analysis.axes.names[0]
    _ = style.translator.plotly
    order = _("Rows, in order of {component}", component=name)
    figure = _figure(
        cloud,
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
    return _figure(
        cloud,
        cloud.traces(),
        scene=scene | {"aspectmode": "manual", "aspectratio": ratio, "camera": camera},
        legend_itemsizing="constant",
        margin_l=0,
        margin_r=0,
        margin_b=0,
    )


def _plane(cloud: Cloud, plane: tuple[int, ...], view: View) -> tuple[go.Figure, list[str]]:
    analysis, style = cloud.analysis, cloud.style
    _ = style.translator
    outlines, notes = group_outlines(cloud, view.outline) if view.ellipses else ([], [])
    arrows = _arrows(cloud, plane, view)
    if arrows.names:
        notes.append(_("Arrows are the columns' correlations with the axes, enlarged."))
        notes += arrows.notes(analysis, style)
    hollow, hollow_notes = _left_out(cloud, plane) if view.show_left_out else ([], [])
    notes += hollow_notes

    points = np.vstack([cloud.points[cloud.drawn], *map(_points_of, hollow)])
    # The huge ellipse of a tiny group is cut off, or it would shrink the points to a blob.
    slack = OUTLINE_ROOM * np.ptp(points, axis=0)
    bounds = points.min(axis=0) - slack, points.max(axis=0) + slack
    edges = [_points_of(outline).clip(*bounds) for outline in outlines]
    extent = np.vstack([points, arrows.tips * LABEL_ROOM, *edges])
    margin = 0.05 * np.ptp(extent, axis=0)
    low, high = extent.min(axis=0) - margin, extent.max(axis=0) + margin
    plot = Plot((low[0], high[0]), (low[1], high[1]), style.plot_height, not view.stretch)

    labeller = Labeller(plot, style, np.vstack([points, along_arrows(arrows.tips)]))
    annotations = arrows.annotations(labeller, style.ink, reach=9)
    rows, wanted = _rows_to_label(cloud, view)
    were_picked = style.labelled_rows is not None
    labels = labeller.place(
        cloud.points[rows], cloud.row_names(rows), reach=9 if were_picked else 3, insist=were_picked
    )
    if len(labels) < wanted:
        notes.append(_("Rows are labelled where there is room."))

    x_range, y_range = labeller.ranges().tolist()
    x_title, y_title = (component_title(analysis, c, style.translator.plotly) for c in plane)
    to_scale = {} if view.stretch else {"scaleanchor": "x"}
    figure = _figure(
        cloud,
        [*outlines, *cloud.traces(), *hollow, *arrows.traces(style)],
        xaxis=style.axis(x_title, range=x_range, zeroline=True),
        yaxis=style.axis(y_title, range=y_range, zeroline=True, **to_scale),
        annotations=[*annotations, *labels],
        dragmode="zoom",
    )
    return figure, notes


def _points_of(trace: go.Scatter) -> Floats:
    return np.column_stack([trace.x, trace.y])


def _arrows(cloud: Cloud, plane: tuple[int, ...], view: View) -> Arrows:
    """Enlarged alike as they are seen, so that their angles are those of the correlation circle."""
    analysis, style = cloud.analysis, cloud.style
    if style.labelled_columns is None and not shows_arrows(analysis, view):
        return Arrows([], np.empty((0, 2)), 0)
    spreads = analysis.axes.spreads[list(plane)]
    unit = spreads if view.stretch else spreads.mean()
    return Arrows.of(analysis, plane, MOST_ARROWS, style).enlarged(ARROW_LENGTH * unit)


def _rows_to_label(cloud: Cloud, view: View) -> tuple[NDArray[np.intp], int]:
    """The outermost first, and how many were wanted."""
    if (picked := cloud.style.labelled_rows) is not None:
        rows = np.flatnonzero(np.isin(cloud.analysis.matrix.rows, picked))
    else:
        rows = cloud.drawn if view.row_labels else cloud.drawn[:0]
    distances = ((cloud.points[rows] / cloud.points.std(axis=0)) ** 2).sum(axis=1)
    return rows[np.argsort(-distances)[:MOST_ROW_LABELS]], len(rows)


def _left_out(cloud: Cloud, plane: tuple[int, ...]) -> tuple[list[go.Scatter], list[str]]:
    analysis, style = cloud.analysis, cloud.style
    _ = style.translator
    unused = len(analysis.table.frame) - len(analysis.matrix.rows)
    positions, values = analysis.left_out_rows()
    traces, notes = [], []
    if len(positions):
        points = analysis.axes.scores(max(plane) + 1, values)[:, plane]
        drawn = rows_to_draw(points)
        positions = positions[drawn]
        hollow = go.Scatter(
            x=points[drawn, 0],
            y=points[drawn, 1],
            mode="markers",
            marker={"symbol": "circle-open", "size": 8, "color": style.ink},
            name=_("Left out"),
            showlegend=True,
            hovertext=[style.translator.plotly.escape(it) for it in cloud.names_at(positions)],
            hovertemplate="<b>%{hovertext}</b><br>(%{x:.3~r}; %{y:.3~r})",
        )
        traces.append(hollow)
    if len(positions) < unused:
        text = N_("Rows left out: {total}, of which drawn: {shown}.")
        notes.append(_(text, shown=len(positions), total=unused))
    return traces, notes
