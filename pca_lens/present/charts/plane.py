"""What is drawn with the rows on two axes: arrows, labels and outlines."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from numpy.typing import NDArray

from pca_core.arrays import Floats
from pca_core.axes import Axes
from pca_core.diagnostics import supplementary_correlations
from pca_core.notices import N_
from pca_lens.choices import View
from pca_lens.present.charts.arrows import Arrows
from pca_lens.present.charts.cloud import Cloud
from pca_lens.present.charts.labels import Labeller, Plot, along_arrows
from pca_lens.present.charts.outlines import group_outlines
from pca_lens.present.charts.over_time import path_traces
from pca_lens.present.charts.points import row_labels, rows_to_draw
from pca_lens.present.charts.style import component_title
from pca_lens.present.translator import Translator

MAX_ARROWS = 8
MAX_ROW_LABELS = 120
ARROW_LENGTH = 2.2
"""In standard deviations, for a correlation of 1: about as far as the rows reach."""
# The plot reaches this far past an arrow's tip, across and up, to leave room for its label.
LABEL_ROOM = (1.6, 1.2)
OUTLINE_ROOM = 0.3
MARGIN = 0.05
ARROWS_NOTE = N_("Arrows are the columns' correlations with the axes, enlarged.")


@dataclass(frozen=True, eq=False)
class Overlay:
    """Plotly's traces and annotations, as plain dicts, and the axes' ranges that hold them."""

    outlines: list[dict[str, Any]]
    lines: list[dict[str, Any]]
    """Dotted arrows and a path, which go over the rows."""
    annotations: list[dict[str, Any]]
    ranges: list[list[float]]
    notes: list[str]


def shows_arrows(axes: Axes, view: View) -> bool:
    """Unasked, arrows are drawn only when every column can have one."""
    if view.arrows is not None:
        return view.arrows
    return len(axes.variables) <= MAX_ARROWS and not axes.variables.on_axis.all()


def arrow_scale(axes: Axes, plane: tuple[int, ...], stretch: bool) -> Floats:
    """Return what correlations are multiplied by. As seen, it is alike on both axes."""
    spreads = axes.spreads[list(plane)]
    return ARROW_LENGTH * (spreads if stretch else np.full(2, spreads.mean()))


def plane_overlay(
    cloud: Cloud, plane: tuple[int, ...], view: View, marks: Floats, beside: pd.DataFrame | None
) -> Overlay:
    """Lay out what the view asks for, clear of the `marks`, which also set the ranges.

    `beside` has the supplementary columns' correlations; without it no arrow is drawn.
    """
    axes, style = cloud.analysis.axes, cloud.style
    _ = style.translator
    outlines, notes = group_outlines(cloud, view.outline) if view.ellipses else ([], [])
    path, path_notes = path_traces(cloud, view.path)
    notes += path_notes
    arrows = Arrows([], np.empty((0, 2)), 0)
    if beside is not None:
        arrows = Arrows.of(axes, beside, plane, MAX_ARROWS, style)
        arrows = arrows.enlarged(arrow_scale(axes, plane, view.stretch))
    if arrows.names:
        notes += [
            _(ARROWS_NOTE) if style.on_paper else _("Arrows are columns."),
            *arrows.notes(axes, style),
        ]

    # The huge ellipse of a tiny group is cut off, or it would shrink the points to a blob.
    slack = OUTLINE_ROOM * np.ptp(marks, axis=0)
    bounds = marks.min(axis=0) - slack, marks.max(axis=0) + slack
    edges = [_points_of(outline).clip(*bounds) for outline in outlines]
    extent = np.vstack([marks, arrows.tips * LABEL_ROOM, *edges])
    margin = MARGIN * np.ptp(extent, axis=0)
    low, high = extent.min(axis=0) - margin, extent.max(axis=0) + margin
    plot = Plot((low[0], high[0]), (low[1], high[1]), style.plot_height, not view.stretch)

    labeller = Labeller(plot, style, np.vstack([marks, along_arrows(arrows.tips)]))
    annotations = arrows.annotations(labeller, style.ink, reach=9)
    rows, wanted = _rows_to_label(cloud, view)
    were_picked = style.labelled_rows is not None
    labels = labeller.place(
        cloud.points[rows], cloud.row_names(rows), reach=9 if were_picked else 3, insist=were_picked
    )
    if len(labels) < wanted:
        notes.append(_("Rows are labelled where there is room."))
    ranges = labeller.ranges().tolist()
    lines = [*arrows.traces(style), *path]
    return Overlay(outlines, lines, [*annotations, *labels], ranges, notes)


def plane_figure(cloud: Cloud, plane: tuple[int, ...], view: View) -> tuple[go.Figure, list[str]]:
    analysis, style = cloud.analysis, cloud.style
    hollow, hollow_notes = _left_out(cloud, plane, only_odd=not view.show_left_out)
    marks = np.vstack([cloud.points[cloud.drawn], *map(_points_of, hollow)])
    has_arrows = style.labelled_columns is not None or shows_arrows(analysis.axes, view)
    beside = supplementary_correlations(analysis, max(plane) + 1) if has_arrows else None
    overlay = plane_overlay(cloud, plane, view, marks, beside)
    x_title, y_title = (component_title(analysis.axes, c, style.translator.plotly) for c in plane)
    to_scale = {} if view.stretch else {"scaleanchor": "x"}
    figure = cloud.figure(
        [*overlay.outlines, *cloud.traces(), *hollow, *overlay.lines],
        xaxis=style.axis(x_title, range=overlay.ranges[0], zeroline=True),
        yaxis=style.axis(y_title, range=overlay.ranges[1], zeroline=True, **to_scale),
        annotations=overlay.annotations,
        dragmode="zoom",
    )
    return figure, overlay.notes + hollow_notes


def left_out_note(placed: int, unused: int, translator: Translator) -> list[str]:
    _, text = translator, N_("Rows left out: {total}, of which drawn: {shown}.")
    return [_(text, shown=placed, total=unused)] if placed < unused else []


def _points_of(trace: Any) -> Floats:
    return np.column_stack([trace["x"], trace["y"]])


def _rows_to_label(cloud: Cloud, view: View) -> tuple[NDArray[np.intp], int]:
    """Return the outermost rows first, and how many were wanted."""
    if (picked := cloud.style.labelled_rows) is not None:
        rows = np.flatnonzero(np.isin(cloud.analysis.matrix.rows, picked))
    elif view.row_labels:
        rows = np.arange(len(cloud.points))
    else:
        return np.empty(0, np.intp), 0
    distances = ((cloud.points[rows] / cloud.points.std(axis=0)) ** 2).sum(axis=1)
    return rows[np.argsort(-distances)[:MAX_ROW_LABELS]], len(rows)


def _left_out(
    cloud: Cloud, plane: tuple[int, ...], only_odd: bool
) -> tuple[list[go.Scatter], list[str]]:
    analysis, style = cloud.analysis, cloud.style
    _ = style.translator
    unused = len(analysis.table.frame) - len(analysis.matrix.rows)
    positions, values = analysis.left_out_rows(only_odd)
    traces = []
    if len(positions):
        points = analysis.axes.scores(max(plane) + 1, values)[:, plane]
        drawn = rows_to_draw(points)
        positions = positions[drawn]
        names = row_labels(analysis.table, positions, cloud.label)
        hollow = go.Scatter(
            x=points[drawn, 0],
            y=points[drawn, 1],
            mode="markers",
            marker={"symbol": "circle-open", "size": 8, "color": style.ink},
            name=_("Left out"),
            showlegend=True,
            hovertext=list(map(style.translator.plotly.escape, names)),
            hovertemplate="<b>%{hovertext}</b><br>(%{x:.3~r}; %{y:.3~r})",
        )
        traces.append(hollow)
    return traces, [] if only_odd else left_out_note(len(positions), unused, _)
