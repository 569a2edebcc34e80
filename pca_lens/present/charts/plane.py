"""The rows on two axes, with arrows, labels, outlines and the rows that were left out."""

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.notices import N_
from pca_lens.choices import View
from pca_lens.present.charts.arrows import Arrows
from pca_lens.present.charts.cloud import Cloud
from pca_lens.present.charts.labels import Labeller, Plot, along_arrows
from pca_lens.present.charts.outlines import group_outlines
from pca_lens.present.charts.points import rows_to_draw
from pca_lens.present.charts.style import component_title

MOST_ARROWS = 8
MOST_ROW_LABELS = 120
ARROW_LENGTH = 2.2
"""In standard deviations, for a correlation of 1: about as far as the rows reach."""
# The plot reaches this far past an arrow's tip, across and up, to leave room for its label.
LABEL_ROOM = (1.6, 1.2)
OUTLINE_ROOM = 0.3


def shows_arrows(analysis: Analysis, view: View) -> bool:
    """Unasked, only when every column can have one."""
    if view.arrows is not None:
        return view.arrows
    variables = analysis.axes.variables
    return len(variables) <= MOST_ARROWS and not variables.on_axis.all()


def plane_figure(cloud: Cloud, plane: tuple[int, ...], view: View) -> tuple[go.Figure, list[str]]:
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
    figure = cloud.figure(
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
