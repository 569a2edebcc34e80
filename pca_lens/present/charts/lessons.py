"""The pictures of the Learn pages."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from pca_core.teaching import LassoComparison, Pair, Replay
from pca_lens.present.charts.chart import Chart
from pca_lens.present.charts.heatmap import heatmap
from pca_lens.present.charts.loadings import leading_columns, strongest_note
from pca_lens.present.charts.points import rows_to_draw
from pca_lens.present.charts.style import BLUE, FAINT, GREY, VERMILION, ChartStyle, component_name

MAX_SHADOWS = 400
MAX_PATHS = 8
MAX_GREY_PATHS = 60


def turning_axis_chart(
    pair: Pair, names: Sequence[str], treated: str, angle: float, style: ChartStyle
) -> Chart:
    """The cloud, an axis through it, and each point's shadow on that axis.

    `treated` is a word for what was done to both columns.
    """
    _ = style.translator
    points = pair.points[rows_to_draw(pair.points)]
    points = points[:: -(-len(points) // MAX_SHADOWS)]
    direction = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
    shadows = np.outer(points @ direction, direction)
    drops = np.stack([points, shadows, np.full_like(points, np.nan)], axis=1).reshape(-1, 2)
    reach = 1.08 * float(np.linalg.norm(points, axis=1).max())
    axis = np.outer([-reach, reach], direction)
    layers = [
        (drops, {"mode": "lines", "line": {"color": FAINT, "width": 0.6}}),
        (axis, {"mode": "lines", "line": {"color": VERMILION, "width": 2}}),
        (points, {"mode": "markers", "marker": {"color": BLUE, "size": 6, "opacity": 0.8}}),
        (shadows, {"mode": "markers", "marker": {"color": VERMILION, "size": 5}}),
    ]
    square = {"range": [-reach, reach], "constrain": "domain", "fixedrange": True}
    figure = style.figure(
        [go.Scatter(x=xy[:, 0], y=xy[:, 1], hoverinfo="skip", **drawn) for xy, drawn in layers],
        xaxis=style.axis(f"{style.short_name(names[0])}, {treated}", **square),
        yaxis=style.axis(f"{style.short_name(names[1])}, {treated}", scaleanchor="x", **square),
    )
    notes = [_("Each row casts a shadow on the axis. The wider they spread, the more is kept.")]
    if len(points) < len(pair.points):
        notes.append(
            _(
                "Drawn: a sample of {shown} of {total} rows.",
                shown=len(points),
                total=len(pair.points),
            )
        )
    return Chart(figure, tuple(notes))


def share_by_angle_chart(pair: Pair, angle: float, style: ChartStyle) -> go.Figure:
    _ = style.translator
    angles = np.arange(181.0)
    hover = "%{x:.0f}°: %{y:.1%}<extra></extra>"
    curve = go.Scatter(
        x=angles, y=pair.share_along(angles), line={"color": BLUE}, hovertemplate=hover
    )
    here = go.Scatter(
        x=[angle],
        y=[pair.share_along(angle)],
        mode="markers",
        marker={"color": VERMILION, "size": 13},
        cliponaxis=False,
        hovertemplate=hover,
    )
    peak = {"x": pair.best_angle, "y": pair.share_along(pair.best_angle), "ax": 0, "ay": -26}
    return style.figure(
        [curve, here],
        xaxis=style.axis(_("Angle of the axis"), dtick=45, ticksuffix="°", fixedrange=True),
        yaxis=style.axis(
            _("Share of variance"), tickformat=".0%", range=[0, 1.02], fixedrange=True
        ),
        annotations=[peak | {"text": "PC1", "arrowcolor": GREY}],
        margin={"l": 4, "r": 16, "t": 34, "b": 4},
    )


def rotation_chart(replay: Replay, names: Sequence[str], step: int, style: ChartStyle) -> go.Figure:
    """The matrix after `step` rotations, with that rotation's pivot framed."""
    matrix = replay.steps[step - 1].matrix if step else replay.start
    limit = float(np.abs(replay.start).max())
    # Once turned, the axes are no longer the columns.
    labels = [f"{index + 1}" for index in range(len(names))]
    rows = [
        f"{label}. {style.translator.plain.name(name)}"
        for label, name in zip(labels, names, strict=True)
    ]
    is_plain = 0.1 <= limit < 100
    figure = go.Figure(
        heatmap(
            matrix,
            labels if step else rows,
            labels,
            style,
            limit=limit,
            spec=".2f" if is_plain else ".3g",
        )
    )
    if step:
        p, q = replay.steps[step - 1].p, replay.steps[step - 1].q
        figure.layout.shapes = [
            {
                "type": "rect",
                "x0": x - 0.5,
                "x1": x + 0.5,
                "y0": y - 0.5,
                "y1": y + 0.5,
                "line": {"color": VERMILION, "width": 3},
            }
            for x, y in ((p, q), (q, p))
        ]
    return figure


def off_diagonal_chart(replay: Replay, step: int, style: ChartStyle) -> go.Figure:
    _ = style.translator
    # A log axis cannot show the exact zero that the last rotation may leave.
    sizes = np.maximum(replay.off_diagonal, replay.off_diagonal[0] * 1e-20)
    hover = "%{x}: %{y:.2e}<extra></extra>"
    return style.figure(
        [
            go.Scatter(y=sizes, mode="lines", line={"color": FAINT}, hovertemplate=hover),
            go.Scatter(y=sizes[: step + 1], mode="lines", line={"color": BLUE}, hoverinfo="skip"),
            go.Scatter(
                x=[step],
                y=[sizes[step]],
                mode="markers",
                marker={"color": VERMILION, "size": 11},
                hovertemplate=hover,
            ),
        ],
        xaxis=style.axis(_("Rotation"), fixedrange=True),
        yaxis=style.axis(_("Size off the diagonal"), type="log", fixedrange=True),
    )


def lasso_path_chart(comparison: LassoComparison, style: ChartStyle) -> Chart:
    _ = style.translator
    # Those that stay longest come first, and get the colours.
    lasting = np.abs(comparison.path).sum(axis=1)
    order = np.argsort(-lasting, kind="stable")[:MAX_GREY_PATHS]
    traces = [
        go.Scatter(
            x=comparison.alphas,
            y=comparison.path[column],
            name=style.short_name(comparison.predictors[column]),
            mode="lines",
            line={"color": style.group_colour(rank), "width": 2}
            if rank < MAX_PATHS
            else {"color": FAINT, "width": 1},
            showlegend=rank < MAX_PATHS,
            hovertemplate="%{y:.3f}",
        )
        for rank, column in enumerate(order)
    ]
    chosen = {"type": "line", "yref": "paper", "y0": 0, "y1": 1}
    alpha = comparison.chosen_alpha
    figure = style.figure(
        traces,
        xaxis=style.axis(_("Penalty"), type="log", dtick=1, fixedrange=True),
        yaxis=style.axis(_("Weight"), zeroline=True, fixedrange=True),
        shapes=[chosen | {"x0": alpha, "x1": alpha, "line": {"color": style.ink, "dash": "dash"}}],
        showlegend=True,
    )
    notes = [
        _(
            "As the penalty grows, weights reach exactly zero. The dashed line is the penalty "
            "that cross-validation chose."
        )
    ]
    if len(order) < len(comparison.predictors):
        notes.append(strongest_note(len(order), len(comparison.predictors), style))
    return Chart(figure, tuple(notes))


def predictor_loadings_chart(comparison: LassoComparison, style: ChartStyle) -> Chart:
    _ = style.translator
    loadings = comparison.predictor_model.loadings[:, : min(comparison.components, 7)]
    rows = leading_columns(loadings, 14)
    names = [comparison.predictors[row] for row in rows]
    components = [component_name(index) for index in range(loadings.shape[1])]
    figure = go.Figure(
        heatmap(loadings[rows], names, components, style, limit=float(np.abs(loadings).max()))
    )
    notes = [_("Loadings in a PCA of the predictors. A small weight is still a weight.")]
    if len(rows) < len(loadings):
        notes.append(strongest_note(len(rows), len(loadings), style))
    return Chart(figure, tuple(notes))
