"""The scree plot: what each component keeps, against the target and against noise."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from pca_core.arrays import Floats
from pca_core.axes import Axes, Retention
from pca_core.diagnostics import Stability
from pca_core.fitting import Model
from pca_core.notices import Share
from pca_lens.present.charts.style import BLUE, FAINT, GRID, VERMILION, ChartStyle, component_name
from pca_lens.present.translator import Translator

MIN_BARS = 12
MAX_DROPPED_BARS = 20
MAX_NAMED_BARS = 8
MAX_MARKED_POINTS = 25
HOVER = "%{hovertext}<extra></extra>"


def scree_chart(
    axes: Axes, style: ChartStyle, noise: Floats | None = None, stability: Stability | None = None
) -> go.Figure:
    """Draw the principal components, with a legend."""
    _ = style.translator.plotly
    model, kept = axes.model, axes.kept
    shown = min(axes.total, max(MIN_BARS, min(2 * kept, kept + MAX_DROPPED_BARS)))
    traces = [_bars(model, range(kept), _("Kept"), BLUE, _)]
    if shown > kept:
        traces.append(_bars(model, range(kept, shown), _("Dropped"), FAINT, _))
    traces.append(_line(_("Cumulative"), model.cumulative[:shown], style))
    name, height = threshold_line(axes.retention, model, _)
    if height is not None:
        line = {"color": VERMILION, "width": 1.5, "dash": "dash"}
        ends = {"x": [0, shown + 0.6], "y": [height, height]}
        traces.append(ends | {"name": name, "mode": "lines", "line": line, "hoverinfo": "skip"})
    if noise is not None:
        traces.append(noise_trace(model, noise[:shown], style))
    if stability is not None:
        traces.append(_share_intervals(stability, style))
    figure = go.Figure(traces, _layout(shown, axes.total, style))
    return figure.update_layout(showlegend=True, margin_t=28, yaxis_title=_("Share of variance"))


def bare_scree_chart(model: Model, shown: int, style: ChartStyle) -> dict[str, Any]:
    """Return, as plain data, what no rule for keeping changes: bars and their running total."""
    _ = style.translator.plotly
    cumulative = _line(_("Cumulative"), model.cumulative[:shown], style)
    traces = [_bars(model, range(shown), "", BLUE, _), cumulative]
    layout = _layout(shown, len(model.eigenvalues), style)
    layout["margin"] |= {"l": 44, "r": 6, "t": 4}
    return {"data": traces, "layout": layout | {"hovermode": "x", "dragmode": False}}


def threshold_line(
    retention: Retention, model: Model, translator: Translator
) -> tuple[str, float | None]:
    """Return the name of the rule's line, and its height as a share if it has one."""
    _, threshold = translator, retention.threshold
    if threshold is None:
        return "", None
    if retention.rule == "variance":
        return _("Target {share}", share=_.formatted(100 * threshold, "g") + "%"), threshold
    return _("Eigenvalue {value}", value=threshold), threshold / float(model.eigenvalues.sum())


def noise_trace(model: Model, levels: Floats, style: ChartStyle) -> dict[str, Any]:
    _, shares = style.translator.plotly, levels / model.eigenvalues.sum()
    texts = [_("Noise") + f": {_.number(Share(share))}" for share in shares]
    trace = _line(_("Noise"), shares, style, "dot", "diamond-open")
    return trace | {"hovertext": texts, "hovertemplate": HOVER}


def component_facts(model: Model, count: int, translator: Translator) -> list[list[str]]:
    """Return the name, eigenvalue, share and running total of each leading component."""
    _ = translator
    titles = (_("Eigenvalue"), _("Share of variance"), _("Cumulative"))
    columns = (model.eigenvalues[:count], map(Share, model.explained), map(Share, model.cumulative))
    return [
        [component_name(index)]
        + [f"{title}: {_.number(value)}" for title, value in zip(titles, values, strict=True)]
        for index, values in enumerate(zip(*columns, strict=False))
    ]


def _bars(
    model: Model, components: range, name: str, colour: str, translator: Translator
) -> dict[str, Any]:
    facts = component_facts(model, components.stop, translator)[components.start :]
    return {
        "type": "bar",
        "x": [component + 1 for component in components],
        "y": model.explained[components].tolist(),
        "name": name,
        "marker": {"color": colour, "line": {"width": 0}},
        "hovertext": ["<br>".join([f"<b>{title}</b>", *lines]) for title, *lines in facts],
        "hovertemplate": HOVER,
    }


def _line(
    name: str, shares: Floats, style: ChartStyle, dash: str = "solid", symbol: str = "circle"
) -> dict[str, Any]:
    return {
        "x": list(range(1, len(shares) + 1)),
        "y": shares.tolist(),
        "name": name,
        "mode": "lines+markers" if len(shares) <= MAX_MARKED_POINTS else "lines",
        # Ink, because the palette's other hues vanish where the line crosses a kept bar.
        "line": {"color": style.ink, "width": 1.5, "dash": dash},
        "marker": {"size": 5, "symbol": symbol},
        "cliponaxis": False,
    } | ({"hoverinfo": "skip"} if dash == "solid" else {})


def _layout(shown: int, total: int, style: ChartStyle) -> dict[str, Any]:
    shares: dict[str, Any] = {
        "range": [0, 1.04],
        "tickvals": [0, 0.5, 1],
        "tickformat": ".0%",
        "fixedrange": True,
    }
    layout = style.layout(
        xaxis=_component_axis(shown, total, style),
        yaxis=style.axis(
            **shares, minor={"dtick": 0.1, "showgrid": style.on_paper, "gridcolor": GRID}
        ),
        barmode="overlay",
        bargap=0.25,
    )
    layout["margin"]["b"] = 24 if shown <= MAX_NAMED_BARS else 42
    return layout


def _component_axis(shown: int, total: int, style: ChartStyle) -> dict[str, Any]:
    _ = style.translator.plotly
    frame: dict[str, Any] = {
        "range": [0.5, shown + 0.5],
        "showgrid": False,
        "fixedrange": True,
        "tickangle": 0,
    }
    if shown <= MAX_NAMED_BARS:
        names = [component_name(index) for index in range(shown)]
        return style.axis(tickvals=list(range(1, shown + 1)), ticktext=names, **frame)
    if shown < total:
        title = _("Component (the first {shown} of {total})", shown=shown, total=total)
        return style.axis(title, nticks=6, **frame)
    return style.axis(_("Component"), nticks=6, **frame)


def _share_intervals(stability: Stability, style: ChartStyle) -> dict[str, Any]:
    _ = style.translator.plotly
    low, high = stability.share_low, stability.share_high
    return {
        "x": np.arange(1, len(low) + 1),
        "y": (low + high) / 2,
        "error_y": {"array": (high - low) / 2, "color": style.ink, "thickness": 1.25, "width": 3},
        "hovertext": [
            f"{_.number(Share(least))} – {_.number(Share(most))}"
            for least, most in zip(low, high, strict=True)
        ],
        "name": _("95% interval"),
        "mode": "markers",
        "marker": {"size": 0.1, "color": style.ink},
        "hovertemplate": HOVER,
    }
