"""Outside columns against the axes, the tree of clusters, and the profiles of groups."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from pca_core.analysis import Analysis
from pca_core.diagnostics import Profiles, Relation, Tree, dendrogram
from pca_lens.present.charts.chart import Chart
from pca_lens.present.charts.heatmap import heatmap
from pca_lens.present.charts.style import GREY, ChartStyle
from pca_lens.present.group_verdicts import centres_note

MAX_OUTSIDE_COLUMNS = 12
MAX_PROFILED_COLUMNS = 14
FULL_COLOUR_AT = 1.5
"""Standard deviations."""
PIXELS_PER_LEAF = 9


def relations_chart(analysis: Analysis, relations: Sequence[Relation], style: ChartStyle) -> Chart:
    """For at least one of the `outside_relations`."""
    _ = style.translator
    shown = relations[:MAX_OUTSIDE_COLUMNS]
    shares = np.array([relation.adjusted_share for relation in shown])
    names = [relation.column for relation in shown]
    figure = go.Figure(
        heatmap(shares, names, analysis.axes.names[: shares.shape[1]], style, spec=".0%")
    )
    notes = [
        _("Percent of each component's variance that a column explains, less what chance would.")
    ]
    if len(shown) < len(relations):
        text = _(
            "The strongest {shown} of {total} columns.", shown=len(shown), total=len(relations)
        )
        notes.append(text)
    return Chart(figure, tuple(notes), len(shown))


def profile_chart(analysis: Analysis, profiles: Profiles, style: ChartStyle) -> Chart:
    _, columns = style.translator, analysis.matrix.columns
    shown = profiles.most_distinctive(MAX_PROFILED_COLUMNS)
    figure = go.Figure(
        heatmap(
            profiles.deviations[:, shown].T,
            [columns[index] for index in shown],
            profiles.names,
            style,
            limit=FULL_COLOUR_AT,
            spec="+.1f",
        )
    )
    notes = [_("Standard deviations above or below the mean of all rows.")]
    if len(shown) < (total := len(profiles.informative)):
        notes.append(_("The strongest {shown} of {total} columns.", shown=len(shown), total=total))
    return Chart(figure, tuple(notes), len(shown))


def dendrogram_chart(analysis: Analysis, tree: Tree, count: int | None, style: ChartStyle) -> Chart:
    """Cut into `count` clusters, which have the colours of the projection, or left whole."""
    _ = style.translator
    drawing = dendrogram(tree, count, style.plot_width // PIXELS_PER_LEAF)
    traces: list[dict[str, Any]] = []
    for cluster, path in drawing.paths.items():
        colour = GREY if cluster is None else style.group_colour(cluster)
        traces.append(
            {
                "x": path[:, 0],
                "y": path[:, 1],
                "name": "" if cluster is None else str(cluster + 1),
                "showlegend": cluster is not None,
                "mode": "lines",
                "line": {"color": colour, "width": 1.5},
                "hoverinfo": "skip",
            }
        )
    notes = [_("Ward's method on the kept components. A longer stem is a clearer cluster.")]
    ticks: list[str] = []
    if drawing.rows is None:
        notes.append(_("Only the top of the tree is drawn."))
    else:
        ticks = style.short_names(analysis.table.row_names(analysis.matrix.rows[drawing.rows]), 14)
    if tree.is_of_centres:
        notes.append(centres_note(tree, _))
    rows_axis = style.axis(
        tickvals=list(range(len(ticks))), ticktext=ticks, tickangle=-90, showgrid=False
    )
    rows_axis["tickfont"] = rows_axis["tickfont"] | {"size": PIXELS_PER_LEAF}
    figure = style.figure(
        traces,
        xaxis=rows_axis | {"showticklabels": bool(ticks), "range": [-1, drawing.tips]},
        yaxis=style.axis(_("Distance at which rows join"), rangemode="tozero"),
        showlegend=count is not None,
        legend_title_text=_("Cluster"),
        margin_b=10,
    )
    return Chart(figure, tuple(notes))
