"""The scree plot: what each component keeps, against the target and against noise."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.diagnostics import Stability
from pca_lens.present.charts.style import BLUE, FAINT, VERMILION, ChartStyle, component_name

FEWEST_BARS_SHOWN = 50
MOST_NAMED_BARS = 8


def scree_chart(
    analysis: Analysis,
    style: ChartStyle,
    noise: Floats | None = None,
    stability: Stability | None = None,
) -> go.Figure:
    _ = style.translator.plotly
    model, kept = analysis.model, analysis.kept
    total = len(model.eigenvalues)
    shown = min(total, max(FEWEST_BARS_SHOWN, kept + kept // 4))
    numbers = np.arange(1, shown + 1)
    hover = "PC%{x}: %{y:.1%}"

    def line(name: str, shares: Floats, dash: str, symbol: str) -> go.Scatter:
        return go.Scatter(
            x=numbers[: len(shares)],
            y=shares[:shown],
            name=name,
            mode="lines+markers" if shown <= 25 else "lines",
            # Ink, because the palette's other hues vanish where the line crosses a kept bar.
            line={"color": style.ink, "width": 1.75, "dash": dash},
            marker={"size": 5, "symbol": symbol},
            cliponaxis=False,
            hovertemplate=hover,
        )

    bars = [(_("Kept"), slice(0, kept), BLUE), (_("Dropped"), slice(kept, shown), FAINT)]
    traces: list[Any] = [
        go.Bar(
            x=numbers[part],
            y=model.explained[part],
            name=name,
            marker={"color": colour, "line": {"width": 0}},
            hovertemplate=hover,
        )
        for name, part, colour in bars
        if len(numbers[part])
    ]
    traces.append(line(_("Cumulative"), model.cumulative, "solid", "circle"))
    target = analysis.settings.variance
    traces.append(
        go.Scatter(
            x=[0.4, shown + 0.6],
            y=[target, target],
            name=_("Target {share}", share=_.formatted(target, ".0%")),
            mode="lines",
            line={"color": VERMILION, "width": 1.5, "dash": "dash"},
            hoverinfo="skip",
        )
    )
    if noise is not None:
        traces.append(line(_("Noise"), noise / model.eigenvalues.sum(), "dot", "diamond-open"))
    if stability is not None:
        traces.append(_share_intervals(stability, style))

    return style.figure(
        traces,
        xaxis=_component_axis(shown, total, style),
        yaxis=style.axis(
            _("Share of variance"), tickformat=".0%", range=[0, 1.04], dtick=0.25, fixedrange=True
        ),
        barmode="overlay",
        bargap=0.25,
        showlegend=True,
        margin_r=8,
        margin_t=38,
        margin_b=32 if shown <= MOST_NAMED_BARS else 46,
    )


def _component_axis(shown: int, total: int, style: ChartStyle) -> dict[str, Any]:
    _ = style.translator.plotly
    frame: dict[str, Any] = {
        "range": [0.4, shown + 0.6],
        "showgrid": False,
        "fixedrange": True,
        "tickangle": 0,
    }
    if shown <= MOST_NAMED_BARS:
        names = [component_name(index) for index in range(shown)]
        return style.axis(tickvals=list(range(1, shown + 1)), ticktext=names, **frame)
    if shown < total:
        title = _("Component (the first {shown} of {total})", shown=shown, total=total)
        return style.axis(title, **frame)
    return style.axis(_("Component"), **frame)


def _share_intervals(stability: Stability, style: ChartStyle) -> go.Scatter:
    _ = style.translator.plotly
    low, high = stability.share_low, stability.share_high
    return go.Scatter(
        x=np.arange(1, len(low) + 1),
        y=(low + high) / 2,
        error_y={"array": (high - low) / 2, "color": style.ink, "thickness": 1.25, "width": 3},
        customdata=np.column_stack([low, high]),
        name=_("95% interval"),
        mode="markers",
        marker={"size": 0.1, "color": style.ink},
        hovertemplate="PC%{x}: %{customdata[0]:.1%} – %{customdata[1]:.1%}",
    )
