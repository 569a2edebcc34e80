"""The scree plot: what each component keeps, against the target and against noise."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.diagnostics import Stability
from pca_core.fitting import Model
from pca_core.notices import Share
from pca_lens.present.charts.style import BLUE, FAINT, VERMILION, ChartStyle, component_name
from pca_lens.present.translator import Translator

FEWEST_BARS_SHOWN = 12
MOST_DROPPED_BARS = 20
MOST_NAMED_BARS = 8
MOST_MARKED_POINTS = 25
HOVER = "%{hovertext}<extra></extra>"


def scree_chart(
    analysis: Analysis,
    style: ChartStyle,
    noise: Floats | None = None,
    stability: Stability | None = None,
) -> go.Figure:
    """Of the principal components. The bars have an axis of their own, so that an elbow shows."""
    _ = style.translator.plotly
    model, kept, total = analysis.model, analysis.kept, analysis.axes.total
    shown = min(total, max(FEWEST_BARS_SHOWN, min(2 * kept, kept + MOST_DROPPED_BARS)))
    numbers = np.arange(1, shown + 1)
    tips = [_tip(model, index, _) for index in range(shown)]

    def line(name: str, shares: Floats, dash: str, symbol: str, **options: Any) -> go.Scatter:
        return go.Scatter(
            x=numbers[: len(shares)],
            y=shares[:shown],
            name=name,
            mode="lines+markers" if shown <= MOST_MARKED_POINTS else "lines",
            # Ink, because the palette's other hues vanish where the line crosses a kept bar.
            line={"color": style.ink, "width": 1.5, "dash": dash},
            marker={"size": 5, "symbol": symbol},
            cliponaxis=False,
            hovertemplate=HOVER,
            **options,
        )

    bars = [(_("Kept"), slice(0, kept), BLUE), (_("Dropped"), slice(kept, shown), FAINT)]
    traces: list[Any] = [
        go.Bar(
            x=numbers[part],
            y=model.explained[part],
            name=name,
            marker={"color": colour, "line": {"width": 0}},
            showlegend=style.on_paper or colour == BLUE,
            hovertext=tips[part],
            hovertemplate=HOVER,
        )
        for name, part, colour in bars
        if len(numbers[part])
    ]
    traces.append(
        line(
            _("Cumulative"),
            model.cumulative,
            "solid",
            "circle",
            yaxis="y2",
            hovertext=tips,
            showlegend=style.on_paper,
        )
    )
    traces += _rule_line(analysis, shown, style)
    if noise is not None:
        shares = noise / model.eigenvalues.sum()
        texts = [_("Noise") + f": {_.number(Share(share))}" for share in shares[:shown]]
        traces.append(line(_("Noise"), shares, "dot", "diamond-open", hovertext=texts))
    if stability is not None:
        traces.append(_share_intervals(stability, style))

    percent = {"tickformat": ".1~%", "fixedrange": True}
    right = {"overlaying": "y", "side": "right", "range": [0, 1.05], "showgrid": False}
    return style.figure(
        traces,
        xaxis=_component_axis(shown, total, style),
        yaxis=style.axis(_("Share of variance"), rangemode="tozero", **percent),
        yaxis2=style.axis(_("Cumulative"), tickvals=[0, 0.5, 1], **right, **percent),
        barmode="overlay",
        bargap=0.25,
        showlegend=True,
        margin_r=60,
        margin_t=28,
        margin_b=24 if shown <= MOST_NAMED_BARS else 42,
    )


def _tip(model: Model, index: int, translator: Translator) -> str:
    _ = translator
    facts = {
        _("Eigenvalue"): model.eigenvalues[index],
        _("Share of variance"): Share(model.explained[index]),
        _("Cumulative"): Share(model.cumulative[index]),
    }
    lines = [f"{name}: {_.number(value)}" for name, value in facts.items()]
    return "<br>".join([f"<b>{component_name(index)}</b>", *lines])


def _rule_line(analysis: Analysis, shown: int, style: ChartStyle) -> list[go.Scatter]:
    """The threshold of the rule for keeping, if it has one."""
    _, cut = style.translator.plotly, analysis.axes.retention
    if cut.threshold is None:
        return []
    if cut.rule == "variance":
        name = _("Target {share}", share=_.formatted(100 * cut.threshold, "g") + "%")
        # Only from where it is reached, or the tall bars would seem to pass it.
        start, height, axis = cut.kept - 1.0, cut.threshold, "y2"
    else:
        name = _("Eigenvalue {value}", value=cut.threshold)
        start, height, axis = 0.0, cut.threshold / analysis.model.eigenvalues.sum(), "y"
    return [
        go.Scatter(
            x=[start, shown + 0.6],
            y=[height, height],
            yaxis=axis,
            name=name,
            mode="lines",
            line={"color": VERMILION, "width": 1.5, "dash": "dash"},
            hoverinfo="skip",
        )
    ]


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
        hovertext=[
            f"{_.number(Share(least))} – {_.number(Share(most))}"
            for least, most in zip(low, high, strict=True)
        ],
        name=_("95% interval"),
        mode="markers",
        marker={"size": 0.1, "color": style.ink},
        hovertemplate=HOVER,
    )
