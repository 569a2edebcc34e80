"""Each group's centre, and a line around the group."""

from typing import Any

import numpy as np

from pca_core.analysis import Analysis
from pca_core.diagnostics import centre, outline, usual_outline
from pca_core.notices import N_
from pca_lens.choices.view import Outline
from pca_lens.present.charts.chart import Wording
from pca_lens.present.charts.cloud import Cloud
from pca_lens.present.charts.style import translucent

LAST_IN_LEGEND = 2000

OUTLINES: dict[Outline, Wording] = {
    "prediction": Wording(
        N_("95% prediction ellipse"),
        N_("Ellipses show where a new row of a group should fall (95%); crosses are the centres."),
    ),
    "confidence": Wording(
        N_("95% confidence ellipse of the mean"),
        N_("Ellipses show where a group's mean lies (95%), not its rows; crosses are the centres."),
    ),
    "hull": Wording(
        N_("Convex hull"), N_("Outlines join a group's outermost rows; crosses are the centres.")
    ),
    "centre": Wording(N_("Centre"), N_("Crosses are the groups' centres.")),
}


def group_outlines(cloud: Cloud, wish: Outline | None) -> tuple[list[dict[str, Any]], list[str]]:
    """Return the outlines, then one trace of the centres; and what must be said about them."""
    style, groups = cloud.style, cloud.colours.groups
    _ = style.translator
    if groups is None or not groups.names:
        return [], [] if style.on_paper else [_("Colour by a column of groups to outline them.")]
    members, all_weights = (
        [groups.codes == code for code in groups.named],
        cloud.analysis.matrix.weights,
    )
    parts = [cloud.points[rows] for rows in members]
    weights = [None if all_weights is None else all_weights[rows] for rows in members]
    names = [groups.names[code] for code in groups.named]
    colours = [style.group_colour(order) for order in range(len(parts))]
    kind = wish or usual_outline(map(len, parts))
    reason = _why_no_ellipse(cloud.analysis, kind)
    kind = "hull" if reason else kind
    traces: list[dict[str, Any]] = []
    without = []
    for name, points, own, colour in zip(names, parts, weights, colours, strict=True):
        if kind == "centre":
            break
        if (path := outline(points, kind, weights=own)) is None:
            without.append(name)
            continue
        traces.append(
            {
                "x": path[:, 0],
                "y": path[:, 1],
                "mode": "lines",
                "line": {"color": colour, "width": 1.25},
                "fill": "toself",
                "fillcolor": translucent(colour, 0.07),
                "hoverinfo": "skip",
                "name": style.translator.plotly(OUTLINES[kind].title),
                "legendgroup": "outlines",
                "legendrank": LAST_IN_LEGEND,
                # On screen the caption names it.
                "showlegend": style.on_paper and not traces,
            }
        )
    notes = [_(OUTLINES[kind if traces else "centre"].meaning)]
    if reason and wish:
        notes.append(_(reason))
    if without:
        text = N_("No outline for {groups}: too few rows, or they lie on one line.")
        notes.append(_(text, groups=tuple(without)))
    centres = np.array(list(map(centre, parts, weights)))
    edge = {"color": style.ink, "width": 1.25}
    crosses = {
        "x": centres[:, 0],
        "y": centres[:, 1],
        "mode": "markers",
        "marker": {"symbol": "x", "size": 12, "color": colours, "line": edge},
        "name": _(OUTLINES["centre"].title),
        "showlegend": False,
        "zorder": 1,
        "hovertext": [style.translator.plotly.name(name) for name in names],
        "hovertemplate": "%{hovertext}<br>(%{x:.3~r}; %{y:.3~r})",
    }
    return [*traces, crosses], notes


def _why_no_ellipse(analysis: Analysis, kind: Outline) -> str | None:
    if kind in ("prediction", "confidence") and analysis.lag_correlation:
        return N_("Each row depends on the one before it, so an ellipse would be too small.")
    if kind == "confidence" and analysis.model.effective_rows:
        return N_(
            "How sure a weighted mean is depends on the survey's design, so it has no ellipse."
        )
    return None
