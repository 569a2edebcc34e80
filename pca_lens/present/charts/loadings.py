"""How the columns enter the components."""

from __future__ import annotations  # naming go.Figure would load most of Plotly

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import NDArray

from pca_core.analysis import Analysis
from pca_core.arrays import Floats
from pca_core.axes import Axes
from pca_core.diagnostics import Stability, column_correlations
from pca_core.notices import N_
from pca_lens.choices import LoadingsKind
from pca_lens.present.charts.chart import Chart, Wording
from pca_lens.present.charts.heatmap import heatmap
from pca_lens.present.charts.style import BLUE, ChartStyle, component_name
from pca_lens.present.translator import Translator

MAX_BARS = 15
MAX_CORRELATED_COLUMNS = 24
MAX_LINES = 4
MAX_LINE_POINTS = 4000

KINDS: dict[LoadingsKind, Wording] = {
    "loadings": Wording(
        N_("Unit weights"),
        N_("Weights whose squares sum to 1. For SPSS's loadings, see the correlations."),
    ),
    "correlations": Wording(
        N_("Correlations"),
        N_("Each column's correlation with a component, which SPSS calls its loading."),
    ),
    "contributions": Wording(
        N_("Contributions"), N_("Each column's part in a component, in percent; they sum to 100.")
    ),
}
STRUCTURE = N_(
    "After promax this is the structure matrix; the pattern is on the Questionnaire page."
)


def shown_kind(axes: Axes, wish: LoadingsKind | None) -> LoadingsKind:
    """Rotated axes are no eigenvectors, and are reported by their correlations."""
    return wish or ("correlations" if axes.rotation else "loadings")


def weights(axes: Axes, kind: LoadingsKind) -> tuple[Sequence[str], Floats]:
    """Return names, and their values by kept component. A category contributes as one column."""
    values: Floats = getattr(axes, kind)[:, : axes.kept]
    if kind == "contributions" and axes.variables.is_level.any():
        summed = axes.variables.sum_by_source(values)
        return summed.index.tolist(), summed.to_numpy()
    return axes.columns, values


def strongest(strength: Floats, count: int) -> NDArray[np.intp]:
    """All positions in their order if they fit, else the strongest first."""
    if len(strength) <= count:
        return np.arange(len(strength))
    leading = np.flatnonzero(~(-strength > np.partition(-strength, count - 1)[count - 1]))
    return leading[np.argsort(-strength[leading], kind="stable")[:count]]


def ends(values: Floats, count: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The positions of the highest positive values and of the lowest negative ones."""
    order = np.argsort(-values, kind="stable")
    high, low = order[:count], order[::-1][:count]
    return high[values[high] > 0], low[values[low] < 0]


def leading_columns(loadings: Floats, count: int) -> NDArray[np.intp]:
    """Each component's largest loadings in turn, so that none is left without its own."""
    if len(loadings) <= count:
        return np.arange(len(loadings))
    size = np.abs(loadings)
    by_rank = np.column_stack([strongest(column, count) for column in size.T]).ravel()
    chosen = np.array(list(dict.fromkeys(by_rank))[:count])
    order: NDArray[np.intp] = np.argsort(size[chosen].argmax(axis=1), kind="stable")
    return chosen[order]


@dataclass(frozen=True, eq=False)
class PlainLoadings:
    """A heatmap also tells its columns and their values; the lines of a spectrum have none."""

    figure: dict[str, Any]
    notes: tuple[str, ...]
    columns: Sequence[str] = ()
    values: Floats = field(default_factory=lambda: np.empty((0, 0)))


def loadings_chart(
    axes: Axes, wish: LoadingsKind | None, style: ChartStyle, max_rows: int, max_components: int
) -> Chart:
    """Draw the kept components. The first note says what kind of loadings these are."""
    plain = plain_loadings(axes, wish, style, max_rows, max_components)
    return Chart(go.Figure(plain.figure), plain.notes, len(plain.columns))


def plain_loadings(
    axes: Axes, wish: LoadingsKind | None, style: ChartStyle, max_rows: int, max_components: int
) -> PlainLoadings:
    """Return `loadings_chart` as plain data. A Figure's checks take several times as long."""
    _, kind = style.translator, shown_kind(axes, wish)
    names, values = weights(axes, kind)
    along = np.flatnonzero(axes.variables.on_axis)
    values = values[:, : components_drawn(axes, max_components)]
    notes = [_(KINDS[kind].meaning), *components_note(values.shape[1], axes.kept, _)]
    if kind == "correlations" and axes.rotation == "promax":
        notes.append(_(STRUCTURE))
    if len(along):
        positions = axes.variables.positions[along]
        lines = _lines(positions, values[along], axes.names, _(KINDS[kind].title), style)
        if beside := tuple(np.delete(np.array(names, object), along)):
            notes.append(_("Not on this axis: {columns}.", columns=beside))
        return PlainLoadings(lines, tuple(notes))

    rows = leading_columns(values, max_rows)
    if len(rows) < len(names):
        notes.append(strongest_note(len(rows), len(names), style))
    names, values = [names[row] for row in rows], values[rows]
    peak = float(np.abs(values).max())
    figure = heatmap(
        values,
        names,
        axes.names[: values.shape[1]],
        style,
        limit=1.0 if kind == "correlations" else peak,
        spec=".1f" if kind == "contributions" and peak >= 1 else ".2f" if peak >= 0.1 else ".3f",
    )
    if style.on_paper:
        figure["layout"]["xaxis"]["title"].update(text=_(KINDS[kind].title), standoff=8)
        figure["layout"]["margin"]["t"] = 52
    return PlainLoadings(figure, tuple(notes), names, values)


def components_drawn(axes: Axes, max_components: int) -> int:
    """Return how many components the loadings have room for."""
    return MAX_LINES if axes.variables.on_axis.any() else max_components


def components_note(shown: int, kept: int, translator: Translator) -> list[str]:
    _, text = translator, N_("First {shown} of {kept} kept components.")
    return [_(text, shown=shown, kept=kept)] if shown < kept else []


def strongest_note(shown: int, total: int, style: ChartStyle) -> str:
    _ = style.translator
    return _("The {shown} strongest of {total} columns.", shown=shown, total=total)


def _lines(
    positions: Floats, values: Floats, names: Sequence[str], title: str, style: ChartStyle
) -> dict[str, Any]:
    traces = []
    for index, curve in enumerate(values.T):
        drawn = _peaks_and_troughs(curve)
        traces.append(
            go.Scatter(
                x=positions[drawn],
                y=curve[drawn],
                name=style.short_name(names[index]),
                mode="lines",
                line={
                    "color": style.group_colour(index),
                    "width": 2,
                    "dash": ("solid", "dash", "dot", "dashdot")[index],
                },
                hovertemplate="%{x}: %{y:.3f}",
            ).to_plotly_json()
        )
    layout = style.layout(
        xaxis=style.axis(tickformat="~f", hoverformat="~f"),
        yaxis=style.axis(title, zeroline=True, rangemode="tozero"),
        showlegend=True,
    )
    return {"data": traces, "layout": layout}


def _peaks_and_troughs(curve: Floats) -> NDArray[np.intp]:
    """Few enough points to draw quickly, with no narrow peak lost."""
    if len(curve) <= MAX_LINE_POINTS:
        return np.arange(len(curve))
    bins = np.array_split(np.arange(len(curve)), MAX_LINE_POINTS // 2)
    return np.unique([(part[curve[part].argmin()], part[curve[part].argmax()]) for part in bins])


def correlation_matrix_chart(analysis: Analysis, style: ChartStyle) -> Chart:
    _ = style.translator
    every = analysis.matrix.columns
    columns = leading_columns(
        analysis.axes.loadings[:, : min(analysis.kept, 8)], MAX_CORRELATED_COLUMNS
    )
    names = [every[column] for column in columns]
    notes = [_("Columns that move together tend to share a component.")]
    if len(names) < len(every):
        notes.append(strongest_note(len(names), len(every), style))
    matrix = column_correlations(analysis.axes, columns.tolist())
    figure = go.Figure(heatmap(matrix, names, names, style, columns_on_top=False))
    return Chart(figure, tuple(notes), rows=len(names))


def _weight_bars(names: list[str], values: Floats, title: str, style: ChartStyle) -> go.Figure:
    """One horizontal bar for each column."""
    rows = list(range(len(names)))
    bars = go.Bar(
        x=values,
        y=rows,
        orientation="h",
        marker={"color": BLUE},
        hovertext=[style.translator.plotly.name(name) for name in names],
        hovertemplate="%{hovertext}: %{x:.3f}<extra></extra>",
    )
    ticks = style.short_names(names)
    return style.figure(
        [bars],
        xaxis=style.axis(title, zeroline=True, fixedrange=True),
        yaxis=style.axis(
            tickvals=rows, ticktext=ticks, autorange="reversed", showgrid=False, fixedrange=True
        ),
        bargap=0.35,
    )


def loading_bars_chart(
    names: tuple[str, ...], loadings: Floats, title: str, style: ChartStyle
) -> Chart:
    """One component's loadings."""
    rows = strongest(np.abs(loadings), MAX_BARS)
    figure = _weight_bars([names[row] for row in rows], loadings[rows], title, style)
    notes = (strongest_note(len(rows), len(names), style),) if len(rows) < len(names) else ()
    return Chart(figure, notes, rows=len(rows))


def loading_intervals_chart(
    analysis: Analysis, stability: Stability, number: int, style: ChartStyle
) -> Chart:
    """For the unrotated component with this number, or the nearest that has intervals."""
    _ = style.translator
    component = int(np.clip(number, 1, len(stability.share_low))) - 1
    sign = analysis.axes.signs[component] if analysis.axes.rotation is None else 1
    loadings = sign * analysis.model.loadings[:, component]
    name = component_name(component) if analysis.axes.rotation else analysis.axes.names[component]
    title = style.translator.plotly(N_("Unit weight in {component}"), component=name)
    chart = loading_bars_chart(analysis.matrix.columns, loadings, title, style)
    rows = strongest(np.abs(loadings), chart.rows)
    bounds = [stability.loading_low[rows, component], stability.loading_high[rows, component]]
    low, high = np.sort(sign * np.array(bounds), axis=0)
    chart.figure.add_scatter(
        x=(low + high) / 2,
        y=np.arange(len(rows)),
        error_x={"array": (high - low) / 2, "color": style.ink, "thickness": 1.5, "width": 4},
        customdata=np.column_stack([low, high]),
        mode="markers",
        marker={"size": 0.1, "color": style.ink},
        hovertemplate="%{customdata[0]:.3f} … %{customdata[1]:.3f}<extra></extra>",
    )
    note = _("Whiskers are 95% intervals. One that crosses zero leaves that column's pull unsure.")
    return Chart(chart.figure, (note, *chart.notes), chart.rows)
